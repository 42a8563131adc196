//! Finds unmarked copies of known secrets, which providers make freely.

use std::cell::RefCell;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anyhow::Context;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use foldhash::{HashMap, HashSet};

use super::{Cause, Secret, inline, signs};
use crate::names::words;
use crate::value::{Map, Text, Value};

/// A shorter secret is looked for only in its own resource: `on` or `443` would hide half a plan.
const MIN_LENGTH: usize = 4;
/// A shorter one must stand as a word of its own.
const MIN_EMBEDDED: usize = 8;
/// A shorter line does not give away that its text is a copy.
const MIN_LINE: usize = 12;
/// A longer one is looked for by a piece of this size, which keeps the search small.
const MAX_PATTERN: usize = 96;

/// The secrets of one resource, or of a whole plan.
#[derive(Default)]
pub struct Known {
    values: HashSet<Value>,
    patterns: HashMap<Text, Extent>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Whole,
    /// A whole secret that is too unusual to be a name by chance.
    Token,
    Piece,
}

/// How sure it is that a string is itself the secret, and not a setting beside one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Marked,
    Suspected,
}

impl Known {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Learns every secret in `value`.
    pub fn learn(&mut self, value: &Value) {
        match value {
            Value::Secret(secret) => match secret.0.cause {
                Cause::Marked => self.learn_all(value, Standing::Marked),
                Cause::Found => self.learn_all(value, Standing::Suspected),
                Cause::Parts(_) => {}
            },
            Value::Document(document) => self.learn(document.tree()),
            _ => value.children().for_each(|child| self.learn(child)),
        }
    }

    /// Takes over what is worth looking for outside the resource that `other` came from.
    pub fn extend(&mut self, other: &Known) {
        self.patterns.extend(other.patterns.iter().map(|(text, extent)| (text.clone(), *extent)));
        let documents = other.values.iter().filter(|value| matches!(value, Value::Document(_)));
        self.values.extend(documents.cloned());
    }

    fn learn_all(&mut self, value: &Value, standing: Standing) {
        let value = value.peeled();
        let is_trivial = match value {
            Value::String(text) => signs::is_mask(text) || words::is_one_of(text, "true false"),
            Value::Number(digits) => standing != Standing::Marked && digits.len() < MIN_LENGTH,
            Value::List(_) | Value::Map(_) | Value::Document(_) => value.opened().is_zero(),
            _ => true,
        };
        if is_trivial || value.is_empty() {
            return;
        }
        self.values.insert(value.clone());
        match value {
            Value::String(text) | Value::Number(text) => self.learn_text(text, standing),
            Value::Document(document) => {
                self.learn_text(&document.source, Standing::Suspected);
                self.learn_all(document.tree(), Standing::Suspected);
                if let Some(evident) = signs::wrap_evident(document.tree(), false) {
                    self.learn(&evident);
                }
            }
            _ => {
                let keys = value.as_map().into_iter().flat_map(Map::keys);
                keys.filter(|key| is_token(key)).for_each(|key| self.learn_text(key, standing));
                value.children().for_each(|child| self.learn_all(child, standing));
            }
        }
    }

    fn learn_text(&mut self, text: &str, standing: Standing) {
        let text = text.trim();
        let is_plain_word = text.len() < 16 && text.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_worth_finding = match standing {
            Standing::Marked => text.len() >= MIN_LENGTH,
            Standing::Suspected => text.len() >= MIN_EMBEDDED && !is_plain_word,
        };
        if !is_worth_finding {
            return;
        }
        let line = text.lines().map(str::trim).max_by_key(|line| line.len()).unwrap_or(text);
        if line.len() < text.len() && line.len() >= 32 || text.len() > MAX_PATTERN {
            let whole = if line.len() >= 32 { line } else { text };
            let start = whole.floor_char_boundary(whole.len().saturating_sub(MAX_PATTERN) / 2);
            let piece = &whole[start..whole.floor_char_boundary(start + MAX_PATTERN)];
            self.patterns.extend(escapings(piece).into_iter().map(|it| (it, Extent::Piece)));
            self.patterns.insert(piece.into(), Extent::Piece);
        } else {
            // `indent` leaves each line as it is.
            if standing == Standing::Marked && (MIN_LINE..text.len()).contains(&line.len()) {
                self.patterns.insert(line.into(), Extent::Piece);
            }
            let is_token = standing == Standing::Marked && is_token(text);
            let extent = self.patterns.entry(text.into()).or_insert(Extent::Whole);
            *extent = if is_token { Extent::Token } else { *extent };
            for escaped in escapings(text) {
                self.patterns.entry(escaped).or_insert(Extent::Whole);
            }
        }
        if text.len() >= MIN_EMBEDDED {
            let head = &text.as_bytes()[..text.len().min(MAX_PATTERN) / 3 * 3];
            self.patterns.insert(BASE64_STANDARD_NO_PAD.encode(head).into(), Extent::Piece);
        }
    }
}

