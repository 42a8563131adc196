//! One row of the tree.

use super::highlighted;
use crate::layout::row::Row;
use crate::layout::{Line, Role, against, counted, summary};
use crate::review::Severity;
use crate::tui::marks;
use crate::tui::state::State;
use crate::tui::tree::{self, Aside, Node};

/// A row in parts, so that the rows on the screen can share their columns.
pub struct TreeRow {
    lead: Line,
    label: Line,
    count: String,
    summary: Line,
}

pub fn tree_row(state: &State, index: usize) -> TreeRow {
    let (review, tree) = (state.review, &state.tree);
    let tree::Row { node, depth, parent, .. } = &tree.rows[index];
    let is_consequence = matches!(node, Node::Alike(_))
        && parent.is_some_and(|it| matches!(tree.rows[it].node, Node::Alike(_)));
    let indent = match is_consequence {
        true => Line::plain("  ".repeat(depth - 2) + " └"),
        false => Line::plain("  ".repeat(depth.saturating_sub(1))),
    };
    let heading = |label: Line| {
        let fold = if !tree.has_children(index) {
            "  "
        } else if tree.is_open(index) {
            "v "
        } else {
            "> "
        };
        let lead = Line::plain("  ".repeat(*depth)).and(fold);
        TreeRow { lead, label, count: String::new(), summary: Line::default() }
    };
    let from_row = |tick: &str, row: Row| {
        let positions = state.found.as_ref().map(|found| found.positions(&row.label, true));
        let label = Line::plain(row.label).highlighted(&positions.unwrap_or_default());
        let lead = Line::plain(format!(" {tick} "))
            .then(indent.clone())
            .then(Line::default().padded(3 - row.sign.width()).then(row.sign))
            .and(" ");
        TreeRow { lead, label, count: row.count, summary: highlighted(state, row.summary) }
    };
    match node {
        Node::Section(verdict) => heading(summary::section(review, *verdict)),
        Node::Branch { label, counts } => {
            heading(Line::of(Role::Heading, label).and("   ").then(summary::counts(*counts)))
        }
        Node::Aside(aside) => heading(aside_heading(state, *aside)),
        Node::Warning(warning) => heading(summary::banner(&review.warnings[*warning])),
        Node::UnchangedUnit(unit) => heading(Line::plain(&review.units[*unit].name)),
        Node::Gone(index) => from_row("   ", Row::gone(&review.gone()[*index])),
        Node::Drift(drift) => from_row("   ", Row::observed(review, &review.drift[*drift])),
        Node::Output(output) => from_row("   ", Row::observed(review, &review.outputs[*output])),
        node @ (Node::Alike(_) | Node::Member(_)) => {
            let members = node.resources();
            let tick = match marks::has_box(&review.resources[members[0]]) {
                false => "   ",
                true if state.marks.are_ticked(members) => "[x]",
                true => "[ ]",
            };
            let row = Row::of(review, members);
            match node {
                Node::Member(_) => {
                    from_row(tick, Row { sign: Line::default(), summary: Line::default(), ..row })
                }
                _ => from_row(tick, row),
            }
        }
    }
}

impl TreeRow {
    /// The columns that it wants before its summary.
    pub fn title_width(&self) -> Option<usize> {
        (!self.summary.is_empty())
            .then(|| self.lead.width() + self.label.width() + self.suffix().width())
    }

    fn suffix(&self) -> Line {
        Line::plain(if self.count.is_empty() { String::new() } else { format!(" {}", self.count) })
    }

    /// Only the address is ever cut in the title: never the action or the count.
    pub fn lines(self, column: usize, width: usize, height: usize) -> Vec<Line> {
        let (suffix, margin) = (self.suffix(), self.lead.width());
        let limit = if height > 1 || self.summary.is_empty() { width } else { column };
        let room = limit.saturating_sub(margin + suffix.width());
        let is_address = self.lead.to_string().starts_with(' ') && margin > 6;
        let label = if is_address { self.label.shortened(room) } else { self.label.clipped(room) };
        let title = self.lead.then(label).then(suffix);
        match height {
            1 if self.summary.is_empty() => vec![title],
            1 => vec![title.padded(column).and("  ").then(self.summary).clipped(width)],
            _ => vec![title, self.summary.indented(margin + 2).clipped(width)],
        }
    }
}

fn aside_heading(state: &State, aside: Aside) -> Line {
    let review = state.review;
    let failed = review.warnings.iter().filter(|it| it.severity == Severity::FailedCheck).count();
    let (label, size) = match aside {
        Aside::Gone => return against::gone_heading(review),
        Aside::Seen => return against::seen_heading(review),
        Aside::Warnings if failed == review.warnings.len() => ("FAILED CHECKS", failed.to_string()),
        Aside::Warnings => ("WARNINGS", review.warnings.len().to_string()),
        Aside::Outputs => ("OUTPUTS", format!("{} changed", review.outputs.len())),
        Aside::Drift => (
            "DRIFT",
            format!(
                "{} changed outside since the last apply",
                counted(review.drift.len(), "resource")
            ),
        ),
        Aside::UnchangedUnits => ("UNCHANGED", counted(review.unchanged_units().count(), "unit")),
    };
    Line::labelled(Role::Heading, label, size)
}
