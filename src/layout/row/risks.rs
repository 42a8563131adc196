//! The risks that a row spells out.

use crate::layout::{Line, Role};
use crate::review::Resource;
use crate::risk::{Risk, RiskKind};

/// Risks of one resource that its row spells out. The detail has the rest.
const MAX_IN_ROW: usize = 2;

pub fn label(kind: RiskKind) -> String {
    kind.name().to_uppercase().replace('-', " ")
}

/// `EXPOSES tcp 5432 to 0.0.0.0/0`.
pub fn phrase(risk: &Risk) -> Line {
    Line::of(Role::Danger, label(risk.kind)).and(" ").and(&risk.what)
}

pub(super) fn in_row(resource: &Resource) -> Vec<Line> {
    let risks = distinct(resource);
    let (shown, rest) = risks.split_at(risks.len().min(MAX_IN_ROW));
    let more = (!rest.is_empty()).then(|| Line::of(Role::Danger, format!("+{} more", rest.len())));
    shown.iter().copied().map(phrase).chain(more).collect()
}

/// One edit may be of two kinds, and a row spells it out once.
fn distinct(resource: &Resource) -> Vec<&Risk> {
    let mut risks: Vec<&Risk> = Vec::new();
    for risk in resource.risks() {
        let is_said = |said: &&Risk| {
            !risk.paths.is_empty() && said.paths == risk.paths && said.kind != risk.kind
        };
        if !risks.iter().take(MAX_IN_ROW).any(is_said) {
            risks.push(risk);
        }
    }
    risks
}

/// The risks of `member` that its row does not spell out. A row shows only some risks of its
/// `first` member.
pub fn beyond_row<'a>(
    first: &Resource,
    member: &'a Resource,
) -> impl Iterator<Item = Line> + use<'a> {
    let said: Vec<Line> = distinct(first).into_iter().take(MAX_IN_ROW).map(phrase).collect();
    member.risks().iter().map(phrase).filter(move |line| !said.contains(line))
}
