//! How whole logs split into plans, and what is wrong with those.

use super::{case, changes, log, loses_changes, only_plan};
use crate::diff::Diff;
use crate::noise::{Judge, Judged};
use crate::plan::{self, Action, Address, Engine, Entry, Failure, Form, Plan, Problem, Totals};
use crate::rules::Rules;
use crate::testing::cases;

const NO_CHANGES: &str = "No changes. Your infrastructure matches the configuration.\n";

/// Each plan's name, its number of entries, and whether it is whole.
fn outline(text: &str) -> Vec<(String, usize, bool)> {
    let is_whole = |plan: &Plan| !plan.info.problems.iter().any(Problem::loses_changes);
    let row = |plan: &Plan| {
        (plan.info.name.clone().unwrap_or_default(), plan.entries.len(), is_whole(plan))
    };
    plan::read(text).unwrap().iter().map(row).collect()
}

/// Each case that has both forms: its name, the plan from its text and that from its JSON.
fn both_forms() -> impl Iterator<Item = (String, Plan, Plan)> {
    cases()
        .into_iter()
        .filter_map(|case| Some((case.name, only_plan(&case.text?), only_plan(&case.json))))
}

#[test]
fn text_never_calls_noise_what_json_calls_real() {
    let noise = |plan: &Plan| -> Vec<Address> {
        let rules = Rules::default();
        let index = crate::noise::PlanIndex::new(plan, &rules);
        let judge = Judge::new(&index);
        let is_noise = |entry: &&Entry| {
            let judged = judge.judge(entry, Diff::between(&entry.before, &entry.after));
            entry.action == Action::Update
                && !judged.is_empty()
                && !judged.iter().any(Judged::is_real)
        };
        plan.entries.iter().filter(is_noise).map(|entry| entry.address.clone()).collect()
    };
    let mut count = 0;
    for (name, text, json) in both_forms() {
        let (claimed, known) = (noise(&text), noise(&json));
        assert!(claimed.iter().all(|address| known.contains(address)), "{name:?}");
        count += claimed.len();
    }
    assert!(count > 0);
}

#[test]
fn text_and_json_agree() {
    let facts = |entries: &[Entry]| {
        let fact = |entry: &Entry| {
            let moved = (entry.moved_from.clone(), entry.import.is_some());
            (entry.address.clone(), entry.deposed.clone(), entry.action.clone(), moved)
        };
        let mut facts: Vec<_> = entries.iter().map(fact).collect();
        facts.sort();
        (facts, entries.iter().sum::<Totals>())
    };
    for (name, text, json) in both_forms() {
        assert_eq!(text.info.form, Form::Text);
        assert_eq!(facts(&text.entries), facts(&json.entries), "{name:?}");
        assert_eq!(facts(&text.outputs), facts(&json.outputs), "{name:?}");
        assert!(text.entries.iter().all(|entry| entry.unread.is_empty()), "{name:?}");
        assert_eq!(loses_changes(&[text]), loses_changes(&[json]), "{name:?}");
    }
}

#[test]
fn recorded_logs_are_read_in_full() {
    for (name, engine, count) in [
        ("terraform-0.12.log", Engine::Terraform, 6),
        ("terraform-1.3.log", Engine::Terraform, 1),
        ("terraform-actions.log", Engine::Terraform, 2),
        ("terraform-shapes.log", Engine::Terraform, 7),
        ("tofu-apply-target.log", Engine::OpenTofu, 1),
        ("tofu-shapes.log", Engine::OpenTofu, 7),
    ] {
        let plan = only_plan(&log(name));
        assert_eq!((plan.info.engine, plan.entries.len()), (Some(engine), count), "{name}");
        assert!(
            plan.entries.iter().chain(&plan.outputs).all(|entry| entry.unread.is_empty()),
            "{name}"
        );
        assert!(!loses_changes(&[plan]), "{name}");
    }
}

#[test]
fn a_dressed_plan_reads_like_a_bare_one() {
    let text = case("pub-ibm-cbr-reorder");
    let read = |text: &str| {
        let plan = only_plan(text);
        (plan.entries.iter().map(changes).collect::<Vec<_>>(), plan.info.problems)
    };
    let dresses: [fn(&str) -> String; 5] = [
        |line| format!("2026-01-02T03:04:05.1234567Z {line}\r\n"),
        |line| format!("03:04:05  \x1b[0m{line}\n"),
        |line| format!("{}\n", line.trim()),
        |line| format!("\t{line}\n\n"),
        |line| match line.split_once("  ~ ") {
            Some((indent, rest)) => format!("! {indent}  {rest}\n"),
            None => format!("{line}\n"),
        },
    ];
    for dress in dresses {
        assert_eq!(read(&text.lines().map(dress).collect::<String>()), read(&text));
    }
}

#[test]
fn swapped_blocks_read_as_a_reorder() {
    let entry = &only_plan(&case("pub-ibm-cbr-reorder")).entries[0];
    assert!(changes(entry)[0].starts_with("resources[0].attributes: Reordered"));
}

#[test]
fn terragrunt_units_are_plans_of_their_own() {
    let expected = [("app".into(), 1, true), ("db".into(), 1, true), ("bad".into(), 0, false)];
    assert_eq!(outline(&log("terragrunt-one-failed.log")), expected);
}

