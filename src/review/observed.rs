//! What a plan reports beside its changes: drift, and outputs.

use super::against::Compared;
use super::group::{ChangeKey, Values, partition};
use crate::diff::Diff;
use crate::noise::{Judged, Verdict};
use crate::plan::{Action, Entry};

pub struct Observed {
    pub unit: usize,
    pub entry: Entry,
    pub changes: Vec<Judged>,
    pub compared: Option<Box<Compared>>,
}

impl Observed {
    /// An output is never noise: other stacks may read its very bytes.
    pub(super) fn output(unit: usize, entry: Entry) -> Self {
        let changes = Diff::between(&entry.before, &entry.after).changes;
        Self {
            unit,
            changes: changes.into_iter().map(Judged::real).collect(),
            entry,
            compared: None,
        }
    }

    /// The most serious among its changes.
    pub fn verdict(&self) -> Verdict {
        let is_plain = self.entry.action == Action::Update && !self.entry.may_hide_changes();
        let worst = self.changes.iter().map(Judged::verdict).min();
        worst.filter(|_| is_plain).unwrap_or(Verdict::Real)
    }

    pub fn is_deleted(&self) -> bool {
        self.entry.after.is_null()
    }

    /// Whether the plan that it is compared with lacks it, or had it otherwise.
    pub fn is_unseen(&self) -> bool {
        self.compared.as_ref().is_some_and(|compared| !compared.is_seen())
    }
}

/// Indexes of the drift, with the same diffs together: what is deleted, real edits, then noise.
pub fn fold(drift: &[Observed]) -> Vec<Vec<usize>> {
    let key = |index: usize| {
        let observed = &drift[index];
        let is_real = observed.verdict() == Verdict::Real;
        let telling = observed.changes.iter().filter(|judged| judged.is_real() || !is_real);
        let changes: Vec<_> =
            telling.map(|judged| ChangeKey::of(judged, Values::MustAgree)).collect();
        // Whatever is deleted is named.
        let deleted = observed.is_deleted().then_some(index);
        (changes, deleted, &observed.entry.action, &observed.entry.unread, &observed.compared)
    };
    let mut rows = partition(0..drift.len(), key);
    rows.sort_by_cached_key(|members| {
        let first = &drift[members[0]];
        // An edit by hand is rare, and what a server does is common.
        (first.verdict(), !first.is_deleted(), members.len(), members[0])
    });
    rows
}
