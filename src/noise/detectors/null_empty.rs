//! Null against empty. It would be wrong where presence is the switch, as with an empty selector
//! that matches everything, or overrides a default. So only a provider's own attribute is cleared
//! on sight; anything else needs the last apply to show that the server made the difference.

use crate::names::{Veto, words};
use crate::noise::author::LastWrite;
use crate::noise::context::{ChangeContext, MAX_SIBLINGS};
use crate::noise::{Finding, Kind, reader};
use crate::value::{Map, Side, Step, Value};

const EMPTY: Finding = Finding::likely(
    Kind::NullEmpty,
    "One side is null or absent, and the other is empty.",
    "A few APIs tell an empty value from a missing one. The attribute's documentation would settle it.",
);
const ZERO: &str =
    "One side is null or absent, and the other holds only empty values, zeros or false.";

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    if !is_zero_against_nothing(context) {
        return None;
    }
    if is_empty_attribute(context) {
        return Some(EMPTY);
    }
    // A tag with an empty value is still a tag.
    let is_entry = context.edit.values().any(|value| value.any(&|part| part.as_str().is_some()));
    let record = LastWrite::of(context).filter(|record| *record == LastWrite::LastApply)?;
    (!(is_entry && reader::is_label(context))).then(|| record.finding(Kind::NullEmpty, ZERO))
}

/// A key, or the only block of its list, that comes or goes with nothing in it.
pub fn is_zero_against_nothing(context: &ChangeContext) -> bool {
    let is_nothing = |side| context.edit.side(side).is_none_or(Value::is_null);
    let is_key_or_sole_block = context.key().is_some()
        || [Side::Before, Side::After].into_iter().all(|side| {
            let list = context.parent(side).and_then(Value::as_list).unwrap_or_default();
            matches!(list, [] | [Value::Map(_)])
        });
    (is_nothing(Side::Before) || is_nothing(Side::After))
        && context.edit.values().all(|value| value.is_zero() && !value.has_secret())
        && is_key_or_sole_block
}

/// Null against `""` or `[]`, or against `{}` at the top level.
fn is_empty_attribute(context: &ChangeContext) -> bool {
    let is_top_level = context.path.len() == 1;
    let is_empty = |value: &Value| value.is_empty() && (is_top_level || value.as_map().is_none());
    // A schema gives each attribute to both sides, where a map lacks the key on one.
    let is_on_both_sides = context.edit.values().count() == 2;
    context.edit.values().all(is_empty)
        && (is_top_level || is_on_both_sides && is_in_schema(context))
}

/// A plan has no schema, but free-form data gives itself away: a schema's names are snake_case,
/// and an object of nothing but strings may as well be a map.
fn is_in_schema(context: &ChangeContext) -> bool {
    let has_schema_names = |depth: usize| {
        let object = context.ancestor(depth, Side::After).and_then(Value::as_map);
        // Text prints a block as one, but hides the names that would give an object away.
        let is_hidden =
            |object: &Map| object.elided().is_some() && context.path[depth - 1].key().is_some();
        object.is_none_or(|object| {
            !is_hidden(object)
                && object.len() <= MAX_SIBLINGS
                && object.keys().all(|key| words::is_snake_case(key))
        })
    };
    let is_in_block = matches!(context.path.iter().nth_back(1), Some(Step::Element(_)));
    let parents =
        [Side::Before, Side::After].map(|side| context.parent(side).and_then(Value::as_map));
    context.documents.is_empty()
        && !(Veto::FreeForm.is_in(context.path.attribute()) && context.path[1].key().is_some())
        && (1..context.path.len()).all(has_schema_names)
        && (is_in_block || !parents.into_iter().flatten().any(holds_only_strings))
}

fn holds_only_strings(map: &Map) -> bool {
    map.values().all(|value| value.inspect(|value| value.as_str().is_some()))
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{document, update};

    #[test]
    fn a_providers_own_attribute_is_cleared_on_sight() {
        for (before, after) in [
            (r#"{"a":[]}"#, r#"{"a":null}"#),
            (r#"{"a":null}"#, r#"{"a":{}}"#),
            (r#"{"block":[{"a":""}]}"#, r#"{"block":[{"a":null}]}"#),
            (r#"{"options":{"a":[],"n":1}}"#, r#"{"options":{"a":null,"n":1}}"#),
        ] {
            assert_eq!(update(before, after).verdicts(), ["likely null-empty"], "{before}");
        }
    }

    #[test]
    fn anything_else_needs_the_last_apply_and_drift_will_not_do() {
        let (with_list, with_null) =
            (document("body", r#"{"a":[]}"#), document("body", r#"{"a":null}"#));
        let without = document("body", "{}");
        for (before, after) in [
            (r#"{"a":0}"#, r#"{"a":null}"#),
            (r#"{"a":null}"#, r#"{"a":false}"#),
            (r#"{"a":[]}"#, r#"{"a":[{"on":false}]}"#),
            (r#"{"a":{"on":null}}"#, r#"{"a":{"on":{}}}"#),
            (r#"{"map":{}}"#, r#"{"map":{"permit":""}}"#),
            (r#"{"map":{"permit":null}}"#, r#"{"map":{"permit":""}}"#),
            (r#"{"free":{"apiVersion":1,"a":null}}"#, r#"{"free":{"apiVersion":1,"a":[]}}"#),
            (r#"{"body":{"n":1,"a":null}}"#, r#"{"body":{"n":1,"a":[]}}"#),
            (&with_list, &without),
            (&with_null, &without),
        ] {
            assert_eq!(update(before, after).verdict(), "real", "{after}");
            assert_eq!(update(before, after).drifted_from(after).verdict(), "real", "{after}");
            assert_eq!(update(before, after).again().verdicts(), ["likely null-empty"], "{after}");
        }
    }

    #[test]
    fn an_empty_tag_argument_or_secret_is_real_even_if_it_came_back() {
        for (before, after) in [
            (r#"{"tags":{}}"#, r#"{"tags":{"k":""}}"#),
            (r#"{"args":["a"]}"#, r#"{"args":["a",""]}"#),
            (r#"{"a":{"!":""}}"#, r#"{"a":null}"#),
        ] {
            assert_eq!(update(before, after).again().verdict(), "real", "{after}");
        }
    }
}
