//! The stream of `plan -json`. It has no values, so it is only checked against the plans that do.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Deserialize;

use super::Diagnostic;
use crate::plan::{Failure, Plan, Totals};
use crate::value::Text;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    RefreshStart,
    PlannedChange { change: Change },
    ResourceDrift { change: Change },
    Outputs { outputs: BTreeMap<Text, Output> },
    ChangeSummary { changes: Counts },
    Diagnostic { diagnostic: Box<Diagnostic> },
}

#[derive(Deserialize)]
struct Change {
    resource: EventResource,
    action: Text,
}

#[derive(Deserialize)]
struct EventResource {
    addr: Text,
}

#[derive(Deserialize)]
struct Output {
    action: Option<Text>,
}

#[derive(Deserialize)]
struct Counts {
    add: usize,
    change: usize,
    remove: usize,
}

/// What an event says that some plan holds.
#[derive(PartialEq, Eq, Hash)]
enum Claim {
    Change { address: Text, action: Text },
    Drift(Text),
    Output(Text),
    Counts([usize; 3]),
}

/// Each claim goes with its line.
#[derive(Default)]
pub struct Events {
    claims: Vec<(Claim, usize)>,
    /// Where a plan began that has not yet given its summary.
    unfinished: Option<usize>,
    pub failures: Vec<Failure>,
}

impl Events {
    /// False where the line does not end in an event about a plan's content.
    pub fn add(&mut self, text: &str, line: usize) -> bool {
        let Some(start) = text.find("{\"@level\"") else { return false };
        let Ok(event) = serde_json::from_str(&text[start..]) else { return false };
        let began = self.unfinished.unwrap_or(line);
        let (claims, unfinished) = match event {
            Event::Diagnostic { diagnostic } => {
                self.failures.extend(diagnostic.into_error().map(Failure::from));
                return false;
            }
            Event::RefreshStart => (Vec::new(), Some(began)),
            Event::PlannedChange { change } => (Vec::from_iter(change.claim()), Some(began)),
            Event::ResourceDrift { change } => {
                (vec![Claim::Drift(change.resource.addr)], Some(began))
            }
            Event::Outputs { outputs } => {
                let acts =
                    |output: &Output| output.action.as_ref().is_some_and(|action| action != "noop");
                let changed = outputs.into_iter().filter(|(_, output)| acts(output));
                (changed.map(|(name, _)| Claim::Output(name)).collect(), self.unfinished)
            }
            Event::ChangeSummary { changes: Counts { add, change, remove } } => {
                (vec![Claim::Counts([add, change, remove])], None)
            }
        };
        self.claims.extend(claims.into_iter().map(|claim| (claim, line)));
        self.unfinished = unfinished;
        true
    }

    /// The line of the first event that none of `plans` bears out.
    pub fn unexplained(&self, plans: &[&Plan]) -> Option<usize> {
        if self.claims.is_empty() {
            return self.unfinished;
        }
        let facts: HashSet<Claim> = plans.iter().flat_map(|plan| facts(plan)).collect();
        let is_true = |claim: &Claim| *claim == Claim::Counts([0; 3]) || facts.contains(claim);
        let untrue = self.claims.iter().find(|(claim, _)| !is_true(claim));
        untrue.map(|(_, line)| *line).or(self.unfinished)
    }
}

impl Change {
    fn claim(self) -> Option<Claim> {
        let action = match self.action.as_str() {
            "noop" | "open" => return None,
            "remove" => "forget".into(),
            _ => self.action,
        };
        Some(Claim::Change { address: self.resource.addr, action })
    }
}

fn facts(plan: &Plan) -> impl Iterator<Item = Claim> {
    let Totals { add, change, destroy, .. } = plan.entries.iter().sum();
    let changes = plan.entries.iter().map(|entry| Claim::Change {
        address: entry.address.as_str().into(),
        action: entry.action.name().into(),
    });
    let drift = plan.drift.iter().map(|entry| Claim::Drift(entry.address.as_str().into()));
    let outputs = plan.outputs.iter().map(|entry| Claim::Output(entry.address.as_str().into()));
    changes.chain(drift).chain(outputs).chain([Claim::Counts([add, change, destroy])])
}
