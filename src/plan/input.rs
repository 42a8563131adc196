//! Finds the plans in an input, and notices any that it speaks of and that were not read.

use anyhow::{Result, bail};
use foldhash::HashSet;

use super::json::{self, Start};
use super::{Draft, Plan, Problem, Totals, text};

/// Reads every plan in `input`: JSON, with or without log lines around it, or an engine's text.
pub fn read(input: &str) -> Result<Vec<Plan>> {
    if input.trim_start().is_empty() {
        bail!("the input is empty; if it came from a pipe, the command before it may have failed");
    }
    let found = json::find(input, Start::OfLine)?;
    let mut log = text::read(&found.around)?;
    let drafts = if !found.plans.is_empty() {
        found.plans
    } else if !log.plans.is_empty() {
        std::mem::take(&mut log.plans)
    } else {
        // Only now, since a value in a text plan could pose as a plan with nothing to do.
        json::find(input, Start::AfterPrefix)?.plans
    };
    match found.other {
        _ if !drafts.is_empty() => checked(drafts, log).into_iter().map(Draft::conceal).collect(),
        Some(other) => bail!("{other}"),
        None => {
            bail!("this holds no plan, as JSON or as text; run `tofu show -json PLANFILE | tfsift`")
        }
    }
}

/// A log often shows one plan twice, as text and as JSON. Whatever else it shows is a problem, or
/// a plan with nothing to do would pass a gate for its neighbour.
fn checked(mut drafts: Vec<Draft>, rest: text::Log) -> Vec<Draft> {
    let totals = |draft: &Draft| draft.plan.entries.iter().sum::<Totals>();
    let counts = |totals: &Totals| [totals.add, totals.change, totals.destroy];
    let together: Totals = drafts.iter().flat_map(|draft| &draft.plan.entries).sum();
    let read: HashSet<_> = drafts
        .iter()
        .map(totals)
        .chain([together, Totals::default()])
        .map(|it| counts(&it))
        .collect();

    let stray = rest.stray_json.iter().filter_map(|line| json::find(line, Start::AfterPrefix).ok());
    let stray: Vec<Draft> = stray.flat_map(|found| found.plans).collect();
    let others = || rest.plans.iter().chain(&stray);
    let mut claims = others().map(totals).chain(rest.stray_totals.iter().copied());
    let unread = claims.find(|claim| !read.contains(&counts(claim))).map(Problem::Unread);
    let has_error = drafts.iter().find_map(error).is_some();
    let error = others().find_map(error).filter(|_| !has_error).cloned();
    drafts[0].plan.problems.extend(error.into_iter().chain(unread));
    drafts
}

fn error(draft: &Draft) -> Option<&Problem> {
    draft.plan.problems.iter().find(|problem| matches!(problem, Problem::Errored(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::fixture;

    const NO_CHANGES: &str = "No changes. Your infrastructure matches the configuration.\n";
    const EMPTY: &str = "{\"format_version\":\"1.2\",\"planned_values\":{}}\n";

    fn is_whole(input: &str) -> bool {
        !read(input).unwrap().iter().flat_map(|plan| &plan.problems).any(Problem::loses_changes)
    }

    #[test]
    fn a_plan_in_another_form_is_noticed_unless_it_is_the_same() {
        let text = fixture("cases/rec-aws-manual-drift/plan.txt");
        let json = fixture("cases/rec-aws-manual-drift/plan.json");
        let json = format!("{}\n", json.lines().map(str::trim).collect::<String>());
        let prefixed: String = text.lines().map(|line| format!("runner-1 | {line}\n")).collect();
        let stream = r#"{"@level":"info","@message":"Plan: 0 to add, 2 to change, 0 to destroy."}"#;
        for form in [text.clone(), prefixed, format!("03:04:05 {json}"), format!("{stream}\n")] {
            assert!(!is_whole(&format!("{EMPTY}{form}")), "{form}");
            assert!(is_whole(&format!("{form}{json}")), "{form}");
            assert_eq!(is_whole(&format!("{NO_CHANGES}{form}")), form == text, "{form}");
            assert!(is_whole(&format!("{text}{form}")), "{form}");
        }
    }

    #[test]
    fn an_engines_error_beside_json_is_kept() {
        assert!(!is_whole(&format!(
            "{EMPTY}\nError: No value for variable\n\n  on main.tf line 1\n"
        )));
        assert!(is_whole(&format!("Initializing the backend...\n{EMPTY}")));
    }
}
