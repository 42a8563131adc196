//! Writes a review to an `io::Write`.

pub mod earlier;
pub mod json;
pub mod markdown;
pub mod rules;
pub mod text;

use crate::layout::detail::{self, Options};
use crate::layout::row::Row;
use crate::layout::{Line, Role, counted};
use crate::review::{Group, Observed, Review};

/// A group's title and its detail.
fn in_full(review: &Review, group: &Group) -> Vec<Line> {
    let options = Options { is_report: true, ..Options::default() };
    let detail = detail::lines(review, &group.members, group.members[0], options);
    let title = Row::of(review, &group.members).title();
    [title].into_iter().chain(detail.into_iter().map(|line| line.indented(4))).collect()
}

fn on_one_line(row: Row, column: usize) -> Line {
    if row.summary.is_empty() {
        row.title()
    } else {
        row.title().padded(column).and("  ").then(row.summary)
    }
}

/// One line for each output that is not just as it was in the earlier plan.
fn unseen_asides(review: &Review) -> impl Iterator<Item = Line> {
    let unseen = review.compared_asides().filter(|(_, compared)| !compared.is_seen());
    unseen.map(|(observed, _)| on_one_line(Row::observed(review, observed), 0))
}

/// Changed outputs, drift and unchanged units, where there are any: a heading and its lines.
fn asides(review: &Review) -> Vec<Vec<Line>> {
    let section = |label: &str, size: String, lines: Vec<Line>| {
        let heading = Line::labelled(Role::Heading, label, size);
        (!lines.is_empty()).then(|| {
            [heading].into_iter().chain(lines.into_iter().map(|line| line.indented(2))).collect()
        })
    };
    let row = |observed: &Observed| on_one_line(Row::observed(review, observed), 0);
    let output = |observed: &Observed| {
        let unit = review.unit_name(observed.unit).map(|name| Line::plain(format!("{name}:")));
        let lines = detail::observed(review, observed, Options::default());
        let lines = if lines.is_empty() { vec![row(observed)] } else { lines };
        unit.into_iter().chain(lines).collect::<Vec<_>>()
    };
    let is_telling = |observed: &&Observed| {
        observed.entry.after.is_null()
            || observed.changes.iter().any(|it| it.edit.values().any(|value| !value.is_empty()))
    };
    let drift: Vec<_> = review.drift.iter().filter(is_telling).take(MAX_DRIFT).map(row).collect();
    let blank = review.drift.len() - review.drift.iter().filter(is_telling).count();
    let rest = [
        (review.drift.len() - drift.len() - blank, "more, all in --format json"),
        (blank, "with only null against empty"),
    ];
    let rest = rest
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| Line::plain(format!("({count} {what})")));
    let unchanged: Vec<_> =
        review.unchanged_units().map(|unit| review.units[unit].name.as_str()).collect();
    let names = (!unchanged.is_empty()).then(|| Line::plain(unchanged.join(", ")));
    [
        section(
            "OUTPUTS",
            format!("{} changed", review.outputs.len()),
            review.outputs.iter().flat_map(output).collect(),
        ),
        section(
            "DRIFT",
            format!("{} changed outside", counted(review.drift.len(), "resource")),
            drift.into_iter().chain(rest).collect(),
        ),
        section("UNCHANGED", counted(unchanged.len(), "unit"), Vec::from_iter(names)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Drift is no part of the apply, so a few lines of it are enough.
const MAX_DRIFT: usize = 5;
