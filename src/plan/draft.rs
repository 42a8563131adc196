//! A plan whose secrets are not yet wrapped, and what its reader cannot tell of it.

use super::{Engine, Failure, Plan, Problem, failure};
use crate::secrets::{KnownSecrets, Screen};

/// A plan as a reader leaves it. Only [`super::conceal`] makes a [`Plan`] of it, which is safe to show.
#[derive(Default)]
pub struct Draft {
    pub(super) plan: Plan,
    /// From the parts of the input that the plan does not keep.
    pub(super) secrets: KnownSecrets,
    pub(super) screen: Screen,
    /// What the screen said of the first entries, if their reader asked. So a draft only appends.
    pub(super) are_clean: Vec<bool>,
}

impl Draft {
    /// Stands for a plan that the engine did not get far enough to write.
    pub fn failed(failures: Vec<Failure>) -> Self {
        let mut draft = Self::default();
        draft.set_failures(failures);
        draft
    }

    /// Says why it errored, which its JSON leaves out.
    pub fn set_failures(&mut self, failures: Vec<Failure>) {
        self.plan.info.problems.retain(|problem| !problem.is_error());
        self.plan.info.problems.insert(0, Problem::Errored(failure::distinct(failures)));
    }

    pub fn add_errors_of_run(&mut self, failures: Vec<Failure>) {
        self.plan.info.problems.push(Problem::ErrorsOfRun(failure::distinct(failures)));
    }

    pub fn has_errored(&self) -> bool {
        self.plan.info.has_errored()
    }

    /// For values that were given to the engine, and that no mark in the plan may tell of.
    pub fn hide_in_errors(&mut self, values: &[String]) {
        let failures = self.plan.info.problems.iter_mut().flat_map(Problem::failures_mut);
        for failure in failures {
            failure.hide(values);
        }
    }

    pub fn take_name(&mut self) -> Option<String> {
        self.plan.info.name.take()
    }

    pub fn set_name(&mut self, name: &str) {
        self.plan.info.name = Some(name.into());
    }

    /// Adds what only the saved plan or the engine that showed it can tell.
    pub fn set_provenance(&mut self, provenance: &Provenance) {
        let Provenance { engine, workspace, is_targeted } = provenance;
        self.plan.info.engine = engine.or(self.plan.info.engine);
        self.plan.info.workspace.clone_from(workspace);
        // Terraform's JSON says so itself.
        if *is_targeted && !self.plan.info.problems.contains(&Problem::Incomplete) {
            self.plan.info.problems.push(Problem::Incomplete);
        }
    }
}

/// How a plan was made, which its JSON leaves out.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    pub engine: Option<Engine>,
    pub workspace: Option<String>,
    /// With `-target` or `-exclude`.
    pub is_targeted: bool,
}

impl From<Plan> for Draft {
    fn from(plan: Plan) -> Self {
        Self { plan, ..Self::default() }
    }
}
