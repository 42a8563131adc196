use serde_json::{Value as Json, json};

use super::{Outcome, Recheck};
use crate::noise::Kind;
use crate::plan;
use crate::review::{Input, Review};
use crate::rules::Rules;
use crate::testing::review;

fn update(address: &str, before: Json, after: Json) -> Json {
    json!({"address": address, "change": {"actions": ["update"], "before": before, "after": after}})
}

fn plan(resources: &[Json]) -> String {
    json!({"resource_changes": resources}).to_string()
}

fn recheck(applied: &[Json], after: &[Json]) -> Recheck {
    Recheck::of(&review(&[&plan(applied)]), &review(&[&plan(after)]))
}

fn knowing(recheck: Recheck, later: &Json) -> Review {
    let plan = plan::read(&plan(std::slice::from_ref(later))).unwrap().remove(0);
    let input = Input {
        perpetual: recheck.records.into_iter().collect(),
        ..Input::alone("a".into(), plan)
    };
    Review::new(vec![input], Rules::default(), Vec::new())
}

fn is_perpetual(applied: &Json, after: &Json, later: &Json) -> bool {
    let recheck = recheck(std::slice::from_ref(applied), std::slice::from_ref(after));
    knowing(recheck, later).resources[0]
        .changes
        .iter()
        .any(|judged| judged.kind() == Some(Kind::Perpetual))
}

fn size(old: u32, new: u32) -> Json {
    update("box.a", json!({"depth": old}), json!({"depth": new}))
}

#[test]
fn any_edit_that_came_back_is_perpetual_with_those_values_at_that_address() {
    assert!(is_perpetual(&size(1, 2), &size(1, 2), &size(1, 2)));
    assert!(!is_perpetual(&size(1, 2), &size(1, 2), &size(1, 3)));
    assert!(!is_perpetual(&size(1, 2), &size(1, 2), &size(0, 2)));
    let elsewhere = update("box.b", json!({"depth": 1}), json!({"depth": 2}));
    assert!(!is_perpetual(&size(1, 2), &size(1, 2), &elsewhere));
}

#[test]
fn the_apply_must_have_tried_that_very_value() {
    assert!(is_perpetual(&size(1, 9), &size(8, 9), &size(8, 9)));
    assert!(!is_perpetual(&size(1, 8), &size(8, 9), &size(8, 9)));
    let create =
        json!({"address": "box.a", "change": {"actions": ["create"], "after": {"depth": 2}}});
    assert_eq!(recheck(&[create], &[size(1, 2)]).outcomes, [Outcome::Untried]);
    let other_edit = update("box.a", json!({"depth": 2, "x": 1}), json!({"depth": 2, "x": 2}));
    assert_eq!(recheck(&[other_edit], &[size(1, 2)]).outcomes, [Outcome::Untried]);
}

#[test]
fn a_removed_counter_may_differ() {
    let revision = |number: u32| {
        update("box.a", json!({"meta": {"revision": number, "a": 1}}), json!({"meta": {"a": 1}}))
    };
    assert!(is_perpetual(&revision(1), &revision(2), &revision(3)));
}

#[test]
fn a_label_a_risk_a_secret_and_a_trigger_stay_real() {
    let mut replace = size(1, 2);
    replace["change"]["actions"] = json!(["delete", "create"]);
    replace["change"]["replace_paths"] = json!([["depth"]]);
    for diff in [
        update("box.a", json!({"tags": {"team": "a"}}), json!({"tags": {}})),
        update("box.a", json!({"meta": [{"labels": {"team": "a"}}]}), json!({"meta": []})),
        update("box.a", json!({"encrypted": true}), json!({"encrypted": false})),
        update("box.a", json!({"password": null}), json!({"password": "Zq8vK2mXp4Lr9Tw7"})),
        replace.clone(),
    ] {
        assert!(!is_perpetual(&diff, &diff, &diff), "{diff}");
    }
    let again = [replace.clone()];
    assert!(knowing(recheck(&again, &again), &replace).resources[0].is_needless());
}

#[test]
fn two_resources_that_undo_each_other_are_named_and_not_recorded() {
    let rule = json!({"address": "rule.a", "change": {"actions": ["create"], "after": {"list": "l-1", "entry": "blue"}}});
    let list = |id: &str| {
        update("list.a", json!({"id": id, "entries": ["blue"]}), json!({"id": id, "entries": []}))
    };
    let found = recheck(&[list("l-1"), rule.clone()], &[list("l-1")]);
    assert!(matches!(&found.outcomes[..], [Outcome::Undoes(rival)] if rival.as_str() == "rule.a"));
    assert!(found.records.is_empty());
    assert_eq!(recheck(&[list("l-2"), rule], &[list("l-2")]).outcomes, [Outcome::CameBack]);
}
