//! The changes of an update in its row, with what matters most first.

use super::brief::Brief;
use super::summary::{MAX_CHANGES, Summary};
use super::{siblings, verdict_role};
use crate::diff::{Change, Edit, Respelling};
use crate::layout::change::sign;
use crate::layout::{Line, counted, noise_kind_names, some_of};
use crate::names::Role;
use crate::noise::{Hint, Judged, Verdict};
use crate::plan::{Completeness, Entry};
use crate::review::outline::Scope;
use crate::review::{Copies, Observed, Resource, Review};
use crate::value::{Step, Value};

/// The order of the changes in a row: what a reviewer most needs to see comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Value,
    Label,
    /// A value whose two sides are alike in some way.
    Spelling,
    Unknown,
    Order,
    /// It only follows from another change: elements make room, or an output gets a value.
    Effect,
}

/// A change that a row may spell out.
struct RowChange<'a> {
    change: &'a Change,
    priority: Priority,
    note: Option<String>,
}

impl Priority {
    fn of(Change { path, edit }: &Change, hint: Option<Hint>) -> Self {
        match edit {
            Edit::Reordered(order) if !order.is_permutation() => Self::Effect,
            Edit::Reordered(_) | Edit::Respelled(Respelling::KeyOrder, ..) => Self::Order,
            _ if edit.turns_unknown() && edit.before().is_none_or(Value::is_empty) => Self::Effect,
            _ if edit.turns_unknown() => Self::Unknown,
            Edit::Respelled(..) => Self::Spelling,
            _ if hint.is_some_and(Hint::is_symmetric) => Self::Spelling,
            _ if Role::Labels.is_in(path.attribute()) => Self::Label,
            _ => Self::Value,
        }
    }
}

/// `members` make the same real changes in `scope`.
pub fn real(review: &Review, members: &[usize], scope: Scope, summary: &mut Summary) {
    let first = &review.resources[members[0]];
    note_gaps(&first.entry, summary);
    if first.changes.is_empty() {
        let cause = if first.entry.is_all_read() { ": perhaps a write-only argument" } else { "" };
        return summary.say(Line::plain(format!("no change shows{cause}")));
    }
    let real = review.changes_in(scope, members[0]).filter(|(_, judged)| judged.is_real());
    let unsaid = real.clone().filter(|(_, judged)| !first.assessment.involves(&judged.change.path));
    let mut listed = Vec::new();
    for (index, one) in originals(&first.changes, unsaid, &review.copies(first)) {
        match first.rebuilt_at(index).filter(|rebuilt| !rebuilt.changes.is_empty()) {
            Some(rebuilt) => {
                let inside = rebuilt.changes.iter();
                listed.extend(inside.map(|change| RowChange {
                    change,
                    priority: Priority::of(change, None),
                    note: None,
                }));
                summary.note(Line::plain("(rebuilt)"));
            }
            None => listed.push(one),
        }
    }
    let entries: Vec<&Entry> =
        members.iter().map(|&member| &review.resources[member].entry).collect();
    list(listed, &entries, summary);
    if first.risks().is_empty() || review.outline().shared_edits(scope).is_some() {
        summary.explain("  ", common_hint(real.map(|(_, judged)| judged)));
    }
}

/// Says where a text plan does not show all of a resource.
fn note_gaps(entry: &Entry, summary: &mut Summary) {
    if !entry.unread.is_empty() {
        let lines = counted(entry.unread.len(), "line");
        summary.note(Line::plain(format!("({lines} not understood)")));
    } else if entry.completeness == Completeness::Abridged {
        summary.note(Line::plain("(abridged)"));
    } else if entry.completeness == Completeness::Fragment {
        summary.note(Line::plain("(action not shown)"));
    }
}

pub fn of_observed(review: &Review, observed: &Observed, summary: &mut Summary) {
    let changes = &observed.changes;
    let real = changes.iter().enumerate().filter(|(_, judged)| judged.is_real());
    let listed = originals(changes, real.clone(), &review.copies_in(observed));
    list(listed.into_iter().map(|(_, listed)| listed).collect(), &[], summary);
    summary.explain("  ", common_hint(real.map(|(_, judged)| judged)));
}

