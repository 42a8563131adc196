//! `--recheck`: what the plan that follows an apply at once says of that apply.

mod rival;
#[cfg(test)]
mod tests;

use foldhash::HashMap;

use super::{Resource, Review};
use crate::diff::Change;
use crate::fingerprint::Fingerprint;
use crate::noise::{Judged, Kind, Perpetual};
use crate::plan::{Action, Address, Entry};
use crate::value::{PathIndex, Side, Step};

pub struct Recheck {
    /// One for each resource of the new plan.
    pub outcomes: Vec<Outcome>,
    /// What there is to remember of the diffs that came back.
    pub records: Vec<Fingerprint>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The apply wrote the very value that is planned again.
    CameBack,
    /// It takes back what the apply did through this other resource. So each of them really changes
    /// the object, and neither is noise.
    Undoes(Address),
    /// The apply did not try it, or not in this way: a provider may set on update what it skips on create.
    Untried,
}

impl Recheck {
    pub fn of(applied: &Review, after: &Review) -> Self {
        let by_address: HashMap<&Address, &Resource> = (applied.resources.iter())
            .filter(|resource| resource.is_edited())
            .map(|resource| (&resource.entry.address, resource))
            .collect();
        let (mut rivals, fingerprinters) = (rival::find(applied, after), after.fingerprinters());
        let (mut outcomes, mut records) = (Vec::new(), Vec::new());
        for (index, resource) in after.resources.iter().enumerate() {
            let entry = &resource.entry;
            let back = by_address.get(&entry.address).map(|applied| came_back(applied, resource));
            outcomes.push(match (rivals.remove(&index), back.unwrap_or_default()) {
                (Some(rival), _) => Outcome::Undoes(rival.clone()),
                (None, back) if back.is_empty() => Outcome::Untried,
                (None, back) => {
                    records.extend(back.iter().filter_map(|judged| {
                        Perpetual::record_of(
                            entry,
                            &judged.compared(entry),
                            &fingerprinters[resource.unit],
                        )
                    }));
                    Outcome::CameBack
                }
            });
        }
        Self { outcomes, records }
    }
}

/// An output that only follows is left out, or it would clear a lone unknown later.
fn came_back<'a>(applied: &Resource, again: &'a Resource) -> Vec<&'a Judged> {
    let is_update = |resource: &Resource| resource.entry.action == Action::Update;
    if !again.is_edited() || is_update(applied) != is_update(again) {
        return Vec::new();
    }
    let written: PathIndex = applied.changes.iter().map(|judged| &judged.change.path).collect();
    let has_cause = again.changes.iter().any(|judged| !judged.change.edit.turns_unknown());
    let is_back = |judged: &&Judged| {
        !(has_cause && judged.kind() == Some(Kind::Computed))
            && written.overlaps(&judged.change.path)
            && plans_the_same(&applied.entry, &again.entry, &judged.change)
    };
    again.changes.iter().filter(is_back).collect()
}

fn plans_the_same(applied: &Entry, again: &Entry, change: &Change) -> bool {
    // An element that goes has no planned place, so its list stands for it.
    let goes = |step: &Step| matches!(step, Step::Element(element) if element.after.is_none());
    let depth = change.path.iter().position(goes).unwrap_or(change.path.len());
    let planned = |entry: &'_ Entry| entry.after.at(&change.path[..depth], Side::After).cloned();
    planned(applied) == planned(again)
}
