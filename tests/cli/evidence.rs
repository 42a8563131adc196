//! What comes from outside the plan: project rules, and the plan that was applied last.

use serde_json::json;

use crate::support::{DEMO, Sandbox, refusal, resource, succeed};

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

    for (plan, previous) in [("then", "now"), ("now", "now")] {
        assert!(refusal(&mut sandbox.command(&[plan, "--since", previous])).contains("--since"));
    }
}
