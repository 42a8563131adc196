//! What a release stored keeps its effect. Each folder of `tests/fixtures/stored` is named for the
//! commit or the format whose files it holds: never renew them.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Sandbox, fixtures, resource};

fn stored(name: &str) -> PathBuf {
    fixtures().join("stored/342563a").join(name)
}

/// A working folder with the plan that the stored files are about.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", fs::read(stored("plan.json")).unwrap());
    sandbox
}

/// Puts a stored file where that release kept it for this working folder.
fn restore(sandbox: &Sandbox, file: PathBuf, workspace: Option<&str>) {
    let folder = sandbox.path().canonicalize().unwrap();
    let mut name = Sha256::new();
    for part in [folder.to_str().unwrap()].into_iter().chain(workspace) {
        name.update(format!("{}:{part}", part.len()));
    }
    let store = sandbox.state().join("tfsift").join(file.file_stem().unwrap());
    fs::create_dir_all(&store).unwrap();
    fs::copy(file, store.join(format!("{:.32x}.json", name.finalize()))).unwrap();
}

fn verdict_at<'a>(report: &'a Value, address: &str, path: &str) -> &'a Value {
    let changes = resource(report, address)["changes"].as_array().unwrap();
    &changes.iter().find(|change| change["path"] == path).unwrap()["verdict"]
}

#[test]
fn history_still_shows_what_came_back() {
    let sandbox = project();
    let verdict =
        || resource(&sandbox.json(&["plan.json"]), "restapi_object.team")["verdict"].clone();
    assert_eq!(verdict(), "real");
    restore(&sandbox, stored("history.json"), Some("default"));
    assert_eq!(verdict(), "likely-noise");
}

#[cfg(unix)]
#[test]
fn every_review_mark_is_still_a_tick() {
    let sandbox = project();
    restore(&sandbox, stored("marks.json"), None);
    let mut pty = crate::support::pty::Pty::spawn(&sandbox.command(&["plan.json"]), 120, 32);
    let screen = pty.wait_for("q quit").text();
    assert!(screen.contains("reviewed 5 of 5"), "{screen}");
}

#[test]
fn settings_still_give_the_same_verdicts() {
    let sandbox = project();
    // One muted change widens a policy, and a mute folds that only once its risk is waived.
    let waiver = "[[risk]]\nwaive = true\naddress = '*.hcl'\nkind = 'grants'\nreason = 'Known.'";
    let settings = fs::read_to_string(stored("settings.toml")).unwrap();
    sandbox.write(".tfsift.toml", format!("{settings}\n{waiver}"));
    restore(&sandbox, stored("history.json"), Some("default"));
    let report = sandbox.json(&["plan.json"]);
    for address in ["terraform_data.hcl", "terraform_data.yaml"] {
        assert_eq!(resource(&report, address)["verdict"], "noise", "{address}");
    }
    assert_eq!(verdict_at(&report, "terraform_data.map", "input.tags.team"), "noise");
    assert_eq!(verdict_at(&report, "terraform_data.map", "input.port"), "real");
    assert_eq!(verdict_at(&report, "restapi_object.team", "data.members"), "real");
}

fn fingerprinted(name: &str) -> PathBuf {
    fixtures().join("stored/fingerprints-1").join(name)
}

#[test]
fn a_report_still_equals_its_plan() {
    for (plan, report) in
        [(stored("plan.json"), "comment.md"), (fingerprinted("plan.json"), "report.json")]
    {
        let sandbox = Sandbox::new();
        let (plan, report) =
            (plan.display().to_string(), fingerprinted(report).display().to_string());
        let compared = sandbox.json(&[&plan, "--against", &report, "--fail-on", "differs"]);
        assert!(
            compared["resources"]
                .as_array()
                .unwrap()
                .iter()
                .all(|resource| resource["against"] == "same")
        );
    }
}

#[test]
fn rechecked_and_accepted_diffs_still_fold() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", fs::read(fingerprinted("plan.json")).unwrap());
    let count = |verdict: &str| sandbox.json(&["plan.json"])["summary"][verdict].clone();
    assert_eq!(count("real"), 5);
    restore(&sandbox, fingerprinted("perpetual.json"), Some("default"));
    assert_eq!(count("likely_noise"), 5);
    sandbox.write(".tfsift.toml", fs::read(fingerprinted("settings.toml")).unwrap());
    assert_eq!(count("noise"), 5);
}
