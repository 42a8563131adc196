//! One change in a few words: `rule[name="ssh"].port 22 -> 2222`.

use super::gist::{clipped, gist};
use crate::diff::{Change, Edit};
use crate::layout::change::{self, changed_comments, sign};
use crate::layout::text_diff::{WordDiff, WordEdit};
use crate::layout::value::{self, SLACK};
use crate::layout::{Line, amounts, common_ends, some_of};
use crate::value::{Element, Path, Step, Value, hcl};

/// Characters of a value. The detail has the rest.
pub const MAX_VALUE: usize = 32;
/// Characters kept on each side of the part in which two long strings differ.
const CONTEXT: usize = 12;
const MAX_WORD_EDITS: usize = 2;
/// Dots in place of fewer characters are not worth the loss.
const MIN_SAVED: usize = 6;
const MAX_ELEMENTS: usize = 4;

/// One change, ready to be written in any [`BriefForm`].
#[derive(Clone, Debug)]
pub struct Brief {
    /// A sign, or the `!` of a change that forces a replacement.
    prefix: Line,
    path: Path,
    values: String,
    /// The same in fewer characters, where two strings have much in common.
    tight_values: Option<String>,
    notes: String,
}

/// How much of a change is written, the most first.
#[derive(Clone, Copy)]
pub enum BriefForm {
    Full,
    /// Only this many keys from the end of its path.
    LastKeys(usize),
    /// The last key, and only the part in which two strings differ.
    Tight,
}

impl Brief {
    pub fn of(change: &Change) -> Self {
        let is_one_sided = change.edit.values().count() == 1;
        let prefix = if is_one_sided { format!("{} ", sign(&change.edit)) } else { String::new() };
        let tight_values = match &change.edit {
            Edit::Replaced(Value::String(old), Value::String(new)) if fits(old) && fits(new) => {
                Some(differing_parts(old, new, CONTEXT / 2))
            }
            _ => None,
        };
        Self { prefix: Line::plain(prefix), tight_values, ..Self::at(&change.path, values(change)) }
    }

    /// Scalars that one list gains or loses, whose indexes say nothing.
    pub(super) fn of_elements(changes: &[&Change]) -> Self {
        let Change { path, edit } = changes[0];
        let elements = some_of(changes.iter().map(|change| values(change)), MAX_ELEMENTS);
        let verb = if edit.after().is_some() { "gains" } else { "loses" };
        Self::at(&path.prefix(path.len() - 1), format!("{verb} {elements}"))
    }

    pub(super) fn at(path: &Path, values: String) -> Self {
        let (prefix, path) = (Line::default(), path.clone());
        Self { prefix, path, values, tight_values: None, notes: String::new() }
    }

    pub(super) fn text(text: String) -> Self {
        Self::at(&Path::default(), text)
    }

    pub(super) fn with_prefix(self, prefix: Line) -> Self {
        Self { prefix: prefix.then(self.prefix), ..self }
    }

    pub(super) fn noting(mut self, note: Option<String>) -> Self {
        self.notes.extend(note.map(|note| format!(" ({note})")));
        self
    }

    pub fn in_full(&self) -> Line {
        self.line(BriefForm::Full)
    }

    pub(super) fn line(&self, form: BriefForm) -> Line {
        let (path, values) = match form {
            BriefForm::Full => (format!("{:#}", self.path), &self.values),
            BriefForm::LastKeys(keys) => (short_path(&self.path, keys), &self.values),
            BriefForm::Tight => {
                (short_path(&self.path, 1), self.tight_values.as_ref().unwrap_or(&self.values))
            }
        };
        let gap = if path.is_empty() { "" } else { " " };
        self.prefix.clone().and(path).and(gap).and(values).and(&self.notes)
    }
}

/// The last `keys` keys, after the name of the innermost element that has one.
fn short_path(path: &Path, keys: usize) -> String {
    let path: Path = path.iter().map(with_short_name).collect();
    let starts = path.iter().enumerate().filter(|(_, step)| step.key().is_some());
    let Some((start, _)) = starts.rev().nth(keys - 1).filter(|(start, _)| *start > 0) else {
        return format!("{path:#}");
    };
    let is_named = |step: &Step| matches!(step, Step::Element(Element { identity: Some(_), .. }));
    let tail = Path::from(&path[start..]);
    let short = match path.iter().rposition(is_named).filter(|at| (1..start).contains(at)) {
        Some(at) if at + 1 == start => format!("...{:#}", Path::from(&path[at - 1..])),
        Some(at) => format!("...{:#}...{tail:#}", Path::from(&path[at - 1..=at])),
        None => format!("...{tail:#}"),
    };
    let full = format!("{path:#}");
    if short.len() + MIN_SAVED <= full.len() { short } else { full }
}

