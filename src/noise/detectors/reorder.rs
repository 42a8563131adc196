//! A list in a new order. A plan has no schema, so order counts unless the elements themselves
//! show that it cannot. A sorted side, a unique id on each block and drift are not evidence.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::diff::{Edit, Reorder};
use crate::grammar::address;
use crate::names::{Support, Veto, words};
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind, author};
use crate::value::{Text, Value, is_direction};

const UNORDERED: &str =
    "The plan does not say that order is free here. The provider's documentation would settle it.";
const RANKED: Finding = Finding::likely(
    Kind::Reorder,
    "Each element has a rank of its own, which moves with it.",
    UNORDERED,
);
const PAIRS: Finding = Finding::likely(
    Kind::Reorder,
    "The elements are name/value pairs with distinct names, and none mentions another.",
    UNORDERED,
);
const MEMBERS: Finding = Finding::likely(
    Kind::Reorder,
    "The elements are ids of subnets or security groups, which only say what it belongs to.",
    UNORDERED,
);
const CAME_BACK: Finding = Finding::likely(
    Kind::Reorder,
    "The last applied plan made this very reorder, and it came back.",
    author::REDONE_BY_HAND,
);

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    let Edit::Reordered(reorder) = context.edit else { return None };
    let lists = [&reorder.before, &reorder.after];
    let finding = if is_ranked(reorder) {
        RANKED
    } else if moves_only_flat_elements(reorder) && lists.iter().all(|list| are_free_pairs(list)) {
        PAIRS
    } else if lists.iter().all(|list| are_members(list, context.path.name())) {
        MEMBERS
    } else if author::is_back_after_apply(context) {
        CAME_BACK
    } else {
        return None;
    };
    let is_vetoed = Veto::OrderedList.is_in(context.path.name())
        || lists.iter().any(|list| list.children().any(acts_matches_or_runs) || is_sort(list))
        || has_hidden_parts(reorder)
        || context.resource.is_from_text() && reorder.after.any(&holds_reference);
    (!is_vetoed).then_some(finding)
}

/// What a text plan hides of a block stays at its position while the rest moves.
pub fn moves_partial_blocks(reorder: &Reorder) -> bool {
    reorder.after.children().any(|element| element.is_container() && element.is_partial())
}

/// A hidden sibling may refer to a block that moves, or repeat its name.
fn has_hidden_parts(reorder: &Reorder) -> bool {
    reorder.after.is_partial() && reorder.after.children().any(Value::is_container)
}

/// `$(HOST)`, `${HOST}` or `{{HOST}}`.
fn holds_reference(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains('$') || text.contains("{{"))
}

/// `[{"date": "desc"}, {"score": "asc"}]`, or fields that each give a direction.
fn is_sort(list: &Value) -> bool {
    let has_direction = |field: &Value| {
        let is_word = field.as_str().is_some_and(|word| word.len() > 2 && word != "text");
        is_direction(field) && (is_word || field.as_scalar() == Some("-1"))
    };
    list.children().any(|element| element.children().any(has_direction))
}

pub fn acts_matches_or_runs(element: &Value) -> bool {
    let is_telling = |(key, value): (&Text, &Value)| {
        let text = value.as_str().unwrap_or_default();
        let is_data = element
            .as_map()
            .and_then(|map| map.as_pair())
            .is_some_and(|(_, value_key)| value_key == key);
        !value.is_empty() && Veto::Action.is_in(key)
            || !is_data && Veto::Verb.is_in(text)
            || Veto::Operator.is_in(key) && Veto::PatternOperator.is_in(text)
    };
    let starts_with_verb =
        |text: &str| text.split_once([' ', ':']).is_some_and(|(first, _)| Veto::Verb.is_in(first));
    element.as_str().is_some_and(starts_with_verb)
        || element.any(&|value| value.as_map().is_some_and(|map| map.iter().any(is_telling)))
}

