//! Tells the objects that neither hold a secret nor seem to, which are nearly all of them.

use std::rc::Rc;

use foldhash::HashMap;

use super::place::{Place, Siblings};
use super::{evident, mask};
use crate::value::{Map, Value};

/// An object shares attributes with the one before it, and drift shares whole objects, so each of
/// those is searched once.
#[derive(Default)]
pub struct Plain {
    /// The answer for each object, by its address. Each is kept alive, so that no other can take
    /// its place.
    known: HashMap<*const Map, (Place, Rc<Map>, bool)>,
    /// The object that was searched last, and which of its attributes were plain.
    last: (Siblings, Rc<Map>, Vec<bool>),
}

impl Plain {
    /// Keeps the answer, for objects that are asked about again.
    pub fn are_both(&mut self, before: &Value, after: &Value, place: Place) -> bool {
        [before, after].into_iter().all(|object| {
            let Value::Map(map) = object else { return is_plain(object, place) };
            if let Some((known, _, is_plain)) = self.known.get(&Rc::as_ptr(map))
                && *known == place
            {
                return *is_plain;
            }
            let is_plain = self.is(object, place);
            self.known.insert(Rc::as_ptr(map), (place, map.clone(), is_plain));
            is_plain
        })
    }

    pub fn is(&mut self, object: &Value, place: Place) -> bool {
        let Value::Map(map) = object else { return is_plain(object, place) };
        let siblings = Siblings::of(map, place);
        let (last_siblings, last, last_answers) = &std::mem::take(&mut self.last);
        let mut others =
            last.iter().zip(last_answers).filter(|_| *last_siblings == siblings).peekable();
        let answers: Vec<bool> = map
            .iter()
            .map(|(key, value)| {
                let mut twin = others.next_if(|((known, _), _)| *known == key);
                if twin.is_none() {
                    while others.next_if(|((known, _), _)| *known < key).is_some() {}
                    twin = others.next_if(|((known, _), _)| *known == key);
                }
                match twin {
                    Some(((_, twin), answer)) if twin.is_shallowly_equal(value) => *answer,
                    _ => is_plain(value, siblings.place_of(key)),
                }
            })
            .collect();
        let is_plain = answers.iter().all(|answer| *answer);
        self.last = (siblings, map.clone(), answers);
        is_plain
    }
}

pub(super) fn is_plain(value: &Value, place: Place) -> bool {
    !value.any(&mask::is_secret_or_mask) && evident::wrap(value, place).is_none()
}
