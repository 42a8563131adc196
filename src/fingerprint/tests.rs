use serde_json::{Value as Json, json};

use super::caption;
use crate::diff::Edit;
use crate::testing::review;
use crate::value::Value;

fn of_plan(plan: &Json) -> Vec<String> {
    let snapshot = review(&[&plan.to_string()]).snapshot();
    snapshot.resources.iter().map(|record| record.fingerprint.to_string()).collect()
}

fn of_change(change: Json) -> String {
    of_plan(&json!({"resource_changes": [{"address": "box.a", "change": change}]})).remove(0)
}

fn update(before: Json, after: Json) -> String {
    of_change(json!({"actions": ["update"], "before": before, "after": after}))
}

#[test]
fn it_stands_for_the_changes_and_not_for_their_context() {
    let port = |etag, old, new| {
        update(json!({"etag": etag, "port": old}), json!({"etag": etag, "port": new}))
    };
    assert_eq!(port("a", 1, 2), port("b", 1, 2));
    assert_ne!(port("a", 1, 2), port("a", 1, 3));
    assert_ne!(port("a", 1, 2), port("a", 0, 2));
}

#[test]
fn values_that_print_alike_differ() {
    let values = [
        json!(1),
        json!("1"),
        json!([1]),
        json!(["a", "b"]),
        json!(["ab"]),
        json!({"a": "b"}),
        json!(""),
        json!([]),
        json!({}),
        json!(null),
    ];
    for actions in ["create", "update"] {
        let before = if actions == "create" { json!(null) } else { json!({"n": 0, "x": true}) };
        let of = |value| {
            of_change(
                json!({"actions": [actions], "before": before, "after": {"n": 0, "x": value}}),
            )
        };
        let distinct: std::collections::BTreeSet<_> = values.iter().map(of).collect();
        assert_eq!(distinct.len(), values.len(), "{actions}");
    }
}

#[test]
fn the_order_of_a_replacement_counts() {
    let replace =
        |actions| of_change(json!({"actions": actions, "before": {"a": 1}, "after": {"a": 2}}));
    assert_ne!(replace(["delete", "create"]), replace(["create", "delete"]));
}

#[test]
fn no_secret_goes_into_it() {
    let objects: [fn(&str) -> Json; 4] = [
        |secret| json!({"password": secret}),
        |secret| json!({"url": format!("postgres://app:{secret}@db/app")}),
        |secret| json!({"body": json!({"api_key": secret}).to_string()}),
        |secret| json!({"env": [{"name": "DB_PASSWORD", "value": secret}]}),
    ];
    for object in objects {
        let create = |secret| of_change(json!({"actions": ["create"], "after": object(secret)}));
        assert_eq!(create("Zq8vK2mXp4Lr9Tw7"), create("another-Lr9Tw7Zq8v-secret"));
    }
}

#[test]
fn white_space_counts_in_a_script_that_only_parses_as_yaml() {
    let script =
        |text: &str| update(json!({"run.sh": "step: 1\nrun: a\n  b\n"}), json!({"run.sh": text}));
    assert_ne!(script("step: 2\nrun: a\n  b\n"), script("step: 2\nrun: a b\n"));
}

#[test]
fn an_unknown_stands_for_what_it_comes_from() {
    let plan = |reference: &str, argument: &str| {
        let unknown = json!({"actions": ["create"], "after": {}, "after_unknown": {"group": true}});
        let read = json!({"actions": ["read"], "after": {"name": argument}, "after_unknown": {"id": true}});
        let block =
            json!({"address": "box.a", "expressions": {"group": {"references": [reference]}}});
        let plan = json!({
            "resource_changes": [{"address": "box.a", "change": unknown}, {"address": "data.group.found", "change": read}],
            "configuration": {"root_module": {"resources": [block]}},
        });
        of_plan(&plan).remove(0)
    };
    assert_ne!(plan("group.open.id", "a"), plan("group.closed.id", "a"));
    assert_eq!(plan("group.open.id", "a"), plan("group.open.id", "b"));
    assert_ne!(plan("data.group.found.id", "a"), plan("data.group.found.id", "b"));
}

#[test]
fn a_caption_shows_where_long_values_part() {
    let text =
        |word: &str| Value::from(format!("{}{word}{}", "é".repeat(60), "z".repeat(90)).as_str());
    let shown = caption(&Edit::Replaced(text("old"), text("new")));
    assert!(shown.contains("éold") && shown.contains("énew") && shown.len() < 170, "{shown}");
    assert_eq!(caption(&Edit::Removed(Value::Number("3".into()))), "- 3");
}
