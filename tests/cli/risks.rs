//! Risks in reports, gates and a project's settings.

use serde_json::{Value, json};

use crate::support::{Sandbox, case, succeed};

const ROLLOUT: [&str; 5] = [
    "EXPOSES tcp 8080 to 0.0.0.0/0",
    "GRANTS s3:* on *",
    "UNPROTECTS deletion_protection_enabled off",
    "UNPROTECTS enable_key_rotation off",
    "INTERRUPTS instance_type t3.medium -> t3.xlarge",
];

fn unencrypting() -> Sandbox {
    let change = json!({"actions": ["update"], "before": {"encrypted": true}, "after": {"encrypted": false}});
    let plan = json!({"resource_changes": [{"address": "box.a", "change": change}]});
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    sandbox
}

fn gate_code(sandbox: &Sandbox, gate: &str) -> Option<i32> {
    sandbox.command(&["plan.json", "--fail-on", gate]).output().unwrap().status.code()
}

fn kinds(risks: &Value) -> Vec<&str> {
    risks.as_array().unwrap().iter().map(|risk| risk["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_report_names_each_risk_from_json_and_from_text() {
    for plan in ["plan.json", "plan.txt"] {
        let plan = case(&format!("risk-tag-rollout/{plan}"));
        for format in [&["text"][..], &["markdown", "--max-size", "900"]] {
            let report = succeed(Sandbox::new().command(&[&plan, "--format"]).args(format));
            let is_named = |risk: &&str| report.contains(risk);
            assert!(report.contains("5 RISKS") && ROLLOUT.iter().all(is_named), "{report}");
        }
    }
}

#[test]
fn a_database_loses_data_also_where_text_hides_its_attributes() {
    let report = Sandbox::new().json(&[&case("risk-aws-data/plan.txt")]);
    let mut resources = report["resources"].as_array().unwrap().iter();
    let database =
        resources.find(|resource| resource["address"] == "aws_db_instance.flint").unwrap();
    assert_eq!(kinds(&database["risks"]), ["loses-data"]);
    assert_eq!(database["holds"], "a database");
}

#[test]
fn a_gate_trips_on_any_risk_or_on_its_kind() {
    let sandbox = unencrypting();
    let codes = ["risk", "unprotects", "exposes"].map(|gate| gate_code(&sandbox, gate));
    assert_eq!(codes, [Some(2), Some(2), Some(0)]);
}

#[test]
fn a_mute_does_not_fold_a_risk() {
    let sandbox = unencrypting();
    sandbox.write(".tfsift.toml", "[[mute]]\ntype = \"box\"\npath = \"encrypted\"\n");
    let resource = &sandbox.json(&["plan.json"])["resources"][0];
    assert_eq!(resource["changes"][0]["verdict"], "real");
    assert_eq!(kinds(&resource["risks"]), ["unprotects"]);
}

#[test]
fn a_waiver_passes_the_gate_and_every_report_says_so() {
    let sandbox = unencrypting();
    let waiver = "[[risk]]\nwaive = true\naddress = \"box.a\"\nkind = \"unprotects\"\n";
    sandbox.write(".tfsift.toml", waiver);
    assert_eq!(gate_code(&sandbox, "risk"), Some(1), "it has no reason");

    sandbox.write(".tfsift.toml", format!("{waiver}reason = \"Only test data.\"\n"));
    assert_eq!([gate_code(&sandbox, "risk"), gate_code(&sandbox, "real")], [Some(0), Some(2)]);
    for format in ["text", "markdown", "json"] {
        let report = succeed(&mut sandbox.command(&["plan.json", "--format", format]));
        assert!(report.contains("waived") && report.contains("Only test data."), "{report}");
    }
}
