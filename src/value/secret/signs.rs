//! How a secret shows itself when nothing marks it.

use super::{Secret, inline};
use crate::names::{Alarm, words};
use crate::value::{Document, Value};

/// What an API answers in place of a secret. `*` and `**` are wildcards, not masks.
pub fn is_mask(text: &str) -> bool {
    const MAX_PLACEHOLDER: usize = 24;
    if text.chars().all(|c| matches!(c, '*' | '•' | '●')) {
        return text.chars().count() >= 3;
    }
    if text.len() > MAX_PLACEHOLDER || !text.starts_with(['<', '[', '(', '*', '_', '$', 'r', 'R']) {
        return false;
    }
    let word = text.trim_matches(|c| "<>[]()*_$ ".contains(c));
    let is_enclosed = word.len() + 2 <= text.len();
    let word = word.strip_suffix(" value").unwrap_or(word);
    words::is_one_of(word, "redacted")
        || is_enclosed
            && words::is_one_of(word, "sensitive hidden masked secret encrypted filtered")
}

/// Whether the value is a mask, be it hidden or not.
pub fn reads_as_mask(value: &Value) -> bool {
    value.inspect(|value| value.as_str().is_some_and(is_mask))
}

pub fn is_secret_or_mask(value: &Value) -> bool {
    value.is_secret() || matches!(value, Value::String(text) if is_mask(text))
}

/// A password hash or cipher text in the `$id$...` form of crypt(3) and its imitators.
pub fn is_hash(text: &str) -> bool {
    let is_id = |id: &str| {
        (1..=16).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    // A regular expression's `$1$2/path` and a shell's `$HOME$SUFFIX` have no such tail.
    let is_digest = |rest: &str| {
        rest.len() >= 12
            && rest.contains(|c: char| c.is_ascii_digit())
            && rest.bytes().all(|b| b.is_ascii_alphanumeric() || b"$./+=,-".contains(&b))
            && rest.split(['$', '/', '.', '-']).any(|run| run.len() >= 8)
    };
    let parts = text.strip_prefix('$').and_then(|tail| tail.split_once('$'));
    parts.is_some_and(|(id, rest)| is_id(id) && is_digest(rest))
}

/// Wraps each string that is a secret by its key or its shape. `None` where there is none.
pub fn wrap_evident(value: &Value, is_named: bool) -> Option<Value> {
    match value {
        Value::String(text) if is_named && !is_switch(text) || is_secret_text(text) => {
            Some(Secret::found(value))
        }
        Value::String(text) => inline::redact(value, text, inline::secrets(text)),
        Value::Document(_) if is_named => Some(Secret::found(value)),
        Value::Document(document) => wrap_document(value, document),
        // A bare number in YAML or JSON can be a PIN. Shorter ones are counts and switches.
        Value::Number(digits) if is_named && digits.len() >= 4 => Some(Secret::found(value)),
        Value::List(items) => value.edit_children(|_, index, item| {
            let flag = index.checked_sub(1).and_then(|above| items[above].as_str());
            let is_argument = flag.is_some_and(inline::is_secret_flag)
                && item.as_str().is_some_and(|text| !text.starts_with(['-', '$']));
            wrap_evident(item, is_argument || is_named && !item.is_container())
        }),
        Value::Map(_) if is_named => value.edit_children(|_, _, child| wrap_member(child, || true)),
        Value::Map(map) => {
            let pair = map.get("value").or(map.get("Value")).and_then(|_| map.as_pair());
            let named_value = pair.filter(|(name, _)| {
                map.get(name).and_then(Value::as_str).is_some_and(|name| Alarm::Secret.is_in(name))
            });
            value.edit_children(|key, _, child| {
                let key = key?;
                wrap_member(child, || {
                    named_value.is_some_and(|(_, it)| it == key) || Alarm::Secret.is_in(key)
                })
            })
        }
        _ => None,
    }
}

/// A comment or a key can hold a secret too. A key is printed in paths, so then all is hidden.
fn wrap_document(value: &Value, document: &Document) -> Option<Value> {
    let holds_secret = |text: &str| is_secret_text(text) || !inline::secrets(text).is_empty();
    let is_in_text = !document.format.is_all_in_tree() && holds_secret(&document.source);
    let is_in_key =
        |part: &Value| part.as_map().is_some_and(|map| map.keys().any(|key| holds_secret(key)));
    if is_in_text && document.tree().any(&is_in_key) {
        return Some(Secret::found(value));
    }
    let tree = wrap_evident(document.tree(), false);
    Some(document.concealed(tree.or_else(|| is_in_text.then(|| document.tree().clone()))?))
}

pub(super) fn wrap_member(value: &Value, is_named: impl FnOnce() -> bool) -> Option<Value> {
    let may_be_named = match value {
        // Any other map under such a name is settings, or says where the secret is kept.
        Value::Map(map) => map.len() == 1 && map.get("value").is_some(),
        Value::Bool(_) => false,
        _ => !value.is_empty(),
    };
    wrap_evident(value, may_be_named && is_named())
}

pub(super) fn is_switch(text: &str) -> bool {
    text.is_empty() || words::is_one_of(text, "true false")
}

fn is_secret_text(text: &str) -> bool {
    is_hash(text) || text.len() > 32 && text.contains("PRIVATE KEY-----")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_and_their_lookalikes() {
        for text in ["***", "<sensitive>", "[REDACTED]", "$encrypted$", "*****FILTERED*****"] {
            assert!(is_mask(text), "{text}");
        }
        for text in ["*", "**", "hidden", "* * * * *", ""] {
            assert!(!is_mask(text), "{text}");
        }
    }

    #[test]
    fn hashes_and_their_lookalikes() {
        assert!(is_hash("$6$rounds=5000$Zk3mQ9xLp2$Vb7nR4tYw1"));
        assert!(!is_hash("$1$2/index.html"));
        assert!(!is_hash("$HOME$SUFFIX_OF_PATH"));
    }
}
