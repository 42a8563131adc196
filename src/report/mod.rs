//! Writes a review to an `io::Write`.

pub mod earlier;
pub mod json;
pub mod markdown;
pub mod rules;
pub mod text;

use crate::layout::detail::{self, Options};
use crate::layout::row::Row;
use crate::layout::{Line, Role, drift, units};
use crate::review::Review;
use crate::review::outline::{Item, Topic};

/// More than these are no table that anyone reads in a log. The explorer still has it.
const MAX_UNITS_IN_TABLE: usize = 24;

/// The details of a row, each under its title.
fn in_full(review: &Review, item: &Item) -> Vec<Vec<Line>> {
    let (outline, options) = (review.outline(), Options { is_report: true, ..Options::default() });
    let titled = |members: &[usize], detail: Vec<Line>| -> Vec<Line> {
        let title = Row::title_of(review, members);
        [title].into_iter().chain(detail.into_iter().map(|line| line.indented(4))).collect()
    };
    let (mut details, mut members) = (Vec::new(), item.members.clone());
    if item.topic == Topic::SharedEdits {
        details.push(titled(&members, detail::shared::lines(review, item, options)));
        members.retain(|&member| {
            outline.own_item(member).is_none()
                && outline.items_of(member)[0] == item.index
                && !detail::shared::tells_all_of(review, member)
        });
    }
    for alike in outline.details(&review.resources, &members) {
        details.push(titled(&alike, detail::lines(review, &alike, alike[0], options)));
    }
    details
}

/// One line for each output that is not just as it was in the earlier plan.
fn unseen_observed(review: &Review) -> impl Iterator<Item = Line> {
    [&review.outputs, &review.drift].into_iter().flat_map(move |all| {
        let unseen = (0..all.len()).filter(|&index| all[index].is_unseen());
        unseen.map(move |index| Row::observed(review, all, &[index]).on_one_line(0))
    })
}

/// Which units make each change, unless they all do the same.
fn by_unit(review: &Review) -> Option<Vec<Line>> {
    let has_table = review.units.len() <= MAX_UNITS_IN_TABLE && units::are_uneven(review);
    has_table.then(|| units::table(review, None))
}

/// Changed outputs, then drift, where there are any: a heading and its lines.
fn outputs_and_drift(review: &Review) -> Vec<Vec<Line>> {
    let output = |index: usize| {
        let observed = &review.outputs[index];
        let unit = review.unit_name(observed.unit).map(|name| Line::plain(format!("{name}:")));
        let mut lines = detail::observed(review, observed, Options::default());
        if lines.is_empty() {
            lines.push(Row::observed(review, &review.outputs, &[index]).on_one_line(0));
        }
        unit.into_iter().chain(lines).collect::<Vec<_>>()
    };
    let sections = [
        (
            Line::labelled(Role::Heading, "OUTPUTS", format!("{} changed", review.outputs.len())),
            (0..review.outputs.len()).flat_map(output).collect(),
        ),
        (drift::heading(review), drift::lines(review)),
    ];
    let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    sections.map(|(heading, lines)| headed(heading, lines)).collect()
}

fn headed(heading: Line, lines: Vec<Line>) -> Vec<Line> {
    [heading].into_iter().chain(lines.into_iter().map(|line| line.indented(2))).collect()
}
