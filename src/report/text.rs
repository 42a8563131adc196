//! The report for a pipe or a CI log: short first, then real changes in full, then the noise.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{by_unit, headed, in_full, outputs_and_drift, unseen_observed};
use crate::layout::row::{Row, name_of};
use crate::layout::{Line, Role, against, counted, summary, units};
use crate::noise::Verdict;
use crate::review::Review;
use crate::review::gate::Outcome;
use crate::review::outline::Item;

/// Titles up to this wide share a column.
const MAX_TITLE_COLUMN: usize = 64;

/// Writes ANSI styles. The caller's stream removes them where they are not wanted.
pub fn write(review: &Review, gate: Option<&Outcome>, out: &mut dyn Write) -> io::Result<()> {
    let mut head = vec![summary::title(review).and("   ").then(summary::totals(review))];
    head.extend(review.warnings.iter().map(summary::banner));
    head.push(summary::headline(review));
    head.extend(against::headline(review));
    head.extend(summary::all_clear(review));
    paint(&head, out)?;

    let details = review.outline().items.iter().filter(|item| !item.is_seen);
    let details = details.flat_map(|item| in_full(review, item));
    let table = by_unit(review).map(|table| headed(units::heading(review), table));
    let verdict = gate.map(|outcome| summary::gate(review, outcome));
    for paragraph in overview(review)
        .into_iter()
        .chain(table)
        .chain(details)
        .chain(outputs_and_drift(review))
        .chain(unchanged_units(review))
        .chain(verdict)
    {
        writeln!(out)?;
        paint(&paragraph, out)?;
    }
    Ok(())
}

/// Each section that has rows: its heading, and a line for each.
fn overview(review: &Review) -> Vec<Vec<Line>> {
    let of_verdict =
        |verdict| (summary::section(review, verdict), rows(review, review.items_of(verdict)));
    let mut sections = Vec::from(Verdict::ALL.map(of_verdict));
    if review.comparison.is_some() {
        let observed = unseen_observed(review).map(|line| line.indented(3));
        let gone = against::gone_lines(review).into_iter().map(|line| line.indented(5));
        sections.extend([
            (Line::of(Role::Heading, "OUTPUTS AND STATE"), observed.collect()),
            (against::gone_heading(review), gone.collect()),
            (against::seen_heading(review), rows(review, review.seen_items())),
        ]);
    }
    sections.retain(|(_, rows)| !rows.is_empty());
    sections.into_iter().map(|(heading, rows)| [vec![heading], rows].concat()).collect()
}

fn rows<'a>(review: &Review, items: impl Iterator<Item = &'a Item>) -> Vec<Line> {
    let indent =
        |item: &Item, row: &Row| 4 + 2 * usize::from(item.cause.is_some()) - row.sign.width();
    let rows: Vec<_> = items.map(|item| (item, Row::of_item(review, item))).collect();
    let widths = rows.iter().map(|(item, row)| indent(item, row) + row.title().width());
    let column = widths.filter(|width| *width <= MAX_TITLE_COLUMN).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (item, row) in rows {
        let indent = indent(item, &row);
        lines.push(row.on_one_line(column.saturating_sub(indent)).indented(indent));
        if item.members.len() > 1 && item.is_at_stake {
            let names = item.members.iter().map(|&member| Line::plain(name_of(review, member)));
            lines.extend(names.map(|name| name.indented(9)));
        }
    }
    lines
}

fn unchanged_units(review: &Review) -> Option<Vec<Line>> {
    let names: Vec<_> =
        review.unchanged_units().map(|unit| review.units[unit].name.as_str()).collect();
    let heading = Line::labelled(Role::Heading, "UNCHANGED", counted(names.len(), "unit"));
    (!names.is_empty()).then(|| headed(heading, vec![Line::plain(names.join(", "))]))
}

pub fn paint(lines: &[Line], out: &mut dyn Write) -> io::Result<()> {
    for line in lines {
        let spans: Vec<_> = line.spans().collect();
        for (position, (role, text)) in spans.iter().enumerate() {
            let text = if position + 1 == spans.len() && *role != Role::Changed {
                text.trim_end()
            } else {
                text
            };
            write!(out, "{0}{text}{0:#}", style(*role))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn style(role: Role) -> Style {
    match role {
        Role::Plain => Style::new(),
        Role::Heading => Style::new().bold(),
        Role::Danger => AnsiColor::Red.on_default().bold(),
        Role::Add => AnsiColor::Green.on_default(),
        Role::Remove => AnsiColor::Red.on_default(),
        Role::Update => AnsiColor::Yellow.on_default(),
        Role::LikelyNoise => AnsiColor::Cyan.on_default(),
        Role::Noise => AnsiColor::Green.on_default(),
        Role::Changed | Role::Match => Style::new().bold().underline(),
    }
}
