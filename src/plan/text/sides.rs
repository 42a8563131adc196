//! Builds the old and the new value from lines that show both at once.
//!
//! Whatever has a sign must come out different on its two sides, even where they print alike.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use super::line::PlanSign;
use crate::value::{Elided, Map, Secret, Value};

/// The key under which two maps differ when the engine does not print how.
const NOT_SHOWN: &str = "(not shown)";

/// Something that is not printed, and equals nothing else.
pub fn elided() -> Value {
    Value::Elided(Elided::default())
}

/// A value before and after the change. `None` is a side that it is not on.
#[derive(Clone, Debug, Default)]
pub struct Sides {
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub is_changed: bool,
    /// Some part of it is not printed.
    pub hides: bool,
    /// It is a list, and an unknown number of its elements are not printed.
    pub has_gap: bool,
}

impl Sides {
    pub fn same(value: Value) -> Self {
        Self { before: Some(value.clone()), after: Some(value), ..Self::default() }
    }

    pub fn changed(before: Value, after: Value) -> Self {
        Self { before: Some(before), after: Some(after), is_changed: true, ..Self::default() }
    }

    pub fn hidden() -> Self {
        Self { hides: true, ..Self::same(elided()) }
    }

    pub fn sensitive() -> Self {
        Self { hides: true, ..Self::same(Secret::marked(&elided())) }
    }

    /// One value that becomes sensitive, or ceases to be.
    pub fn remarked(becomes_sensitive: bool) -> Self {
        let value = elided();
        let (plain, marked) = (Secret::found(&value), Secret::marked(&value));
        let (before, after) = if becomes_sensitive { (plain, marked) } else { (marked, plain) };
        Self { hides: true, ..Self::changed(before, after) }
    }

    /// `self -> next`
    pub fn then(self, next: Self) -> Self {
        let is_changed =
            self.before.as_ref().map(content_hash) != next.after.as_ref().map(content_hash);
        Self { after: next.after, is_changed, hides: self.hides || next.hides, ..self }
    }

    /// Applies a line's sign. A value with `~` whose sides print alike is made to differ.
    pub fn signed(self, sign: Option<PlanSign>) -> Self {
        match sign {
            None if self.is_changed => self,
            None => Self { after: self.before.clone(), ..self },
            Some(PlanSign::Add) => Self { before: None, is_changed: true, ..self },
            Some(PlanSign::Remove) => Self { after: None, is_changed: true, ..self },
            Some(_) if self.is_changed => self,
            Some(_) if self.after == Some(Value::Unknown) => {
                Self::changed(elided(), Value::Unknown)
            }
            Some(_) => {
                let is_map = self.before.as_ref().is_some_and(|before| before.as_map().is_some());
                let before = if is_map { self.before.map(set_apart) } else { self.before };
                Self {
                    before,
                    after: self.after.map(set_apart),
                    is_changed: true,
                    hides: true,
                    ..self
                }
            }
        }
    }
}

/// Makes a value differ from any that prints like it.
pub fn set_apart(value: Value) -> Value {
    match value {
        Value::Map(map) => {
            let mut map = Map::clone(&map);
            map.insert(NOT_SHOWN.into(), elided());
            map.into()
        }
        Value::Secret(_) => Secret::marked(&elided()),
        _ => elided(),
    }
}

/// A hash of what a diff compares, which leaves out what a map hides.
pub fn content_hash(value: &Value) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    match value {
        Value::Map(map) => {
            for (key, child) in map.iter() {
                (key, content_hash(child)).hash(&mut hasher);
            }
        }
        Value::List(items) => items.iter().map(content_hash).collect::<Vec<_>>().hash(&mut hasher),
        leaf => leaf.hash(&mut hasher),
    }
    hasher.finish()
}
