//! The unchanged fields that say which element of a list a change is in: a rule's port.

use super::gist::gist;
use crate::names::Role;
use crate::plan::Entry;
use crate::value::{Element, Path, Side, Step, Text, Value};

const MAX_FIELDS: usize = 2;
/// A field that takes more does not help to find the element.
const MAX_WIDTH: usize = 40;
/// Longer lists are not searched for a field that only one element has.
const MAX_SEARCHED: usize = 200;

/// `from_port 443`. `None` where the path itself says enough, or nothing does.
pub fn identifying(entry: &Entry, path: &Path) -> Option<String> {
    // An element that comes or goes whole is shown with its fields.
    let mut enclosing = path.iter().enumerate().rev().skip(1);
    enclosing.find_map(|(depth, step)| match step {
        Step::Element(element) => of_element(entry, &path.prefix(depth), element),
        Step::Key(_) => None,
    })
}

fn of_element(entry: &Entry, list_path: &Path, element: &Element) -> Option<String> {
    let list = entry.after.at(list_path, Side::After)?.opened().as_list()?;
    let old = entry.before.at(list_path, Side::Before)?.opened().as_list()?.get(element.before?)?;
    let fields = list.get(element.after?)?.as_map()?.iter().filter(|(key, value)| {
        let is_named = element.identity.as_ref().is_some_and(|identity| identity.0 == **key);
        !is_named && old.get(key) == Some(value) && is_plain(value)
    });
    let is_rule = Role::Rule.is_in(list_path.name());
    let is_told_apart = list.len() == 1 || element.identity.is_some();
    if is_told_apart && !is_rule {
        return None;
    }
    let mut chosen: Vec<_> =
        fields.clone().filter(|(key, _)| Role::RuleTarget.is_in(key)).collect();
    if chosen.is_empty() && !is_told_apart && list.len() <= MAX_SEARCHED {
        let is_unique = |(key, value): &(&Text, &Value)| {
            list.iter().filter(|other| other.get(key) == Some(value)).count() == 1
        };
        chosen.extend(fields.clone().find(is_unique));
    }
    chosen.dedup_by_key(|(_, value)| *value);
    let said = chosen
        .iter()
        .take(MAX_FIELDS)
        .map(|(key, value)| format!("{key} {}", gist(value, MAX_WIDTH)));
    Some(said.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

fn is_plain(value: &Value) -> bool {
    let is_word = |value: &Value| value.as_scalar().is_some_and(|text| !text.contains('\n'));
    !value.is_zero() && value.as_list().map_or(is_word(value), |items| items.iter().all(is_word))
}
