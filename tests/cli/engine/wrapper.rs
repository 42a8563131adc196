//! `tfsift plan`, `tfsift apply` and saved plans, in a pseudo-terminal.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::mock_api::{MockApi, UNSORTED_TEAM};
use super::{Project, READY, requiring, totals};
use crate::support::pty::Pty;
use crate::support::{Sandbox, refusal, resource, succeed};

const NOTE: &str = "resource \"terraform_data\" \"note\" {\n  triggers_replace = \"first\"\n}\n";

#[test]
#[ignore = "needs the engines"]
fn plan_opens_the_review_and_never_shows_the_engines_diff() {
    let secret = "variable \"token\" {\n  sensitive = true\n}\n";
    let copy = "resource \"terraform_data\" \"copy\" {\n  input = var.token\n}\n";
    for project in Project::each(&format!("{NOTE}{secret}{copy}")) {
        project.run(&["apply", "-auto-approve", "-var=token=canary-one"]);
        let mut pty = project.open(&["plan", "--", "-var", "token=canary-two"]);
        pty.wait_for(READY).wait_for("terraform_data.copy").send("a?").wait_for("KEYS");
        assert_eq!(pty.send("\x03").finish(), 0);
        let shown = String::from_utf8_lossy(&pty.bytes);
        assert!(shown.contains("Refreshing state"));
        assert!(!shown.contains("canary") && !shown.contains("will be updated"), "{shown}");
        assert_eq!(project.sandbox.temporary_files(), 0);
    }
}

#[test]
#[ignore = "needs the engines"]
fn quitting_or_a_wrong_answer_applies_nothing() {
    for project in Project::each_applied(NOTE) {
        project.edit("first", "second");
        let mut pty = project.open(&["apply"]);
        assert_eq!(pty.wait_for(READY).send("q").wait_for("nothing was applied").finish(), 1);

        let mut pty = project.approve(&["apply"], "yes");
        assert_eq!(pty.wait_for("1 DESTROYED OR REPLACED").send("\x03").finish(), 130);
        assert_eq!(totals(&project.plan()), [1, 0, 1]);
        assert_eq!(project.sandbox.temporary_files(), 0);
    }
}

#[test]
#[ignore = "needs the engines"]
fn the_reviewed_plan_is_applied_even_if_the_source_has_changed_since() {
    for project in Project::each(NOTE) {
        let mut pty = project.open(&["apply", "--", "-parallelism=2", "-lock-timeout", "5s"]);
        pty.wait_for(READY);
        project.edit("first", "second");
        pty.send("a").wait_for("Type yes").send("yes\r").wait_for("Apply complete!");
        assert_eq!(pty.finish(), 0);
        assert_eq!(totals(&project.plan()), [1, 0, 1]);

        assert_eq!(project.approve(&["apply"], "1").finish(), 0);
        assert_eq!(totals(&project.plan()), [0, 0, 0]);
        assert_eq!(project.sandbox.temporary_files(), 0);
    }
}

