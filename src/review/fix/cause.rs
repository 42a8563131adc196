//! Whether a change is one that nobody seems to have asked for, and how well that is known.

use super::fix_group::FixGroup;
use crate::diff::Edit;
use crate::names::Veto;
use crate::noise::{Hint, Judged, Kind};
use crate::plan::Entry;
use crate::review::Resource;
use crate::value::{Path, Step, Value};

/// Why a value is worth writing down, the most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RestoreReason {
    /// The user's own edit, which forces a replacement.
    Edited,
    ChangedOutside,
    Undeclared,
    Order,
    Spelling,
}

impl RestoreReason {
    /// `None` for an ordinary edit, and for what no value in the configuration would cure.
    pub fn of(judged: &Judged) -> Option<Self> {
        let is_removal = judged.change.edit.removed_value().is_some();
        match (judged.kind_to_fix(), judged.hint) {
            (Some(Kind::Reorder), _) | (_, Some(Hint::NewOrder | Hint::NewOrderOfWhatShows)) => {
                Some(Self::Order)
            }
            (Some(Kind::Equivalent | Kind::NullEmpty), _)
            | (_, Some(Hint::Whitespace | Hint::Case | Hint::Payload | Hint::Quotes))
            | (_, Some(Hint::Respelt | Hint::Empty | Hint::ReadsBackOtherwise)) => {
                Some(Self::Spelling)
            }
            (Some(Kind::ServerOnly), _) | (_, Some(Hint::NotConfigured)) => Some(Self::Undeclared),
            (_, Some(Hint::UndoesDrift | Hint::MayUndoDrift)) => Some(Self::ChangedOutside),
            (_, Some(Hint::CameBack)) if is_removal => Some(Self::Undeclared),
            (_, Some(Hint::CameBack)) => Some(Self::Spelling),
            _ => None,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Edited => "Put back the old value",
            Self::ChangedOutside => "If the change made outside should stay, write it down",
            Self::Undeclared => "Declare what the live object has",
            Self::Order => "Write the elements in the order that the live object has",
            Self::Spelling => "Write the value as the server does",
        }
    }

    pub fn cost(self) -> &'static str {
        match self {
            Self::Edited => "The edit is given up.",
            Self::ChangedOutside => "Find out who made it first.",
            Self::Undeclared => "The values are those in state.",
            Self::Order => "If the API's order varies, no fixed order helps.",
            Self::Spelling => "The API may change its spelling again.",
        }
    }
}

/// Whether the planned value is the one that was last written, so that the difference is no edit
/// of the user's.
pub fn was_applied(group: &FixGroup, member: &Resource, judged: &Judged) -> bool {
    let path = &judged.change.path;
    let is_element = matches!(path.last(), Some(Step::Element(_)));
    let place = &path[..path.len() - usize::from(is_element)];
    judged.came_back || group.state_has_planned(member, place)
}

/// Whether the old value is the server's own form of the planned one, so that to write it down
/// gives up nothing that anybody chose.
pub fn is_servers_doing(group: &FixGroup, member: &Resource, judged: &Judged) -> bool {
    let was_applied = was_applied(group, member, judged);
    match RestoreReason::of(judged) {
        _ if matches!(judged.change.edit, Edit::Respelled(..)) => false,
        None | Some(RestoreReason::Edited | RestoreReason::ChangedOutside) => false,
        // Where order may matter, somebody may have changed it by hand.
        Some(RestoreReason::Order) => was_applied && (!judged.is_real() || is_sorted(judged)),
        Some(RestoreReason::Undeclared) => was_applied || judged.rule().is_some(),
        Some(RestoreReason::Spelling) => was_applied || judged.rule().is_some() && !is_code(judged),
    }
}

/// Whether the old list is sorted, as a server would leave it. That is taken for chance in a list
/// whose name says that order counts.
fn is_sorted(judged: &Judged) -> bool {
    if Veto::OrderedList.is_in(judged.change.path.name()) {
        return false;
    }
    let old = judged.change.edit.before().and_then(Value::as_list).unwrap_or_default();
    let texts: Option<Vec<&str>> = old.iter().map(Value::as_scalar).collect();
    texts.is_some_and(|texts| texts.is_sorted())
}

/// Code and documents are more often reformatted by their author than by a server.
fn is_code(judged: &Judged) -> bool {
    let is_code = |text: &str| text.trim().contains(['\n', '{']);
    judged.change.edit.values().filter_map(Value::as_str).any(is_code)
}

/// Whether the two sides differ in a way that comes more often from a person than from a server.
pub fn is_likely_an_edit(judged: &Judged) -> bool {
    matches!(judged.hint, Some(Hint::Empty | Hint::Quotes | Hint::Payload))
}

/// Whether it resembles noise, came back, or fights a change made outside. That a value is not in
/// the configuration is too little: so it is with any line that the user removes.
pub fn is_unasked(judged: &Judged) -> bool {
    match judged.kind() {
        Some(Kind::Computed | Kind::Marking | Kind::Muted | Kind::Accepted) => false,
        Some(_) => true,
        None => !matches!(judged.hint, None | Some(Hint::NotConfigured | Hint::MayBeDynamic)),
    }
}

/// Whether it is in an attribute that the provider makes of another, as `tags_all` of `tags`.
pub fn is_providers_merge(entry: &Entry, path: &Path) -> bool {
    path.attribute().strip_suffix("_all").is_some_and(|own| entry.after.get(own).is_some())
}
