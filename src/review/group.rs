//! Folds resources with the same diff into one row. Whole keys are compared, never only hashes,
//! and no group is sampled: one that differs in any real change stands apart.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::mem::{Discriminant, discriminant};

use foldhash::{HashMap, HashMapExt};

use super::against::Compared;
use super::{Needless, Rename, Resource};
use crate::diff::Edit;
use crate::noise::{Finding, Hint, Verdict};
use crate::plan::{Action, Address, Reason};
use crate::risk::RiskKind;
use crate::value::{Path, Text, Value};

pub struct Group {
    /// Indexes into the review's resources. Never empty.
    pub members: Vec<usize>,
    pub verdict: Verdict,
    /// Whether the plan that it is compared with had it just so. Such groups come last.
    pub is_seen: bool,
    /// The group where the chain that changes this one starts. It comes earlier.
    pub cause: Option<usize>,
    /// How many resources change because of this group.
    pub consequences: usize,
    /// How many instances of its block are updated, where most of them are in another group.
    pub outlier_among: Option<usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct RowKey<'a> {
    resource_type: &'a str,
    action: &'a Action,
    reason: &'a Option<Reason>,
    circumstances: [bool; 5],
    compared: Option<&'a Compared>,
    needless: Option<Needless>,
    rename: Option<Discriminant<Rename>>,
    unread: &'a [Value],
    triggers: Vec<&'a Path>,
    risks: Vec<(RiskKind, &'a Text)>,
    waived: usize,
    changes: Vec<ChangeKey<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
enum ChangeKey<'a> {
    Real(&'a Path, Option<&'a Edit>, Option<Hint>),
    /// Sixty different server ids fold.
    Noise(Keys<'a>, &'a Finding),
}

/// A path, whatever elements it goes through.
#[derive(Eq)]
struct Keys<'a>(&'a Path);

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
enum Values {
    MustAgree,
    MayDiffer,
}

fn row_key(resource: &Resource, values: Values) -> RowKey<'_> {
    let entry = &resource.entry;
    let changes = resource.changes.iter().map(|judged| match &judged.finding {
        Some(finding) => ChangeKey::Noise(Keys(&judged.change.path), finding),
        None => {
            let edit = (values == Values::MustAgree).then_some(&judged.change.edit);
            ChangeKey::Real(&judged.change.path, edit, judged.hint)
        }
    });
    RowKey {
        resource_type: &entry.address.resource_type,
        action: &entry.action,
        reason: &entry.reason,
        circumstances: [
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
        triggers: resource.triggers.iter().map(|trigger| &trigger.path).collect(),
        risks: resource.risks().iter().map(|risk| (risk.kind, &risk.what)).collect(),
        waived: resource.assessment.waived.len(),
        changes: changes.collect(),
    }
}

/// Where a row is read among the real ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency<'a> {
    RiskyDestroy(&'a Action, RiskKind),
    Risk(RiskKind),
    Unmarked(&'a Action),
}

impl<'a> Urgency<'a> {
    fn of(resource: &'a Resource) -> Self {
        let action = &resource.entry.action;
        match resource.risks().first() {
            Some(risk) if action.is_destructive() => Self::RiskyDestroy(action, risk.kind),
            Some(risk) => Self::Risk(risk.kind),
            None => Self::Unmarked(action),
        }
    }
}

/// A block of the configuration, whatever its unit and its modules' keys.
fn block(address: &Address) -> (Vec<&Text>, &Text, &Text) {
    (address.module_names().collect(), &address.resource_type, &address.name)
}

/// Keeps the order in which the parts first appear.
fn partition<K: Hash + Eq>(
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

/// Also tells each resource its group.
pub fn fold(resources: &mut [Resource]) -> Vec<Group> {
    let mut parts = alike(resources);
    number(resources, parts.iter());
    let causes: Vec<_> = parts.iter().map(|members| common_cause(resources, members)).collect();
    let is_nested = |part: usize| causes[part].filter(|&cause| causes[cause].is_none());

    // A cause is read where its most serious consequence would be, and they follow it.
    let first = |part: usize| &resources[parts[part][0]];
    let mut urgency: Vec<_> = (0..parts.len()).map(|part| Urgency::of(first(part))).collect();
    for part in 0..parts.len() {
        if let Some(cause) = is_nested(part) {
            urgency[cause] = urgency[cause].min(urgency[part]);
        }
    }
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_cached_key(|&part| {
        let head = is_nested(part).unwrap_or(part);
        let size = if first(head).verdict() == Verdict::Real { 0 } else { parts[head].len() };
        let of_head = (first(head).is_seen(), first(head).verdict(), urgency[head], Reverse(size));
        (of_head, parts[head][0], head != part, urgency[part], parts[part][0])
    });

    let mut groups: Vec<Group> = Vec::with_capacity(parts.len());
    let mut head = 0;
    for part in order {
        let members = std::mem::take(&mut parts[part]);
        let cause = is_nested(part).map(|_| head);
        match cause {
            Some(cause) => groups[cause].consequences += members.len(),
            None => head = groups.len(),
        }
        let (verdict, is_seen) = (resources[members[0]].verdict(), resources[members[0]].is_seen());
        groups.push(Group {
            members,
            verdict,
            is_seen,
            cause,
            consequences: 0,
            outlier_among: None,
        });
    }
    number(resources, groups.iter().map(|group| &group.members));
    mark_outliers(resources, &mut groups);
    groups
}

/// Instances of one block that are all created, destroyed or replaced alike may differ in their
/// values. An update may not, and neither may resources of different blocks.
fn alike(resources: &[Resource]) -> Vec<Vec<usize>> {
    let address = |index: usize| &resources[index].entry.address;
    let exact =
        partition(0..resources.len(), |index| row_key(&resources[index], Values::MustAgree));
    let (mut parts, of_one_block): (Vec<_>, Vec<_>) = exact.into_iter().partition(|members| {
        resources[members[0]].entry.action == Action::Update
            || !members.iter().all(|&member| address(member).is_same_block(address(members[0])))
    });
    let mut rest = of_one_block.concat();
    rest.sort_unstable();
    parts.extend(partition(rest, |index| {
        (block(address(index)), row_key(&resources[index], Values::MayDiffer))
    }));
    parts
}

fn number<'a>(resources: &mut [Resource], parts: impl Iterator<Item = &'a Vec<usize>>) {
    for (group, members) in parts.enumerate() {
        members.iter().for_each(|&member| resources[member].group = group);
    }
}

fn common_cause(resources: &[Resource], members: &[usize]) -> Option<usize> {
    let cause_of = |&member: &usize| {
        let origin = &resources[resources[member].origin()?];
        let is_beside =
            origin.verdict() == Verdict::Real && origin.is_seen() == resources[member].is_seen();
        (is_beside && origin.group != resources[member].group).then_some(origin.group)
    };
    let cause = cause_of(&members[0])?;
    members.iter().all(|member| cause_of(member) == Some(cause)).then_some(cause)
}

fn mark_outliers(resources: &[Resource], groups: &mut [Group]) {
    let updated =
        (0..resources.len()).filter(|&index| resources[index].entry.action == Action::Update);
    for instances in partition(updated, |index| block(&resources[index].entry.address)) {
        let parts = partition(instances.iter().copied(), |index| resources[index].group);
        if parts.iter().any(|part| part.len() > 2 && 2 * part.len() > instances.len()) {
            for part in parts.iter().filter(|part| 2 * part.len() < instances.len()) {
                let group = &mut groups[resources[part[0]].group];
                group.outlier_among =
                    (group.members.len() == part.len()).then_some(instances.len());
            }
        }
    }
}
