//! The resource whose risks are looked for, with what every detector asks of it.

use std::sync::Arc;

use super::Assessor;
use super::transition::{self, Transition};
use crate::diff::Change;
use crate::names::Phrase;
use crate::names::alarm::Thing;
use crate::plan::{Action, Entry};
use crate::rules::risk::RiskRule;
use crate::value::Path;

pub struct RiskContext<'a> {
    pub assessor: &'a Assessor<'a>,
    pub entry: &'a Entry,
    /// The words of its type.
    pub noun: Phrase,
    pub changes: &'a [&'a Change],
    /// Each parent comes before its children.
    pub transitions: Vec<Transition>,
    /// The risk rules that fit it.
    pub rules: Vec<Arc<RiskRule>>,
}

impl<'a> RiskContext<'a> {
    pub fn new(assessor: &'a Assessor, entry: &'a Entry, changes: &'a [&'a Change]) -> Self {
        Self {
            assessor,
            entry,
            noun: Phrase::of_type(&entry.address.resource_type),
            changes,
            transitions: transition::all(entry, changes),
            rules: assessor.rules.risks(entry),
        }
    }

    pub fn is(&self, thing: Thing) -> bool {
        thing.is_in(&self.noun)
    }

    pub fn is_created(&self) -> bool {
        self.entry.action == Action::Create
    }

    pub fn is_updated(&self) -> bool {
        self.entry.action == Action::Update
    }

    /// Whether the plan shows that the provider, and not the author, chose the value at `path`.
    /// Only a top-level argument can show that, since a `dynamic` block is not in the plan.
    pub fn leaves_at_default(&self, path: &Path) -> bool {
        let Some(block) = self.assessor.plan.info.block(&self.entry.address) else {
            return false;
        };
        let is_written_block = block.sets(&path[..1]);
        (path.len() == 1 || is_written_block) && !block.sets(path)
    }
}
