//! A comparison never takes an edited plan for the one that was approved.

use serde_json::Value as Json;

use super::generate::pointers;
use super::{everything_said, written};
use crate::noise::Verdict;
use crate::plan;
use crate::report::{self, markdown};
use crate::review::against::{Earlier, EarlierContent};
use crate::review::gate::{self, Gate, Outcome};
use crate::review::{Input, Review};
use crate::rules::Rules;
use crate::testing::{cases, review};

/// Leaves that are edited in each fixture. `PROPTEST_CASES` raises it.
const LEAVES: usize = 6;

fn compared(content: EarlierContent, plan: plan::Plan) -> Review {
    let earlier = Earlier { name: "earlier".into(), content };
    let inputs = vec![Input::alone("now".into(), plan)];
    Review::against(earlier, inputs, Rules::default(), Vec::new()).unwrap()
}

fn against_plan(earlier: &str, now: &str) -> Review {
    let drafts = [now, earlier].into_iter().flat_map(|text| plan::parse(text).unwrap());
    let mut plans = plan::conceal(drafts.collect());
    let earlier = crate::testing::review_of(plans.pop(), Rules::default());
    compared(EarlierContent::Plans(Box::new(earlier)), plans.remove(0))
}

fn against_report(report: &str, now: &str) -> Review {
    let snapshot = report::earlier::read(report).unwrap().unwrap();
    compared(EarlierContent::Report(snapshot), plan::read(now).unwrap().remove(0))
}

fn reports(plan: &str) -> [String; 2] {
    let review = review(&[plan]);
    [
        written(|out| report::json::write(&review, None, out)),
        written(|out| markdown::write(&review, None, markdown::Comment::default(), out)),
    ]
}

fn passes(review: &Review, gates: &[Gate]) -> bool {
    matches!(gate::check(review, gates), Outcome::Passed { .. })
}

#[test]
fn every_plan_equals_itself_and_its_reports() {
    for case in cases() {
        for plan in [Some(&case.json), case.text.as_ref()].into_iter().flatten() {
            let [json, comment] = reports(plan);
            for review in [
                against_plan(plan, plan),
                against_report(&json, plan),
                against_report(&comment, plan),
            ] {
                let is_same = review.compared().all(|compared| compared.novelty.name() == "same")
                    && review.gone().is_empty();
                assert!(is_same, "{case:?}");
                assert_eq!(passes(&review, &[Gate::Differs]), !review.is_partial(), "{case:?}");
            }
        }
    }
}

/// The place of each known leaf that the plan sets, changes or destroys.
fn leaves(plan: &Json) -> Vec<String> {
    let mut leaves = Vec::new();
    let resources = plan["resource_changes"].as_array().into_iter().flatten().enumerate();
    let resources = resources.map(|(index, resource)| {
        (format!("/resource_changes/{index}/change"), &resource["change"])
    });
    let outputs = plan["output_changes"].as_object().into_iter().flatten();
    for (place, change) in
        resources.chain(outputs.map(|(name, output)| (format!("/output_changes/{name}"), output)))
    {
        let sides: &[&str] = match change["actions"][0].as_str().unwrap() {
            "no-op" => &[],
            "forget" => &["before"],
            _ => &["before", "after"],
        };
        for side in sides {
            for pointer in pointers(&change[side]) {
                let leaf = change[side].pointer(&pointer).unwrap();
                let is_unknown = *side == "after"
                    && change["after_unknown"].pointer(&pointer) == Some(&Json::Bool(true));
                if !leaf.is_array() && !leaf.is_object() && !is_unknown {
                    leaves.push(format!("{place}/{side}{pointer}"));
                }
            }
        }
    }
    leaves
}

fn with_edit(plan: &Json, leaf: &str) -> String {
    let mut edited = plan.clone();
    let value = edited.pointer_mut(leaf).unwrap();
    *value = match &*value {
        Json::Bool(flag) => Json::Bool(!flag),
        Json::Number(number) => Json::from(number.as_i64().unwrap_or_default().wrapping_add(7)),
        Json::String(text) => format!("{text}q7").into(),
        _ => "q7".into(),
    };
    edited.to_string()
}

/// Whether every change that the two plans do not share is proved noise. It uses no fingerprint.
fn differs_only_in_noise(one: &str, other: &str) -> bool {
    let unproved = |plan: &str| {
        let review = review(&[plan]);
        let changes = review.resources.iter().flat_map(|resource| &resource.changes);
        let changes = changes
            .filter(|judged| judged.verdict() != Verdict::Noise)
            .map(|judged| judged.change.clone());
        changes
            .chain(
                review
                    .outputs
                    .iter()
                    .flat_map(|output| output.changes.iter().map(|judged| judged.change.clone())),
            )
            .collect::<Vec<_>>()
    };
    let has_noise = |plan: &str| {
        let review = review(&[plan]);
        let mut changes = review.resources.iter().flat_map(|resource| &resource.changes);
        changes.any(|judged| judged.verdict() == Verdict::Noise)
    };
    unproved(one) == unproved(other) && (has_noise(one) || has_noise(other))
}

#[test]
fn an_edit_to_any_leaf_trips_the_gate_unless_it_is_proved_noise() {
    let count = std::env::var("PROPTEST_CASES").map_or(LEAVES, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    for case in cases() {
        let plan: Json = serde_json::from_str(&case.json).unwrap();
        let (approved, [_, comment]) = (plan.to_string(), reports(&case.json));
        for leaf in random.choose_multiple(leaves(&plan), count) {
            let edited = with_edit(&plan, &leaf);
            let whole = against_plan(&approved, &edited);
            let is_missed = passes(&whole, &[Gate::Differs])
                || passes(&against_report(&comment, &edited), &[Gate::Differs, Gate::Uncompared]);
            assert!(!is_missed || differs_only_in_noise(&approved, &edited), "{case:?} {leaf}");
        }
    }
}

#[test]
fn then_and_now_show_no_secret() {
    for case in cases() {
        let secrets =
            case.labels["secrets"].as_array().into_iter().flatten().filter_map(Json::as_str);
        for secret in secrets {
            let rotated = case.json.replace(secret, "Zq8vK2mXp4Lr9Tw7");
            let empty = r#"{"resource_changes": []}"#;
            for review in [
                against_plan(&case.json, &rotated),
                against_plan(&rotated, &case.json),
                against_plan(&case.json, empty),
            ] {
                assert!(!everything_said(&review).contains(secret), "{case:?}");
            }
        }
    }
}
