//! Says what a real change will do. A risk is about the step from before to after, never about
//! what stays as it is. A change with no risk is not thereby safe.

mod cited;
mod context;
mod destroy;
mod detectors;
mod firewall;
mod name_clash;
mod narrowing;
mod policy;
#[cfg(test)]
mod rule_tests;
mod secret;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod transition;
mod wording;

use std::sync::Arc;

use foldhash::HashMap;

pub use crate::rules::risk::RiskKind;

use crate::diff::Change;
use crate::plan::{Action, Entry, Plan};
use crate::rules::risk::{RiskEffect, RiskRule};
use crate::rules::{DeferredDocuments, Rules};
use crate::value::{Path, PathIndex, Text};
use context::RiskContext;
use narrowing::WereOpen;

#[derive(Clone, Debug)]
pub struct Risk {
    pub kind: RiskKind,
    /// The values that make it, the most telling first. None where it is the whole resource's.
    pub paths: Vec<Path>,
    /// What happens, in a few words that follow the kind's name.
    pub what: Text,
    pub why: Text,
    pub rule: Option<Arc<RiskRule>>,
}

impl Risk {
    fn new(kind: RiskKind, what: impl Into<Text>, why: &'static str) -> Self {
        Self { kind, paths: Vec::new(), what: what.into(), why: Text::new_static(why), rule: None }
    }

    fn at(self, path: &Path) -> Self {
        Self { paths: vec![path.clone()], ..self }
    }

    /// Whether a change at `path` is part of it.
    pub fn involves(&self, path: &Path) -> bool {
        self.paths.iter().any(|own| own.overlaps(path))
    }

    pub fn source(&self, entry: &Entry) -> Option<String> {
        self.rule.as_ref()?.source(&entry.address.resource_type)
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let is_whole = self.paths.is_empty() || other.paths.is_empty();
        self.kind == other.kind && (is_whole || other.paths.iter().any(|path| self.involves(path)))
    }
}

/// A risk that the project has accepted.
#[derive(Debug)]
pub struct Waived {
    pub risk: Risk,
    pub waiver: Arc<RiskRule>,
}

#[derive(Debug, Default)]
pub struct Assessment {
    /// The most serious first.
    pub risks: Vec<Risk>,
    pub waived: Vec<Waived>,
    /// Those of all the risks.
    paths: Option<Box<PathIndex>>,
}

impl Assessment {
    /// Whether a change at `path` is part of a risk that is not waived.
    pub fn involves(&self, path: &Path) -> bool {
        self.paths.as_ref().is_some_and(|paths| paths.overlaps(path))
    }

    /// What a destroyed object holds, by the catalogue, whether or not its loss is waived.
    pub fn holds(&self) -> Option<&Text> {
        let mut all = self.risks.iter().chain(self.waived.iter().map(|waived| &waived.risk));
        all.find_map(|risk| risk.rule.as_ref()?.holds())
    }
}

/// Finds the risks of one plan.
pub struct Assessor<'a> {
    plan: &'a Plan,
    rules: &'a Rules,
    deferred: DeferredDocuments<'a>,
}

impl<'a> Assessor<'a> {
    pub fn new(plan: &'a Plan, rules: &'a Rules) -> Self {
        Self { plan, rules, deferred: DeferredDocuments::of(plan, rules) }
    }

    pub fn deferred(&self) -> &DeferredDocuments<'a> {
        &self.deferred
    }

    /// `changes` are those of the entry that are not known to leave its values as they are.
    pub fn assess(&self, entry: &Entry, changes: &[&Change]) -> Assessment {
        let is_touched = match entry.action {
            Action::Create | Action::Delete | Action::Replace(_) => true,
            Action::Update => !changes.is_empty(),
            _ => false,
        };
        if !is_touched {
            return Assessment::default();
        }
        let resource = RiskContext::new(self, entry, changes);
        let mut risks = find(&resource);
        risks.extend(secret::find(&resource, &risks));
        risks.sort_by_key(|risk| risk.kind);

        let mut assessment = Assessment::default();
        for risk in risks {
            match resource.rules.iter().find(|rule| waives(rule, &risk)) {
                Some(waiver) => assessment.waived.push(Waived { risk, waiver: waiver.clone() }),
                None => assessment.risks.push(risk),
            }
        }
        assessment.risks = merge_repeats(assessment.risks);
        if !assessment.risks.is_empty() {
            let paths = assessment.risks.iter().flat_map(|risk| &risk.paths);
            assessment.paths = Some(Box::new(paths.collect()));
        }
        assessment
    }
}

/// A cited rule knows more than a name does, so it stands in for a detector that agrees with it.
fn find(resource: &RiskContext) -> Vec<Risk> {
    if destroy::only_leaves_state(resource) && resource.entry.action == Action::Delete {
        return Vec::new();
    }
    let mut risks = cited::find(resource);
    let harmless = cited::harmless(resource);
    let undone = PathIndex::from_iter(cited::undone(resource));
    let is_undone = |risk: &Risk| {
        !matches!(risk.kind, RiskKind::WillFail | RiskKind::LosesData)
            && risk.paths.iter().any(|path| undone.overlaps(path))
    };
    let mut general = detectors::find(resource);
    general.retain(|risk| !is_undone(risk));
    general.extend(firewall::find(resource));
    general.extend(destroy::find(resource));
    general.extend(name_clash::find(resource));
    general.retain(|risk| !risks.iter().chain(&harmless).any(|cited| cited.is_same_as(risk)));
    risks.extend(general);
    if risks.iter().any(|risk| risk.kind == RiskKind::Grants) {
        let were_open = WereOpen::of(resource);
        risks.retain(|risk| !were_open.covers(risk));
    }
    risks
}

fn waives(rule: &RiskRule, risk: &Risk) -> bool {
    let is_named = |path: &Path| rule.paths.iter().any(|pattern| pattern.overlaps(path));
    matches!(&rule.effect, RiskEffect::Waives(kinds) if kinds.contains(&risk.kind))
        && (rule.paths.is_empty() || risk.paths.iter().any(is_named))
}

/// The same words are said once, for all the places that they are true of.
fn merge_repeats(risks: Vec<Risk>) -> Vec<Risk> {
    let (mut merged, mut positions) = (Vec::<Risk>::new(), HashMap::default());
    for risk in risks {
        let position = *positions.entry((risk.kind, risk.what.clone())).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(first) => first.paths.extend(risk.paths),
            None => merged.push(risk),
        }
    }
    merged
}
