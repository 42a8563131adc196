//! A plan has few names and is asked about each very often, so what a name says is worked out once.

use std::cell::RefCell;

use foldhash::HashMap;
use smol_str::SmolStr;

/// A map can have any number of keys that are each seen once. They must not pile up.
const MAX_NAMES: usize = 4096;
const MAX_BYTES: usize = 4096;

pub struct Memo<T>(RefCell<HashMap<SmolStr, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get_or(&self, name: &str, work_out: impl FnOnce() -> T) -> T {
        if name.len() > MAX_BYTES {
            return work_out();
        }
        if let Some(known) = self.0.borrow().get(name) {
            return known.clone();
        }
        let answer = work_out();
        let mut known = self.0.borrow_mut();
        if known.len() == MAX_NAMES {
            known.clear();
        }
        known.insert(name.into(), answer.clone());
        answer
    }
}

/// A memo for each variant of an enum of questions.
pub type Answers = [Memo<bool>; 32];
