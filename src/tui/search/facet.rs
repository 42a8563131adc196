//! What `is:` may name.

use crate::noise::{Judged, Verdict};
use crate::plan::Action;
use crate::review::against::Novelty;
use crate::review::outline::Scope;
use crate::review::{Observed, Review};
use crate::tui::marks::{self, Marks};

fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::LikelyNoise => "likely-noise",
        other => other.name(),
    }
}

/// The `is:` words of a resource in one of its rows.
pub fn of_part<'a>(review: &'a Review, marks: &Marks, index: usize, scope: Scope) -> Vec<&'a str> {
    let resource = &review.resources[index];
    let action = &resource.entry.action;
    let novelty = resource.compared.as_ref().map(|compared| compared.novelty);
    let risks = if review.outline().shared_edits(scope).is_some() { &[] } else { resource.risks() };
    let is_ticked = marks.are_ticked(&[index], scope);
    let flags = [
        ("destroy", action.is_destructive()),
        ("import", resource.entry.import.is_some()),
        ("move", resource.entry.moved_from.is_some()),
        ("add", *action == Action::Create),
        ("new", novelty.map_or(resource.is_new, |novelty| novelty == Novelty::New)),
        ("changed", novelty == Some(Novelty::Changed)),
        ("same", novelty == Some(Novelty::Same)),
        ("needless", resource.is_needless()),
        ("data", resource.assessment.holds().is_some()),
        ("risk", !risks.is_empty()),
        ("unreviewed", marks::needs_review(resource) && !is_ticked),
        ("reviewed", marks::needs_review(resource) && is_ticked),
    ];
    let mut names = vec![action.name(), verdict_name(resource.verdict())];
    names.extend(flags.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name));
    let kinds = review.changes_in(scope, index).filter_map(|(_, judged)| judged.kind());
    names.extend(kinds.map(|kind| kind.name()));
    names.extend(risks.iter().map(|risk| risk.kind.name()));
    names
}

pub fn of_drift(drift: &Observed) -> Vec<&'static str> {
    let kinds = drift.changes.iter().filter_map(Judged::kind).map(|kind| kind.name());
    ["drift", verdict_name(drift.verdict())].into_iter().chain(kinds).collect()
}
