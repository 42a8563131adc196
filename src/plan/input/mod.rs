//! Accounts for every part of an input. Each is read as a plan, repeats a plan that was read, or
//! bears no [`Trace`] of one. Anything else is a problem that no gate passes.

mod merge;
mod same_plan;
#[cfg(test)]
mod tests;
mod trace;

use anyhow::{Result, anyhow, bail};
use foldhash::HashSet;

use super::json::{self, Events, Start};
use super::text::{self, Leftover, LeftoverKind, Log, Prefixes, Repairs, Stream};
use super::{Draft, Plan, Problem, Totals};
pub use trace::Trace;

/// Finds every plan in `input`: JSON, an engine's text, or a log with any number of both.
pub fn parse(input: &str) -> Result<Vec<Draft>> {
    if input.trim_start().is_empty() {
        bail!("the input is empty; if it came from a pipe, the command before it may have failed");
    }
    let Reading { drafts, repairs } = read(input, &Repairs::default())?;
    let Some(repairs) = repairs else { return drafts };
    match (drafts, read(input, &repairs)?.drafts) {
        (Ok(plain), Ok(repaired)) if !reads_more(&repaired, &plain) => Ok(plain),
        (plain, repaired) => repaired.or(plain),
    }
}

struct Reading {
    /// An error where it found no plan.
    drafts: Result<Vec<Draft>>,
    /// What a second reading should try. `None` where the plans are whole, or this was the second.
    repairs: Option<Repairs>,
}

fn read(input: &str, repairs: &Repairs) -> Result<Reading> {
    // Most inputs are only this, and are read without a copy.
    let bare = json::find(input, Start::OfLine, &|at| 1 + text::line_breaks(&input[..at]));
    if let Some(flaw) = bare.flaw {
        return Err(flaw);
    }
    let mut inventory = Inventory { json: bare.plans, ..Inventory::default() };
    let mut streams = text::streams(input, &bare.read, &repairs.prefixes);
    for stream in &mut streams {
        inventory.take_json(stream);
    }
    let (mut log, mut unplaced) = (Log::default(), Vec::new());
    for stream in &streams {
        for leftover in log.add(stream, repairs)? {
            inventory.add_leftover(stream, &leftover, &repairs.prefixes);
            if !stream.is_echo && leftover.kind != LeftoverKind::Landmark {
                unplaced.push(leftover);
            }
        }
    }
    inventory.flaw = inventory.flaw.or(bare.other);
    let drafts = inventory.finish(log);
    let is_whole =
        drafts.as_deref().is_ok_and(|drafts| !has_problem(drafts, Problem::loses_changes));
    if is_whole || !repairs.is_empty() {
        return Ok(Reading { drafts, repairs: None });
    }
    unplaced.retain(|leftover| !trace::is_mention(leftover.text));
    let repairs = Repairs::for_leftovers(&unplaced);
    Ok(Reading { drafts, repairs })
}

/// The earliest trace of a plan that none of `drafts` accounts for, and its line. `stated` are the
/// totals of the "Plan:" lines that were read.
fn first_unexplained(
    sightings: Vec<(Trace, usize)>,
    events: &Events,
    stated: &HashSet<Totals>,
    drafts: &[Draft],
) -> Option<(Trace, usize)> {
    let plans: Vec<&Plan> = drafts.iter().map(|draft| &draft.plan).collect();
    let has_error = plans.iter().any(|plan| plan.info.has_errored());
    let destroys = plans.iter().flat_map(|plan| &plan.entries).any(|entry| entry.action.destroys());
    let is_unexplained = |(trace, _): &(Trace, usize)| match trace {
        Trace::Summary(totals) => *totals != Totals::default() && !stated.contains(totals),
        Trace::Destruction => !destroys,
        Trace::Error => !has_error,
        _ => true,
    };
    let of_events = events.unexplained(&plans).map(|line| (Trace::Stream, line));
    sightings.into_iter().chain(of_events).filter(is_unexplained).min_by_key(|(_, line)| *line)
}

