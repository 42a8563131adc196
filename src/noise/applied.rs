//! The plan that was applied last. A diff that comes back after its own apply is evidence
//! that needs no knowledge of the provider.

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};

use super::digest::{as_stored, recurrence_digest};
use crate::diff::{Change, Diff};
use crate::plan::{Action, Entry, Plan};
use crate::value::{Text, Value};

#[derive(Debug, Default)]
pub struct Applied {
    digests: HashSet<String>,
    /// By address and deposed key. History has none of this, so it never judges a secret.
    entries: Option<HashMap<(Text, Option<Text>), Entry>>,
}

fn key(entry: &Entry) -> (Text, Option<Text>) {
    (entry.address.as_str().into(), entry.deposed.clone())
}

impl Applied {
    pub fn from_plan(previous: &Plan, current: &Plan) -> Result<Self> {
        let times = previous.info.timestamp.zip(current.info.timestamp);
        if times.is_some_and(|(previous, current)| previous > current) {
            bail!("it is newer than the plan under review; pass the plan that was applied last");
        }
        if times.is_none_or(|(previous, current)| previous == current) && is_same(previous, current)
        {
            bail!("it is the plan under review; pass the plan that was applied last");
        }
        if previous.info.has_errored() {
            bail!("it errored, so it cannot have been applied");
        }
        let entries = previous.entries.iter().map(|entry| (key(entry), entry.clone())).collect();
        let applied =
            Self { digests: Self::digests_of(previous).collect(), entries: Some(entries) };
        if let Some(Entry { action, address, .. }) = applied.left_undone(current) {
            bail!(
                "it was not applied: its {} of {address} is still to do; pass the plan that was applied last",
                action.name()
            );
        }
        Ok(applied)
    }

    pub fn from_history(digests: Vec<String>) -> Self {
        Self { digests: digests.into_iter().collect(), entries: None }
    }

    /// A create or a destroy that both plans have, and that no drift explains.
    fn left_undone<'a>(&self, current: &'a Plan) -> Option<&'a Entry> {
        let drifted: HashSet<&str> =
            current.drift.iter().map(|drift| drift.address.as_str()).collect();
        current.entries.iter().find(|entry| {
            matches!(entry.action, Action::Create | Action::Delete)
                && self.entry(entry).is_some_and(|previous| previous.action == entry.action)
                && !drifted.contains(entry.address.as_str())
        })
    }

    /// What there is to remember of a plan once it is applied. An unknown that had a cause then says
    /// nothing of a lone one later, which may be a report of drift.
    pub fn digests_of(plan: &Plan) -> impl Iterator<Item = String> {
        let is_edited =
            |entry: &&Entry| entry.action == Action::Update || entry.action.is_replace();
        plan.entries.iter().filter(is_edited).flat_map(|entry| {
            let mut changes = Diff::between(&entry.before, &entry.after).changes;
            if entry.action.is_replace()
                || !changes.iter().all(|change| change.edit.turns_unknown())
            {
                changes.retain(|change| !change.edit.turns_unknown());
            }
            let stored = as_stored(entry, changes.iter()).into_iter();
            stored.filter_map(|stored| recurrence_digest(entry, &stored.change))
        })
    }

    /// For each change, whether the last apply made it too.
    pub fn came_back(&self, entry: &Entry, changes: &[Change]) -> Vec<bool> {
        let stored = as_stored(entry, changes.iter());
        let answers = stored.iter().flat_map(|stored| {
            let digest = recurrence_digest(entry, &stored.change);
            let is_known = digest.is_some_and(|digest| self.digests.contains(&digest));
            std::iter::repeat_n(is_known, stored.count)
        });
        answers.collect()
    }

    pub fn is_whole_plan(&self) -> bool {
        self.entries.is_some()
    }

    /// What that plan did to the same object.
    pub fn entry(&self, entry: &Entry) -> Option<&Entry> {
        self.entries.as_ref()?.get(&key(entry))
    }

    /// Whether that plan is seen to lack this action, or the planned value of one of these changes.
    pub fn lacks<'a>(&self, entry: &Entry, mut changes: impl Iterator<Item = &'a Change>) -> bool {
        let Some(previous) = self.entry(entry).filter(|previous| previous.action == entry.action)
        else {
            return true;
        };
        let mut planned_then: HashMap<String, Vec<Option<Value>>> = HashMap::default();
        for Change { path, edit } in Diff::between(&previous.before, &previous.after).changes {
            planned_then.entry(format!("{path:#}")).or_default().push(edit.after().cloned());
        }
        changes.any(|Change { path, edit }| {
            let then = planned_then.get(&format!("{path:#}")).into_iter().flatten();
            !then.into_iter().any(|then| may_be_same(then.as_ref(), edit.after()))
        })
    }
}

/// What a text plan hides equals nothing, and so cannot be shown to differ.
fn may_be_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    let is_hidden = |value: &Value| value.inspect(|value| matches!(value, Value::Elided(_)));
    let (Some(a), Some(b)) = (a, b) else { return a.or(b).is_none_or(Value::is_null) };
    if a == b || is_hidden(a) || is_hidden(b) {
        return true;
    }
    if !a.is_inexact() && !b.is_inexact() {
        return false;
    }
    match (a.opened(), b.opened()) {
        (Value::Map(a), Value::Map(b)) => a.iter().all(|(key, value)| {
            b.get(key).map_or(b.elided().is_some(), |other| may_be_same(Some(value), Some(other)))
        }),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| may_be_same(Some(a), Some(b)))
        }
        _ => false,
    }
}

/// Text plans have no timestamp. The digests tell apart two that hide different attributes.
fn is_same(a: &Plan, b: &Plan) -> bool {
    let is_same_entry = |(a, b): (&Entry, &Entry)| {
        (&a.address, &a.action) == (&b.address, &b.action)
            && may_be_same(Some(&a.before), Some(&b.before))
            && may_be_same(Some(&a.after), Some(&b.after))
    };
    let all_same =
        |a: &[Entry], b: &[Entry]| a.len() == b.len() && a.iter().zip(b).all(is_same_entry);
    all_same(&a.entries, &b.entries)
        && all_same(&a.drift, &b.drift)
        && Applied::digests_of(a).eq(Applied::digests_of(b))
}
