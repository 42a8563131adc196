//! A pull-request comment. All text from a plan is inside code blocks.
//!
//! A comment has a size limit, so its parts are taken in order of importance until it is full.

use std::io::{self, Write};

use super::{asides, in_full, on_one_line};
use crate::layout::markdown::{diff_line, fence_length, fenced};
use crate::layout::row::{Row, action_sign, name_of};
use crate::layout::{Line, counted, summary};
use crate::noise::Verdict;
use crate::review::gate::Outcome;
use crate::review::{Group, Review, Severity};

/// GitHub's limit on a comment.
pub const MAX_SIZE: usize = 65_536;
pub const MIN_SIZE: usize = 600;
/// Kept free for saying what is left out.
const NOTICE_SIZE: usize = 230;
/// No one warning may crowd out what is destroyed.
const MAX_BANNER: usize = 400;

/// Some items under one heading, in one code block.
struct Section<'a> {
    heading: &'static str,
    noun: &'static str,
    is_collapsed: bool,
    items: Box<dyn Iterator<Item = Vec<Line>> + 'a>,
    /// Its place when the sections are filled: the lowest goes first.
    rank: u8,
}

pub fn write(
    review: &Review,
    gate: Option<&Outcome>,
    max_size: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let head = head(review, gate);
    let mut room = max_size.saturating_sub(size(&head) + NOTICE_SIZE);
    let mut sections: Vec<_> = sections(review, gate).into_iter().enumerate().collect();
    sections.sort_by_key(|(_, section)| section.rank);
    let (mut filled, mut left_out) = (Vec::new(), Vec::new());
    for (position, section) in sections {
        // Nothing may take room that a destroyed address lacked.
        let is_vital = section.rank <= 1;
        let (noun, (text, missing)) = (section.noun, section.fill(room));
        room = if is_vital && missing > 0 { 0 } else { room - size(&text) };
        filled.push((position, text));
        left_out.extend((missing > 0).then(|| counted(missing, noun)));
    }
    filled.sort();
    write!(out, "{head}")?;
    filled.iter().try_for_each(|(_, text)| write!(out, "{text}"))?;
    if !left_out.is_empty() {
        let list = Line::plain(left_out.join(", ")).clipped(NOTICE_SIZE - 80);
        writeln!(
            out,
            "\n**Left out to fit the size limit:** {list}. The text report has everything."
        )?;
    }
    Ok(())
}

/// In UTF-16 units, which is never fewer than characters.
fn size(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Only counts and fixed words, so none of it needs escaping.
fn head(review: &Review, gate: Option<&Outcome>) -> String {
    let headline =
        summary::headline(review).to_string().replace("   |   ", "; ").replace("   ", ", ");
    let gate = match gate {
        Some(Outcome::Tripped(_)) => " **The gate tripped.**",
        Some(Outcome::Undecided) => " **The gate failed.**",
        Some(Outcome::Passed { .. }) | None => "",
    };
    let clear = summary::all_clear(review).map(|line| format!(" {line}")).unwrap_or_default();
    format!("### tfsift: {headline}\n\n{}.{clear}{gate}\n", summary::totals(review))
}

fn sections<'a>(review: &'a Review, gate: Option<&'a Outcome>) -> Vec<Section<'a>> {
    let of = move |verdict| review.groups.iter().filter(move |group| group.verdict == verdict);
    let row = move |group: &Group| vec![on_one_line(Row::of(review, &group.members), 0)];
    let full = move |group: &Group| [in_full(review, group), vec![Line::default()]].concat();
    let banners = move |is_error| {
        let warnings =
            review.warnings.iter().filter(move |it| (it.severity == Severity::Error) == is_error);
        warnings.map(|warning| vec![summary::banner(warning).clipped(MAX_BANNER)])
    };
    let members = review.groups.iter().flat_map(|group| &group.members);
    let destroyed = members
        .filter(|&&member| review.resources[member].entry.action.is_destructive())
        .map(|&member| {
            vec![
                action_sign(&review.resources[member].entry.action)
                    .and(" ")
                    .and(name_of(review, member)),
            ]
        });
    let verdict =
        gate.into_iter().flat_map(|outcome| summary::gate(review, outcome)).map(|line| vec![line]);
    let noise = of(Verdict::LikelyNoise).chain(of(Verdict::Noise));
    let section = |rank, heading, noun, is_collapsed, items| Section {
        heading,
        noun,
        is_collapsed,
        items,
        rank,
    };
    vec![
        section(2, "Errors", "error", false, Box::new(banners(true))),
        section(3, "Warnings", "warning", false, Box::new(banners(false))),
        section(4, "Gate", "line on the gate", false, Box::new(verdict)),
        section(
            1,
            "Destroyed or replaced",
            "destroyed or replaced resource",
            false,
            Box::new(destroyed),
        ),
        section(5, "Real", "real row", false, Box::new(of(Verdict::Real).map(row))),
        section(
            6,
            "Likely noise",
            "likely-noise row",
            false,
            Box::new(of(Verdict::LikelyNoise).map(row)),
        ),
        section(8, "Noise", "noise row", false, Box::new(of(Verdict::Noise).map(row))),
        section(
            7,
            "Real changes in full",
            "real detail",
            true,
            Box::new(of(Verdict::Real).map(full)),
        ),
        section(10, "Why the rest is noise", "noise detail", true, Box::new(noise.map(full))),
        section(
            9,
            "Outputs, drift and unchanged units",
            "other section",
            true,
            Box::new(asides(review).into_iter()),
        ),
    ]
}

impl Section<'_> {
    /// Its text in at most `room`, and how many items did not fit.
    fn fill(self, room: usize) -> (String, usize) {
        let (open, close) = match self.is_collapsed {
            true => {
                (format!("\n<details><summary>{}</summary>\n\n", self.heading), "\n</details>\n")
            }
            false => (format!("\n**{}**\n\n", self.heading), ""),
        };
        let (mut lines, mut missing) = (Vec::new(), 0);
        let (mut used, mut fence) = (size(&open) + close.len() + "diff\n\n".len(), 3);
        for item in self.items {
            let item: Vec<String> = item.iter().map(diff_line).collect();
            let longer = item.iter().map(|line| fence_length(line)).fold(fence, usize::max);
            let grown = used + item.iter().map(|line| size(line) + 1).sum::<usize>();
            if grown + 2 * longer <= room {
                (used, fence) = (grown, longer);
                lines.extend(item);
            } else {
                missing += 1;
            }
        }
        lines.pop_if(|last| last.is_empty());
        (
            if lines.is_empty() {
                String::new()
            } else {
                format!("{open}{}{close}", fenced(&lines))
            },
            missing,
        )
    }
}
