//! Closes the loop: plan, use a fix as it is, plan again, and the destroy or the noise is gone.

use hcl_edit::structure::Body;
use serde_json::Value;

use super::mock_api::{MockApi, UNSORTED_TEAM};
use super::{Project, requiring, totals};
use crate::support::{resource, succeed};

const NOTHING: [u64; 3] = [0, 0, 0];

/// One fix from a report, and the resource that it is for.
struct Fix {
    address: String,
    fix: Value,
}

impl Fix {
    fn first(report: &Value, address: &str) -> Self {
        Self::titled(report, address, "")
    }

    fn titled(report: &Value, address: &str, words: &str) -> Self {
        let fixes = resource(report, address)["fixes"].as_array().unwrap();
        let fix = fixes.iter().find(|fix| fix["title"].as_str().unwrap().contains(words));
        let fix = fix.unwrap_or_else(|| panic!("no fix says {words:?}: {fixes:#?}"));
        Self { address: address.into(), fix: fix.clone() }
    }

    fn text(&self, key: &str) -> &str {
        self.fix[key].as_str().unwrap_or_else(|| panic!("no {key} in {:#}", self.fix))
    }
}

impl Project {
    /// Runs the command, or pastes the HCL where the fix says that it goes.
    fn follow(&self, fix: &Fix) -> &Self {
        match fix.fix["paste"].as_str() {
            None => _ = succeed(self.sandbox.program("sh").args(["-ec", fix.text("command")])),
            Some("top-level") => {
                _ = self.write(&format!("{}\n{}\n", self.source(), fix.text("hcl")))
            }
            Some("resource") => _ = self.write(&pasted(&self.source(), fix)),
            Some(other) => panic!("cannot paste into {other}"),
        }
        self.run(&["validate"]);
        self
    }
}

/// Inside the resource's block, in place of any argument of the same name.
fn pasted(source: &str, fix: &Fix) -> String {
    const HERE: &str = "paste_here = 0";
    let mut file: Body = source.parse().unwrap();
    let name = fix.address.split(['.', '[']).nth(1).unwrap();
    let block =
        file.get_blocks_mut("resource").find(|block| block.labels[1].as_str() == name).unwrap();
    for argument in fix.text("hcl").parse::<Body>().unwrap().attributes() {
        block.body.remove_attribute(&argument.key);
    }
    block.body.extend(HERE.parse::<Body>().unwrap());
    file.to_string().replace(HERE, fix.text("hcl"))
}

const DISK: &str = r#"resource "terraform_data" "disk" {
  input            = { size = 20, zone = "a" }
  triggers_replace = { image = "debian-12", "team/name" = "core" }
}
"#;

