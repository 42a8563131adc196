//! What is said of a comparison with an earlier plan.

use super::change::{brief, sign};
use super::detail::{Options, column, edit_lines};
use super::explanation::labelled;
use super::row::{Brief, MAX_CHANGES, MAX_VALUE, full_name};
use super::value::inline;
use super::{Line, Role, counted, some_of};
use crate::diff::{Change, Edit};
use crate::review::Review;
use crate::review::against::{Compared, Comparison, Difference, Differs, Gone, Novelty};
use crate::value::Value;

/// `1 new, 2 changed, 0 gone, 57 the same`, of resources and outputs. Only counts and fixed words.
pub fn counts(review: &Review, comparison: &Comparison) -> String {
    let count = |novelty| review.compared().filter(|compared| compared.novelty == novelty).count();
    let (new, changed, same) = (count(Novelty::New), count(Novelty::Changed), count(Novelty::Same));
    let unsure = review
        .compared()
        .filter(|compared| compared.novelty == Novelty::Same && !compared.is_seen())
        .count();
    let but = if unsure == 0 { String::new() } else { format!(" ({unsure} but for secrets)") };
    match (new, changed, comparison.gone.len()) {
        (0, 0, 0) if !comparison.is_partial && !review.is_partial() => {
            format!("nothing differs, {same} the same{but}")
        }
        (_, _, gone) if review.has_errored() => {
            format!(
                "{new} new, {changed} changed, {gone} gone or not reached, {same} the same{but}"
            )
        }
        (_, _, gone) => format!("{new} new, {changed} changed, {gone} gone, {same} the same{but}"),
    }
}

pub fn headline(review: &Review) -> Option<Line> {
    let comparison = review.comparison.as_ref()?;
    let text = format!("{}: {}", comparison.name, counts(review, comparison));
    Some(Line::labelled(Role::Heading, "AGAINST", text))
}

/// The word that starts its row.
pub fn tag(compared: &Compared) -> Option<&'static str> {
    match compared.novelty {
        Novelty::New => Some("NEW"),
        Novelty::Changed => Some("CHANGED"),
        Novelty::Same => (!compared.is_seen()).then_some("SECRET NOT COMPARED"),
    }
}

/// For a row: `data.port then 8443, now 80`. `None` where no difference is known.
pub fn in_row(compared: &Compared) -> Option<String> {
    if let Some(action) = &compared.earlier_action {
        return Some(format!("then {action}"));
    }
    let follows = |difference: &&Difference| {
        difference.change.edit.turns_unknown() && difference.what != Differs::Source
    };
    let causes = compared.differences.iter().filter(|difference| !follows(difference));
    let mut parts: Vec<String> = causes.map(difference_in_brief).collect();
    parts.dedup();
    (!parts.is_empty()).then(|| some_of(parts, MAX_CHANGES))
}

fn difference_in_brief(Difference { what, change }: &Difference) -> String {
    let Change { path, edit } = change;
    let is_short = |value: &Value| !value.is_secret() && inline(value, MAX_VALUE).len() < MAX_VALUE;
    match (what, edit) {
        (Differs::Source, _) => format!("{path:#} comes from something else"),
        (Differs::Planned, Edit::Replaced(then, now)) if is_short(then) && is_short(now) => {
            format!("{path:#} then {}, now {}", inline(then, MAX_VALUE), inline(now, MAX_VALUE))
        }
        (Differs::Planned, _) if edit.values().any(|value| value.opened().is_container()) => {
            format!("{path:#} differs")
        }
        _ => format!("{} ({})", in_brief(change), note(*what)),
    }
}

fn in_brief(change: &Change) -> String {
    Brief::of(change).in_full().to_string()
}

fn note(what: Differs) -> &'static str {
    match what {
        Differs::Planned => "planned then -> now",
        Differs::OnlyNow => "only now",
        Differs::OnlyThen => "only then",
        Differs::Old => "old value then -> now",
        Differs::Source => "known after apply, and what it comes from has changed",
    }
}

