//! Wraps the secrets that the engine does not mark.
//!
//! First each resource is searched by itself, for values that are secrets by their key, their
//! shape or what stands opposite them. Then the whole plan is searched for copies of them all.

use foldhash::HashMap;

use super::{Draft, Entry, Plan};
use crate::diff::{Diff, Edit};
use crate::value::secret::{Copies, Known, Plain, signs};
use crate::value::{Secret, Step, Value};

impl Draft {
    pub(super) fn conceal(self) -> anyhow::Result<Plan> {
        let Self { mut plan, secrets, mut plain } = self;
        for entries in [&mut plan.entries, &mut plan.drift, &mut plan.outputs] {
            sort(entries);
        }

        cover_drift(&mut plan, &mut plain);
        let mut all = Known::default();
        for secret in &secrets {
            let mut known = Known::default();
            known.learn(secret);
            all.extend(&known);
        }
        let own: Vec<Known> =
            objects(&mut plan).map(|entry| own_secrets(entry, &mut plain)).collect();
        own.iter().for_each(|known| all.extend(known));
        let has_secrets = !secrets.is_empty() || own.iter().any(|known| !known.is_empty());
        let copies = Copies::of(all)?;
        if has_secrets {
            for (entry, known) in objects(&mut plan).zip(own) {
                wrap_copies(entry, known, &copies);
            }
            // A hidden instance key sorts elsewhere.
            sort(&mut plan.entries);
        }
        for message in plan.problems.iter_mut().flat_map(|problem| problem.messages_mut()) {
            edit(message, |message| signs::wrap_evident(message, false));
            edit(message, |message| copies.wrap(message, &Known::default()));
        }
        Ok(plan)
    }
}

fn sort(entries: &mut [Entry]) {
    entries.sort_by(|a, b| (&a.address, &a.deposed).cmp(&(&b.address, &b.deposed)));
}

fn objects(plan: &mut Plan) -> impl Iterator<Item = &mut Entry> {
    let Plan { entries, drift, outputs, unchanged, .. } = plan;
    [entries, drift, outputs, &mut unchanged.siblings].into_iter().flatten()
}

fn values(entry: &mut Entry) -> impl Iterator<Item = &mut Value> {
    let Entry { before, after, import, unread, .. } = entry;
    [before, after].into_iter().chain(import).chain(unread)
}

/// Replaces `value` where `change` gives another. Untouched values stay shared.
fn edit(value: &mut Value, change: impl FnOnce(&Value) -> Option<Value>) -> bool {
    change(value).map(|changed| *value = changed).is_some()
}

/// Drift can hold an older value of something that only the planned change marks.
fn cover_drift(plan: &mut Plan, plain: &mut Plain) {
    let marked = plan.entries.iter().filter(|entry| !plain.are_both(&entry.before, &entry.after));
    let planned: HashMap<&str, &Entry> =
        marked.map(|entry| (entry.address.as_str(), entry)).collect();
    for drift in &mut plan.drift {
        if let Some(entry) = planned.get(drift.address.as_str()) {
            for value in [&mut drift.before, &mut drift.after] {
                edit(value, |value| value.covered_by(&entry.before));
                edit(value, |value| value.covered_by(&entry.after));
            }
        }
    }
}

fn own_secrets(entry: &mut Entry, plain: &mut Plain) -> Known {
    let mut known = Known::default();
    if entry.import.is_none()
        && entry.unread.is_empty()
        && plain.are_both(&entry.before, &entry.after)
    {
        return known;
    }
    let mut has_secrets = values(entry).any(|value| value.any(&signs::is_secret_or_mask));
    if has_secrets {
        edit(&mut entry.before, |before| before.covered_by(&entry.after));
        edit(&mut entry.after, |after| after.covered_by(&entry.before));
    }
    for value in values(entry) {
        has_secrets |= edit(value, |value| signs::wrap_evident(value, false));
    }
    if has_secrets {
        values(entry).for_each(|value| known.learn(value));
        learn_opposites(entry, &mut known);
    }
    known
}

fn is_mask(value: &Value) -> bool {
    matches!(value, Value::String(text) if signs::is_mask(text))
}

/// What replaces a secret or a mask, or is replaced by one, is a secret. Elements move, so it
/// takes a diff to say what stands opposite what.
fn learn_opposites(entry: &Entry, known: &mut Known) {
    for change in Diff::between(&entry.before, &entry.after).changes {
        if let Edit::Replaced(old, new) = &change.edit
            && [old, new].iter().any(|side| side.is_wholly_secret() || is_mask(side))
        {
            known.learn(&Secret::found(old));
            known.learn(&Secret::found(new));
        }
    }
}

fn wrap_copies(entry: &mut Entry, mut known: Known, copies: &Copies) {
    let wrap = |entry: &mut Entry, known: &Known| {
        let edits = values(entry).map(|value| edit(value, |value| copies.wrap(value, known)));
        edits.filter(|was_edited| *was_edited).count() > 0
    };
    if wrap(entry, &known) {
        learn_opposites(entry, &mut known);
        wrap(entry, &known);
    }
    for address in [&mut entry.address].into_iter().chain(&mut entry.moved_from) {
        if let Some(hidden) = address.with_aliases(|name| copies.instance_alias(name)) {
            *address = hidden;
        }
    }
    for path in &mut entry.replace_paths {
        let alias = |step: &Step| step.key().and_then(|key| copies.alias(key)).map(Step::Key);
        *path = path.iter().map(|step| alias(step).unwrap_or_else(|| step.clone())).collect();
    }
}
