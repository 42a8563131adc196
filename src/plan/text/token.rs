//! The parts of a line that do not nest. Each function gives what it read, and what follows.

use super::line::PlanLine;
use crate::value::{Text, Value, hcl};

pub const UNKNOWN: &str = "(known after apply)";
/// What a CI prints for a secret. Each line of a secret is masked, so one in JSON masks every brace.
pub const MASK: &str = "***";

/// A string as Go quotes it. Unlike in HCL, `$${` stands for itself.
pub fn quoted(text: &str) -> Option<(String, &str)> {
    let mut is_escaped = false;
    let length = text.strip_prefix('"')?.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })?;
    let (literal, rest) = text.split_at(length + 2);
    if !literal.contains('\\') {
        return Some((literal[1..=length].into(), rest));
    }
    let (value, _) = hcl::unquote(&literal.replace("${", "\\x24{").replace("%{", "\\x25{"))?;
    Some((value, rest))
}

pub fn scalar(text: &str) -> Option<(Value, &str)> {
    if let Some((string, rest)) = quoted(text) {
        return Some((Value::string(&string), rest));
    }
    if let Some(rest) = text.strip_prefix(UNKNOWN) {
        return Some((Value::Unknown, rest));
    }
    let ends = [text.find([' ', ',', ')', '#']), text.find("->")];
    let (word, rest) = text.split_at(ends.into_iter().flatten().min().unwrap_or(text.len()));
    let is_number = || word.ends_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok();
    let value = match word {
        "null" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        _ if is_number() => Value::Number(word.into()),
        _ => return None,
    };
    Some((value, rest))
}

/// `(sensitive value)`, or another stand-in for a value that the engine will not print.
pub fn withheld(text: &str) -> Option<&str> {
    after_brackets(text, "(sensitive").or_else(|| after_brackets(text, "(ephemeral"))
}

/// `(write-only attribute)`
pub fn write_only(text: &str) -> Option<&str> {
    after_brackets(text, "(write-only")
}

/// After "# whitespace changes", the engine goes on with "force replacement".
pub fn forces_replacement(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['#', ' ']);
    text.strip_prefix("forces replacement").or(text.strip_prefix("force replacement"))
}

fn after_brackets<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    text.strip_prefix(opening)?.split_once(')').map(|(_, rest)| rest)
}

/// How a line inside braces starts.
#[derive(Debug, PartialEq, Eq)]
pub enum MemberName {
    Attribute(Text),
    /// The engine always quotes the keys of a map.
    Key(Text),
    Block(Text),
    LabelledBlock(Text, Text),
}

pub fn name(text: &str) -> Option<(MemberName, &str)> {
    let (word, rest) = match quoted(text) {
        Some((key, rest)) => (Text::from(key), rest),
        None => text.split_once(' ').map(|(word, rest)| (word.into(), rest))?,
    };
    let rest = rest.trim_start();
    if let Some(value) = rest.strip_prefix("= ") {
        let name =
            if text.starts_with('"') { MemberName::Key(word) } else { MemberName::Attribute(word) };
        return Some((name, value.trim_start()));
    }
    let (name, rest) = match quoted(rest) {
        _ if !hcl::is_identifier(&word) => return None,
        Some((label, rest)) => (MemberName::LabelledBlock(word, label.into()), rest.trim_start()),
        None => (MemberName::Block(word), rest),
    };
    ["{", MASK, UNKNOWN].iter().any(|start| rest.starts_with(start)).then_some((name, rest))
}

/// What a comment inside a resource says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comment {
    Hidden(usize),
    HiddenBlocks,
    SensitiveBlock,
    BecomesSensitive,
    CeasesToBeSensitive,
    ValueIsUnchanged,
    /// The second line of another.
    Continuation,
}

impl Comment {
    /// Rendered Markdown drops the `#`.
    pub fn of(line: &PlanLine) -> Option<Self> {
        Self::parse(line.comment().unwrap_or(line.body))
    }

    pub fn parse(text: &str) -> Option<Self> {
        if let Some((count, noun)) =
            text.strip_prefix('(').and_then(|inside| inside.split_once(' '))
            && noun.starts_with("unchanged ")
            && noun.ends_with(" hidden)")
        {
            let count = count.parse().ok()?;
            return Some(if noun.contains("block") {
                Self::HiddenBlocks
            } else {
                Self::Hidden(count)
            });
        }
        let endings = [
            ("in this block is (or was) sensitive,", Self::SensitiveBlock),
            ("so its contents will not be displayed.", Self::Continuation),
            ("will be marked as sensitive and will not", Self::BecomesSensitive),
            ("will be marked as sensitive and will", Self::BecomesSensitive),
            ("will no longer be marked as sensitive", Self::CeasesToBeSensitive),
            ("after applying this change. The value is unchanged.", Self::ValueIsUnchanged),
            ("after applying this change.", Self::Continuation),
            ("after applying this change", Self::Continuation),
        ];
        endings.into_iter().find(|(ending, _)| text.ends_with(ending)).map(|(_, comment)| comment)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_ends_at_its_own_quote() {
        let read = quoted(r#""a\" -> \"$${b}\\" -> null"#);
        assert_eq!(read, Some((r#"a" -> "$${b}\"#.into(), " -> null")));
        assert_eq!(quoted(r#""cut \""#), None);
    }

    #[test]
    fn a_number_keeps_its_digits() {
        let digits = "-18446744073709551617";
        assert_eq!(scalar(digits), Some((Value::Number(digits.into()), "")));
        assert_eq!(scalar("inf"), None);
        assert_eq!(scalar("10.0.0.1"), None);
    }

    #[test]
    fn names_tell_attributes_keys_and_blocks_apart() {
        assert_eq!(name("a   = 1"), Some((MemberName::Attribute("a".into()), "1")));
        assert_eq!(name(r#""a = b" = {"#), Some((MemberName::Key("a = b".into()), "{")));
        assert_eq!(name("a {}"), Some((MemberName::Block("a".into()), "{}")));
        assert_eq!(
            name(r#"a "b" {"#),
            Some((MemberName::LabelledBlock("a".into(), "b".into()), "{"))
        );
        assert_eq!(name("some prose"), None);
    }
}
