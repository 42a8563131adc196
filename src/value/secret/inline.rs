//! Secrets that are a part of some text: a URL, a command line, or a file that does not parse.

use std::ops::Range;

use super::signs::{is_hash, is_switch};
use super::{Cause, PLACEHOLDER, Secret};
use crate::names::Alarm;
use crate::value::Value;

const MAX_KEY: usize = 64;
const MAX_USER_INFO: usize = 256;
const MAX_VALUE: usize = 8192;

pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let secret_at = |at: usize| {
        let (skipped, span) = match &bytes[at..] {
            [b'=' | b':', b'/', b'/', ..] => (3, url_password(&text[at + 3..])),
            [b':', b'$', ..] => (1, leading_hash(&text[at + 1..])),
            // `:` without a space is the separator of ARNs, images and scopes.
            [b'=', ..] | [b':', b' ' | b'"', ..] => {
                (1, assigned_secret(&text[..at], &text[at + 1..]))
            }
            [b'>', ..] => (1, element_text(&text[..at], &text[at + 1..])),
            [b'-', b'-', ..] => (0, flag_argument(&text[..at], &text[at..])),
            _ => return None,
        };
        span.map(|span| shifted(span, at + skipped))
    };
    (0..bytes.len()).filter_map(secret_at).collect()
}

fn shifted(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}

/// `--password text`
fn flag_argument(head: &str, text: &str) -> Option<Range<usize>> {
    (head.is_empty() || head.ends_with([' ', '\n'])).then_some(())?;
    let flag = &text[up_to(text, b" \n")];
    let argument =
        text[flag.len()..].strip_prefix(' ').filter(|it| !it.starts_with(['-', '\\']))?;
    let span = is_secret_flag(flag).then(|| literal(argument, b" \r\n"))??;
    Some(shifted(span, flag.len() + 1))
}

/// `--password`, but not a switch such as `--no-password`.
pub fn is_secret_flag(word: &str) -> bool {
    word.strip_prefix("--")
        .is_some_and(|name| name.bytes().all(is_key_byte) && Alarm::SecretFlag.is_in(name))
}

fn is_key_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// The text before the key that `head` ends in, and that key.
fn split_key(head: &str) -> (&str, &str) {
    let length = head.bytes().rev().take(MAX_KEY).take_while(|byte| is_key_byte(*byte)).count();
    head.split_at(head.len() - length)
}

fn up_to(text: &str, ends: &[u8]) -> Range<usize> {
    0..text.bytes().take(MAX_VALUE).position(|byte| ends.contains(&byte)).unwrap_or(text.len())
}

/// As in `user:$6$salt$digest`.
fn leading_hash(text: &str) -> Option<Range<usize>> {
    Some(up_to(text, b" :\"'\r\n")).filter(|word| is_hash(&text[word.clone()]))
}

fn url_password(text: &str) -> Option<Range<usize>> {
    let authority = text.split(['/', ' ', '\n', '"']).next()?;
    let start = authority.find(':')? + 1;
    let end = authority.rfind('@').or_else(|| {
        let is_host_and_port = authority.starts_with('[') || is_port(&authority[start..]);
        (!is_host_and_port).then(|| end_of_unescaped_password(text))?
    })?;
    (start < end).then_some(start..end)
}

/// A number, which a list or options may follow, or a template for one.
fn is_port(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.is_empty() || rest.starts_with([',', ';', '?', '#', '$', '{', '%', '<'])
}

/// A generated password is often put in a URL with its `/` as it is.
fn end_of_unescaped_password(text: &str) -> Option<usize> {
    let word = text.bytes().take(MAX_USER_INFO).take_while(|byte| !b" \n\"".contains(byte));
    word.enumerate().filter(|(_, byte)| *byte == b'@').map(|(at, _)| at).last()
}

/// `<password>text</password>`
fn element_text(head: &str, tail: &str) -> Option<Range<usize>> {
    let (before_key, key) = split_key(head);
    let is_leaf = || tail[up_to(tail, b"<").end..].starts_with("</");
    (before_key.ends_with('<') && Alarm::Secret.is_in(key) && is_leaf())
        .then(|| literal(tail, b"<"))?
}

/// `PASSWORD=text` or `token: text`.
fn assigned_secret(head: &str, tail: &str) -> Option<Range<usize>> {
    let (before_key, key) = split_key(head.trim_end_matches([' ', '"', '\'']));
    let is_signature = before_key.ends_with(['?', '&']) && Alarm::Signature.is_in(key);
    if !(Alarm::Secret.is_in(key)
        || is_signature
        || key == "value" && follows_secret_name(before_key))
    {
        return None;
    }
    let value = tail.trim_start_matches(' ');
    let start = tail.len() - value.len();
    let span = match start {
        0 => literal(value, ends_of_bare_value(before_key)),
        _ if value.starts_with(['|', '>']) => block_scalar(before_key, value),
        _ => literal(value, b"\r\n"),
    }?;
    Some(shifted(span, start))
}