#[test]
#[ignore = "needs the engines"]
fn a_renamed_resource_is_moved() {
    for project in Project::each_applied(DISK) {
        let report = project.edit("\"disk\"", "\"volume\"").plan();
        assert_eq!(totals(&report), [1, 0, 1]);
        project.follow(&Fix::first(&report, "terraform_data.disk"));
        assert_eq!(totals(&project.plan()), NOTHING);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_renamed_module_is_moved_whole() {
    for project in super::ENGINES.map(Project::empty) {
        let other = "resource \"terraform_data\" \"log\" {\n  count = 2\n  input = count.index\n}";
        project.sandbox.write("store/main.tf", format!("{DISK}{other}"));
        project.write("module \"db\" {\n  source = \"./store\"\n}\n").run(&["init"]);
        project.apply().edit("\"db\"", "\"database\"").run(&["init"]);
        let report = project.plan();
        assert_eq!(totals(&report), [3, 0, 3]);
        project.follow(&Fix::first(&report, "module.db.terraform_data.disk"));
        assert_eq!(totals(&project.plan()), NOTHING);
    }
}

#[test]
#[ignore = "needs the engines"]
fn keys_with_dots_and_quotes_are_moved_by_block_and_by_command() {
    let source = r#"resource "terraform_data" "host" {
  for_each = { for name in ["a.example.com", "say \"hi\"", "it's $${x} `id` \\"] : name => name }
  input    = each.value
}
"#;
    for words in ["", "in the state"] {
        for project in Project::each_applied(source) {
            let report = project.edit(": name =>", ": \"new.${name}\" =>").plan();
            assert_eq!(totals(&report), [3, 0, 3]);
            project.follow(&Fix::titled(&report, r#"terraform_data.host["say \"hi\""]"#, words));
            assert_eq!(totals(&project.plan()), NOTHING);
        }
    }
}

const USERS: &str = r#"resource "terraform_data" "user" {
  count            = length(local.names)
  triggers_replace = local.names[count.index]
}

locals {
  names = ["ann", "bob", "cat", "dan"]
}
"#;

#[test]
#[ignore = "needs the engines"]
fn a_count_shift_is_keyed_by_name() {
    for project in Project::each_applied(USERS) {
        let report = project.edit("\"bob\", ", "").plan();
        assert_eq!(totals(&report), [2, 0, 3]);
        let fix = Fix::first(&report, "terraform_data.user[1]");
        let for_each = r#"for_each = toset(["ann", "cat", "dan"])"#;
        assert!(fix.text("caveat").contains(for_each), "{}", fix.text("caveat"));
        project.edit("count            = length(local.names)", for_each);
        project.edit("local.names[count.index]", "each.key").follow(&fix);
        assert_eq!(totals(&project.plan()), [0, 0, 1]);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_count_shift_is_renumbered() {
    for (old, new, expected) in [("\"bob\", ", "", [0, 0, 1]), ("[\"", "[\"abe\", \"", [1, 0, 0])] {
        for project in Project::each_applied(USERS) {
            let report = project.edit(old, new).plan();
            project.follow(&Fix::titled(&report, "terraform_data.user[1]", "renumber"));
            assert_eq!(totals(&project.plan()), expected);
        }
    }
}

#[test]
#[ignore = "needs the engines"]
fn an_undeclared_trigger_is_declared_with_its_awkward_values() {
    let triggers = r#"triggers = {
    "a.b/c"   = "$${not_a_reference} %%{ if } ${"$"}${"{"}"
    "for"     = "say \"hi\"\n\tC:\\temp\u001b é"
    "$${key}" = each.key
    json      = jsonencode({ html = "<&>", list = [1, 2.5] })
    null      = "{ \"spaced\": true }"
  }"#;
    let instances = r#"for_each = toset(["800", "a \"b\""])"#;
    let block = format!("resource \"null_resource\" \"box\" {{\n  {instances}\n  {triggers}\n}}\n");
    for project in Project::each_applied(&(requiring("null") + &block)) {
        let report = project.edit(triggers, "").plan();
        assert_eq!(totals(&report), [2, 0, 2]);
        project.follow(&Fix::first(&report, "null_resource.box[\"800\"]"));
        assert_eq!(totals(&project.plan()), NOTHING);
    }
}

#[test]
#[ignore = "needs the engines"]
fn an_edited_trigger_is_put_back_and_its_cascade_ends() {
    let follower =
        "resource \"terraform_data\" \"mount\" {\n  triggers_replace = terraform_data.disk.id\n}\n";
    for project in Project::each_applied(&format!("{DISK}{follower}")) {
        let report = project.edit("debian-12", "debian-13").plan();
        let trigger = &resource(&report, "terraform_data.mount")["triggers"][0];
        assert_eq!(trigger["origin"], "terraform_data.disk");
        project.follow(&Fix::first(&report, "terraform_data.disk"));
        assert_eq!(totals(&project.plan()), NOTHING);
    }
}

#[test]
#[ignore = "needs the engines"]
fn lines_of_text_are_put_back_as_a_heredoc() {
    let text = r#""a: $${b} %%{c} \"d\" \\n\n\nlist:\n  - old\n""#;
    for value in [text.to_owned(), format!("base64encode({text})")] {
        let source =
            format!("resource \"terraform_data\" \"a\" {{\n  triggers_replace = {value}\n}}\n");
        for project in Project::each_applied(&source) {
            let fix = Fix::first(&project.edit("old", "new").plan(), "terraform_data.a");
            assert_eq!(fix.text("hcl").contains("<<-EOT"), value == text);
            assert_eq!(totals(&project.follow(&fix).plan()), NOTHING);
        }
    }
}

#[test]
#[ignore = "needs the engines"]
fn ignore_changes_reaches_one_key_of_a_map_or_an_object() {
    let resources = r#"resource "null_resource" "map" {
  triggers = { image = "debian-12", team = "core" }
}

resource "terraform_data" "object" {
  triggers_replace = { image = "debian-12", team = "core", size = 20 }
}
"#;
    for project in Project::each_applied(&(requiring("null") + resources)) {
        let report = project.edit("core", "edge").plan();
        for address in ["null_resource.map", "terraform_data.object"] {
            project.follow(&Fix::titled(&report, address, "ignore_changes"));
        }
        assert_eq!(totals(&project.plan()), NOTHING);
        assert_eq!(totals(&project.edit("debian-12", "debian-13").plan()), [2, 0, 2]);
    }
}

#[test]
#[ignore = "needs the engines"]
fn a_taint_is_removed() {
    for project in Project::each_applied(DISK) {
        project.run(&["taint", "terraform_data.disk"]);
        project.follow(&Fix::first(&project.plan(), "terraform_data.disk"));
        assert_eq!(totals(&project.plan()), NOTHING);
    }
}

#[test]
#[ignore = "needs the engines"]
fn an_object_that_should_stay_is_forgotten() {
    for project in Project::each_applied(USERS) {
        project.follow(&Fix::first(&project.write("").plan(), "terraform_data.user[0]"));
        let report = project.plan();
        assert_eq!((totals(&report), &report["summary"]["forget"]), (NOTHING, &4.into()));
    }
}

#[test]
#[ignore = "needs the engines"]
fn sixty_server_ids_clear_after_one_apply_and_an_edit_still_shows() {
    let api = MockApi::start();
    let rules = r#"resource "restapi_object" "rule" {
  count = 60
  path  = "/nat"
  data  = jsonencode({ port = 8000 + count.index, type = "DNAT" })
}
"#;
    for project in Project::each_applied(&(api.provider() + rules)) {
        let report = project.plan();
        assert_eq!([&report["summary"]["noise"], &report["summary"]["real"]], [60, 0]);
        let fix = Fix::first(&report, "restapi_object.rule[0]");
        assert!(fix.text("caveat").contains("after one apply"));
        assert_eq!(totals(&project.follow(&fix).apply().plan()), NOTHING);
        assert_eq!(project.edit("DNAT", "SNAT").plan()["summary"]["real"], 60);
    }
}

#[test]
#[ignore = "needs the engines"]
fn the_order_that_the_server_keeps_is_written_down() {
    let api = MockApi::start();
    for project in Project::each_applied(&(api.provider() + UNSORTED_TEAM)) {
        let report = project.plan();
        assert_eq!(totals(&report), [0, 1, 0]);
        project.follow(&Fix::first(&report, "restapi_object.team"));
        assert_eq!(totals(&project.plan()), NOTHING);
    }
}
