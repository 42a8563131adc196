//! `--against`, and the gates that go with it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, case, fixtures, refusal, resource, succeed};

fn fixture(name: &str) -> String {
    fixtures().join("against").join(name).display().to_string()
}

/// The exit code and the text report.
fn gate(sandbox: &Sandbox, plan: &str, earlier: &str, gates: &str) -> (i32, String) {
    let output =
        sandbox.command(&[plan, "--against", earlier, "--fail-on", gates]).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn write_report(sandbox: &Sandbox, name: &str, plan: &str, format: &str) -> String {
    let report = succeed(&mut sandbox.command(&[plan, "--format", format]));
    sandbox.write(name, &report);
    report
}

fn one_update(before: &Value, after: &Value) -> String {
    let change = json!({"actions": ["update"], "before": before, "after": after});
    json!({"resource_changes": [{"address": "box.a", "change": change}]}).to_string()
}

#[test]
fn a_changed_value_shows_then_and_now_and_what_went_is_named() {
    let (sandbox, merge, approved) =
        (Sandbox::new(), fixture("merge.json"), fixture("approved.json"));
    let (code, text) = gate(&sandbox, &merge, &approved, "differs");
    assert_eq!(code, 2);
    for part in
        ["data.port then 8443, now 80", "restapi_object.gone  was update: data.ttl 300 -> 60"]
    {
        assert!(text.contains(part), "{text}");
    }
    let report = sandbox.json(&[&merge, "--against", &approved]);
    assert_eq!(resource(&report, "restapi_object.gw")["against"], "changed");
    assert_eq!(report["gone"][0]["address"], "restapi_object.gone");
    assert_eq!(sandbox.json(&[&merge])["resources"][0]["against"], Value::Null);
}

#[test]
fn a_report_serves_however_it_was_saved() {
    let (sandbox, approved) = (Sandbox::new(), fixture("approved.json"));
    let comment = write_report(&sandbox, "report", &approved, "markdown");
    let json = write_report(&sandbox, "report", &approved, "json");
    let pretty = format!("{:#}", serde_json::from_str::<Value>(&json).unwrap());
    for report in [comment, json, pretty] {
        let saved = format!("\u{feff}A log line\n{report}").replace('\n', "\r\n");
        sandbox.write("report", Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)));
        assert_eq!(gate(&sandbox, &approved, "report", "differs,uncompared").0, 0);
        let (code, text) = gate(&sandbox, &fixture("merge.json"), "report", "differs");
        assert!(code == 2 && text.contains("restapi_object.gone (gone)"), "{text}");
    }
}

