//! Values as text. A secret is only ever its placeholder here.

use std::borrow::Cow;

use super::{Line, Role, counted};
use crate::value::secret::PLACEHOLDER;
use crate::value::{Value, hcl};

const UNKNOWN: &str = "(known after apply)";

/// Characters shown of one line of a value. What is left out is counted.
pub const MAX_CHARACTERS: usize = 4000;

/// A value may pass its limit by this much, since saying what was cut would take as much room.
pub const SLACK: usize = 24;

/// On one line, in about `limit` characters at most.
pub fn inline(value: &Value, limit: usize) -> String {
    let mut text = String::new();
    write(value, limit, &mut text);
    text
}

fn write(value: &Value, limit: usize, text: &mut String) {
    let room = limit.saturating_sub(text.len());
    match value {
        _ if value.is_null() => text.push_str("null"),
        _ if value.is_unknown() => text.push_str(UNKNOWN),
        Value::Document(document) => write(document.tree(), limit, text),
        Value::Secret(secret) => match secret.redacted() {
            Some(redacted) => text.push_str(&hcl::quote(&cut(redacted, room))),
            None => text.push_str(PLACEHOLDER),
        },
        Value::String(string) => text.push_str(&hcl::quote(&cut(string, room))),
        Value::List(_) | Value::Map(_) => {
            let mut keys = value.as_map().into_iter().flat_map(|map| map.keys());
            let is_spaced = value.as_map().is_some_and(|map| map.keys().next().is_some());
            let brackets = if value.as_list().is_some() {
                ["[", "]"]
            } else if is_spaced {
                ["{ ", " }"]
            } else {
                ["{", "}"]
            };
            text.push_str(brackets[0]);
            for (index, child) in value.children().enumerate() {
                text.push_str(if index > 0 { ", " } else { "" });
                if text.len() >= limit {
                    text.push_str(&format!("... {} more", value.children().count() - index));
                    break;
                }
                if let Some(key) = keys.next() {
                    text.push_str(&format!("{} = ", hcl::key(key)));
                }
                write(child, limit, text);
            }
            text.push_str(brackets[1]);
        }
        _ => text.push_str(&cut(value.as_scalar().unwrap_or("(not shown)"), room)),
    }
}

/// The start of `text`, and how much of it is left out.
pub fn cut(text: &str, limit: usize) -> String {
    let end = text.floor_char_boundary(limit.max(SLACK));
    match &text[end..] {
        rest if rest.len() <= SLACK => text.into(),
        rest => {
            format!("{}... ({} more)", &text[..end], counted(rest.chars().count(), "character"))
        }
    }
}

/// The text of a string, as far as it may be shown.
pub fn text(value: &Value) -> Option<&str> {
    match value {
        Value::Secret(secret) => secret.redacted(),
        other => other.as_str(),
    }
}

/// The texts of two versions of a string. The new one says which of its secret parts changed.
pub fn texts<'a>(old: &'a Value, new: &'a Value) -> Option<(&'a str, Cow<'a, str>)> {
    let new_text = new.redacted_after(old).map(Cow::from).or(text(new).map(Cow::from));
    text(old).zip(new_text)
}

/// A whole value over many lines, with its documents as the strings that they are.
pub fn raw(label: Line, value: &Value, lines: &mut Vec<Line>) {
    let indent = label.to_string().chars().take_while(|c| *c == ' ').count() + 2;
    let margin = || Line::plain(" ".repeat(indent)).hanging();
    match (text(value), value.opened()) {
        (Some(text), _) if text.contains('\n') => {
            lines.push(label);
            lines
                .extend(text.lines().map(|line| margin().and("| ").and(cut(line, MAX_CHARACTERS))));
        }
        (Some(text), _) => lines.push(label.and(hcl::quote(&cut(text, MAX_CHARACTERS)))),
        (None, Value::Map(map)) if !map.is_empty() => {
            lines.push(label);
            for (key, child) in map.iter() {
                raw(margin().and(hcl::key(key)).and(" = "), child, lines);
            }
        }
        (None, Value::List(items)) if !items.is_empty() => {
            lines.push(label);
            for (index, item) in items.iter().enumerate() {
                raw(margin().with(Role::Plain, format!("[{index}] = ")), item, lines);
            }
        }
        (None, leaf) => lines.push(label.and(inline(leaf, MAX_CHARACTERS))),
    }
}
