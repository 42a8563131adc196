mod logs;
mod properties;
mod values;

use std::fs;
use std::path::PathBuf;

use crate::diff::Diff;
use crate::plan::{self, Entry, Plan, Problem};

fn fixtures(folder: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", folder].iter().collect()
}

fn log(name: &str) -> String {
    fs::read_to_string(fixtures("logs").join(name)).unwrap()
}

fn case(name: &str) -> String {
    fs::read_to_string(fixtures("cases").join(name).join("plan.txt")).unwrap()
}

fn only_plan(text: &str) -> Plan {
    let [plan] = plan::read(text).unwrap().try_into().unwrap();
    plan
}

/// Each change as `path: edit`.
fn changes(entry: &Entry) -> Vec<String> {
    let changes = Diff::between(&entry.before, &entry.after).changes.into_iter();
    let line = |it: crate::diff::Change| format!("{}: {:?}", it.path, it.edit);
    changes.map(line).map(|line| line.replace("Elided(Elided(()))", "Elided")).collect()
}

fn loses_changes(plans: &[Plan]) -> bool {
    plans.iter().flat_map(|plan| &plan.problems).any(Problem::loses_changes)
}
