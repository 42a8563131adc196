//! `tfsift apply --recheck`, and a perpetual diff's way from real to accepted.

use std::fs;

use serde_json::Value;

use super::Project;
use super::mock_api::MockApi;
use crate::support::{resource, succeed};

/// The API adds `_id` and `region`, sorts `members` and omits `notes`.
const TEAM: &str = r#"resource "restapi_object" "team" {
  path = "/regional"
  data = jsonencode({ members = ["zoe", "abe"], notes = "first" })
}
"#;

/// The verdict of the team, and the kind of its change at each of the API's habits.
fn judged(report: &Value) -> (String, [Value; 3]) {
    let team = resource(report, "restapi_object.team");
    let changes = team["changes"].as_array().unwrap();
    let kind =
        |path: &str| changes.iter().find(|change| change["path"] == path).unwrap()["kind"].clone();
    (
        team["verdict"].as_str().unwrap().into(),
        ["data.members", "data.region", "data.notes"].map(kind),
    )
}

fn all(verdict: &str, kind: Option<&str>) -> (String, [Value; 3]) {
    (verdict.into(), [kind; 3].map(Value::from))
}

#[test]
#[ignore = "needs the engines"]
fn a_diff_is_real_then_perpetual_then_accepted_and_real_again_when_edited() {
    let api = MockApi::start();
    for project in Project::each_applied(&(api.provider() + TEAM)) {
        assert_eq!(judged(&project.plan()), all("real", None));

        let mut pty = project.approve(&["apply", "--recheck"], "yes");
        assert_eq!(pty.wait_for("CAME BACK").wait_for("tfsift accept").finish(), 0);
        assert_eq!(judged(&project.plan()), all("likely-noise", Some("perpetual")));
        let gate = |project: &Project| {
            project.tfsift(&["plan", "--fail-on", "real"]).output().unwrap().status.code()
        };
        assert_eq!(gate(&project), Some(2));

        succeed(&mut project.tfsift(&["accept", "--reason", "The API's habits"]));
        fs::remove_dir_all(project.sandbox.state().join("tfsift")).unwrap();
        assert_eq!(judged(&project.plan()), all("noise", Some("accepted")));
        assert_eq!(gate(&project), Some(0));

        let edited = judged(&project.edit("first", "second").plan());
        assert_eq!(
            edited,
            ("real".into(), [Some("accepted"), Some("accepted"), None].map(Value::from))
        );
    }
}

#[test]
#[ignore = "needs the engines"]
fn the_settings_turn_it_on_and_its_failure_leaves_the_exit_code() {
    let note = "resource \"terraform_data\" \"note\" {\n  input = \"first\"\n}\n";
    for project in Project::each(note) {
        project.sandbox.write(".tfsift.toml", "recheck = true\n");
        assert_eq!(project.approve(&["apply"], "yes").wait_for("Nothing came back").finish(), 0);

        let mut pty = project.edit("first", "second").approve(&["apply", "--no-recheck"], "yes");
        assert!(pty.finish() == 0 && !pty.text().contains("planning again"));

        let mut pty = project.edit("second", "third").open(&["apply"]);
        pty.wait_for("q quit");
        project.edit("\"third\"", "var.undeclared");
        pty.send("a").wait_for("to apply:").send("yes\r");
        assert_eq!(pty.wait_for("its recheck did not").finish(), 0);
    }
}
