//! One row of the tree.

use super::highlighted;
use crate::layout::row::{Row, Summary};
use crate::layout::{Line, Role, against, counted, drift, summary};
use crate::review::outline::Scope;
use crate::review::{Review, Severity};
use crate::tui::marks;
use crate::tui::state::State;
use crate::tui::tree::{self, ExtraSection, Node};

/// In hundredths of the width: where the summaries start, and what a title keeps beside a long one.
const MIN_COLUMN_SHARE: usize = 48;
const MAX_COLUMN_SHARE: usize = 58;
const MIN_TITLE_SHARE: usize = 38;
const GAP: usize = 2;

/// A row in parts, so that the rows on the screen can share their columns.
pub enum RowParts<'a> {
    Heading(Line),
    Entry { lead: Line, row: &'a Row },
}

pub fn tree_row<'a>(state: &'a State, index: usize) -> RowParts<'a> {
    let (review, tree) = (state.review, &state.tree);
    let tree::TreeRow { node, depth, parent, text, .. } = &tree.rows[index];
    let heading = |label: Line| {
        let fold = if !tree.has_children(index) {
            "  "
        } else if tree.is_open(index) {
            "v "
        } else {
            "> "
        };
        RowParts::Heading(Line::plain("  ".repeat(*depth)).and(fold).then(label))
    };
    let row = match node {
        Node::Section(verdict) => return heading(summary::section(review, *verdict)),
        Node::Branch { label, counts } => {
            return heading(
                Line::of(Role::Heading, label).and("   ").then(summary::counts(*counts)),
            );
        }
        Node::ExtraSection(section) => return heading(extra_heading(state, *section)),
        Node::Warning(warning) => return heading(summary::banner(&review.warnings[*warning])),
        Node::UnchangedUnit(unit) => return heading(Line::plain(&review.units[*unit].name)),
        _ => text.get_or_init(|| text_of(review, node, tree.is_member(index))),
    };
    let is_consequence = matches!(node, Node::Resources(..))
        && parent.is_some_and(|parent| matches!(tree.rows[parent].node, Node::Resources(..)));
    let indent = if is_consequence {
        "  ".repeat(depth - 2) + " └"
    } else {
        "  ".repeat(depth.saturating_sub(1))
    };
    let tick = match node.resources() {
        members @ [first, ..] if marks::needs_review(&review.resources[*first]) => {
            if state.marks.are_ticked(members, node.scope()) { "[x]" } else { "[ ]" }
        }
        _ => "   ",
    };
    let sign = Line::default().padded(3 - row.sign.width()).then(row.sign.clone());
    RowParts::Entry { lead: Line::plain(format!(" {tick} {indent}")).then(sign).and(" "), row }
}

fn text_of(review: &Review, node: &Node, is_member: bool) -> Row {
    let row = match node {
        Node::Gone(index) => Row::gone(&review.gone()[*index]),
        Node::Drift(members) => Row::observed(review, &review.drift, members),
        Node::Output(index) => Row::observed(review, &review.outputs, &[*index]),
        Node::Resources(_, Scope::Item(item)) => {
            Row::of_item(review, &review.outline().items[*item])
        }
        _ => Row::of(review, node.resources(), node.scope()),
    };
    if is_member { Row { sign: Line::default(), summary: Summary::default(), ..row } } else { row }
}

/// Where the summaries of these rows start. Addresses give way to the values beside them.
pub fn summary_column(rows: &[RowParts], width: usize) -> usize {
    let (mut longest_title, mut longest_summary) = (0, 0);
    for row in rows {
        if let RowParts::Entry { lead, row } = row
            && !row.summary.is_empty()
        {
            let title = lead.width() + Line::plain(row.label.full()).width() + suffix(row).len();
            longest_title = longest_title.max(title);
            longest_summary = longest_summary.max(row.summary.width_near(0));
        }
    }
    let left = width.saturating_sub(longest_summary + GAP);
    left.clamp(width * MIN_COLUMN_SHARE / 100, width * MAX_COLUMN_SHARE / 100).min(longest_title)
}

fn suffix(row: &Row) -> String {
    row.label.count().map(|count| format!(" {count}")).unwrap_or_default()
}

impl RowParts<'_> {
    /// Only the address is ever cut in the title: never the action or the count.
    pub fn lines(self, state: &State, column: usize, width: usize, height: usize) -> Vec<Line> {
        let (lead, row) = match self {
            Self::Heading(line) => return vec![line.clipped(width)],
            Self::Entry { lead, row } => (lead, row),
        };
        let (margin, suffix) = (lead.width(), suffix(row));
        let title = |limit: usize| {
            let room = limit.saturating_sub(margin + suffix.len());
            let label = row.label.near(room);
            let positions = state.found.as_ref().map(|found| found.positions(label, true));
            let label = Line::plain(label).highlighted(&positions.unwrap_or_default());
            lead.clone().then(label.shortened(room)).and(&suffix)
        };
        let summary = |room: usize| highlighted(state, row.summary.within(room));
        if height > 1 {
            let indent = margin + GAP;
            return vec![title(width), summary(width.saturating_sub(indent)).indented(indent)];
        }
        if row.summary.is_empty() {
            return vec![title(width)];
        }
        let shortest = margin + Line::plain(row.label.shortest()).width() + suffix.len();
        let least = shortest.min(width * MIN_TITLE_SHARE / 100).min(column);
        let room = width.saturating_sub(column + GAP);
        let summary =
            summary(row.summary.width_near(room).clamp(room, width.saturating_sub(least + GAP)));
        let column = column.min(width.saturating_sub(summary.width() + GAP));
        vec![title(column).padded(column + GAP).then(summary)]
    }
}

fn extra_heading(state: &State, section: ExtraSection) -> Line {
    let review = state.review;
    let failed =
        review.warnings.iter().filter(|warning| warning.severity == Severity::FailedCheck).count();
    let (label, size) = match section {
        ExtraSection::Gone => return against::gone_heading(review),
        ExtraSection::Seen => return against::seen_heading(review),
        ExtraSection::Warnings if failed == review.warnings.len() => {
            ("FAILED CHECKS", failed.to_string())
        }
        ExtraSection::Warnings => ("WARNINGS", review.warnings.len().to_string()),
        ExtraSection::Outputs => ("OUTPUTS", format!("{} changed", review.outputs.len())),
        ExtraSection::Drift => return drift::heading(review),
        ExtraSection::UnchangedUnits => {
            ("UNCHANGED", counted(review.unchanged_units().count(), "unit"))
        }
    };
    Line::labelled(Role::Heading, label, size)
}
