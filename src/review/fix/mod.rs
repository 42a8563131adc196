//! Fixes. Each has words and text to copy, and where it can, the edits that make it in the source.

mod accept;
mod address;
mod advice;
pub mod batch;
mod cause;
mod fix_group;
mod ignore;
mod moves;
mod renames;
mod restore;
mod settings;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use fix_group::FixGroups;
pub use renames::{Renames, Renaming};
pub use settings::{project_rule, waiver};

use super::{Resource, Review};
use crate::noise::Judged;
use crate::plan::Completeness;
use crate::rules::{Clears, Paste};
use crate::source::edit::{Obstacle, SourceEdit};
use crate::value::Path;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub aim: Aim,
    pub body: Body,
    /// What it costs.
    pub caveat: Option<String>,
    /// `None` for a command, and for advice that takes a person's judgement.
    pub edits: Option<Edits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The engine no longer plans the diff.
    Cure,
    /// The diff stays, and tfsift folds it.
    Fold,
    /// The engine stops looking at the value.
    Ignore,
    /// The engine stops looking at the value, and that is the cure, since a controller owns it.
    LeaveToController,
}

impl Aim {
    pub fn is_cure(self) -> bool {
        matches!(self, Self::Cure | Self::LeaveToController)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Advice,
    Paste(Paste, String),
    /// Shell commands, one a line.
    Command(String),
}

#[derive(Clone, Debug)]
pub struct Edits {
    pub applicability: Applicability,
    /// Each has been tried on the source.
    pub list: Result<Vec<SourceEdit>, Obstacle>,
    pub cures: Cures,
}

/// Who may decide to write a fix. The most freely written comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Applicability {
    /// `tfsift fix`
    Safe,
    /// `tfsift fix --all`
    Unsafe,
    /// Only a person who has seen it, since it may undo an edit or hide one.
    Manual,
}

/// What the next plan should lack.
#[derive(Clone, Debug)]
pub enum Cures {
    Delete,
    Changes(Vec<Path>, Clears),
}

impl Fix {
    fn new(title: impl Into<String>, body: Body, caveat: impl Into<String>) -> Self {
        let caveat: String = caveat.into();
        Self {
            title: title.into(),
            aim: Aim::Cure,
            body,
            caveat: (!caveat.is_empty()).then(|| caveat.trim().into()),
            edits: None,
        }
    }

    fn with_edits(
        self,
        applicability: Applicability,
        list: Result<Vec<SourceEdit>, Obstacle>,
        cures: Cures,
    ) -> Self {
        Self { edits: Some(Edits { applicability, list, cures }), ..self }
    }

    /// What there is to copy.
    pub fn text(&self) -> Option<&str> {
        match &self.body {
            Body::Advice => None,
            Body::Paste(_, text) | Body::Command(text) => Some(text),
        }
    }

    /// Its edits, where nothing stands in their way.
    pub fn writable(&self) -> Option<&[SourceEdit]> {
        self.edits.as_ref()?.list.as_deref().ok()
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.edits.as_ref()?.list.as_ref().err()
    }
}

impl Review {
    /// The cure for the cause comes first, and `ignore_changes` last, unless a controller owns the
    /// value. An ordinary edit has none.
    pub fn fixes(&self, resource: usize) -> &[Fix] {
        // Every fix names a resource or a path, and a fragment gives neither.
        if self.resources[resource].entry.completeness == Completeness::Fragment {
            return &[];
        }
        self.fix_groups.fixes_of(self, resource, |group| {
            let (rule_fixes, other_advice): (Vec<_>, Vec<_>) =
                advice::from_rules(group).into_iter().partition(|fix| fix.edits.is_some());
            let restoring = group.restoring(|block| restore::fixes(block, &rule_fixes));
            let controlled = ignore::controlled(group);
            (address::fixes(group).into_iter())
                .chain(advice::from_cause(group))
                .chain(ignore::for_controller(group, &controlled))
                .chain(rule_fixes)
                .chain(restoring.iter().cloned())
                .chain(other_advice)
                .chain(accept::fix(group))
                .chain(ignore::last_resort(group, &controlled))
                .collect()
        })
    }

    /// Whether some fix would write what only a provider's schema can tell the syntax of.
    pub fn wants_schemas(&self) -> bool {
        self.resources.iter().any(wants_schema)
    }

    /// Every `moved` block for a unit's renames, for its root module.
    pub fn moved_blocks(&self, unit: usize) -> Vec<String> {
        self.fix_groups.moves(self, unit).all().map(moves::Move::block).collect()
    }
}

/// A schema is needed to declare what the plan would remove, and to tell whether `ignore_changes`
/// can index a block.
fn wants_schema(resource: &Resource) -> bool {
    let is_replaced = resource.entry.action.is_replace();
    let may_be_fixed = |judged: &&Judged| is_replaced || cause::RestoreReason::of(judged).is_some();
    let is_in_block = |path: &Path| path.len() > 2 && path[1].key().is_none();
    let mut changes = resource.changes.iter().filter(may_be_fixed).map(|judged| &judged.change);
    resource.is_edited()
        && changes.any(|change| change.edit.removed_value().is_some() || is_in_block(&change.path))
}

/// One word for a POSIX shell.
pub fn shell_word(text: &str) -> Option<String> {
    shlex::try_quote(text).ok().map(String::from)
}
