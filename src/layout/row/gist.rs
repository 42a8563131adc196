//! Shortens a value for a row, keeping the parts that best identify it.

use crate::grammar::address;
use crate::layout::value;
use crate::names::{IDENTITY_KEYS, Role};
use crate::value::{Text, Value, hcl};

/// Each part of a container gets at least this many characters, or none.
const MIN_PART: usize = 24;

/// In about `room` characters.
pub fn gist(value: &Value, room: usize) -> String {
    match value.opened() {
        Value::List(items) if items.len() == 1 && value.is_blocks() => gist(&items[0], room),
        Value::List(items) if !items.is_empty() => {
            let parts = items.iter().map(|item| (String::new(), item));
            format!("[{}]", first_of(parts.collect(), room))
        }
        Value::Map(map) if map.values().any(|field| !field.is_empty()) => {
            let mut fields: Vec<_> = map.iter().filter(|(_, field)| !field.is_empty()).collect();
            fields.sort_by_cached_key(|(key, field)| (rank(key, field), field.children().count()));
            // The two ends of a range of one port.
            fields.dedup_by(|next, kept| next.1 == kept.1 && Role::RuleTarget.is_in(next.0));
            let parts =
                fields.into_iter().map(|(key, field)| (format!("{} = ", hcl::key(key)), field));
            format!("{{ {} }}", first_of(parts.collect(), room))
        }
        leaf => match value::text(leaf) {
            Some(text) => hcl::quote(&clipped(text, room + value::SLACK / 2)),
            None => value::inline(leaf, room),
        },
    }
}

/// Sorts the fields of a map so that those that best identify it come first.
pub fn rank(key: &Text, field: &Value) -> impl Ord + use<> {
    (
        field.is_zero() || field.is_unknown(),
        Role::Surroundings.is_in(key) || key == "description",
        !IDENTITY_KEYS.contains(&key.as_str()),
        !Role::RuleEffect.is_in(key),
        !Role::RuleTarget.is_in(key),
        !field.any(&|part| part.as_str().and_then(address::ip).is_some()),
    )
}

fn first_of(parts: Vec<(String, &Value)>, room: usize) -> String {
    let mut text = String::new();
    for (position, (label, part)) in parts.iter().enumerate() {
        text.push_str(if position > 0 { ", " } else { "" });
        if position > 0 && text.len() >= room {
            return format!("{text}... {} more", parts.len() - position);
        }
        text.push_str(label);
        text.push_str(&gist(part, room.saturating_sub(text.len()).max(MIN_PART)));
    }
    text
}

/// Cuts an id in the middle, since its end says most, and a text with spaces at its end.
pub fn clipped(text: &str, room: usize) -> String {
    if text.len() <= room {
        return text.into();
    }
    let tail = if text.contains(char::is_whitespace) { 0 } else { room * 2 / 3 };
    let (head, tail) =
        (text.floor_char_boundary(room - tail), text.ceil_char_boundary(text.len() - tail));
    format!("{}...{}", &text[..head], &text[tail..])
}
