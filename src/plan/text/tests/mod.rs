mod logs;
mod pastes;
mod properties;
mod values;
mod verdicts;

use crate::diff::Diff;
use crate::plan::{self, Entry, Plan, Problem};
use crate::testing::fixture;

fn log(name: &str) -> String {
    fixture(&format!("logs/{name}"))
}

fn case(name: &str) -> String {
    fixture(&format!("cases/{name}/plan.txt"))
}

fn only_plan(text: &str) -> Plan {
    let [plan] = plan::read(text).unwrap().try_into().unwrap();
    plan
}

/// Each change as `path: edit`.
fn changes(entry: &Entry) -> Vec<String> {
    let changes = Diff::between(&entry.before, &entry.after).changes.into_iter();
    let line = |change: crate::diff::Change| format!("{}: {:?}", change.path, change.edit);
    changes.map(line).map(|line| line.replace("Elided(Elided({}))", "Elided")).collect()
}

fn loses_changes(plans: &[Plan]) -> bool {
    plans.iter().flat_map(|plan| &plan.info.problems).any(Problem::loses_changes)
}
