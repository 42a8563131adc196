//! The one line that stands for some resources that are alike.

mod brief;
pub(super) mod compared;
mod edits;
mod gist;
mod label;
mod naming;
mod resources;
pub(super) mod risks;
mod siblings;
mod summary;
mod units;

use super::{Line, Role, Sign};
use crate::noise::Verdict;
use crate::plan::{Action, Entry, Replacement};
use crate::review::against::Gone;
use crate::review::outline::{Item, Scope};
use crate::review::{Observed, Review};
pub(super) use gist::gist;
pub use label::{Label, keys};
pub(super) use summary::MAX_CHANGES;
pub use summary::Summary;

/// A report has no width, but few readers have more than this beside an address.
const REPORT_ROOM: usize = 100;

#[derive(Clone, Debug)]
pub struct Row {
    pub sign: Line,
    pub label: Label,
    pub summary: Summary,
}

impl Row {
    pub fn of_item(review: &Review, item: &Item) -> Self {
        let mut row = Self::of(review, &item.members, Scope::Item(item.index));
        row.summary.note(units::in_row(review, item));
        row
    }

    /// For a table that says itself which units make it.
    pub(super) fn across_units(review: &Review, item: &Item) -> Self {
        let objects: Vec<_> =
            item.members.iter().map(|&member| &review.resources[member].entry).collect();
        let row = Self::of(review, &item.members, Scope::Item(item.index));
        Self { label: Label::of_addresses(None, &objects).uncounted(), ..row }
    }

    /// `members` are of the scope's item, or else of one group.
    pub fn of(review: &Review, members: &[usize], scope: Scope) -> Self {
        Self {
            sign: action_sign(&review.resources[members[0]].entry.action),
            label: Label::of_resources(review, members),
            summary: resources::summary(review, members, scope),
        }
    }

    /// `members` are alike, and are indexes into `all`.
    pub fn observed(review: &Review, all: &[Observed], members: &[usize]) -> Self {
        let first = &all[members[0]];
        let objects: Vec<_> = members.iter().map(|&at| (all[at].unit, &all[at].entry)).collect();
        let mut summary = Summary::default();
        if let Some(tag) = first.compared.as_deref().and_then(compared::tag) {
            summary.say(Line::of(Role::Heading, tag));
        }
        match first.changes.as_slice() {
            _ if first.is_deleted() => summary.say(Line::plain("deleted outside")),
            [only] if only.change.path.to_string() == first.entry.address.as_str() => {
                summary.say(Line::plain(brief::values(&only.change)));
            }
            changes if first.verdict() != Verdict::Real => {
                summary.say(edits::noise_kinds(changes, first.verdict()));
            }
            _ => edits::of_observed(review, first, &mut summary),
        }
        Self { sign: action_sign(&first.entry.action), label: Label::of(review, &objects), summary }
    }

    pub fn gone(gone: &Gone) -> Self {
        let mut summary = Summary::default();
        summary.say(compared::gone_summary(gone));
        Self { sign: Line::default(), label: Label::plain(compared::gone_name(gone)), summary }
    }

    /// As an item of a list that has no columns.
    pub fn listed(self) -> Line {
        self.on_one_line(0).indented(2)
    }

    /// For a report: nothing is cut, and the summary starts at `column` if it can.
    pub fn on_one_line(&self, column: usize) -> Line {
        if self.summary.is_empty() {
            self.title()
        } else {
            self.title().padded(column).and("  ").then(self.summary.near(REPORT_ROOM))
        }
    }

    /// Without its summary.
    pub fn title(&self) -> Line {
        title(self.sign.clone(), &self.label)
    }

    pub fn title_of(review: &Review, members: &[usize]) -> Line {
        let sign = action_sign(&review.resources[members[0]].entry.action);
        title(sign, &Label::of_resources(review, members))
    }
}

fn title(sign: Line, label: &Label) -> Line {
    let count = label.count().map(|count| format!("  {count}")).unwrap_or_default();
    sign.and(" ").hanging().with(Role::Heading, label.full()).and(count)
}

/// One that only starts like another, as `->` does, is no [`Sign`].
pub fn action_sign(action: &Action) -> Line {
    match action {
        Action::Create => Line::added(),
        Action::Update => Line::signed(Role::Update, Sign::Updated),
        Action::Delete => Line::signed(Role::Danger, Sign::Removed),
        Action::Replace(Replacement::DestroyFirst | Replacement::InSomeOrder) => {
            Line::signed(Role::Danger, Sign::Replaced)
        }
        Action::Replace(Replacement::CreateFirst) => Line::of(Role::Danger, "+/-"),
        Action::Replace(Replacement::ForgetOld) => Line::of(Role::Danger, "+/."),
        Action::Other(_) => Line::of(Role::Danger, "?"),
        Action::Forget => Line::of(Role::Update, "."),
        Action::Invoke => Line::of(Role::Update, "*"),
        Action::Import => Line::of(Role::Add, "<-"),
        Action::Move => Line::plain("->"),
        Action::Read => Line::plain("<="),
        Action::NoOp => Line::plain(" "),
    }
}

/// An object's full name: its unit, its address and which deposed one it is.
pub fn name(review: &Review, unit: usize, entry: &Entry) -> String {
    full_name(review.unit_name(unit), entry.address.as_str(), entry.deposed.as_deref())
}

pub(super) fn full_name(unit: Option<&str>, address: &str, deposed: Option<&str>) -> String {
    let unit = unit.map(|name| format!("{name}: ")).unwrap_or_default();
    let deposed = deposed.map(|key| format!(" (deposed {key})")).unwrap_or_default();
    format!("{unit}{address}{deposed}")
}

pub fn name_of(review: &Review, resource: usize) -> String {
    let resource = &review.resources[resource];
    name(review, resource.unit, &resource.entry)
}

/// `-/+ disk.data`, wrapping under the name.
pub(super) fn signed_name(review: &Review, resource: usize) -> Line {
    let sign = action_sign(&review.resources[resource].entry.action);
    sign.and(" ").hanging().and(name_of(review, resource))
}

pub fn verdict_role(verdict: Verdict) -> Role {
    match verdict {
        Verdict::Real => Role::Heading,
        Verdict::LikelyNoise => Role::LikelyNoise,
        Verdict::Noise => Role::Noise,
    }
}
