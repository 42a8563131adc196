//! HCL's strings and identifiers, written and read back.

pub(super) mod body;
pub(super) mod lenient;

use std::fmt::Write;

pub use lenient::comment_spans;

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}

/// Characters that move the cursor, reorder the text around them or cannot be seen.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A string literal that evaluates to exactly `text`.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for (at, c) in text.char_indices() {
        let opens_template = matches!(c, '$' | '%') && text[at + 1..].starts_with('{');
        // Doubling is ambiguous after another such sign: `$$${` does not read back as `$${`.
        let follows_sign = opens_template && text[..at].ends_with(c);
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if follows_sign || is_invisible(c) => _ = write!(quoted, "\\u{:04x}", u32::from(c)),
            _ if opens_template => quoted.extend([c, c]),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}

/// Reads the string literal that `text` starts with, and returns it with what follows.
/// Engines print Go's escapes too. One that is not known stands for itself.
pub fn unquote(text: &str) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut value = String::new();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\', '$', '%'])?);
        value.push_str(plain);
        let (c, length) = match special.as_bytes() {
            [b'"', ..] => return Some((value, &special[1..])),
            [b'$', b'$', b'{', ..] => ('$', 2),
            [b'%', b'%', b'{', ..] => ('%', 2),
            [b'\\', ..] => escape(special).unwrap_or(('\\', 1)),
            _ => (special.chars().next()?, 1),
        };
        value.push(c);
        rest = &special[length..];
    }
}

/// The character that a backslash escape stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: usize| {
        let code = u32::from_str_radix(text.get(2..2 + digits)?, 16).ok()?;
        Some((char::from_u32(code)?, 2 + digits))
    };
    let simple = match text.as_bytes().get(1)? {
        b'x' => return hex(2),
        b'u' => return hex(4),
        b'U' => return hex(8),
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'a' => '\x07',
        b'b' => '\x08',
        b'f' => '\x0c',
        b'v' => '\x0b',
        b'"' => '"',
        b'\\' => '\\',
        _ => return None,
    };
    Some((simple, 2))
}

/// An object key: bare where HCL would not take it for a keyword.
pub fn key(text: &str) -> String {
    let is_keyword = matches!(text, "for" | "null" | "true" | "false");
    if is_identifier(text) && !is_keyword { text.into() } else { quote(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn templates_and_controls_are_escaped() {
        assert_eq!(quote("${a} %{b} $c \"d\"\n\x1b"), r#""$${a} %%{b} $c \"d\"\n\u001b""#);
    }

    #[test]
    fn a_quoted_string_reads_back() {
        for text in ["", "a\\b\"c", "${x}", "$${x}", "%%%{y}", "é\u{202e}\t$"] {
            assert_eq!(unquote(&(quote(text) + "]")), Some((text.to_owned(), "]")));
        }
    }
}
