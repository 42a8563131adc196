//! Rules from the catalogue or the project, as one more detector.

use std::sync::Arc;

use super::secret_round_trip::Placeholders;
use super::{computed, layout, reorder, secret_round_trip};
use crate::diff::{Edit, Respelling};
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind};
use crate::rules::{Effect, KnownNoise, Rule, Shape, Spelling};
use crate::value::{Map, Path, Side, Step, Text, Value};

pub fn detect(context: &ChangeContext, rule: &Arc<Rule>) -> Option<Finding> {
    if !rule.touches(context.path) {
        return None;
    }
    by_effect(context, rule).or_else(|| {
        let entry = context.resource.entry;
        let whole = context.change.of_enclosing_hcl(&entry.before, &entry.after)?;
        by_effect(&ChangeContext::new(context.resource, &whole, context.came_back), rule)
    })
}

fn by_effect(context: &ChangeContext, rule: &Arc<Rule>) -> Option<Finding> {
    let is_named = rule.names(context.path);
    let known_noise = match &rule.effect {
        Effect::Clears(known_noise) => known_noise,
        Effect::Mutes => {
            return (is_named && !context.is_trigger()).then(|| Finding::cited(Kind::Muted, rule));
        }
        Effect::Accepts
        | Effect::AlwaysReal
        | Effect::Renders
        | Effect::Ships
        | Effect::Advises { .. } => {
            return None;
        }
    };
    let finding = Finding::cited(known_noise.kind(), rule);
    let holds = match known_noise {
        KnownNoise::Reorder { separator: None } => is_named && is_new_order(context.edit),
        KnownNoise::Reorder { separator: Some(separator) } => {
            let texts = context.texts().filter(|_| is_named);
            texts.is_some_and(|(old, new)| sorted(old, separator) == sorted(new, separator))
        }
        KnownNoise::Equivalent(spelling) => match context.edit {
            Edit::Respelled(Respelling::Layout | Respelling::Comments, Value::Document(old), _)
                if is_named && spelling.drops_comments() && old.format.has_free_layout() =>
            {
                return layout::as_far_as_shown(finding, old);
            }
            _ => is_equated(context, rule, spelling),
        },
        KnownNoise::ServerOnly(values) => is_covered(context, rule, Side::Before, &|_, old| {
            values.is_empty() || Shape::any_admits(values, old)
        }),
        KnownNoise::Overwritten => named_depth(context, rule).is_some(),
        KnownNoise::HeldIn { side, twin } => {
            is_held_in(context, rule, *side, twin).unwrap_or(false)
        }
        KnownNoise::NullEmpty(values) => [Side::Before, Side::After].into_iter().any(|side| {
            is_covered(context, rule, side, &|path, value| {
                if values.is_empty() {
                    is_default(value, is_block(path))
                } else {
                    Shape::any_admits(values, value)
                }
            })
        }),
        KnownNoise::Computed { alone } => {
            let is_set = context.resource.block.is_some_and(|block| block.sets(context.path));
            let is_explained = *alone && !context.is_trigger() || computed::is_effect(context);
            let is_below = named_depth(context, rule).is_some();
            is_below && context.edit.turns_unknown() && !is_set && is_explained
        }
        KnownNoise::SecretRoundTrip(values) if is_named => {
            return secret_round_trip::judge(context, Some(Placeholders { values, finding }));
        }
        KnownNoise::SecretRoundTrip(_) => false,
    };
    holds.then_some(finding)
}

/// The length of the path to what the rule names, where the change is at or below that.
fn named_depth(context: &ChangeContext, rule: &Rule) -> Option<usize> {
    (1..=context.path.len()).rev().find(|depth| rule.names(&context.path[..*depth]))
}

fn is_new_order(edit: &Edit) -> bool {
    match edit {
        // An element that the text hides whole does not move, but a hidden part of one stays behind.
        Edit::Reordered(order) => !reorder::moves_partial_blocks(order),
        Edit::Respelled(respelling, ..) => *respelling == Respelling::KeyOrder,
        _ => false,
    }
}

