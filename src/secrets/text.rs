//! Secrets that are a part of some text: a URL, a command line, or a file that does not parse.

use std::ops::Range;

use super::assignment::{Assignment, ValueSyntax};
use super::cue::{self, Cue};
use super::name::{Meaning, Name};
use super::place::Suspicion;
use super::table::{Syntax, TABLE};
use super::{encodings, mask, shape};
use crate::names::words;
use crate::value::secret;

/// The shortest text with a key and a value, as in `pw=a`.
const MIN_LENGTH: usize = 4;

/// For text that is no part of a plan, such as an engine's message.
pub fn redact(text: &str) -> String {
    secret::redact(text, secrets(text))
}

pub fn secrets(text: &str) -> Vec<Range<usize>> {
    secrets_amid(text, Suspicion::None)
}

/// `of_values` is for a key such as `value`, where whatever names it is not in the text.
pub fn secrets_amid(text: &str, of_values: Suspicion) -> Vec<Range<usize>> {
    let mut spans = in_clear(text, of_values);
    let holds_secret = |decoded: &str| !in_clear(decoded, Suspicion::None).is_empty();
    let encoded = encodings::base64_words(text);
    spans.extend(encoded.filter(|(_, decoded)| holds_secret(decoded)).map(|(word, _)| word));
    spans
}

/// As in `OAuth …` and `a=1; session=…`.
pub fn generated_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = words::spans(text, |byte| b" ,;=".contains(byte));
    words.filter(|word| shape::is_secret(&text[word.clone()], Suspicion::Faint))
}

fn in_clear(text: &str, of_values: Suspicion) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    if text.len() < MIN_LENGTH {
        return spans;
    }
    let (mut has_stem, mut called, mut examined) = (false, Vec::new(), 0);
    for (cue, found) in cue::find(text) {
        match cue {
            Cue::Stem => has_stem = true,
            Cue::Syntax(index) if !called.contains(&index) => called.push(index),
            Cue::Credential(sign) if found.start >= examined => {
                let Some(token) = sign.token(text, found.clone()) else { continue };
                examined = token.end;
                spans.extend(sign.is_credential(text, found, &token).then_some(token));
            }
            Cue::Hash if spans.last().is_none_or(|span| span.end <= found.start) => {
                spans.extend(hash_at(text, found.start));
            }
            _ => {}
        }
    }
    if !has_stem && called.is_empty() {
        return spans;
    }
    for (index, syntax) in TABLE.syntaxes.iter().enumerate() {
        let has_its_signs = || syntax.has.iter().any(|sign| text.contains(sign));
        if called.contains(&index) || has_stem && has_its_signs() {
            find_syntax(syntax, text, of_values, &mut spans);
        }
    }
    spans
}

/// As in `user:$6$salt$digest`.
fn hash_at(text: &str, start: usize) -> Option<Range<usize>> {
    const MAX_HASH: usize = 4096;
    let starts_word = !text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '$');
    let is_in_word = |byte: &u8| !b" \t\r\n:\"'\\".contains(byte);
    let length =
        starts_word.then(|| text[start..].bytes().take(MAX_HASH).take_while(is_in_word).count())?;
    Some(start..start + length).filter(|word| text.get(word.clone()).is_some_and(mask::is_hash))
}

fn find_syntax(syntax: &Syntax, text: &str, of_values: Suspicion, spans: &mut Vec<Range<usize>>) {
    let mut position = 0;
    while let Some(groups) = syntax.regex.anywhere().captures_at(text.as_bytes(), position) {
        let (whole, key) = (groups.get_match(), groups.name("key"));
        // A pattern reads bytes, so a match can start inside a character.
        let [start, end] =
            [key.unwrap_or(whole).start(), whole.end()].map(|at| text.ceil_char_boundary(at));
        let assignment = Assignment { text, key: start, value: end };
        let suspicion = match key {
            Some(key) => {
                let is_prose = syntax.value == Some(ValueSyntax::Rest) && assignment.is_in_prose();
                suspicion_of_key(&text[key.range()], syntax.weak || is_prose, of_values)
            }
            None => syntax.says.unwrap_or(Suspicion::Secret),
        };
        // The value of an innocent key may itself be an assignment, so the search goes on inside it.
        position = key.unwrap_or(whole).end();
        if suspicion == Suspicion::None {
            continue;
        }
        let values = match syntax.value {
            Some(value_syntax) => assignment.values(value_syntax),
            None => Vec::from_iter(
                groups.name("secret").or(groups.name("word")).map(|group| group.range()),
            ),
        };
        for value in values {
            if text.get(value.clone()).is_some_and(|value| shape::is_secret(value, suspicion)) {
                position = position.max(value.end);
                spans.push(value);
            }
        }
    }
}

fn suspicion_of_key(key: &str, is_weak: bool, of_values: Suspicion) -> Suspicion {
    let Name { meaning, is_pointer, .. } = Name::of_key(key);
    let mut suspicion = if meaning == Meaning::Value { of_values } else { Suspicion::of(meaning) };
    if is_weak {
        suspicion = suspicion.lowered();
    }
    // `--secret db` and `delete secret db` say which one.
    if is_pointer && (is_weak || key.starts_with('-')) {
        suspicion = suspicion.lowered();
    }
    suspicion
}
