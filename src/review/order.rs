//! The order in which rows are read: by verdict and urgency, with consequences under their cause.

use std::cmp::Reverse;

use super::Resource;
use crate::noise::Verdict;
use crate::plan::Action;
use crate::risk::RiskKind;

/// Some resources that are read together.
pub struct Part {
    /// Indexes into the review's resources. Never empty.
    pub members: Vec<usize>,
    pub topic: Topic,
    /// The resource whose place it takes among equals. Parts of one block are read together.
    pub anchor: usize,
}

impl Part {
    pub fn new(members: Vec<usize>, topic: Topic) -> Self {
        Self { anchor: members[0], members, topic }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// All that its members do, but for their shared edits.
    Resources,
    /// Some edits that each member makes, whatever else it does.
    SharedEdits,
}

pub struct Placed {
    /// Its index among the parts.
    pub part: usize,
    /// The position of the part where its chain starts, which comes earlier.
    pub cause: Option<usize>,
}

/// Where a row is read among the real ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency<'a> {
    RiskyDestroy(&'a Action, RiskKind),
    Risk(RiskKind),
    Unflagged(&'a Action, Topic),
}

impl<'a> Urgency<'a> {
    fn of(resource: &'a Resource, topic: Topic) -> Self {
        let action = &resource.entry.action;
        match resource.risks().first().filter(|_| topic == Topic::Resources) {
            Some(risk) if action.is_destructive() => Self::RiskyDestroy(action, risk.kind),
            Some(risk) => Self::Risk(risk.kind),
            None => Self::Unflagged(action, topic),
        }
    }
}

/// `origin` gives the resource that another one is read under.
pub fn of(
    resources: &[Resource],
    parts: &[Part],
    origin: impl Fn(&Resource) -> Option<usize>,
) -> Vec<Placed> {
    let causes = causes(resources, parts, origin);
    let is_nested = |part: usize| causes[part].filter(|&cause| causes[cause].is_none());

    // A cause is read where its most serious consequence would be, and they follow it.
    let first = |part: usize| &resources[parts[part].members[0]];
    let mut urgency: Vec<_> =
        (0..parts.len()).map(|part| Urgency::of(first(part), parts[part].topic)).collect();
    for part in 0..parts.len() {
        if let Some(cause) = is_nested(part) {
            urgency[cause] = urgency[cause].min(urgency[part]);
        }
    }
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_cached_key(|&part| {
        let head = is_nested(part).unwrap_or(part);
        let (members, verdict) = (&parts[head].members, first(head).verdict());
        let is_by_size = verdict != Verdict::Real || parts[head].topic == Topic::SharedEdits;
        let size = if is_by_size { members.len() } else { 0 };
        let of_head = (first(head).is_seen(), verdict, urgency[head], Reverse(size));
        let among_equals = (parts[head].anchor, members.len(), head);
        (of_head, among_equals, head != part, urgency[part], parts[part].members[0])
    });

    let mut head = 0;
    let place = |(position, part)| {
        let cause = is_nested(part).map(|_| head);
        head = cause.unwrap_or(position);
        Placed { part, cause }
    };
    order.into_iter().enumerate().map(place).collect()
}

/// For each part, the other part in which the chains of all its members start.
fn causes(
    resources: &[Resource],
    parts: &[Part],
    origin: impl Fn(&Resource) -> Option<usize>,
) -> Vec<Option<usize>> {
    let mut part_of = vec![None; resources.len()];
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| part.topic == Topic::Resources)
    {
        for &member in part.members.iter() {
            part_of[member] = Some(index);
        }
    }
    let cause_of = |&member: &usize| {
        let origin = origin(&resources[member])?;
        let is_beside = resources[origin].verdict() == Verdict::Real
            && resources[origin].is_seen() == resources[member].is_seen();
        part_of[origin].filter(|_| is_beside && part_of[origin] != part_of[member])
    };
    let common_cause = |part: &Part| {
        let cause = cause_of(&part.members[0]).filter(|_| part.topic == Topic::Resources)?;
        part.members.iter().all(|member| cause_of(member) == Some(cause)).then_some(cause)
    };
    parts.iter().map(common_cause).collect()
}
