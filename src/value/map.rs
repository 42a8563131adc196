//! An object, a map or a block: plan JSON does not tell them apart.

use std::rc::Rc;

use super::{Elided, KeyForm, Keys, PerKey, Text, Value};
use crate::names::{Phrase, Role};

/// Entries sorted by key. Flat slices are faster and smaller than a tree at these sizes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Map {
    keys: Keys,
    /// One for each key.
    values: Box<[Value]>,
    elided: Option<Elided>,
    key_form: Option<Rc<KeyForm>>,
}

impl Map {
    pub(super) fn new(keys: Keys, values: Box<[Value]>) -> Self {
        debug_assert_eq!(keys.len(), values.len());
        Self { keys, values, elided: None, key_form: None }
    }

    /// `None` where a key is repeated, since readers of a document differ on which one stands.
    pub fn from_distinct(entries: Vec<(Text, Value)>) -> Option<Self> {
        let count = entries.len();
        Some(Self::from_iter(entries)).filter(|map| map.len() == count)
    }

    pub fn with_key_form(self, form: KeyForm) -> Self {
        Self { key_form: (form != KeyForm::default()).then(|| Rc::new(form)), ..self }
    }

    pub fn key_form(&self) -> Option<&KeyForm> {
        self.key_form.as_deref()
    }

    /// Notes that a text plan hides unchanged parts. Both sides of a block share one `rest`.
    pub fn with_elided(self, rest: Option<Elided>) -> Self {
        Self { elided: rest, ..self }
    }

    pub fn elided(&self) -> Option<&Elided> {
        self.elided.as_ref()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.position(key).map(|index| &self.values[index])
    }

    /// A new key takes time in proportion to the map, so collect a large one.
    pub fn insert(&mut self, key: Text, value: Value) {
        match self.keys.binary_search(&key) {
            Ok(index) => self.values[index] = value,
            Err(_) => *self = self.overlaid(std::iter::once((key, value))),
        }
    }

    /// With other entries, which must be sorted, beside or in place of its own.
    pub fn overlaid(&self, others: impl Iterator<Item = (Text, Value)>) -> Self {
        let capacity = self.len() + others.size_hint().1.unwrap_or(0);
        let (mut keys, mut values) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        let mut copied = 0;
        for (key, value) in others {
            let found = self.keys.binary_search(&key);
            let (Ok(index) | Err(index)) = found;
            keys.extend_from_slice(&self.keys[copied..index]);
            values.extend_from_slice(&self.values[copied..index]);
            keys.push(key);
            values.push(value);
            copied = index + usize::from(found.is_ok());
        }
        keys.extend_from_slice(&self.keys[copied..]);
        values.extend_from_slice(&self.values[copied..]);
        Self {
            keys: Keys::new(keys),
            values: values.into(),
            elided: self.elided.clone(),
            key_form: self.key_form.clone(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> + Clone {
        self.keys.iter().zip(self.values.iter())
    }

    pub fn keys(&self) -> impl Iterator<Item = &Text> {
        self.keys.iter()
    }

    /// Quick to compare and to hash.
    pub fn shared_keys(&self) -> &Keys {
        &self.keys
    }

    /// The words of each key.
    pub fn key_phrases(&self) -> Rc<[Phrase]> {
        thread_local!(static PHRASES: PerKey<Phrase> = PerKey::default());
        PHRASES.with(|phrases| phrases.get_or(&self.keys, Phrase::of))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.values.iter()
    }

    pub(super) fn as_values(&self) -> &[Value] {
        &self.values
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.elided.is_none()
    }

    /// The name and the value of a `{name = ..., value = ...}` pair, however its keys are spelt.
    pub fn as_pair(&self) -> Option<(&Text, &Text)> {
        let value = self.keys().find(|key| Role::PairValue.is_in(key))?;
        let name = self.keys().find(|key| Role::PairName.is_in(key))?;
        Some((name, value))
    }
}

/// Of a repeated key the last value stands, as it does for the engines.
impl FromIterator<(Text, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        let (keys, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        Self::new(Keys::new(keys), values.into())
    }
}
