//! Fixes that tfsift writes itself: plan, write, plan again, and the diff is gone.

use super::mock_api::{MockApi, UNSORTED_TEAM};
use super::{ENGINES, Project, READY, requiring, totals};
use crate::support::succeed;

const NOTHING: [u64; 3] = [0, 0, 0];
const DISK: &str = "resource \"terraform_data\" \"disk\" {\n  triggers_replace = { image = \"debian-12\" } # pinned\n}\n";

impl Project {
    /// What `tfsift fix --write --check` prints. The files must still be formatted.
    fn fix(&self, flags: &[&str]) -> String {
        let printed = succeed(self.tfsift(&["fix", "--write", "--check"]).args(flags));
        self.run(&["fmt", "-check", "-recursive", "-diff"]);
        printed
    }

    fn formatted(&self) -> &Self {
        self.run(&["fmt"]);
        self
    }

    /// In the explorer: writes the first row's fix with those words in its title, and plans again.
    fn choose(&self, words: &str) {
        let report = self.plan();
        let fixes = report["resources"][0]["fixes"].as_array().unwrap();
        let has_words = |fix: &serde_json::Value| fix["title"].as_str().unwrap().contains(words);
        let mut pty = self.open(&["plan"]);
        pty.wait_for(READY).send(&"f".repeat(fixes.iter().position(has_words).unwrap()));
        pty.send("w").wait_for("WRITE THIS FIX?").wait_for(words).send("\r");
        pty.wait_for("Plan again?").send("\r").wait_for("0 to add, 0 to change, 0 to destroy");
        self.run(&["fmt", "-check", "-diff"]);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_module_with_keys_is_moved_by_a_patch_that_git_applies() {
    for project in ENGINES.map(Project::empty) {
        project.sandbox.write("store/main.tf", DISK);
        project.write(
            "module \"db\" {\n  source   = \"./store\"\n  for_each = toset([\"a\", \"b\"])\n}\n",
        );
        project.run(&["init"]);
        project.apply().edit("\"db\"", "\"database\"").run(&["init"]);
        let patch = succeed(&mut project.tfsift(&["fix"]));
        assert_eq!(patch.matches("moved {").count(), 1);
        succeed(project.sandbox.write("patch", patch).program("git").args(["apply", "patch"]));
        assert_eq!(totals(&project.plan()), NOTHING);

        project.apply().sandbox.write("store/main.tf", DISK.replace("disk", "volume"));
        assert!(project.fix(&[]).contains(": cleared\nWrote store/moved.tf."));
        assert_eq!(totals(&project.plan()), NOTHING);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_switch_joins_its_list_and_sort_cures_every_instance() {
    let api = MockApi::start();
    let teams = r#"resource "restapi_object" "team" {
  for_each = { web = ["zoe", "amy"], sre = ["tom", "ada"] }
  path     = "/teams" # one each
  data     = jsonencode({ members = each.value })
  ignore_changes_to = [
    "seen" # by the server
  ]
}
"#;
    for project in Project::each_applied(&(api.provider() + teams)) {
        let printed = project.formatted().fix(&["--all"]);
        assert!(
            printed.contains("key: clears after one apply\n") && printed.contains(": cleared\n"),
            "{printed}"
        );
        assert!(project.source().contains("members = sort(each.value)"));
        assert!(project.source().contains("\"seen\", # by the server\n    \"_id\"\n"));
        assert_eq!(totals(&project.apply().plan()), NOTHING);
        assert_eq!(totals(&project.edit("\"tom\"", "\"tom\", \"new\"").plan()), [0, 1, 0]);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_check_alone_leaves_the_files_and_one_that_destroys_puts_them_back() {
    let api = MockApi::start();
    let follower = "resource \"terraform_data\" \"copy\" {\n  triggers_replace = restapi_object.team.data\n}\n";
    for project in Project::each_applied(&(api.provider() + UNSORTED_TEAM)) {
        let source = project.source();
        let output = project.tfsift(&["fix", "--all", "--check"]).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("[\"abe\", \"zoe\"]"));
        assert!(String::from_utf8_lossy(&output.stderr).contains(": cleared\n"));
        assert_eq!(project.source(), source);

        let source = source + follower;
        project.write(&source).apply();
        let output = project.tfsift(&["fix", "--all", "--write", "--check"]).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains("would also destroy terraform_data.copy"), "{message}");
        assert_eq!((output.status.code(), project.source()), (Some(1), source));
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_fix_that_undoes_or_hides_is_written_only_when_chosen() {
    for words in ["Put back", "ignore_changes"] {
        for project in Project::each_applied(DISK) {
            let edited = project.edit("debian-12", "debian-13").source();
            assert_eq!((project.fix(&["--all"]), project.source()), (String::new(), edited));
            project.choose(words);
            assert!(project.source().contains("# pinned"));
        }
    }
}

#[test]
#[ignore = "needs the engines"]
fn an_argument_is_declared_and_an_object_is_forgotten() {
    let triggers = "  triggers = { a = \"1\", \"b.c\" = \"$${x}\" }\n";
    let resource = format!("resource \"null_resource\" \"box\" {{\n{triggers}}}\n");
    for project in Project::each_applied(&(requiring("null") + DISK + &resource)) {
        project.edit(triggers, "").choose("Declare");
        project.write(&(requiring("null") + DISK)).choose("stop managing");
    }
}

#[test]
#[ignore = "needs the engines"]
fn after_a_write_only_a_new_plan_is_applied() {
    for project in Project::each_applied(DISK) {
        let mut pty = project.edit("\"disk\"", "\"volume\"").open(&["apply"]);
        pty.wait_for(READY).send("w").wait_for("+moved {").send("\r");
        pty.wait_for("can no longer be approved").send("n").wait_for("P plan again");
        pty.send("a")
            .wait_for("Plan again?")
            .send("\r")
            .wait_for("0 to add, 0 to change, 0 to destroy");
        pty.wait_for("a approve")
            .send("a")
            .wait_for("Type yes")
            .send("yes\r")
            .wait_for("Apply complete");
        assert_eq!(project.run(&["state", "list"]).trim(), "terraform_data.volume");
    }
}
