//! How a document wrote the keys of a map, where that can carry meaning. A map itself is sorted.

use super::{Map, Text, Value};
use crate::names::{Veto, words};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyForm {
    /// The fields of an index or a sort, or the headers of HCL's blocks, as they were written.
    /// Each is the keys that lead to it.
    pub order: Option<Vec<Vec<Text>>>,
    /// YAML keys that a reader may take for a boolean or a number, since they have no quotes.
    pub bare: Vec<Text>,
}

impl KeyForm {
    /// For the members of a JSON or YAML object, in the order of its text.
    pub fn of<'a>(members: impl Iterator<Item = (&'a Text, &'a Value)> + Clone) -> Self {
        let is_ordered = are_sort_fields(members.clone().map(|(_, value)| value));
        let order = is_ordered.then(|| members.map(|(key, _)| vec![key.clone()]).collect());
        Self { order, bare: Vec::new() }
    }
}

/// Whether these are the values of an index or a sort, as in `{"tenant": 1, "created": -1}`.
pub fn are_sort_fields<'a>(values: impl Iterator<Item = &'a Value>) -> bool {
    let (mut fields, mut directions) = (0, 0);
    for value in values {
        if is_direction(value) {
            directions += 1;
        } else if !value.as_map().is_some_and(Map::is_empty) {
            return false;
        }
        fields += 1;
    }
    fields > 1 && directions > 0
}

/// Also `{"order": "asc"}`, `"ASC NULLS LAST"`, and the kinds of index that stand in its place.
pub fn is_direction(value: &Value) -> bool {
    const DIRECTIONS: &str = "1 -1 1.0 -1.0 asc desc ascending descending text hashed 2d 2dsphere";
    match value {
        Value::Map(options) => options.iter().any(|(key, option)| {
            key == "$meta"
                || Veto::Direction.is_in(key) && !option.is_container() && is_direction(option)
        }),
        Value::Number(text) | Value::String(text) => {
            let has_options = |(first, _): &(&str, &str)| words::is_one_of(first, "asc desc");
            words::is_one_of(text, DIRECTIONS)
                || text.split_once(' ').as_ref().is_some_and(has_options)
        }
        _ => false,
    }
}

impl Map {
    /// Both orders of what the two maps have in common, where those differ.
    pub fn differing_orders(&self, other: &Map) -> Option<[Value; 2]> {
        let common = |one: &Map, other: &Map| {
            let order = one.key_form()?.order.as_ref()?;
            let mut headers: Vec<_> = order.iter().filter(|keys| other.leads_to(keys)).collect();
            headers.dedup();
            Some(headers.iter().map(|keys| keys.join(" ").as_str().into()).collect::<Value>())
        };
        let orders = [common(self, other)?, common(other, self)?];
        (orders[0] != orders[1]).then_some(orders)
    }

    fn leads_to(&self, keys: &[Text]) -> bool {
        let Some((first, below)) = keys.split_first() else { return true };
        below.iter().fold(self.get(first), |value, key| value?.get(key)).is_some()
    }

    /// A key as a YAML value: with quotes it is a string, and without them it may not be.
    pub fn key_as_written(&self, key: &Text) -> Value {
        let is_bare = self.key_form().is_some_and(|form| form.bare.binary_search(key).is_ok());
        if is_bare { Value::Number(key.clone()) } else { Value::String(key.clone()) }
    }
}
