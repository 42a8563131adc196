//! The fewest `moved` statements that cover a plan's renames. A whole module call goes as one where
//! it can, whatever its keys; else an instance of it, a whole resource, or one instance.

use std::ops::Range;

use foldhash::HashMap;

use crate::plan::{Action, Address, Call, Key, Reason};
use crate::review::{Rename, Resource, Review, Unit};

pub struct Move {
    pub from: Endpoint,
    pub to: Endpoint,
    /// Whether each renamed pair in it has the same arguments, and at least half of what it moves
    /// is paired.
    pub is_sure: bool,
    /// The paired ones that it covers, as indexes into the review's resources.
    pub deletes: Vec<usize>,
}

/// One side of a move: a module call or a resource, with or without its key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Endpoint {
    /// The calls that lead to it.
    pub parents: Vec<Call>,
    /// `module.a`, or a resource's address in its module.
    name: String,
    instances: Instances,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Instances {
    All,
    One(Option<Key>),
}

#[derive(Default)]
pub struct Moves {
    moves: Vec<Move>,
    /// By the index of the delete.
    of_delete: HashMap<usize, usize>,
}

pub fn moved_block(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

impl Move {
    /// For the root module.
    pub fn block(&self) -> String {
        self.block_within(0)
    }

    /// For the module that is `depth` calls down.
    pub fn block_within(&self, depth: usize) -> String {
        moved_block(&self.from.within(depth), &self.to.within(depth))
    }

    /// The module in whose source the name was changed. One statement there serves every instance
    /// of it. Keys are chosen by the caller, so a move between keys belongs in the root.
    pub fn declaring_module(&self) -> &[Call] {
        let (from, to) = (&self.from.parents, &self.to.parents);
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let has_key = from[shared..].iter().chain(&to[shared..]).any(|call| call.key.is_some());
        let is_renamed = self.from.instances == Instances::All && !has_key;
        &from[..if is_renamed { shared } else { 0 }]
    }
}

impl Endpoint {
    /// The step at `depth` of an address: a module call, or after the last of those the resource.
    fn at(address: &Address, depth: usize) -> Self {
        let (name, key) = match address.module.get(depth) {
            Some(call) => (format!("module.{}", call.name), &call.key),
            None => (address.block(), &address.key),
        };
        let parents = address.module[..depth].to_vec();
        Self { parents, name, instances: Instances::One(key.clone()) }
    }

    fn without_key(&self) -> Self {
        Self { instances: Instances::All, ..self.clone() }
    }

    fn holds(&self, address: &Address) -> bool {
        if !address.module.starts_with(&self.parents) {
            return false;
        }
        let step = Self::at(address, self.parents.len());
        step.name == self.name
            && (self.instances == Instances::All || self.instances == step.instances)
    }

    /// What is left of an address that it holds.
    fn rest<'a>(&self, address: &'a Address) -> &'a str {
        address.as_str().get(self.within(0).len()..).unwrap_or_default()
    }

    /// Its address, as the module that is `depth` calls down would write it.
    pub fn within(&self, depth: usize) -> String {
        let parents: String =
            self.parents[depth..].iter().map(|call| format!("module.{call}.")).collect();
        match &self.instances {
            Instances::One(Some(key)) => format!("{parents}{}[{key}]", self.name),
            Instances::One(None) | Instances::All => format!("{parents}{}", self.name),
        }
    }
}

impl Moves {
    pub fn of(review: &Review, unit: &Unit) -> Self {
        let (mut all, plan) = (Self::default(), PlanAddresses::new(review, unit));
        let mut tried: HashMap<(Endpoint, Endpoint), Option<usize>> = HashMap::default();
        for delete in unit.resources.clone() {
            let Some(Rename::To { create, .. }) = review.resources[delete].rename else { continue };
            let [old, new] = [delete, create].map(|index| &review.resources[index].entry.address);
            if old.to_hcl().is_none() || new.to_hcl().is_none() {
                continue;
            }
            let chosen = candidates(old, new).into_iter().find_map(|ends| {
                *tried.entry(ends).or_insert_with_key(|(from, to)| {
                    let is_sure = plan.judge(from, to, &review.resources[delete])?;
                    let (from, to) = (from.clone(), to.clone());
                    all.moves.push(Move { from, to, is_sure, deletes: Vec::new() });
                    Some(all.moves.len() - 1)
                })
            });
            if let Some(chosen) = chosen {
                all.of_delete.insert(delete, chosen);
                all.moves[chosen].deletes.push(delete);
            }
        }
        all
    }

    pub fn all(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter()
    }

    /// Those that cover these deletes, each once.
    pub fn covering(&self, deletes: impl Iterator<Item = usize>) -> Vec<&Move> {
        let mut indexes: Vec<_> =
            deletes.filter_map(|delete| self.of_delete.get(&delete)).collect();
        indexes.sort_unstable();
        indexes.dedup();
        indexes.into_iter().map(|&index| &self.moves[index]).collect()
    }
}

