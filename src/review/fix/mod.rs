//! Fixes, built from the plan's own values. They are shown, and never written anywhere.

mod accept;
mod address;
mod advice;
mod hcl;
mod ignore;
mod restore;
mod settings;

use std::cell::OnceCell;

pub use settings::{project_rule, waiver};

use super::{Resource, Review, Unit};
use crate::plan::{Block, Engine};
use crate::rules::Paste;

/// A fix names each of its resources. Past this many, they get several fixes.
const MAX_FAMILY: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub aim: Aim,
    pub body: Body,
    /// What it costs.
    pub caveat: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The engine no longer plans the diff.
    Cure,
    /// The diff stays, and tfsift folds it.
    Fold,
    /// The engine stops looking at the value.
    Ignore,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Advice,
    Paste(Paste, String),
    /// Shell commands, one a line.
    Command(String),
}

impl Fix {
    fn new(title: impl Into<String>, body: Body, caveat: impl Into<String>) -> Self {
        let caveat: String = caveat.into();
        Self {
            title: title.into(),
            aim: Aim::Cure,
            body,
            caveat: (!caveat.is_empty()).then(|| caveat.trim().into()),
        }
    }

    /// What there is to copy.
    pub fn text(&self) -> Option<&str> {
        match &self.body {
            Body::Advice => None,
            Body::Paste(_, text) | Body::Command(text) => Some(text),
        }
    }
}

/// The instances of one block, in one module, that are in one group. They share their fixes,
/// which are built when first asked for.
#[derive(Default)]
pub struct Families {
    of_resource: Vec<usize>,
    families: Vec<(Vec<usize>, OnceCell<Vec<Fix>>)>,
}

impl Families {
    pub(super) fn of(review: &Review) -> Self {
        let mut all = Self { of_resource: vec![0; review.resources.len()], families: Vec::new() };
        let are_related =
            |&a: &usize, &b: &usize| are_siblings(&review.resources[a], &review.resources[b]);
        let blocks = review.groups.iter().flat_map(|group| group.chunk_by(are_related));
        for members in blocks.flat_map(|block| block.chunks(MAX_FAMILY)) {
            members.iter().for_each(|&member| all.of_resource[member] = all.families.len());
            all.families.push((members.to_vec(), OnceCell::new()));
        }
        all
    }
}

fn are_siblings(a: &Resource, b: &Resource) -> bool {
    let (one, other) = (&a.entry.address, &b.entry.address);
    a.unit == b.unit && one.module == other.module && one.is_same_block(other)
}

impl Review {
    /// The cure for the cause comes first, and `ignore_changes` last.
    pub fn fixes(&self, resource: usize) -> &[Fix] {
        let (members, fixes) = &self.families.families[self.families.of_resource[resource]];
        fixes.get_or_init(|| {
            let first = &self.resources[members[0]];
            let family =
                Family { review: self, unit: &self.units[first.unit], first, indexes: members };
            let (switches, other_advice): (Vec<_>, Vec<_>) =
                advice::from_rules(&family).into_iter().partition(|fix| fix.body != Body::Advice);
            (address::fixes(&family).into_iter())
                .chain(advice::from_cause(&family))
                .chain(switches)
                .chain(restore::fix(&family))
                .chain(other_advice)
                .chain(accept::fix(&family))
                .chain(ignore::fix(&family))
                .collect()
        })
    }
}

struct Family<'a> {
    review: &'a Review,
    unit: &'a Unit,
    /// Stands for the rest in all but its values.
    first: &'a Resource,
    indexes: &'a [usize],
}

impl<'a> Family<'a> {
    fn members(&self) -> impl Iterator<Item = &'a Resource> {
        self.indexes.iter().map(|&member| &self.review.resources[member])
    }

    /// Every instance of the block that the plan acts on, in whatever group.
    fn acting_siblings(&self) -> impl Iterator<Item = &'a Resource> {
        let (before, after) = self.review.resources.split_at(self.indexes[0]);
        let is_sibling = |other: &&Resource| are_siblings(self.first, other);
        let earlier = before.iter().rev().take(MAX_FAMILY).take_while(is_sibling).count();
        before[before.len() - earlier..]
            .iter()
            .chain(after.iter().take(MAX_FAMILY + 1).take_while(is_sibling))
    }

    fn block(&self) -> Option<&'a Block> {
        self.review.block(self.first)
    }

    fn program(&self) -> &'static str {
        self.unit.plan.engine.unwrap_or(Engine::Terraform).program()
    }
}

/// One word for a POSIX shell.
pub fn shell_word(text: &str) -> Option<String> {
    shlex::try_quote(text).ok().map(String::from)
}
