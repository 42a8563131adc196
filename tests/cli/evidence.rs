//! What comes from outside the plan: project rules, and the plan that was applied last.

use serde_json::{Value, json};

use crate::support::{DEMO, Sandbox, case, refusal, resource, succeed};

const OUTLIER: &str = r#"restapi_object.hairpin["svc37"]"#;
const MUTE: &str = "version = 1\n\n[[mute]]\ntype = \"restapi_*\"\npath = \"data.port\"\n";

#[test]
fn project_rules_are_found_upward_and_every_report_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write(".tfsift.toml", format!("\u{feff}{MUTE}").replace('\n', "\r\n"));
    sandbox.write("live/app/other.toml", "");
    let report = |arguments: &[&str]| {
        succeed(
            sandbox.command(&[DEMO]).args(arguments).current_dir(sandbox.path().join("live/app")),
        )
    };
    for format in ["text", "json", "markdown"] {
        assert!(report(&["--format", format]).contains(".tfsift.toml:3"), "{format}");
    }
    for (arguments, verdict) in
        [("--no-history", "noise"), ("--no-config", "real"), ("--config=other.toml", "real")]
    {
        let report = serde_json::from_str(&report(&["--format=json", arguments])).unwrap();
        assert_eq!(resource(&report, OUTLIER)["verdict"], verdict, "{arguments}");
    }
}

#[test]
fn a_mistake_in_project_rules_stops_the_review() {
    let sandbox = Sandbox::new();
    sandbox.write(".tfsift.toml", MUTE.replace("path", "paht"));
    assert!(refusal(&mut sandbox.command(&[DEMO])).contains(".tfsift.toml:5"));
}

#[test]
fn rules_lists_what_is_in_force_with_its_source() {
    let sandbox = Sandbox::new();
    let listing =
        succeed(&mut sandbox.write(".tfsift.toml", MUTE).command(&["rules", "restapi_object"]));
    assert!(listing.contains(".tfsift.toml:3") && listing.contains("https://"), "{listing}");
    assert!(!listing.contains("aws_"));
}

#[test]
fn since_turns_a_reorder_that_came_back_into_likely_noise() {
    let plan = |day: u8, names: &[&str]| {
        let change = json!({"actions": ["update"], "before": {"of": ["a", "b"]}, "after": {"of": ["b", "a"]}});
        let entry = |name| json!({"address": format!("team.{name}"), "change": change});
        let entries: Vec<_> = names.iter().map(entry).collect();
        json!({"timestamp": format!("2026-01-0{day}T00:00:00Z"), "resource_changes": entries})
            .to_string()
    };
    let sandbox = Sandbox::new();
    sandbox.write("then", plan(1, &["old"])).write("now", plan(2, &["old", "new"]));
    let report = sandbox.json(&["now", "--since", "then"]);
    let seen = |address| ["verdict", "new"].map(|key| resource(&report, address)[key].clone());
    assert_eq!(seen("team.old"), [json!("likely-noise"), json!(false)]);
    assert_eq!(seen("team.new"), [json!("real"), json!(true)]);
    assert!(report["warnings"][0].as_str().unwrap().contains("use --against"));
    sandbox.write("unrelated", plan(1, &["other"]));
    assert_eq!(sandbox.json(&["now", "--since", "unrelated"])["warnings"], json!([]));

    for (plan, previous) in [("then", "now"), ("now", "now")] {
        assert!(refusal(&mut sandbox.command(&[plan, "--since", previous])).contains("--since"));
    }
}

/// A plan of one resource, made on a day of January.
fn plan_of(day: u8, change: Value, drift: Option<Value>) -> String {
    let entry = |change: Value| json!({"address": "box.a", "change": change});
    let (changes, drift) = ([entry(change)], Vec::from_iter(drift.map(entry)));
    let timestamp = format!("2026-01-0{day}T00:00:00Z");
    json!({"timestamp": timestamp, "resource_changes": changes, "resource_drift": drift})
        .to_string()
}

fn since(then: Value, now: Value) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("then", plan_of(1, then, None)).write("now", plan_of(2, now, None));
    resource(&sandbox.json(&["now", "--since", "then"]), "box.a").clone()
}

#[test]
fn new_means_that_the_previous_plan_lacked_the_planned_value() {
    let set = |key: &str, old: &str, new: &str| json!({"actions": ["update"], "before": {key: old}, "after": {key: new}});
    let invisible = json!({"actions": ["update"], "before": {}, "after": {}});
    for (then, now, is_new) in [
        (set("password", "one", "two"), set("password", "one", "two"), false),
        (set("password", "one", "two"), set("password", "one", "six"), true),
        (set("size", "9", "2"), set("size", "14", "2"), false),
        (set("size", "9", "2"), set("tier", "9", "2"), true),
        (invisible.clone(), invisible, false),
    ] {
        assert_eq!(since(then, now.clone())["new"], is_new, "{now}");
    }
}

#[test]
fn a_text_plan_is_new_only_where_it_shows_another_value() {
    let text = std::fs::read_to_string(case("pub-ibm-cbr-reorder/plan.txt")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("then", &text).write("now", text.replace("orchard/storefront", "orchard/other"));
    let report = sandbox.json(&["now", "--since", "then"]);
    assert_eq!(resource(&report, "ibm_cbr_rule.cache")["new"], false);
    assert_eq!(resource(&report, "ibm_cbr_rule.registry")["new"], true);
}

#[test]
fn a_trigger_that_came_back_stays_real_and_makes_its_replacement_needless() {
    let replace = |old: &str| {
        let (before, after) = (json!({"mount": old}), json!({"mount": "kv"}));
        json!({"actions": ["delete", "create"], "before": before, "after": after, "replace_paths": [["mount"]]})
    };
    for old in ["kv/", "KV"] {
        let again = since(replace(old), replace(old));
        assert_eq!(
            [&again["needless"], &again["changes"][0]["verdict"]],
            [&json!(true), &json!("real")]
        );
    }
    assert_eq!(since(replace("other"), replace("kv/"))["needless"], false);
}

#[test]
fn a_previous_plan_whose_create_is_still_to_do_was_not_applied() {
    let create = json!({"actions": ["create"], "after": {"size": 1}});
    let deleted_outside = json!({"actions": ["delete"], "before": {"size": 1}});
    let sandbox = Sandbox::new();
    sandbox.write("then", plan_of(1, create.clone(), None));
    sandbox.write("now", plan_of(2, create.clone(), None));
    let message = refusal(&mut sandbox.command(&["now", "--since", "then"]));
    assert!(message.contains("its create of box.a is still to do"), "{message}");
    sandbox.write("now", plan_of(2, create, Some(deleted_outside)));
    assert_eq!(resource(&sandbox.json(&["now", "--since", "then"]), "box.a")["new"], false);
}