/// The `chosen` changes, without those that repeat another, as `tags_all` repeats `tags`. A copy
/// that a person may have written is named beside its original.
fn originals<'a>(
    all: &[Judged],
    chosen: impl Iterator<Item = (usize, &'a Judged)>,
    copies: &Copies,
) -> Vec<(usize, RowChange<'a>)> {
    let repeats = copies.by_original();
    let listed = |(index, judged): (usize, &'a Judged)| {
        let unsure = repeats.get(&index).into_iter().flatten().filter(|copy| !copy.is_providers);
        let also =
            some_of(unsure.map(|copy| all[copy.change].change.path.attribute()), MAX_CHANGES);
        let note = (!also.is_empty()).then(|| format!("also in {also}"));
        let priority = Priority::of(&judged.change, judged.hint);
        (index, RowChange { change: &judged.change, priority, note })
    };
    chosen.filter(|(index, _)| !copies.has(*index)).map(listed).collect()
}

/// Puts the first few changes in the summary, and counts the rest. A list's element is identified
/// only by fields that all of `entries` share.
fn list(mut listed: Vec<RowChange>, entries: &[&Entry], summary: &mut Summary) {
    listed.sort_by_key(|listed| listed.priority);
    if listed.first().is_some_and(|first| first.priority != Priority::Effect) {
        listed.retain(|listed| listed.priority != Priority::Effect);
    }
    let mut runs = listed.chunk_by(|a, b| are_of_one_list(a.change, b.change));
    let mut last_siblings = None;
    let brief = |run: &[RowChange]| {
        let changes: Vec<&Change> = run.iter().map(|listed| listed.change).collect();
        let brief = if is_scalar_element(changes[0]) {
            Brief::of_elements(&changes)
        } else {
            Brief::of(changes[0])
        };
        let of_each = entries.iter().map(|entry| siblings::identifying(entry, &changes[0].path));
        let siblings = common(of_each);
        let is_repeated = std::mem::replace(&mut last_siblings, siblings.clone()) == siblings;
        brief.noting(siblings.filter(|_| !is_repeated)).noting(run[0].note.clone())
    };
    summary.list(runs.by_ref().take(MAX_CHANGES).map(brief).collect());
    summary.count_more(runs.flatten().count());
}

fn is_scalar_element(Change { path, edit }: &Change) -> bool {
    let (Edit::Added(value) | Edit::Removed(value)) = edit else { return false };
    matches!(path.last(), Some(Step::Element(_))) && !value.opened().is_container()
}

fn are_of_one_list(a: &Change, b: &Change) -> bool {
    is_scalar_element(a)
        && is_scalar_element(b)
        && a.edit.after().is_some() == b.edit.after().is_some()
        && a.path[..a.path.len() - 1] == b.path[..b.path.len() - 1]
}

/// A hint can reassure, so a row has one only if it is true of every real change in it.
fn common_hint<'a>(real: impl Iterator<Item = &'a Judged>) -> Line {
    let hint = common(real.map(|judged| judged.hint));
    hint.map(|hint| Line::plain(format!("({})", hint.text()))).unwrap_or_default()
}

/// The value that every item has. `None` where one lacks it, or has another.
fn common<T: PartialEq>(mut items: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = items.next()??;
    items.all(|other| other.as_ref() == Some(&first)).then_some(first)
}

/// The first place with its sign, and how many more there are.
fn places<'a>(mut changes: impl Iterator<Item = &'a Judged>) -> Line {
    let Some(Judged { change, .. }) = changes.next() else { return Line::default() };
    let more = match changes.count() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    sign(&change.edit).and(format!(" {:#}{more}  ", change.path))
}

pub fn noise(resource: &Resource, summary: &mut Summary) {
    let Some((judged, finding)) =
        resource.leading_changes().find_map(|judged| Some((judged, judged.finding.as_ref()?)))
    else {
        return;
    };
    let (gap, why) = match &finding.rule {
        Some(rule) if judged.overruled_by.is_some() => (" by ", rule.place.to_string()),
        _ => (": ", finding.evidence.to_string()),
    };
    let role = verdict_role(resource.verdict());
    summary.say(places(resource.leading_changes()).with(role, finding.kind.name()));
    summary.explain(gap, Line::plain(why));
}

/// For drift, whose evidence is worded for the update that would undo it.
pub fn noise_kinds(changes: &[Judged], verdict: Verdict) -> Line {
    let kinds = format!(" ({})", noise_kind_names(changes));
    places(changes.iter()).with(verdict_role(verdict), verdict.name()).and(kinds)
}