#[test]
fn what_was_seen_is_folded_and_an_edit_behind_a_deferred_document_is_not() {
    let (sandbox, first, second) =
        (Sandbox::new(), fixture("iam-push1.json"), fixture("iam-push2.json"));
    let (_, text) = gate(&sandbox, &second, &first, "differs");
    let (lead, rest) = text.split_once("ALREADY SEEN   6 resources").unwrap();
    assert!(
        lead.contains(r#"["search"].aws_iam_policy.this  "#) && !lead.contains("[*]"),
        "{text}"
    );
    assert!(!rest.contains("ALL 3"), "{text}");
}

#[test]
fn proved_noise_may_come_go_and_change() {
    let sandbox = Sandbox::new();
    let body = |id: &str, port: u32| {
        let object = |data: Value| json!({"id": id, "data": data.to_string()});
        one_update(&object(json!({"_id": id, "port": 1})), &object(json!({"port": port})))
    };
    sandbox.write("none", r#"{"resource_changes": []}"#).write("noise", body("64b0c1d2e3", 1));
    sandbox.write("edit", body("64b0c1d2e3", 2)).write("same-edit", body("75c1d2e3f4", 2));
    for (plan, earlier, code) in [
        ("noise", "none", 0),
        ("none", "noise", 0),
        ("same-edit", "edit", 0),
        ("noise", "edit", 2),
        ("edit", "noise", 2),
    ] {
        write_report(&sandbox, "report", earlier, "json");
        for earlier in [earlier, "report"] {
            assert_eq!(
                gate(&sandbox, plan, earlier, "differs").0,
                code,
                "{plan} against {earlier}"
            );
        }
    }
}

#[test]
fn plans_compare_a_secret_and_a_report_says_that_it_cannot() {
    let sandbox = Sandbox::new();
    let rotation =
        |new: &str| one_update(&json!({"password": "canary-0"}), &json!({"password": new}));
    sandbox.write("then", rotation("canary-1")).write("now", rotation("canary-2"));
    assert_eq!(gate(&sandbox, "then", "then", "differs,uncompared").0, 0);
    let (code, text) = gate(&sandbox, "now", "then", "differs");
    assert!(code == 2 && !text.contains("canary"), "{text}");

    write_report(&sandbox, "comment", "then", "markdown");
    let (code, text) = gate(&sandbox, "now", "comment", "differs");
    assert!(code == 0 && text.contains("a report holds none: box.a password."), "{text}");
    assert_eq!(gate(&sandbox, "now", "comment", "uncompared").0, 2);
}

#[test]
fn an_output_and_a_unit_count() {
    let sandbox = Sandbox::new();
    let output = |value: u32| {
        let change = json!({"actions": ["update"], "before": 1, "after": value});
        json!({"resource_changes": [], "output_changes": {"port": change}}).to_string()
    };
    for (file, value) in
        [("then/a", 2), ("then/b", 3), ("swapped/a", 3), ("swapped/b", 2), ("fewer/a", 2)]
    {
        sandbox.write(&format!("{file}/tfplan.json"), output(value));
    }
    write_report(&sandbox, "comment", "then", "markdown");
    write_report(&sandbox, "report", "then", "json");
    for earlier in ["then", "comment", "report"] {
        assert_eq!(gate(&sandbox, "then", earlier, "differs").0, 0);
        assert!(
            gate(&sandbox, "swapped", earlier, "differs").1.contains("differs: 2 changed outputs")
        );
        assert!(
            gate(&sandbox, "fewer", earlier, "differs")
                .1
                .contains("differs: b: output.port (gone)")
        );
    }
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    let (sandbox, plan) = (Sandbox::new(), case("risk-tag-rollout/plan.json"));
    let against = |earlier: &str| refusal(&mut sandbox.command(&[&plan, "--against", earlier]));
    let comment = write_report(&sandbox, "earlier", &plan, "markdown");
    let (visible, marker) = comment.split_once("<!--").unwrap();
    let mut old_report = sandbox.json(&[&plan]);
    old_report.as_object_mut().unwrap().remove("fingerprints");
    let small =
        succeed(&mut sandbox.command(&[&plan, "--format", "markdown", "--max-size", "900"]));
    for (content, cause) in [
        ("Looks good to me".to_owned(), "earlier: this holds no plan"),
        (visible.into(), "has no fingerprints"),
        (old_report.to_string(), "has no fingerprints"),
        (small, "had no room"),
        (format!("{visible}<!--{}", marker.replacen("H4sI", "H4sJ", 1)), "damaged"),
        (comment.replace("fingerprints 1", "fingerprints 2"), "upgrade tfsift"),
        (comment.repeat(2), "holds 2 reports"),
    ] {
        sandbox.write("earlier", content);
        assert!(against("earlier").contains(cause), "{cause}");
    }
    let forms = ["json", "txt"].map(|form| case(&format!("pub-proxmox-replace/plan.{form}")));
    assert!(
        refusal(&mut sandbox.command(&[&forms[0], "--against", &forms[1]])).contains("one form")
    );
    assert!(
        refusal(&mut sandbox.command(&[&plan, "--fail-on", "differs"])).contains("needs --against")
    );
}

#[test]
fn no_gate_passes_against_a_plan_that_errored() {
    let (sandbox, errored) = (Sandbox::new(), case("rec-errored/plan.json"));
    let whole =
        fs::read_to_string(&errored).unwrap().replace("\"errored\":true", "\"errored\":false");
    sandbox.write("whole", whole);
    assert_eq!(gate(&sandbox, "whole", "whole", "differs").0, 0);
    assert_eq!(gate(&sandbox, "whole", &errored, "differs").0, 1);
}
