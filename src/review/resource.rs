//! One resource under review.

use std::rc::Rc;

use super::against::Compared;
use super::judged_diff::JudgedDiff;
use super::{Chain, Rebuilt, Rename, Shift, Trigger, trigger};
use crate::diff::Edit;
use crate::noise::{Applied, Judged, Kind, Verdict};
use crate::plan::{Action, Entry, Reason};
use crate::risk::{Assessment, Risk};
use crate::value::Value;

pub struct Resource {
    pub unit: usize,
    pub group: usize,
    pub entry: Entry,
    pub changes: Vec<Judged>,
    /// Some list was too large to pair, so its elements read as removed and added.
    pub has_unpaired: bool,
    pub assessment: Assessment,
    pub rebuilt: Vec<Rebuilt>,
    pub triggers: Vec<Trigger>,
    pub chain: Option<Chain>,
    pub rename: Option<Rename>,
    pub shift: Option<Rc<Shift>>,
    /// Whether the plan that was applied last lacks some of this. False where that is not known.
    pub is_new: bool,
    /// With `--against`.
    pub compared: Option<Box<Compared>>,
}

/// Why a replacement achieves nothing. The weaker evidence first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Needless {
    /// The last apply replaced it for the same difference, which is back.
    CameBack,
    Noise,
}

impl Resource {
    pub(super) fn new(
        unit: usize,
        entry: Entry,
        diff: JudgedDiff,
        previous: Option<&Applied>,
    ) -> Self {
        let JudgedDiff { changes, has_unpaired, assessment, rebuilt } = diff;
        // An output only follows from the other changes, and a counter differs each time.
        let telling = changes
            .iter()
            .filter(|judged| judged.kind() != Some(Kind::Computed) && !judged.came_back);
        let is_new = previous
            .is_some_and(|previous| previous.lacks(&entry, telling.map(|judged| &judged.change)));
        let triggers = trigger::find(&entry, &changes);
        Self {
            unit,
            group: 0,
            entry,
            changes,
            has_unpaired,
            assessment,
            rebuilt,
            triggers,
            chain: None,
            rename: None,
            shift: None,
            is_new,
            compared: None,
        }
    }

    /// Only a plain update can be noise. One that shows no change has a write-only argument.
    pub fn verdict(&self) -> Verdict {
        let Entry { action, import, moved_from, .. } = &self.entry;
        let is_plain_update = *action == Action::Update
            && import.is_none()
            && moved_from.is_none()
            && !self.entry.may_hide_changes()
            && self.risks().is_empty();
        let worst = self.changes.iter().map(Judged::verdict).min();
        worst.filter(|_| is_plain_update).unwrap_or(Verdict::Real)
    }

    /// Whether it exists both before and after, so that its changes are edits.
    pub fn is_edited(&self) -> bool {
        self.entry.action == Action::Update || self.entry.action.is_replace()
    }

    /// The changes that best say what happens: the real ones or else the noise, causes first.
    pub fn leading_changes(&self) -> impl Iterator<Item = &Judged> {
        let rank = |judged: &Judged| {
            let edit = &judged.change.edit;
            let is_bystander = matches!(edit, Edit::Reordered(order) if !order.is_permutation());
            let was_blank = edit.turns_unknown() && edit.before().is_none_or(Value::is_empty);
            (
                judged.kind() == Some(Kind::Computed),
                !judged.is_real(),
                edit.turns_unknown(),
                is_bystander || was_blank,
            )
        };
        let best = self.changes.iter().map(rank).min();
        self.changes.iter().filter(move |judged| Some(rank(judged)) == best)
    }

    /// Why replacing it achieves nothing, where each of its triggers shows that.
    pub fn needless(&self) -> Option<Needless> {
        if !matches!(self.entry.reason, None | Some(Reason::CannotUpdate)) {
            return None;
        }
        let of_trigger = |trigger: &Trigger| {
            let judged = &self.changes[trigger.change?];
            if !judged.is_real() {
                return Some(Needless::Noise);
            }
            (judged.came_back && judged.overruled_by.is_none()).then_some(Needless::CameBack)
        };
        // `None`, for a trigger that is needed, sorts first.
        self.triggers.iter().map(of_trigger).min()?
    }

    pub fn is_needless(&self) -> bool {
        self.needless().is_some()
    }

    pub fn rebuilt_at(&self, change: usize) -> Option<&Rebuilt> {
        self.rebuilt.iter().find(|rebuilt| rebuilt.change == change)
    }

    /// The most serious first.
    pub fn risks(&self) -> &[Risk] {
        &self.assessment.risks
    }

    /// Whether the plan that it is compared with had it just so.
    pub fn is_seen(&self) -> bool {
        self.compared.as_ref().is_some_and(|compared| compared.is_seen())
    }

    /// Whether a reviewer must see it by name.
    pub fn is_at_stake(&self) -> bool {
        self.entry.action.is_destructive() || !self.risks().is_empty()
    }
}
