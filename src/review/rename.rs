//! Recognises a delete and a create that are one object under a new address.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Resource, group};
use crate::plan::{Action, Address, Entry, Key};
use crate::value::{Text, Value};

/// Pairs compared for one resource type. Past it, only those at like addresses are.
const MAX_PAIRS: usize = 400_000;
/// Longer lists are compared in order, rather than as sets.
const MAX_SET: usize = 32;

/// Indexes are into the review's resources.
#[derive(Clone, Debug)]
pub enum Rename {
    /// On the delete: the create, and the attributes in which that differs from the old object.
    To {
        create: usize,
        differs: Vec<Text>,
    },
    From {
        delete: usize,
    },
    /// This many creates fit it, or other deletes fit its create as well.
    Ambiguous(usize),
    TooManyToPair,
}

impl Rename {
    /// Whether it is a delete whose create has the same arguments.
    pub fn is_exact(&self) -> bool {
        matches!(self, Self::To { differs, .. } if differs.is_empty())
    }

    pub fn is_paired(&self) -> bool {
        matches!(self, Self::To { .. } | Self::From { .. })
    }
}

/// How well a create fits a delete. The greater the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_exact: bool,
    shared_parts_of_address: usize,
}

/// `resources` are one plan's, and start at index `first` of the review.
pub fn find(resources: &mut [Resource], first: usize) {
    let mut by_type: BTreeMap<Text, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
    for (index, Resource { entry, shift, .. }) in resources.iter().enumerate() {
        if shift.is_none()
            && entry.deposed.is_none()
            && matches!(entry.action, Action::Delete | Action::Create)
        {
            let (deletes, creates) =
                by_type.entry(entry.address.resource_type.clone()).or_default();
            if entry.action == Action::Delete { deletes } else { creates }.push(index);
        }
    }
    for (mut deletes, mut creates) in by_type.into_values() {
        if deletes.is_empty() {
            continue;
        }
        let is_too_many = |deletes: &[_], creates: &[_]| deletes.len() * creates.len() > MAX_PAIRS;
        for kept in [Kept::AllButModuleNames, Kept::AllButName] {
            if is_too_many(&deletes, &creates) {
                pair_by_address(resources, first, kept, &deletes, &creates);
                deletes.retain(|&at| resources[at].rename.is_none());
                creates.retain(|&at| resources[at].rename.is_none());
            }
        }
        if is_too_many(&deletes, &creates) {
            for &at in deletes.iter() {
                resources[at].rename = Some(Rename::TooManyToPair);
            }
        } else {
            for (at, rename) in pair(resources, first, &deletes, &creates) {
                resources[at].rename = Some(rename);
            }
        }
    }
}

/// What a rename keeps of an address.
#[derive(Clone, Copy)]
enum Kept {
    AllButModuleNames,
    AllButName,
}

/// Compares a delete only with the one create that has as much of its address.
fn pair_by_address(
    resources: &mut [Resource],
    first: usize,
    kept: Kept,
    deletes: &[usize],
    creates: &[usize],
) {
    let alike = group::partition(deletes.iter().chain(creates).copied(), |at| {
        let address = &resources[at].entry.address;
        let names: Vec<_> = match kept {
            Kept::AllButModuleNames => vec![&address.name],
            Kept::AllButName => address.module_names().collect(),
        };
        (names, Vec::from_iter(module_keys(address)), &address.key)
    });
    for members in alike {
        let is_delete = |&at: &usize| resources[at].entry.action == Action::Delete;
        let (deletes, creates): (Vec<_>, Vec<_>) = members.into_iter().partition(is_delete);
        if deletes.len() == 1 && creates.len() == 1 {
            for (at, rename) in pair(resources, first, &deletes, &creates) {
                resources[at].rename = Some(rename);
            }
        }
    }
}

fn module_keys(address: &Address) -> impl Iterator<Item = &Key> {
    address.module.iter().filter_map(|call| call.key.as_ref())
}

