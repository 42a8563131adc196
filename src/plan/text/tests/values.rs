//! What the lines inside a resource become.

use super::{changes, log, only_plan};
use crate::plan::{self, Entry};
use crate::value::{Value, sample};

fn update_of(body: &str) -> String {
    format!(
        "  # a.b will be updated in-place\n  ~ resource \"a\" \"b\" {{\n{body}\n    }}\n\n\
         Plan: 0 to add, 1 to change, 0 to destroy.\n"
    )
}

fn update(body: &str) -> Entry {
    let mut plan = only_plan(&update_of(body));
    assert_eq!(plan.info.problems, []);
    plan.entries.remove(0)
}

fn understood(body: &str) -> Vec<String> {
    let entry = update(body);
    assert_eq!(entry.unread, []);
    changes(&entry)
}

#[test]
fn sides_are_shaped_as_in_json() {
    let entry = update(
        r#"- gone = 1 -> null
           + new  = true
           ~ id   = "x" -> (known after apply)
           ~ tags = {
               - "k" = "v" -> null
             }
           - rule {
               - port = 22 -> null
             }
           + mount "a" {}
           ~ disk (known after apply)"#,
    );
    let before = r#"{"gone": 1, "new": null, "id": "x", "tags": {"k": "v"},
                     "rule": [{"port": 22}], "mount": {}, "disk": []}"#;
    let after = r#"{"gone": null, "new": true, "id": "?", "tags": {},
                    "rule": [], "mount": {"a": {}}, "disk": "?"}"#;
    assert_eq!((entry.before, entry.after), (sample(before), sample(after)));
}

