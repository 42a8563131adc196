//! With several units: which of those that have a row's resources make its change too.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Item, Outline};
use crate::diff::Change;
use crate::noise::Verdict;
use crate::plan::Action;
use crate::review::{Resource, Review};
use crate::value::PathIndex;

/// Each row is compared with each unit, and more than these are no set of environments.
const MAX_UNITS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Made,
    /// The unit has the resource, and leaves this as it is.
    Lacking,
    /// By some of the row's resources, and not by others that the unit has.
    Partial,
    Different,
}

/// By unit. One that is not known to have any of the resources is left out.
pub type Spread = BTreeMap<usize, Presence>;

impl Presence {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Different, _) | (_, Self::Different) => Self::Different,
            _ => Self::Partial,
        }
    }
}

/// One for each item.
pub fn all(review: &Review, outline: &Outline) -> Vec<Spread> {
    let is_compared = (2..=MAX_UNITS).contains(&review.units.len());
    let mut by_address: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, resource) in review.resources.iter().enumerate().filter(|_| is_compared) {
        if resource.entry.deposed.is_none() {
            by_address.entry(resource.entry.address.as_str()).or_default().push(index);
        }
    }
    let spread = |item: &Item| {
        if is_compared && item.verdict == Verdict::Real {
            of(review, outline, item, &by_address)
        } else {
            Spread::new()
        }
    };
    outline.items.iter().map(spread).collect()
}

fn of(
    review: &Review,
    outline: &Outline,
    item: &Item,
    by_address: &HashMap<&str, Vec<usize>>,
) -> Spread {
    let (index, first) = (item.members[0], &review.resources[item.members[0]]);
    if first.entry.action == Action::Read || first.entry.deposed.is_some() {
        return Spread::new();
    }
    let real = first.changes.iter().enumerate().filter(|(change, judged)| {
        judged.is_real() && outline.item_of_change(index, first.group, *change) == item.index
    });
    let ours: Vec<&Change> = real.map(|(_, judged)| &judged.change).collect();
    let places: PathIndex = ours.iter().map(|change| &change.path).collect();

    let mut spread = Spread::new();
    let mut note = |unit: usize, presence: Presence| {
        spread.entry(unit).and_modify(|known| *known = known.and(presence)).or_insert(presence);
    };
    let addresses =
        item.members.iter().map(|&member| review.resources[member].entry.address.as_str());
    for address in addresses.collect::<HashSet<_>>() {
        for other in by_address.get(address).into_iter().flatten() {
            let resource = &review.resources[*other];
            match item.members.binary_search(other) {
                Ok(_) => note(resource.unit, Presence::Made),
                Err(_) => note(resource.unit, compare(first, &ours, &places, resource)),
            }
        }
        for (unit, _) in
            review.units.iter().enumerate().filter(|(_, unit)| unit.has_unchanged(address))
        {
            note(unit, Presence::Lacking);
        }
    }
    spread
}

/// `other` has the address of one of the row's resources, and is in another row.
fn compare(first: &Resource, ours: &[&Change], places: &PathIndex, other: &Resource) -> Presence {
    let real = other.changes.iter().filter(|judged| judged.is_real());
    let theirs: HashSet<&Change> = real.map(|judged| &judged.change).collect();
    let is_same = first.entry.action == other.entry.action
        && ours.iter().all(|change| theirs.contains(change) && is_rebuilt_alike(first, other));
    let is_in_place = matches!(other.entry.action, Action::Update | Action::Move | Action::Import);
    let touches_it = first.is_edited() && theirs.iter().any(|change| places.overlaps(&change.path));
    if is_same {
        Presence::Made
    } else if is_in_place && !touches_it {
        Presence::Lacking
    } else {
        Presence::Different
    }
}

fn is_rebuilt_alike(one: &Resource, other: &Resource) -> bool {
    one.rebuilt
        .iter()
        .map(|rebuilt| &rebuilt.changes)
        .eq(other.rebuilt.iter().map(|rebuilt| &rebuilt.changes))
}