fn is_ranked(reorder: &Reorder) -> bool {
    let first = reorder.after.children().next().and_then(Value::as_map);
    let mut ranks =
        first.into_iter().flat_map(|map| map.keys()).filter(|key| Support::Rank.is_in(key));
    ranks.any(|key| {
        let are_distinct = |list: &Value| {
            let mut seen = HashSet::default();
            list.children().all(|element| {
                let rank = element.get(key).and_then(Value::as_scalar);
                rank.and_then(|rank| rank.parse::<i64>().ok()).is_some_and(|rank| seen.insert(rank))
            })
        };
        are_distinct(&reorder.before)
            && are_distinct(&reorder.after)
            && reorder.elements().all(|(old, new)| old.get(key) == new.get(key))
    })
}

/// A pair may carry other scalar fields. One with a block inside it must stay where it is.
fn moves_only_flat_elements(reorder: &Reorder) -> bool {
    let is_flat = |element: &Value| {
        element.children().all(|field| field.is_empty() || !field.inspect(Value::is_container))
    };
    let mut elements = reorder.pairs.iter().zip(reorder.elements());
    elements.all(|((from, to), (old, new))| from == to || is_flat(old) && is_flat(new))
}

/// A map with one key is a pair too.
fn as_pair(element: &Value) -> Option<(&str, &Value)> {
    let map = element.as_map()?;
    match (map.as_pair(), map.iter().next()) {
        (Some((name, value)), _) => Some((map.get(name)?.as_str()?, map.get(value)?)),
        (None, Some((name, value)))
            if map.len() == 1 && map.elided().is_none() && !value.is_container() =>
        {
            Some((name, value))
        }
        _ => None,
    }
}

/// No name repeats, in any case, lies inside another, as `a.b` does in `a`, or is a pattern or a
/// range that may match what another does. There the first or the last wins.
fn are_independent(names: &[&str]) -> bool {
    let distinct: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let is_inside_another = |name: &String| {
        name.match_indices(['.', '[']).any(|(end, _)| distinct.contains(&name[..end]))
    };
    let may_match = |name: &&str| {
        name.contains(['*', '^']) || name.starts_with('/') || address::ip(name).is_some()
    };
    !names.iter().any(may_match)
        && distinct.len() == names.len()
        && !distinct.contains("")
        && !distinct.iter().any(is_inside_another)
}

fn are_free_pairs(list: &Value) -> bool {
    let Some(pairs) = list.children().map(as_pair).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let names: Vec<&str> = pairs.iter().map(|(name, _)| *name).collect();
    if !are_independent(&names) {
        return false;
    }
    let positions: HashMap<&[u8], usize> =
        names.iter().enumerate().map(|(position, name)| (name.as_bytes(), position)).collect();
    let lengths: BTreeSet<usize> = names.iter().map(|name| name.len()).collect();
    let mentions_another = |own: usize, value: &Value| match value.as_str() {
        Some(text) => lone_spans(text, &lengths)
            .filter_map(|span| positions.get(&text.as_bytes()[span]))
            .any(|position| *position != own),
        // What cannot be read may mention anything.
        None => !value.is_empty() && value.as_scalar().is_none(),
    };
    !pairs.iter().enumerate().any(|(own, (_, value))| {
        value.any(&|part| {
            part.inspect(|part| !part.opened().is_container() && mentions_another(own, part))
        })
    })
}

/// Each part of `text` that has one of these lengths, and is no part of a longer word.
fn lone_spans(text: &str, lengths: &BTreeSet<usize>) -> impl Iterator<Item = Range<usize>> {
    let from = |start: usize| {
        lengths.range(..=text.len() - start).map(move |length| start..start + length)
    };
    let starts = (0..text.len()).filter(|&start| words::stands_alone(text, start..text.len()));
    starts.flat_map(from).filter(|span| words::stands_alone(text, span.clone()))
}

