//! Rules from the catalogue or the project, as one more detector.

use std::sync::Arc;

use super::secret_round_trip::Placeholders;
use super::{computed, reorder, secret_round_trip};
use crate::diff::Edit;
use crate::noise::rules::{Effect, Quirk, Rule, Shape};
use crate::noise::site::Site;
use crate::noise::{Finding, Kind};
use crate::value::{Map, Path, Side, Step, Value};

pub fn detect(site: &Site, rule: &Arc<Rule>) -> Option<Finding> {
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
                return Some(finding.doubted(reorder::HIDDEN_PARTS));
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
        Quirk::ServerOnly(values) => is_covered(site, rule, Side::Before, &|_, old| {
            values.is_empty() || Shape::any_admits(values, old)
        }),
        Quirk::NullEmpty(values) => [Side::Before, Side::After].into_iter().any(|side| {
            is_covered(site, rule, side, &|path, value| {
                if values.is_empty() {
                    is_default(value, is_block(path))
                } else {
                    Shape::any_admits(values, value)
                }
            })
        }),
        Quirk::Computed { alone } => {
            let is_set = site.subject.block.is_some_and(|block| block.sets(site.path));
            let is_explained = *alone && !site.is_trigger() || computed::is_effect(site);
            let is_below = (1..=site.path.len()).any(|depth| rule.names(&site.path[..depth]));
            is_below && site.edit.turns_unknown() && !is_set && is_explained
        }
        Quirk::SecretRoundTrip(values) if is_named => {
            let placeholders = Placeholders { values, finding };
            return secret_round_trip::judge(site, Some(placeholders));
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
fn is_covered(site: &Site, rule: &Rule, side: Side, admits: Admits) -> bool {
    let other = if side == Side::Before { Side::After } else { Side::Before };
    let is_lone = |opposite: Option<&Value>| opposite.is_none_or(Value::is_empty);
    let Some(value) = site.edit.side(side).filter(|_| is_lone(site.edit.side(other))) else {
        return false;
    };
    let from_above = (1..site.path.len()).any(|depth| {
        rule.names(&site.path[..depth])
            && is_lone(site.ancestor(depth, other))
            && site.ancestor(depth, side).is_some_and(|it| admits(&site.path[..depth], it))
    });
    !matches!(site.edit, Edit::Remarked(..))
        && (from_above || covers(site, rule, site.path, value, admits))
}

fn covers(site: &Site, rule: &Rule, path: &Path, value: &Value, admits: Admits) -> bool {
    if rule.names(path) && admits(path, value) {
        return true;
    }
    let below = |step: Step, child: &Value| covers(site, rule, &path.join(step), child, admits);
    match value {
        _ if value.is_empty() || !rule.touches(path) => false,
        Value::List(items) => {
            items.iter().enumerate().all(|(index, item)| below(Step::index(index), item))
        }
        Value::Map(map) => {
            // Only a block of the schema is padded with the arguments that nobody set.
            let is_padded = is_block(path) && site.innermost_document().is_none();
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

    #[test]
    fn a_map_of_empty_entries_is_no_default() {
        let gone = |before| verdicts("null-empty", "a", before, r#"{"a":null}"#);
        assert_eq!(gone(r#"{"a":[{"on":false,"tags":{}}]}"#), ["noise null-empty"]);
        assert_eq!(gone(r#"{"a":{"logs":{}}}"#), ["real"]);
    }
}
