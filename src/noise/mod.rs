//! Judges each change. A change is real until a detector or a rule shows otherwise.
//!
//! Before any spelling is cleared, `reader` asks who reads it and `author` who made the difference.

mod applied;
mod author;
mod context;
mod detectors;
mod digest;
mod drift;
mod finding;
mod hint;
mod likeness;
mod perpetual;
mod plan_index;
mod reader;
#[cfg(test)]
mod rule_tests;
#[cfg(test)]
pub mod testing;

use std::borrow::Cow;
use std::sync::Arc;

pub use applied::Applied;
pub use digest::{as_stored, digest};
pub use finding::{Finding, Verdict};
pub use hint::Hint;
pub use perpetual::Perpetual;
pub use plan_index::PlanIndex;

pub use crate::rules::Kind;

use crate::diff::{Change, Diff, Edit, Respelling};
use crate::plan::{Action, Entry};
use crate::rules::accept::ExactDiff;
use crate::rules::{Effect, Rule};
use crate::value::Side;
use context::{ChangeContext, ResourceContext};

/// A change and what is known of it. With no finding it is real, so silence is safe.
#[derive(Debug)]
pub struct Judged {
    pub change: Change,
    pub finding: Option<Finding>,
    pub hint: Option<Hint>,
    /// Whether the plan that was applied last made this very change.
    pub came_back: bool,
    /// Whether its finding rests only on the project's word or on history, which never clear a risk.
    pub is_provisional: bool,
    /// Of a change whose document's tree does not show all that matters: the length of the
    /// path to that string.
    pub text_depth: Option<usize>,
    /// The project's rule that gave it another verdict than it would have had.
    pub overruled_by: Option<Arc<Rule>>,
}

impl Judged {
    pub fn real(change: Change) -> Self {
        Self {
            change,
            finding: None,
            hint: None,
            came_back: false,
            is_provisional: false,
            text_depth: None,
            overruled_by: None,
        }
    }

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

    /// The kind whose fixes would cure it. A perpetual diff has only its edit to go by.
    pub fn kind_to_fix(&self) -> Option<Kind> {
        match (self.kind(), &self.change.edit) {
            (Some(Kind::Perpetual), Edit::Reordered(_)) => Some(Kind::Reorder),
            (Some(Kind::Perpetual), edit) if edit.removed_value().is_some() => {
                Some(Kind::ServerOnly)
            }
            (Some(Kind::Perpetual), Edit::Replaced(old, _)) if !old.is_empty() => {
                Some(Kind::Equivalent)
            }
            (kind, _) => kind,
        }
    }

    /// What its fingerprint is taken of: the whole text, where its document's tree says too little.
    pub fn compared(&self, entry: &Entry) -> Cow<'_, Change> {
        let whole_text = || {
            let depth = self.text_depth.filter(|depth| *depth < self.change.path.len())?;
            let path = self.change.path.prefix(depth);
            let old = entry.before.at(&path, Side::Before)?.clone();
            let new = entry.after.at(&path, Side::After)?.clone();
            Some(Change { path, edit: Edit::Replaced(old, new) })
        };
        whole_text().map_or(Cow::Borrowed(&self.change), Cow::Owned)
    }
}

/// Judges the changes of one plan.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    index: &'a PlanIndex<'a>,
    applied: Option<&'a Applied>,
    perpetual: Option<&'a Perpetual>,
}

impl<'a> Judge<'a> {
    /// One that knows nothing of earlier plans.
    pub fn new(index: &'a PlanIndex<'a>) -> Self {
        Self { index, applied: None, perpetual: None }
    }

    pub fn with_applied(self, applied: Option<&'a Applied>) -> Self {
        Self { applied, ..self }
    }

    pub fn with_perpetual(self, perpetual: &'a Perpetual) -> Self {
        Self { perpetual: Some(perpetual), ..self }
    }

    /// Gives one [`Judged`] for each change, in the same order.
    pub fn judge(&self, entry: &Entry, diff: Diff) -> Vec<Judged> {
        if entry.action != Action::Update && !entry.action.is_replace() {
            return diff.changes.into_iter().map(Judged::real).collect();
        }
        let resource = ResourceContext::new(self, entry, &diff.changes);
        let came_back = self.applied.map(|applied| applied.came_back(entry, &diff.changes));
        let judge = |(index, change)| {
            let came_back = came_back.as_ref().is_some_and(|answers| answers[index]);
            judge_change(&ChangeContext::new(&resource, change, came_back))
        };
        diff.changes.iter().enumerate().map(judge).collect()
    }
}

