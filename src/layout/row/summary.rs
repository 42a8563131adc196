//! The part of a row that follows its address. As room runs out, it first drops its explanation,
//! then shortens paths, then drops whole changes, and only then cuts a value.

use super::brief::{Brief, BriefForm};
use crate::layout::Line;

/// Changes that a row spells out. The detail has the rest.
pub const MAX_CHANGES: usize = 3;

/// The forms to try, the longest first: how each change is written, and how many are.
const FORMS: [(BriefForm, usize); 7] = [
    (BriefForm::Full, MAX_CHANGES),
    (BriefForm::LastKeys(3), MAX_CHANGES),
    (BriefForm::LastKeys(2), MAX_CHANGES),
    (BriefForm::LastKeys(2), 2),
    (BriefForm::LastKeys(2), 1),
    (BriefForm::LastKeys(1), 1),
    SHORTEST,
];
const SHORTEST: (BriefForm, usize) = (BriefForm::Tight, 1);
/// An explanation that would be cut shorter than this is left out.
const MIN_EXPLANATION: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// What comes before the changes, such as risks.
    lead: Line,
    changes: Vec<Brief>,
    /// How many further changes are only counted.
    more: usize,
    /// Cut only where nothing else is left.
    notes: Line,
    /// A sentence that takes whatever room is left.
    explanation: Line,
}

/// A summary in one form, without its explanation.
#[derive(Default)]
struct Parts {
    body: Line,
    more: Line,
    notes: Line,
}

impl Parts {
    fn width(&self) -> usize {
        self.body.width() + self.more.width() + self.notes.width()
    }
}

fn joined(left: Line, right: Line) -> Line {
    if left.is_empty() || right.is_empty() { left.then(right) } else { left.and("  ").then(right) }
}

impl Summary {
    /// Adds to what comes before the changes.
    pub(super) fn say(&mut self, line: Line) {
        self.lead = joined(std::mem::take(&mut self.lead), line);
    }

    /// `changes` are in order of importance.
    pub(super) fn list(&mut self, mut changes: Vec<Brief>) {
        self.more += changes.len().saturating_sub(MAX_CHANGES);
        changes.truncate(MAX_CHANGES);
        self.changes = changes;
    }

    pub(super) fn count_more(&mut self, count: usize) {
        self.more += count;
    }

    pub(super) fn note(&mut self, line: Line) {
        self.notes = joined(std::mem::take(&mut self.notes), line);
    }

    /// `gap` parts it from whatever comes before.
    pub(super) fn explain(&mut self, gap: &str, words: Line) {
        let is_first =
            self.lead.is_empty() && self.changes.is_empty() && self.explanation.is_empty();
        if !words.is_empty() {
            let so_far = std::mem::take(&mut self.explanation);
            self.explanation = so_far.and(if is_first { "" } else { gap }).then(words);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parts(SHORTEST).width() + self.explanation.width() == 0
    }

    fn parts(&self, (form, count): (BriefForm, usize)) -> Parts {
        let spelt = self.changes.iter().take(count).map(|brief| brief.line(form));
        let spelt = spelt.reduce(|line, next| line.and(", ").then(next)).unwrap_or_default();
        let more = match self.more + self.changes.len().saturating_sub(count) {
            0 => Line::default(),
            more => Line::plain(format!(" and {more} more")),
        };
        let body = joined(self.lead.clone(), spelt);
        let is_first = body.is_empty() && self.explanation.is_empty();
        let gap = if is_first || self.notes.is_empty() { "" } else { "  " };
        Parts { body, more, notes: Line::plain(gap).then(self.notes.clone()) }
    }

    /// The longest form with all its changes that fits in `room`, or else the shortest such form.
    fn whole(&self, room: usize) -> Parts {
        let forms = FORMS.into_iter().filter(|(_, count)| *count == MAX_CHANGES);
        let mut all = forms.map(|form| self.parts(form));
        all.clone().find(|parts| parts.width() <= room).or(all.next_back()).unwrap_or_default()
    }

    /// The columns that it needs, where it would like to stay within `room`.
    pub fn width_near(&self, room: usize) -> usize {
        self.whole(room).width()
    }

    /// Nothing is cut, so it may take more than `room`.
    pub fn near(&self, room: usize) -> Line {
        let Parts { body, more, notes } = self.whole(room);
        body.then(more).then(self.explanation.clone()).then(notes)
    }

    /// The longest form that fits, or else the shortest. One that leaves room for the whole
    /// explanation is preferred.
    fn longest_within(&self, room: usize) -> Parts {
        let explained = self.whole(room.saturating_sub(self.explanation.width()));
        if explained.width() + self.explanation.width() <= room {
            return explained;
        }
        let mut all = FORMS.into_iter().map(|form| self.parts(form));
        all.find(|parts| parts.width() <= room).unwrap_or_else(|| self.parts(SHORTEST))
    }

    /// In `room` columns at most.
    pub fn within(&self, room: usize) -> Line {
        let parts = self.longest_within(room);
        let spare = room.saturating_sub(parts.width());
        let is_worth_it = spare >= MIN_EXPLANATION.min(self.explanation.width());
        let explanation = self.explanation.clone().clipped(if is_worth_it { spare } else { 0 });
        let Parts { body, more, notes } = parts;
        let left = room.saturating_sub(more.width() + notes.width()).max(room / 2);
        body.clipped(left).then(more).then(explanation).then(notes).clipped(room)
    }
}
