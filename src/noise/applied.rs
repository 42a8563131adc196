//! The plan that was applied last. A diff that comes back after its own apply is evidence
//! that needs no knowledge of the provider.

use anyhow::bail;
use foldhash::{HashMap, HashSet};
use sha2::{Digest, Sha256};

use super::grammar::time;
use crate::diff::{Change, Diff, Edit};
use crate::names::Support;
use crate::plan::{Action, Entry, Plan, Problem};
use crate::value::{Side, Text, Value, json};

#[derive(Debug, Default)]
pub struct Applied {
    digests: HashSet<String>,
    /// What each resource was set to. History has none of this, so it never judges a secret.
    written: Option<HashMap<Text, Value>>,
}

impl Applied {
    pub fn from_plan(previous: &Plan, current: &Plan) -> anyhow::Result<Self> {
        let times = previous.timestamp.zip(current.timestamp);
        if times.is_some_and(|(previous, current)| previous > current) {
            bail!("it is newer than the plan under review; pass the plan that was applied last");
        }
        if times.is_none_or(|(previous, current)| previous == current) && is_same(previous, current)
        {
            bail!("it is the plan under review; pass the plan that was applied last");
        }
        if previous.problems.iter().any(|problem| matches!(problem, Problem::Errored(_))) {
            bail!("it errored, so it cannot have been applied");
        }
        let live = previous.entries.iter().filter(|entry| entry.deposed.is_none());
        let written = live.map(|entry| (entry.address.as_str().into(), entry.after.clone()));
        Ok(Self { digests: Self::digests_of(previous).collect(), written: Some(written.collect()) })
    }

    pub fn from_history(digests: Vec<String>) -> Self {
        Self { digests: digests.into_iter().collect(), written: None }
    }

    /// What there is to remember of a plan once it is applied.
    pub fn digests_of(plan: &Plan) -> impl Iterator<Item = String> {
        let edited = |entry: &&Entry| entry.action == Action::Update || entry.action.is_replace();
        plan.entries.iter().filter(edited).flat_map(|entry| {
            let changes = Diff::between(&entry.before, &entry.after).changes.into_iter();
            changes.filter_map(|change| recurrence_digest(entry, &change))
        })
    }

    pub fn is_whole_plan(&self) -> bool {
        self.written.is_some()
    }

    pub fn holds(&self, entry: &Entry, change: &Change) -> bool {
        recurrence_digest(entry, change).is_some_and(|digest| self.digests.contains(&digest))
    }

    pub fn written(&self, entry: &Entry) -> Option<&Value> {
        self.written.as_ref()?.get(entry.address.as_str())
    }
}

/// Text plans have no timestamp, and what they hide never compares equal, so this goes by digests.
fn is_same(a: &Plan, b: &Plan) -> bool {
    let is_same_entry = |(a, b): (&Entry, &Entry)| {
        let is_same_value = |a: &Value, b: &Value| a == b || a.is_partial() && b.is_partial();
        (&a.address, &a.action) == (&b.address, &b.action)
            && is_same_value(&a.before, &b.before)
            && is_same_value(&a.after, &b.after)
    };
    let all_same =
        |a: &[Entry], b: &[Entry]| a.len() == b.len() && a.iter().zip(b).all(is_same_entry);
    all_same(&a.entries, &b.entries)
        && all_same(&a.drift, &b.drift)
        && Applied::digests_of(a).eq(Applied::digests_of(b))
}

/// Like [`digest`], but a removed counter or timestamp may have another value each time.
fn recurrence_digest(entry: &Entry, change: &Change) -> Option<String> {
    let is_counter = |old: &Value| {
        let is_named = Support::Counter.is_in(change.path.name());
        old.as_scalar().is_some_and(|text| {
            time::is_timestamp(text)
                || is_named && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        })
    };
    if change.edit.vacated().is_some_and(is_counter) {
        digest(entry, &Change { path: change.path.clone(), edit: Edit::Removed("counter".into()) })
    } else if change.edit.turns_unknown() {
        None
    } else {
        digest(entry, change)
    }
}

/// Stands for one change of one resource in stored files, so its input must never change.
/// `None` where a secret is involved: even its hash could be guessed against.
pub fn digest(entry: &Entry, change: &Change) -> Option<String> {
    fn spell(value: &Value) -> Option<String> {
        match value {
            Value::Unknown => Some("?".into()),
            Value::List(_) | Value::Map(_) if value.has_unknown() => {
                let keys = value.as_map().into_iter().flat_map(|map| map.keys());
                let parts: Option<Vec<_>> = value.children().map(spell).collect();
                serde_json::to_string(&(keys.collect::<Vec<_>>(), parts?)).ok()
            }
            known => json::write(known),
        }
    }
    let side = |side| change.edit.side(side).map_or(Some(String::new()), spell);
    let (path, before, after) = (change.path.to_string(), side(Side::Before)?, side(Side::After)?);
    let parts = [entry.address.as_str(), &path, &before, &after];
    Some(format!("{:.32x}", Sha256::digest(serde_json::to_vec(&parts).ok()?)))
}
