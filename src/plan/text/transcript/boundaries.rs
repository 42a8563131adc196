//! Decides where one plan ends and the next starts.
//!
//! A plan starts at the first sign of one, and any step back in [`Stage`] starts the next. So a
//! plan that dies while refreshing is still there, to be reported as cut off.

use super::Transcript;
use crate::plan::text::diagnostic::Diagnostic;
use crate::plan::text::line::{Line, Lines};
use crate::plan::text::printout::{Printout, Stage};
use crate::plan::text::{diagnostic_detail, landmark};
use crate::plan::{Problem, Totals};

impl Transcript<'_> {
    pub(super) fn summary(&mut self, totals: Totals) {
        // A pull-request comment repeats the line below the plan.
        if self.current.as_ref().is_none_or(|printout| printout.stated != Some(totals)) {
            self.enter(Stage::Ended).stated = Some(totals);
        }
    }

    pub(super) fn no_changes(&mut self, lines: &mut Lines) {
        let is_repeat = self.name.is_some()
            && self.current.as_ref().is_some_and(|printout| printout.says_no_changes);
        if is_repeat {
            return;
        }
        if self.current.as_ref().is_some_and(|printout| {
            printout.stage > Stage::Drift || !printout.plan.outputs.is_empty()
        }) {
            self.finish();
        }
        let words = lines.peek_filled().into_iter().flat_map(|line| line.body.split([' ', '.']));
        let engine = words.take(32).find_map(landmark::engine);
        let printout = self.enter(Stage::Ended);
        printout.says_no_changes = true;
        printout.plan.engine = printout.plan.engine.or(engine);
    }

    pub(super) fn failure(&mut self, line: Line) {
        let engine = line.body.split(' ').find_map(landmark::engine);
        let lists_actions = line.body.ends_with("problem:");
        let printout = if lists_actions { self.enter(Stage::Actions) } else { self.printout() };
        printout.plan.engine = printout.plan.engine.or(engine);
        printout.has_engine_error = true;
        printout.add_problem(Problem::Errored(Vec::new()));
    }

    pub(super) fn diagnostic(&mut self, diagnostic: &Diagnostic, lines: &Lines) {
        let Some(problem) = diagnostic_detail::problem(diagnostic, lines.clone()) else { return };
        let has_begun = self.current.is_some();
        let is_from_engine = diagnostic.is_from_engine(lines.clone());
        let printout = self.printout();
        printout.has_engine_error |= diagnostic.is_error() && (has_begun || is_from_engine);
        // A wrapper and then the CI each say that the engine failed.
        if is_from_engine || !diagnostic.is_error() || !printout.says_why_it_failed() {
            printout.add_problem(problem);
        }
    }

    pub(super) fn start_outputs(&mut self) {
        if self
            .current
            .as_ref()
            .is_some_and(|printout| printout.says_no_changes || !printout.plan.outputs.is_empty())
        {
            self.finish();
        }
        let printout = self.printout();
        printout.stage = printout.stage.max(Stage::Drift);
        self.outputs = Some(Vec::new());
    }

    pub(super) fn end_outputs(&mut self) {
        // Terraform 0.14 can print no more than a count of hidden outputs.
        if self.outputs.take().is_some_and(|comments| comments.is_empty()) {
            let printout = self.printout();
            printout.is_cut |= printout.plan.outputs.is_empty();
        }
    }

    pub(super) fn stage(&self) -> Option<Stage> {
        self.current.as_ref().map(|printout| printout.stage)
    }

    pub(super) fn printout(&mut self) -> &mut Printout {
        self.current.get_or_insert_with(|| Printout::new(self.name.clone()))
    }

    /// Moves on to `stage`, in a new plan if the current one is past it or is over.
    pub(super) fn enter(&mut self, stage: Stage) -> &mut Printout {
        let is_over = |printout: &Printout| {
            let repeats = printout.stage == stage && stage > Stage::Refreshing;
            let has_only_outputs =
                printout.stage == Stage::Drift && !printout.plan.outputs.is_empty();
            printout.stage > stage
                || repeats
                || has_only_outputs
                || printout.is_only_an_error() && printout.stage < Stage::Legend
        };
        if self.current.as_ref().is_some_and(is_over) {
            self.finish();
        }
        let printout = self.printout();
        printout.stage = stage;
        printout
    }

    pub(super) fn finish(&mut self) {
        self.end_outputs();
        let Some(printout) = self.current.take() else { return };
        self.printouts.pop_if(|above| {
            above.is_only_a_summary()
                && above.stated == printout.stated
                && above.plan.name == printout.plan.name
        });
        self.printouts.push(printout);
    }
}
