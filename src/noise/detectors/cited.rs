//! Rules from the catalogue or the project, as one more detector.

use super::{computed, reorder, secret_round_trip};
use crate::diff::Edit;
use crate::noise::rules::{Effect, Quirk, Rule, Shape};
use crate::noise::site::Site;
use crate::noise::{Finding, Kind};
use crate::value::{Path, Side, Step, Value};

pub fn detect(site: &Site, rule: &'static Rule) -> Option<Finding> {
    let quirk = match &rule.effect {
        Effect::Clears(quirk) => quirk,
        Effect::Mutes => {
            return (rule.names(site.path) && !site.is_trigger())
                .then(|| Finding::cited(Kind::Muted, rule));
        }
        Effect::AlwaysReal | Effect::Renders | Effect::Remedy { .. } => return None,
    };
    if !rule.touches(site.path) {
        return None;
    }
    let finding = Finding::cited(quirk.kind(), rule);
    let is_named = rule.names(site.path);
    let holds = match quirk {
        Quirk::Reorder { separator: None } => match site.edit {
            Edit::Reordered(order) if is_named && order.after.children().any(is_partial_block) => {
                return Some(Finding { doubt: Some(reorder::HIDDEN_PARTS), ..finding });
            }
            edit => is_named && matches!(edit, Edit::Reordered(_)),
        },
        Quirk::Reorder { separator: Some(separator) } => {
            is_named
                && texts(site)
                    .is_some_and(|(old, new)| sorted(old, separator) == sorted(new, separator))
        }
        Quirk::Equivalent(spelling) => {
            is_named && texts(site).is_some_and(|(old, new)| spelling.equates(old, new))
        }
        Quirk::ServerOnly(values) => is_covered(site, rule, Side::Before, &|old| {
            values.is_empty() || Shape::any_admits(values, old)
        }),
        Quirk::NullEmpty(values) => [Side::Before, Side::After].into_iter().any(|side| {
            is_covered(site, rule, side, &|value| {
                if values.is_empty() { is_default(value) } else { Shape::any_admits(values, value) }
            })
        }),
        Quirk::Computed { alone } => {
            let is_set = site.subject.block.is_some_and(|block| block.sets(site.path));
            let is_explained = *alone && !site.is_trigger() || computed::is_effect(site);
            let is_below = (1..=site.path.len()).any(|depth| rule.names(&site.path[..depth]));
            is_below && site.edit.turns_unknown() && !is_set && is_explained
        }
        Quirk::SecretRoundTrip(values) if is_named => {
            return secret_round_trip::judge(site, &|old| {
                Shape::any_admits(values, old).then_some(finding)
            });
        }
        Quirk::SecretRoundTrip(_) => false,
    };
    holds.then_some(finding)
}

fn is_partial_block(element: &Value) -> bool {
    element.is_container() && element.is_partial()
}

fn texts<'a>(site: &Site<'a>) -> Option<(&'a str, &'a str)> {
    let (old, new) = site.plain_pair()?;
    old.as_scalar().zip(new.as_scalar())
}

fn sorted<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts: Vec<_> = text.split(separator).collect();
    parts.sort_unstable();
    parts
}

/// A zero value. In a map that is not a block, a key with an empty string is still an entry.
fn is_default(value: &Value) -> bool {
    let has_entries = |field: &Value| {
        field.as_map().is_some_and(|map| map.values().any(|entry| entry.as_str().is_some()))
    };
    value.is_zero()
        && !value.is_secret()
        && !value.any(&|part| part.as_map().is_some() && part.children().any(has_entries))
}

/// Whether the rule names and admits all that is on `side` and has nothing opposite it. The
/// diff may cut higher or lower than the rule does: a list that empties is one change for each
/// element, and a block that goes is one change for all its keys.
fn is_covered(site: &Site, rule: &Rule, side: Side, admits: &dyn Fn(&Value) -> bool) -> bool {
    let other = if side == Side::Before { Side::After } else { Side::Before };
    let is_lone = |opposite: Option<&Value>| opposite.is_none_or(Value::is_empty);
    let Some(value) = site.edit.side(side).filter(|_| is_lone(site.edit.side(other))) else {
        return false;
    };
    let from_above = (1..site.path.len()).any(|depth| {
        rule.names(&site.path[..depth])
            && is_lone(site.ancestor(depth, other))
            && site.ancestor(depth, side).is_some_and(admits)
    });
    !matches!(site.edit, Edit::Remarked(..))
        && (from_above || covers(rule, site.path, value, admits))
}

fn covers(rule: &Rule, path: &Path, value: &Value, admits: &dyn Fn(&Value) -> bool) -> bool {
    if rule.names(path) && admits(value) {
        return true;
    }
    let below = |step: Step, child: &Value| covers(rule, &path.join(step), child, admits);
    match value {
        _ if value.is_empty() || !rule.touches(path) => false,
        Value::List(items) => {
            items.iter().enumerate().all(|(index, item)| below(Step::index(index), item))
        }
        Value::Map(map) => {
            let mut fields = map.iter().filter(|(_, field)| !field.is_empty()).peekable();
            fields.peek().is_some()
                && fields.all(|(key, field)| below(Step::Key(key.clone()), field))
        }
        _ => false,
    }
}