#[test]
fn atlantis_projects_are_plans_of_their_own() {
    let text = log("atlantis.md");
    let expected =
        [("web".into(), 2, true), ("network (staging)".into(), 0, true), ("dns".into(), 1, true)];
    assert_eq!(outline(&text), expected);
    let web = plan::read(&text).unwrap().remove(0);
    assert_eq!(changes(&web.entries[0]), [r#"input.port: Replaced(Number("80"), Number("443"))"#]);
    assert_eq!(web.outputs[0].after.get("banner").unwrap().as_str(), Some("Welcome\nback\n"));
}

#[test]
fn plans_in_a_row_stay_apart() {
    let text = case("rec-deposed") + NO_CHANGES + &case("rec-deposed");
    assert_eq!(outline(&text), [2, 0, 2].map(|count| (String::new(), count, true)));
}

#[test]
fn a_summary_around_its_plan_is_no_plan() {
    let summary = "Plan: 1 to add, 0 to change, 2 to destroy.\n";
    assert_eq!(only_plan(&format!("{summary}{}{summary}", case("rec-deposed"))).info.problems, []);
    assert!(matches!(only_plan(summary).info.problems[..], [Problem::Miscounted { .. }]));
}

#[test]
fn a_missing_resource_is_a_miscount() {
    let plan = only_plan(&case("rec-deposed").replace("0 to change", "1 to change"));
    let found = Totals { add: 1, destroy: 2, ..Totals::default() };
    assert_eq!(
        plan.info.problems,
        [Problem::Miscounted { stated: Totals { change: 1, ..found }, found }]
    );
}

#[test]
fn an_excerpt_loads_as_one() {
    for excerpt in [
        "# a.b[0] will be updated in-place\n~ resource \"a\" \"b\" {\n~ c = 1 -> 2\n}",
        "# module.<redacted>.a.b will be updated in-place\n~ resource \"a\" \"b\" {\n~ c = 1 -> 2",
        "```\n~ resource \"a\" \"b\" {\n~ c = 1 -> 2\n```\nWhy is that?",
    ] {
        let plan = only_plan(excerpt);
        assert_eq!(plan.info.problems, [Problem::Excerpt]);
        assert_eq!(changes(&plan.entries[0]), [r#"c: Replaced(Number("1"), Number("2"))"#]);
        assert_eq!(
            (plan.entries[0].address.resource_type.as_str(), plan.entries[0].unread.len()),
            ("a", 0)
        );
    }
}

#[test]
fn a_header_in_new_words_is_an_unknown_action() {
    let plan = only_plan("# a.b will be frozen\n  resource \"a\" \"b\" {\n}\n");
    assert_eq!(plan.entries[0].action, Action::Other("will be frozen".into()));
}

#[test]
fn drift_is_kept_apart() {
    let drift = "Note: Objects have changed outside of OpenTofu\n\n  # a.b has changed\n\
                 ~ resource \"a\" \"b\" {\n~ c = 1 -> 2\n}\n";
    let plan = only_plan(&format!("{drift}{}", case("rec-deposed")));
    assert_eq!((plan.drift.len(), plan.entries.len(), plan.info.problems.len()), (1, 2, 0));
    assert_eq!(Diff::between(&plan.drift[0].before, &plan.drift[0].after).changes.len(), 1);
    assert_eq!(only_plan(&format!("{drift}This is a refresh-only plan, so")).info.problems, []);
    assert_eq!(only_plan(drift).info.problems, [Problem::Excerpt]);
}

#[test]
fn warnings_that_matter_are_problems() {
    assert_eq!(only_plan(&log("tofu-apply-target.log")).info.problems, [Problem::Incomplete]);
    let messages = vec!["The service is down. Second line.".into()];
    let failed = Problem::FailedCheck { name: "check.health".into(), messages };
    assert_eq!(only_plan(&log("tofu-shapes.log")).info.problems, [failed]);
}

#[test]
fn an_error_is_a_problem_with_or_without_a_plan() {
    let errored = [Problem::Errored(vec![Failure::of("No luck")])];
    for text in [
        "╷\n│ Error: No luck\n╵\n".into(),
        "\nError: No luck\n\n   1: a = b\n".into(),
        "Planning failed. OpenTofu encountered an error\nError: No luck\n".into(),
        case("rec-deposed") + "Error: No luck\n",
    ] {
        assert_eq!(only_plan(&text).info.problems, errored, "{text}");
    }
    let changed = case("rec-deposed") + "Error: Process completed with exit code 2.\n";
    assert_eq!(only_plan(&changed).info.problems, []);
}

#[test]
fn an_apply_is_not_another_plan() {
    let apply = "Initializing the backend...\ndata.a.b: Reading...\na.b: Creating...\n\
                 Apply complete! Resources: 1 added, 0 changed, 2 destroyed.\n\nOutputs:\n\n\
                 text = <<EOT\n  # a.b will be destroyed\nError: none\nEOT\n";
    assert_eq!(outline(&(case("rec-deposed") + apply)), [(String::new(), 2, true)]);
}

#[test]
fn other_text_is_no_plan() {
    for text in [
        "Error: cannot find module\n    at load\n",
        "No changes.\n",
        "a.b: Refreshing state... [id=1]\n",
        "# a.b:\nresource \"a\" \"b\" {\n    id = \"1\"\n}\n",
    ] {
        assert!(plan::read(text).unwrap_err().to_string().contains("holds no plan"), "{text}");
    }
}

#[test]
fn the_format_before_0_12_is_named() {
    for text in [
        "Terraform will perform the following actions:\n\n  - null_resource.a\n",
        "-/+ null_resource.a (new resource required)\n      id: \"1\" => <computed>\n",
    ] {
        assert!(plan::read(text).unwrap_err().to_string().contains("Terraform 0.11"));
    }
}
