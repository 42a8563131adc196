//! `tfsift fix` on a plan that it is given.

use std::fs;

use crate::support::{DEMO, Sandbox, case, refusal, succeed};

const RULES: &str =
    "# The rules.\r\nresource \"restapi_object\" \"hairpin\" {\r\n  path = \"/nat\" # here\r\n}";
const SWITCH: &str = "\r\n\r\n  ignore_changes_to = [\"_id\"]\r\n}";

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path().join(name)).unwrap()
}

#[test]
fn a_patch_is_printed_and_a_write_is_made_once() {
    let sandbox = Sandbox::new();
    let fix =
        |flags: &[&str]| succeed(sandbox.command(&["fix", DEMO, "--source", "."]).args(flags));
    sandbox.write("main.tf", RULES);
    let patch = fix(&[]);
    assert!(patch.starts_with("diff --git a/main.tf b/main.tf\n"), "{patch}");
    assert_eq!(read(&sandbox, "main.tf"), RULES);

    assert!(fix(&["--write"]).ends_with("Wrote main.tf.\n"));
    let fixed = RULES.replace("\r\n}", SWITCH);
    assert_eq!(read(&sandbox, "main.tf"), fixed);
    assert_eq!([fix(&[]), fix(&["--write", "--all"])], ["", ""]);
    assert_eq!(read(&sandbox, "main.tf"), fixed);
}

#[test]
fn a_patch_that_would_print_a_secret_points_to_write() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", "resource \"restapi_object\" \"hairpin\" { token_wo = \"canary\" }\n");
    let message = refusal(&mut sandbox.command(&["fix", DEMO, "--source", "."]));
    assert!(message.contains("use --write") && !message.contains("canary"), "{message}");
    assert!(
        !succeed(&mut sandbox.command(&["fix", DEMO, "--source", ".", "--write"]))
            .contains("canary")
    );
    assert!(
        read(&sandbox, "main.tf").contains("{\n  token_wo = \"canary\"\n\n  ignore_changes_to")
    );
}

#[test]
fn a_plan_that_errored_gives_no_fix() {
    let message = refusal(&mut Sandbox::new().command(&["fix", &case("rec-errored/plan.json")]));
    assert!(message.contains("errored"), "{message}");
}

#[cfg(unix)]
#[test]
fn a_check_whose_plan_fails_puts_the_files_back() {
    let sandbox = Sandbox::new();
    let engine =
        sandbox.script("engine", "grep -q ignore_changes_to main.tf && touch seen; exit 1");
    sandbox.write("main.tf", RULES);
    let arguments = ["fix", DEMO, "--source", ".", "--write", "--check", "--engine", &engine];
    let output = sandbox.command(&arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .ends_with("the plan failed, so the files are put back\n")
    );
    assert!(sandbox.path().join("seen").exists());
    assert_eq!(read(&sandbox, "main.tf"), RULES);
}
