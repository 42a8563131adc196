//! The lines that say which diffs `accept` takes, and why it refuses the others.

use super::row::name_of;
use super::{Line, Role, counted};
use crate::plan::Action;
use crate::review::Review;
use crate::review::accept::{Acceptance, Refusal, Refused};
use crate::rules::accept::ExactDiff;

/// `6 diffs of 2 resources`.
pub fn size(acceptance: &Acceptance) -> String {
    let resources = acceptance.taken.chunk_by(|a, b| a.0 == b.0).count();
    format!("{} of {}", counted(acceptance.taken.len(), "diff"), counted(resources, "resource"))
}

pub fn diff(name: &str, diff: &ExactDiff) -> Line {
    Line::plain("  ")
        .hanging()
        .with(Role::Heading, name)
        .and(format!("  {}  {}", diff.path, diff.caption))
}

pub fn taken(review: &Review, acceptance: &Acceptance) -> Vec<Line> {
    acceptance
        .taken
        .iter()
        .map(|(resource, exact)| diff(&name_of(review, *resource), exact))
        .collect()
}

/// What the explorer shows before it asks for a reason.
pub fn proposal(review: &Review, acceptance: &Acceptance) -> Vec<Line> {
    let text = format!(
        "{} will be noise, also under a gate. Any other value stays real.",
        size(acceptance)
    );
    [vec![Line::plain(text)], taken(review, acceptance), refused(review, acceptance)].concat()
}

/// With their heading, where there are any.
pub fn refused(review: &Review, acceptance: &Acceptance) -> Vec<Line> {
    let line = |refused: &Refused| {
        let path = refused.path.as_ref().map(|path| format!("  {path}")).unwrap_or_default();
        let name =
            Line::plain("  ").hanging().with(Role::Heading, name_of(review, refused.resource));
        name.and(path).and("  ").and(why(review, refused))
    };
    let mut lines: Vec<Line> = acceptance.refused.iter().map(line).collect();
    if !lines.is_empty() {
        lines.insert(0, Line::labelled(Role::Danger, "NOT ACCEPTED", lines.len().to_string()));
    }
    lines
}

pub fn why(review: &Review, refused: &Refused) -> String {
    let entry = &review.resources[refused.resource].entry;
    match refused.why {
        Refusal::NoUpdate if entry.action == Action::Update => {
            "it is also moved or imported".into()
        }
        Refusal::NoUpdate => {
            format!("its action is {}, and only an update can be", entry.action.name())
        }
        Refusal::Risk => "it has a risk, which takes a waiver".into(),
        Refusal::Secret => "it holds a secret, so a rotation would look the same".into(),
        Refusal::Unknown => "its value is known only after apply".into(),
        Refusal::NotShown => "the plan does not show all that changes".into(),
        Refusal::AlwaysReal => "an [[always-real]] rule covers it".into(),
    }
}
