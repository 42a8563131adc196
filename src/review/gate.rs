//! `--fail-on`: whether a review may pass unattended. In any doubt it may not.

use super::against::Compared;
use super::{Observed, Resource, Review};
use crate::noise::Verdict;
use crate::plan::{Action, Completeness};
use crate::risk::RiskKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Gate {
    /// Any real change, invoked actions included
    Real,
    /// Any change that is not proved to be noise
    LikelyNoise,
    /// Any replacement
    Replace,
    /// Any delete or replacement
    Destroy,
    /// Any object that leaves the state and stays
    Forget,
    /// Any risk that is not waived
    Risk,
    /// A risk that lets in the internet, or anyone
    Exposes,
    /// A risk that gives someone more than they had
    Grants,
    /// A risk that turns a safeguard off, or down
    Unprotects,
    /// A risk that stops or restarts something
    Interrupts,
    /// A risk that destroys what an apply cannot bring back
    LosesData,
    /// A risk that is bound to stop the apply half way
    WillFail,
    /// Any change at all, noise, outputs and the drift of a refresh-only plan included
    Any,
    /// With --against: anything new, changed or gone that is not proved noise, outputs included
    Differs,
    /// With --against: any secret that could not be compared, as with a report
    Uncompared,
}

impl Gate {
    pub fn name(self) -> &'static str {
        match self {
            Self::Real => "real",
            Self::LikelyNoise => "likely-noise",
            Self::Replace => "replace",
            Self::Destroy => "destroy",
            Self::Forget => "forget",
            Self::Risk => "risk",
            Self::Exposes => "exposes",
            Self::Grants => "grants",
            Self::Unprotects => "unprotects",
            Self::Interrupts => "interrupts",
            Self::LosesData => "loses-data",
            Self::WillFail => "will-fail",
            Self::Any => "any",
            Self::Differs => "differs",
            Self::Uncompared => "uncompared",
        }
    }

    pub fn needs_comparison(self) -> bool {
        matches!(self, Self::Differs | Self::Uncompared)
    }

    /// The others need only the actions, which the "Plan:" line confirms.
    fn reads_values(self) -> bool {
        !matches!(self, Self::Replace | Self::Destroy | Self::Forget | Self::Any)
    }

    fn is_tripped_by_comparison(self, compared: Option<&Compared>) -> bool {
        compared.is_some_and(|compared| match self {
            Self::Differs => compared.differs,
            Self::Uncompared => !compared.uncompared.is_empty(),
            _ => false,
        })
    }

    fn is_tripped_by(self, resource: &Resource) -> bool {
        let action = &resource.entry.action;
        let has = |kind| resource.risks().iter().any(|risk| risk.kind == kind);
        matches!(action, Action::Other(_))
            || match self {
                Self::Real => resource.verdict() == Verdict::Real,
                Self::LikelyNoise => resource.verdict() != Verdict::Noise,
                Self::Replace => action.is_replace(),
                Self::Destroy => action.is_destructive(),
                Self::Forget => action.forgets(),
                Self::Risk => !resource.risks().is_empty(),
                Self::Exposes => has(RiskKind::Exposes),
                Self::Grants => has(RiskKind::Grants),
                Self::Unprotects => has(RiskKind::Unprotects),
                Self::Interrupts => has(RiskKind::Interrupts),
                Self::LosesData => has(RiskKind::LosesData),
                Self::WillFail => has(RiskKind::WillFail),
                Self::Any => true,
                Self::Differs | Self::Uncompared => {
                    self.is_tripped_by_comparison(resource.compared.as_deref())
                }
            }
    }
}

#[derive(Debug)]
pub enum Outcome {
    /// With how many resources of likely noise a `real` gate let through.
    Passed {
        likely_noise: Option<usize>,
    },
    Tripped(Vec<Trip>),
    /// Changes may be missing, so nothing can be said.
    Undecided(Doubt),
}

#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Plan,
    EarlierPlan,
}

#[derive(Debug)]
pub struct Trip {
    pub gate: Gate,
    /// Indexes into the review's resources.
    pub resources: Vec<usize>,
    pub outputs: usize,
    pub recorded_drift: usize,
    /// Indexes into what is gone.
    pub gone: Vec<usize>,
}

pub fn check(review: &Review, gates: &[Gate]) -> Outcome {
    let is_compared_in_part = gates.iter().any(|gate| gate.needs_comparison())
        && review.comparison.as_ref().is_none_or(|comparison| comparison.is_partial);
    if review.is_partial() {
        return Outcome::Undecided(Doubt::Plan);
    }
    if is_compared_in_part {
        return Outcome::Undecided(Doubt::EarlierPlan);
    }
    let trips: Vec<_> = gates.iter().filter_map(|&gate| trip(review, gate)).collect();
    let is_abridged = review
        .resources
        .iter()
        .any(|resource| resource.entry.completeness == Completeness::Abridged);
    if trips.is_empty() && is_abridged && gates.iter().any(|gate| gate.reads_values()) {
        Outcome::Undecided(Doubt::Plan)
    } else if trips.is_empty() {
        Outcome::Passed {
            likely_noise: gates
                .contains(&Gate::Real)
                .then(|| review.counts().of(Verdict::LikelyNoise)),
        }
    } else {
        Outcome::Tripped(trips)
    }
}

fn trip(review: &Review, gate: Gate) -> Option<Trip> {
    let all = 0..review.resources.len();
    let resources: Vec<_> = all.filter(|&at| gate.is_tripped_by(&review.resources[at])).collect();
    let is_cause = |observed: &&Observed| {
        gate == Gate::Any || gate.is_tripped_by_comparison(observed.compared.as_deref())
    };
    let outputs = review.outputs.iter().filter(is_cause).count();
    let recorded_drift = review.recorded_drift().filter(is_cause).count();
    let is_missed = |at: &usize| gate == Gate::Differs && !review.gone()[*at].is_noise;
    let gone: Vec<_> = (0..review.gone().len()).filter(is_missed).collect();
    let causes = resources.len() + outputs + recorded_drift + gone.len();
    (causes > 0).then_some(Trip { gate, resources, outputs, recorded_drift, gone })
}
