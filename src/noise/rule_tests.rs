//! What the catalogue's and a project's rules do to verdicts.

use std::sync::Arc;

use super::testing::{Case, update};
use super::{Judged, Verdict};
use crate::rules::{Effect, Ignore, KnownNoise, Rule, Rules};
use crate::value::{Path, Side, Step, Value};

/// A rule's example. A `computed` one gets another change to follow from.
fn example(rule: &Rule, known_noise: &KnownNoise) -> Case {
    let example = rule.example.as_ref().unwrap_or_else(|| panic!("{} has no example", rule.place));
    let side = |json: &str, cause: u8| match known_noise {
        KnownNoise::Computed { alone: false } => {
            json.replacen('{', &format!("{{\"cause\":{cause},"), 1)
        }
        _ => json.into(),
    };
    let after = side(&example.after, 2).replace("(known after apply)", "?");
    let resource_type = example.resource_type.clone().unwrap_or_else(|| rule.types[0].to_string());
    update(&side(&example.before, 1), &after).of_type(&resource_type)
}

fn quirks() -> impl Iterator<Item = (&'static Arc<Rule>, &'static KnownNoise)> {
    Rules::all_built_in().filter_map(|rule| match &rule.effect {
        Effect::Clears(known_noise) => Some((rule, known_noise)),
        _ => None,
    })
}

#[test]
fn every_built_in_rule_clears_its_example() {
    let fails = |(rule, known_noise): &(&Arc<Rule>, &KnownNoise)| {
        let case = example(rule, known_noise);
        let mut judged = case.run();
        judged.retain(|judged| judged.change.path.attribute() != "cause");
        judged.iter().any(Judged::is_real) || !case.fires(rule)
    };
    let failing: Vec<_> = quirks().filter(fails).map(|(rule, _)| rule.place.to_string()).collect();
    assert_eq!(failing, [""; 0]);
}

#[test]
fn an_edit_at_or_beside_a_rules_example_stays_real() {
    fn with_fresh(value: &Value, path: &[Step]) -> Value {
        let fresh = || Value::from("fresh-7");
        let Some((step, below)) = path.split_first() else {
            return match value.opened() {
                Value::List(items) => items.iter().cloned().chain([fresh()]).collect(),
                _ => fresh(),
            };
        };
        let edited = match (value.opened(), step) {
            (Value::Map(map), Step::Key(key)) => {
                let mut map = (**map).clone();
                map.insert(key.clone(), with_fresh(map.get(key).unwrap_or(&Value::Null), below));
                map.into()
            }
            (list, _) => match step.follow(list, Side::After) {
                Some(old) => list
                    .children()
                    .map(|item| if item == old { with_fresh(item, below) } else { item.clone() })
                    .collect(),
                None => with_fresh(list, &[]),
            },
        };
        match value {
            Value::Document(_) => Value::string(&crate::value::json::write(&edited).unwrap()),
            _ => edited,
        }
    }
    for (rule, known_noise) in quirks() {
        let cleared =
            example(rule, known_noise).run().into_iter().find(|judged| !judged.is_real()).unwrap();
        let at = cleared.change.path;
        let beside: Path =
            at.prefix(at.len() - 1).iter().cloned().chain([Step::Key("fresh".into())]).collect();
        let paths = match known_noise {
            // Any new secret opposite a placeholder is a round trip at best, which its doubt says.
            KnownNoise::SecretRoundTrip(_) => vec![beside],
            // A later document may override the edit, and then nothing changes.
            KnownNoise::Equivalent(spelling) if spelling.ignore.contains(&Ignore::Merge) => {
                vec![beside]
            }
            KnownNoise::Overwritten => vec![[Step::Key("fresh".into())].into_iter().collect()],
            _ => vec![at, beside],
        };
        for path in paths {
            let mut case = example(rule, known_noise);
            case.entry.after = with_fresh(&case.entry.after, &path);
            let is_fresh =
                |judged: &Judged| judged.is_real() && judged.change.path.attribute() != "cause";
            assert!(case.run().iter().any(is_fresh), "{} hides an edit at {path}", rule.place);
        }
    }
}

fn with_project(text: &str) -> Case {
    let before = r#"{"tags":{"commit":"a"},"via":"::1"}"#;
    update(before, r#"{"tags":{"commit":"b"},"via":"0::1"}"#).with_rules(text)
}

#[test]
fn a_mute_folds_its_leaf_but_never_a_trigger() {
    let mute = "[[mute]]\ntype = \"*\"\npath = \"tags.commit\"";
    assert_eq!(with_project(mute).verdicts(), ["noise muted", "noise equivalent"]);
    assert_eq!(with_project(mute).replaced_by("tags").verdicts(), ["real", "noise equivalent"]);
    assert_eq!(with_project(&mute.replace(".commit", "")).verdicts(), ["real", "noise equivalent"]);
}

#[test]
fn always_real_vetoes_everything() {
    let judged = with_project(
        "[[mute]]\ntype = \"*\"\npath = \"tags.*\"\n[[always-real]]\ntype = \"thing\"",
    )
    .run();
    assert!(judged.iter().all(|judged| judged.verdict() == Verdict::Real));
    assert_eq!(judged[1].overruled_by.as_ref().unwrap().place.to_string(), "rules.toml:4");
}
