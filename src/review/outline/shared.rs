//! Finds the real edits that many different updates have in common.

use foldhash::{HashMap, HashSet};

use crate::diff::Change;
use crate::noise::{Hint, Verdict};
use crate::plan::Action;
use crate::review::against::{Compared, Novelty};
use crate::review::group::{Circumstances, partition};
use crate::review::{Resource, Review};

/// With fewer, a row of its own costs more than it saves.
const MIN_RESOURCES: usize = 3;

/// All that a row may say of one change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShownChange<'a> {
    Change(&'a Change, Option<Hint>),
    /// Documents that differ may still be edited alike.
    Rebuilt(&'a [Change]),
}

impl<'a> ShownChange<'a> {
    pub fn of(resource: &'a Resource, index: usize) -> Self {
        match resource.rebuilt_at(index).filter(|rebuilt| !rebuilt.changes.is_empty()) {
            Some(rebuilt) => Self::Rebuilt(&rebuilt.changes),
            None => Self::Change(&resource.changes[index].change, resource.changes[index].hint),
        }
    }
}

/// Edits that the very same resources make.
pub struct SharedEdits {
    groups: Vec<usize>,
    /// Each group with the index of one of the edits, or of a copy, among its changes.
    pub changes: Vec<(usize, usize)>,
}

pub struct Sharing<'a> {
    pub edits: Vec<SharedEdits>,
    /// For each group of real updates, the real changes that it does not share.
    rest: Vec<Option<Vec<ShownChange<'a>>>>,
    has_shared: Vec<bool>,
}

/// One real change of a group.
#[derive(Clone, Copy)]
struct Occurrence<'a> {
    group: usize,
    index: usize,
    shown: ShownChange<'a>,
}

impl SharedEdits {
    pub fn members(&self, review: &Review) -> Vec<usize> {
        let members = self.groups.iter().flat_map(|&group| &review.groups[group]);
        let mut members: Vec<usize> = members.copied().collect();
        members.sort_unstable();
        members
    }
}

impl<'a> Sharing<'a> {
    /// A resource that others are read under stays whole, so that it has a row to head them.
    pub fn of(review: &'a Review, is_cause: &[bool]) -> Self {
        let first = |group: usize| &review.resources[review.groups[group][0]];
        let takes_part = |group: &usize| {
            is_plain_real_update(first(*group))
                && review.groups[*group].iter().all(|&member| !is_cause[member])
        };
        let groups: Vec<usize> = (0..review.groups.len()).filter(takes_part).collect();
        let mut rest = vec![None; review.groups.len()];
        let mut occurrences = Vec::new();
        let mut copies = HashMap::default();
        for &group in &groups {
            let (resource, repeated) = (first(group), review.copies(first(group)));
            let real = resource.changes.iter().enumerate();
            let real = real.filter(|(index, judged)| judged.is_real() && !repeated.has(*index));
            let start = occurrences.len();
            let occurrence =
                |(index, _)| Occurrence { group, index, shown: ShownChange::of(resource, index) };
            occurrences.extend(real.map(occurrence));
            rest[group] = Some(Vec::from_iter(
                occurrences[start..].iter().map(|occurrence| occurrence.shown),
            ));
            copies.insert(group, repeated.by_original());
        }

        // Groups that differ only in their noise become one row anyway.
        let mut diff_of = vec![0; review.groups.len()];
        let whole_diff = |group: usize| {
            let resource = first(group);
            (&resource.entry.address.resource_type, Circumstances::of(resource), &rest[group])
        };
        for alike in partition(groups.iter().copied(), whole_diff) {
            for &group in alike.iter() {
                diff_of[group] = alike[0];
            }
        }
        let may_be_shared = |at: &usize| {
            let Occurrence { group, shown: ShownChange::Change(change, _), .. } = occurrences[*at]
            else {
                return false;
            };
            !change.edit.after().is_some_and(|new| new.has_unknown())
                && !first(group).assessment.involves(&change.path)
        };
        let same_edit = |at: usize| -> (ShownChange, bool, Option<&Compared>) {
            let resource = first(occurrences[at].group);
            (occurrences[at].shown, resource.is_new, resource.compared.as_deref())
        };
        let mut same = partition((0..occurrences.len()).filter(may_be_shared), same_edit);
        let groups_of = |same: &[usize]| -> Vec<usize> {
            let mut groups: Vec<usize> = same.iter().map(|&at| occurrences[at].group).collect();
            groups.dedup();
            groups
        };
        same.retain(|same| {
            let groups = groups_of(same);
            let resources: usize = groups.iter().map(|&group| review.groups[group].len()).sum();
            resources >= MIN_RESOURCES
                && groups.iter().any(|&group| diff_of[group] != diff_of[groups[0]])
        });

        let mut edits = Vec::new();
        let mut shared: HashSet<(usize, ShownChange)> = HashSet::default();
        for together in partition(0..same.len(), |edit| groups_of(&same[edit])) {
            let mut changes = Vec::new();
            for &at in together.iter().flat_map(|&edit| &same[edit]) {
                let Occurrence { group, index, shown } = occurrences[at];
                let repeats = copies[&group].get(&index).into_iter().flatten();
                changes.push((group, index));
                changes.extend(repeats.map(|repeat| (group, repeat.change)));
                shared.insert((group, shown));
            }
            edits.push(SharedEdits { groups: groups_of(&same[together[0]]), changes });
        }
        let mut has_shared = vec![false; review.groups.len()];
        for (group, _) in shared.iter() {
            has_shared[*group] = true;
        }
        for (group, rest) in rest.iter_mut().enumerate().filter(|(group, _)| has_shared[*group]) {
            if let Some(rest) = rest {
                rest.retain(|shown| !shared.contains(&(group, *shown)));
            }
        }
        Self { edits, rest, has_shared }
    }

    /// `None` for a group that takes no part in sharing.
    pub fn rest(&self, group: usize) -> Option<&[ShownChange<'a>]> {
        self.rest[group].as_deref()
    }

    /// Whether there is more to say of a resource than its shared edits.
    pub fn leaves_a_row(&self, resource: &Resource) -> bool {
        !self.has_shared[resource.group]
            || self.rest(resource.group).is_some_and(|rest| !rest.is_empty())
            || !resource.risks().is_empty()
            || resource.entry.import.is_some()
            || resource.entry.moved_from.is_some()
    }
}

/// Any other row has something to say of all its changes at once.
fn is_plain_real_update(resource: &Resource) -> bool {
    resource.entry.action == Action::Update
        && resource.verdict() == Verdict::Real
        && resource.entry.is_all_read()
        && resource.shift.is_none()
        && resource.compared.as_ref().is_none_or(|compared| compared.novelty != Novelty::Changed)
}
