//! What a row says of the resources that it stands for.

use super::brief::{Brief, MAX_VALUE};
use super::summary::Summary;
use super::{compared, edits, naming, risks};
use crate::diff::Change;
use crate::layout::{Line, Role};
use crate::noise::Verdict;
use crate::plan::{Action, Entry, Reason};
use crate::review::outline::{Item, Scope, Topic};
use crate::review::{Rename, Resource, Review};

pub fn summary(review: &Review, members: &[usize], scope: Scope) -> Summary {
    let (first, outline) = (&review.resources[members[0]], review.outline());
    let item = match scope {
        Scope::Item(item) => Some(&outline.items[item]),
        Scope::Whole => outline.own_item(members[0]),
    };
    let mut summary = Summary::default();
    let compared = first.compared.as_deref();
    if let Some(tag) = compared.map_or(first.is_new.then_some("NEW"), compared::tag) {
        summary.say(Line::of(Role::Heading, tag));
    }
    if item.is_some_and(|item| item.topic == Topic::SharedEdits) {
        edits::real(review, members, scope, &mut summary);
    } else {
        describe(review, members, scope, item, &mut summary);
        if let Some(count) = item.map(|item| item.consequences).filter(|count| *count > 0) {
            summary.explain("  ", Line::of(Role::Heading, format!("forces {count} more")));
        }
        for note in notes(first) {
            summary.note(Line::plain(note));
        }
    }
    summary
}

/// A risk comes first, since a long summary is cut at its end.
fn describe(
    review: &Review,
    members: &[usize],
    scope: Scope,
    item: Option<&Item>,
    summary: &mut Summary,
) {
    let first = &review.resources[members[0]];
    let (action, compared) = (&first.entry.action, first.compared.as_deref());
    let then_and_now = compared.and_then(compared::in_row);
    let trigger = trigger(first, members);
    let short_trigger =
        trigger.as_ref().map(Brief::in_full).filter(|line| line.width() <= MAX_VALUE + 8);
    let leads_with_trigger = short_trigger.is_some() && then_and_now.is_none();
    if let Some(trigger) = short_trigger
        && leads_with_trigger
    {
        summary.say(trigger);
    }
    for phrase in risks::in_row(first) {
        summary.say(phrase);
    }

    // The rest of an update or a create has been read, but a destroy always gives its cause.
    let is_rest_read = then_and_now.is_some()
        && !action.is_destructive()
        && compared.is_some_and(|compared| compared.earlier_action.is_none());
    let is_risky = !first.risks().is_empty();
    let odd_values = naming::odd_values(review, members);
    if let Some(item) = item
        && let Some(among) = item.outlier_among
    {
        let count = item.members.len();
        let text = format!("{count} of {among} {}", if count == 1 { "differs" } else { "differ" });
        match action {
            Action::Update if is_risky => {}
            Action::Update => summary.say(Line::of(Role::Heading, text + ":")),
            _ if is_risky || odd_values.is_empty() => summary.say(Line::of(Role::Heading, text)),
            _ => summary.say(Line::of(Role::Heading, text + ":")),
        }
    }
    summary.say(Line::plain(then_and_now.unwrap_or_default()));
    match (action, trigger) {
        (Action::Update, _) if first.verdict() != Verdict::Real => edits::noise(first, summary),
        _ if is_rest_read || leads_with_trigger => {}
        (Action::Update, _) => edits::real(review, members, scope, summary),
        (_, Some(trigger)) => summary.list(vec![trigger]),
        (Action::Create | Action::Invoke, _) if first.rename.is_none() => {
            if !is_risky && odd_values.is_empty() {
                naming::describe(review, members, summary);
            } else if !is_risky {
                summary.list(odd_values);
            }
        }
        (Action::Other(name), _) => {
            summary.say(Line::of(Role::Danger, format!("unknown action {name}")));
        }
        _ if first.rename.is_some() => {
            summary.say(Line::plain(circumstance(review, first, members)))
        }
        _ => {
            summary.list(odd_values);
            summary.explain("  ", Line::plain(circumstance(review, first, members)));
        }
    }
}

fn trigger(first: &Resource, members: &[usize]) -> Option<Brief> {
    let needless = if first.is_needless() { "NEEDLESS " } else { "" };
    let prefix = Line::of(Role::Danger, format!("! {needless}"));
    let brief = match (first.triggers.as_slice(), members) {
        ([], _) => return None,
        ([only], [_]) if !only.edit.turns_unknown() => {
            Brief::of(&Change { path: only.path.clone(), edit: only.edit.clone() })
        }
        (triggers, _) => {
            let mut names: Vec<_> =
                triggers.iter().map(|trigger| trigger.path.attribute()).collect();
            names.dedup();
            Brief::text(names.join(", "))
        }
    };
    first.entry.action.is_replace().then(|| brief.with_prefix(prefix))
}

fn notes(first: &Resource) -> impl Iterator<Item = &'static str> {
    let Entry { action, import, moved_from, .. } = &first.entry;
    let notes = [
        first.shift.is_some().then_some("(count shifted)"),
        (import.is_some() && *action != Action::Import).then_some("(imported)"),
        (moved_from.is_some() && *action != Action::Move).then_some("(moved)"),
    ];
    notes.into_iter().flatten()
}

/// Why the action happens, for a row that lists no changes: a rename, a move, a taint.
fn circumstance(review: &Review, first: &Resource, members: &[usize]) -> String {
    let other = |resource: usize| match members {
        [_] => review.resources[resource].entry.address.to_string(),
        _ => "other addresses".into(),
    };
    match (&first.rename, &first.entry) {
        (Some(Rename::To { create, .. }), _) => format!("looks renamed to {}", other(*create)),
        (Some(Rename::From { delete }), _) => format!("looks renamed from {}", other(*delete)),
        (_, Entry { action: Action::Move, moved_from: Some(from), .. }) if members.len() == 1 => {
            format!("moved from {from}")
        }
        (_, Entry { action: Action::Move, .. }) => "moved".into(),
        (_, Entry { action: Action::Import, .. }) => "imported, with no change".into(),
        (_, Entry { action: Action::Forget, .. }) => {
            "forgotten: it leaves the state, and stays".into()
        }
        (_, Entry { action: Action::Read, .. }) => "read during apply".into(),
        (_, Entry { reason: Some(Reason::Tainted), .. }) => "tainted".into(),
        (_, Entry { deposed: Some(_), .. }) => "left over from a replacement".into(),
        _ => review.reason(first).unwrap_or_default(),
    }
}
