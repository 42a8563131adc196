//! Finds unmarked copies of known secrets, which providers make freely.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::certainty::Certainty;
use super::encodings;
use super::known::{KnownSecrets, OwnSecrets};
use super::needles::Needles;
use super::place::Place;
use super::shape::{Shape, random_runs};
use crate::names::words;
use crate::value::{Document, Map, Secret, Text, Value};

/// A shorter secret must stand as a word of its own.
const MIN_EMBEDDED: usize = 8;
/// A longer one is looked for by a piece of this size.
const MAX_NEEDLE: usize = 10;
/// As much of a secret as is looked for in base64.
const MAX_ENCODED: usize = 48;

/// A search for all the secrets of a review at once.
pub struct Copies {
    search: Needles,
    patterns: Vec<Pattern>,
    /// `None` once it has been seen to be no secret.
    certainties: Vec<Option<Certainty>>,
    /// Hidden keys are numbered, so that different keys stay different.
    aliases: RefCell<HashMap<Text, Text>>,
}

/// Starts the stand-in for a key that holds a secret.
const ALIAS: &str = "(sensitive key ";

pub fn has_alias(name: &str) -> bool {
    name.contains(ALIAS)
}

/// One form of one secret.
struct Pattern {
    secret: usize,
    form: Form,
    text: Text,
    /// The part of `text` that is searched for.
    needle: Range<usize>,
}

#[derive(Clone, Copy)]
enum Form {
    Text,
    /// Somewhere inside a word of base64.
    Base64,
}

/// Up to `length` bytes of `text`, from where it is least like other secrets.
fn telling_part(text: &str, length: usize) -> Range<usize> {
    let random =
        random_runs(text).last().and_then(|run| text.rfind(run).map(|start| start + run.len()));
    let end = random.unwrap_or(text.len()).max(length).min(text.len());
    text.floor_char_boundary(end.saturating_sub(length))..text.ceil_char_boundary(end)
}

fn forms(secret: &str) -> Vec<(Form, String)> {
    let mut texts = encodings::escapings(secret);
    texts.push(secret.into());
    texts.sort();
    texts.dedup();
    let mut cores: Vec<_> =
        encodings::base64_cores(&secret[telling_part(secret, MAX_ENCODED)]).collect();
    cores.dedup();
    cores.retain(|core| core.len() >= MIN_EMBEDDED);
    let texts = texts.into_iter().map(|text| (Form::Text, text));
    texts.chain(cores.into_iter().map(|core| (Form::Base64, core))).collect()
}

impl Copies {
    pub fn of(known: KnownSecrets) -> Self {
        let (mut patterns, mut certainties) = (Vec::new(), Vec::new());
        for (secret, (text, certainty)) in known.0.into_iter().enumerate() {
            for (form, text) in forms(&text) {
                let needle = telling_part(&text, MAX_NEEDLE);
                patterns.push(Pattern { secret, form, text: text.into(), needle });
            }
            certainties.push(Some(certainty));
        }
        let needles = patterns.iter().map(|pattern| &pattern.text[pattern.needle.clone()]);
        Self { search: Needles::new(needles), patterns, certainties, aliases: RefCell::default() }
    }

    pub fn has_doubts(&self) -> bool {
        self.certainties.iter().flatten().any(|certainty| *certainty < Certainty::Sure)
    }

    /// Gives up each doubtful secret that `value` shows to be a name or an id.
    pub fn clear_names_in(&mut self, value: &Value, place: Place) {
        match value {
            Value::String(text) | Value::Number(text) if !self.search.find(text).is_empty() => {
                let shape = Shape::of(text);
                let is_one_name = shape == Shape::Locator
                    || !text.contains(|c: char| c.is_whitespace() || ":=".contains(c));
                let is_reference = shape == Shape::Reference && !text.contains("://");
                if is_reference || is_one_name && place.is_label() {
                    self.clear_label(text);
                } else if is_one_name && place.is_innocent() {
                    self.clear(text, Certainty::UnlessUsedAsName);
                }
            }
            Value::Document(document) => self.clear_names_in(document.tree(), place.in_document()),
            _ => {
                for (place, child) in place.children(value) {
                    self.clear_names_in(child, place);
                }
            }
        }
    }

    /// For an id or an address, which must stay readable.
    pub fn clear_label(&mut self, text: &str) {
        self.clear(text, Certainty::UnlessLabel);
    }

    fn clear(&mut self, text: &str, up_to: Certainty) {
        let found: Vec<usize> = self.matches(text).map(|(secret, _)| secret).collect();
        for secret in found {
            self.certainties[secret].take_if(|certainty| *certainty <= up_to);
        }
    }