/// Whether the second reading found more resources, or accounts for lines that the first did not.
fn reads_more(repaired: &[Draft], plain: &[Draft]) -> bool {
    let size =
        |drafts: &[Draft]| drafts.iter().map(|draft| draft.plan.entries.len()).sum::<usize>();
    let is_unread = |problem: &Problem| matches!(problem, Problem::Unread { .. });
    size(repaired) > size(plain)
        || has_problem(plain, is_unread) && !has_problem(repaired, is_unread)
}

fn has_problem(drafts: &[Draft], test: impl Fn(&Problem) -> bool) -> bool {
    drafts.iter().flat_map(|draft| &draft.plan.info.problems).any(test)
}

/// All that an input holds beside its text plans.
#[derive(Default)]
struct Inventory {
    json: Vec<Draft>,
    /// Those in a CI's annotations, which may only repeat the log.
    echoed: Vec<Draft>,
    events: Events,
    /// Each trace of a plan in a line that was not read, and that line's number.
    sightings: Vec<(Trace, usize)>,
    /// Why some JSON is no plan, or could not be read.
    flaw: Option<anyhow::Error>,
}

impl Inventory {
    /// All the plans, with a problem for the first trace that none of them explains.
    fn finish(self, log: Log) -> Result<Vec<Draft>> {
        let Self { json, echoed, events, sightings, flaw } = self;
        let stated = log.stated_totals();
        let printed = log.finish(!json.is_empty());
        let mut drafts = merge::plans(json, echoed, printed);
        if drafts.is_empty() && !events.failures.is_empty() {
            return Ok(vec![Draft::failed(events.failures)]);
        }
        if drafts.is_empty() {
            return Err(flaw.unwrap_or_else(|| {
                anyhow!(
                    "this holds no plan, as JSON or as text; run `tofu show -json PLANFILE | tfsift`"
                )
            }));
        }

        if let Some((trace, line)) = first_unexplained(sightings, &events, &stated, &drafts) {
            drafts[0].plan.info.problems.push(Problem::Unread { trace, line });
        }
        Ok(drafts)
    }

    /// JSON that starts a line now that the log's prefixes are off.
    fn take_json(&mut self, stream: &mut Stream) {
        let found =
            json::find(stream.text(), Start::OfLine, &|at| stream.line_of(&stream.text()[at..]));
        stream.erase(&found.read);
        self.add_json(found.plans, stream);
        self.flaw = self.flaw.take().or(found.flaw);
    }

    fn add_json(&mut self, mut drafts: Vec<Draft>, stream: &Stream) {
        for draft in &mut drafts {
            draft.plan.info.name.clone_from(&stream.unit);
        }
        let plans = if stream.is_echo { &mut self.echoed } else { &mut self.json };
        plans.append(&mut drafts);
    }

    fn add_leftover(&mut self, stream: &Stream, leftover: &Leftover, prefixes: &Prefixes) {
        let line = stream.line_of(leftover.text);
        if leftover.kind == LeftoverKind::Outside
            && !stream.is_echo
            && prefixes.miss_an_edit_in(leftover.text)
        {
            self.sightings.push((Trace::Fragment, line));
        }
        if self.events.add(leftover.text, line) {
            return;
        }
        let found = json::find(leftover.text, Start::AfterPrefix, &|_| line);
        self.add_json(found.plans, stream);
        self.flaw = self.flaw.take().or(found.flaw);
        for text in text::between(leftover.text, &found.read).map(|span| &leftover.text[span]) {
            // A debug log puts its own words before the first line of what it repeats.
            let traces = trace::find(&Leftover { text, ..*leftover }).into_iter();
            let traces = traces.filter(|trace| !stream.is_echo || *trace != Trace::Fragment);
            self.sightings.extend(traces.map(|trace| (trace, line)));
        }
    }
}
