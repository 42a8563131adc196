use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value as Json, json};

use super::batch::{Batch, FixOutcome, newly_destroyed};
use super::{Aim, Applicability};
use crate::plan::Address;
use crate::review::Review;
use crate::source::edit::{FileChange, Obstacle, PendingEdits};
use crate::testing::{fixture, folder, review, review_in, seeded};

fn entry(address: &str, actions: &[&str], before: Json, after: Json) -> Json {
    let Address { resource_type, name, module, .. } = Address::parse(address).unwrap();
    let module = (!module.is_empty()).then(|| crate::plan::Call::path(&module));
    let change = json!({"actions": actions, "before": before, "after": after});
    json!({"address": address, "module_address": module, "mode": "managed", "type": resource_type, "name": name, "change": change})
}

fn plan(changes: Vec<Json>, drift: Vec<Json>) -> String {
    json!({"format_version": "1.2", "resource_changes": changes, "resource_drift": drift})
        .to_string()
}

/// Updates that put back what the last apply stored: each address, its live and planned values.
fn read_back(updates: &[(&str, Json, Json)]) -> (Vec<Json>, Vec<Json>) {
    let update =
        |address, from: &Json, to: &Json| entry(address, &["update"], from.clone(), to.clone());
    updates
        .iter()
        .map(|(address, live, planned)| {
            (update(address, live, planned), update(address, planned, live))
        })
        .unzip()
}

fn renames(pairs: &[(&str, &str)]) -> Vec<Json> {
    let both = |(index, (old, new)): (usize, &(&str, &str))| {
        let object = json!({"name": format!("n{index}")});
        let mut delete = entry(old, &["delete"], object.clone(), Json::Null);
        delete["action_reason"] = "delete_because_no_resource_config".into();
        [delete, entry(new, &["create"], Json::Null, object)]
    };
    pairs.iter().enumerate().flat_map(both).collect()
}

fn moves(changes: Vec<Json>) -> Vec<String> {
    let blocks = review(&[&plan(changes, Vec::new())]).moved_blocks(0);
    let ends = |block: &String| {
        Vec::from_iter(block.lines().filter_map(|line| Some(line.split_once(" = ")?.1))).join(" > ")
    };
    blocks.iter().map(ends).collect()
}

/// The new text of each file that `tfsift fix` would write, by the file's name.
fn written(review: &Review, limit: Applicability) -> BTreeMap<String, String> {
    let changes = Batch::up_to(limit, review).pending.changes_since(&PendingEdits::default());
    changes
        .into_iter()
        .map(|change| (change.path.file_name().unwrap().to_str().unwrap().into(), change.new))
        .collect()
}

fn titles(review: &Review) -> Vec<&str> {
    review.fixes(0).iter().map(|fix| fix.title.as_str()).collect()
}

