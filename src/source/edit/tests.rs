use proptest::prelude::*;

use super::*;
use crate::diff::Diff;
use crate::properties::generate;
use crate::source::literal;
use crate::testing::seeded;
use crate::value::sample;

const HEAD: &str = "resource \"box\" \"a\" {\n";

/// An edit to a file that ends with one block.
fn edit_of(file: &str, planned: Value, operation: Operation) -> SourceEdit {
    let span = file.find("resource").unwrap()..file.rfind('}').unwrap() + 1;
    let file = Rc::new(File { path: "main.tf".into(), text: file.into() });
    SourceEdit {
        destination: EditDestination { file, span, is_new: false, planned, schema: None },
        operation,
    }
}

fn reversing(old: &str, planned: &str, allowed: AllowedEdits) -> Operation {
    let (old, planned) = (sample(old), sample(planned));
    let changes = Diff::between(&old, &planned).changes;
    Operation::Reverse([Reversal { old, planned, changes }].into(), allowed)
}

/// The lines inside a block, after an edit. A second one must leave them as they are.
fn edited(body: &str, operation: Operation) -> Result<String, Obstacle> {
    let block = format!("{HEAD}{body}\n}}");
    let edit = edit_of(&block, Value::Null, operation);
    let once = edit.apply(&block)?;
    assert_eq!(edit.apply(&once).as_ref().unwrap_or(&once), &once);
    Ok(once[HEAD.len()..once.len() - "\n}".len()].into())
}

fn reversed(body: &str, old: &str, planned: &str) -> Result<String, Obstacle> {
    edited(body, reversing(old, planned, AllowedEdits::ChangeLiterals))
}

fn merged(body: &str, hcl: &str) -> String {
    edited(body, Operation::Merge(hcl.into())).unwrap()
}

fn patch(file: &str, planned: &str, operation: Operation) -> Option<String> {
    let mut pending = PendingEdits::default();
    pending.apply(&[edit_of(file, sample(planned), operation)]).unwrap();
    let change = pending.changes_since(&PendingEdits::default()).remove(0);
    assert_eq!(change.old.as_deref(), Some(file));
    Some(change.patch?.unified("main.tf", false).split_once("+++ b/main.tf\n")?.1.into())
}

