use super::Trace;
use crate::plan::{self, Plan, PlanningMode, Problem};
use crate::testing::{cases, fixture};

const NO_CHANGES: &str = "No changes. Your infrastructure matches the configuration.\n";
const EMPTY: &str = "{\"format_version\":\"1.2\",\"planned_values\":{}}\n";
const DELETE: &str = r#"{"format_version":"1.2","resource_changes":[{"address":"a.b","change":{"actions":["delete"]}}]}"#;
const DELETE_EVENTS: &str = r#"{"@level":"info","type":"planned_change","change":{"resource":{"addr":"a.b"},"action":"delete"}}
{"@level":"info","type":"change_summary","changes":{"add":0,"change":0,"remove":1}}
"#;

fn problems(input: &str) -> Vec<Problem> {
    let plans = plan::read(input).unwrap();
    plans.into_iter().flat_map(|plan| plan.info.problems).filter(Problem::loses_changes).collect()
}

/// How many entries each plan has, where nothing may be missing.
fn sizes(input: &str) -> Vec<usize> {
    assert_eq!(problems(input), [], "{input}");
    plan::read(input).unwrap().iter().map(|plan| plan.entries.len()).collect()
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

fn drift_text() -> String {
    fixture("cases/rec-aws-manual-drift/plan.txt")
}

#[test]
fn every_recorded_plan_is_known_for_the_same_in_both_forms() {
    let both = cases().into_iter().filter_map(|case| Some((case.name, case.text?, case.json)));
    let doubled =
        both.filter(|(_, text, json)| plan::read(&format!("{text}{json}")).unwrap().len() > 1);
    assert_eq!(doubled.map(|(name, ..)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn equal_totals_and_addresses_do_not_make_one_plan() {
    let (text, json) = (drift_text(), fixture("cases/rec-aws-manual-drift/plan.json"));
    assert_eq!(sizes(&format!("{json}\n{text}")), [2]);
    for (old, new) in [("# aws_", "# module.m.aws_"), ("4711", "4712")] {
        assert!(text.contains(old));
        assert_eq!(sizes(&format!("{json}\n{}", text.replace(old, new))), [2, 2], "{new}");
    }
    assert_eq!(problems(&format!("{json}\nPlan: 0 to add, 2 to change, 0 to destroy.\n")).len(), 1);
}

#[test]
fn a_second_plan_is_read_behind_a_prefix() {
    let pretty = format!("{:#}", serde_json::from_str::<serde_json::Value>(DELETE).unwrap());
    for second in [
        prefixed("2026-01-02T03:04:05.1234567Z ", &pretty),
        prefixed("03:04:05.123 STDOUT [db] tofu: ", DELETE),
        prefixed("runner-1 | ", DELETE),
        prefixed("\u{feff}", DELETE),
        prefixed("::debug::stdout: ", DELETE),
    ] {
        assert_eq!(sizes(&format!("{EMPTY}{second}")), [0, 1]);
    }
    assert_eq!(sizes(&format!("{}{DELETE}", NO_CHANGES.trim_end())), [1]);
}

#[test]
fn what_is_not_read_is_named_with_its_line() {
    let escaped = serde_json::json!({"log": DELETE}).to_string();
    let unread = [
        (escaped.as_str(), Trace::Json),
        (&DELETE[50..], Trace::Json),
        (r#"{"meta":{},"encrypted_data":"AAAA"}"#, Trace::SavedPlan),
        (DELETE_EVENTS, Trace::Stream),
        ("runner-1 |   # a.b will be destroyed", Trace::Heading),
        ("runner-1 |       - size = 1 -> null", Trace::Fragment),
        (r#"{"@level":"error","@message":"Error: No luck","type":"diagnostic"}"#, Trace::Error),
        ("runner-1 | Error: No luck\nrunner-1 |", Trace::Error),
        (r#"{"log":"\u001b[31m│\u001b[0m \u001b[1mError: \u001b[0mNo luck\n"}"#, Trace::Error),
        ("Error handling -chdir option: no such file", Trace::Error),
        ("Apply complete! Resources: 0 added, 0 changed, 1 destroyed.", Trace::Destruction),
        ("!!!!!!!! OPENTOFU CRASH !!!!!!!!", Trace::Error),
    ];
    for (line, trace) in unread {
        for whole in [EMPTY, NO_CHANGES] {
            let found = problems(&format!("{whole}starting\n{line}\n"));
            assert_eq!(found, [Problem::Unread { trace, line: 3 }], "{line}");
        }
    }
}

#[test]
fn a_plan_that_failed_or_never_ended_is_noticed_beside_json() {
    for rest in [
        "\nError: No value for variable\n\n  on main.tf line 1\n",
        "03:04:05.123 ERROR  [db] Unit ./db has finished with an error\n03:04:05.124 INFO   [db] a\n",
        "a.b: Refreshing state... [id=1]\n",
        "OpenTofu used the selected providers to generate the following execution\n",
        "- Unit app\n- Unit db\n",
        r#"{"@level":"info","type":"refresh_start"}"#,
    ] {
        assert_ne!(problems(&format!("{EMPTY}{rest}")), [], "{rest}");
    }
}

#[test]
fn repeats_and_chatter_are_no_problem() {
    let text = drift_text();
    let chatter = r#"Initializing the backend...
$ tofu show -json p | jq '.resource_changes[] | select(.change.actions[0] == "delete")'
$ grep -q "will be destroyed" plan.txt && echo "Error: no" || true
{"format_version":"1.0","valid":true,"diagnostics":[]}
{"terraform_version":"1.11.5","platform":"linux_amd64"}
note = "a.b will be destroyed"
$ jq '.resource_changes[] | select(.change.actions == ["delete"])' plan.json
  echo "Terraform Error: see above"
fi
  "1 to destroy",
"#;
    assert_eq!(sizes(&format!("{chatter}{text}")), [2]);
    assert_eq!(sizes(&format!("{chatter}{EMPTY}")), [0]);
    assert_eq!(sizes(&format!("Error: cannot find module\n    at load\n{EMPTY}")), [0]);
    assert_eq!(sizes(&format!("{DELETE_EVENTS}{DELETE}")), [1]);
    assert_eq!(sizes(&format!("{DELETE}\n::set-output name=stdout::{DELETE}%0A\n")), [1]);
    let escaped = text.replace('%', "%25").replace('\n', "%0A");
    assert_eq!(sizes(&format!("{text}::debug::stdout: {escaped}\n")), [2]);
    for prefix in ["::notice::", "summary: "] {
        assert_eq!(
            sizes(&format!("{text}{prefix}Plan: 0 to add, 2 to change, 0 to destroy.\n")),
            [2]
        );
    }
}

#[test]
fn json_takes_the_name_of_the_unit_that_printed_it() {
    let json = fixture("cases/rec-aws-manual-drift/plan.json");
    let [app, db] = ["app", "db"].map(|unit| prefixed(&format!("[{unit}] "), &drift_text()));
    let plans = plan::read(&format!("{app}{db}{json}")).unwrap();
    let described =
        |plan: &Plan| (plan.info.name.clone().unwrap(), plan.info.configuration.is_some());
    assert_eq!(
        plans.iter().map(described).collect::<Vec<_>>(),
        [("app".into(), true), ("db".into(), false)]
    );
}

#[test]
fn a_refresh_only_plan_is_told_from_drift_that_changes_nothing() {
    let mode = |input: &str| plan::read(input).unwrap()[0].info.mode;
    let drift = r#""resource_drift":[{"address":"a.b","change":{"actions":["update"]}}]"#;
    let unchanged = r#""resource_changes":[{"address":"a.b","change":{"actions":["no-op"]}}]"#;
    assert_eq!(mode(&format!(r#"{{"format_version":"1.2",{drift}}}"#)), PlanningMode::RefreshOnly);
    assert_eq!(
        mode(&format!(r#"{{"format_version":"1.2",{drift},{unchanged}}}"#)),
        PlanningMode::Normal
    );
    let text = "  # a.b has changed\n~ resource \"a\" \"b\" {\n~ c = 1 -> 2\n}\n";
    assert_eq!(mode(&format!("{text}This is a refresh-only plan, so")), PlanningMode::RefreshOnly);
    assert_eq!(mode(&format!("{text}{NO_CHANGES}")), PlanningMode::Normal);
}

#[test]
fn edits_that_cancel_out_are_still_another_plan() {
    let change = r#"{"actions":["update"],"before":{"id":"1","c":["a","b"]},"after":{"id":"1","c":["b","a"]}}"#;
    let json = format!(r#"{{"resource_changes":[{{"address":"a.b","change":{change}}}]}}"#);
    let plans = |body: &str| {
        let summary = "Plan: 0 to add, 1 to change, 0 to destroy.";
        sizes(&format!("{json}\n~ resource \"a\" \"b\" {{\n{body}\n}}\n{summary}\n")).len()
    };
    let reorder = "~ c = [\n- \"a\",\n\"b\",\n+ \"a\",\n]";
    assert_eq!(plans(&format!("id = \"1\"\n{reorder}")), 1);
    for other in [
        format!("id = \"2\"\n{reorder}"),
        format!("+ replicas = 0\n{reorder}"),
        "~ c = [\n- \"b\",\n\"a\",\n+ \"b\",\n]".into(),
        "~ c = [\n\"a\",\n- \"b\",\n]".into(),
        "~ c = (sensitive value)".into(),
    ] {
        assert_eq!(plans(&other), 2, "{other}");
    }
}

#[test]
fn a_dependency_that_terragrunt_only_initialises_is_no_missing_unit() {
    let initialised =
        |unit| format!("03:04:05.123 INFO   [{unit}] tofu: Initializing the backend...\n");
    assert_eq!(sizes(&format!("{}{}{EMPTY}", initialised("../a"), initialised("../b"))), [0]);
    assert_ne!(problems(&format!("{}{}{EMPTY}", initialised("a"), initialised("b"))), []);
}

#[test]
fn broken_json_behind_a_prefix_is_placed_in_the_input() {
    let error =
        plan::read(&format!("[a] one\n[b] two\n[b] three\n[a] {}\n", DELETE.replace(',', ",,")))
            .unwrap_err();
    assert!(error.to_string().contains("at line 4,"), "{error}");
}
