//! The Markdown report, as a renderer of GitHub's flavour reads it.

use std::process::Command;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::support::{DEMO, Sandbox, fixtures, refusal, succeed};

const MARKUP: &str = "\n````\n</details> @everyone <img src=x> a|b `c` \\";

fn markdown(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(arguments);
    command.arg("--format=markdown");
    command
}

/// Whatever the exit code.
fn comment(sandbox: &Sandbox, arguments: &[&str]) -> String {
    String::from_utf8(markdown(sandbox, arguments).output().unwrap().stdout).unwrap()
}

fn fixture(name: &str) -> String {
    fixtures().join("comment").join(name).display().to_string()
}

/// What a reader sees before unfolding anything.
fn open_part(comment: &str) -> &str {
    comment.split("<details>").next().unwrap()
}

fn plan(changes: impl IntoIterator<Item = Value>) -> String {
    json!({"resource_changes": Vec::from_iter(changes)}).to_string()
}

fn update(address: &str, after: Value) -> Value {
    json!({"address": address, "change": {"actions": ["update"], "before": {"a": 0}, "after": {"a": after}}})
}

fn delete(address: &str, before: Value) -> Value {
    json!({"address": address, "change": {"actions": ["delete"], "before": before}})
}

fn create(address: &str, after: Value) -> Value {
    json!({"address": address, "change": {"actions": ["create"], "after": after}})
}

#[derive(Default)]
struct Rendered {
    code: String,
    /// Text and HTML.
    live: String,
    table_rows: Vec<Vec<String>>,
}

fn render(comment: &str) -> Rendered {
    let (mut rendered, mut is_in_block) = (Rendered::default(), false);
    for event in Parser::new_ext(comment, Options::ENABLE_TABLES | Options::ENABLE_GFM) {
        let cell = rendered.table_rows.last_mut().and_then(|row| row.last_mut());
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Start(Tag::TableRow) => rendered.table_rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => {
                if let Some(row) = rendered.table_rows.last_mut() {
                    row.push(String::new());
                }
            }
            Event::Code(text) => {
                if let Some(cell) = cell {
                    cell.push_str(&text);
                }
                rendered.code += &text;
            }
            Event::Text(text) if is_in_block => rendered.code += &text,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                rendered.live += &text;
            }
            _ => {}
        }
    }
    rendered
}

#[test]
fn it_fits_and_gives_up_destroys_last() {
    let sandbox = Sandbox::new();
    let pair = |n: usize| {
        let text = format!("{n} {}", "some long text ".repeat(20));
        let doomed = delete(&format!("disk.doomed_{n}_x"), json!({"id": n}));
        [update(&format!("box.edited_{n}"), text.into()), doomed]
    };
    sandbox.write("plan.json", plan((0..400).flat_map(pair)));
    for size in [65_536, 30_000, 600] {
        let comment = comment(&sandbox, &["plan.json", "--max-size", &size.to_string()]);
        let named = (0..400).filter(|n| comment.contains(&format!("disk.doomed_{n}_x"))).count();
        assert!(comment.chars().count() <= size && comment.contains("Left out"), "{comment}");
        assert_eq!(named == 400, size > 600, "{named} destroys are named in {size}");
    }
}

#[test]
fn text_from_a_plan_is_only_ever_code() {
    let sandbox = Sandbox::new();
    let address = format!("box.a[{}]", json!(MARKUP));
    sandbox
        .write("plan.json", plan([update(&address, MARKUP.into()), delete(&address, json!({}))]));
    sandbox.write("failed.log", format!("╷\n│ Error: {}\n╵\n", MARKUP.replace('\n', " ")));
    for input in ["plan.json", "failed.log", "@everyone ```.json"] {
        let comment = comment(&sandbox, &[input, "--comment-id", "@stack `a` | *b*"]);
        let Rendered { code, live, .. } = render(&comment);
        let (shown, _) = live.split_once("<!--").unwrap();
        assert!(code.contains("@everyone") && code.contains("@stack"), "{comment}");
        assert!(!shown.contains('@') && !shown.contains("<img"), "{comment}");
        assert_eq!(shown.matches("<details>").count(), shown.matches("</details>").count());
    }
}

