//! An object, a map or a block: plan JSON does not tell them apart.

use std::rc::Rc;

use super::{Elided, KeyForm, Text, Value};
use crate::names::Role;

/// Entries sorted by key. A flat vector is faster and smaller than a tree at these sizes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Map {
    entries: Vec<(Text, Value)>,
    elided: Option<Elided>,
    key_form: Option<Rc<KeyForm>>,
}

impl Map {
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
        // Most keys differ in length, so in a small map a scan compares fewer bytes than a search.
        if self.entries.len() <= 64 {
            return self.iter().find(|(known, _)| known.as_str() == key).map(|(_, value)| value);
        }
        self.position(key).ok().map(|index| &self.entries[index].1)
    }

    pub fn insert(&mut self, key: Text, value: Value) {
        match self.position(&key) {
            Ok(index) => self.entries[index].1 = value,
            Err(index) => self.entries.insert(index, (key, value)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> + Clone {
        self.entries.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Text> {
        self.entries.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.entries.iter().map(|(_, value)| value)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.elided.is_none()
    }

    /// The name and the value of a `{name = ..., value = ...}` pair, however its keys are spelt.
    pub fn as_pair(&self) -> Option<(&Text, &Text)> {
        let name = self.keys().find(|key| Role::PairName.is_in(key))?;
        let value = self.keys().find(|key| Role::PairValue.is_in(key))?;
        Some((name, value))
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by(|(known, _)| known.as_str().cmp(key))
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
        entries.shrink_to_fit();
        Self { entries, ..Self::default() }
    }
}
