//! Values in the few words that a row has room for. A secret has no text here.

use std::borrow::Borrow;

use super::transition::Transition;
use crate::value::Value;
use crate::value::secret::PLACEHOLDER;

const MAX_CHARACTERS: usize = 56;
const MAX_LISTED: usize = 3;

pub fn spell(value: &Value) -> String {
    match value.as_scalar() {
        _ if value.is_unknown() => "(known after apply)".into(),
        _ if value.is_empty() => "none".into(),
        _ if value.is_secret() => PLACEHOLDER.into(),
        Some(text) if !value.opened().is_container() => shorten(text),
        _ if value.opened().as_list().is_some() => list(value.children()),
        _ => identify(value),
    }
}

pub fn list(values: impl IntoIterator<Item = impl Borrow<Value>>) -> String {
    let mut values = values.into_iter();
    let first: Vec<_> =
        values.by_ref().take(MAX_LISTED).map(|value| spell(value.borrow())).collect();
    match values.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// The end of an id or an ARN is what tells it from others.
fn shorten(text: &str) -> String {
    match text.char_indices().nth_back(MAX_CHARACTERS) {
        Some((start, _)) if start > "...".len() => format!("...{}", &text[start..]),
        _ => text.into(),
    }
}

/// A block by its name, or else by its first few values.
fn identify(block: &Value) -> String {
    let is_telling = |value: &&Value| !value.is_zero() && !matches!(value, Value::Bool(_));
    let name = block.get("name").filter(is_telling);
    match name {
        Some(name) => spell(name),
        None if block.children().any(|value| is_telling(&value)) => {
            let values = block.children().filter(is_telling).take(MAX_LISTED);
            values.map(spell).collect::<Vec<_>>().join(" ")
        }
        None if block.is_partial() => "(not shown)".into(),
        None => "a block".into(),
    }
}

/// `instance_type t3.medium -> t3.xlarge`, `deletion_protection off`.
pub fn edit(name: &str, transition: &Transition) -> String {
    let Transition { before, after, .. } = transition;
    let is_bulky = |value: &Value| {
        value.opened().is_blocks()
            || value.opened().as_map().is_some()
            || value.opened().as_str().is_some_and(|text| text.contains('\n'))
    };
    match after {
        Value::Bool(true) => format!("{name} on"),
        Value::Bool(false) => format!("{name} off"),
        _ if after.is_empty() && !before.is_empty() => format!("{name} removed"),
        _ if is_bulky(after) && before.is_empty() => format!("{name} added"),
        _ if is_bulky(before) || is_bulky(after) || after.is_secret() => format!("{name} changes"),
        _ if before.is_empty() => format!("{name} {}", spell(after)),
        _ => format!("{name} {} -> {}", spell(before), spell(after)),
    }
}
