//! How one top-level argument, or the blocks of one name, gets its old values back.

mod by_hand;
mod declared;
mod undeclared;

use std::rc::Rc;

use super::choice::{self, ChangeToUndo};
use crate::diff::Change;
use crate::noise::Judged;
use crate::review::Resource;
use crate::review::fix::fix_group::FixGroup;
use crate::source::edit::{Obstacle, Reversal, SourceEdit};
use crate::value::{Path, Value};

/// The part of a fix that concerns one top-level attribute.
pub struct AttributeFix {
    pub paths: Vec<Path>,
    /// To paste in place of what the block has by that name.
    pub hcl: Option<String>,
    pub edit: Result<SourceEdit, Obstacle>,
    /// Whether the edit reaches no other instance, keeps every expression, and guesses no syntax.
    pub is_narrow: bool,
    pub caveats: Vec<String>,
}

impl AttributeFix {
    pub fn of(group: &FixGroup, choices: &[ChangeToUndo]) -> Self {
        let reversals: Rc<[_]> = group.members().map(|member| reversal(member, choices)).collect();
        let paths: Vec<_> = reversals[0].changes.iter().map(|change| change.path.clone()).collect();
        let name = paths[0].attribute().to_owned();
        let edit = Err(Obstacle::NoSource);
        let mut attribute = Self { paths, hcl: None, edit, is_narrow: true, caveats: Vec::new() };

        let entry = &group.first.entry;
        let is_set = group.unit.sources.sets(&entry.address, &name).unwrap_or_else(|| {
            let is_planned = entry.after.get(&name).is_some_and(|planned| !planned.is_empty());
            // A plan's configuration does not show `dynamic` blocks.
            let may_be_dynamic = entry.after.get(&name).is_some_and(Value::is_blocks);
            group
                .block()
                .map_or(is_planned, |block| block.argument(&name).is_some() || may_be_dynamic)
        });
        let is_cut = |member: &Resource| !member.entry.is_all_read();
        let is_one_line = |reversal: &Reversal| {
            reversal
                .old
                .get(&name)
                .and_then(Value::as_scalar)
                .is_some_and(|text| !text.contains('\n'))
        };
        if group.members().any(is_cut) && !reversals.iter().all(is_one_line) {
            attribute.edit = Err(Obstacle::Hidden);
            attribute
                .caveats
                .push(format!("Edit {name} by hand, since the text may not have all of it."));
            return attribute;
        }
        if is_set {
            attribute.reverse(group, &name, &reversals);
        } else {
            undeclared::declare(&mut attribute, group, &name, &reversals);
        }
        if let (None, Err(obstacle)) = (&attribute.hcl, &attribute.edit) {
            attribute.caveats.push(by_hand::advice(&name, obstacle, &reversals));
        }
        attribute
    }

    fn note_other_instances(&mut self, count: usize) {
        if count > 0 {
            self.widen(format!("It also reaches the block's other instances, {count} in all."));
        }
    }

    /// Adds a caveat that keeps the fix from being written without a person's look at it.
    fn widen(&mut self, caveat: String) {
        self.is_narrow = false;
        self.caveats.push(caveat);
    }
}

fn reversal(member: &Resource, choices: &[ChangeToUndo]) -> Reversal {
    let (old, planned) = (member.entry.before.clone(), member.entry.after.clone());
    let chosen = choices.iter().filter_map(|choice| member.changes.get(choice.change));
    let change = |Judged { change, .. }: &Judged| {
        choice::whole_text(&member.entry, change).unwrap_or_else(|| change.clone())
    };
    let mut changes: Vec<Change> = chosen.map(change).collect();
    changes.dedup();
    Reversal { old, planned, changes }
}
