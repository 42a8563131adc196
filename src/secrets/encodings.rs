//! The forms that a secret takes on its way through an engine's functions and a provider.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// A shorter word decodes to text by chance.
const MIN_BASE64: usize = 16;
/// What `urlencode` escapes.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// As JSON, XML and a shell hold it, and as `jsonencode`, `urlencode` and their like write it.
pub fn escapings(text: &str) -> Vec<String> {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        return Vec::new();
    }
    let quoted = serde_json::Value::from(text).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let in_url = utf8_percent_encode(text, RESERVED).to_string();
    vec![
        json.into(),
        json.replace('&', "\\u0026").replace('<', "\\u003c").replace('>', "\\u003e"),
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"),
        text.replace('$', "\\$"),
        text.replace('$', "$$"),
        text.replace('\'', "''"),
        in_url.replace("%20", "+"),
        in_url.replace("%21", "!").replace("%2A", "*").replace("%28", "(").replace("%29", ")"),
        in_url,
    ]
}

/// What it may have been before a URL or a manifest encoded it.
pub fn decodings(text: &str) -> impl Iterator<Item = String> {
    let unescaped = percent_decode_str(text).decode_utf8().ok().filter(|decoded| decoded != text);
    unescaped.map(String::from).into_iter().chain(from_base64(text))
}

/// What base64 makes of it, at each of the three offsets that it can have in a longer text.
/// The characters at each end also depend on its neighbours, and are left off.
pub fn base64_cores(text: &str) -> impl Iterator<Item = String> {
    (0..3)
        .filter_map(|offset| {
            let bytes = text.as_bytes().get(offset..)?;
            Some(BASE64_STANDARD_NO_PAD.encode(&bytes[..bytes.len() / 3 * 3]))
        })
        .flat_map(|core| [core.replace('+', "-").replace('/', "_"), core])
}

/// In either alphabet, and with its padding.
pub fn base64_word_around(text: &str, core: Range<usize>) -> Range<usize> {
    let belongs = |byte: &&u8| is_base64(byte) || matches!(byte, b'-' | b'_');
    let (head, tail) = (&text.as_bytes()[..core.start], &text.as_bytes()[core.end..]);
    let after = tail.iter().take_while(|byte| belongs(byte) || **byte == b'=').count();
    core.start - head.iter().rev().take_while(belongs).count()..core.end + after
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Each word that decodes to text, with that text.
pub fn base64_words(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    long_runs(text.as_bytes()).filter_map(|word| {
        let decoded = from_base64(&text[word.clone()])?;
        let padding = text[word.end..].bytes().take_while(|byte| *byte == b'=').count();
        Some((word.start..word.end + padding, decoded))
    })
}

/// Each run of base64's digits that is long enough. Most strings have none, so this jumps ahead to
/// where one would end, and looks back from there.
fn long_runs(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        while let Some(gap) =
            text.get(start..start + MIN_BASE64)?.iter().rposition(|byte| !is_base64(byte))
        {
            start += gap + 1;
        }
        let run = start..start + text[start..].iter().take_while(|byte| is_base64(byte)).count();
        start = run.end;
        Some(run)
    })
}

fn from_base64(word: &str) -> Option<String> {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    // Each group of four that encodes ASCII starts with one of the first 32 digits. Few ids do.
    let mut starts = word.bytes().step_by(4);
    if !starts.all(|digit| matches!(digit, b'A'..=b'Z' | b'a'..=b'f' | b'=')) {
        return None;
    }
    let bytes = BASE64_STANDARD_NO_PAD.decode(word.trim_end_matches('=')).ok()?;
    String::from_utf8(bytes).ok().filter(|text| text.as_bytes().iter().all(is_text))
}
