//! How a secret shows itself when nothing marks it.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{Cause, PLACEHOLDER, Secret};
use crate::value::{Format, Value, words};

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
        || is_enclosed && words::is_one_of(word, "sensitive hidden masked secret encrypted")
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

/// `password` and `service_account_token` name a secret; `secret_name` and `token_ttl` do not.
pub fn names_secret(key: &str) -> bool {
    const ALONE: &str = "password passwd pass pwd passphrase secret token apikey psk credential \
        credentials authorization secretkey privatekey accesskey";
    const BEFORE_KEY: &str = "api private secret access account shared preshared license licence \
        master auth encryption signing client app application integration routing admin primary \
        secondary instrumentation subscription";
    const ENCODINGS: &str = "wo b64 base64 pem hash plain plaintext json";
    // This runs for every key of a plan, and nearly all of them fail the quick test.
    static FRAGMENTS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let fragments =
            ["pass", "pwd", "secret", "token", "key", "psk", "cred", "authoriz", "string"];
        AhoCorasick::builder().ascii_case_insensitive(true).build(fragments).ok()
    });
    if FRAGMENTS.as_ref().is_some_and(|fragments| !fragments.is_match(key)) {
        return false;
    }
    let (mut previous, mut last) = ("", "");
    for word in words::split(key) {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
        if !word.is_empty() && !words::is_one_of(word, ENCODINGS) && !matches!(word, "b" | "base") {
            (previous, last) = (last, word);
        }
    }
    let is = |word, list| words::is_one_of(word, list);
    is(last, ALONE) && !is(previous, "proxy by")
        || is(last, "key") && is(previous, BEFORE_KEY)
        || is(last, "string value") && is(previous, "secret connection password token")
        || last.len() > 8 && last.to_ascii_lowercase().ends_with("password")
}

/// Wraps each string that is a secret by its key or its shape. `None` where there is none.
pub fn wrap_evident(value: &Value, is_named: bool) -> Option<Value> {
    match value {
        Value::String(text) if is_named && !is_switch(text) || is_secret_text(text) => {
            Some(Secret::found(value))
        }
        Value::String(text) => redact(value, text, inline_secrets(text)),
        Value::Document(_) if is_named => Some(Secret::found(value)),
        Value::Document(document) => {
            let in_comment =
                || document.format != Format::Json && !inline_secrets(&document.source).is_empty();
            let tree = wrap_evident(document.tree(), false)
                .or_else(|| in_comment().then(|| document.tree().clone()))?;
            Some(document.concealed(tree))
        }
        // A bare number in YAML or JSON can be a PIN. Shorter ones are counts and switches.
        Value::Number(digits) if is_named && digits.len() >= 4 => Some(Secret::found(value)),
        Value::List(_) => {
            value.edit_children(|_, _, item| wrap_evident(item, is_named && !item.is_container()))
        }
        Value::Map(map) => {
            let pair = map.get("value").or(map.get("Value")).and_then(|_| map.as_pair());
            let named_value = pair.filter(|(name, _)| {
                map.get(name).and_then(Value::as_str).is_some_and(names_secret)
            });
            value.edit_children(|key, _, child| {
                let key = key?;
                wrap_member(child, || {
                    named_value.is_some_and(|(_, it)| it == key) || names_secret(key)
                })
            })
        }
        _ => None,
    }
}

pub(super) fn wrap_member(value: &Value, is_named: impl FnOnce() -> bool) -> Option<Value> {
    let may_be_named = !value.is_empty() && !matches!(value, Value::Bool(_) | Value::Map(_));
    wrap_evident(value, may_be_named && is_named())
}

fn is_switch(text: &str) -> bool {
    text.is_empty() || words::is_one_of(text, "true false")
}

fn is_secret_text(text: &str) -> bool {
    is_hash(text) || text.len() > 32 && text.contains("PRIVATE KEY-----")
}

/// The password in a URL, and the value in a `PASSWORD=...` or `token: ...` line.
fn inline_secrets(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for at in memchr::memchr2_iter(b'=', b':', text.as_bytes()) {
        let (head, tail) = (&text[..at], &text[at + 1..]);
        let span = match tail.strip_prefix("//") {
            Some(authority) => url_password(authority).map(|it| it.start + 2..it.end + 2),
            // `:` without a space is the separator of ARNs, images and scopes.
            None if text[at..].starts_with(':') && !tail.starts_with([' ', '"']) => None,
            None => assigned_secret(head, tail),
        };
        spans.extend(span.map(|span| at + 1 + span.start..at + 1 + span.end));
    }
    spans
}