    /// Wraps each copy in `value`, at its leaf.
    pub fn wrap(&self, value: &Value, place: Place, own: &OwnSecrets) -> Option<Value> {
        self.wrap_member("", value, place, own)
    }

    fn wrap_member(
        &self,
        key: &str,
        value: &Value,
        place: Place,
        own: &OwnSecrets,
    ) -> Option<Value> {
        if value.is_wholly_secret() {
            return None;
        }
        let is_own = |text: &str| {
            place.is_in_payload && !place.is_label() && own.values.contains(text)
                || !own.opposites.is_empty() && own.opposites.contains(&(key.into(), text.into()))
        };
        match (value, value.exposed_text()) {
            (_, Some(text)) if is_own(text) => Some(Secret::found(value)),
            (Value::Document(document), source) => {
                let tree = self.wrap_member(key, document.tree(), place.in_document(), own);
                self.wrap_document(value, document, source.unwrap_or_default(), tree)
            }
            (_, Some(text)) => {
                Secret::in_parts(value, self.matches(text).map(|(_, span)| span).collect())
            }
            (_, None) => {
                let wrapped = place.edit_children(value, |place, inner, child| {
                    self.wrap_member(inner.unwrap_or(key), child, place, own)
                });
                self.rename_keys(wrapped.as_ref().unwrap_or(value)).or(wrapped)
            }
        }
    }

    /// `tree` is the document's own with its copies wrapped, if it has any.
    fn wrap_document(
        &self,
        value: &Value,
        document: &Document,
        source: &str,
        tree: Option<Value>,
    ) -> Option<Value> {
        let mut in_text = self.matches(source).map(|(secret, _)| secret).peekable();
        if in_text.peek().is_none() {
            return tree.map(|tree| document.concealed(tree));
        }
        // Outside a comment, the tree may have it with its escapes undone, or split in parts.
        let mut accounted = HashSet::default();
        for comment in document.format.comments(source) {
            accounted.extend(self.matches(comment).map(|(secret, _)| secret));
        }
        self.collect_matches(document.tree(), &mut accounted);
        Some(if in_text.all(|secret| accounted.contains(&secret)) {
            document.concealed(tree.unwrap_or_else(|| document.tree().clone()))
        } else {
            Secret::found(value)
        })
    }

    /// The secrets in any key or leaf, hidden or not.
    fn collect_matches(&self, value: &Value, secrets: &mut HashSet<usize>) {
        let keys = value.exposed().as_map().into_iter().flat_map(Map::keys).map(Text::as_str);
        for text in keys.chain(value.exposed_text()) {
            secrets.extend(self.matches(text).map(|(secret, _)| secret));
        }
        for child in value.exposed().children() {
            self.collect_matches(child, secrets);
        }
    }

    /// A stand-in for a map key or an instance key that holds a secret.
    pub fn alias(&self, name: &str) -> Option<Text> {
        self.matches(name)
            .find(|(secret, _)| self.certainties[*secret] == Some(Certainty::Sure))?;
        let mut aliases = self.aliases.borrow_mut();
        let fresh = Text::from(format!("{ALIAS}{})", aliases.len() + 1));
        Some(aliases.entry(name.into()).or_insert(fresh).clone())
    }

    fn rename_keys(&self, value: &Value) -> Option<Value> {
        let map = value.as_map()?;
        map.keys().find_map(|key| self.alias(key))?;
        let renamed = map
            .iter()
            .map(|(key, child)| (self.alias(key).unwrap_or_else(|| key.clone()), child.clone()));
        Some(renamed.collect::<Map>().with_elided(map.elided().cloned()).into())
    }

    /// Each copy in `text`: which secret it is, and where.
    fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, Range<usize>)> + 'a {
        let mut last_word = 0..0;
        self.search.find(text).into_iter().filter_map(move |(pattern, needle_start)| {
            let pattern = &self.patterns[pattern];
            self.certainties[pattern.secret]?;
            let start = needle_start.checked_sub(pattern.needle.start)?;
            let span = start..start + pattern.text.len();
            if text.get(span.clone()) != Some(&pattern.text) {
                return None;
            }
            let span = match pattern.form {
                Form::Text
                    if span.len() < MIN_EMBEDDED && !words::stands_alone(text, span.clone()) =>
                {
                    return None;
                }
                Form::Text => span,
                Form::Base64 => {
                    if !last_word.contains(&span.start) {
                        last_word = encodings::base64_word_around(text, span);
                    }
                    last_word.clone()
                }
            };
            Some((pattern.secret, span))
        })
    }
}
