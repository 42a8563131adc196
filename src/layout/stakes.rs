//! The rows that destroy or have a risk, with every member and every risk named.

use super::Line;
use super::row::{Row, action_sign, name_of, risks, signed_name};
use crate::review::Review;
use crate::review::outline::Item;

pub fn row(review: &Review, item: &Item) -> Vec<Line> {
    let first = &review.resources[item.members[0]];
    let mut lines = vec![Row::of_item(review, item).on_one_line(0)];
    for &member in &item.members {
        let resource = &review.resources[member];
        if item.members.len() > 1 {
            lines.push(
                action_sign(&resource.entry.action).and("     ").and(name_of(review, member)),
            );
        }
        lines.extend(risks::beyond_row(first, resource).map(|phrase| phrase.indented(8)));
    }
    lines
}

/// Only its action, its name and its risks.
pub fn in_brief(review: &Review, index: usize) -> Line {
    let phrases = review.resources[index].risks().iter().map(risks::phrase);
    phrases.fold(signed_name(review, index), |line, phrase| line.and("  ").then(phrase))
}
