//! What a row says of the units that have its resource but not its change.

use crate::layout::{Line, Role};
use crate::plan::Action;
use crate::review::Review;
use crate::review::outline::{Item, Presence};

const MAX_NAMED: usize = 3;

/// `not in stage/app; differs in prod/app`, or nothing.
pub fn in_row(review: &Review, item: &Item) -> Line {
    let spread = review.outline().spread(item);
    let is_created = review.resources[item.members[0]].entry.action == Action::Create;
    let wordings = [
        (Presence::Lacking, if is_created { "already in" } else { "not in" }),
        (Presence::Partial, "only partly in"),
        (Presence::Different, "differs in"),
    ];
    let said = wordings.into_iter().filter_map(|(presence, words)| {
        let units = spread.iter().filter(|(_, known)| **known == presence);
        let names: Vec<&str> = units.map(|(unit, _)| review.units[*unit].name.as_str()).collect();
        match names.len() {
            0 => None,
            1..=MAX_NAMED => Some(format!("{words} {}", names.join(", "))),
            count => Some(format!("{words} {count} other units")),
        }
    });
    Line::of(Role::Heading, said.collect::<Vec<_>>().join("; "))
}