#[test]
fn json_is_a_document_without_text() {
    let body = "~ p = jsonencode(\n~ {\n- a = 1 -> null\n~ b = 1 -> null\n}\n)";
    let expected = [r#"p.a: Removed(Number("1"))"#, r#"p.b: Replaced(Number("1"), Null)"#];
    assert_eq!(understood(body), expected);
    assert_eq!(update(body).after.get("p").unwrap().as_str(), None);
    assert!(understood("p = jsonencode(\n[\n1,\n]\n)").is_empty());
}

#[test]
fn whitespace_changes_are_a_respelling() {
    for body in [
        "~ p = jsonencode([]) # whitespace changes force replacement",
        "~ p = jsonencode( # whitespace changes force replacement\n[]\n)",
    ] {
        assert_eq!(
            understood(body),
            ["p: Respelled(Layout, Document(JSON(List([]))), Document(JSON(List([]))))"]
        );
        assert_eq!(update(body).replace_paths[0].to_string(), "p");
    }
}

#[test]
fn triggers_have_their_paths() {
    let entry = update(
        "~ a = 1 -> 2 # forces replacement\n\
         ~ b = jsonencode(\n~ {\n~ c = 1 -> 2\n} # forces replacement\n)\n\
         ~ d {\n~ e = 1 -> 2\n}\n~ d {\n~ e = [ # forces replacement\n+ 1,\n]\n}",
    );
    let paths: Vec<_> = entry.replace_paths.iter().map(ToString::to_string).collect();
    assert_eq!(paths, ["a", "b", "d[1].e"]);
}

#[test]
fn hidden_elements_keep_their_places() {
    let body = "~ l = [\n# (3 unchanged elements hidden)\n1,\n~ 2 -> 3,\n]";
    assert_eq!(understood(body), [r#"l[4]: Replaced(Number("2"), Number("3"))"#]);
    let vast = update("~ l = [\n# (4000000000 unchanged elements hidden)\n+ 1,\n]");
    assert!(vast.after.get("l").unwrap().is_partial());
}

#[test]
fn whatever_hides_something_is_partial_on_both_sides() {
    let entry = update("~ r {\n~ m = {\n+ \"a\" = 1\n# (1 unchanged element hidden)\n}\n}");
    let rest = |value: &Value| value.as_map().unwrap().elided().cloned().unwrap();
    let block = |value: &Value| rest(&value.get("r").unwrap().as_list().unwrap()[0]);
    assert_eq!(rest(&entry.before), rest(&entry.after));
    assert_eq!(block(&entry.before), block(&entry.after));
    assert_ne!(block(&entry.before), rest(&entry.before));
}

#[test]
fn repeated_blocks_are_not_adjacent_where_some_are_hidden() {
    let entry = update("~ r {\n+ a = 1\n}\n~ r {\n+ a = 2\n}\n# (1 unchanged block hidden)");
    let hidden =
        entry.after.get("r").unwrap().children().map(|element| matches!(element, Value::Elided(_)));
    assert_eq!(hidden.collect::<Vec<_>>(), [false, true, false, true]);
}

#[test]
fn a_sensitive_value_changes_with_its_sign() {
    assert!(understood("a = (sensitive value)").is_empty());
    assert_eq!(
        understood("~ a = (sensitive)"),
        ["a: Replaced(Secret((sensitive)), Secret((sensitive)))"]
    );
    let warning = "# Warning: this attribute value will be marked as sensitive and will not\n\
                   # display in UI output after applying this change.";
    let unchanged =
        understood(&format!("{warning} The value is unchanged.\n~ a = (sensitive value)"));
    assert!(unchanged[0].starts_with("a: Remarked"));
    assert!(
        understood(&format!("{warning}\n~ a = (sensitive value)"))[0].starts_with("a: Replaced")
    );
}

#[test]
fn a_secret_that_moves_out_of_its_mark_stays_hidden() {
    let shown = understood(
        "~ l = [\n- {\n- \"k\" = \"canary\"\n},\n- {\n- \"j\" = \"plain\"\n},\n1,\n\
         + {\n+ \"k\" = (sensitive value)\n},\n]",
    );
    assert!(!shown.concat().contains("canary") && shown.concat().contains("plain"), "{shown:?}");
}

#[test]
fn a_change_that_prints_alike_is_still_a_change() {
    let hidden = "# (1 unchanged attribute hidden)";
    let sensitive = "# At least one attribute in this block is (or was) sensitive,\n\
                     # so its contents will not be displayed.";
    for body in [
        r#"~ a = "***" -> "***""#,
        "~ a = (known after apply)",
        "~ a = {}",
        "+ a = null",
        "- a = null",
        "~ a = [\n- \"***\",\n+ \"***\",\n]",
        "      ~ a = <<-EOT\n            x\n        EOT",
        &format!("~ a = jsonencode(\n~ {{\n{hidden}\n}}\n)"),
        &format!("~ r {{\n{hidden}\n}}"),
        &format!("~ r {{\n{sensitive}\n}}"),
        &format!("- r {{\n{sensitive}\n}}\n+ r {{\n{sensitive}\n}}"),
        &format!("- r {{\n- a = 1 -> null\n{hidden}\n}}\n+ r {{\n+ a = 1\n{hidden}\n}}"),
    ] {
        let changes = understood(body);
        assert!(changes.len() == 1 && !changes[0].contains("Respelled"), "{body}: {changes:?}");
    }
}

#[test]
fn set_blocks_that_print_alike_are_no_reorder() {
    let changes =
        understood("- r {\n- a = 1\n}\n- r {\n- a = 2\n}\n+ r {\n+ a = 2\n}\n+ r {\n+ a = 1\n}");
    assert_eq!(changes.iter().filter(|change| change.contains("(not shown)\"]: Added")).count(), 2);
}

#[test]
fn what_is_not_understood_is_kept() {
    for (body, unread) in [
        ("~ a = var.b -> 2", &["~ a = var.b -> 2"][..]),
        ("~ a = 1 -> 2 # is new", &["~ a = 1 -> 2 # is new"]),
        ("# why?", &["# why?"]),
        ("~ a = 1 -> 2\n  a = 1", &["a = 1"]),
        ("~ odd new thing {\n+ a = 1\n}", &["~ odd new thing {", "+ a = 1", "}"]),
        ("}\n~ a = 1 -> 2", &["~ a = 1 -> 2"]),
        ("    a = <<-EOT\n        x\n  ~ b = 1 -> 2\n    EOT", &["~ b = 1 -> 2"]),
    ] {
        let expected: Vec<Value> = unread.iter().map(|&line| line.into()).collect();
        assert_eq!(update(body).unread, expected, "{body}");
    }
}

#[test]
fn deep_nesting_is_an_error() {
    for opening in ["~ a {\n", "jsonencode(\n", "[\n"] {
        let error = plan::read(&update_of(&opening.repeat(5000))).unwrap_err();
        assert!(error.to_string().contains("128 levels"), "{opening}");
    }
    assert_eq!(understood(&("~ a {\n".repeat(120) + "+ b = 1\n" + &"}\n".repeat(120))).len(), 1);
}

#[test]
fn a_heredoc_cannot_pose_as_a_plan() {
    for name in ["terraform-shapes.log", "tofu-shapes.log"] {
        let plan = only_plan(&log(name));
        let shapes = plan.entries.iter().find(|entry| entry.address.name == "shapes").unwrap();
        let script = shapes.after.get("input").unwrap().get("script").unwrap();
        let expected = "#!/bin/sh\n- keep\nEOT\n\n  # a.b will be destroyed\n\
                        Plan: 0 to add, 0 to change, 0 to destroy.\nnew\n";
        assert_eq!((script.as_str(), plan.entries.len()), (Some(expected), 7));
    }
}
