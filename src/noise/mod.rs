//! Judges each change. A change is real until a detector or a rule shows otherwise.

mod applied;
mod detectors;
mod finding;
mod grammar;
mod hint;
pub mod rules;
mod site;
#[cfg(test)]
pub mod testing;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub use applied::{Applied, digest};
pub use finding::{Finding, Kind, Verdict};
pub use hint::Hint;

use crate::diff::{Change, Diff};
use crate::plan::{Action, Entry, Plan};
use crate::value::Value;
use rules::{Effect, Rule, Rules};
use site::{Site, Subject};

/// A change and what is known of it. With no finding it is real, so silence is safe.
#[derive(Debug)]
pub struct Judged {
    pub change: Change,
    pub finding: Option<Finding>,
    pub hint: Option<Hint>,
    /// The project's rule that gave it another verdict than it would have had.
    pub overruled_by: Option<Arc<Rule>>,
}

impl Judged {
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.finding.as_ref())
    }

    pub fn is_real(&self) -> bool {
        self.finding.is_none()
    }

    /// The rule that its finding cites.
    pub fn rule(&self) -> Option<&Rule> {
        self.finding.as_ref()?.rule.as_deref()
    }

    pub fn kind(&self) -> Option<Kind> {
        self.finding.as_ref().map(|finding| finding.kind)
    }
}

/// Judges the changes of one plan.
pub struct Judge<'a> {
    plan: &'a Plan,
    rules: &'a Rules,
    applied: Option<&'a Applied>,
    drift: HashMap<&'a str, &'a Entry>,
    /// Data sources that are read only at apply, by their name.
    reads: HashMap<&'a str, Vec<&'a Entry>>,
    ids: HashSet<&'a Value>,
}

impl<'a> Judge<'a> {
    pub fn new(plan: &'a Plan, rules: &'a Rules, applied: Option<&'a Applied>) -> Self {
        let mut reads: HashMap<_, Vec<_>> = HashMap::default();
        for entry in plan.entries.iter().filter(|entry| entry.action == Action::Read) {
            reads.entry(entry.address.name.as_str()).or_default().push(entry);
        }
        let drift = plan.drift.iter().map(|entry| (entry.address.as_str(), entry)).collect();
        let ids = plan.entries.iter().filter_map(Entry::id).collect();
        Self { plan, rules, applied, drift, reads, ids }
    }

    /// Gives one [`Judged`] for each change, in the same order.
    pub fn judge(&self, entry: &Entry, diff: Diff) -> Vec<Judged> {
        let real = |change| Judged { change, finding: None, hint: None, overruled_by: None };
        if entry.action != Action::Update && !entry.action.is_replace() {
            return diff.changes.into_iter().map(real).collect();
        }
        let subject = Subject::new(self, entry, &diff.changes);
        let opinions: Vec<_> =
            diff.changes.iter().map(|change| opinion(&Site::new(&subject, change))).collect();
        let judged = diff.changes.into_iter().zip(opinions);
        judged
            .map(|(change, (finding, hint, overruled_by))| Judged {
                change,
                finding,
                hint,
                overruled_by,
            })
            .collect()
    }
}

fn opinion(site: &Site) -> (Option<Finding>, Option<Hint>, Option<Arc<Rule>>) {
    let subject = site.subject;
    let by_rule = |rules: &[Arc<Rule>]| {
        Finding::strongest(rules.iter().filter_map(|rule| detectors::by_rule(site, rule)))
    };
    let own =
        Finding::strongest(by_rule(&subject.catalogue).into_iter().chain(detectors::detect(site)));
    let is_veto =
        |rule: &&Arc<Rule>| matches!(rule.effect, Effect::AlwaysReal) && rule.touches(site.path);
    let (finding, overruled_by) = match subject.project.iter().find(is_veto) {
        Some(veto) => (None, own.map(|_| veto.clone())),
        None => match by_rule(&subject.project) {
            Some(theirs) if theirs.verdict() > Verdict::of(own.as_ref()) => {
                let rule = theirs.rule.clone();
                (Some(theirs), rule)
            }
            _ => (own, None),
        },
    };
    let hint = if finding.is_none() { hint::find(site) } else { None };
    (finding, hint, overruled_by)
}
