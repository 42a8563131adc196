//! Recognises a delete and a create that are one object under a new address.

use std::collections::BTreeMap;

use super::Resource;
use crate::plan::{Action, Entry};
use crate::value::{Text, Value};

/// Pairs compared for one resource type. Past it, no rename is claimed.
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
    for (deletes, creates) in by_type.into_values() {
        if deletes.len() * creates.len() > MAX_PAIRS {
            deletes.iter().for_each(|&at| resources[at].rename = Some(Rename::TooManyToPair));
        } else {
            pair(resources, first, &deletes, &creates);
        }
    }
}

/// A pair counts only where each side is the other's one best fit.
fn pair(resources: &mut [Resource], first: usize, deletes: &[usize], creates: &[usize]) {
    let mut best: BTreeMap<usize, (Fit, Vec<usize>)> = BTreeMap::new();
    for (&delete, &create) in
        deletes.iter().flat_map(|delete| creates.iter().map(move |create| (delete, create)))
    {
        let Some(fit) = fit(&resources[delete].entry, &resources[create].entry) else { continue };
        for (one, other) in [(delete, create), (create, delete)] {
            let (best_fit, others) = best.entry(one).or_insert((fit, Vec::new()));
            if fit > *best_fit {
                (*best_fit, *others) = (fit, Vec::new());
            }
            others.extend((fit == *best_fit).then_some(other));
        }
    }
    for &delete in deletes {
        let Some((fit, creates)) = best.get(&delete) else { continue };
        let (their_fit, their_deletes) = &best[&creates[0]];
        resources[delete].rename = match (creates.as_slice(), their_deletes.len()) {
            _ if their_fit > fit => None,
            (&[create], 1) => {
                resources[create].rename = Some(Rename::From { delete: first + delete });
                let differs = differing(&resources[delete].entry, &resources[create].entry)
                    .cloned()
                    .collect();
                Some(Rename::To { create: first + create, differs })
            }
            _ => Some(Rename::Ambiguous(creates.len())),
        };
    }
}

fn known(create: &Entry) -> impl Iterator<Item = (&Text, &Value)> {
    let planned = create.after.as_map().into_iter().flat_map(|map| map.iter());
    planned.filter(|(_, value)| !value.is_zero() && !value.is_unknown())
}

fn differing<'a>(delete: &'a Entry, create: &'a Entry) -> impl Iterator<Item = &'a Text> {
    let differs = |(key, planned): &(&Text, &Value)| {
        !agrees(planned, delete.before.get(key).unwrap_or(&Value::Null))
    };
    known(create).filter(differs).map(|(key, _)| key)
}

fn fit(delete: &Entry, create: &Entry) -> Option<Fit> {
    let (from, to) = (&delete.address, &create.address);
    let planned_name = create.after.get("name").filter(|name| name.as_str().is_some());
    if planned_name.is_some_and(|name| Some(name) != delete.before.get("name")) {
        return None;
    }
    let is_exact = differing(delete, create).next().is_none();
    let is_credible = if is_exact {
        from.name == to.name || known(create).any(|(_, value)| !matches!(value, Value::Bool(_)))
    } else {
        // A rename often comes with a small edit. Then the object's own name must be the same.
        let has_same_name =
            planned_name.is_some() || known(create).any(|(_, value)| Some(value) == delete.id());
        has_same_name && 2 * differing(delete, create).count() <= known(create).count()
    };
    let shared =
        [from.name == to.name, from.key == to.key && from.key.is_some(), from.module == to.module];
    is_credible
        .then(|| Fit { is_exact, shared_parts_of_address: shared.iter().filter(|it| **it).count() })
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
