//! Reads plans as the engine prints them, from a paste or a whole CI log.
//!
//! [`log`] takes off what CI and wrappers add, [`prefix`] infers what else they do, and [`stream`]
//! sorts the lines by unit. [`transcript`] walks each unit's lines from one [`landmark`] to the
//! next, and hands each resource to [`body`].
//!
//! Brackets give the structure, since a paste may have lost its indentation. Only a [`heredoc`]
//! is read by column, which is what keeps its text from posing as anything else.

mod abridgement;
mod body;
mod diagnostic;
mod diagnostic_detail;
mod fragment;
mod header;
mod heredoc;
mod landmark;
mod leftover;
mod line;
mod log;
mod members;
mod prefix;
mod printed_plan;
mod resource;
mod sequence;
mod sides;
mod source_quotes;
mod stream;
#[cfg(test)]
mod tests;
mod token;
mod transcript;

use foldhash::HashSet;

use super::{Plan, Totals};
pub use diagnostic::is_exit_code_2;
pub use landmark::summary;
pub use leftover::{Leftover, LeftoverKind};
pub use prefix::Prefixes;
use printed_plan::PrintedPlan;
pub use source_quotes::SourceQuotes;
pub use stream::{Stream, between, line_breaks, streams};
use transcript::{Fragments, Transcript};

/// Guesses that are tried only where a plain reading may lack changes: inferred line prefixes, and
/// fragments of resources.
#[derive(Default)]
pub struct Repairs {
    pub prefixes: Prefixes,
    fragments: Fragments,
}

impl Repairs {
    pub fn is_empty(&self) -> bool {
        self.fragments == Fragments::Leave && self.prefixes.is_empty()
    }

    /// `None` where none could help.
    pub fn for_leftovers(leftovers: &[Leftover]) -> Option<Self> {
        let prefixes = Prefixes::infer(leftovers);
        let is_edit =
            |leftover: &Leftover| fragment::is_a_plans_edit(&line::PlanLine::of(leftover.text));
        let may_help = !prefixes.is_empty() || leftovers.iter().any(is_edit);
        may_help.then_some(Self { prefixes, fragments: Fragments::Read })
    }
}

/// The plans in all the streams of one input.
#[derive(Default)]
pub struct Log {
    printed_plans: Vec<PrintedPlan>,
    echoes: Vec<PrintedPlan>,
    announced: Vec<String>,
}

/// What a [`Log`] holds once all of it is read.
pub struct LogPlans {
    /// Failed and cut-off ones included. Empty where no engine wrote any.
    pub plans: Vec<Plan>,
    /// Those in a CI's annotations, which may only repeat the log.
    pub echoes: Vec<Plan>,
    /// The units that the log says it will plan.
    pub announced: Vec<String>,
}

impl Log {
    /// Gives back the lines that were not read as part of a value.
    pub fn add<'a>(
        &mut self,
        stream: &'a Stream,
        repairs: &Repairs,
    ) -> anyhow::Result<Vec<Leftover<'a>>> {
        let fragments = if stream.is_echo { Fragments::Leave } else { repairs.fragments };
        let mut transcript = Transcript::read(stream, fragments)?;
        let printed_plans = if stream.is_echo { &mut self.echoes } else { &mut self.printed_plans };
        printed_plans.append(&mut transcript.printed_plans);
        self.announced.append(&mut transcript.announced);
        Ok(transcript.leftovers)
    }

    /// What the "Plan:" lines say. CI jobs and comments like to repeat them.
    pub fn stated_totals(&self) -> HashSet<Totals> {
        self.printed_plans.iter().filter_map(|printed| printed.stated).collect()
    }

    pub fn finish(self, is_beside_json: bool) -> LogPlans {
        let stated = self.stated_totals();
        let Self { mut printed_plans, mut echoes, announced } = self;
        let is_unplanned = |printed: &mut PrintedPlan| {
            printed.is_only_prepared() && (is_beside_json || printed.plan.info.name.is_some())
        };
        let unplanned =
            printed_plans.extract_if(.., is_unplanned).filter_map(|printed| printed.plan.info.name);
        // Terragrunt also initialises a unit's dependencies, only to read their outputs.
        let unplanned: Vec<String> = unplanned.filter(|name| !name.starts_with("..")).collect();
        let announced = if announced.is_empty() { unplanned } else { announced };
        if !printed_plans.iter().any(PrintedPlan::is_surely_a_plan) {
            printed_plans.retain(|printed| is_beside_json && printed.has_begun());
        }
        drop_repeated_errors(&mut printed_plans);
        let is_repeated_summary = |echo: &PrintedPlan| {
            echo.is_only_a_summary() && echo.stated.is_some_and(|totals| stated.contains(&totals))
        };
        echoes.retain(|echo| echo.is_surely_a_plan() && !is_repeated_summary(echo));
        let [plans, echoes] = [printed_plans, echoes]
            .map(|printed_plans| printed_plans.into_iter().map(PrintedPlan::into_plan).collect());
        LogPlans { plans, echoes, announced }
    }
}

/// Terragrunt ends by repeating its units' errors under no name.
fn drop_repeated_errors(printed_plans: &mut Vec<PrintedPlan>) {
    if printed_plans.iter().any(|printed| printed.plan.info.name.is_some() && printed.has_failed())
    {
        printed_plans
            .retain(|printed| printed.plan.info.name.is_some() || !printed.is_only_an_error());
    }
}
