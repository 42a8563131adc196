//! The short lists that were parsed last. A plan repeats its ports, ranges and actions very often.

use std::cell::RefCell;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::value::Value;
use crate::value::document::Depth;

const SLOTS: usize = 256;
const MAX_BYTES: usize = 512;
/// How much of a list's text chooses its slot. Its end is not known before it is parsed.
const START: usize = 16;

#[derive(Default)]
struct Slot {
    text: String,
    /// What a text parses to depends on how deep it is.
    depth: Depth,
    list: Value,
}

thread_local! {
    static RECENT: RefCell<Vec<Slot>> = RefCell::new((0..SLOTS).map(|_| Slot::default()).collect());
}

/// The list that `rest` starts with, and the length of its text.
pub fn recall(rest: &str, depth: Depth) -> Option<(Value, usize)> {
    RECENT.with_borrow(|slots| {
        let slot = &slots[slot_of(rest)];
        let is_same = slot.depth == depth && !slot.text.is_empty() && rest.starts_with(&slot.text);
        is_same.then(|| (slot.list.clone(), slot.text.len()))
    })
}

/// `rest` starts with the list, whose text has this `length`.
pub fn remember(rest: &str, length: usize, depth: Depth, list: &Value) {
    if length <= MAX_BYTES {
        RECENT.with_borrow_mut(|slots| {
            let slot = &mut slots[slot_of(rest)];
            rest[..length].clone_into(&mut slot.text);
            (slot.depth, slot.list) = (depth, list.clone());
        });
    }
}

fn slot_of(rest: &str) -> usize {
    let start = &rest.as_bytes()[..rest.len().min(START)];
    FixedState::default().hash_one(start) as usize % SLOTS
}
