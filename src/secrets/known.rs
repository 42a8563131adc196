//! Collects the secrets that are worth looking for elsewhere.

use foldhash::{HashMap, HashSet};

use super::certainty::{Certainty, Ground};
use super::place::{Place, Suspicion};
use super::shape::{self, Shape, random_runs};
use super::{encodings, evident, text};
use crate::value::{Map, Text, Value};

/// A shorter random part of a marked text is more often a suffix than a secret.
const MIN_PART: usize = 12;

/// The secrets of a whole review.
#[derive(Default)]
pub struct KnownSecrets(pub(super) HashMap<Text, Certainty>);

/// What is secret within one resource, though it may be too plain to look for in others.
#[derive(Default)]
pub struct OwnSecrets {
    /// What a provider may repeat in an `output` or a `result`.
    pub(super) values: HashSet<Text>,
    /// What stands opposite a mask or a secret, with its key.
    pub(super) opposites: HashSet<(Text, Text)>,
}

impl OwnSecrets {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.opposites.is_empty()
    }
}

impl KnownSecrets {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, other: KnownSecrets) {
        for (text, certainty) in other.0 {
            self.insert(&text, certainty);
        }
    }

    /// Learns from a part of the input that is not shown, and so has not been searched yet.
    pub fn learn_unshown(&mut self, value: &Value, place: Place) {
        let wrapped = evident::wrap(value, place);
        self.learn(wrapped.as_ref().unwrap_or(value), place, &mut OwnSecrets::default());
    }

    /// Learns every secret that is wrapped in `value`.
    pub fn learn(&mut self, value: &Value, place: Place, own: &mut OwnSecrets) {
        match value {
            Value::Secret(secret) if secret.redacted().is_some() => {
                for part in value.exposed_parts() {
                    self.learn_word(part, Ground::Named);
                }
            }
            Value::Secret(_) => {
                let ground = if value.is_marked() { Ground::Marked } else { Ground::Named };
                self.learn_inside(value, place, ground, own);
            }
            Value::Document(document) => self.learn(document.tree(), place.in_document(), own),
            _ => {
                for (place, child) in place.children(value) {
                    self.learn(child, place, own);
                }
            }
        }
    }

    pub fn learn_opposite(&mut self, key: &str, value: &Value, own: &mut OwnSecrets) {
        if let Some(text) = value.exposed_text().filter(|text| !text.is_empty()) {
            own.opposites.insert((key.into(), text.into()));
            self.learn_inside(value, Place::default(), Ground::Marked, own);
        }
    }

    fn learn_inside(&mut self, value: &Value, place: Place, ground: Ground, own: &mut OwnSecrets) {
        match value.exposed() {
            Value::String(text) | Value::Number(text) => {
                if ground > Ground::InDocument && shape::is_secret(text, Suspicion::Secret) {
                    own.values.insert(text.clone());
                }
                self.learn_leaf(text.trim(), place, ground);
            }
            Value::Document(document) => {
                // A script in base64 is as much the value as the string that encodes it.
                let ground =
                    if document.tree().is_container() { Ground::InDocument } else { ground };
                self.learn_inside(document.tree(), place, ground, own);
            }
            container => {
                let keys = container.as_map().into_iter().flat_map(Map::keys);
                for key in keys {
                    self.learn_random_parts(key);
                }
                for (place, child) in place.children(container) {
                    self.learn_inside(child, place, ground, own);
                }
            }
        }
    }

    fn learn_leaf(&mut self, text: &str, place: Place, ground: Ground) {
        let evident = text::secrets(text);
        for part in evident.iter() {
            self.learn_word(&text[part.clone()], Ground::Named);
        }
        let Some(ground) = ground.at(place, text) else { return };
        if Shape::of(text) != Shape::Other {
            return self.learn_word(text, ground);
        }
        // The rest of a copy of a URL or a connection string must show, since it may be what changes.
        let is_secret_whole = if let Some(path) = path_of_url(text) {
            let has_parts = self.learn_random_parts(path) || !evident.is_empty();
            !has_parts && (ground >= Ground::Named || random_runs(path).next().is_some())
        } else if text.contains('\n') {
            self.learn_random_parts(text);
            self.learn_lone_words(text);
            true
        } else {
            self.learn_random_parts(text);
            evident.is_empty() || !text.contains([';', ' ', '@'])
        };
        if is_secret_whole {
            self.learn_word(text, ground);
        }
    }

    /// `indent` leaves each line as it is.
    fn learn_lone_words(&mut self, text: &str) {
        for line in text.lines().map(str::trim) {
            let is_lone_word =
                line.starts_with(char::is_alphanumeric) && !line.contains([' ', '=']);
            if is_lone_word && line.len() >= MIN_PART {
                self.learn_word(line, Ground::Marked);
            }
        }
    }

    /// Also as it was before a URL or a manifest encoded it.
    fn learn_word(&mut self, text: &str, ground: Ground) {
        let Some(certainty) = Certainty::of(text, ground) else { return };
        self.insert(text, certainty);
        for decoded in encodings::decodings(text) {
            // As basic authentication and a registry's login hold it.
            let password = decoded.split_once(':').map(|(_user, password)| password);
            for text in password.into_iter().chain([decoded.trim()]) {
                if let Some(certainty) = Certainty::of(text, ground) {
                    self.insert(text, certainty);
                }
            }
        }
    }

    /// False where it has none.
    fn learn_random_parts(&mut self, text: &str) -> bool {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_+-.".contains(c));
        let mut has_any = false;
        for word in words.filter(|word| word.len() >= MIN_PART) {
            let certainty = match Shape::of(word) {
                Shape::Id => Certainty::UnlessLabel,
                Shape::Other if shape::looks_generated(word) => Certainty::Sure,
                _ => continue,
            };
            self.insert(word, certainty);
            has_any = true;
        }
        has_any
    }

    fn insert(&mut self, text: &str, certainty: Certainty) {
        let known = self.0.entry(text.into()).or_insert(certainty);
        *known = certainty.max(*known);
    }
}

/// With its query. A random host name is no secret.
fn path_of_url(text: &str) -> Option<&str> {
    let (_scheme, rest) = text.split_once("://").filter(|_| !text.contains(char::is_whitespace))?;
    Some(rest.split_once(['/', '?']).map_or("", |(_host, path)| path))
}
