//! `Y`: what else there is to copy from a row.

use super::state::State;
use crate::layout::Line;
use crate::layout::detail::{self, Options};
use crate::layout::markdown::{Language, diff_line, fenced};
use crate::layout::row::Row;
use crate::review::fix::{project_rule, shell_word, waiver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyItem {
    Address,
    Target,
    Rule,
    Waiver,
    Markdown,
}

pub const MENU: [(char, CopyItem); 5] = [
    ('a', CopyItem::Address),
    ('t', CopyItem::Target),
    ('r', CopyItem::Rule),
    ('w', CopyItem::Waiver),
    ('m', CopyItem::Markdown),
];

impl CopyItem {
    pub fn name(self) -> &'static str {
        match self {
            Self::Address => "the address",
            Self::Target => "a -target flag",
            Self::Rule => "a project rule that folds it",
            Self::Waiver => "a waiver for its risks",
            Self::Markdown => "the detail as Markdown",
        }
    }

    /// Of the selected row. Where that is a shared edit, no one resource is shown.
    pub fn text(self, state: &State) -> Option<String> {
        let (review, members, shown) = (state.review, state.members(), state.resource());
        let address = |&member: &usize| &review.resources[member].entry.address;
        match self {
            Self::Address => Some(Line::plain(address(&shown?).as_str()).to_string()),
            Self::Target => {
                let flag =
                    |member| Some(format!("-target={}", shell_word(&address(member).to_hcl()?)?));
                Some(members.iter().map(flag).collect::<Option<Vec<_>>>()?.join(" "))
            }
            Self::Rule => project_rule(&review.resources[shown?]),
            Self::Waiver => waiver(&review.resources[shown?]),
            Self::Markdown => {
                let options = Options { is_report: true, ..Options::default() };
                let detail = match state.shared_edits() {
                    Some(item) => detail::shared::lines(review, item, options),
                    None => detail::lines(review, members, shown?, options),
                };
                let mut lines = vec![diff_line(&Row::title_of(review, members))];
                lines.extend(detail.into_iter().map(|line| diff_line(&line.indented(4))));
                Some(fenced(Language::Diff, &lines))
            }
        }
    }
}