fn url_password(text: &str) -> Option<Range<usize>> {
    let authority = text.split(['/', ' ', '\n', '"']).next()?;
    let (user_info, _) = authority.rsplit_once('@')?;
    let start = user_info.find(':')? + 1;
    (start < user_info.len()).then_some(start..user_info.len())
}

fn assigned_secret(head: &str, tail: &str) -> Option<Range<usize>> {
    const MAX_KEY: usize = 64;
    const MAX_VALUE: usize = 8192;
    let head = head.trim_end_matches([' ', '"', '\'']);
    let is_key = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let key_length = head.bytes().rev().take(MAX_KEY).take_while(is_key).count();
    let (before_key, key) = head.split_at(head.len() - key_length);
    if !names_secret(key) {
        return None;
    }
    let value = tail.trim_start_matches(' ');
    let (value, ends) = match value.as_bytes().first()? {
        b'"' => (&value[1..], &b"\"\n"[..]),
        b'\'' => (&value[1..], &b"'\n"[..]),
        _ if value.len() < tail.len() => (value, &b"\r\n"[..]),
        _ => (value, ends_of_bare_value(before_key)),
    };
    let start = tail.len() - value.len();
    let length = value.bytes().take(MAX_VALUE).position(|byte| ends.contains(&byte));
    let value = &value[..length.unwrap_or(value.len())];
    let is_reference = value.starts_with(['{', '[', '|', '>', '=', '`'])
        || value.starts_with('$') && !is_hash(value);
    (!is_reference && !is_switch(value)).then_some(start..start + value.len())
}

/// A query, a connection string and a command line go on after the value, and an edit there must
/// show. A line of its own is all value.
fn ends_of_bare_value(before_key: &str) -> &'static [u8] {
    match before_key.as_bytes() {
        [.., b'?' | b'&'] => b"& \r\n",
        [.., b';'] => b";\r\n",
        [.., word, b' '] if word.is_ascii_graphic() && !b"-#:".contains(word) => b" \r\n",
        _ => b"\r\n",
    }
}

/// Hides `spans` of a string, and leaves the rest readable. `None` where there are none.
pub(super) fn redact(value: &Value, text: &str, mut spans: Vec<Range<usize>>) -> Option<Value> {
    if spans.is_empty() {
        return None;
    }
    spans.sort_by_key(|span| span.start);
    let (mut redacted, mut end) = (String::new(), 0);
    for span in spans {
        if span.start > end || redacted.is_empty() {
            redacted.push_str(&text[end..span.start]);
            redacted.push_str(PLACEHOLDER);
        }
        end = end.max(span.end);
    }
    redacted.push_str(&text[end..]);
    let cause = if redacted == PLACEHOLDER { Cause::Found } else { Cause::Parts(redacted.into()) };
    Some(Secret::wrap(value, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_name_a_secret() {
        for key in ["password", "api_key", "ApiKey", "clientSecret", "PGPASSWORD", "token_b64"] {
            assert!(names_secret(key), "{key}");
        }
        for key in ["secret_name", "token_ttl", "kms_key", "key", "http_tokens", "proxy_pass"] {
            assert!(!names_secret(key), "{key}");
        }
    }

    #[test]
    fn masks_and_their_lookalikes() {
        for text in ["***", "<sensitive>", "[REDACTED]", "$encrypted$"] {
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

    #[test]
    fn only_the_secret_part_of_a_string_is_hidden() {
        let shown = |text: &str| match wrap_evident(&text.into(), false) {
            Some(Value::Secret(secret)) => secret.redacted().unwrap().to_owned(),
            _ => text.to_owned(),
        };
        assert_eq!(shown("pg://app:hunter2@db/main"), "pg://app:(sensitive)@db/main");
        assert_eq!(shown("A=1\nDB_PASSWORD='x y'\nB=2"), "A=1\nDB_PASSWORD='(sensitive)'\nB=2");
        for (text, expected) in [
            ("db?password=a;b&ssl=true", "db?password=(sensitive)&ssl=true"),
            ("User=a;Password=b c;Encrypt=no", "User=a;Password=(sensitive);Encrypt=no"),
            ("run -token=a&b prod.hcl", "run -token=(sensitive) prod.hcl"),
            ("A=1\nPASSWORD=a&b; c\nB=2", "A=1\nPASSWORD=(sensitive)\nB=2"),
        ] {
            assert_eq!(shown(text), expected);
        }
        for text in ["TOKEN=$(fetch)", "arn:aws:secretsmanager:eu:1:secret:db", "http://a:80/@b"] {
            assert_eq!(shown(text), text);
        }
    }
}
