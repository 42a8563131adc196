//! A rename as one line, however many resources it destroys and creates.

use std::collections::BTreeMap;

use super::row::{action_sign, compared, full_name, name_of, risks, signed_name};
use super::{Line, Role, Sign, counted, some_of};
use crate::plan::Action;
use crate::review::fix::Renaming;
use crate::review::{Rename, Review};

const MAX_NAMED: usize = 24;
const MAX_ATTRIBUTES: usize = 8;

/// The line, and one for each pair whose arguments differ.
pub fn row(review: &Review, renaming: &Renaming) -> Vec<Line> {
    let Renaming { unit, from, to, deletes, .. } = renaming;
    let old_name = full_name(review.unit_name(*unit), from, None);
    let mut line = action_sign(&Action::Delete).and(" ").with(Role::Heading, old_name);
    let compared = deletes.iter().filter_map(|&at| review.resources[at].compared.as_deref());
    if let Some(tag) = compared.filter_map(compared::tag).next() {
        line = line.and("  ").with(Role::Heading, tag);
    }
    if deletes.len() > 1 {
        line = line.and(format!("  ({})", counted(deletes.len(), "resource")));
    }
    line = line.and(format!("  looks renamed to {to}"));
    for (phrase, count) in risk_counts(review, deletes) {
        let count = if count > 1 { format!(" x{count}") } else { String::new() };
        line = line.and("  ").with(Role::Danger, phrase).and(count);
    }
    let differences = deletes.iter().filter_map(|&delete| difference(review, delete));
    [line].into_iter().chain(differences).collect()
}

fn risk_counts(review: &Review, deletes: &[usize]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for risk in deletes.iter().flat_map(|&delete| review.resources[delete].risks()) {
        *counts.entry(risks::phrase(risk).to_string()).or_default() += 1;
    }
    counts
}

fn difference(review: &Review, delete: usize) -> Option<Line> {
    let Some(Rename::To { differs, .. }) = &review.resources[delete].rename else { return None };
    let line = Line::signed(Role::Update, Sign::Updated).and("     ").and(name_of(review, delete));
    (!differs.is_empty()).then(|| line.and("  differs in ").and(some_of(differs, MAX_ATTRIBUTES)))
}

pub fn moved_block(review: &Review, renaming: &Renaming) -> Vec<Line> {
    let unit = review.unit_name(renaming.unit).map(|name| Line::plain(format!("# {name}")));
    unit.into_iter().chain(renaming.block.lines().map(Line::plain)).collect()
}

/// The destroyed resources, unless the row has named the only one.
pub fn members(review: &Review, renaming: &Renaming) -> Vec<Line> {
    let Renaming { from, deletes, .. } = renaming;
    if deletes.iter().all(|&delete| review.resources[delete].entry.address.as_str() == from) {
        return Vec::new();
    }
    let (named, rest) = deletes.split_at(deletes.len().min(MAX_NAMED));
    let line = |&delete: &usize| signed_name(review, delete);
    let more = (!rest.is_empty()).then(|| Line::plain(format!("and {} more", rest.len())));
    named.iter().map(line).chain(more).collect()
}
