//! What a row of the tree stands for.

use crate::noise::Verdict;
use crate::review::outline::Scope;
use crate::review::{Counts, Review};

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Section(Verdict),
    /// A unit or a module.
    Branch {
        label: String,
        counts: Counts,
    },
    /// Resources that make the same change, and how much of each the row stands for.
    Resources(Vec<usize>, Scope),
    /// One of the resources of the row above.
    Member(usize, Scope),
    ExtraSection(ExtraSection),
    Gone(usize),
    /// Objects that drifted alike, or one of those of the row above.
    Drift(Vec<usize>),
    Output(usize),
    Warning(usize),
    UnchangedUnit(usize),
}

/// A section that is not of a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExtraSection {
    Gone,
    Seen,
    Warnings,
    Outputs,
    Drift,
    UnchangedUnits,
}

impl Node {
    pub fn resources(&self) -> &[usize] {
        match self {
            Self::Resources(members, _) => members,
            Self::Member(member, _) => std::slice::from_ref(member),
            _ => &[],
        }
    }

    pub fn is_at_stake(&self, review: &Review) -> bool {
        match self {
            Self::Resources(_, Scope::Item(item)) => review.outline().items[*item].is_at_stake,
            Self::Resources(members, Scope::Whole) => review.resources[members[0]].is_at_stake(),
            _ => false,
        }
    }

    pub fn scope(&self) -> Scope {
        match self {
            Self::Resources(_, scope) | Self::Member(_, scope) => *scope,
            _ => Scope::Whole,
        }
    }
}
