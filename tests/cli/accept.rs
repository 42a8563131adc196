//! `tfsift accept`, and the explorer's key for it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, case, fixtures, refusal, resource, succeed};

const SETTINGS: &str = ".tfsift.toml";

/// With six teams whose members the API sorts, as `plan.json`.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", fs::read(fixtures().join("accept/six-teams.json")).unwrap());
    sandbox
}

fn accept(sandbox: &Sandbox, arguments: &[&str]) -> String {
    succeed(sandbox.command(&["accept", "--reason", "The API sorts members"]).args(arguments))
}

fn settings(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.path().join(SETTINGS)).unwrap_or_default()
}

fn real_count(sandbox: &Sandbox, plan: &str) -> u64 {
    sandbox.json(&[plan])["summary"]["real"].as_u64().unwrap()
}

fn plan_of(changes: &[Value]) -> String {
    let resource =
        |(index, change)| json!({"address": format!("box.a[{index}]"), "change": change});
    json!({"resource_changes": Vec::from_iter(changes.iter().enumerate().map(resource))})
        .to_string()
}

fn update(before: Value, after: Value) -> Value {
    json!({"actions": ["update"], "before": before, "after": after})
}

#[test]
fn the_exact_diff_is_noise_under_a_gate_and_any_other_value_is_real() {
    let sandbox = project();
    let offered = &sandbox.json(&["plan.json"])["resources"][0]["fixes"];
    assert!(
        offered.to_string().contains("tfsift accept") && !offered.to_string().contains("[[mute]]")
    );
    sandbox.write(SETTINGS, "# Our own words.\nversion = 1\n");
    assert!(accept(&sandbox, &["plan.json"]).starts_with("ACCEPTED   6 diffs of 6 resources"));
    let text = settings(&sandbox);
    assert!(
        text.starts_with("# Our own words.\n")
            && text.contains(r#"-> ["zoe-ml","adam-ml","mia-ml"]"#),
        "{text}"
    );

    let report = sandbox.json(&["plan.json", "--fail-on", "likely-noise"]);
    let changes = resource(&report, r#"restapi_object.team["ml"]"#)["changes"].as_array().unwrap();
    let change = changes.iter().find(|change| change["kind"] == "accepted").unwrap();
    assert_eq!(
        (&change["why"], &change["project_rule"]),
        (&json!("The API sorts members"), &json!(".tfsift.toml:4"))
    );

    let plan = fs::read_to_string(sandbox.path().join("plan.json")).unwrap();
    sandbox.write("edited.json", plan.replace("mia-ml", "intruder"));
    sandbox.write("elsewhere.json", plan.replace(r#"team[\"ml\"]"#, r#"team[\"other\"]"#));
    assert_eq!(
        [real_count(&sandbox, "edited.json"), real_count(&sandbox, "elsewhere.json")],
        [1, 1]
    );
}

#[test]
fn an_address_narrows_it() {
    let sandbox = project();
    accept(&sandbox, &["plan.json", "--address", r#"*["ml"]"#]);
    assert_eq!(real_count(&sandbox, "plan.json"), 5);
    accept(&sandbox, &["plan.json", "--address", "restapi_object.team"]);
    assert_eq!(real_count(&sandbox, "plan.json"), 0);
    let typo = ["accept", "plan.json", "--reason", "x", "--address", "restapi_object.tea"];
    assert!(refusal(&mut sandbox.command(&typo)).contains("matches nothing"));
}

#[test]
fn it_says_what_it_will_not_take() {
    let sandbox = Sandbox::new();
    let mut unknown = update(json!({"image": "a"}), json!({}));
    unknown["after_unknown"] = json!({"image": true});
    let changes = [
        (json!({"actions": ["create"], "after": {"a": 1}}), "its action is create"),
        (json!({"actions": ["delete"], "before": {"a": 1}}), "its action is delete"),
        (
            json!({"actions": ["delete", "create"], "before": {"a": 1}, "after": {"a": 2}}),
            "its action is replace",
        ),
        (update(json!({"encrypted": true}), json!({"encrypted": false})), "it has a risk"),
        (
            update(json!({"password": "canary-1"}), json!({"password": "canary-2"})),
            "password  it holds a secret",
        ),
        (unknown, "image  its value is known only after apply"),
        (update(json!({"a": 1}), json!({"a": 1})), "the plan does not show"),
    ];
    sandbox.write("plan.json", plan_of(&changes.clone().map(|(change, _)| change)));
    let said = accept(&sandbox, &["plan.json"]);
    for (index, (_, why)) in changes.iter().enumerate() {
        assert!(said.contains(&format!("box.a[{index}]  {why}")), "{said}");
    }
    assert!(!said.contains("canary") && !sandbox.path().join(SETTINGS).exists());
}

#[test]
fn a_risk_that_is_found_later_outranks_an_accepted_diff() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plan.json",
        plan_of(&[update(json!({"encrypted": true}), json!({"encrypted": false}))]),
    );
    let waiver =
        "[[risk]]\nwaive = true\naddress = 'box.*'\nkind = 'unprotects'\nreason = 'Known.'\n";
    accept(sandbox.write(SETTINGS, waiver), &["plan.json"]);
    assert_eq!(real_count(&sandbox, "plan.json"), 0);
    sandbox.write(SETTINGS, settings(&sandbox).replace(waiver, ""));
    assert_eq!(sandbox.json(&["plan.json"])["resources"][0]["changes"][0]["verdict"], "real");
}

#[test]
fn sixty_resources_take_about_sixty_lines() {
    let sandbox = Sandbox::new();
    let change = |number: u32| {
        update(json!({"colour": number, "tone": "a"}), json!({"colour": 99, "tone": "b"}))
    };
    accept(
        sandbox.write("plan.json", plan_of(&Vec::from_iter((0..60).map(change)))),
        &["plan.json"],
    );
    assert_eq!((real_count(&sandbox, "plan.json"), settings(&sandbox).lines().count()), (0, 81));
}

#[test]
fn pruning_takes_a_whole_plan_and_spares_other_folders() {
    let sandbox = project();
    sandbox.write("empty.json", plan_of(&[])).write("other/main.tf", "");
    accept(&sandbox, &["plan.json"]);
    let accepted = settings(&sandbox);
    let targeted = json!({"resource_changes": [], "complete": false}).to_string();
    sandbox.write("targeted.json", targeted);
    for partial in [
        "targeted.json".into(),
        case("rec-errored/plan.json"),
        case("pub-proxmox-replace/plan.txt"),
    ] {
        assert!(
            refusal(&mut sandbox.command(&["accept", "--prune", &partial]))
                .contains("takes a whole plan")
        );
    }
    succeed(&mut sandbox.command(&["accept", "--prune", "plan.json"]));
    succeed(&mut sandbox.command(&["accept", "--prune", "empty.json", "--chdir", "other"]));
    assert_eq!(settings(&sandbox), accepted);

    assert!(
        succeed(&mut sandbox.command(&["accept", "--prune", "empty.json"]))
            .starts_with("PRUNED   6 diffs")
    );
    assert_eq!(settings(&sandbox), "version = 1\n");
}

#[cfg(unix)]
#[test]
fn the_settings_keep_their_link_and_their_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = project();
    let shared = sandbox.write("shared.toml", "").path().join("shared.toml");
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&shared, sandbox.path().join(SETTINGS)).unwrap();
    succeed(&mut sandbox.shell("cat plan.json | $0 accept --reason Sorted"));
    assert!(fs::read_to_string(&shared).unwrap().contains("[[accept]]"));
    assert_eq!(shared.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn the_explorer_accepts_a_row_once_it_has_a_reason() {
    let sandbox = project();
    let mut pty = crate::support::pty::Pty::spawn(&sandbox.command(&["plan.json"]), 120, 32);
    pty.wait_for("q quit").send("A").wait_for("Why is this harmless?");
    pty.send("\r").wait_for("need a reason").send("Sorted\r").wait_for("Accepted 1 diff");
    assert_eq!(pty.send("q").finish(), 0);
    assert!(settings(&sandbox).contains("reason = \"Sorted\""));
    assert_eq!(real_count(&sandbox, "plan.json"), 5);
}
