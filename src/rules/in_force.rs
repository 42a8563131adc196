//! The rules in force: a project's own, then the catalogue.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::accept::Accepted;
use super::file::{self, RuleFile};
use super::risk::RiskRule;
use super::{Rule, catalogue};
use crate::plan::Entry;
use crate::value::Text;

/// A plan has few resource types, so the rules are searched once for each.
type ByType<R> = RefCell<HashMap<Text, Rc<[Arc<R>]>>>;

#[derive(Clone, Debug, Default)]
pub struct Rules {
    project: RuleFile,
    built_in_by_type: ByType<Rule>,
    risks_by_type: ByType<RiskRule>,
}

impl Rules {
    pub fn parse(file_name: &str, text: &str) -> anyhow::Result<Self> {
        Ok(Self { project: file::parse(file_name, text)?, ..Self::default() })
    }

    pub fn project(&self) -> &[Arc<Rule>] {
        &self.project.noise
    }

    pub fn accepted(&self) -> &Accepted {
        &self.project.accepted
    }

    pub fn wants_recheck(&self) -> bool {
        self.project.recheck
    }

    pub fn project_risks(&self) -> &[Arc<RiskRule>] {
        &self.project.risks
    }

    pub fn all_built_in<'a>() -> impl Iterator<Item = &'a Arc<Rule>> {
        catalogue::NOISE.all().flat_map(|file| &file.noise)
    }

    pub fn all_built_in_risks<'a>() -> impl Iterator<Item = &'a Arc<RiskRule>> {
        catalogue::RISKS.all().flat_map(|file| &file.risks)
    }

    pub fn for_entry(&self, entry: &Entry) -> Vec<Arc<Rule>> {
        [self.of_project(entry), self.built_in(entry)].concat()
    }

    pub fn of_project(&self, entry: &Entry) -> Vec<Arc<Rule>> {
        self.project.noise.iter().filter(|rule| rule.fits(entry)).cloned().collect()
    }

    pub fn built_in(&self, entry: &Entry) -> Vec<Arc<Rule>> {
        let resource_type = &entry.address.resource_type;
        let mut by_type = self.built_in_by_type.borrow_mut();
        let rules = by_type.entry(resource_type.clone()).or_insert_with(|| {
            let file = catalogue::NOISE.of_provider(resource_type);
            let rules = file.into_iter().flat_map(|file| &file.noise);
            rules.filter(|rule| rule.is_for_type(resource_type)).cloned().collect()
        });
        rules.iter().filter(|rule| rule.meets_conditions(entry)).cloned().collect()
    }

    /// The risk rules that fit it, the project's first.
    pub fn risks(&self, entry: &Entry) -> Vec<Arc<RiskRule>> {
        let resource_type = &entry.address.resource_type;
        let mut by_type = self.risks_by_type.borrow_mut();
        let rules = by_type.entry(resource_type.clone()).or_insert_with(|| {
            let files = [Some(&self.project), catalogue::RISKS.of_provider(resource_type)];
            let rules = files.into_iter().flatten().flat_map(|file| &file.risks);
            rules.filter(|rule| rule.is_for_type(resource_type)).cloned().collect()
        });
        rules.iter().filter(|rule| rule.fits(entry)).cloned().collect()
    }

    /// Whether the catalogue says which of this provider's types hold data.
    pub fn knows_provider(resource_type: &str) -> bool {
        let file = catalogue::RISKS.of_provider(resource_type);
        file.is_some_and(|file| file.risks.iter().any(|rule| rule.holds().is_some()))
    }
}