#[test]
fn a_rename_takes_the_widest_move_that_is_right() {
    let keyed =
        [("module.a[0].box.x", "module.b[0].box.x"), ("module.a[1].box.x", "module.b[1].box.x")];
    assert_eq!(moves(renames(&keyed)), ["module.a > module.b"]);
    assert_eq!(
        moves(renames(&[("module.a.box.x", r#"module.a["k"].box.x"#)])),
        [r#"module.a > module.a["k"]"#]
    );
    assert_eq!(
        moves(renames(&[("box.x[0]", "box.y[0]"), ("box.x[1]", "box.y[1]")])),
        ["box.x > box.y"]
    );
    assert_eq!(moves(renames(&[("box.x", "module.a.box.x")])), ["box.x > module.a.box.x"]);

    let split = [("module.a.box.x", "module.b.box.x"), ("module.a.box.y", "module.c.box.y")];
    assert_eq!(
        moves(renames(&split)),
        ["module.a.box.x > module.b.box.x", "module.a.box.y > module.c.box.y"]
    );
    let mut with_one_left = renames(&keyed[..1]);
    with_one_left.push(entry("module.a[1].box.x", &["no-op"], json!({}), json!({})));
    assert_eq!(moves(with_one_left), ["module.a[0] > module.b[0]"]);
}

#[test]
fn a_module_too_large_to_pair_each_with_each_is_one_move() {
    let names: Vec<_> =
        (0..700).map(|n| ["a", "b"].map(|call| format!("module.{call}[{n}].box.x"))).collect();
    let pairs: Vec<_> = names.iter().map(|[old, new]| (old.as_str(), new.as_str())).collect();
    assert_eq!(moves(renames(&pairs)), ["module.a > module.b"]);
}

#[test]
fn a_rename_inside_a_module_is_stated_there_once_unless_it_is_downloaded() {
    let pairs =
        [("module.a[0].box.x", "module.a[0].box.y"), ("module.a[1].box.x", "module.a[1].box.y")];
    let plan = plan(renames(&pairs), Vec::new());
    let write = |source: &str, stated: &str| {
        let main = format!("module \"a\" {{ source = \"{source}\" }}\n");
        let root =
            folder(&[("main.tf", &main), ("a/inner.tf", &format!("resource box y {{}}{stated}"))]);
        written(&review_in(root.path(), &plan), Applicability::Safe)
    };
    let block = "moved {\n  from = box.x\n  to   = box.y\n}\n";
    assert_eq!(write("./a", "")["moved.tf"], block);
    assert!(
        write("./a", "\nmoved {\n  from = box.w\n}")["inner.tf"]
            .ends_with(&format!("}}\n\n{block}"))
    );
    assert!(write("./a", &format!("\n{block}")).is_empty());
    assert_eq!(write("example/a/any", "")["moved.tf"].matches("from = module.a[").count(), 2);
}

#[test]
fn only_a_delete_and_a_create_that_are_one_object_are_a_rename() {
    let user = |name: &str, size: u8| json!({"name": name, "size": size, "zone": "a"});
    let gone = |address, object| entry(address, &["delete"], object, Json::Null);
    let new = |address, object| entry(address, &["create"], Json::Null, object);
    let old = || gone("box.old", user("kim", 1));
    assert_eq!(moves(vec![old(), new("box.new", user("kim", 1))]), ["box.old > box.new"]);
    assert_eq!(moves(vec![old(), new("box.new", user("kim", 2))]), ["box.old > box.new"]);

    let two_alike = vec![old(), new("box.a", user("kim", 1)), new("box.b", user("kim", 1))];
    let another_name = vec![old(), new("box.new", user("tom", 1))];
    let another_type = vec![old(), new("crate.new", user("kim", 1))];
    for changes in [two_alike, another_name, another_type] {
        assert_eq!(moves(changes), [""; 0]);
    }
}

/// The plan for a `count` over a list of names, which changes from `old` to `new`.
fn counted(old: &[&str], new: &[&str]) -> Review {
    let instance = |index: usize| {
        let (before, after) = (old.get(index), new.get(index));
        let actions: &[&str] = match (before, after) {
            (None, _) => &["create"],
            (_, None) => &["delete"],
            _ if before == after => &["no-op"],
            _ => &["delete", "create"],
        };
        let object = |name: Option<_>| name.map_or(Json::Null, |name| json!({"name": name}));
        entry(&format!("box.user[{index}]"), actions, object(before), object(after))
    };
    review(&[&plan((0..old.len().max(new.len())).map(instance).collect(), Vec::new())])
}

#[test]
fn a_shifted_count_is_keyed_by_name_or_renumbered() {
    let review = counted(&["abe", "kim", "tom", "zoe"], &["abe", "tom", "zoe"]);
    let shift = review.resources[0].shift.as_ref().unwrap();
    assert_eq!(Vec::from_iter(shift.dropped()), ["kim"]);

    let texts: Vec<_> = review.fixes(0).iter().filter_map(|fix| fix.text()).collect();
    let moved = |index, name| format!("from = box.user[{index}]\n  to   = box.user[\"{name}\"]");
    for (index, name) in [(0, "abe"), (2, "tom"), (3, "zoe")] {
        assert!(texts[0].contains(&moved(index, name)), "{}", texts[0]);
    }
    assert!(!texts[0].contains("kim"));

    // Run on a state, the commands leave each name at its new index, and never overwrite one.
    let mut state: BTreeMap<String, &str> =
        (0..).map(|index| format!("box.user[{index}]")).zip(["abe", "kim", "tom", "zoe"]).collect();
    for command in texts[1].lines() {
        let words = shlex::split(command).unwrap();
        let [from, to] = words.last_chunk().unwrap();
        let name = state.remove(from).unwrap();
        assert_eq!(state.insert(to.clone(), name), None, "{command}");
    }
    assert_eq!(Vec::from_iter(state.into_values()), ["abe", "tom", "zoe", "kim"]);
}

#[test]
fn a_count_shifts_only_where_a_name_moves_to_another_index() {
    let shifts = |new| counted(&["abe", "kim", "tom"], new).resources[0].shift.is_some();
    assert!(shifts(&["abe", "eve", "kim", "tom"]));
    assert!(shifts(&["abe", "tom", "kim"]));
    assert!(!shifts(&["abe", "eve", "max"]));
    assert!(!shifts(&["abe", "kim"]));
}

const TEAMS: &str = "resource \"box\" \"team\" {\n  for_each = var.teams\n  members  = each.value\n  size     = 2\n}\n";

fn teams(module: &str) -> (Vec<Json>, Vec<Json>) {
    let team = |first: &str, second: &str| json!({"members": [first, second], "size": 2});
    let [a, b] = ["a", "b"].map(|key| format!("{module}box.team[\"{key}\"]"));
    read_back(&[
        (&a, team("abe", "zoe"), team("zoe", "abe")),
        (&b, team("kim", "tom"), team("tom", "kim")),
    ])
}

#[test]
fn only_what_the_server_did_is_undone_unasked() {
    let root = folder(&[("main.tf", TEAMS)]);
    let (changes, drift) = teams("");
    let sorted = review_in(root.path(), &plan(changes.clone(), drift));
    assert!(written(&sorted, Applicability::Safe).is_empty());
    assert_eq!(
        written(&sorted, Applicability::Unsafe)["main.tf"],
        TEAMS.replace("each.value", "sort(each.value)")
    );

    let by_the_user = review_in(root.path(), &plan(changes, Vec::new()));
    assert!(written(&by_the_user, Applicability::Unsafe).is_empty());
    assert!(by_the_user.fixes(0)[0].writable().is_some());
}

#[test]
fn a_real_edit_beside_the_noise_stays() {
    let source = "resource \"box\" \"a\" {\n  spec = { size = 3, zone = \"EU\" }\n}\n";
    let spec = |size: u8, zone: &str| json!({"spec": {"size": size, "zone": zone}});
    let update = entry("box.a", &["update"], spec(2, "eu"), spec(3, "EU"));
    let drift = entry("box.a", &["update"], spec(2, "EU"), spec(2, "eu"));
    let root = folder(&[("main.tf", source)]);
    let review = review_in(root.path(), &plan(vec![update], vec![drift]));
    assert_eq!(written(&review, Applicability::Unsafe)["main.tf"], source.replace("EU", "eu"));
}

#[test]
fn a_literal_that_other_instances_share_is_left_to_a_person() {
    let (mut changes, drift) =
        read_back(&[("box.a[0]", json!({"ttl": "60s"}), json!({"ttl": "1m"}))]);
    changes.push(entry("box.a[1]", &["no-op"], json!({"ttl": "1m"}), json!({"ttl": "1m"})));
    let root = folder(&[("main.tf", "resource \"box\" \"a\" {\n  ttl = \"1m\"\n}\n")]);
    let review = review_in(root.path(), &plan(changes, drift));
    assert!(written(&review, Applicability::Unsafe).is_empty());
    assert!(review.fixes(0)[0].caveat.as_ref().unwrap().contains("other instances"));
}

#[test]
fn a_downloaded_module_is_not_edited() {
    let manifest = r#"{"Modules":[{"Key":"m","Dir":".terraform/modules/m"}]}"#;
    let root = folder(&[
        ("main.tf", "module \"m\" { source = \"example/m/any\" }"),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/m/main.tf", TEAMS),
    ]);
    let (changes, drift) = teams("module.m.");
    let review = review_in(root.path(), &plan(changes, drift));
    let batch = Batch::up_to(Applicability::Unsafe, &review);
    assert!(batch.taken.is_empty());
    let (chosen, obstacle) = &batch.refused[0];
    assert_eq!(*obstacle, Obstacle::Downloaded("module.m".into()));
    assert!(chosen.fix.caveat.as_ref().unwrap().contains("sort(...)"), "{:?}", chosen.fix);
}

#[test]
fn an_ordinary_edit_has_no_fix() {
    for (before, after) in [
        (json!({"cidr": "10.0.0.0/8"}), json!({"cidr": "0.0.0.0/0"})),
        (json!({"password": "Stork-2290-onyx"}), json!({"password": "Heron-7715-jade"})),
        (json!({"tags": {"a": "1", "b": "2"}}), json!({"tags": {"a": "1"}})),
    ] {
        let review = review(&[&plan(vec![entry("box.a", &["update"], before, after)], Vec::new())]);
        assert_eq!(titles(&review), [""; 0]);
        assert_eq!(super::project_rule(&review.resources[0]), None);
    }
}

#[test]
fn a_controller_gets_its_value_only_where_the_plan_undoes_its_work() {
    let count = |count: u8| json!({"desired_count": count});
    let (changes, drift) = read_back(&[("aws_ecs_service.a", count(9), count(2))]);
    let root =
        folder(&[("main.tf", "resource \"aws_ecs_service\" \"a\" {\n  desired_count = 2\n}\n")]);
    let scaled = review_in(root.path(), &plan(changes.clone(), drift));
    assert_eq!(
        (titles(&scaled)[0], scaled.fixes(0)[0].aim),
        ("Leave desired_count to an autoscaler: ignore_changes", Aim::LeaveToController)
    );
    assert!(written(&scaled, Applicability::Unsafe).is_empty());
    assert_eq!(titles(&review(&[&plan(changes, Vec::new())])), [""; 0]);
}

#[test]
fn groups_go_to_the_argument_that_takes_ids_and_are_not_dropped() {
    let plan = fixture("cases/pub-aws-instance-group-ids-as-names/plan.json");
    let name = &review(&[&plan]).resources[0].entry.address.name.clone();
    let source =
        format!("resource \"aws_instance\" \"{name}\" {{\n  security_groups = [var.group]\n}}\n");
    let root = folder(&[("main.tf", &source)]);
    let expected = source.replace("security_groups", "vpc_security_group_ids");
    assert_eq!(written(&review_in(root.path(), &plan), Applicability::Unsafe)["main.tf"], expected);
}

#[test]
fn a_schema_says_what_is_a_block_and_what_cannot_be_set() {
    let live = json!({"disk": [{"id": "d1", "size": 0}], "ports": [{"n": 80}]});
    let mut replaced =
        entry("box.a", &["delete", "create"], live, json!({"disk": [], "ports": null}));
    replaced["change"]["replace_paths"] = json!([["disk"], ["ports"]]);
    let disk = json!({"attributes": {"id": {"computed": true}, "size": {"required": true}}});
    let block = json!({"attributes": {"ports": {"optional": true}}, "block_types": {"disk": {"block": disk}}});
    let schemas =
        json!({"provider_schemas": {"p": {"resource_schemas": {"box": {"block": block}}}}});
    let review = review(&[&plan(vec![replaced], Vec::new())]);
    assert!(review.wants_schemas());
    let review = review.with_schemas(serde_json::from_value(schemas).unwrap());
    assert_eq!(review.fixes(0)[0].text(), Some("disk {\n  size = 0\n}\nports = [{ n = 80 }]"));
}

#[test]
fn the_next_plan_tells_what_helped_and_what_did_harm() {
    let root = folder(&[("main.tf", TEAMS)]);
    let (changes, drift) = teams("");
    let first = review_in(root.path(), &plan(changes.clone(), drift));
    let batch = Batch::up_to(Applicability::Unsafe, &first);
    let next = |changes: Vec<Json>| review(&[&plan(changes, Vec::new())]);
    let resized = entry("box.team[\"a\"]", &["update"], json!({"size": 1}), json!({"size": 2}));
    assert_eq!(batch.outcomes(&first, &next(vec![resized])), [FixOutcome::Cleared]);
    assert_eq!(batch.outcomes(&first, &next(changes[1..].to_vec())), [FixOutcome::DidNotHelp]);

    let renamed = next(renames(&[("box.x", "box.y")]));
    let mut replaced = entry("box.y", &["delete", "create"], json!({"a": 1}), json!({"a": 2}));
    assert_eq!(newly_destroyed(&renamed, &next(vec![replaced.clone()])).len(), 1);
    replaced["previous_address"] = "box.x".into();
    assert!(newly_destroyed(&renamed, &next(vec![replaced])).is_empty());
}

#[test]
fn no_value_is_taken_from_text_that_is_cut_off() {
    let text = |end: &str| {
        let lines = ["~ script = <<-EOT", "    - A", "    + a", "      b", end].join("\n      ");
        format!("  # box.a will be updated in-place\n  ~ resource \"box\" \"a\" {{\n      {lines}")
    };
    let whole = review(&[&text("  EOT\n    }\n")]);
    assert_eq!(whole.fixes(0)[0].text(), Some("script = <<-EOT\n  A\n  b\nEOT"));
    assert_eq!(review(&[&text("      c")]).fixes(0)[0].text(), None);
}

const SOURCE: &str = r#"resource "box" "a" {
  # Who is in it.
  members = [
    "zoe", // first
    "abe",
  ]
  body = jsonencode({ size = 2 })
  lifecycle { ignore_changes = [tags] }
}
"#;

#[rustfmt::skip]
const SCRAPS: [&str; 16] = [
    "", " ", "\n", "\r\n", "\t", ",", "é", "/* kept */", "# kept\n", "\"${var.x}\"", "(", ")",
    "<<E\n}\nE\n", "[]", "{}", "x = 1\n",
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn what_is_written_to_any_source_parses_and_keeps_its_comments(
        edits in vec((any::<Index>(), 0..3_usize, select(&SCRAPS[..])), 1..4),
    ) {
        let mut source = SOURCE.to_owned();
        for (at, length, scrap) in edits {
            let start = source.floor_char_boundary(at.index(source.len()));
            source.replace_range(start..source.floor_char_boundary(start + length), scrap);
        }
        let live = json!({"members": ["abe", "zoe"], "body": r#"{"mode":"a","size":2}"#, "zone": "a"});
        let planned = json!({"members": ["zoe", "abe"], "body": r#"{"size":2}"#, "zone": null});
        let (changes, drift) = read_back(&[("box.a", live, planned)]);
        let root = folder(&[("main.tf", &source)]);
        let review = review_in(root.path(), &plan(changes, drift));
        for edits in review.fixes(0).iter().filter_map(|fix| fix.writable()) {
            let mut pending = PendingEdits::default();
            prop_assert!(pending.apply(edits).is_ok(), "{source}");
            for FileChange { path, new, .. } in pending.changes_since(&PendingEdits::default()) {
                prop_assert!(hcl_edit::parser::parse_body(&new).is_ok(), "{path:?}: {new}");
                prop_assert_eq!(new.matches("kept").count(), source.matches("kept").count());
            }
        }
    }
}

#[test]
fn the_source_that_is_mangled_has_a_fix_to_write() {
    let (changes, drift) = read_back(&[(
        "box.a",
        json!({"members": ["abe", "zoe"]}),
        json!({"members": ["zoe", "abe"]}),
    )]);
    let root = folder(&[("main.tf", SOURCE)]);
    let text =
        &written(&review_in(root.path(), &plan(changes, drift)), Applicability::Unsafe)["main.tf"];
    assert!(text.contains("\"abe\",\n    \"zoe\", // first"), "{text}");
}
