//! Wraps the secrets that the engine does not mark.
//!
//! First each resource is searched by itself, for values that are secrets by their place, their
//! shape or what stands opposite them. Then every plan is searched for copies of them all.

use foldhash::HashMap;

use super::{Draft, Entry, Plan};
use crate::diff::{Diff, Edit};
use crate::secrets::{self, Copies, KnownSecrets, OwnSecrets, Place, Screen, mask};
use crate::value::{Step, Value};

/// Takes all the plans of a review, since one may hold a copy of what another marks.
pub fn conceal(drafts: Vec<Draft>) -> Vec<Plan> {
    let (mut plans, mut known, mut owns) = (Vec::new(), KnownSecrets::default(), Vec::new());
    for Draft { mut plan, secrets, screen, are_clean } in drafts {
        known.extend(secrets);
        let are_clean = screen_the_rest(&mut plan, screen, are_clean);
        for (entry, is_clean) in objects(&mut plan).zip(are_clean) {
            owns.push(if is_clean {
                OwnSecrets::default()
            } else {
                wrap_evident(entry, &mut known)
            });
        }
        for message in messages(&mut plan) {
            edit(message, |message| secrets::wrap_evident(message, Place::default()));
        }
        plans.push(plan);
    }
    if !known.is_empty() || !owns.iter().all(OwnSecrets::is_empty) {
        let mut copies = Copies::of(known);
        if copies.has_doubts() {
            for plan in plans.iter_mut() {
                clear_names(plan, &mut copies);
            }
        }
        for (entry, own) in plans.iter_mut().flat_map(objects).zip(owns) {
            wrap_copies(entry, own, &copies);
        }
        for message in plans.iter_mut().flat_map(messages) {
            edit(message, |message| copies.wrap(message, Place::default(), &OwnSecrets::default()));
        }
    }
    // Last, since a hidden instance key sorts elsewhere.
    for Plan { entries, drift, outputs, .. } in &mut plans {
        for entries in [entries, drift, outputs] {
            entries.sort_by(|a, b| a.key().cmp(&b.key()));
        }
    }
    plans
}

fn objects(plan: &mut Plan) -> impl Iterator<Item = &mut Entry> {
    let Plan { info, entries, drift, outputs } = plan;
    [entries, drift, outputs, &mut info.unchanged.siblings].into_iter().flatten()
}

fn messages(plan: &mut Plan) -> impl Iterator<Item = &mut Value> {
    plan.info.problems.iter_mut().flat_map(|problem| problem.messages_mut())
}

fn values(entry: &mut Entry) -> impl Iterator<Item = (&mut Value, Place)> {
    let place = entry.place();
    let Entry { before, after, import, unread, .. } = entry;
    let texts = import.iter_mut().chain(unread).map(|text| (text, Place::default()));
    [(before, place), (after, place)].into_iter().chain(texts)
}

/// Replaces `value` where `change` gives another. Untouched values stay shared.
fn edit(value: &mut Value, change: impl FnOnce(&Value) -> Option<Value>) -> bool {
    change(value).map(|changed| *value = changed).is_some()
}

/// For each of [`objects`], whether it neither holds a secret nor seems to.
fn screen_the_rest(plan: &mut Plan, mut screen: Screen, mut are_clean: Vec<bool>) -> Vec<bool> {
    let mut is_clean = |entry: &Entry| entry.is_clean(&mut screen);
    are_clean.extend(plan.entries[are_clean.len()..].iter().map(&mut is_clean));
    // A deposed object has the address of the current one. One with a secret stands for both.
    let mut planned: HashMap<&str, (&Entry, bool)> = HashMap::default();
    for (entry, &is_clean) in plan.entries.iter().zip(&are_clean) {
        let known = planned.entry(entry.address.as_str()).or_insert((entry, is_clean));
        if !is_clean {
            *known = (entry, is_clean);
        }
    }
    for drift in &mut plan.drift {
        are_clean.push(match planned.get(drift.address.as_str()) {
            Some((entry, true)) => entry.undoes(drift) || is_clean(drift),
            Some((entry, false)) => {
                cover_drift(drift, entry);
                is_clean(drift)
            }
            None => is_clean(drift),
        });
    }
    are_clean.extend(plan.outputs.iter().chain(&plan.info.unchanged.siblings).map(is_clean));
    are_clean
}

/// Drift can hold an older value of something that only the planned change marks.
fn cover_drift(drift: &mut Entry, planned: &Entry) {
    for value in [&mut drift.before, &mut drift.after] {
        edit(value, |value| value.covered_by(&planned.before));
        edit(value, |value| value.covered_by(&planned.after));
    }
}

fn wrap_evident(entry: &mut Entry, known: &mut KnownSecrets) -> OwnSecrets {
    let mut own = OwnSecrets::default();
    edit(&mut entry.before, |before| before.covered_by(&entry.after));
    edit(&mut entry.after, |after| after.covered_by(&entry.before));
    let place = entry.place();
    secrets::wrap_lines(&mut entry.unread, place);
    for (value, place) in values(entry) {
        edit(value, |value| secrets::wrap_evident(value, place));
        known.learn(value, place, &mut own);
    }
    learn_opposites(entry, known, &mut own);
    own
}

/// What replaces a secret or a mask, or is replaced by one, is a secret. Elements move, so it
/// takes a diff to say what stands opposite what.
fn learn_opposites(entry: &Entry, known: &mut KnownSecrets, own: &mut OwnSecrets) {
    for change in Diff::between(&entry.before, &entry.after).changes {
        let Edit::Replaced(old, new) = &change.edit else { continue };
        let key = change.path.name();
        let has_mask = mask::reads_as_mask(old) || mask::reads_as_mask(new);
        if has_mask || old.is_wholly_secret() || new.is_wholly_secret() {
            // A password that gives way to an ARN is a change that the reviewer should see.
            let sides =
                [old, new].into_iter().filter(|side| has_mask || secrets::could_be_secret(side));
            for side in sides {
                known.learn_opposite(key, side, own);
            }
        }
    }
}

/// A marked value that is also some object's name or id is no secret.
fn clear_names(plan: &mut Plan, copies: &mut Copies) {
    for id in plan.info.unchanged.ids.iter() {
        copies.clear_label(id);
    }
    for entry in objects(plan) {
        copies.clear_label(entry.address.as_str());
        copies.clear_names_in(&entry.before, entry.place());
        copies.clear_names_in(&entry.after, entry.place());
    }
}

fn wrap_copies(entry: &mut Entry, mut own: OwnSecrets, copies: &Copies) {
    let wrap = |entry: &mut Entry, own: &OwnSecrets| {
        let edits =
            values(entry).map(|(value, place)| edit(value, |value| copies.wrap(value, place, own)));
        edits.filter(|was_edited| *was_edited).count() > 0
    };
    if wrap(entry, &own) {
        learn_opposites(entry, &mut KnownSecrets::default(), &mut own);
        wrap(entry, &own);
    }
    for address in [&mut entry.address].into_iter().chain(entry.moved_from.as_deref_mut()) {
        if let Some(hidden) = address.with_aliases(|name| copies.alias(name)) {
            *address = hidden;
        }
    }
    for path in &mut entry.replace_paths {
        let alias = |step: &Step| step.key().and_then(|key| copies.alias(key)).map(Step::Key);
        *path = path.iter().map(|step| alias(step).unwrap_or_else(|| step.clone())).collect();
    }
}