/// A rule about a list is about all of it, so it holds for every change inside or for none.
fn is_equated(context: &ChangeContext, rule: &Arc<Rule>, spelling: &Spelling) -> bool {
    if rule.names(context.path)
        && context.texts().is_some_and(|(old, new)| spelling.equates(old, new))
    {
        return true;
    }
    let Some(depth) = named_depth(context, rule).filter(|_| spelling.is_about_lists()) else {
        return false;
    };
    let lists = [Side::Before, Side::After].map(|side| context.ancestor(depth, side)?.as_list());
    let [Some(old), Some(new)] = lists else { return false };
    let mut equated = context.resource.equated.borrow_mut();
    let key = (rule.clone(), context.path.prefix(depth));
    *equated.entry(key).or_insert_with(|| spelling.equates_lists(old, new))
}

/// Whether the removed or the planned value is what the old object holds under `twin`, which
/// stands in for the key that the rule names. A list must be held whole.
fn is_held_in(context: &ChangeContext, rule: &Rule, side: Side, twin: &Text) -> Option<bool> {
    let named = named_depth(context, rule)?;
    let position = context.path[..named].iter().rposition(|step| step.key().is_some())?;
    let depth = context.depth_of_name();
    let mut path = context.path[..depth].to_vec();
    path[position] = Step::Key(twin.clone());
    let held = context.resource.counterpart(&context.resource.entry.before, &path, Side::Before)?;
    let value = context.ancestor(depth, side).filter(|value| !value.is_empty())?;
    let is_removed = context.ancestor(depth, Side::After).is_none_or(Value::is_empty);
    Some(held == *value && (side == Side::After || is_removed))
}

fn sorted<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts: Vec<_> = text.split(separator).collect();
    parts.sort_unstable();
    parts
}

/// A plan writes blocks as the elements of a list.
fn is_block(path: &[Step]) -> bool {
    matches!(path.last(), Some(Step::Element(_)))
}

/// A zero value. In a map that is not a block, a key with `""` or `{}` is still an entry.
fn is_default(value: &Value, is_block: bool) -> bool {
    let has_entries = |field: &Value| field.as_map().is_some_and(|map| map.values().any(is_entry));
    value.is_zero()
        && !value.is_secret()
        && (is_block || !has_entries(value))
        && !value.any(&|part| part.as_map().is_some() && part.children().any(has_entries))
}

fn is_entry(value: &Value) -> bool {
    value.as_str().is_some() || value.as_map().is_some_and(Map::is_empty)
}

type Admits<'a> = &'a dyn Fn(&[Step], &Value) -> bool;

/// Whether the rule names and admits all that is on `side` and has nothing opposite it. The
/// diff may cut higher or lower than the rule does: a list that empties is one change for each
/// element, and a block that goes is one change for all its keys.
fn is_covered(context: &ChangeContext, rule: &Rule, side: Side, admits: Admits) -> bool {
    let other = if side == Side::Before { Side::After } else { Side::Before };
    let is_lone = |opposite: Option<&Value>| opposite.is_none_or(Value::is_empty);
    let Some(value) = context.edit.side(side).filter(|_| is_lone(context.edit.side(other))) else {
        return false;
    };
    let from_above = (1..context.path.len()).any(|depth| {
        rule.names(&context.path[..depth])
            && is_lone(context.ancestor(depth, other))
            && context
                .ancestor(depth, side)
                .is_some_and(|ancestor| admits(&context.path[..depth], ancestor))
    });
    !matches!(context.edit, Edit::Remarked(..))
        && (from_above || covers(context, rule, context.path, value, admits))
}

