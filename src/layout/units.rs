//! Several units side by side: which of them make a change.

use super::row::Row;
use super::{Line, Role, counted, some_of};
use crate::review::Review;
use crate::review::outline::{Item, Presence};

/// Units in one block of the table.
const MAX_COLUMNS: usize = 8;
/// Past this, names are in a legend and their numbers head the columns.
const MAX_HEADINGS: usize = 44;
const CELL: usize = 4;
const LEGEND: &str = "yes: made. NO: the unit has the resource, and not this change. some: not on all \
    of them. diff: another change there. Blank: no such resource is known.";

/// The real rows whose resources are in more than one unit.
fn compared(review: &Review) -> impl Iterator<Item = &Item> {
    review.outline().items.iter().filter(|item| review.outline().spread(item).len() > 1)
}

pub fn has_table(review: &Review) -> bool {
    compared(review).next().is_some()
}

pub fn are_uneven(review: &Review) -> bool {
    let mut cells = compared(review).flat_map(|item| review.outline().spread(item).values());
    cells.any(|presence| *presence != Presence::Made)
}

pub fn heading(review: &Review) -> Line {
    let size = format!(
        "{} to resources that several units have",
        counted(compared(review).count(), "change")
    );
    Line::labelled(Role::Heading, "BY UNIT", size)
}

/// Changes against units. A report has no `width`.
pub fn table(review: &Review, width: Option<usize>) -> Vec<Line> {
    let outline = review.outline();
    let is_involved =
        |unit: &usize| compared(review).any(|item| outline.spread(item).contains_key(unit));
    let units: Vec<usize> = (0..review.units.len()).filter(is_involved).collect();
    let mut lines: Vec<Line> = Vec::new();
    for units in units.chunks(MAX_COLUMNS) {
        lines.extend(block(review, units, width));
        lines.push(Line::default());
    }
    lines.push(Line::plain(LEGEND));
    lines
}

fn block(review: &Review, units: &[usize], width: Option<usize>) -> Vec<Line> {
    let mut headings: Vec<String> =
        units.iter().map(|&unit| review.units[unit].name.clone()).collect();
    let mut lines = Vec::new();
    let room = width.map_or(2 * MAX_HEADINGS, |width| (width / 2).min(2 * MAX_HEADINGS));
    if Line::plain(headings.join("  ")).width() > room {
        let legend = headings.iter().zip(1..).map(|(name, number)| format!("{number} {name}"));
        lines.push(Line::plain(some_of(legend, usize::MAX)));
        headings = (1..=units.len()).map(|number| number.to_string()).collect();
    }
    let cells = |cell: &dyn Fn(usize) -> Line| {
        let padded = |at: usize| cell(at).padded(Line::plain(&headings[at]).width().max(CELL) + 2);
        (0..units.len()).map(padded).fold(Line::default(), Line::then)
    };
    lines.push(cells(&|at| Line::of(Role::Heading, &headings[at])));
    for item in compared(review) {
        let spread = review.outline().spread(item);
        if !units.iter().any(|unit| spread.contains_key(unit)) {
            continue;
        }
        let line =
            cells(&|at| spread.get(&units[at]).map(|presence| cell(*presence)).unwrap_or_default());
        let row = Row::across_units(review, item);
        let Some(room) = width.map(|width| width.saturating_sub(line.width())) else {
            lines.push(line.then(row.on_one_line(0)));
            continue;
        };
        let margin = line.width() + 2;
        lines.push(line.then(row.title().shortened(room)));
        lines.push(row.summary.within(room.saturating_sub(2)).indented(margin));
    }
    lines
}

fn cell(presence: Presence) -> Line {
    match presence {
        Presence::Made => Line::plain("yes"),
        Presence::Lacking => Line::of(Role::Danger, "NO"),
        Presence::Partial => Line::of(Role::Danger, "some"),
        Presence::Different => Line::of(Role::Danger, "diff"),
    }
}