/// As JSON holds it, and as the engines' `jsonencode` and `urlencode` write it.
fn escapings(text: &str) -> [Text; 3] {
    let quoted = serde_json::Value::from(text).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let for_html = json.replace('&', "\\u0026").replace('<', "\\u003c").replace('>', "\\u003e");
    let in_query = text.bytes().map(|byte| match byte {
        b' ' => "+".into(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    });
    [json.into(), for_html.into(), in_query.collect::<String>().into()]
}

/// Long, with digits among its letters: not a word that someone would pick for a name.
fn is_token(text: &str) -> bool {
    let mixes = |word: &str| {
        word.len() >= 4
            && word.contains(|c: char| c.is_ascii_digit())
            && word.trim_end_matches(|c: char| c.is_ascii_digit()).contains(char::is_numeric)
            && word.contains(|c: char| c.is_ascii_alphabetic())
    };
    text.len() >= 12 && text.split(|c: char| !c.is_ascii_alphanumeric()).any(mixes)
}

/// A search for all the secrets of a plan at once.
pub struct Copies {
    documents: HashSet<Value>,
    search: AhoCorasick,
    extents: Vec<Extent>,
    /// Hidden keys are numbered, so that different keys stay different.
    aliases: RefCell<HashMap<Text, Text>>,
}

impl Copies {
    pub fn of(known: Known) -> anyhow::Result<Self> {
        let (patterns, extents): (Vec<_>, Vec<_>) = known.patterns.into_iter().unzip();
        let search = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(patterns.iter().map(|pattern| pattern.as_bytes()))
            .context("the plan has too many secrets to search for their copies")?;
        Ok(Self { documents: known.values, search, extents, aliases: RefCell::default() })
    }

    /// Wraps each copy in `value`, at its leaf. `own` are the secrets of the same resource.
    pub fn wrap(&self, value: &Value, own: &Known) -> Option<Value> {
        let is_own = || !own.is_empty() && own.values.contains(value);
        match value {
            Value::String(_) | Value::Number(_) if is_own() => Some(Secret::found(value)),
            Value::String(text) | Value::Number(text) => self.wrap_text(value, text),
            Value::Secret(secret) => self.wrap_text(value, secret.redacted()?),
            Value::Document(_) if is_own() || self.documents.contains(value) => {
                Some(self.wrap_leaves(value))
            }
            Value::Document(document) => {
                if let Some(tree) = self.wrap(document.tree(), own) {
                    return Some(document.concealed(tree));
                }
                let in_text = self.matches(&document.source).count();
                if in_text == 0 || document.holds_secret() {
                    return None;
                }
                // Outside a comment, the tree has it with its escapes undone, or split in parts.
                let comments = document.format.comments(&document.source);
                let in_comments: usize = comments.iter().map(|it| self.matches(it).count()).sum();
                Some(if in_comments < in_text {
                    Secret::found(value)
                } else {
                    document.concealed(document.tree().clone())
                })
            }
            Value::List(_) | Value::Map(_) if is_own() => Some(self.wrap_leaves(value)),
            _ => {
                let wrapped = value.edit_children(|_, _, child| self.wrap(child, own));
                self.rename_keys(wrapped.as_ref().unwrap_or(value)).or(wrapped)
            }
        }
    }

    /// A stand-in for an instance key that holds a secret. An address must stay readable, so the
    /// ids that a marked document merely mentions do not count.
    pub fn instance_alias(&self, name: &str) -> Option<Text> {
        self.matches(name).find(|(_, extent)| *extent != Extent::Whole)?;
        self.alias(name)
    }

    /// A stand-in for a map key that holds a secret.
    pub fn alias(&self, name: &str) -> Option<Text> {
        self.matches(name)
            .find(|(span, extent)| *extent != Extent::Whole || is_token(&name[span.clone()]))?;
        let mut aliases = self.aliases.borrow_mut();
        let fresh = Text::from(format!("(sensitive key {})", aliases.len() + 1));
        Some(aliases.entry(name.into()).or_insert(fresh).clone())
    }

    fn wrap_leaves(&self, value: &Value) -> Value {
        match value {
            Value::Document(document) => document.concealed(self.wrap_leaves(document.tree())),
            Value::List(_) | Value::Map(_) => {
                let wrapped = value.edit_children(|_, _, child| Some(self.wrap_leaves(child)));
                let wrapped = wrapped.unwrap_or_else(|| value.clone());
                self.rename_keys(&wrapped).unwrap_or(wrapped)
            }
            leaf => Secret::found(leaf),
        }
    }

    fn rename_keys(&self, value: &Value) -> Option<Value> {
        let map = value.as_map()?;
        map.keys().find_map(|key| self.alias(key))?;
        let renamed = map
            .iter()
            .map(|(key, child)| (self.alias(key).unwrap_or_else(|| key.clone()), child.clone()));
        Some(renamed.collect::<Map>().with_elided(map.elided().cloned()).into())
    }

    fn wrap_text(&self, value: &Value, text: &str) -> Option<Value> {
        let mut spans = Vec::new();
        for (span, extent) in self.matches(text) {
            if extent == Extent::Piece {
                return Some(Secret::found(value));
            }
            spans.push(span);
        }
        inline::redact(value, text, spans)
    }

    fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, Extent)> + 'a {
        self.search
            .find_overlapping_iter(text)
            .filter(|found| found.len() >= MIN_EMBEDDED || words::stands_alone(text, found.range()))
            .map(|found| (found.range(), self.extents[found.pattern()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_found_as_the_engines_functions_write_it() {
        for (secret, copy) in [
            ("p@ss w&rd", r#"curl -d '{"p":"p@ss w\u0026rd"}'"#),
            ("p@ss w&rd", "https://example.com/?p=p%40ss+w%26rd"),
            ("first-line-of-it\nsecond", "cert\n  first-line-of-it\n  second"),
        ] {
            let mut known = Known::default();
            known.learn(&Secret::marked(&secret.into()));
            let copies = Copies::of(known).unwrap();
            assert!(copies.wrap(&copy.into(), &Known::default()).is_some(), "{copy}");
        }
    }
}
