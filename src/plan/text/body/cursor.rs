//! Steps through a resource's lines, and past the commas and comments at their ends.

use super::BodyParser;
use crate::plan::Completeness;
use crate::plan::text::abridgement;
use crate::plan::text::header::Header;
use crate::plan::text::landmark::Landmark;
use crate::plan::text::line::PlanLine;
use crate::plan::text::token::{self, Comment};
use crate::value::Path;

/// Each hidden element of a list gets a placeholder, which keeps the indexes of the rest right.
/// Only this many are allowed for each line read, so that a false count cannot exhaust memory.
const HIDDEN_PER_LINE: usize = 32;

/// What comes next between two brackets.
pub(super) enum BracketItem<'a> {
    Member(PlanLine<'a>),
    Comment(Comment),
    /// The author left out some lines here.
    Gap,
    /// What follows the closing bracket.
    End(&'a str),
}

impl<'a> BodyParser<'a, '_> {
    /// `opening` is the line of the bracket that `closer` closes.
    pub(super) fn next_item(&mut self, closer: char, opening: PlanLine) -> BracketItem<'a> {
        while !self.is_cut() && !self.is_interrupted() {
            let line = self.take_line();
            if let Some(rest) = line.body.strip_prefix(closer) {
                return BracketItem::End(rest);
            } else if let Some(rest) = self.after_masked_closer(opening) {
                return BracketItem::End(rest);
            } else if let Some(comment) = Comment::of(&line) {
                return BracketItem::Comment(comment);
            } else if abridgement::is_gap(&line) {
                self.found.completeness = self.found.completeness.max(Completeness::Abridged);
                return BracketItem::Gap;
            } else if line.comment().is_none() && (line.sign.is_none() || line.is_edit()) {
                return BracketItem::Member(line);
            }
            self.leave_unread();
        }
        self.found.completeness = Completeness::Cut;
        BracketItem::End("")
    }

    pub(super) fn is_cut(&self) -> bool {
        self.found.completeness == Completeness::Cut
    }

    /// Whether the text ends here, or goes on with something that no resource holds.
    fn is_interrupted(&mut self) -> bool {
        let Some(line) = self.lines.peek_filled() else { return true };
        let mut below = self.lines.clone();
        below.next();
        Landmark::of(&line).is_some_and(|landmark| landmark.interrupts())
            || Header::without_hash(&line, below).is_some()
    }

    pub(super) fn take_line(&mut self) -> PlanLine<'a> {
        if let Some(line) = self.lines.next() {
            self.line = self.damage.repaired(line);
        }
        self.spare_elements += HIDDEN_PER_LINE;
        self.line
    }

    /// Takes the commas and comments that can follow any part of a value.
    pub(super) fn skip_trailing_comments(&mut self, mut text: &'a str) -> &'a str {
        loop {
            text = text.trim_start_matches([' ', ',']);
            if let Some(rest) = text.strip_prefix("# whitespace changes") {
                self.is_respelled = true;
                text = rest;
            } else if let Some(rest) = token::forces_replacement(text) {
                let path = Path::from(&self.path[..self.document.unwrap_or(self.path.len())]);
                if !path.is_empty() && self.found.replace_paths.last() != Some(&path) {
                    self.found.replace_paths.push(path);
                }
                text = rest;
            } else {
                return text;
            }
        }
    }

    pub(super) fn expect_end(&mut self, rest: &'a str) {
        let rest = self.skip_trailing_comments(rest);
        if !rest.is_empty() && !abridgement::is_pointer(rest) {
            self.leave_unread();
        }
    }

    pub(super) fn leave_unread(&mut self) {
        self.found.unread.push(self.line.text);
    }
}
