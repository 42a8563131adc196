//! Strings that hold JSON, YAML, HCL or base64 text.

use std::fmt;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Elided, Format, Text, Value, hcl, json, yaml};

/// The deepest nesting of lists and maps, documents included.
pub const MAX_DEPTH: usize = 128;
/// Documents inside documents, and the size of one. Past either, a string stays a string.
const MAX_LAYERS: usize = 4;
const MAX_BYTES: usize = 16 << 20;

/// A string's exact text, and the tree that it parses to.
pub struct Document {
    pub format: Format,
    tree: Value,
    pub(super) source: Text,
    /// Stands for the text where a text plan prints only the tree. `source` is then empty.
    pub(super) elided: Option<Elided>,
    holds_secret: bool,
}

impl Document {
    /// JSON that is known only by its tree. It equals only its own clones.
    pub fn without_text(tree: Value) -> Value {
        Value::Document(Rc::new(Self {
            format: Format::Json,
            tree,
            source: Text::default(),
            elided: Some(Elided::default()),
            holds_secret: false,
        }))
    }

    pub fn tree(&self) -> &Value {
        &self.tree
    }

    /// The exact text, unless it is not known or a secret is in it.
    pub fn text(&self) -> Option<&str> {
        (!self.holds_secret && self.elided.is_none()).then_some(&self.source)
    }

    /// Whether it comes from a text plan, which prints only its tree.
    pub fn is_elided(&self) -> bool {
        self.elided.is_some()
    }

    pub fn holds_secret(&self) -> bool {
        self.holds_secret
    }

    /// The same document with the secrets in its tree wrapped, and so with its text withheld.
    pub fn concealed(&self, tree: Value) -> Value {
        let (format, source, elided) = (self.format, self.source.clone(), self.elided.clone());
        Value::Document(Rc::new(Self { format, tree, source, elided, holds_secret: true }))
    }

    /// Whether the two trees mean the same kind of thing.
    pub fn is_comparable(&self, other: &Self) -> bool {
        self.format.is_comparable(other.format)
    }

    /// A comment is not in the tree, yet it can be a directive such as `#cloud-config`.
    pub fn has_same_comments(&self, other: &Self) -> bool {
        let comments = self.format.comments(&self.source);
        let places = |document: &Self| document.format.comment_places(&document.source).join(" ");
        comments == other.format.comments(&other.source)
            && (comments.is_empty() || places(self) == places(other))
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({:?})", self.format, self.tree)
    }
}

/// How far down a parser is, which bounds every later recursion over the value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Depth {
    levels: usize,
    layers: usize,
}

impl Depth {
    pub fn deeper(self) -> Option<Self> {
        (self.levels < MAX_DEPTH).then_some(Self { levels: self.levels + 1, ..self })
    }

    pub fn is_in_document(self) -> bool {
        self.layers > 0
    }
}

/// Anything doubtful stays a string, which is compared byte by byte.
pub fn open(text: &str, depth: Depth) -> Value {
    let parsed = (depth.layers < MAX_LAYERS && text.len() <= MAX_BYTES)
        .then(|| parse(text, Depth { layers: depth.layers + 1, ..depth }))
        .flatten();
    match parsed {
        Some((format, tree)) => Value::Document(Rc::new(Document {
            format,
            tree,
            source: text.into(),
            elided: None,
            holds_secret: false,
        })),
        None => text.into(),
    }
}

fn parse(text: &str, depth: Depth) -> Option<(Format, Value)> {
    if !may_be_document(text) {
        return None;
    }
    let trimmed = text.trim_matches([' ', '\t', '\r', '\n']);
    let as_hcl = || hcl::body::parse(text, depth).map(|tree| (Format::Hcl, tree));
    if trimmed.starts_with(['{', '[']) {
        json::parse_at(trimmed, depth).ok().map(|tree| (Format::Json, tree))
    } else if memchr::memchr(b'\n', text.as_bytes()).is_some() {
        // HCL first: YAML takes `a = "b: c"` for a key and its value.
        as_hcl().or_else(|| yaml::parse(text, depth))
    } else if trimmed.ends_with('}') {
        as_hcl()
    } else {
        decode_base64(text).map(|decoded| (Format::Base64, open(&decoded, depth)))
    }
}

/// A quick look that rules out nearly every string. JSON and HCL on one line end in a bracket.
fn may_be_document(text: &str) -> bool {
    let last = text.bytes().next_back().unwrap_or(0);
    matches!(last, b'}' | b']' | b' ' | b'\t' | b'\r')
        || may_be_base64(text)
        || text.bytes().fold(false, |is_found, byte| is_found | (byte == b'\n'))
}

fn may_be_base64(text: &str) -> bool {
    let in_alphabet = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    text.len() >= 12 && text.len().is_multiple_of(4) && text.bytes().all(in_alphabet)
}

/// Only text with some structure counts, or any id of the right length might pass for base64.
fn decode_base64(text: &str) -> Option<String> {
    if !may_be_base64(text) {
        return None;
    }
    let decoded = String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?;
    let printable = decoded.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    (printable && (decoded.contains('\n') || decoded.starts_with(['{', '[']))).then_some(decoded)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format(text: &str) -> Option<Format> {
        match Value::string(text) {
            Value::Document(document) => Some(document.format),
            _ => None,
        }
    }

    #[test]
    fn opens_what_parses_fully() {
        assert_eq!(format(" {\"a\": 1}\n"), Some(Format::Json));
        assert_eq!(format("a: 1\nb: [2]\n"), Some(Format::Yaml));
        assert_eq!(format("a: 1\n---\nb: 2\n"), Some(Format::YamlStream));
        assert_eq!(format("key \"a\" { policy = \"read\" }"), Some(Format::Hcl));
        assert_eq!(format("eyJwb3J0Ijo4MDgwfQ=="), Some(Format::Base64));
    }

    #[test]
    fn leaves_anything_doubtful_a_string() {
        let too_deep = "[".repeat(200) + &"]".repeat(200);
        for text in [
            r#"{"a": 1, "a": 2}"#,
            r#"{"a": 1} tail"#,
            "a: 1\na: 2\n",
            "a: &x [1]\nb: *x\n",
            "a: !Ref b\n",
            "#!/bin/sh\nexit: 1\n",
            "two lines\nof prose\n",
            "abcdefghijklmnop",
            &too_deep,
        ] {
            assert_eq!(format(text), None, "{text}");
        }
    }
}
