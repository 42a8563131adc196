//! Risks in a list and in a detail.

use super::row::risks::{label, phrase};
use super::row::signed_name;
use super::{Line, Role};
use crate::review::{Resource, Review};
use crate::risk::Waived;

/// One line for each risk of the review, with its resource's full name.
pub fn each(review: &Review) -> impl Iterator<Item = Line> {
    review.in_reading_order().flat_map(move |index| {
        let risks = review.resources[index].risks().iter();
        risks.map(move |risk| signed_name(review, index).and("  ").then(phrase(risk)))
    })
}

pub fn explained(resource: &Resource) -> Vec<Line> {
    let below = |text: &str| Line::aligned_label(Role::Plain, "", text);
    let mut lines = Vec::new();
    for risk in resource.risks() {
        lines.push(Line::aligned_label(Role::Danger, &label(risk.kind), &risk.what));
        lines.push(below(&risk.why));
        let place = risk.rule.as_ref().map(|rule| format!("By {}.", rule.place));
        lines.extend(risk.source(&resource.entry).or(place).map(|source| below(&source)));
    }
    for Waived { risk, waiver } in &resource.assessment.waived {
        let what = format!("{} {}, by {}", risk.kind.name(), risk.what, waiver.place);
        lines.extend([Line::aligned_label(Role::Heading, "WAIVED", what), below(&waiver.reason)]);
    }
    lines
}