#[test]
#[ignore = "needs the engines"]
fn apply_refuses_a_pipe_a_failed_plan_and_its_own_flags() {
    let failing = r#"resource "terraform_data" "bad" {
  lifecycle {
    precondition {
      condition     = path.module == "canary"
      error_message = "Not today."
    }
  }
}
"#;
    for project in Project::each(&format!("{NOTE}{failing}")) {
        assert!(refusal(&mut project.tfsift(&["apply"])).contains("needs a terminal"));
        assert!(refusal(&mut project.tfsift(&["plan", "--", "-out=p"])).contains("--out FILE"));

        let mut pty = project.open(&["apply"]);
        assert_eq!(pty.wait_for("Not today.").wait_for("nothing is applied").finish(), 1);
        assert!(!pty.text().contains("canary"));

        let saving = project.sandbox.program(project.engine).args(["plan", "-out=p.bin"]).output();
        assert!(!saving.unwrap().status.success());
        assert_eq!(project.open(&["apply", "p.bin"]).wait_for("the plan errored").finish(), 1);
        assert!(!project.sandbox.path().join("terraform.tfstate").exists());
        assert_eq!(project.sandbox.temporary_files(), 0);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_kept_plan_is_private_names_its_engine_and_can_be_applied_once() {
    let pet = "resource \"random_pet\" \"name\" {}\n";
    for project in Project::each(&(requiring("random") + pet)) {
        succeed(&mut project.tfsift(&["plan", "--out", "plan.bin"]));
        let kept = project.sandbox.path().join("plan.bin");
        assert_eq!(kept.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(totals(&Sandbox::new().json(&[kept.to_str().unwrap()])), [1, 0, 0]);

        let elsewhere = Sandbox::new();
        elsewhere.write("plan.bin", fs::read(&kept).unwrap());
        assert!(refusal(&mut elsewhere.command(&["plan.bin"])).contains("show` failed: "));

        assert_eq!(project.approve(&["apply", "plan.bin"], "yes").finish(), 0);
        assert_eq!(project.approve(&["apply", "plan.bin"], "yes").wait_for("stale").finish(), 1);
    }
}

#[test]
#[ignore = "needs the engines"]
fn variables_reach_the_apply_only_where_the_plan_lacks_them() {
    for ephemeral in [false, true] {
        let variables = format!("variable \"key\" {{\n  ephemeral = {ephemeral}\n}}\n");
        for project in Project::each(&format!("{NOTE}{variables}")) {
            let mut pty = project.approve(&["apply", "--", "-var", "key=k"], "yes");
            assert_eq!(pty.wait_for("Apply complete!").finish(), 0);
        }
    }
}

#[test]
#[ignore = "needs the engines"]
fn an_ephemeral_variable_in_json_syntax_reaches_the_apply() {
    for project in Project::each(NOTE) {
        project.sandbox.write("key.tf.json", r#"{"variable": {"key": {"ephemeral": true}}}"#);
        let mut pty = project.approve(&["apply", "--", "-var", "key=k"], "yes");
        assert_eq!(pty.wait_for("Apply complete!").finish(), 0);
    }
}

#[test]
#[ignore = "needs the engines"]
fn an_encrypted_plan_gets_its_key_from_the_arguments_or_the_environment() {
    let encryption = r#"variable "pass" {}
terraform {
  encryption {
    key_provider "pbkdf2" "k" { passphrase = var.pass }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    plan { method = method.aes_gcm.m }
  }
}
"#;
    let project = Project::empty("tofu");
    project.sandbox.write("key.tfvars", "pass = \"canary-of-twenty-letters\"");
    project.write(&format!("{NOTE}{encryption}")).run(&["init", "-var-file=key.tfvars"]);
    let mut plan = project.tfsift(&["plan", "--out", "p.bin", "--", "-target=terraform_data.note"]);
    let report = succeed(plan.env("TF_CLI_ARGS_plan", "-var-file=key.tfvars"));
    assert!(report.contains("terraform_data.note") && report.contains("is incomplete"), "{report}");

    let mut pty = project.open(&["apply", "p.bin", "--", "-var-file=key.tfvars"]);
    pty.wait_for("workspace cannot be read").send("a").wait_for("to apply:").send("yes\r");
    assert_eq!(pty.wait_for("Apply complete!").finish(), 0);
}

#[test]
#[ignore = "needs the engines"]
fn a_const_variable_reaches_show() {
    let call = "variable \"at\" {\n  const = true\n}\nmodule \"m\" {\n  source = var.at\n}\n";
    let project = Project::empty("terraform");
    project.sandbox.write("m/main.tf", NOTE);
    project.write(call).run(&["init", "-var=at=./m"]);
    let mut pty = project.approve(&["apply", "--", "-var", "at=./m"], "yes");
    assert_eq!(pty.wait_for("Apply complete!").finish(), 0);
}

#[test]
#[ignore = "needs the engines"]
fn a_saved_plan_keeps_to_its_own_workspace() {
    for project in Project::each(NOTE) {
        project.run(&["workspace", "new", "stage"]);
        project.run(&["plan", "-out=p.bin"]);
        let mut pty = project.open(&["apply", "p.bin"]);
        pty.wait_for("(stage)").wait_for(READY);
        project.run(&["workspace", "select", "default"]);
        pty.send("a").wait_for("to apply:").send("yes\r");
        assert_eq!(pty.wait_for("during the review").finish(), 1);

        assert!(succeed(&mut project.tfsift(&["p.bin"])).starts_with("p.bin (stage)"));
        assert_eq!(project.open(&["apply", "p.bin"]).wait_for("workspace `stage`").finish(), 1);
        assert!(!project.sandbox.path().join("terraform.tfstate").exists());
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_targeted_plan_says_so_once() {
    let other = "resource \"terraform_data\" \"other\" {}\n";
    for project in Project::each(&format!("{NOTE}{other}")) {
        assert_eq!(project.plan()["warnings"].as_array().unwrap().len(), 0);
        let exclude = (project.engine == "tofu").then_some("-exclude=terraform_data.other");
        for flag in exclude.into_iter().chain(["-target=terraform_data.note"]) {
            for arguments in [&["plan", "--out", "p.bin", "--", flag][..], &["p.bin"]] {
                let report = succeed(&mut project.tfsift(arguments));
                assert_eq!(report.matches("is incomplete").count(), 1, "{arguments:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs the engines"]
fn terragrunt_cannot_swap_in_another_units_plan() {
    let sandbox = Sandbox::new();
    sandbox.write("a/main.tf", NOTE).write("a/terragrunt.hcl", "");
    sandbox
        .write("b/main.tf", NOTE)
        .write("b/terragrunt.hcl", "dependencies {\n  paths = [\"../a\"]\n}\n");
    assert_eq!(totals(&sandbox.json(&["plan", "--chdir", "a"])), [1, 0, 0]);
    for (setting, cause) in [
        ("cd ..; TG_ALL=true", "2 plans over each other"),
        ("TG_WORKING_DIR=../b", "ran the unit b"),
    ] {
        let script = sandbox.script("my-terragrunt", &format!("{setting} exec terragrunt \"$@\""));
        let output =
            sandbox.command(&["plan", "--chdir", "a", "--engine", &script]).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains(cause), "{said}");
    }
}

#[test]
#[ignore = "needs the engines"]
fn ctrl_c_during_an_apply_reaches_the_engine_once() {
    // If the command died of the Ctrl-C too, the apply could end before the engine noticed it.
    let slow = r#"resource "terraform_data" "slow" {
  provisioner "local-exec" {
    command = "trap '' INT; echo begun-$((1 + 1)); exec sleep 100"
  }
}
"#;
    for project in Project::each(slow) {
        let mut pty = project.approve(&["apply"], "yes");
        assert_eq!(pty.wait_for("begun-2").send("\x03").finish(), 1);
        let shown = String::from_utf8_lossy(&pty.bytes);
        assert!(
            shown.contains("Interrupt received") && !shown.contains("Two interrupts"),
            "{shown}"
        );
        assert_eq!(project.sandbox.temporary_files(), 0);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_diff_that_comes_back_after_an_apply_is_evidence_but_not_for_a_gate() {
    let api = MockApi::start();
    for project in Project::each_applied(&(api.provider() + UNSORTED_TEAM)) {
        let verdict = |report| resource(&report, "restapi_object.team")["verdict"].clone();
        assert_eq!(verdict(project.plan()), "real");
        assert_eq!(project.approve(&["apply"], "yes").finish(), 0);
        assert_eq!(verdict(project.plan()), "likely-noise");
        let engine = ["plan", "--engine", project.engine];
        assert_eq!(
            verdict(project.sandbox.json(&[&engine[..], &["--no-history"]].concat())),
            "real"
        );
        let gated = project.tfsift(&["plan", "--fail-on", "real"]).output().unwrap();
        assert_eq!(gated.status.code(), Some(2));
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_secret_that_is_read_back_masked_is_told_from_a_rotation() {
    let api = MockApi::start();
    let hook = r#"resource "restapi_object" "hook" {
  path = "/hooks"
  data = jsonencode({ secret = "canary-one", url = "https://example.com" })
}
"#;
    for project in Project::each_applied(&(api.provider() + hook)) {
        let verdict = |report| resource(&report, "restapi_object.hook")["verdict"].clone();
        assert_eq!(verdict(project.plan()), "noise");
        assert_eq!(verdict(project.edit("canary-one", "canary-two").plan()), "real");
        assert!(!succeed(&mut project.tfsift(&["plan"])).contains("canary"));
    }
}

#[test]
#[ignore = "needs the engines"]
fn terragrunt_units_open_as_one_review_and_apply_one_by_one() {
    let sandbox = Sandbox::new();
    sandbox.write("module/main.tf", NOTE);
    for unit in ["live/app", "live/db"] {
        let source = "terraform {\n  source = \"../../module\"\n}\n";
        sandbox.write(&format!("{unit}/terragrunt.hcl"), source);
    }
    let mut pty = Pty::spawn(&sandbox.command(&["apply", "--chdir", "live/db"]), 120, 40);
    pty.wait_for(READY).send("a").wait_for("Type yes").send("yes\r").wait_for("Apply complete!");
    assert_eq!(pty.finish(), 0);

    let mut all = sandbox.program("terragrunt");
    all.args(["run", "--all", "--non-interactive", "--working-dir", "live", "--json-out-dir"]);
    sandbox.write("job.log", succeed(all.arg(sandbox.path().join("plans")).args(["--", "plan"])));
    for input in ["plans", "job.log"] {
        let report = sandbox.json(&[input]);
        let mut units = report["units"].as_array().unwrap().clone();
        units.sort_by_key(ToString::to_string);
        assert_eq!(units, ["app", "db"], "{input}");
        assert_eq!(totals(&report), [1, 0, 0], "{input}");
        assert_eq!(report["resources"][0]["unit"], "app", "{input}");
    }
}

#[test]
#[ignore = "needs the engines"]
fn plan_all_reviews_a_tree_and_a_unit_that_fails_fails_the_gate() {
    let sandbox = Sandbox::new();
    let module = "variable \"v\" {}\nresource \"terraform_data\" \"app\" {\n  input = var.v\n}\n";
    sandbox.write("module/main.tf", module);
    let set = |unit: &str, version: u8| {
        let source = "terraform {\n  source = \"../../module\"\n}\n";
        let inputs = format!("inputs = {{ v = \"v{version}\" }}\n");
        sandbox.write(&format!("live/{unit}/terragrunt.hcl"), format!("{source}{inputs}"));
    };
    for unit in ["dev", "prod", "stage"] {
        set(unit, 1);
    }
    let apply = ["run", "--all", "--non-interactive", "--working-dir", "live", "--", "apply"];
    succeed(sandbox.program("terragrunt").args(apply));
    for unit in ["dev", "prod"] {
        set(unit, 2);
    }
    let all = ["plan", "--all", "--chdir", "live", "--fail-on", "destroy"];
    let report = succeed(&mut sandbox.command(&all));
    assert!(report.contains(r#"input "v1" -> "v2"  not in stage"#), "{report}");

    sandbox.write("live/broken/terragrunt.hcl", "");
    sandbox.write("live/broken/main.tf", "locals {\n  a = \"canary\" \"b\"\n}\n");
    let output = sandbox.command(&all).output().unwrap();
    let said = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(1));
    assert!(said[0].contains("ERROR   broken: ") && said[0].contains("GATE FAILED"), "{said:?}");
    assert!(said[0].contains("not in stage") && !said.concat().contains("canary"), "{said:?}");
}
