//! What a row says under `--against`: how it differs from the earlier plan.

use super::brief::{Brief, MAX_VALUE};
use super::full_name;
use super::summary::MAX_CHANGES;
use crate::diff::{Change, Edit};
use crate::layout::change::{brief, sign};
use crate::layout::value::inline;
use crate::layout::{Line, some_of};
use crate::review::against::{Compared, Difference, Differs, Gone, Novelty};
use crate::value::Value;

/// The word that starts the row. `None` for one that the earlier plan had just so.
pub fn tag(compared: &Compared) -> Option<&'static str> {
    match compared.novelty {
        Novelty::New => Some("NEW"),
        Novelty::Changed => Some("CHANGED"),
        Novelty::Same => (!compared.is_seen()).then_some("SECRET NOT COMPARED"),
    }
}

/// For a row: `data.port then 8443, now 80`. `None` where no difference is known.
pub(super) fn in_row(compared: &Compared) -> Option<String> {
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

pub fn note(what: Differs) -> &'static str {
    match what {
        Differs::Planned => "planned then -> now",
        Differs::OnlyNow => "only now",
        Differs::OnlyThen => "only then",
        Differs::Old => "old value then -> now",
        Differs::Source => "known after apply, and what it comes from has changed",
    }
}

pub fn gone_name(gone: &Gone) -> String {
    full_name(gone.unit.as_deref(), &gone.address, gone.deposed.as_deref())
}

/// `was update: data.ttl 300 -> 60`.
pub fn gone_summary(gone: &Gone) -> Line {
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