fn covers(
    context: &ChangeContext,
    rule: &Rule,
    path: &Path,
    value: &Value,
    admits: Admits,
) -> bool {
    if rule.names(path) && admits(path, value) {
        return true;
    }
    let below = |step: Step, child: &Value| covers(context, rule, &path.join(step), child, admits);
    match value {
        _ if value.is_empty() || !rule.touches(path) => false,
        Value::List(items) => {
            items.iter().enumerate().all(|(index, item)| below(Step::index(index), item))
        }
        Value::Map(map) => {
            // Only a block of the schema is padded with the arguments that nobody set.
            let is_padded = is_block(path) && context.innermost_document().is_none();
            let is_unset = |field: &Value| field.is_empty() && (is_padded || !is_entry(field));
            let mut fields = map.iter().filter(|(_, field)| !is_unset(field)).peekable();
            fields.peek().is_some()
                && fields.all(|(key, field)| below(Step::Key(key.clone()), field))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{document, update};

    fn verdicts(kind: &str, path: &str, before: &str, after: &str) -> Vec<String> {
        let rule = format!("[[rule]]\ntype = \"thing\"\nkind = \"{kind}\"\npath = \"{path}\"");
        update(before, after).with_rules(&rule).verdicts()
    }

    #[test]
    fn an_empty_entry_does_not_go_with_the_servers_key() {
        let gone = |path, before| verdicts("server-only", path, before, r#"{"a":null}"#);
        assert_eq!(gone("a[*].by", r#"{"a":[{"by":"x","mine":""}]}"#), ["noise server-only"]);
        assert_eq!(gone("a.by", r#"{"a":{"by":"x","mine":""}}"#), ["real"]);
        let (before, after) = (document("a", r#"[{"by":1,"delete":{}}]"#), document("a", "[]"));
        assert_eq!(verdicts("server-only", "a[*].by", &before, &after), ["real"]);
    }

    fn by_rule(keys: &str, before: &str, after: &str) -> &'static str {
        update(before, after).with_rules(&format!("[[rule]]\ntype = \"thing\"\n{keys}")).verdict()
    }

    #[test]
    fn a_value_must_be_the_one_that_its_twin_holds() {
        let removed = "kind = 'server-only'\npath = 'host'\nheld_in = 'port'";
        assert_eq!(by_rule(removed, r#"{"host":80,"port":80}"#, r#"{"port":80}"#), "noise");
        assert_eq!(by_rule(removed, r#"{"host":81,"port":80}"#, r#"{"port":80}"#), "real");
        assert_eq!(
            by_rule(removed, r#"{"host":80,"port":80}"#, r#"{"host":81,"port":80}"#),
            "real"
        );
        let planned = |after| {
            let keys = "kind = 'equivalent'\npath = 'names'\nheld_in = 'ids'";
            by_rule(keys, r#"{"names":[],"ids":["a","b"]}"#, after)
        };
        assert_eq!(planned(r#"{"names":["a","b"],"ids":["a","b"]}"#), "noise");
        assert_eq!(planned(r#"{"names":["a"],"ids":["a","b"]}"#), "real");
    }

    #[test]
    fn documents_must_merge_to_the_same() {
        let merged = |old: &[&str], new: &[&str]| {
            let [old, new] =
                [old, new].map(|files| serde_json::json!({"files": files}).to_string());
            by_rule("kind = 'equivalent'\npath = 'files'\nignore = ['merge']", &old, &new)
        };
        let (one, two, other) = ("a:\n  b: 1\n", "a:\n  b: 2\n", "a:\n  c: 1\n");
        assert_eq!(merged(&["a: {b: 1, c: 1}\n"], &[other, one]), "noise");
        assert_eq!(merged(&[one, two], &[two, one]), "real");
        assert_eq!(merged(&["a: [1, 2]\n"], &["a: [1]\n", "a: [2]\n"]), "real");
        assert_eq!(merged(&["a:\n  on: 1\n"], &["a:\n  \"on\": 1\n", "a: {}\n"]), "real");
    }

    #[test]
    fn a_map_of_empty_entries_is_no_default() {
        let gone = |before| verdicts("null-empty", "a", before, r#"{"a":null}"#);
        assert_eq!(gone(r#"{"a":[{"on":false,"tags":{}}]}"#), ["noise null-empty"]);
        assert_eq!(gone(r#"{"a":{"logs":{}}}"#), ["real (an empty value can be a switch)"]);
    }
}