/// A pair counts only where each side is the other's one best fit.
fn pair(
    resources: &[Resource],
    first: usize,
    deletes: &[usize],
    creates: &[usize],
) -> Vec<(usize, Rename)> {
    let mut planned: Vec<_> =
        creates.iter().map(|&create| Planned::of(&resources[create].entry)).collect();
    put_rarest_first(&mut planned);
    let mut best: BTreeMap<usize, (Fit, Vec<usize>)> = BTreeMap::new();
    for &delete in deletes {
        let old = Old::of(&resources[delete].entry);
        let fits = creates
            .iter()
            .zip(&planned)
            .filter_map(|(create, object)| Some((*create, object.fit(&old)?)));
        for (create, fit) in fits {
            for (one, other) in [(delete, create), (create, delete)] {
                let (best_fit, others) = best.entry(one).or_insert((fit, Vec::new()));
                if fit > *best_fit {
                    (*best_fit, *others) = (fit, Vec::new());
                }
                others.extend((fit == *best_fit).then_some(other));
            }
        }
    }
    let mut renames = Vec::new();
    for &delete in deletes {
        let Some((fit, creates)) = best.get(&delete) else { continue };
        let (their_fit, their_deletes) = &best[&creates[0]];
        match (creates.as_slice(), their_deletes.len()) {
            _ if their_fit > fit => {}
            (&[create], 1) => {
                let planned = Planned::of(&resources[create].entry);
                let differs = planned.differing(&resources[delete].entry).cloned().collect();
                renames.push((delete, Rename::To { create: first + create, differs }));
                renames.push((create, Rename::From { delete: first + delete }));
            }
            _ => renames.push((delete, Rename::Ambiguous(creates.len()))),
        }
    }
    renames
}

/// So that a create and a delete that are not alike differ in the first attribute that is compared.
fn put_rarest_first(creates: &mut [Planned]) {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for &(_, value) in creates.iter().flat_map(|create| &create.known) {
        if let Value::String(text) = value {
            *counts.entry(text).or_default() += 1;
        }
    }
    for create in creates {
        create.known.sort_by_cached_key(|(_, value)| match value {
            Value::String(text) => counts[text.as_str()],
            _ => usize::MAX,
        });
    }
}

/// An object that is deleted.
struct Old<'a> {
    entry: &'a Entry,
    name: Option<&'a str>,
    id: Option<&'a Value>,
}

/// An object that is created, and the attributes that the plan knows of it.
struct Planned<'a> {
    address: &'a Address,
    name: Option<&'a str>,
    known: Vec<(&'a Text, &'a Value)>,
}

fn name(object: &Value) -> Option<&str> {
    object.get("name")?.as_str()
}

impl<'a> Old<'a> {
    fn of(entry: &'a Entry) -> Self {
        Self { entry, name: name(&entry.before), id: entry.id() }
    }
}

impl<'a> Planned<'a> {
    fn of(Entry { address, after, .. }: &'a Entry) -> Self {
        let attributes = after.as_map().into_iter().flat_map(|map| map.iter());
        let known = attributes.filter(|(_, value)| !value.is_zero() && !value.is_unknown());
        Self { address, name: name(after), known: known.collect() }
    }

    fn differing(&self, delete: &Entry) -> impl Iterator<Item = &'a Text> {
        let differs = |(key, planned): &&(&Text, &Value)| {
            !agrees(planned, delete.before.get(key).unwrap_or(&Value::Null))
        };
        self.known.iter().filter(differs).map(|(key, _)| *key)
    }

    fn fit(&self, old: &Old) -> Option<Fit> {
        if self.name.is_some() && self.name != old.name {
            return None;
        }
        let (from, to) = (&old.entry.address, self.address);
        let mut values = self.known.iter().map(|(_, value)| *value);
        let is_exact = self.differing(old.entry).next().is_none();
        let is_credible = if is_exact {
            from.name == to.name || values.any(|value| !matches!(value, Value::Bool(_)))
        } else {
            // A rename often comes with a small edit. Then the object's own name must be the same.
            let has_same_name = self.name.is_some() || values.any(|value| Some(value) == old.id);
            has_same_name && 2 * self.differing(old.entry).count() <= self.known.len()
        };
        is_credible.then(|| {
            let shared = [
                from.name == to.name,
                from.key == to.key && from.key.is_some(),
                from.module == to.module,
                module_keys(from).next().is_some() && module_keys(from).eq(module_keys(to)),
            ];
            Fit {
                is_exact,
                shared_parts_of_address: shared.iter().filter(|is_shared| **is_shared).count(),
            }
        })
    }
}

/// Whether a planned value says nothing against an old one. What is unset or unknown cannot.
fn agrees(planned: &Value, old: &Value) -> bool {
    match (planned.opened(), old.opened()) {
        _ if planned == old || planned.is_unknown() || planned.is_null() => true,
        (Value::Map(fields), Value::Map(_)) => {
            fields.iter().all(|(key, field)| agrees(field, old.get(key).unwrap_or(&Value::Null)))
        }
        (Value::List(items), Value::List(olds))
            if items.len() == olds.len() && items.len() <= MAX_SET =>
        {
            items.iter().all(|item| olds.iter().any(|old| agrees(item, old)))
        }
        _ => planned.is_zero() && (old.is_zero() || planned.is_empty() && old.is_blocks()),
    }
}
