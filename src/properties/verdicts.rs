//! Verdicts never hide an edit, and do not depend on the order of the input.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{everything_said, generate};
use crate::noise::{Judged, Kind, Verdict};
use crate::review::{Resource, Review};
use crate::rules::{Effect, KnownNoise};
use crate::testing::{cases, review, seeded};
use crate::value::Value;

const FRESH: &str = "freshly-edited";

fn find<'a>(review: &'a Review, address: &str) -> &'a Resource {
    review.resources.iter().find(|resource| resource.entry.address.as_str() == address).unwrap()
}

fn names(list: &Json) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str).collect()
}

#[test]
fn no_detail_of_a_fixture_holds_a_labelled_secret() {
    for case in cases() {
        let said = everything_said(&review(&[&case.json]));
        assert!(
            !names(&case.labels["secrets"]).iter().any(|secret| said.contains(secret)),
            "{case:?}"
        );
    }
}

/// Copies of `value` with one leaf edited in each. A string that holds JSON has leaves too.
fn with_one_leaf_edited(value: &Json) -> Vec<Json> {
    let edits = |leaf: &Json| match leaf.as_str().map(serde_json::from_str::<Json>) {
        Some(Ok(tree)) if tree.is_object() || tree.is_array() => {
            with_one_leaf_edited(&tree).iter().map(|edited| edited.to_string().into()).collect()
        }
        _ if leaf.is_object() || leaf.is_array() || leaf.is_null() => Vec::new(),
        _ => vec![json!(FRESH)],
    };
    let copies = generate::pointers(value).into_iter().flat_map(|pointer| {
        edits(value.pointer(&pointer).unwrap()).into_iter().map(move |leaf| {
            let mut copy = value.clone();
            *copy.pointer_mut(&pointer).unwrap() = leaf;
            copy
        })
    });
    copies.collect()
}

fn holds_the_edit(value: &Value) -> bool {
    value.inspect(|value| value.as_str() == Some(FRESH) || value.children().any(holds_the_edit))
}

/// Opposite a mask, with no record of what was written, a rotation cannot be told from noise.
fn admits_a_rotation(judged: &Judged) -> bool {
    judged.kind() == Some(Kind::SecretRoundTrip) && judged.verdict() == Verdict::LikelyNoise
}

fn is_overwritten(judged: &Judged) -> bool {
    judged.rule().is_some_and(|rule| matches!(rule.effect, Effect::Clears(KnownNoise::Overwritten)))
}

#[test]
fn an_edit_to_any_leaf_of_a_noisy_resource_is_real() {
    let mut count = 0;
    for case in cases() {
        let plan: Json = serde_json::from_str(&case.json).unwrap();
        for (index, entry) in plan["resource_changes"].as_array().into_iter().flatten().enumerate()
        {
            let address = entry["address"].as_str().unwrap();
            if case.labels["resources"][address]["verdict"] != "noise" {
                continue;
            }
            for after in with_one_leaf_edited(&entry["change"]["after"]) {
                let mut plan = plan.clone();
                plan["resource_changes"][index]["change"]["after"] = after.clone();
                let review = review(&[&plan.to_string()]);
                let mut changes = find(&review, address).changes.iter();
                let is_shown = changes.any(|judged| {
                    judged.change.edit.after().is_some_and(holds_the_edit)
                        && (judged.is_real() || admits_a_rotation(judged) || is_overwritten(judged))
                });
                assert!(is_shown, "{case:?}: {address}: {after:#}");
                count += 1;
            }
        }
    }
    assert!(count > 100, "only {count} leaves were edited");
}

/// JSON with its keys, and the resources of a plan, in an order that `seed` chooses.
fn shuffled(value: &Json, seed: u64, is_unordered: bool) -> String {
    let (mut parts, open, close): (Vec<_>, _, _) = match value {
        Json::Array(items) => {
            (items.iter().map(|item| shuffled(item, seed, false)).collect(), '[', ']')
        }
        Json::Object(members) => {
            let member = |(key, it): (&String, _)| {
                format!(
                    "{}:{}",
                    json!(key),
                    shuffled(
                        it,
                        seed,
                        key.starts_with("resource_") && it.pointer("/0/change").is_some()
                    )
                )
            };
            (members.iter().map(member).collect(), '{', '}')
        }
        leaf => return leaf.to_string(),
    };
    if is_unordered || value.is_object() {
        parts.sort_by_cached_key(|part| FixedState::with_seed(seed).hash_one(part));
    }
    format!("{open}{}{close}", parts.join(","))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_order_of_resources_and_keys_changes_no_byte(plan in generate::any_plan(), seed: u64) {
        let said = |input: String| everything_said(&review(&[&input]));
        prop_assert_eq!(said(shuffled(&plan, seed, false)), said(plan.to_string()));
    }
}
