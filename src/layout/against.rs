//! The counts and headings of a comparison with an earlier plan (`--against`).

use super::row::MAX_CHANGES;
use super::row::compared::{gone_name, gone_summary};
use super::{Line, Role, counted, some_of};
use crate::review::Review;
use crate::review::against::{Comparison, Gone, Novelty};

/// `1 new, 2 changed, 0 gone, 57 the same`, of resources and outputs. It holds no text from the
/// plan, so it needs no escaping.
pub fn counts(review: &Review, comparison: &Comparison) -> String {
    let count = |novelty| review.compared().filter(|compared| compared.novelty == novelty).count();
    let (new, changed, same) = (count(Novelty::New), count(Novelty::Changed), count(Novelty::Same));
    let unsure = review
        .compared()
        .filter(|compared| compared.novelty == Novelty::Same && !compared.is_seen())
        .count();
    let but = if unsure == 0 { String::new() } else { format!(" ({unsure} but for secrets)") };
    match (new, changed, comparison.gone.len()) {
        (0, 0, 0) if !comparison.is_partial && !review.is_partial() => {
            format!("nothing differs, {same} the same{but}")
        }
        (_, _, gone) if review.has_errored() => {
            format!(
                "{new} new, {changed} changed, {gone} gone or not reached, {same} the same{but}"
            )
        }
        (_, _, gone) => format!("{new} new, {changed} changed, {gone} gone, {same} the same{but}"),
    }
}

pub fn headline(review: &Review) -> Option<Line> {
    let comparison = review.comparison.as_ref()?;
    let text = format!("{}: {}", comparison.name, counts(review, comparison));
    Some(Line::labelled(Role::Heading, "AGAINST", text))
}

pub fn gone_heading(review: &Review) -> Line {
    let size = format!("{} that only the earlier plan had", counted(review.gone().len(), "change"));
    Line::labelled(Role::Heading, "GONE", size)
}

pub fn seen_heading(review: &Review) -> Line {
    let resources = review.resources.iter().filter(|resource| resource.is_seen()).count();
    let resources = counted(resources, "resource");
    let rows = counted(review.seen_items().count(), "row");
    let at_stake = review
        .resources
        .iter()
        .filter(|resource| resource.is_seen() && resource.is_at_stake())
        .count();
    let line = Line::labelled(Role::Heading, "ALREADY SEEN", format!("{resources} in {rows}"));
    match at_stake {
        0 => line,
        _ => line.and("; ").with(Role::Danger, format!("{at_stake} risky, destroyed or replaced")),
    }
}

/// One line for each, with the noise only counted.
pub fn gone_lines(review: &Review) -> Vec<Line> {
    let (noise, others): (Vec<&Gone>, Vec<&Gone>) =
        review.gone().iter().partition(|gone| gone.is_noise);
    let line = |gone| Line::of(Role::Heading, gone_name(gone)).and("  ").then(gone_summary(gone));
    let mut lines: Vec<Line> = others.into_iter().map(line).collect();
    if !noise.is_empty() {
        let names = some_of(noise.iter().copied().map(gone_name), MAX_CHANGES);
        lines.push(Line::plain(format!("{} of noise: {names}", counted(noise.len(), "update"))));
    }
    lines
}