/// The moves that would take `old` to `new`, the widest first. Below each, the two addresses are
/// the same.
fn candidates(old: &Address, new: &Address) -> Vec<(Endpoint, Endpoint)> {
    let mut narrowest_first = Vec::new();
    for (old_depth, new_depth) in (0..=old.module.len()).rev().zip((0..=new.module.len()).rev()) {
        let (from, to) = (Endpoint::at(old, old_depth), Endpoint::at(new, new_depth));
        let (has_same_name, has_same_key) = (from.name == to.name, from.instances == to.instances);
        let whole = (from.without_key(), to.without_key());
        // Without a key on either side, the engine moves every instance.
        if !has_same_key || from.instances != Instances::One(None) {
            narrowest_first.push((from, to));
        }
        if has_same_key {
            narrowest_first.push(whole);
        }
        if !has_same_name || !has_same_key {
            break;
        }
    }
    narrowest_first.reverse();
    narrowest_first
}

/// A unit's addresses, to find what a move would take along or land on.
struct PlanAddresses<'a> {
    review: &'a Review,
    unit: &'a Unit,
    /// Both are sorted as text, so that all inside an endpoint are together.
    acting: Vec<(&'a str, &'a Resource)>,
    unchanged: Vec<&'a str>,
}

impl<'a> PlanAddresses<'a> {
    fn new(review: &'a Review, unit: &'a Unit) -> Self {
        let resources = review.resources[unit.resources.clone()].iter();
        let mut acting: Vec<_> =
            resources.map(|resource| (resource.entry.address.as_str(), resource)).collect();
        acting.sort_unstable_by_key(|(address, _)| *address);
        let mut unchanged: Vec<_> =
            unit.plan.unchanged.addresses.iter().map(|address| address.as_str()).collect();
        unchanged.sort_unstable();
        Self { review, unit, acting, unchanged }
    }

    /// Whether the move is sure. `None` where it would be wrong. `delete` is a pair's, inside it.
    fn judge(&self, from: &Endpoint, to: &Endpoint, delete: &Resource) -> Option<bool> {
        let is_exact = |resource: &Resource| resource.rename.as_ref().is_some_and(Rename::is_exact);
        let is_one_object = from.instances != Instances::All && !from.name.starts_with("module.");
        if is_one_object {
            return Some(is_exact(delete));
        }
        if self.is_still_declared(from, delete)
            || self.has_unchanged(from)
            || self.has_unchanged(to)
        {
            return None;
        }
        let is_new = |resource: &Resource| match (&resource.entry.action, &resource.rename) {
            (_, Some(Rename::From { delete })) => from.holds(self.address(*delete)),
            (action, _) => matches!(action, Action::Create | Action::Read),
        };
        let goes_along = |resource: &Resource| match (&resource.entry.action, &resource.rename) {
            (_, Some(Rename::To { create, .. })) => {
                let new = self.address(*create);
                to.holds(new) && to.rest(new) == from.rest(&resource.entry.address)
            }
            (action, _) => *action == Action::Delete,
        };
        if !self.inside(from).all(goes_along) || !self.inside(to).all(is_new) {
            return None;
        }
        let is_paired =
            |resource: &&Resource| resource.rename.as_ref().is_some_and(Rename::is_paired);
        let (paired, unpaired): (Vec<_>, Vec<_>) = self.inside(from).partition(is_paired);
        Some(paired.len() >= unpaired.len() && paired.into_iter().all(is_exact))
    }

    fn address(&self, resource: usize) -> &'a Address {
        &self.review.resources[resource].entry.address
    }

    fn inside(&self, end: &Endpoint) -> impl Iterator<Item = &'a Resource> {
        let ranges = ranges_inside(end, &self.acting, |(address, _)| address);
        ranges.into_iter().flat_map(|range| &self.acting[range]).map(|(_, resource)| *resource)
    }

    fn has_unchanged(&self, end: &Endpoint) -> bool {
        ranges_inside(end, &self.unchanged, |address| address).iter().any(|range| !range.is_empty())
    }

    /// The engine refuses to move all of something that the configuration still has.
    fn is_still_declared(&self, from: &Endpoint, delete: &Resource) -> bool {
        let (address, sources) = (&delete.entry.address, &self.unit.sources);
        if from.instances != Instances::All {
            return false;
        }
        let calls = address.module.get(..=from.parents.len());
        match (&self.unit.plan.configuration, calls) {
            (Some(configuration), Some(calls)) => configuration.call(calls).is_some(),
            (Some(configuration), None) => configuration.block(address).is_some(),
            (None, Some(calls)) => sources.has_call(calls),
            (None, None) => {
                address.key.is_some() && delete.entry.reason != Some(Reason::NoResource)
            }
        }
    }
}

/// Of the sorted addresses: the one that is `end`, those below it, and those of its instances.
fn ranges_inside<T>(end: &Endpoint, sorted: &[T], address: fn(&T) -> &str) -> Vec<Range<usize>> {
    let text = end.within(0);
    let first_from = |bound: &str| sorted.partition_point(|item| address(item) < bound);
    // Each pair is a suffix, and the first suffix that sorts after all that start with it.
    let mut bounds = vec![("", "\0"), (".", "/")];
    if end.instances == Instances::All {
        bounds.push(("[", "\\"));
    }
    let range =
        |(low, high)| first_from(&format!("{text}{low}"))..first_from(&format!("{text}{high}"));
    bounds.into_iter().map(range).collect()
}
