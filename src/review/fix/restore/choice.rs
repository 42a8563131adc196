//! Which changes of a resource are worth undoing. A real edit beside them stays.

use foldhash::HashSet;

use crate::diff::{Change, Edit};
use crate::noise::{Judged, Kind};
use crate::plan::{Action, Entry};
use crate::review::Resource;
use crate::review::fix::cause::{self, RestoreReason};
use crate::review::fix::fix_group::FixGroup;
use crate::review::fix::{Cures, Fix};
use crate::rules::{Effect, KnownNoise};
use crate::value::{Path, Side, Step, Value};

#[derive(Clone, Copy)]
pub struct ChangeToUndo {
    /// Its index, which is the same in every member.
    pub change: usize,
    pub cause: RestoreReason,
    pub is_servers_doing: bool,
}

/// In the order of the diff.
pub fn all(group: &FixGroup, rule_fixes: &[Fix]) -> Vec<ChangeToUndo> {
    let first = group.first;
    let mut causes = match first.entry.action {
        Action::Replace(_) if first.shift.is_none() => of_replacement(first),
        Action::Update => of_update(group),
        _ => return Vec::new(),
    };
    causes.sort_unstable();
    causes.dedup_by_key(|(change, _)| *change);
    let cured_by_rule: HashSet<&Path> = (rule_fixes.iter())
        .flat_map(|fix| match fix.edits.as_ref().map(|edits| &edits.cures) {
            Some(Cures::Changes(paths, _)) => paths.as_slice(),
            Some(Cures::Delete) | None => &[],
        })
        .collect();
    causes.retain(|&(change, cause)| {
        let judged = &first.changes[change];
        !cured_by_rule.contains(&judged.change.path)
            && can_be_written(group, judged)
            && keeps_what_is_set(&first.entry, &judged.change, cause)
    });
    causes.retain(|&(change, _)| !takes_other_changes(first, change));
    let choice = |(change, cause)| {
        let is_servers_doing = group.members().all(|member| {
            member
                .changes
                .get(change)
                .is_some_and(|judged| cause::is_servers_doing(group, member, judged))
        });
        ChangeToUndo { change, cause, is_servers_doing }
    };
    causes.into_iter().map(choice).collect()
}

fn of_replacement(resource: &Resource) -> Vec<(usize, RestoreReason)> {
    let own = resource
        .triggers
        .iter()
        .filter(|trigger| trigger.origin.is_none() && !trigger.edit.turns_unknown());
    let mut causes: Vec<_> = own
        .filter_map(|trigger| {
            let change = trigger.change?;
            let is_removal = trigger.edit.removed_value().is_some();
            let unhinted =
                if is_removal { RestoreReason::Undeclared } else { RestoreReason::Edited };
            Some((change, RestoreReason::of(&resource.changes[change]).unwrap_or(unhinted)))
        })
        .collect();
    // A stub that leaves out a forcing block leaves out others, and those would go too.
    let is_left_out = |change: &Change| {
        resource.entry.after.get(change.path.attribute()).is_none_or(Value::is_empty)
    };
    let is_stub = causes.iter().any(|&(change, cause)| {
        cause == RestoreReason::Undeclared && is_left_out(&resource.changes[change].change)
    });
    if is_stub {
        let dropped = resource.changes.iter().enumerate().filter(|(_, Judged { change, .. })| {
            change.edit.removed_value().is_some_and(|old| !old.is_zero()) && is_left_out(change)
        });
        causes.extend(dropped.map(|(change, _)| (change, RestoreReason::Undeclared)));
    }
    causes
}

fn of_update(group: &FixGroup) -> Vec<(usize, RestoreReason)> {
    let first = group.first;
    let cause = |(change, judged): (usize, &Judged)| {
        let cause = RestoreReason::of(judged)?;
        let is_edit = cause::is_likely_an_edit(judged) && !cause::was_applied(group, first, judged);
        let is_left = is_edit || judged.change.edit.turns_unknown() || is_unset_zero(first, change);
        (!is_left).then_some((change, cause))
    };
    first.changes.iter().enumerate().filter_map(cause).collect()
}

/// Whether a zero value only becomes null. A provider treats the two alike, so there is nothing to
/// write, unless it is inside a document or has come back.
fn is_unset_zero(resource: &Resource, change: usize) -> bool {
    let Judged { change: Change { path, edit }, came_back, finding, .. } =
        &resource.changes[change];
    let is_document = |depth| {
        matches!(resource.entry.before.at(&path[..depth], Side::Before), Some(Value::Document(_)))
    };
    let is_needed = *came_back || finding.is_some() && (1..path.len()).any(is_document);
    let old = edit.before().filter(|old| !old.is_null() && !old.is_blocks());
    old.is_some_and(Value::is_zero) && edit.after().is_none_or(Value::is_null) && !is_needed
}

/// False for what the provider works out by itself, and for what the server writes over.
fn can_be_written(group: &FixGroup, judged: &Judged) -> bool {
    let (entry, Change { path, edit }) = (&group.first.entry, &judged.change);
    let is_merge = cause::is_providers_merge(entry, path);
    let is_unset = group.block().is_some_and(|block| !block.sets(path));
    let is_default = is_unset && edit.before().is_none_or(Value::is_null);
    let schema = group.unit.sources.schema(&entry.address.resource_type);
    let is_read_only = schema.is_some_and(|schema| schema.is_read_only_at(path));
    let is_overwritten = judged
        .rule()
        .is_some_and(|rule| matches!(rule.effect, Effect::Clears(KnownNoise::Overwritten)));
    let is_sensitivity = judged.kind() == Some(Kind::Marking) || matches!(edit, Edit::Remarked(..));
    !(is_merge || is_default || is_read_only || is_overwritten || is_sensitivity)
}

/// Whether undoing the change leaves the configured value in place: that the server lacks a value
/// is no reason to take it out. Only an element may give way to others, or a key go with the edit
/// that added it.
fn keeps_what_is_set(entry: &Entry, Change { path, edit }: &Change, cause: RestoreReason) -> bool {
    let takes_out = edit.before().is_none_or(Value::is_empty)
        && edit.after().is_some_and(|planned| !planned.is_zero());
    if !takes_out {
        return true;
    }
    let Some((step, above)) = path.split_last() else { return true };
    let has_others = entry.before.at(above, Side::Before).is_some_and(|parent| !parent.is_empty());
    match step {
        Step::Element(_) => has_others,
        Step::Key(_) => has_others && !above.is_empty() && cause == RestoreReason::Edited,
    }
}

/// For a change to a document's layout, the change to its whole string: only that brings the old
/// layout back.
pub fn whole_text(entry: &Entry, change: &Change) -> Option<Change> {
    if !matches!(change.edit, Edit::Respelled(..)) {
        return None;
    }
    (1..=change.path.len()).rev().find_map(|depth| {
        let path = change.path.prefix(depth);
        let old = entry.before.at(&path, Side::Before)?.clone();
        let new = entry.after.at(&path, Side::After)?.clone();
        matches!(new, Value::Document(_)).then_some(Change { path, edit: Edit::Replaced(old, new) })
    })
}

/// Whether putting back a document's whole text would undo a change to its values as well.
fn takes_other_changes(resource: &Resource, change: usize) -> bool {
    whole_text(&resource.entry, &resource.changes[change].change).is_some_and(|text| {
        let mut changes = resource.changes.iter().map(|judged| &judged.change);
        changes.any(|other| {
            other.path.starts_with(&text.path) && !matches!(other.edit, Edit::Respelled(..))
        })
    })
}