fn are_members(list: &Value, name: &str) -> bool {
    let is_named = Support::Membership.is_in(name);
    let is_member = |id: &str| address::is_membership_id(id) || is_named && address::is_uuid(id);
    list.children().all(|element| {
        matches!(element, Value::Elided(_)) || element.as_str().is_some_and(is_member)
    })
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{Case, update};

    fn swapped(name: &str, a: &str, b: &str) -> Case {
        update(&format!(r#"{{"{name}":[{a},{b}]}}"#), &format!(r#"{{"{name}":[{b},{a}]}}"#))
    }

    #[test]
    fn pairs_are_free_unless_one_mentions_another() {
        let host = r#"{"name":"HOST","value":"db"}"#;
        let free = swapped("env", host, r#"{"name":"URL","value":"//HOSTED"}"#);
        assert_eq!(free.verdicts(), ["likely reorder"]);
        let bound = swapped("env", host, r#"{"name":"URL","value":{"!":"//$(HOST)"}}"#);
        assert_eq!(bound.verdicts(), ["real (same elements, new order)"]);
    }

    #[test]
    fn a_pair_with_a_block_inside_must_stay_in_place() {
        let (a, b) = (r#"{"name":"A","value":"1"}"#, r#"{"name":"B","value":"2"}"#);
        let nested = r#"{"name":"C","value":"","source":[{"item":"c"}]}"#;
        let list = |elements: [&str; 3]| format!(r#"{{"env":[{}]}}"#, elements.join(","));
        assert_eq!(update(&list([a, b, nested]), &list([b, a, nested])).verdict(), "likely");
        assert_eq!(update(&list([a, b, nested]), &list([nested, a, b])).verdict(), "real");
    }

    #[test]
    fn a_rank_frees_the_order_unless_the_elements_act() {
        let ranked = swapped("pool", r#"{"priority":1,"to":"a"}"#, r#"{"priority":2,"to":"b"}"#);
        assert_eq!(ranked.verdicts(), ["likely reorder"]);
        let acting = swapped("pool", r#"{"priority":1,"to":"deny"}"#, r#"{"priority":2,"to":"b"}"#);
        assert_eq!(acting.verdicts(), ["real (same elements, new order)"]);
    }

    #[test]
    fn subnets_are_members_but_addresses_are_not() {
        assert_eq!(
            swapped("in", r#""subnet-0a1b2c3d""#, r#""subnet-1a1b2c3d""#).verdicts(),
            ["likely reorder"]
        );
        let servers = swapped("subnets", r#""10.0.0.0/24""#, r#""10.0.1.0/24""#);
        assert_eq!(servers.verdicts(), ["real (same elements, new order)"]);
    }

    #[test]
    fn a_reorder_that_came_back_is_noise_unless_it_runs_searches_or_sorts() {
        assert_eq!(swapped("members", r#""a""#, r#""b""#).again().verdicts(), ["likely reorder"]);
        for name in ["command", "search_path", "dns_search", "order_by", "index_columns"] {
            assert_eq!(swapped(name, r#""a""#, r#""b""#).again().verdict(), "real", "{name}");
        }
    }

    #[test]
    fn a_sort_a_step_or_a_name_that_overlaps_another_is_no_free_pair() {
        assert_eq!(swapped("list", r#"{"a":"x"}"#, r#"{"b":"y"}"#).verdict(), "likely");
        assert_eq!(swapped("list", r#"{"a":"asc"}"#, r#"{"b":"desc"}"#).verdict(), "real");
        assert_eq!(swapped("list", r#"{"a":"x"}"#, r#"{"a.b":"y"}"#).verdict(), "real");
        assert_eq!(swapped("list", r#"{"a":"x"}"#, r#"{"A":"y"}"#).verdict(), "real");
        assert_eq!(swapped("list", r#"{"/api/*":"x"}"#, r#"{"/*":"y"}"#).verdict(), "real");
        assert_eq!(swapped("list", r#"{"identity":{}}"#, r#"{"aes":{}}"#).verdict(), "real");
    }
}
