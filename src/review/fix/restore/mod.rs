//! The fix that writes down what the live object has: a block that the configuration leaves out,
//! the server's spelling or order, or the old value of an edited trigger.

mod attribute;
mod choice;

use super::cause::RestoreReason;
use super::fix_group::FixGroup;
use super::{Applicability, Body, Cures, Fix};
use crate::diff::Edit;
use crate::plan::Action;
use crate::rules::{Clears, Paste};
use crate::source::edit::Obstacle;
use attribute::AttributeFix;
use choice::ChangeToUndo;

/// Changes that one of `rule_fixes` cures are left to it. An update gets up to two fixes: for what
/// is known to be the server's doing, and for what only looks so.
pub(super) fn fixes(group: &FixGroup, rule_fixes: &[Fix]) -> Vec<Fix> {
    let mut choices = choice::all(group, rule_fixes);
    if group.first.entry.action.is_replace() {
        return Vec::from_iter(fix(group, &choices));
    }
    choices.sort_by_key(|choice| !choice.is_servers_doing);
    let parts = choices.chunk_by(|a, b| a.is_servers_doing == b.is_servers_doing);
    parts.filter_map(|choices| fix(group, choices)).collect()
}

/// The fix for one attribute. In an update it is split in two where only some leaves can be
/// written, so that the rest do not hold those up.
fn writable_and_left(group: &FixGroup, choices: &[ChangeToUndo]) -> Vec<AttributeFix> {
    const MAX_TRIED: usize = 16;
    let whole = AttributeFix::of(group, choices);
    let keys = |choice: &ChangeToUndo| group.first.changes[choice.change].change.path.keys();
    // The elements of one list go together, since some take the place of others.
    let leaves: Vec<_> = choices.chunk_by(|a, b| keys(a).eq(keys(b))).collect();
    let is_divisible = (2..=MAX_TRIED).contains(&leaves.len())
        && group.first.entry.action == Action::Update
        && group.destination().is_ok();
    if whole.edit.is_ok() || !is_divisible {
        return vec![whole];
    }
    let (writable, left): (Vec<_>, Vec<_>) =
        leaves.into_iter().partition(|leaf| AttributeFix::of(group, leaf).edit.is_ok());
    if writable.is_empty() || left.is_empty() {
        vec![whole]
    } else {
        [writable, left].map(|leaves| AttributeFix::of(group, &leaves.concat())).into()
    }
}

/// What the user gives up by writing the old values down.
fn costs(cause: RestoreReason, choices: &[ChangeToUndo]) -> Vec<&'static str> {
    let mut costs = vec![cause.cost()];
    let may_be_meant = choices.iter().any(|choice| !choice.is_servers_doing);
    if may_be_meant && !matches!(cause, RestoreReason::Edited | RestoreReason::ChangedOutside) {
        costs.push("If the change is your own edit, this undoes it.");
    }
    costs
}

fn fix(group: &FixGroup, choices: &[ChangeToUndo]) -> Option<Fix> {
    let cause = choices.iter().map(|choice| choice.cause).min()?;
    let path = |choice: &ChangeToUndo| &group.first.changes[choice.change].change.path;
    let by_attribute = choices.chunk_by(|a, b| path(a).attribute() == path(b).attribute());
    let attributes: Vec<_> =
        by_attribute.flat_map(|choices| writable_and_left(group, choices)).collect();

    let texts: Vec<&str> =
        attributes.iter().filter_map(|attribute| attribute.hcl.as_deref()).collect();
    let (written, left): (Vec<_>, Vec<_>) =
        attributes.iter().partition(|attribute| attribute.edit.is_ok());
    let is_layout = |choice: &ChangeToUndo| {
        matches!(group.first.changes[choice.change].change.edit, Edit::Respelled(..))
    };
    // Nobody would retype a document to get its old layout back.
    if texts.is_empty() && written.is_empty() && choices.iter().all(is_layout) {
        return None;
    }
    let offers_something = !texts.is_empty() || !written.is_empty();
    let mut caveats = if offers_something { costs(cause, choices) } else { Vec::new() };
    for caveat in attributes.iter().flat_map(|attribute| &attribute.caveats) {
        if !caveats.contains(&caveat.as_str()) {
            caveats.push(caveat);
        }
    }
    let body = if texts.is_empty() {
        Body::Advice
    } else {
        Body::Paste(Paste::Resource, texts.join("\n"))
    };

    // Part of a cure leaves a replacement as it is.
    let is_enough = left.is_empty() || !group.first.entry.action.is_replace();
    let is_sure = choices.iter().all(|choice| choice.is_servers_doing)
        && written.iter().all(|attribute| attribute.is_narrow)
        && (is_enough || written.is_empty());
    let applicability = if is_sure { Applicability::Unsafe } else { Applicability::Manual };
    let cured = if written.is_empty() { left } else { written };
    let edits: Result<_, Obstacle> = cured.iter().map(|attribute| attribute.edit.clone()).collect();
    let cures = Cures::Changes(
        cured.iter().flat_map(|attribute| attribute.paths.clone()).collect(),
        Clears::AtOnce,
    );
    Some(Fix::new(cause.title(), body, caveats.join(" ")).with_edits(applicability, edits, cures))
}
