//! The detail of some edits that many resources make.

use super::changes::{Listing, also_in};
use super::{Options, folding};
use crate::layout::row::name_of;
use crate::layout::{Line, Role, counted, some_of};
use crate::noise::{Judged, Kind};
use crate::review::Review;
use crate::review::outline::{Item, Scope};

pub fn lines(review: &Review, item: &Item, options: Options) -> Vec<Line> {
    let (first, outline) = (&review.resources[item.members[0]], review.outline());
    let (alone, with_more): (Vec<usize>, Vec<usize>) =
        item.members.iter().partition(|&&member| outline.items_of(member).len() == 1);
    let more = match with_more.len() {
        0 => String::new(),
        count => format!("; {count} also in other rows"),
    };
    let text = format!("in place, the same in {}{more}", counted(item.members.len(), "resource"));
    let mut lines = vec![Line::aligned_label(Role::Heading, "UPDATE", text)];

    let copies = review.copies(first);
    let changes = review.changes_in(Scope::Item(item.index), item.members[0]);
    let shown: Vec<_> =
        changes.filter(|(index, judged)| judged.is_real() && !copies.has(*index)).collect();
    let (listing, also) = (Listing::of(&shown, options), also_in(&first.changes, &copies));
    for (index, judged) in shown {
        lines.extend(listing.change(index, judged, also.get(&index).cloned().unwrap_or_default()));
    }
    let without_own_row = item.members.iter().filter(|&&member| outline.own_item(member).is_none());
    let beside = without_own_row.flat_map(|&member| &review.resources[member].changes);
    lines.extend(folding::lines(beside.filter(|judged| !judged.is_real()).collect()));

    let names = |members: &[usize]| {
        some_of(members.iter().map(|&member| name_of(review, member)), usize::MAX)
    };
    for (label, members) in [("ONLY THIS", alone), ("WITH MORE", with_more)] {
        if !members.is_empty() {
            lines.push(Line::aligned_label(Role::Heading, label, names(&members)));
        }
    }
    lines
}

/// Whether the details of its shared edits leave nothing to say of a resource that has no other row.
pub fn tells_all_of(review: &Review, index: usize) -> bool {
    let resource = &review.resources[index];
    let is_covered = |judged: &Judged| {
        judged.is_real() || judged.kind() == Some(Kind::Computed) && judged.rule().is_none()
    };
    resource.changes.iter().all(is_covered)
        && resource.assessment.waived.is_empty()
        && !resource.has_unpaired
        && resource.changes.iter().all(|judged| judged.text_depth.is_none())
}
