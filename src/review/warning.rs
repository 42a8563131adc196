//! What a banner says.

use std::collections::BTreeMap;

use super::Review;
use super::against::Comparison;
use crate::plan::{Failure, Form, Problem};
use crate::rules::Place;
use crate::value::Value;
use crate::value::secret::PLACEHOLDER;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Changes may be missing from the review.
    Error,
    Warning,
    FailedCheck,
    Note,
}

#[derive(Debug)]
pub struct Warning {
    pub severity: Severity,
    pub text: String,
}

pub fn all(review: &Review, notices: Vec<String>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (index, unit) in review.units.iter().enumerate() {
        let prefix = review.unit_name(index).map(|name| format!("{name}: ")).unwrap_or_default();
        for problem in &unit.plan.problems {
            warnings.extend(of_problem(problem, &prefix));
        }
    }
    warnings.extend(notices.into_iter().map(|text| Warning { severity: Severity::Warning, text }));
    let doubts = review.comparison.iter().flat_map(|comparison| doubts(review, comparison));
    warnings.extend(doubts.map(|text| Warning { severity: Severity::Warning, text }));
    let has_form = |form| review.units.iter().any(|unit| unit.plan.form == form);
    let notes = [
        has_form(Form::Text).then(|| {
            "Read from text, which hides context and secrets, so less can be called noise. \
             For more, pass the output of `show -json PLANFILE`."
                .into()
        }),
        has_form(Form::Redacted).then(|| {
            "This JSON is redacted: it has no configuration, and each sensitive value counts as changed.".into()
        }),
        review.units.iter().any(|unit| unit.rests_on_previous).then(|| {
            "--since takes that plan as applied, and so clears diffs that came back. \
             To compare with a plan that was only read or approved, use --against."
                .into()
        }),
        overruled(review),
        waived(review),
    ];
    warnings
        .extend(notes.into_iter().flatten().map(|text| Warning { severity: Severity::Note, text }));
    warnings.sort_by_key(|warning| warning.severity);
    warnings
}

fn of_problem(problem: &Problem, unit: &str) -> Vec<Warning> {
    let prefix = if matches!(problem, Problem::ErrorsOfRun(_)) { "" } else { unit };
    let (severity, text) = describe(problem);
    let texts = [text].into_iter().chain(problem.failures().iter().map(of_failure));
    texts.map(|text| Warning { severity, text: format!("{prefix}{text}") }).collect()
}

fn of_failure(Failure { place, message }: &Failure) -> String {
    match place {
        Value::Null => shown(message).into(),
        place => format!("{}: {}", shown(place), shown(message)),
    }
}

fn shown(message: &Value) -> &str {
    match message {
        Value::Secret(secret) => secret.redacted().unwrap_or(PLACEHOLDER),
        other => other.as_str().unwrap_or(PLACEHOLDER),
    }
}

fn describe(problem: &Problem) -> (Severity, String) {
    match problem {
        Problem::Errored(_) => (
            Severity::Error,
            "The plan errored, so resources are missing and it cannot be applied.".into(),
        ),
        Problem::ErrorsOfRun(_) => (
            Severity::Error,
            "Terragrunt does not say which unit gave which of these errors:".into(),
        ),
        Problem::CutOff => (
            Severity::Error,
            "The text is cut off before its \"Plan:\" line, so changes may be missing.".into(),
        ),
        Problem::Excerpt => (
            Severity::Note,
            "This text has no \"Plan:\" line, so it is an excerpt or is cut off, and no gate passes it.".into(),
        ),
        Problem::LeftOpen => (
            Severity::Error,
            "The text of some resource or output is cut off, so changes may be missing.".into(),
        ),
        Problem::Miscounted { stated, found } => (
            Severity::Error,
            format!(
                "The \"Plan:\" line says {stated}, but the text holds {found}, so changes may be missing."
            ),
        ),
        Problem::Unread { trace, line } => (
            Severity::Error,
            format!(
                "Line {line} of the input looks like {trace}, which was not read. Pass each plan as its own file."
            ),
        ),
        Problem::Incomplete => (
            Severity::Warning,
            "The plan is incomplete, as after -target or -exclude: other changes may be waiting."
                .into(),
        ),
        Problem::Deferred(count) => (
            Severity::Warning,
            format!("The plan is incomplete: changes to {count} more are deferred."),
        ),
        Problem::UnknownWorkspace { selected } => (
            Severity::Warning,
            format!(
                "This plan's workspace cannot be read, as when it is encrypted. It will be applied in `{selected}`."
            ),
        ),
        Problem::FailedCheck { name, messages } => {
            let messages: String = messages.iter().map(|message| format!(" {}", shown(message))).collect();
            (Severity::FailedCheck, format!("{name} failed.{messages}"))
        }
    }
}

