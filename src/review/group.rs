//! Finds the resources that have the same diff. Whole keys are compared, never only hashes, and no
//! group is sampled: one that differs in any real change stands apart.

use std::hash::{Hash, Hasher};
use std::mem::{Discriminant, discriminant};

use foldhash::{HashMap, HashMapExt};

use super::against::Compared;
use super::order::{self, Part, Topic};
use super::{Needless, Rename, Resource};
use crate::diff::{Change, Edit};
use crate::noise::{Finding, Hint, Judged};
use crate::plan::{Action, Address, Completeness, Reason};
use crate::risk::RiskKind;
use crate::value::{Path, Text, Value};

/// All that is said of a resource beside its name and its changes.
#[derive(PartialEq, Eq, Hash)]
pub struct Circumstances<'a> {
    action: &'a Action,
    reason: &'a Option<Reason>,
    flags: [bool; 5],
    compared: Option<&'a Compared>,
    needless: Option<Needless>,
    rename: Option<Discriminant<Rename>>,
    unread: &'a [Value],
    completeness: Completeness,
    triggers: Vec<&'a Path>,
    risks: Vec<(RiskKind, &'a Text)>,
    waived: usize,
}

impl<'a> Circumstances<'a> {
    pub fn of(resource: &'a Resource) -> Self {
        let entry = &resource.entry;
        Self {
            action: &entry.action,
            reason: &entry.reason,
            flags: [
                entry.deposed.is_some(),
                entry.import.is_some(),
                entry.moved_from.is_some(),
                resource.is_new,
                resource.origin().is_some(),
            ],
            compared: resource.compared.as_deref(),
            needless: resource.needless(),
            rename: resource.rename.as_ref().map(discriminant),
            unread: &entry.unread,
            completeness: entry.completeness,
            triggers: resource.triggers.iter().map(|trigger| &trigger.path).collect(),
            risks: resource.risks().iter().map(|risk| (risk.kind, &risk.what)).collect(),
            waived: resource.assessment.waived.len(),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct GroupKey<'a> {
    resource_type: &'a str,
    circumstances: Circumstances<'a>,
    changes: Vec<ChangeKey<'a>>,
    rebuilt: Vec<&'a [Change]>,
}

#[derive(PartialEq, Eq, Hash)]
pub enum ChangeKey<'a> {
    Real(&'a Path, Option<&'a Edit>, Option<Hint>),
    /// Sixty different server ids fold.
    Noise(Keys<'a>, &'a Finding),
}

/// A path, whatever elements it goes through.
#[derive(Eq)]
pub struct Keys<'a>(&'a Path);

impl PartialEq for Keys<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.keys().eq(other.0.keys())
    }
}

impl Hash for Keys<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name().hash(state);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    MustAgree,
    MayDiffer,
}

impl<'a> ChangeKey<'a> {
    pub fn of(judged: &'a Judged, values: Values) -> Self {
        let Change { path, edit } = &judged.change;
        match &judged.finding {
            Some(finding) => Self::Noise(Keys(path), finding),
            None => Self::Real(path, (values == Values::MustAgree).then_some(edit), judged.hint),
        }
    }
}

fn key(resource: &Resource, values: Values) -> GroupKey<'_> {
    let rebuilt = resource.rebuilt.iter().filter(|_| values == Values::MustAgree);
    GroupKey {
        resource_type: &resource.entry.address.resource_type,
        circumstances: Circumstances::of(resource),
        changes: resource.changes.iter().map(|judged| ChangeKey::of(judged, values)).collect(),
        rebuilt: rebuilt.map(|rebuilt| rebuilt.changes.as_slice()).collect(),
    }
}

/// A block of the configuration, whatever its unit and its modules' keys.
pub fn block(address: &Address) -> (Vec<&Text>, &Text, &Text) {
    (address.module_names().collect(), &address.resource_type, &address.name)
}

/// Keeps the order in which the parts first appear.
pub fn partition<K: Hash + Eq>(
    indexes: impl IntoIterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> Vec<Vec<usize>> {
    let (indexes, mut parts) = (indexes.into_iter(), Vec::<Vec<usize>>::new());
    // Growing the table would hash every diff again.
    let mut known = HashMap::with_capacity(indexes.size_hint().0);
    for index in indexes {
        let part = *known.entry(key(index)).or_insert(parts.len());
        parts.resize_with(parts.len().max(part + 1), Vec::new);
        parts[part].push(index);
    }
    parts
}

/// The members of each group, in reading order. Also tells each resource its group.
pub fn fold(resources: &mut [Resource]) -> Vec<Vec<usize>> {
    let parts = alike(resources).into_iter();
    let mut parts: Vec<Part> = parts.map(|members| Part::new(members, Topic::Resources)).collect();
    let order = order::of(resources, &parts, Resource::origin).into_iter();
    let groups: Vec<Vec<usize>> =
        order.map(|placed| std::mem::take(&mut parts[placed.part].members)).collect();
    for (group, members) in groups.iter().enumerate() {
        for &member in members.iter() {
            resources[member].group = group;
        }
    }
    groups
}

/// Instances of one block that are all created, destroyed or replaced alike may differ in their
/// values. An update may not, and neither may resources of different blocks.
fn alike(resources: &[Resource]) -> Vec<Vec<usize>> {
    let address = |index: usize| &resources[index].entry.address;
    let exact = partition(0..resources.len(), |index| key(&resources[index], Values::MustAgree));
    let (mut parts, of_one_block): (Vec<_>, Vec<_>) = exact.into_iter().partition(|members| {
        resources[members[0]].entry.action == Action::Update
            || !members.iter().all(|&member| address(member).is_same_block(address(members[0])))
    });
    let mut rest = of_one_block.concat();
    rest.sort_unstable();
    parts.extend(partition(rest, |index| {
        (block(address(index)), key(&resources[index], Values::MayDiffer))
    }));
    parts
}
