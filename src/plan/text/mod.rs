//! Reads plans as the engine prints them, from a paste or a whole CI log.
//!
//! [`log`] takes off what CI and wrappers add, and sorts the lines by unit. [`transcript`] walks
//! each unit's lines from one [`landmark`] to the next, and hands each resource to [`body`].
//!
//! Brackets give the structure, since a paste may have lost its indentation. Only a [`heredoc`]
//! is read by column, which is what keeps its text from posing as anything else.

mod body;
mod diagnostic;
mod header;
mod heredoc;
mod landmark;
mod line;
mod log;
mod members;
mod printout;
mod resource;
mod sequence;
mod sides;
#[cfg(test)]
mod tests;
mod token;
mod transcript;

use foldhash::HashSet;

use super::{Draft, Plan, Totals};
use printout::Printout;
use transcript::Transcript;

#[derive(Default)]
pub(super) struct Log {
    /// Failed and cut-off ones included. Empty where no engine wrote any.
    pub plans: Vec<Draft>,
    /// "Plan:" lines that belong to none of those, as behind a prefix that is not known.
    pub stray_totals: Vec<Totals>,
    /// Lines that may hold a plan's JSON.
    pub stray_json: Vec<String>,
}

pub(super) fn read(input: &str) -> anyhow::Result<Log> {
    let (mut log, mut printouts, mut announced) = (Log::default(), Vec::new(), Vec::new());
    for stream in log::streams(input) {
        let mut transcript = Transcript::read(&stream)?;
        printouts.append(&mut transcript.printouts);
        announced.append(&mut transcript.announced);
        log.stray_totals.append(&mut transcript.stray_totals);
        log.stray_json.append(&mut transcript.stray_json);
    }
    if printouts.iter().any(Printout::is_evident) {
        drop_repeated_errors(&mut printouts);
        add_missing_units(&mut printouts, announced);
        let draft = |plan: Plan| Draft { plan, ..Draft::default() };
        log.plans = printouts.into_iter().map(Printout::into_plan).map(draft).collect();
    }
    Ok(log)
}

/// Terragrunt ends by repeating its units' errors under no name.
fn drop_repeated_errors(printouts: &mut Vec<Printout>) {
    if printouts.iter().any(|it| it.plan.name.is_some() && it.has_failed()) {
        printouts.retain(|it| it.plan.name.is_some() || !it.is_only_an_error());
    }
}

/// A unit that was announced or initialised, and never planned, is a plan that is cut off.
/// Terragrunt can forward plans without their prefix, so unnamed plans may account for them.
fn add_missing_units(printouts: &mut Vec<Printout>, announced: Vec<String>) {
    let is_unplanned = |it: &mut Printout| it.plan.name.is_some() && it.is_only_prepared();
    let mut missing: Vec<_> = printouts.extract_if(.., is_unplanned).collect();
    let names = printouts.iter().chain(&missing).filter_map(|it| it.plan.name.clone());
    let mut known: HashSet<String> = names.collect();
    let is_known = |name: &str, known: &HashSet<String>| {
        // A unit can be announced by its absolute path, and then logged by a relative one.
        let mut tails = name.rmatch_indices('/').take(16).map(|(at, _)| &name[at + 1..]);
        known.contains(name) || name.starts_with('/') && tails.any(|tail| known.contains(tail))
    };
    for name in announced {
        if !is_known(&name, &known) {
            known.insert(name.clone());
            missing.push(Printout::new(Some(name)));
        }
    }
    if missing.len() > printouts.iter().filter(|it| it.plan.name.is_none()).count() {
        printouts.append(&mut missing);
    }
}
