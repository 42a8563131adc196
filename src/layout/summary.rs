//! What is said of a review as a whole.

use super::row::{compared, name_of, verdict_role};
use super::{Line, Role, counted, some_of};
use crate::noise::Verdict;
use crate::plan::Action;
use crate::review::gate::{Doubt, Outcome, Trip};
use crate::review::{Counts, Review, Severity, Warning};

/// The plan's name and engine, or how many units there are.
pub fn title(review: &Review) -> Line {
    let [unit] = review.units.as_slice() else {
        let unchanged = review.unchanged_units().count();
        return Line::of(Role::Heading, counted(review.units.len(), "unit"))
            .and(format!("   {unchanged} unchanged"));
    };
    let made_by = match (unit.plan.engine, &unit.plan.version) {
        (Some(engine), Some(version)) => format!("   {} {version}", engine.name()),
        (Some(engine), None) => format!("   {}", engine.name()),
        (None, Some(version)) => format!("   engine {version}"),
        (None, None) => String::new(),
    };
    let workspace = unit.plan.workspace.as_ref().map(|name| format!(" ({name})"));
    Line::of(Role::Heading, format!("{}{}", unit.name, workspace.unwrap_or_default())).and(made_by)
}

pub fn totals(review: &Review) -> Line {
    let label = if review.is_excerpt() { "In this excerpt" } else { "Plan" };
    Line::plain(format!("{label}: {}", review.totals()))
}

pub fn counts(counts: Counts) -> Line {
    counts_apart(counts, "   ")
}

pub fn counts_apart(counts: Counts, gap: &str) -> Line {
    let part = |verdict: Verdict| {
        let role = if counts.of(verdict) == 0 { Role::Plain } else { verdict_role(verdict) };
        Line::of(role, format!("{} {}", counts.of(verdict), verdict.name()))
    };
    Verdict::ALL
        .into_iter()
        .map(part)
        .reduce(|line, part| line.and(gap).then(part))
        .unwrap_or_default()
}

/// The counts, and what is at stake.
pub fn headline(review: &Review) -> Line {
    counts(review.counts()).and("   |   ").then(stakes(review))
}

pub fn stakes(review: &Review) -> Line {
    let stakes = [
        (review.count(|action| *action == Action::Delete), "DESTROYED"),
        (review.count(Action::is_replace), "REPLACED"),
        (review.count(|action| matches!(action, Action::Other(_))), "UNKNOWN"),
        (review.risk_count(), if review.risk_count() == 1 { "RISK" } else { "RISKS" }),
    ];
    let stakes: Vec<_> = stakes
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    match stakes.as_slice() {
        [] if review.is_excerpt() => Line::plain("only an excerpt"),
        [] if review.is_partial() => Line::of(Role::Danger, "NOT THE WHOLE PLAN"),
        [] => Line::plain("nothing destroyed or replaced"),
        _ => Line::of(Role::Danger, stakes.join(", ")),
    }
}

/// The sentence for a plan that has no real change. `None` for any other.
pub fn all_clear(review: &Review) -> Option<Line> {
    let counts = review.counts();
    let outputs = match review.outputs.len() {
        0 => String::new(),
        count => format!(" The plan changes {}.", counted(count, "output")),
    };
    let drift = match review.recorded_drift().count() {
        0 => String::new(),
        count => format!(
            " A refresh-only plan writes the drift of {} to the state.",
            counted(count, "resource")
        ),
    };
    let text = match Verdict::ALL.map(|verdict| counts.of(verdict)) {
        _ if review.is_partial() => return None,
        [0, 0, 0] if outputs.is_empty() && drift.is_empty() => "No changes.",
        [0, 0, 0] => "No resource changes.",
        [0, 0, _] => "Only noise: no resource really changes.",
        [0, ..] => "No real change found, but some of the noise is not proved.",
        _ => return None,
    };
    Some(Line::of(Role::Heading, text).and(outputs).and(drift))
}

pub fn banner(warning: &Warning) -> Line {
    let (role, label) = match warning.severity {
        Severity::Error => (Role::Danger, "ERROR"),
        Severity::Warning => (Role::Danger, "WARNING"),
        Severity::FailedCheck => (Role::Danger, "FAILED CHECK"),
        Severity::Note => (Role::Heading, "NOTE"),
    };
    Line::labelled(role, label, &warning.text)
}

pub fn section(review: &Review, verdict: Verdict) -> Line {
    let groups = review.groups.iter().map(|members| (&review.resources[members[0]], members.len()));
    let unseen = groups.filter(|(first, _)| first.verdict() == verdict && !first.is_seen());
    let size = match unseen.map(|(_, size)| size).sum() {
        0 if review.counts().of(verdict) > 0 => "none but what is already seen".into(),
        0 => "none".into(),
        resources => {
            let sent =
                if verdict == Verdict::Real { "" } else { "; apply still sends these updates" };
            format!(
                "{} in {}{sent}",
                counted(resources, "resource"),
                counted(review.items_of(verdict).count(), "row")
            )
        }
    };
    Line::labelled(verdict_role(verdict), &verdict.name().to_uppercase(), size)
}

pub fn gate(review: &Review, outcome: &Outcome) -> Vec<Line> {
    const MAX_NAMED: usize = 20;
    let tripped = |Trip { gate, resources, outputs, recorded_drift, gone }: &Trip| {
        let names = resources.iter().map(|&resource| name_of(review, resource));
        let gone = gone.iter().map(|&at| &review.gone()[at]);
        let names = names.chain(gone.map(|gone| format!("{} (gone)", compared::gone_name(gone))));
        let others = [(*outputs, "changed output"), (*recorded_drift, "drifted resource")];
        let others = others.into_iter().filter(|(count, _)| *count > 0);
        let causes =
            some_of(names.chain(others.map(|(count, noun)| counted(count, noun))), MAX_NAMED);
        Line::labelled(Role::Danger, "GATE TRIPPED", format!("--fail-on {}: {causes}", gate.name()))
    };
    match outcome {
        Outcome::Tripped(trips) => trips.iter().map(tripped).collect(),
        Outcome::Undecided(doubt) => {
            vec![Line::labelled(Role::Danger, "GATE FAILED", why_undecided(*doubt))]
        }
        Outcome::Passed { likely_noise: Some(count) } => {
            let text = format!("it let {} of likely noise through", counted(*count, "resource"));
            vec![Line::labelled(Role::Noise, "GATE PASSED", text)]
        }
        Outcome::Passed { likely_noise: None } => vec![Line::of(Role::Noise, "GATE PASSED")],
    }
}

pub fn why_undecided(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Plan => "changes may be missing from the plan",
        Doubt::EarlierPlan => "changes may be missing from the earlier plan",
    }
}
