//! What a plan reports beside its changes: drift, and outputs.

use foldhash::HashMap;

use super::against::Compared;
use super::group::{ChangeKey, Values, partition};
use super::judged_diff::JudgedDiff;
use crate::diff::Diff;
use crate::noise::{Judge, Judged, Verdict};
use crate::plan::{Action, Entry, Plan};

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

/// The changes of each drift. `planned` is for the plan's entries, where no applied plan bears on
/// their verdicts. Most drift is noise that the plan only undoes, which need not be judged again.
pub(super) fn judge_drift(plan: &Plan, planned: &[JudgedDiff], judge: Judge) -> Vec<Vec<Judged>> {
    let is_noise_at_first_sight = |judged: &Judged| !judged.is_real() && !judged.came_back;
    let mut noisy = HashMap::default();
    for (entry, JudgedDiff { changes, .. }) in plan.entries.iter().zip(planned) {
        if changes.iter().all(is_noise_at_first_sight) {
            noisy.insert(entry.address.as_str(), (entry, changes));
        }
    }
    let judge_one = |drift: &Entry| match noisy.get(drift.address.as_str()) {
        Some((entry, changes)) if entry.undoes(drift) => judge.judge_undone_drift(drift, changes),
        _ => judge.judge_drift(drift),
    };
    plan.drift.iter().map(judge_one).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::PlanIndex;
    use crate::risk::Assessor;
    use crate::rules::Rules;
    use crate::testing::cases;

    #[test]
    fn drift_that_the_plan_undoes_is_judged_as_it_would_be_alone() {
        let (rules, mut undone) = (Rules::default(), 0);
        for case in cases() {
            let plan = crate::plan::read(&case.json).unwrap().remove(0);
            let (index, assessor) = (PlanIndex::new(&plan, &rules), Assessor::new(&plan, &rules));
            let judge = Judge::new(&index);
            let planned: Vec<_> =
                plan.entries.iter().map(|entry| JudgedDiff::of(entry, &judge, &assessor)).collect();
            let described = |planned: &[JudgedDiff]| {
                let changes = judge_drift(&plan, planned, judge).into_iter().flatten();
                let mut lines = Vec::from_iter(changes.map(|judged| format!("{judged:?}")));
                lines.sort();
                lines
            };
            assert_eq!(described(&planned), described(&[]), "{case:?}");
            let is_undone = |drift: &&Entry| plan.entries.iter().any(|entry| entry.undoes(drift));
            undone += plan.drift.iter().filter(is_undone).count();
        }
        assert!(undone > 0);
    }
}
