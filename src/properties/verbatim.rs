//! No two spellings are the same where a value is read as it is written, whoever made them differ.

use serde_json::{Value as Json, json};

use crate::noise::testing::{Case, update};

const AZURE: &str = "/subscriptions/a48e1b29-2b85-450c-ade1-67e878481009/resourceGroups";

/// A key that agrees with the shape, and two values that some reader takes for one.
fn spellings() -> Vec<(&'static str, Json, Json)> {
    let (hub, other_hub) = (format!("{AZURE}/hub"), format!("{AZURE}/Hub"));
    let texts = [
        ("ttl", "1h", "60m"),
        ("ttl", "24h", "1d"),
        ("ttl", "3600", "1h"),
        ("memory", "1Gi", "1024Mi"),
        ("cpu", "500m", "0.5"),
        ("expires_at", "2026-01-02T03:00:00Z", "2026-01-02T04:00:00+01:00"),
        ("expires_at", "2026-01-02T00:00:00Z", "2026-01-02"),
        ("address", "2001:db8::1", "2001:0DB8:0:0::1"),
        ("address", "10.0.0.1/32", "10.0.0.1"),
        ("host", "a.example.com", "A.example.com."),
        ("scope_id", &hub, &other_hub),
        ("uuid", "6f9619ff-8b86-d011-b42d-00c04fc964ff", "6F9619FF-8B86-D011-B42D-00C04FC964FF"),
        ("tier", "GOLD", "Gold"),
        ("note", "down", "down\n"),
        ("json", r#"{"a":1,"b":2}"#, r#"{ "b": 2, "a": 1 }"#),
        ("json", r#"{"ttl":"1h"}"#, r#"{"ttl":"60m"}"#),
        ("json", r#"{"a":1}"#, r#"{"a":1.0}"#),
        ("yaml", "a:\n  - x\n", "\"a\":\n- \"x\"\n"),
        ("hcl", "a \"b\" { c = 1 }", "a \"b\" {\n  c=1\n}\n"),
    ];
    let texts = texts.into_iter().map(|(key, old, new)| (key, json!(old), json!(new)));
    texts.chain([("port", json!("80"), json!(80))]).collect()
}

/// Each puts a value, under its key, in a resource.
const PLACES: [fn(&str, &Json) -> Json; 20] = [
    |key, value| json!({"tags": {key: value}}),
    |key, value| json!({"tags_all": {key: value}}),
    |key, value| json!({"tag": [{"key": key, "value": value}]}),
    |_, value| json!({"tags": [value]}),
    |key, value| json!({"metadata": [{"labels": {key: value}}]}),
    |key, value| json!({"metadata": [{"annotations": {key: value}}]}),
    |key, value| json!({"spec": [{"selector": {key: value}}]}),
    |key, value| json!({"manifest": {"selector": {"matchLabels": {key: value}}}}),
    |key, value| json!({"environment": [{"variables": {key: value}}]}),
    |key, value| json!({"env": [{"name": key, "value": value}]}),
    |key, value| json!({"settings": {format!("APP_{}", key.to_uppercase()): value}}),
    |key, value| json!({"bound_claims": {key: value}}),
    |key, value| json!({"body": json!({"extraEnv": {key: value}}).to_string()}),
    |key, value| {
        // Policies document that a condition's number may have quotes, so those get another digit.
        let value = value.as_u64().map_or(value.clone(), |number| json!(format!("0{number}")));
        let statement = json!({"Effect": "Allow", "Condition": {"StringEquals": {key: value}}});
        json!({"policy": json!({"Statement": [statement]}).to_string()})
    },
    |_, value| json!({"name": value}),
    |_, value| json!({"bucket_name": value}),
    |_, value| json!({"rule": [{"path": value}]}),
    |_, value| json!({"body": json!({"keyFile": value}).to_string()}),
    |_, value| json!({"object_key": value}),
    |_, value| json!({"filter": [{"prefix": value}]}),
];

/// With no evidence, with drift, and after an apply of the same change.
fn with_each_evidence(before: &Json, after: &Json) -> [Case; 3] {
    let (before, after) = (before.to_string(), after.to_string());
    let case = || update(&before, &after);
    [case(), case().drifted_from(&after), case().again()]
}

#[test]
fn every_pair_is_noise_somewhere_else() {
    for (key, old, new) in spellings() {
        let [.., came_back] = with_each_evidence(&json!({key: old}), &json!({key: new}));
        assert_ne!(came_back.verdict(), "real", "{key}: {old} -> {new}");
    }
}

#[test]
fn every_pair_is_real_in_every_verbatim_place() {
    for (key, one, other) in spellings() {
        for place in PLACES {
            for (old, new) in [(&one, &other), (&other, &one)] {
                let (before, after) = (place(key, old), place(key, new));
                for case in with_each_evidence(&before, &after) {
                    assert_eq!(case.verdict(), "real", "{before} -> {after}");
                }
            }
        }
    }
}