/// Then and now, as far as the earlier plan holds values.
pub fn explained(comparison: &Comparison, compared: &Compared) -> Vec<Line> {
    let name = &comparison.name;
    let mut lines = Vec::new();
    if compared.novelty == Novelty::Changed {
        let text = match &compared.earlier_action {
            Some(action) => format!("since {name}, where its action was {action}"),
            None if comparison.has_values => format!("since {name}"),
            None => format!("since {name}, a report that holds no values to show"),
        };
        lines.push(labelled(Role::Heading, "CHANGED", text));
    }
    let shown = compared.differences.iter().filter(|_| compared.earlier_action.is_none());
    let column = column(shown.clone().map(|difference| &difference.change.path));
    for Difference { what, change: Change { path, edit } } in shown {
        let note = Line::plain(format!("   ({})", note(*what)));
        if *what == Differs::Source {
            lines.push(Line::plain("  ").then(sign(edit)).and(format!(" {path:#}")).then(note));
            continue;
        }
        let margin = Line::plain("  ");
        lines.extend(edit_lines(margin, path, edit, column, None, Options::default(), note));
    }
    if !compared.uncompared.is_empty() {
        let text = format!("with {name}: {}", uncompared(compared));
        lines.push(labelled(Role::Heading, "NOT COMPARED", text));
    }
    lines
}

fn uncompared(compared: &Compared) -> String {
    let places = compared.uncompared.iter().map(|path| {
        if path.is_empty() {
            "a secret that names it".into()
        } else {
            format!("the secret in {path:#}")
        }
    });
    some_of(places, usize::MAX)
}

pub fn gone_heading(review: &Review) -> Line {
    let size = format!("{} that only the earlier plan had", counted(review.gone().len(), "change"));
    Line::labelled(Role::Heading, "GONE", size)
}

pub fn seen_heading(review: &Review) -> Line {
    let resources = review.resources.iter().filter(|resource| resource.is_seen()).count();
    let resources = counted(resources, "resource");
    let rows = counted(review.seen_items().count(), "row");
    let at_stake = review
        .resources
        .iter()
        .filter(|resource| resource.is_seen() && resource.is_at_stake())
        .count();
    let line = Line::labelled(Role::Heading, "ALREADY SEEN", format!("{resources} in {rows}"));
    match at_stake {
        0 => line,
        _ => line.and("; ").with(Role::Danger, format!("{at_stake} risky, destroyed or replaced")),
    }
}

pub(super) fn gone_name(gone: &Gone) -> String {
    full_name(gone.unit.as_deref(), &gone.address, gone.deposed.as_deref())
}

/// `was update: data.ttl 300 -> 60`.
pub(super) fn gone_summary(gone: &Gone) -> Line {
    let line = Line::plain(format!("was {}", gone.action));
    match gone.changes.as_slice() {
        _ if gone.is_noise => line.and(", only noise"),
        [only] if gone.address.strip_prefix("output.") == Some(&only.path.to_string()) => {
            line.and(": ").then(sign(&only.edit)).and(" ").and(brief(&only.edit, MAX_VALUE))
        }
        [_, ..] if gone.action == "update" => {
            line.and(": ").and(some_of(gone.changes.iter().map(in_brief), MAX_CHANGES))
        }
        _ => line,
    }
}

/// One line for each, with the noise only counted.
pub fn gone_lines(review: &Review) -> Vec<Line> {
    let (noise, others): (Vec<&Gone>, Vec<&Gone>) =
        review.gone().iter().partition(|gone| gone.is_noise);
    let line = |gone| Line::of(Role::Heading, gone_name(gone)).and("  ").then(gone_summary(gone));
    let mut lines: Vec<Line> = others.into_iter().map(line).collect();
    if !noise.is_empty() {
        let names = some_of(noise.iter().copied().map(gone_name), MAX_CHANGES);
        lines.push(Line::plain(format!("{} of noise: {names}", counted(noise.len(), "update"))));
    }
    lines
}
