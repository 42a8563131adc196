//! Tells the clean objects: those that neither hold a secret nor seem to, which are nearly all.

use std::rc::Rc;

use foldhash::HashMap;

use super::place::{Place, Siblings};
use super::{evident, mask};
use crate::value::{Keys, Map, Value};

/// In a longer list, an element is compared only with the one at its index.
const MAX_COMPARED: usize = 16;

/// An object is much like an earlier one with its keys, so only what it does not repeat is searched.
#[derive(Default)]
pub struct Screen {
    last_clean: HashMap<Keys, (Rc<Map>, Siblings)>,
}

impl Screen {
    pub fn is_clean(&mut self, object: &Value, place: Place) -> bool {
        let Value::Map(map) = object else { return is_clean(object, place) };
        let siblings = Siblings::of(map, place);
        let answer = match self.last_clean.get(map.shared_keys()) {
            Some((clean, known)) if *known == siblings => are_members_clean(map, clean, siblings),
            _ => is_clean(object, place),
        };
        if answer {
            self.last_clean.insert(map.shared_keys().clone(), (map.clone(), siblings));
        }
        answer
    }
}

pub(super) fn is_clean(value: &Value, place: Place) -> bool {
    !value.any(&mask::is_secret_or_mask) && evident::wrap(value, place).is_none()
}

/// The same answer as [`is_clean`], given another value that is clean in this place.
fn is_clean_beside(value: &Value, clean: &Value, place: Place) -> bool {
    match (value, clean) {
        _ if value.is_shallowly_equal(clean) => true,
        (Value::Map(map), Value::Map(clean)) => {
            let siblings = Siblings::of(map, place);
            if siblings == Siblings::of(clean, place) {
                are_members_clean(map, clean, siblings)
            } else {
                is_clean(value, place)
            }
        }
        (Value::List(items), Value::List(clean)) if !items.iter().any(evident::is_flag) => {
            are_elements_clean(items, clean, place)
        }
        (Value::Document(document), Value::Document(clean)) if document.format.is_all_in_tree() => {
            is_clean_beside(document.tree(), clean.tree(), place.in_document())
        }
        _ => is_clean(value, place),
    }
}

/// Both maps have these `siblings`, so that a key is the same place in each.
fn are_members_clean(map: &Map, clean: &Map, siblings: Siblings) -> bool {
    let is_clean_member = |key: &str, value: &Value, clean: &Value| {
        value.is_shallowly_equal(clean) || is_clean_beside(value, clean, siblings.place_of(key))
    };
    if map.shared_keys() == clean.shared_keys() {
        map.iter()
            .zip(clean.values())
            .all(|((key, value), clean)| is_clean_member(key, value, clean))
    } else {
        map.iter()
            .all(|(key, value)| is_clean_member(key, value, clean.get(key).unwrap_or(&Value::Null)))
    }
}

fn are_elements_clean(items: &[Value], clean: &[Value], place: Place) -> bool {
    let is_repeated = |item: &Value| {
        clean.len() <= MAX_COMPARED && clean.iter().any(|clean| item.is_shallowly_equal(clean))
    };
    items.iter().enumerate().all(|(index, item)| {
        is_repeated(item) || is_clean_beside(item, clean.get(index).unwrap_or(&Value::Null), place)
    })
}
