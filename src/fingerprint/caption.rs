//! A change in one short line, for the people who read a file of fingerprints. An accepted diff
//! matches only where this is right too, so it must not change either.

use crate::diff::Edit;
use crate::value::{Value, json};

const MAX_SIDE: usize = 72;
/// How much of what two long values share is kept before their first difference.
const CONTEXT: usize = 20;

/// For an edit that holds no secret.
pub fn caption(edit: &Edit) -> String {
    match (edit.before().map(spell), edit.after().map(spell)) {
        (Some(old), Some(new)) => {
            let is_long = old.len().max(new.len()) > MAX_SIDE;
            let shared = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
            let start = if is_long { shared.saturating_sub(CONTEXT) } else { 0 };
            format!("{} -> {}", excerpt(&old, start), excerpt(&new, start))
        }
        (Some(old), None) => format!("- {}", excerpt(&old, 0)),
        (None, new) => format!("+ {}", excerpt(&new.unwrap_or_default(), 0)),
    }
}

fn spell(value: &Value) -> String {
    json::write(value).unwrap_or_else(|| "(known after apply)".into())
}

fn excerpt(text: &str, start: usize) -> String {
    let (start, end) =
        (text.floor_char_boundary(start), text.floor_char_boundary(start + MAX_SIDE));
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}{}{}", dots(start > 0), &text[start..end], dots(end < text.len()))
}
