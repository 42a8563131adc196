//! Random values and plans. Few keys and few leaves, so that two sides often nearly agree.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value as Json, json};

const KEYS: [&str; 8] = ["name", "value", "id", "port", "rule", "for", "a.b \"c\"", "${k}"];
const TEXTS: [&str; 10] = [
    "",
    "a",
    "b",
    "1",
    "60s",
    "a: 1 # c\n",
    "a:  1\n",
    "$${x} %{y} \\",
    "\u{1b}[2J\u{202e}",
    "日本\n語",
];

pub fn text() -> impl Strategy<Value = String> {
    prop_oneof![4 => select(&TEXTS[..]).prop_map(String::from), 1 => "[$%{}\"\\\\ .a\n\\[\\]]{0,6}"]
}

pub fn value() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![
        1 => Just(Json::Null),
        1 => any::<bool>().prop_map(Json::from),
        2 => (0..3).prop_map(Json::from),
        4 => text().prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            2 => vec(inner.clone(), 0..5).prop_map(Json::from),
            3 => object_of(inner.clone()),
            1 => object_of(inner).prop_map(|tree| tree.to_string().into()),
        ]
    })
}

pub fn object() -> impl Strategy<Value = Json> {
    object_of(value())
}

fn object_of(values: impl Strategy<Value = Json>) -> impl Strategy<Value = Json> {
    btree_map(select(&KEYS[..]), values, 0..5).prop_map(|entries| json!(entries))
}

/// The JSON pointer of every value below `root`, parents first.
pub fn pointers(root: &Json) -> Vec<String> {
    let children: Vec<(String, &Json)> = match root {
        Json::Object(map) => map
            .iter()
            .map(|(key, child)| (key.replace('~', "~0").replace('/', "~1"), child))
            .collect(),
        Json::Array(list) => {
            list.iter().enumerate().map(|(at, child)| (at.to_string(), child)).collect()
        }
        _ => Vec::new(),
    };
    let below = |(step, child): (String, &Json)| {
        let rests = [String::new()].into_iter().chain(pointers(child));
        rests.map(move |rest| format!("/{step}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

/// Each edit turns a list around or shortens it, or puts a new value in some place.
pub fn edits() -> impl Strategy<Value = Vec<(Index, Json)>> {
    vec((any::<Index>(), value()), 0..4)
}

pub fn edited(original: &Json, edits: &[(Index, Json)]) -> Json {
    let mut copy = original.clone();
    for (at, new) in edits {
        let places = pointers(&copy);
        let Some(place) = (!places.is_empty()).then(|| at.get(&places)) else { break };
        match (copy.pointer_mut(place).unwrap(), new) {
            (Json::Array(list), Json::String(_)) => list.reverse(),
            (Json::Array(list), Json::Number(_)) if !list.is_empty() => _ = list.remove(0),
            (old, new) => *old = new.clone(),
        }
    }
    copy
}

/// The two sides of a change.
pub fn sides() -> impl Strategy<Value = (Json, Json)> {
    (object(), edits()).prop_map(|(before, edits)| (before.clone(), edited(&before, &edits)))
}

/// A plan of a few instances, which change in one of three ways. Two of those overlap.
pub fn plan() -> impl Strategy<Value = Json> {
    let actions = [&["update"][..], &["update"], &["delete", "create"], &["create"], &["delete"]];
    let instance = (select(actions.to_vec()), 0..3_usize, select(&["a", "b"][..]));
    ((sides(), sides(), edits()), btree_map(text(), instance, 1..8)).prop_map(
        |((one, other, more), instances)| {
            let further = (one.0.clone(), edited(&one.1, &more));
            let ways = [one, other, further];
            let entry = |(key, (actions, way, name)): (String, (&[&str], usize, &str))| {
                let (before, after) = &ways[way];
                let keys = before.as_object().unwrap().keys();
                let changed = keys.filter(|&key| actions.len() == 2 && before[key] != after[key]);
                json!({
                    "address": format!("box.{name}[{}]", crate::value::hcl::quote(&key)),
                    "type": "box",
                    "name": name,
                    "change": {
                        "actions": actions,
                        "before": before,
                        "after": after,
                        "replace_paths": changed.map(|key| [key]).collect::<Vec<_>>(),
                    },
                })
            };
            plan_of(instances.into_iter().map(entry).collect())
        },
    )
}

pub fn plan_of(resource_changes: Vec<Json>) -> Json {
    json!({"format_version": "1.2", "resource_changes": resource_changes})
}

/// A random plan, or a fixture.
pub fn any_plan() -> impl Strategy<Value = Json> {
    let fixture = select(crate::testing::cases());
    prop_oneof![3 => plan(), 1 => fixture.prop_map(|case| serde_json::from_str(&case.json).unwrap())]
}
