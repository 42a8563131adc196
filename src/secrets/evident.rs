//! Wraps the secrets that show themselves, by their place and shape or in some syntax.

use std::ops::Range;

use super::place::{Place, Suspicion};
use super::{shape, text};
use crate::value::{Document, Secret, Value};

/// `None` where there is none.
pub fn wrap(value: &Value, place: Place) -> Option<Value> {
    match value {
        Value::String(text) => wrap_string(value, text, place.suspicion),
        // A bare number in YAML or JSON can be a PIN.
        Value::Number(digits) => {
            shape::is_secret(digits, place.suspicion).then(|| Secret::found(value))
        }
        Value::Document(_) if place.suspicion >= Suspicion::Secret => Some(Secret::found(value)),
        Value::Document(document) => wrap_document(value, document, place),
        Value::List(_) | Value::Map(_) => {
            let wrapped = place.edit_children(value, |place, _, child| wrap(child, place));
            wrap_arguments(wrapped.as_ref().unwrap_or(value)).or(wrapped)
        }
        _ => None,
    }
}

fn wrap_string(value: &Value, text: &str, suspicion: Suspicion) -> Option<Value> {
    let is_secret = shape::is_secret(text, suspicion);
    if is_secret && suspicion >= Suspicion::Secret {
        return Some(Secret::found(value));
    }
    // Under `authorization` or `dsn`, the text itself may say which part is secret.
    let mut spans = text::secrets(text);
    if spans.is_empty() && is_secret {
        return Some(Secret::found(value));
    }
    if spans.is_empty() && suspicion == Suspicion::Doubtful && !text.contains('\n') {
        spans.extend(text::generated_words(text));
    }
    Secret::in_parts(value, spans)
}

/// A comment or a key can hold a secret too. A key is printed in paths, so then all is hidden.
fn wrap_document(value: &Value, document: &Document, place: Place) -> Option<Value> {
    let holds_secret = |text: &str| !text::secrets(text).is_empty();
    let source = value.exposed_text().unwrap_or_default();
    let is_in_text = !document.format.is_all_in_tree() && holds_secret(source);
    let is_in_key =
        |part: &Value| part.as_map().is_some_and(|map| map.keys().any(|key| holds_secret(key)));
    if is_in_text && document.tree().any(&is_in_key) {
        return Some(Secret::found(value));
    }
    let tree = wrap(document.tree(), place.in_document());
    Some(document.concealed(tree.or_else(|| is_in_text.then(|| document.tree().clone()))?))
}

/// A command as a list, where one argument says that the next is secret: `["--password", "…"]`.
fn wrap_arguments(list: &Value) -> Option<Value> {
    let items = list.as_list()?;
    if !items.iter().any(is_flag) {
        return None;
    }
    let mut spans = spans_of_joined(items, " ", Suspicion::None);
    list.edit_children(|_, index, item| {
        let mut spans = std::mem::take(&mut spans[index]);
        // An argument is one word, whatever spaces it has.
        let length = item.exposed_text()?.len();
        for span in spans.iter_mut().filter(|span| span.start == 0) {
            span.end = length;
        }
        Secret::in_parts(item, spans)
    })
}

pub(super) fn is_flag(item: &Value) -> bool {
    item.exposed_text().is_some_and(|text| text.starts_with('-'))
}

/// Lines that were not understood. One can name the next, and what names a `value` may be lost.
pub fn wrap_lines(lines: &mut [Value], object: Place) {
    let spans = spans_of_joined(lines, "\n", object.suspicion.max(Suspicion::Doubtful));
    for (line, spans) in lines.iter_mut().zip(spans) {
        if let Some(wrapped) = Secret::in_parts(line, spans) {
            *line = wrapped;
        }
    }
}

/// The secrets of the strings read as one text, as spans of each string.
fn spans_of_joined(
    items: &[Value],
    separator: &str,
    of_values: Suspicion,
) -> Vec<Vec<Range<usize>>> {
    let (mut joined, mut bounds) = (String::new(), Vec::new());
    for item in items {
        let text = item.exposed().as_str().filter(|_| !matches!(item, Value::Document(_)));
        bounds.push(joined.len()..joined.len() + text.map_or(0, str::len));
        joined.extend([text.unwrap_or_default(), separator]);
    }
    let mut spans = vec![Vec::new(); items.len()];
    for span in text::secrets_amid(&joined, of_values) {
        let first = bounds.partition_point(|item| item.end <= span.start);
        let touched =
            bounds.iter().zip(&mut spans).skip(first).take_while(|(item, _)| item.start < span.end);
        for (item, spans) in touched {
            spans
                .push(span.start.max(item.start) - item.start..span.end.min(item.end) - item.start);
        }
    }
    spans
}
