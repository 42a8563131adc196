//! A pull-request comment. All text from a plan is inside code blocks.
//!
//! A comment has a size limit, so its parts are taken in order of importance until it is full.

use std::io::{self, Write};

use super::{asides, by_unit, earlier, in_full, unseen_asides};
use crate::layout::markdown::{diff_line, fence_length, fenced};
use crate::layout::row::{Row, action_sign, name_of};
use crate::layout::{Line, against, counted, risk, summary};
use crate::noise::Verdict;
use crate::review::gate::Outcome;
use crate::review::outline::Item;
use crate::review::{Review, Severity};

/// GitHub's limit on a comment.
pub const MAX_SIZE: usize = 65_536;
pub const MIN_SIZE: usize = 600;
/// Kept free for saying what is left out.
const NOTICE_SIZE: usize = 230;
/// No one warning may crowd out the others.
const MAX_BANNER: usize = 400;

/// The parts of a comment, the most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Destroyed,
    Risks,
    Errors,
    Warnings,
    Gate,
    Real,
    Gone,
    UnseenAsides,
    LikelyNoise,
    RealInFull,
    ByUnit,
    Noise,
    Seen,
    Asides,
    NoiseInFull,
}

impl Part {
    /// Its heading, and what one of its items is called.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Destroyed => ("Destroyed or replaced", "destroyed or replaced resource"),
            Self::Risks => ("Risks", "risk"),
            Self::Errors => ("Errors", "error"),
            Self::Warnings => ("Warnings", "warning"),
            Self::Gate => ("Gate", "gate line"),
            Self::Real => ("Real", "real row"),
            Self::Gone => ("Gone since the earlier plan", "gone change"),
            Self::UnseenAsides => ("Outputs and state", "output"),
            Self::Seen => ("Already seen", "seen row"),
            Self::LikelyNoise => ("Likely noise", "likely-noise row"),
            Self::RealInFull => ("Real changes in full", "real detail"),
            Self::ByUnit => ("By unit", "table"),
            Self::Noise => ("Noise", "noise row"),
            Self::Asides => ("Outputs, drift and unchanged units", "other line"),
            Self::NoiseInFull => ("Why the rest is noise", "noise detail"),
        }
    }
}

/// Some items under one heading, in one code block.
struct Section<'a> {
    part: Part,
    items: Box<dyn Iterator<Item = Vec<Line>> + 'a>,
}

pub fn write(
    review: &Review,
    gate: Option<&Outcome>,
    max_size: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let head = head(review, gate);
    let stand_in = earlier::marker_without_room();
    let mut room = max_size.saturating_sub(size(&head) + size(&stand_in) + NOTICE_SIZE);
    let fingerprints = earlier::marker(&review.snapshot())?;
    let mut marker = None;
    let mut sections: Vec<_> = sections(review, gate).into_iter().enumerate().collect();
    sections.sort_by_key(|(_, section)| section.part);
    let (mut filled, mut left_out) = (Vec::new(), Vec::new());
    for (position, section) in sections {
        // The rows come before the fingerprints, which are of no use in part, and the details after.
        if section.part >= Part::RealInFull && marker.is_none() {
            let fits = size(&fingerprints) <= room;
            room -= if fits { size(&fingerprints) } else { 0 };
            left_out.extend((!fits).then(|| "the fingerprints".into()));
            marker = Some(if fits { &fingerprints } else { &stand_in });
        }
        let (part, (text, missing)) = (section.part, section.fill(room));
        // Nothing may take room that a destroyed address or a risk lacked.
        room = if part <= Part::Risks && missing > 0 { 0 } else { room - size(&text) };
        filled.push((position, text));
        left_out.extend((missing > 0).then(|| counted(missing, part.names().1)));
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
    write!(out, "{}", marker.unwrap_or(&stand_in))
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
    let compared = review.comparison.as_ref().map(|comparison| {
        format!("\n**Against the earlier plan:** {}.\n", against::counts(review, comparison))
    });
    let (totals, compared) = (summary::totals(review), compared.unwrap_or_default());
    format!("{}{headline}\n\n{totals}.{clear}{gate}\n{compared}", earlier::HEADING)
}

/// In reading order.
fn sections<'a>(review: &'a Review, gate: Option<&'a Outcome>) -> Vec<Section<'a>> {
    let of = move |verdict| review.items_of(verdict);
    let gone = against::gone_lines(review).into_iter();
    let row = move |item: &Item| vec![Row::of_item(review, item).on_one_line(0)];
    let full = move |item: &Item| {
        in_full(review, item).into_iter().map(|lines| [lines, vec![Line::default()]].concat())
    };
    let banners = move |is_error| {
        let warnings =
            review.warnings.iter().filter(move |it| (it.severity == Severity::Error) == is_error);
        warnings.map(|warning| vec![summary::banner(warning).clipped(MAX_BANNER)])
    };
    let destroyed = review.in_reading_order().filter_map(|member| {
        let action = &review.resources[member].entry.action;
        let line = || action_sign(action).and(" ").and(name_of(review, member));
        action.is_destructive().then(|| vec![line()])
    });
    let verdict =
        gate.into_iter().flat_map(|outcome| summary::gate(review, outcome)).map(|line| vec![line]);
    let noise = of(Verdict::LikelyNoise).chain(of(Verdict::Noise));
    vec![
        Section::new(Part::Errors, banners(true)),
        Section::new(Part::Warnings, banners(false)),
        Section::new(Part::Gate, verdict),
        Section::new(Part::Risks, risk::each(review).map(|line| vec![line])),
        Section::new(Part::Destroyed, destroyed),
        Section::new(Part::Real, of(Verdict::Real).map(row)),
        Section::new(Part::ByUnit, by_unit(review).into_iter()),
        Section::new(Part::LikelyNoise, of(Verdict::LikelyNoise).map(row)),
        Section::new(Part::Noise, of(Verdict::Noise).map(row)),
        Section::new(Part::UnseenAsides, unseen_asides(review).map(|line| vec![line])),
        Section::new(Part::Gone, gone.map(|line| vec![line.indented(2)])),
        Section::new(Part::Seen, review.seen_items().map(row)),
        Section::new(Part::RealInFull, of(Verdict::Real).flat_map(full)),
        Section::new(Part::NoiseInFull, noise.flat_map(full)),
        Section::new(Part::Asides, asides(review).into_iter().flatten().map(|line| vec![line])),
    ]
}

impl<'a> Section<'a> {
    fn new(part: Part, items: impl Iterator<Item = Vec<Line>> + 'a) -> Self {
        Self { part, items: Box::new(items) }
    }

    /// Its text in at most `room`, and how many items did not fit.
    fn fill(self, room: usize) -> (String, usize) {
        let (heading, _) = self.part.names();
        let (open, close) = match self.part {
            Part::Seen | Part::RealInFull | Part::NoiseInFull | Part::Asides => {
                (format!("\n<details><summary>{heading}</summary>\n\n"), "\n</details>\n")
            }
            _ => (format!("\n**{heading}**\n\n"), ""),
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
        if lines.is_empty() {
            return (String::new(), missing);
        }
        (format!("{open}{}{close}", fenced(&lines)), missing)
    }
}
