//! The diff of one resource, with its verdicts and its risks.

use super::{Rebuilt, rebuilt};
use crate::diff::{Change, Diff};
use crate::noise::{Judge, Judged};
use crate::plan::{Action, Entry};
use crate::risk::{Assessment, Assessor};

pub struct JudgedDiff {
    pub changes: Vec<Judged>,
    pub has_unpaired: bool,
    pub assessment: Assessment,
    pub rebuilt: Vec<Rebuilt>,
}

impl JudgedDiff {
    pub fn of(entry: &Entry, judge: &Judge, assessor: &Assessor) -> Self {
        let diff = match entry.action {
            // The object is not touched, so its attributes do not change.
            Action::Forget => Diff::default(),
            _ => Diff::between(&entry.before, &entry.after),
        };
        let has_unpaired = diff.has_unpaired;
        let mut changes = judge.judge(entry, diff);

        let may_be_risky = |judged: &&Judged| judged.is_real() || judged.is_provisional;
        let to_assess: Vec<&Change> =
            changes.iter().filter(may_be_risky).map(|judged| &judged.change).collect();
        let assessment = assessor.assess(entry, &to_assess);
        for judged in &mut changes {
            if judged.is_provisional && assessment.involves(&judged.change.path) {
                let Judged { came_back, text_depth, .. } = *judged;
                *judged = Judged { came_back, text_depth, ..Judged::real(judged.change.clone()) };
            }
        }
        let rebuilt = rebuilt::all(entry, &changes, assessor.deferred());
        Self { changes, has_unpaired, assessment, rebuilt }
    }

    /// `other` is the same diff, judged on other evidence.
    pub fn clears_more_than(&self, other: &Self) -> bool {
        self.changes.iter().zip(&other.changes).any(|(one, other)| one.verdict() > other.verdict())
    }
}