fn judge_change(context: &ChangeContext) -> Judged {
    let project = &context.resource.project;
    let own = own_finding(context);
    let veto = project
        .iter()
        .find(|rule| matches!(rule.effect, Effect::AlwaysReal) && rule.touches(context.path));
    let (finding, overruled_by) = match (veto, by_rules(context, project)) {
        (Some(veto), _) => (None, own.map(|_| veto.clone())),
        (None, Some(theirs)) if theirs.verdict() > Verdict::of(own.as_ref()) => {
            let rule = theirs.rule.clone();
            (Some(theirs), rule)
        }
        (None, _) => (own, None),
    };
    let hint = if finding.is_none() { hint::find(context) } else { None };
    let text_depth = text_depth(context);
    let (change, came_back) = (context.change.clone(), context.came_back);
    let is_muted = finding.as_ref().is_some_and(|finding| finding.kind == Kind::Muted);
    let is_provisional =
        (is_muted || came_back && finding.is_some()) && !is_noise_at_first_sight(context);
    let mut judged =
        Judged { change, finding, hint, came_back, is_provisional, text_depth, overruled_by };
    if veto.is_none() && judged.verdict() != Verdict::Noise {
        recognise(context, &mut judged);
    }
    judged
}

/// What is known of this exact diff: that a person accepted it, or that a recheck saw it come back.
fn recognise(context: &ChangeContext, judged: &mut Judged) {
    let (judge, entry) = (context.resource.judge, context.resource.entry);
    let (accepted, address) = (judge.index.rules.accepted(), entry.address.as_str());
    let acceptance = if entry.action == Action::Update && accepted.has_any_at(address) {
        ExactDiff::of(entry, &judged.compared(entry), &judge.index.fingerprinter)
            .and_then(|diff| accepted.rule_for(address, &diff))
    } else {
        None
    };
    let is_recorded = |perpetual: &Perpetual| {
        perpetual.has(entry, &judged.compared(entry), &judge.index.fingerprinter)
    };
    let finding = if let Some(rule) = acceptance {
        judged.overruled_by = Some(rule.clone());
        Some(Finding::cited(Kind::Accepted, rule))
    } else if judge.perpetual.is_some_and(is_recorded) {
        judged.came_back = true;
        judged.hint = judged.is_real().then_some(Hint::CameBack);
        perpetual::finding(context)
    } else {
        None
    };
    if finding.is_some() {
        judged.is_provisional |= judged.is_real();
        (judged.finding, judged.hint) = (finding, None);
    }
}

fn is_noise_at_first_sight(context: &ChangeContext) -> bool {
    let context = ChangeContext::new(context.resource, context.change, false);
    let project = context.resource.project.iter();
    let mut rules = project.filter(|rule| !matches!(rule.effect, Effect::Mutes));
    own_finding(&context).is_some()
        || rules.any(|rule| detectors::by_rule(&context, rule).is_some())
}

fn text_depth(context: &ChangeContext) -> Option<usize> {
    let is_layout = matches!(context.edit, Edit::Respelled(Respelling::Layout, ..));
    let mut documents = context.documents.iter();
    let misread = documents.find(|enclosing| reader::only_parses_by_chance(context, enclosing));
    misread.map(|enclosing| enclosing.depth).or(is_layout.then(|| context.path.len()))
}

/// What the catalogue and the detectors find, without the project's word.
fn own_finding(context: &ChangeContext) -> Option<Finding> {
    let catalogue = &context.resource.catalogue;
    let cited = by_rules(context, catalogue);
    let finding = Finding::strongest(cited.into_iter().chain(detectors::detect(context)))?;
    // An output is left to the change that it follows, and new marks alone reach no provider.
    let is_remark = |change: &&Change| matches!(change.edit, Edit::Remarked(..));
    let is_sent = match finding.kind {
        Kind::Marking => false,
        Kind::Computed => context.resource.causes.iter().all(is_remark),
        _ => true,
    };
    let ships = catalogue.iter().find(|rule| matches!(rule.effect, Effect::Ships));
    match ships.and_then(|rule| rule.doubt.clone()) {
        Some(doubt) if is_sent && finding.doubt.is_none() => Some(finding.doubted(doubt)),
        _ => Some(finding),
    }
}

fn by_rules(context: &ChangeContext, rules: &[Arc<Rule>]) -> Option<Finding> {
    Finding::strongest(rules.iter().filter_map(|rule| detectors::by_rule(context, rule)))
}