#[test]
fn only_a_change_has_a_sign() {
    let comment = comment(&Sandbox::new(), &[&fixture("script-with-dashes.json")]);
    let is_signed = |text: &str| {
        comment.lines().find(|line| line.contains(text)).unwrap().starts_with(['+', '-'])
    };
    assert!(!is_signed("keep-me") && !is_signed("also-kept"), "{comment}");
    assert!(comment.lines().any(|line| line.starts_with('+') && line.contains("port=81")));

    let moved =
        json!({"address": "a.new", "previous_address": "a.old", "change": {"actions": ["no-op"]}});
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan([moved]));
    let comment = self::comment(&sandbox, &["plan.json"]);
    assert!(comment.contains("\n  -> a.new") && !comment.contains("\n-"), "{comment}");
}

#[test]
fn it_opens_with_what_is_at_stake_and_says_each_thing_once() {
    let comment = comment(&Sandbox::new(), &[DEMO, "--fail-on", "destroy,risk"]);
    let open = open_part(&comment);
    let names = ["aws_ebs_volume.orders", "LOSES DATA", "aws_db_instance.reports", "aws_s3_bucket"];
    assert_eq!(names.map(|name| open.matches(name).count()), [1; 4], "{open}");
    assert!(names.map(|name| open.find(name)).is_sorted(), "{open}");
    assert!(open.contains("`--fail-on destroy,risk`"), "{open}");
}

#[test]
fn a_second_push_leads_with_what_changed_and_still_names_each_destroy() {
    let sandbox = Sandbox::new();
    let push = |edited: u32, other: &str| {
        let doomed = delete("disk.doomed", json!({"id": 1}));
        let others = [update("box.same", 1.into()), update(other, 7.into())];
        plan([doomed, update("box.edited", edited.into())].into_iter().chain(others))
    };
    sandbox.write("first.json", push(2, "box.dropped")).write("second.json", push(3, "box.added"));
    sandbox.write("first.md", comment(&sandbox, &["first.json"]));
    let comment = comment(&sandbox, &["second.json", "--against", "first.md"]);
    let open = open_part(&comment);
    assert!(open.contains("1 new, 1 changed, 1 gone, 2 the same"), "{open}");
    for name in ["disk.doomed", "box.edited  CHANGED", "box.added  NEW", "box.dropped"] {
        assert_eq!(open.matches(name).count(), 1, "{open}");
    }
    assert!(!open.contains("box.same") && comment.contains("box.same"), "{comment}");
}

#[test]
fn a_rename_is_one_line_and_its_block() {
    let comment = comment(&Sandbox::new(), &[&fixture("module-rename-moved-per-key.json")]);
    let line = "- module.service  (8 resources)  looks renamed to module.app  LOSES DATA logs x4\n";
    let block = "```hcl\nmoved {\n  from = module.service\n  to   = module.app\n}\n```";
    assert!(comment.contains(line) && comment.contains(block), "{comment}");
    assert!(comment.matches("moved {").count() == 1 && !comment.contains("retention_in_days"));
}

#[test]
fn a_rename_hides_no_other_change() {
    let sandbox = Sandbox::new();
    let object = |name: &str, size: u32| json!({"name": name, "size": size});
    let renamed = |name: &str, size| {
        let [old, new] = ["old", "new"].map(|module| format!("module.{module}.box.{name}"));
        [delete(&old, object(name, 1)), create(&new, object(name, size))]
    };
    let dropped = delete("module.old.disk.dropped", object("dropped", 1));
    let changes = [renamed("same", 1), renamed("grown", 512)].into_iter().flatten();
    sandbox.write("plan.json", plan(changes.chain([dropped])));
    let comment = comment(&sandbox, &["plan.json"]);
    for text in ["- module.old.disk.dropped", "module.old.box.grown  differs in size"] {
        assert!(open_part(&comment).contains(text), "{comment}");
    }
    assert!(comment.contains("512"), "{comment}");
}

#[test]
fn several_units_get_a_table() {
    let sandbox = Sandbox::new();
    sandbox.write("units/a`b/tfplan.json", plan([delete("disk.doomed", json!({}))]));
    sandbox.write("units/quiet/tfplan.json", plan([]));
    sandbox
        .write("units/z/tfplan.json", json!({"errored": true, "resource_changes": []}).to_string());
    let comment = comment(&sandbox, &["units"]);
    let rows = render(&comment).table_rows;
    let names: Vec<&str> = rows.iter().map(|row| row[0].as_str()).collect();
    assert_eq!(names, [r"a\u0060b", "z", "quiet"], "{comment}");
    assert!(comment.contains("| `z`: **failed** |"), "{comment}");
}