/// What a comparison leaves open.
fn doubts(review: &Review, comparison: &Comparison) -> Vec<String> {
    let name = &comparison.name;
    let doubts = [
        comparison.is_partial.then(|| {
            format!("Changes may be missing from {name}, so more may be gone, and less may be new.")
        }),
        (!comparison.shares_a_unit)
            .then(|| format!("No unit has the same name in {name}, so everything is new or gone.")),
        uncompared(review).map(|places| {
            let why = if comparison.has_values {
                "the plans do not hold them"
            } else {
                "a report holds none"
            };
            format!("Secrets were not compared with {name}, since {why}: {places}.")
        }),
    ];
    doubts.into_iter().flatten().collect()
}

fn uncompared(review: &Review) -> Option<String> {
    const MAX_NAMED: usize = 10;
    let resources = review.resources.iter();
    let resources = resources.filter_map(|resource| {
        Some((resource.unit, &resource.entry, resource.compared.as_deref()?))
    });
    let observed = review
        .compared_observed()
        .map(|(observed, compared)| (observed.unit, &observed.entry, compared));
    let mut places = Vec::new();
    for (unit, entry, compared) in resources.chain(observed) {
        let unit = review.unit_name(unit).map(|name| format!("{name}: ")).unwrap_or_default();
        for path in &compared.uncompared {
            places.push(match entry.address.resource_type.as_str() {
                "output" => format!("{unit}output.{path}"),
                _ if path.is_empty() => format!("{unit}{}", entry.address),
                _ => format!("{unit}{} {path}", entry.address),
            });
        }
    }
    let more = places.len().saturating_sub(MAX_NAMED);
    places.truncate(MAX_NAMED);
    places.extend((more > 0).then(|| format!("and {more} more")));
    (!places.is_empty()).then(|| places.join(", "))
}

fn overruled(review: &Review) -> Option<String> {
    let changes = review.resources.iter().flat_map(|resource| &resource.changes);
    let rules = changes.filter_map(|judged| judged.overruled_by.as_ref());
    Some(format!("Project rules changed verdicts: {}.", tally(rules.map(|rule| &rule.place))?))
}

fn waived(review: &Review) -> Option<String> {
    let waived = review.resources.iter().flat_map(|resource| &resource.assessment.waived);
    Some(format!(
        "Project rules waived risks: {}.",
        tally(waived.map(|waived| &waived.waiver.place))?
    ))
}

/// `2 by .tfsift.toml:4, 1 by .tfsift.toml:9`.
fn tally<'a>(places: impl Iterator<Item = &'a Place>) -> Option<String> {
    let mut by_rule: BTreeMap<_, usize> = BTreeMap::new();
    for place in places {
        *by_rule.entry((place.line, place.to_string())).or_default() += 1;
    }
    let counts: Vec<_> =
        by_rule.iter().map(|((_, place), count)| format!("{count} by {place}")).collect();
    (!counts.is_empty()).then(|| counts.join(", "))
}
