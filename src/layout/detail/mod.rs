//! The detail of one resource: its action, its changes, the evidence and the fixes. The resource
//! may stand for the other members of its row.

mod changes;
mod compared;
mod context;
mod folding;
pub mod shared;
mod variation;

use super::row::name_of;
use super::text_diff::Reformatting;
use super::{Line, Role, explanation, fix, some_of};
use crate::diff::Change;
use crate::noise::Verdict;
use crate::plan::Action;
use crate::review::fix::Fix;
use crate::review::{Copies, Observed, Resource, Review};
use crate::value::secret::Reveal;
use changes::{Listing, column, edit_lines};
use compared::then_and_now;
use folding::Folding;

/// A row that destroys or has a risk lists this many members below it. Past that its detail does.
pub const MAX_LISTED_MEMBERS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Noise inside a real resource is folded to one line.
    #[default]
    Changes,
    /// Nothing is folded, and unchanged values are shown.
    Context,
    /// The whole object, before and after.
    Raw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub depth: Depth,
    /// The fix that the user has asked for, if any.
    pub fix: Option<usize>,
    /// The one change whose secrets are shown.
    pub reveal: Option<(usize, Reveal)>,
    /// A report cannot walk the members of a row, so it lists each one's own values.
    pub is_report: bool,
}

impl Options {
    fn reformatting(self) -> Reformatting {
        match self.depth {
            Depth::Changes => Reformatting::Folded,
            Depth::Context | Depth::Raw => Reformatting::Shown,
        }
    }
}

/// `shown` is one of `members`, which are of one row.
pub fn lines(review: &Review, members: &[usize], shown: usize, options: Options) -> Vec<Line> {
    let resource = &review.resources[shown];
    if options.depth == Depth::Raw {
        return context::raw(&resource.entry);
    }
    let folding = Folding::of(resource, options);
    let detail = ResourceDetail { review, index: shown, resource, members, options, folding };
    let mut lines = then_and_now(review, resource.compared.as_deref());
    lines.extend(explanation::action(review, resource));
    lines.extend(detail.triggers());
    lines.extend(explanation::relations(review, shown));
    lines.extend(detail.members());
    lines.extend(variation::lines(review, members, shown, options));
    lines.extend(detail.changes());
    let explained = resource
        .changes
        .iter()
        .enumerate()
        .filter(|(index, judged)| !detail.folding.is_folded(*index, judged));
    let alike =
        members.iter().filter(|&&member| review.resources[member].group == resource.group).count();
    let evidence = explanation::evidence(explained.map(|(_, judged)| judged), alike);
    let mut fixes = detail.fixes(review.fixes(shown));
    if !fixes.is_empty() {
        fixes.extend(detail.owner_of(review.fixes(shown)));
    }
    for part in [evidence, fixes] {
        if !part.is_empty() && !options.is_report {
            lines.push(Line::default());
        }
        lines.extend(part);
    }
    lines
}

/// The detail of a drifted object or of an output.
pub fn observed(review: &Review, observed: &Observed, options: Options) -> Vec<Line> {
    if options.depth == Depth::Raw {
        return context::raw(&observed.entry);
    }
    let (changes, is_folding) = (&observed.changes, options.depth == Depth::Changes);
    let copies = if is_folding { review.copies_in(observed) } else { Copies::default() };
    let folds_noise = is_folding && observed.verdict() == Verdict::Real;
    let originals = changes.iter().enumerate().filter(|(index, _)| !copies.has(*index));
    let (folded, shown): (Vec<_>, Vec<_>) =
        originals.partition(|(_, judged)| folds_noise && !judged.is_real());
    let (listing, also) = (Listing::of(&shown, options), changes::also_in(changes, &copies));
    let mut lines = Vec::new();
    for &(index, judged) in &shown {
        lines.extend(listing.change(index, judged, also.get(&index).cloned().unwrap_or_default()));
    }
    lines.extend(folding::lines(folded.into_iter().map(|(_, judged)| judged).collect()));
    let evidence = explanation::evidence(shown.into_iter().map(|(_, judged)| judged), 1);
    if let [_heading, findings @ ..] = evidence.as_slice() {
        lines.push(Line::aligned_label(
            Role::Heading,
            "EVIDENCE",
            "of the update that would undo it",
        ));
        lines.extend_from_slice(findings);
    }
    lines.extend(
        then_and_now(review, observed.compared.as_deref()).into_iter().map(|line| line.indented(4)),
    );
    lines
}

/// Changes that have no verdict.
pub fn unjudged(changes: &[Change], options: Options) -> Vec<Line> {
    let column = column(changes.iter().map(|change| &change.path));
    let lines = changes.iter().enumerate().flat_map(|(index, Change { path, edit })| {
        edit_lines(Line::plain("  "), path, edit, column, Some(index), options, Line::default())
    });
    lines.collect()
}

struct ResourceDetail<'a> {
    review: &'a Review,
    index: usize,
    resource: &'a Resource,
    members: &'a [usize],
    options: Options,
    folding: Folding<'a>,
}

impl ResourceDetail<'_> {
    fn others(&self) -> impl Iterator<Item = (usize, &Resource)> {
        let all = self.members.iter().map(|&member| (member, &self.review.resources[member]));
        all.filter(|(_, other)| !std::ptr::eq(*other, self.resource))
    }

    /// A real update is usually intended, so a long fix, or one that cures nothing, is not spelt
    /// out until the user asks.
    fn fixes(&self, fixes: &[Fix]) -> Vec<Line> {
        let Some(first) = fixes.first() else { return Vec::new() };
        let is_meant = self.resource.entry.action == Action::Update
            && self.resource.verdict() == Verdict::Real;
        let has_no_cure = is_meant && !first.aim.is_cure();
        let is_long = first.text().is_some_and(|text| text.lines().count() > fix::SHORT);
        match self.options {
            Options { fix: chosen @ Some(_), .. } => fix::lines(fixes, chosen),
            Options { is_report: true, .. } if has_no_cure => Vec::new(),
            Options { is_report, .. } if has_no_cure || is_meant && is_long && is_report => {
                fix::lines(fixes, None)
            }
            _ => fix::lines(fixes, Some(0)),
        }
    }

    /// Says whose the fixes are, where a row spans several blocks: a fix holds the values of only
    /// one.
    fn owner_of(&self, fixes: &[Fix]) -> Option<Line> {
        let texts = |fixes: &[Fix]| fixes.first().and_then(Fix::text).map(String::from);
        let (last, _) = self.others().last()?;
        if texts(self.review.fixes(last)) == texts(fixes) {
            return None;
        }
        let address = &self.resource.entry.address;
        Some(Line::plain(format!("  These are for {address}. Others in this row have their own.")))
    }

    /// A row that destroys or has a risk names every member, as a report does for every real row.
    fn members(&self) -> Vec<Line> {
        const MAX_NOISE_NAMED: usize = 5;
        let is_real = self.resource.verdict() == Verdict::Real;
        let is_in_tree = self.members.len() <= MAX_LISTED_MEMBERS || !self.resource.is_at_stake();
        if self.members.len() == 1 || !self.options.is_report && is_in_tree {
            return Vec::new();
        }
        let name = |&member: &usize| match &self.review.resources[member].entry.moved_from {
            Some(from) => format!("{} (from {from})", name_of(self.review, member)),
            None => name_of(self.review, member),
        };
        let most = if is_real { usize::MAX } else { MAX_NOISE_NAMED };
        let names = some_of(self.members.iter().map(name), most);
        vec![Line::labelled(Role::Heading, &format!("ALL {}", self.members.len()), names)]
    }
}
