//! Who made the difference? Where the server made the old form out of the very value that is
//! planned, the server has said that the two are the same. Where the user has just edited it,
//! nobody has.

use super::context::ChangeContext;
use super::{Finding, Kind};
use crate::diff::{Edit, Respelling};
use crate::value::{Side, Value};

/// What shows that the planned value is the one that was last written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastWrite {
    LastApply,
    /// It serves a spelling only: a value that comes or goes may have been set by hand.
    Drift,
}

impl LastWrite {
    pub fn of(context: &ChangeContext) -> Option<Self> {
        if is_inside_hcl(context) {
            None
        } else if is_back_after_apply(context) || last_apply_wrote_it(context) {
            Some(Self::LastApply)
        } else {
            is_stored_in_state(context).then_some(Self::Drift)
        }
    }

    /// `likeness` says, as a sentence, how the two values are alike.
    pub fn finding(self, kind: Kind, likeness: &str) -> Finding {
        let (record, doubt) = match self {
            Self::LastApply => ("The last applied plan wrote", REDONE_BY_HAND),
            Self::Drift => (
                "The drift shows that the last apply wrote",
                "Someone may have respelt it by hand. Planning straight after an apply would settle it.",
            ),
        };
        let evidence =
            format!("{likeness} {record} the planned form, and the other was read back.");
        Finding { evidence: evidence.into(), ..Finding::likely(kind, "", doubt) }
    }
}

pub const REDONE_BY_HAND: &str = "Someone may have changed it again by hand, or that apply may have failed. Planning straight after an apply would settle it.";

/// Coming back clears no trigger. It makes the replacement needless, which the review says itself.
pub fn is_back_after_apply(context: &ChangeContext) -> bool {
    context.came_back && !context.is_trigger() && !is_inside_hcl(context)
}

/// A server stores HCL as it is given, so what differs inside it was written by a person.
fn is_inside_hcl(context: &ChangeContext) -> bool {
    context.hcl_depth().is_some_and(|depth| depth < context.path.len())
}

/// An update that left this value as the server already had it shows nothing: the server can hold
/// the planned form, so somebody has changed it since.
fn last_apply_wrote_it(context: &ChangeContext) -> bool {
    context.resource.previous.is_some_and(|previous| {
        !context.is_trigger()
            && holds_planned(context, &previous.after)
            && !holds_planned(context, &previous.before)
    })
}

fn is_stored_in_state(context: &ChangeContext) -> bool {
    context.resource.drift.is_some_and(|drift| holds_planned(context, &drift.before))
}

/// Whether another version of the object has what is planned at this path, or lacks it likewise.
fn holds_planned(context: &ChangeContext, object: &Value) -> bool {
    let depth = match (context.edit, context.innermost_document()) {
        // How a key is written shows only in the text around it.
        (Edit::Respelled(Respelling::KeyQuotes, ..), Some(enclosing)) => enclosing.depth,
        _ => context.path.len(),
    };
    let Some((_, above)) = context.path[..depth].split_last() else { return false };
    match context.ancestor(depth, Side::After) {
        Some(planned) => {
            let held = context.resource.counterpart(object, &context.path[..depth], Side::After);
            held.as_ref() == Some(planned)
        }
        None => {
            let parent = context.resource.counterpart(object, above, Side::After);
            parent.is_some_and(|parent| match context.key() {
                Some(key) => parent.opened().as_map().is_some() && parent.get(key).is_none(),
                None => Some(&parent) == context.parent(Side::After),
            })
        }
    }
}
