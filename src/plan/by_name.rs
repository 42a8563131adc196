//! The things of one kind in a plan's configuration, by their names.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::value::Text;

/// A sorted slice. A configuration has thousands of small maps, and trees take thrice the memory.
#[derive(Deserialize)]
#[serde(from = "BTreeMap<Text, T>")]
pub struct ByName<T>(Box<[(Text, T)]>);

impl<T> ByName<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        let index = self.0.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok()?;
        Some(&self.0[index].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &T)> {
        self.0.iter().map(|(name, thing)| (name, thing))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Text> {
        self.iter().map(|(name, _)| name)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|(_, thing)| thing)
    }
}

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<T> From<BTreeMap<Text, T>> for ByName<T> {
    fn from(things: BTreeMap<Text, T>) -> Self {
        Self(things.into_iter().collect())
    }
}
