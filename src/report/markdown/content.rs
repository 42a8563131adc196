//! What a comment says of a review. Each change is in one open section, and has its detail folded.

use super::section::Heading::{Folded, Lead, Open};
use super::section::{Part, Section};
use super::{head, units};
use crate::layout::markdown::Language;
use crate::layout::row::Row;
use crate::layout::{Line, Role, against, rename, stakes, summary};
use crate::noise::Verdict;
use crate::report::{by_unit, in_full, outputs_and_drift, unseen_observed};
use crate::review::fix::Renames;
use crate::review::gate::Outcome;
use crate::review::outline::Item;
use crate::review::{Review, Severity};

/// No one warning may crowd out the others.
const MAX_BANNER: usize = 400;
const MAX_ERROR: usize = 1200;

/// In reading order.
pub fn sections<'a>(review: &'a Review, gate: Option<&Outcome>) -> Vec<Section<'a>> {
    let renames = review.renames();
    let items = review.outline().items.iter();
    let items: Vec<&Item> = items.filter(|item| !renames.stand_for(review, item)).collect();
    let content = Content { review, items };

    let summary = head::summary(review, gate).into_iter().map(|text| vec![text, String::new()]);
    let mut sections = vec![Section::new(Part::Summary, Lead(""), None, summary)];
    sections.extend(content.problems());
    sections.push(content.at_stake(&renames));
    sections.extend(content.renames(&renames));
    sections.extend(content.rows(&renames));
    sections.extend(content.details());
    sections
}

pub fn refusal(reason: &str) -> Section<'static> {
    Section::of_paragraphs(Part::Errors, Lead(""), [error(reason)].into_iter())
}

/// One line for each sentence, since a code block does not wrap.
fn error(text: &str) -> Vec<Line> {
    let text = Line::plain(text).clipped(MAX_ERROR).to_string();
    let mut sentences = text.split_inclusive(". ");
    let first = Line::labelled(Role::Danger, "ERROR", sentences.next().unwrap_or_default());
    let rest = sentences.map(|sentence| Line::plain(sentence).indented("  ERROR   ".len()));
    [first].into_iter().chain(rest).collect()
}

fn one(line: String) -> Vec<String> {
    vec![line]
}

struct Content<'a> {
    review: &'a Review,
    /// The rows that no rename stands for.
    items: Vec<&'a Item>,
}

impl<'a> Content<'a> {
    fn items(&self, test: impl Fn(&Item) -> bool) -> std::vec::IntoIter<&'a Item> {
        Vec::from_iter(self.items.iter().copied().filter(|item| test(item))).into_iter()
    }

    fn problems(&self) -> [Section<'a>; 2] {
        let errors =
            self.review.warnings.iter().filter(|warning| warning.severity == Severity::Error);
        [
            Section::of_paragraphs(
                Part::Errors,
                Open("Errors"),
                errors.map(|warning| error(&warning.text)),
            ),
            self.banners("Warnings", &[Severity::Warning, Severity::FailedCheck]),
        ]
    }

    fn banners(&self, heading: &'static str, severities: &'static [Severity]) -> Section<'a> {
        let warnings =
            self.review.warnings.iter().filter(|warning| severities.contains(&warning.severity));
        let banners = warnings.map(|warning| summary::banner(warning).clipped(MAX_BANNER));
        Section::of_lines(Part::Warnings, Open(heading), banners)
    }

    /// Whether or not the earlier plan had them.
    fn at_stake(&self, renames: &Renames) -> Section<'a> {
        let (review, items) = (self.review, self.items(|item| item.is_at_stake));
        let heading = if renames.all.is_empty() {
            "Destroyed, replaced or risky"
        } else {
            "Destroyed, replaced or risky, beside the renames"
        };
        let rows = items.clone().map(move |item| stakes::row(review, item));
        let members = items.flat_map(|item| &item.members);
        Section::of_paragraphs(Part::AtStake, Open(heading), rows)
            .or_in_brief(members.map(move |&member| stakes::in_brief(review, member)))
    }

    fn renames(&self, renames: &Renames) -> [Section<'a>; 3] {
        let each = |lines: fn(&Review, &_) -> Vec<Line>| {
            Vec::from_iter(renames.all.iter().map(|renaming| lines(self.review, renaming)))
                .into_iter()
        };
        let blocks = each(rename::moved_block)
            .map(|lines| lines.iter().map(Line::to_string).chain([String::new()]).collect());
        let lead = Lead("To keep the objects, add this to the root module:\n\n");
        [
            Section::of_paragraphs(Part::Renames, Open("Destroyed by a rename"), each(rename::row)),
            Section::new(Part::MovedBlocks, lead, Some(Language::Hcl), blocks),
            Section::of_paragraphs(Part::Renamed, Folded("What is renamed"), each(rename::members)),
        ]
    }

    fn rows(&self, renames: &Renames) -> [Section<'a>; 8] {
        let review = self.review;
        let rows = |test: &dyn Fn(&Item) -> bool| {
            let items = self.items(|item| !item.is_at_stake && test(item));
            items.map(move |item| Row::of_item(review, item).on_one_line(0))
        };
        let unseen = |verdict| rows(&|item| item.verdict == verdict && !item.is_seen);
        let has_stakes = self.items.iter().any(|item| item.is_at_stake);
        let real = match review.comparison {
            Some(_) => "Real, and new or changed since the earlier plan",
            None if has_stakes || !renames.all.is_empty() => "Other real changes",
            None => "Real",
        };
        // A plan that failed may have stopped before it reached them.
        let gone = against::gone_lines(review).into_iter().filter(|_| !review.has_errored());
        let units = units::rows(review).into_iter().map(one);
        [
            Section::of_lines(Part::Real, Open(real), unseen(Verdict::Real)),
            Section::of_lines(Part::Gone, Open("Gone since the earlier plan"), gone),
            Section::of_lines(
                Part::UnseenAsides,
                Open("Outputs and state"),
                unseen_observed(review),
            ),
            Section::new(Part::Units, Lead(units::HEADER), None, units),
            Section::of_lines(
                Part::LikelyNoise,
                Open("Likely noise"),
                unseen(Verdict::LikelyNoise),
            ),
            Section::of_lines(Part::Noise, Open("Noise"), unseen(Verdict::Noise)),
            self.banners("Notes", &[Severity::Note]),
            Section::of_lines(Part::Seen, Folded("Already seen"), rows(&|item| item.is_seen)),
        ]
    }

    fn details(&self) -> [Section<'a>; 4] {
        let review = self.review;
        let details = |test: fn(Verdict) -> bool| {
            let items = self.items(|item| !item.is_seen && test(item.verdict));
            let details = items.flat_map(move |item| in_full(review, item));
            details.map(|lines| [lines, vec![Line::default()]].concat())
        };
        let (real, noise) = (
            details(|verdict| verdict == Verdict::Real),
            details(|verdict| verdict != Verdict::Real),
        );
        let table = by_unit(review).into_iter();
        let observed = outputs_and_drift(review).into_iter().flatten();
        [
            Section::of_paragraphs(Part::RealInFull, Folded("Real changes in full"), real),
            Section::of_paragraphs(Part::ByUnit, Folded("Which units make each change"), table),
            Section::of_paragraphs(Part::NoiseInFull, Folded("Why the rest is noise"), noise),
            Section::of_lines(Part::Asides, Folded("Outputs and drift"), observed),
        ]
    }
}
