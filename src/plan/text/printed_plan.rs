//! One plan while it is being read, and whether all of it was.

use foldhash::HashSet;

use crate::plan::{Action, Entry, Form, Plan, PlanInfo, Problem, Totals, failure};
use crate::value::Text;

/// How far back a problem is looked for, which keeps the time linear.
const MAX_REPEATS: usize = 16;

/// The parts of a plan, in the order in which the engine prints them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Preparing,
    Refreshing,
    Drift,
    Legend,
    Actions,
    /// Past the "Plan:" line or its like. Outputs and diagnostics can still follow.
    Ended,
}

#[derive(Default)]
pub struct PrintedPlan {
    pub plan: Plan,
    pub stage: Stage,
    /// What its "Plan:" line says.
    pub stated: Option<Totals>,
    pub says_no_changes: bool,
    /// Some part of it was left open.
    pub is_cut: bool,
    /// It has an error that is surely the engine's.
    pub has_engine_error: bool,
    pub deferred: usize,
    /// The data sources that the apply will read.
    reads: HashSet<Text>,
}

impl PrintedPlan {
    pub fn new(name: Option<String>) -> Self {
        let info = PlanInfo { name, form: Form::Text, ..PlanInfo::default() };
        Self { plan: info.into(), ..Self::default() }
    }

    pub fn add_entry(&mut self, entry: Entry) {
        if entry.action == Action::Read {
            self.reads.insert(entry.address.as_str().into());
        }
        self.plan.entries.push(entry);
    }

    pub fn reads_on_apply(&self, address: &str) -> bool {
        self.reads.contains(address)
    }

    /// Its errors make one problem, which comes first.
    pub fn add_problem(&mut self, problem: Problem) {
        let problems = &mut self.plan.info.problems;
        // An apply repeats the warnings of its plan.
        let is_repeat = problems.iter().rev().take(MAX_REPEATS).any(|known| *known == problem);
        match (problems.first_mut(), problem) {
            (Some(Problem::Errored(known)), Problem::Errored(more)) => {
                *known = failure::distinct(known.drain(..).chain(more));
            }
            (_, error @ Problem::Errored(_)) => problems.insert(0, error),
            _ if is_repeat => {}
            (_, other) => problems.push(other),
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.plan.info.problems.first(), Some(Problem::Errored(_)))
    }

    pub fn says_why_it_failed(&self) -> bool {
        self.plan.info.problems.first().is_some_and(|problem| !problem.failures().is_empty())
    }

    pub fn has_changes(&self) -> bool {
        self.plan.has_changes() || self.deferred > 0
    }

    fn has_content(&self) -> bool {
        self.has_changes() || self.stated.is_some() || self.says_no_changes
    }

    /// Whether this is a plan, whole or not, rather than some other program's output.
    pub fn is_surely_a_plan(&self) -> bool {
        self.has_content() || self.has_engine_error
    }

    /// Whether an engine got as far as refreshing. With no content, it then never finished.
    pub fn has_begun(&self) -> bool {
        self.stage > Stage::Preparing || self.is_cut
    }

    pub fn is_only_an_error(&self) -> bool {
        self.has_failed() && !self.has_content()
    }

    pub fn is_only_prepared(&self) -> bool {
        !self.has_begun() && !self.has_content() && !self.has_failed()
    }

    /// A "Plan:" line with no plan above it, as a pull-request comment puts before the plan.
    pub fn is_only_a_summary(&self) -> bool {
        self.stated.is_some()
            && !self.has_changes()
            && self.plan.info.problems.is_empty()
            && !self.is_cut
    }

    pub fn into_plan(mut self) -> Plan {
        let found: Totals = self.plan.entries.iter().sum();
        // Terraform never counts what it forgets, and OpenTofu did not at first.
        let counted = |stated: &Totals| Totals {
            forget: if stated.forget == 0 { 0 } else { found.forget },
            ..found
        };
        if let Some(stated) = self.stated.filter(|stated| *stated != counted(stated)) {
            self.plan.info.problems.push(Problem::Miscounted { stated, found });
        }
        if self.stage != Stage::Ended && !self.has_failed() {
            let problem = if self.has_changes() { Problem::Excerpt } else { Problem::CutOff };
            self.plan.info.problems.push(problem);
        } else if self.is_cut {
            self.plan.info.problems.push(Problem::LeftOpen);
        }
        if self.deferred > 0 {
            self.plan.info.problems.push(Problem::Deferred(self.deferred));
        }
        // So far it holds all that was refreshed.
        let unchanged = &mut self.plan.info.unchanged.addresses;
        for entry in &self.plan.entries {
            unchanged.remove(entry.address.as_str());
        }
        if self.plan.info.problems.iter().any(Problem::loses_changes) {
            unchanged.clear();
        }
        self.plan
    }
}