/// Whether the line above is such as `- name: DB_PASSWORD`.
fn follows_secret_name(before_key: &str) -> bool {
    let (before_name, name) = split_key(before_key.trim_end().trim_end_matches(['"', '\'']));
    before_name.trim_end_matches([' ', '"', '\'']).ends_with("name:") && Alarm::Secret.is_in(name)
}

/// The lines below YAML's `|` that are indented further than its key.
fn block_scalar(before_key: &str, value: &str) -> Option<Range<usize>> {
    let indent = before_key.bytes().rev().take_while(|byte| b" -".contains(byte)).count();
    let start = up_to(value, b"\n").end + 1;
    let is_inside = |line: &&str| line.bytes().take(indent + 1).all(|it| it.is_ascii_whitespace());
    let lines = value.get(start..)?.split_inclusive('\n').take_while(is_inside);
    let block = &value[start..start + lines.map(str::len).sum::<usize>()];
    let (blank, text) = (block.len() - block.trim_start().len(), block.trim());
    (!text.is_empty()).then_some(start + blank..start + blank + text.len())
}

/// The value that `text` starts with, unless it only refers to one. Unquoted, it stops at `ends`.
fn literal(text: &str, ends: &[u8]) -> Option<Range<usize>> {
    let (start, ends) = match text.as_bytes().first()? {
        b'"' => (1, &b"\"\n"[..]),
        b'\'' => (1, &b"'\n"[..]),
        _ => (0, ends),
    };
    let value = &text[start..][up_to(&text[start..], ends)];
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
pub fn redact(value: &Value, text: &str, mut spans: Vec<Range<usize>>) -> Option<Value> {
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
    use super::super::signs::wrap_evident;
    use super::*;
    use crate::value::sample;

    #[test]
    fn only_the_secret_part_of_a_string_is_hidden() {
        let shown = |text: &str| match wrap_evident(&text.into(), false) {
            Some(Value::Secret(secret)) => secret.redacted().unwrap().to_owned(),
            _ => text.to_owned(),
        };
        assert_eq!(shown("pg://app:hunter2@db/main"), "pg://app:(sensitive)@db/main");
        assert_eq!(shown("A=1\nDB_PASSWORD='x y'\nB=2"), "A=1\nDB_PASSWORD='(sensitive)'\nB=2");
        for (text, expected) in [
            ("pg://app:aB/c@d+e=@db:5432/main", "pg://app:(sensitive)@db:5432/main"),
            ("s3://AKID:9x/y/z@bucket/a b@c", "s3://AKID:(sensitive)@bucket/a b@c"),
            ("db?password=a;b&ssl=true", "db?password=(sensitive)&ssl=true"),
            ("User=a;Password=b c;Encrypt=no", "User=a;Password=(sensitive);Encrypt=no"),
            ("run -token=a&b prod.hcl", "run -token=(sensitive) prod.hcl"),
            ("a.zip?sp=r&sig=a%2Fb&se=1", "a.zip?sp=r&sig=(sensitive)&se=1"),
            ("mysql --password abc -h db", "mysql --password (sensitive) -h db"),
            ("<a><password>b c</password></a>", "<a><password>(sensitive)</password></a>"),
            ("root:$6$salt$Vb7nR4tYw1:0", "root:(sensitive):0"),
            ("- name: DB_PASSWORD\n  value: a\n", "- name: DB_PASSWORD\n  value: (sensitive)\n"),
            ("  token: |\n    a\n    b\n  c: d", "  token: |\n    (sensitive)\n  c: d"),
            ("A=1\nPASSWORD=a&b; c\nB=2", "A=1\nPASSWORD=(sensitive)\nB=2"),
        ] {
            assert_eq!(shown(text), expected);
        }
        for text in [
            "TOKEN=$(fetch)",
            "arn:aws:secretsmanager:eu:1:secret:db",
            "http://a:80/@b",
            "http://a:${port}/@b",
            "http://[::1]/@b",
            "kafka://a:9092,b:9092/c@d",
            "file://C:/users/a@b",
            "ssh://git@host:org/repo@v1",
            "run --ask-pass site.yml",
            "<secret>\n<id>1</id></secret>",
        ] {
            assert_eq!(shown(text), text);
        }
    }

    #[test]
    fn a_flag_or_a_name_reaches_the_value_beside_it() {
        let holds_secret = |source| wrap_evident(&sample(source), false).is_some();
        assert!(holds_secret(r#"["--password","abc"]"#));
        assert!(holds_secret(r#"{"password":{"value":"abc"}}"#));
        assert!(!holds_secret(r#"["--password","--verbose"]"#));
        assert!(!holds_secret(r#"{"secret":{"name":"db"}}"#));
    }
}
