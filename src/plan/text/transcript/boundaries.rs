//! Decides where one plan ends and the next starts.
//!
//! A plan starts at the first sign of one, and any step back in [`Stage`] starts the next. So a
//! plan that dies while refreshing is still there, to be reported as cut off.

use super::Transcript;
use crate::plan::text::diagnostic::Diagnostic;
use crate::plan::text::line::{PlanLine, PlanLines};
use crate::plan::text::printed_plan::{PrintedPlan, Stage};
use crate::plan::text::{diagnostic_detail, landmark};
use crate::plan::{Problem, Totals};

impl Transcript<'_> {
    pub(super) fn summary(&mut self, totals: Totals) {
        // A pull-request comment repeats the line below the plan.
        if self.current.as_ref().is_none_or(|printed| printed.stated != Some(totals)) {
            self.enter(Stage::Ended).stated = Some(totals);
        }
    }

    pub(super) fn no_changes(&mut self, lines: &mut PlanLines) {
        let is_repeat = self.name.is_some()
            && self.current.as_ref().is_some_and(|printed| printed.says_no_changes);
        if is_repeat {
            return;
        }
        if let Some(printed) = &self.current
            && (printed.stage > Stage::Drift || !printed.plan.outputs.is_empty())
        {
            self.finish();
        }
        let words = lines.peek_filled().into_iter().flat_map(|line| line.body.split([' ', '.']));
        let engine = words.take(32).find_map(landmark::engine);
        let printed = self.enter(Stage::Ended);
        printed.says_no_changes = true;
        printed.plan.info.engine = printed.plan.info.engine.or(engine);
    }

    pub(super) fn failure(&mut self, line: PlanLine) {
        let engine = line.body.split(' ').find_map(landmark::engine);
        let lists_actions = line.body.ends_with("problem:");
        let printed = if lists_actions { self.enter(Stage::Actions) } else { self.current_plan() };
        printed.plan.info.engine = printed.plan.info.engine.or(engine);
        printed.has_engine_error = true;
        printed.add_problem(Problem::Errored(Vec::new()));
    }

    pub(super) fn diagnostic(&mut self, diagnostic: &Diagnostic, lines: &PlanLines) {
        let Some(problem) = diagnostic_detail::problem(diagnostic, lines.clone()) else { return };
        let has_begun = self.current.is_some();
        let is_from_engine = diagnostic.is_from_engine(lines.clone());
        let printed = self.current_plan();
        printed.has_engine_error |= diagnostic.is_error() && (has_begun || is_from_engine);
        // A wrapper and then the CI each say that the engine failed.
        if is_from_engine || !diagnostic.is_error() || !printed.says_why_it_failed() {
            printed.add_problem(problem);
        }
    }

    pub(super) fn start_outputs(&mut self) {
        if let Some(printed) = &self.current
            && (printed.says_no_changes || !printed.plan.outputs.is_empty())
        {
            self.finish();
        }
        let printed = self.current_plan();
        printed.stage = printed.stage.max(Stage::Drift);
        self.outputs = Some(Vec::new());
    }

    pub(super) fn end_outputs(&mut self) {
        // Terraform 0.14 can print no more than a count of hidden outputs.
        if self.outputs.take().is_some_and(|comments| comments.is_empty()) {
            let printed = self.current_plan();
            printed.is_cut |= printed.plan.outputs.is_empty();
        }
    }

    pub(super) fn stage(&self) -> Option<Stage> {
        self.current.as_ref().map(|printed| printed.stage)
    }

    pub(super) fn current_plan(&mut self) -> &mut PrintedPlan {
        self.current.get_or_insert_with(|| PrintedPlan::new(self.name.clone()))
    }

    /// Moves on to `stage`, in a new plan if the current one is past it or is over.
    pub(super) fn enter(&mut self, stage: Stage) -> &mut PrintedPlan {
        let is_over = |printed: &PrintedPlan| {
            let repeats = printed.stage == stage && stage > Stage::Refreshing;
            let has_only_outputs =
                printed.stage == Stage::Drift && !printed.plan.outputs.is_empty();
            printed.stage > stage
                || repeats
                || has_only_outputs
                || printed.is_only_an_error() && printed.stage < Stage::Legend
        };
        if self.current.as_ref().is_some_and(is_over) {
            self.finish();
        }
        let printed = self.current_plan();
        printed.stage = stage;
        printed
    }

    pub(super) fn finish(&mut self) {
        self.end_outputs();
        let Some(printed) = self.current.take() else { return };
        self.printed_plans.pop_if(|above| {
            above.is_only_a_summary()
                && above.stated == printed.stated
                && above.plan.info.name == printed.plan.info.name
        });
        self.printed_plans.push(printed);
    }
}
