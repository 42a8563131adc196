//! Null against empty. It would be wrong where presence is the switch, as with an empty
//! selector that matches everything. So a nested `{}`, a block, `0` and `false` stay real.

use crate::diff::Edit;
use crate::noise::site::Site;
use crate::noise::{Finding, Kind};
use crate::value::Value;

const EMPTY: Finding = Finding::likely(
    Kind::NullEmpty,
    "One side is null or absent, and the other is empty.",
    "A few APIs tell an empty value from a missing one. The attribute's documentation would settle it.",
);

pub fn detect(site: &Site) -> Option<Finding> {
    let other = match site.edit {
        Edit::Added(value) | Edit::Removed(value) => value,
        Edit::Replaced(Value::Null, value) | Edit::Replaced(value, Value::Null) => value,
        _ => return None,
    };
    let is_empty = match other {
        // In a document someone wrote that null, and it can switch off a default.
        Value::Null => site.innermost_document().is_none() || site.came_back(),
        Value::List(items) => items.is_empty(),
        // A tag with an empty value is still a tag.
        Value::String(text) => text.is_empty() && !site.is_label(),
        Value::Map(map) => map.is_empty() && site.path.len() == 1,
        _ => false,
    };
    (is_empty && site.key().is_some()).then_some(EMPTY)
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{document, update};

    #[test]
    fn a_null_in_a_document_is_real_until_it_comes_back() {
        let dropped = |body| update(&document("body", body), &document("body", "{}"));
        assert_eq!(dropped(r#"{"a":[]}"#).verdicts(), ["likely null-empty"]);
        assert_eq!(dropped(r#"{"a":null}"#).verdicts(), ["real"]);
        assert_eq!(dropped(r#"{"a":null}"#).again().verdicts(), ["likely null-empty"]);
    }

    #[test]
    fn empty_is_noise_but_zero_is_real() {
        assert_eq!(update(r#"{"a":[]}"#, r#"{"a":null}"#).judged(), ["a: likely null-empty"]);
        assert_eq!(update(r#"{"a":0}"#, r#"{"a":null}"#).judged(), ["a: real"]);
        assert_eq!(update(r#"{"a":false}"#, r#"{"a":null}"#).judged(), ["a: real"]);
    }

    #[test]
    fn an_empty_map_is_noise_only_as_a_whole_attribute() {
        assert_eq!(update(r#"{"a":null}"#, r#"{"a":{}}"#).judged(), ["a: likely null-empty"]);
        assert_eq!(update(r#"{"a":{"on":null}}"#, r#"{"a":{"on":{}}}"#).judged(), ["a.on: real"]);
        assert_eq!(update(r#"{"a":[]}"#, r#"{"a":[{}]}"#).judged(), ["a[0]: real"]);
    }

    #[test]
    fn an_empty_tag_argument_or_secret_is_real() {
        assert_eq!(update(r#"{"tags":{}}"#, r#"{"tags":{"k":""}}"#).judged(), ["tags.k: real"]);
        assert_eq!(update(r#"{"args":["a"]}"#, r#"{"args":["a",""]}"#).judged(), ["args[1]: real"]);
        assert_eq!(update(r#"{"a":{"!":""}}"#, r#"{"a":null}"#).judged(), ["a: real"]);
    }
}
