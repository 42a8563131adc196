//! `--fail-on`, which fails closed.

use serde_json::json;

use crate::support::{Sandbox, case, succeed};

const GATES: [&str; 6] = ["real", "likely-noise", "replace", "destroy", "forget", "any"];

fn code(sandbox: &Sandbox, plan: &str, gate: &str) -> i32 {
    sandbox.command(&[plan, "--fail-on", gate]).output().unwrap().status.code().unwrap()
}

#[test]
fn each_gate_trips_on_its_own_changes() {
    let acting = |actions: &[&str]| json!({"resource_changes": [{"address": "box.a", "change": {"actions": actions}}]});
    let editing = |before, after| {
        let change = json!({"actions": ["update"], "before": {"a": before}, "after": {"a": after}});
        json!({"resource_changes": [{"address": "box.a", "change": change}]})
    };
    let output = json!({"resource_changes": [], "output_changes": {"a": {"actions": ["create"], "after": 1}}});
    let invocation =
        json!({"resource_changes": [], "action_invocations": [{"address": "action.call.a"}]});
    let drift = json!([{"address": "box.a", "change": {"actions": ["update"]}}]);
    let refresh_only = json!({"format_version": "1.2", "resource_drift": drift});
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", refresh_only.to_string());
    assert!(!succeed(&mut sandbox.command(&["plan.json"])).contains("No changes"));
    for (plan, expected) in [
        (refresh_only, "any"),
        (acting(&["no-op"]), ""),
        (output, "any"),
        (editing(json!("::1"), json!("0::1")), "any"),
        (editing(json!(null), json!([])), "likely-noise any"),
        (editing(json!("1h"), json!("2h")), "real likely-noise any"),
        (invocation, "real likely-noise any"),
        (acting(&["delete"]), "real likely-noise destroy any"),
        (acting(&["create", "delete"]), "real likely-noise replace destroy any"),
        (acting(&["forget"]), "real likely-noise forget any"),
        (acting(&["teleport"]), "real likely-noise replace destroy forget any"),
    ] {
        sandbox.write("plan.json", plan.to_string());
        let wanted =
            GATES.map(|gate| if expected.split(' ').any(|name| name == gate) { 2 } else { 0 });
        assert_eq!(GATES.map(|gate| code(&sandbox, "plan.json", gate)), wanted, "{plan}");
    }
}

#[test]
fn a_plan_that_may_lack_changes_fails_every_gate_with_1() {
    let sandbox = Sandbox::new();
    let text = std::fs::read_to_string(case("pub-ibm-cbr-reorder/plan.txt")).unwrap();
    sandbox.write("cut.log", &text[..text.find("Plan:").unwrap()]);
    sandbox.write("miscounted.log", text.replace("0 to destroy", "1 to destroy"));
    for plan in
        [&case("rec-errored/plan.json"), &case("rec-errored/plan.txt"), "cut.log", "miscounted.log"]
    {
        assert_eq!(GATES.map(|gate| code(&sandbox, plan, gate)), [1; 6], "{plan}");
        assert!(!sandbox.json(&[plan])["warnings"].as_array().unwrap().is_empty());
    }
}

#[test]
fn a_gate_prints_the_report_and_what_tripped() {
    let arguments = ["--demo", "--format", "json", "--fail-on", "forget,destroy"];
    let output = Sandbox::new().command(&arguments).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["gate"], json!({"passed": false, "tripped": ["destroy"]}));
    assert!(String::from_utf8(output.stderr).unwrap().contains("aws_ebs_volume.orders"));
}

#[test]
fn a_passing_real_gate_says_how_much_likely_noise_it_let_through() {
    let plan = case("pub-airflow-extra-mask/plan.json");
    let report = succeed(&mut Sandbox::new().command(&[&plan, "--fail-on", "real"]));
    assert!(report.lines().last().unwrap().contains("1 resource of likely noise"), "{report}");
}