#[test]
fn elements_move_with_their_comments() {
    let body = "  to = [\n    # the lead\n    \"zoe\", # since May\n\n    \"abe\"\n  ]";
    let sorted = "  to = [\n    \"abe\",\n\n    # the lead\n    \"zoe\" # since May\n  ]";
    assert_eq!(
        reversed(body, r#"{"to":["abe","zoe"]}"#, r#"{"to":["zoe","abe"]}"#).unwrap(),
        sorted
    );
}

#[test]
fn an_expression_is_kept_inside_a_function() {
    for (written, old, planned, expected) in [
        ("var.x", r#"["a","b"]"#, r#"["b","a"]"#, "sort(var.x)"),
        ("[box.b.id, box.c.id]", r#"["a","b"]"#, r#"["b","a"]"#, "sort([box.b.id, box.c.id])"),
        ("\"${var.x}.\"", r#""a""#, r#""a.""#, "trimsuffix(\"${var.x}.\", \".\")"),
        ("file(\"k\")", r#""k""#, r#""k\n""#, "chomp(file(\"k\"))"),
        ("var.x", r#"{"a":"1","b":"2"}"#, r#"{"a":"1"}"#, "merge(var.x, { b = \"2\" })"),
        ("merge(var.x, {})", r#"{"a":"1","b":"2"}"#, r#"{"a":"1"}"#, "merge(var.x, { b = \"2\" })"),
        (
            "jsonencode({ id = var.id, zone = var.zone })",
            r#""{\"id\":1,\"zone\":\"eu\"}""#,
            r#""{\"id\":1,\"zone\":\"EU\"}""#,
            "jsonencode({ id = var.id, zone = lower(var.zone) })",
        ),
    ] {
        let [old, planned] = [old, planned].map(|value| format!(r#"{{"x":{value}}}"#));
        assert_eq!(
            reversed(&format!("  x = {written}"), &old, &planned),
            Ok(format!("  x = {expected}"))
        );
    }
}

#[test]
fn what_would_freeze_or_guess_is_refused() {
    let rules = |first: u8| format!(r#"{{"rule":[{{"n":{first}}},{{"n":2}}]}}"#);
    let (old, planned) = (&*rules(3), &*rules(1));
    for (body, old, planned, obstacle) in [
        ("  x = var.x", r#"{"x":"60s"}"#, r#"{"x":"1m"}"#, Obstacle::Expression),
        ("  x = toset(var.x)", r#"{"x":["b","a"]}"#, r#"{"x":["a","b"]}"#, Obstacle::Expression),
        ("  x = \"2m\"", r#"{"x":"60s"}"#, r#"{"x":"1m"}"#, Obstacle::Stale),
        ("  x = \"a\"", r#"{"x":{"!":"b"}}"#, r#"{"x":"a"}"#, Obstacle::Secret),
        ("  dynamic \"rule\" {}", old, planned, Obstacle::Dynamic),
        ("  rule { n = var.a }\n  rule { n = var.b }", old, planned, Obstacle::Ambiguous),
        ("  x = [1, /* two */ 2]", r#"{"x":[1]}"#, r#"{"x":[1,2]}"#, Obstacle::Layout),
    ] {
        assert_eq!(reversed(body, old, planned), Err(obstacle), "{body}");
    }
}

#[test]
fn a_block_of_a_set_is_found_by_its_literals() {
    let body = |ttl: &str| {
        format!(
            "  rule {{\n    name = \"z\"\n    ttl  = {ttl}\n  }}\n  rule {{\n    name = \"a\"\n    ttl  = var.ttl\n  }}"
        )
    };
    let rules =
        |ttl: &str| format!(r#"{{"rule":[{{"name":"a","ttl":"1m"}},{{"name":"z","ttl":{ttl}}}]}}"#);
    assert_eq!(reversed(&body("\"1m\""), &rules("\"60s\""), &rules("\"1m\"")), Ok(body("\"60s\"")));
}

#[test]
fn a_block_comes_back_without_zeros_that_nobody_wrote() {
    let rule =
        |name: &str, on: bool| format!(r#"{{"name":"{name}","on":{on},"wait":0,"note":""}}"#);
    let old = format!(r#"{{"rule":[{},{}]}}"#, rule("a", true), rule("b", false));
    let planned = format!(r#"{{"rule":[{}]}}"#, rule("a", true));
    let expected = "  rule { name = \"a\" }\n  rule {\n    name = \"b\"\n    on   = false\n  }";
    assert_eq!(reversed("  rule { name = \"a\" }", &old, &planned).unwrap(), expected);
}

#[test]
fn columns_stay_aligned_only_where_they_were() {
    let (old, planned) = (r#"{"tags":{"a":"1","longer":"2"}}"#, r#"{"tags":{"a":"1"}}"#);
    let aligned = reversed("  tags = {\n    a = \"1\" # one\n  }", old, planned);
    assert_eq!(aligned.unwrap(), "  tags = {\n    a      = \"1\" # one\n    longer = \"2\"\n  }");
    let ragged = reversed("  tags = {\n    a=\"1\"\n  }", old, planned);
    assert_eq!(ragged.unwrap(), "  tags = {\n    a=\"1\"\n    longer = \"2\"\n  }");
}

#[test]
fn an_argument_joins_its_neighbours_without_moving_them() {
    let body = "  path = \"/\"\n\n  rule {}";
    assert_eq!(merged(body, "on = true"), "  path = \"/\"\n  on   = true\n\n  rule {}");
    assert_eq!(merged(body, "longer = 1"), "  path = \"/\"\n\n  longer = 1\n\n  rule {}");
}

#[test]
fn a_list_or_a_lifecycle_block_is_merged_into() {
    let ignoring = "lifecycle {\n  ignore_changes = [b]\n}";
    for (there, expected) in [
        ("  a = 1", "  a = 1\n\n  lifecycle {\n    ignore_changes = [b]\n  }"),
        ("  lifecycle { ignore_changes = [a] }", "  lifecycle { ignore_changes = [a, b] }"),
        ("  lifecycle { ignore_changes = all }", "  lifecycle { ignore_changes = all }"),
        (
            "  lifecycle { prevent_destroy = true }",
            "  lifecycle {\n    prevent_destroy = true\n    ignore_changes  = [b]\n  }",
        ),
        (
            "  lifecycle {\n    ignore_changes = [\n      a # why\n    ]\n  }",
            "  lifecycle {\n    ignore_changes = [\n      a, # why\n      b\n    ]\n  }",
        ),
    ] {
        assert_eq!(merged(there, ignoring), expected);
    }
    assert_eq!(
        merged("  keys = var.keys", "keys = [\"k\"]"),
        "  keys = concat(coalesce(var.keys, []), [\"k\"])"
    );
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    let file = "\u{feff}resource \"box\" \"a\" {\r\n  a = 1 # one\r\n}";
    let expected = "@@ -1,3 +1,4 @@\n \u{feff}resource \"box\" \"a\" {\r\n   a = 1 # one\r\n+  b = 2\r\n }\n\\ No newline at end of file\n";
    assert_eq!(patch(file, "{}", Operation::Merge("b = 2".into())).unwrap(), expected);
}

#[test]
fn a_patch_leaves_out_each_line_that_may_hold_a_secret() {
    let file = |line: &str| format!("{HEAD}  {line}\n  n = 1\n}}\n");
    let adding = || Operation::Merge("m = 2".into());
    for (line, planned) in [
        ("p = \"canary\"", r#"{"p":{"!":"canary"}}"#),
        ("p = var.p # was canary", r#"{"p":{"!":"other"}}"#),
        ("p = 73519", r#"{"p":{"!":73519}}"#),
        ("p = \"canary\"", r#"{"p":null}"#),
        ("p = { k = \"canary\" }", r#"{"p":{"k":{"!":"canary"}}}"#),
        ("p = <<EOT\ncanary\nEOT", r#"{"p":{"!":"canary\n"}}"#),
        ("provisioner \"x\" { command = \"canary\" }", "{}"),
        ("# password = \"Zq8-canary-71xw\"", "{}"),
    ] {
        let patch = patch(&file(line), planned, adding());
        assert!(
            patch.as_ref().is_none_or(|text| !text.contains("canary") && !text.contains("73519")),
            "{patch:?}"
        );
        assert!(patch.is_some() || line.starts_with("provisioner"), "{line}");
    }
    assert!(patch(&file("p = \"plain\""), r#"{"p":"plain"}"#, adding()).unwrap().contains("plain"));
    let above_secret = format!("{HEAD}  n = 1\n  p = \"canary\"\n}}\n");
    let planned = r#"{"n":1,"p":{"!":"canary"}}"#;
    let operation =
        reversing(r#"{"n":2,"p":{"!":"canary"}}"#, planned, AllowedEdits::ChangeLiterals);
    assert_eq!(patch(&above_secret, planned, operation), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_reversal_gives_the_old_value_or_is_refused((old, planned) in generate::sides()) {
        let [old, planned] = [old, planned].map(|side| serde_json::json!({"x": side}).to_string());
        let (old_value, planned_value) = (sample(&old), sample(&planned));
        let written = literal::expression(planned_value.get("x").unwrap()).unwrap();
        let body = format!("  x = {}", syntax::indented(&written, "  "));
        match reversed(&body, &old, &planned) {
            Ok(result) => {
                let node = syntax::parse_block(&format!("{HEAD}{result}\n}}")).unwrap();
                prop_assert_eq!(as_trees(&evaluated(&node)), as_trees(&old_value), "{}", result);
            }
            Err(obstacle) => prop_assert_eq!(obstacle, Obstacle::Ambiguous, "{}", body),
        }
    }
}

/// What constant text gives, with each document as its tree.
fn evaluated(node: &Node) -> Value {
    match &node.kind {
        syntax::NodeKind::Literal(value) => as_trees(value),
        syntax::NodeKind::Array(elements) => elements.iter().map(evaluated).collect(),
        syntax::NodeKind::Call(..) => evaluated(node.wrapped().unwrap()),
        _ => Value::map(
            node.items().iter().map(|item| (item.name.clone().unwrap(), evaluated(&item.value))),
        ),
    }
}

fn as_trees(value: &Value) -> Value {
    match value.opened() {
        Value::List(elements) => elements.iter().map(as_trees).collect(),
        // Tags are compared key by key, even with null.
        Value::Map(map) if map.is_empty() => Value::Null,
        Value::Map(map) => {
            Value::map(map.iter().map(|(key, child)| (key.clone(), as_trees(child))))
        }
        scalar => scalar.clone(),
    }
}