fn with_short_name(step: &Step) -> Step {
    let Step::Element(element @ Element { identity: Some(identity), .. }) = step else {
        return step.clone();
    };
    let identity = (identity.0.clone(), clipped(&identity.1, MAX_VALUE).into());
    Step::Element(Element { identity: Some(identity.into()), ..element.clone() })
}

/// A block without the field that its path already names it by.
fn without_name(path: &Path, block: &Value) -> Value {
    let (Some(Step::Element(Element { identity: Some(identity), .. })), Some(fields)) =
        (path.last(), block.as_map())
    else {
        return block.clone();
    };
    let others = fields.iter().filter(|(key, _)| **key != identity.0);
    Value::map(others.map(|(key, field)| (key.clone(), field.clone())))
}

/// What a change does to its place.
pub fn values(Change { path, edit }: &Change) -> String {
    let text = match edit {
        Edit::Added(value) | Edit::Removed(value) => {
            gist(&without_name(path, value), 2 * MAX_VALUE)
        }
        Edit::Replaced(old, new) if new.is_unknown() && !is_short(old) => {
            "(known after apply)".into()
        }
        Edit::Replaced(old, new) => match value::texts(old.opened(), new.opened()) {
            Some((old, new)) if old != new => strings(old, &new),
            None if (old.is_empty() || new.is_empty()) && !edit.values().any(Value::is_secret) => {
                [old, new].map(|side| gist(side, 2 * MAX_VALUE)).join(" -> ")
            }
            _ => change::brief(edit, MAX_VALUE),
        },
        _ => match changed_comments(edit) {
            Some([old, new]) => format!("comment {}", words(&old.join("\n"), &new.join("\n"))),
            None => change::brief(edit, MAX_VALUE),
        },
    };
    match amounts::in_one_unit(path, edit) {
        Some(amounts) => format!("{text} ({amounts})"),
        None => text,
    }
}

fn is_short(value: &Value) -> bool {
    !value.opened().is_container() && value::text(value).is_none_or(fits)
}

fn fits(text: &str) -> bool {
    text.len() <= MAX_VALUE + SLACK
}

fn strings(old: &str, new: &str) -> String {
    let has_words = [old, new].iter().any(|text| text.trim().contains([' ', '\n']));
    if has_words && !(fits(old) && fits(new)) {
        words(old, new)
    } else {
        around_difference(old, new)
    }
}

/// The words that change, each time with one that stays on either side.
fn words(old: &str, new: &str) -> String {
    let Some(diff) = WordDiff::between(old, new) else { return "(text)".into() };
    let said = |WordEdit { old, new }: &WordEdit| {
        let (was, is) = (diff.old.in_context(old.clone()), diff.new.in_context(new.clone()));
        let quoted = |text: String| gist(&text.as_str().into(), 2 * MAX_VALUE);
        match (old.is_empty(), new.is_empty()) {
            _ if was == is => format!("{} moves to another line or level", quoted(is)),
            (true, _) if new.len() > 2 => format!("gains {}", quoted(diff.new.phrase(new.clone()))),
            (_, true) if old.len() > 2 => format!("loses {}", quoted(diff.old.phrase(old.clone()))),
            _ => around_difference(&was, &is),
        }
    };
    let shown: Vec<String> = diff.edits.iter().take(MAX_WORD_EDITS).map(said).collect();
    match diff.edits.len() - shown.len() {
        _ if shown.is_empty() => "(the same words, in another layout)".into(),
        0 => shown.join("; "),
        more => format!("{} (+{more} more)", shown.join("; ")),
    }
}

/// Two strings, without so much of their common ends that their difference would be cut.
fn around_difference(old: &str, new: &str) -> String {
    if fits(old) && fits(new) {
        format!("{} -> {}", hcl::quote(old), hcl::quote(new))
    } else {
        differing_parts(old, new, CONTEXT)
    }
}

fn differing_parts(old: &str, new: &str, context: usize) -> String {
    let (head, tail) = common_ends::of_texts(old, new);
    let side = |text: &str| {
        let start = text.floor_char_boundary(head.saturating_sub(context));
        let end = (text.len() - tail + context).min(start + MAX_VALUE + SLACK);
        let end = text.floor_char_boundary(end);
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        hcl::quote(&[dots(start > 0), &text[start..end], dots(end < text.len())].concat())
    };
    format!("{} -> {}", side(old), side(new))
}