#[test]
fn it_ends_in_its_id_and_its_fingerprints() {
    let sandbox = Sandbox::new();
    for (arguments, id) in [
        (&[DEMO][..], "default"),
        (&[DEMO, "--comment-id", "prod/app", "--max-size", "700"], "prod/app"),
        (&["missing.json", "--comment-id", "a b"], "a b"),
    ] {
        let comment = comment(&sandbox, arguments);
        let last: Vec<&str> = comment.lines().rev().take(2).collect();
        assert!(last[0].starts_with("<!-- tfsift-fingerprints 1 "), "{comment}");
        assert_eq!(last[1], format!("<!-- tfsift-comment {id} -->"));
    }
    for id in ["", "a --> b", "a\nb"] {
        assert!(
            refusal(&mut markdown(&sandbox, &[DEMO, "--comment-id", id])).contains("an id has")
        );
    }
}

#[test]
fn with_no_plan_it_says_why_and_approves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.json", "");
    let output = markdown(&sandbox, &["empty.json", "--json-report=report.json"]).output().unwrap();
    let comment = String::from_utf8(output.stdout).unwrap();
    assert!(comment.contains("the input is empty"), "{comment}");
    assert_eq!(output.status.code(), Some(1));
    assert!(!sandbox.path().join("report.json").exists());

    sandbox.write("comment.md", comment).write("none.json", plan([]));
    let mut check = sandbox.command(&["none.json", "--against=comment.md", "--fail-on=differs"]);
    assert_eq!(check.output().unwrap().status.code(), Some(1));
}

#[test]
fn a_failed_plan_has_nothing_gone() {
    let sandbox = Sandbox::new();
    sandbox.write("first.md", comment(&sandbox, &[DEMO]));
    sandbox.write("failed.log", "╷\n│ Error: No luck\n╵\n");
    let comment = comment(&sandbox, &["failed.log", "--against=first.md"]);
    assert!(comment.starts_with("### tfsift: the plan failed\n") && !comment.contains("Gone"));
}

#[test]
fn a_logs_errors_keep_their_place_and_lose_their_secrets() {
    let boxed = "│ Error: Bad size\n│ \n│   with box.a[\"x\"],\n│   on main.tf line 3, in resource \"box\" \"a\":\n\
        │    3:   size = \"canary-source\"\n│     ├────────────────\n│     │ var.b is \"canary-value\"\n\
        │ \n│ It cannot be\n│ canary-given.\n╵\n╷\n│ Error: expected 8 letters, got canary-short\n│ \n\
        │   on db.tf line 9, in resource \"db\" \"b\":\n│    9:   password = var.c\n╵\n";
    let plain = boxed.replace("\n│ ", "\n").replacen("│ ", "", 1).replace(['╵', '╷'], "");
    let diagnostic = |summary: &str, file: &str, line: u32, code: &str, more: Value| {
        let mut diagnostic = json!({"severity": "error", "summary": summary, "snippet": {"code": code},
            "range": {"filename": file, "start": {"line": line}}});
        diagnostic.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!({"@level": "error", "type": "diagnostic", "diagnostic": diagnostic}).to_string()
            + "\n"
    };
    let first = json!({"address": "box.a[\"x\"]", "detail": "It cannot be\ncanary-given."});
    let stream = diagnostic("Bad size", "main.tf", 3, "size = \"canary-source\"", first)
        + &diagnostic(
            "got canary-short",
            "db.tf",
            9,
            "password = var.c",
            json!({"address": "db.b"}),
        );
    for log in [boxed, &plain, &stream] {
        let sandbox = Sandbox::new();
        sandbox.write("job.log", format!("{log}Error: Process completed with exit code 1.\n"));
        let comment = succeed(markdown(&sandbox, &["job.log"]).env("TF_VAR_a", "canary-given"));
        for text in
            ["box.a[\"x\"] at main.tf:3: Bad size.", "It cannot be (sens", "db.b at db.tf:9"]
        {
            assert!(comment.contains(text), "{comment}");
        }
        assert!(!comment.contains("canary") && !comment.contains("exit code"), "{comment}");
    }
}

#[test]
fn the_json_report_can_go_to_a_file_beside_it() {
    let sandbox = Sandbox::new();
    succeed(&mut markdown(&sandbox, &[DEMO, "--json-report", "report.json"]));
    let written = std::fs::read(sandbox.path().join("report.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&written).unwrap(), sandbox.json(&[DEMO]));
}
