//! A text that is both edited and laid out anew: only the lines whose words change are shown.

use std::ops::Range;

use similar::{DiffOp, DiffTag};

use super::words::{WordDiff, WordEdit, Words};
use super::{lines, signed};
use crate::layout::value::{MAX_CHARACTERS, cut};
use crate::layout::{Line, Role, counted};

/// Fewer reformatted lines than this are shown: they are quick to read, and likely intended.
const MIN_FOLDED: usize = 3;
/// Where layout is all that changes, this much of it shows what kind of change it is.
const SAMPLE: usize = 12;

/// Edits that share a line, and the lines that they are on.
#[derive(Default)]
struct Passage {
    old: PassageSide,
    new: PassageSide,
}

#[derive(Default)]
struct PassageSide {
    lines: Range<usize>,
    /// Where its changed words are in the text.
    spans: Vec<Range<usize>>,
}

/// `None` where there is too little to fold. `by_line` is how the lines of the two align.
pub fn folded(old: &str, new: &str, by_line: &[DiffOp]) -> Option<Vec<Line>> {
    let diff = WordDiff::between(old, new)?;
    let passages = passages(&diff);
    let changed = by_line.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    let old_lines = changed.clone().flat_map(DiffOp::old_range);
    let new_lines = changed.flat_map(DiffOp::new_range);
    let relaid = Ord::max(
        count_outside(old_lines, passages.iter().map(|passage| &passage.old)),
        count_outside(new_lines, passages.iter().map(|passage| &passage.new)),
    );
    let note = Line::plain(format!("  (the layout alone differs in {})", counted(relaid, "line")));
    if passages.is_empty() {
        let sample = || lines(old, new).into_iter().take(SAMPLE);
        return (relaid > SAMPLE).then(|| sample().chain([note]).collect());
    }
    if relaid < MIN_FOLDED {
        return None;
    }
    let (old, new) = (Numbered::of(old), Numbered::of(new));
    let mut shown = Vec::new();
    for passage in &passages {
        shown.extend(old.highlighted(&passage.old).map(|line| signed(Role::Remove, line)));
        shown.extend(new.highlighted(&passage.new).map(|line| signed(Role::Add, line)));
    }
    shown.push(note);
    Some(shown)
}

/// Both are in ascending order.
fn count_outside<'a>(
    lines: impl Iterator<Item = usize>,
    shown: impl Iterator<Item = &'a PassageSide>,
) -> usize {
    let mut shown = shown.map(|side| &side.lines).filter(|lines| !lines.is_empty()).peekable();
    let is_outside = |line: &usize| {
        while shown.next_if(|lines| lines.end <= *line).is_some() {}
        shown.peek().is_none_or(|lines| !lines.contains(line))
    };
    lines.filter(is_outside).count()
}

fn passages(diff: &WordDiff) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    for WordEdit { old, new } in &diff.edits {
        let next = Passage {
            old: PassageSide::of(&diff.old, old, &diff.new, new),
            new: PassageSide::of(&diff.new, new, &diff.old, old),
        };
        match passages.last_mut() {
            Some(last) if last.old.meets(&next.old) || last.new.meets(&next.new) => {
                last.old.extend(next.old);
                last.new.extend(next.new);
            }
            _ => passages.push(next),
        }
    }
    passages
}

impl PassageSide {
    /// Words that come or go inside a line are read against the line that lacks them.
    fn of(text: &Words, words: &Range<usize>, other: &Words, theirs: &Range<usize>) -> Self {
        let shares_line = |neighbour: usize| {
            let line = other.lines(neighbour..neighbour + 1).unwrap_or_default().start;
            neighbour < other.count()
                && other.lines(theirs.clone()).is_some_and(|lines| lines.contains(&line))
        };
        let context = match words.start {
            _ if !words.is_empty() => words.clone(),
            at if at > 0 && shares_line(theirs.start - 1) => at - 1..at,
            at if shares_line(theirs.end) => at..at + 1,
            _ => words.clone(),
        };
        Self {
            lines: text.lines(context).unwrap_or_default(),
            spans: Vec::from_iter(text.span(words.clone())),
        }
    }

    fn meets(&self, next: &Self) -> bool {
        !next.lines.is_empty() && next.lines.start < self.lines.end
    }

    fn extend(&mut self, next: Self) {
        if self.lines.is_empty() {
            self.lines.start = next.lines.start;
        }
        self.lines.end = self.lines.end.max(next.lines.end);
        self.spans.extend(next.spans);
    }
}

/// A text, with where each of its lines is.
struct Numbered<'a> {
    text: &'a str,
    lines: Vec<Range<usize>>,
}

impl<'a> Numbered<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, lines: crate::names::words::spans(text, |byte| *byte == b'\n').collect() }
    }

    fn highlighted(&self, side: &PassageSide) -> impl Iterator<Item = Line> {
        side.lines.clone().map(move |number| {
            let Range { start: mut at, end } = self.lines[number];
            let piece = |span: Range<usize>| cut(&self.text[span], MAX_CHARACTERS);
            let mut line = Line::plain(format!("{}: ", number + 1));
            let first = side.spans.partition_point(|span| span.end <= at);
            for span in side.spans[first..].iter().take_while(|span| span.start < end) {
                let changed = span.start.max(at)..span.end.min(end);
                line = line.and(piece(at..changed.start));
                at = changed.end;
                line = line.with(Role::Changed, piece(changed));
            }
            line.and(piece(at..end))
        })
    }
}
