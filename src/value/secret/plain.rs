//! Tells the objects that neither hold a secret nor seem to, which are nearly all of them.

use std::rc::Rc;

use foldhash::HashMap;

use super::signs;
use crate::names::Alarm;
use crate::value::{Map, Value};

/// An object shares attributes with the one before it, and drift shares whole objects, so each of
/// those is searched once.
#[derive(Default)]
pub struct Plain {
    /// By address. Each is kept alive, so that no other can take its place.
    known: HashMap<*const Map, Rc<Map>>,
    last: Rc<Map>,
}

impl Plain {
    pub fn are_both(&mut self, before: &Value, after: &Value) -> bool {
        self.is(before) && self.is(after)
    }

    fn is(&mut self, object: &Value) -> bool {
        let Value::Map(map) = object else { return is_plain(object) };
        if !self.known.contains_key(&Rc::as_ptr(map)) {
            // In a name/value pair, one attribute can make a secret of another.
            let may_be_pair = map.get("value").or(map.get("Value")).is_some();
            if !(if may_be_pair { is_plain(object) } else { is_plain_beyond(map, &self.last) }) {
                return false;
            }
            self.known.insert(Rc::as_ptr(map), map.clone());
            self.last = map.clone();
        }
        true
    }
}

/// Whether the attributes that `object` does not share with a plain `other` are plain too.
fn is_plain_beyond(object: &Map, other: &Map) -> bool {
    let mut others = other.iter().peekable();
    object.iter().all(|(key, value)| {
        let mut twin = others.next_if(|(known, _)| *known == key);
        if twin.is_none() {
            while others.next_if(|(known, _)| *known < key).is_some() {}
            twin = others.next_if(|(known, _)| *known == key);
        }
        twin.is_some_and(|(_, twin)| twin.is_plainly(value))
            || !value.any(&signs::is_secret_or_mask)
                && signs::wrap_member(value, || Alarm::Secret.is_in(key)).is_none()
    })
}

fn is_plain(value: &Value) -> bool {
    !value.any(&signs::is_secret_or_mask) && signs::wrap_evident(value, false).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::sample;

    #[test]
    fn a_new_name_can_make_a_secret_of_an_old_value() {
        let pair = |name: &str| sample(&format!(r#"{{"name":"{name}","value":"x"}}"#));
        assert!(Plain::default().are_both(&pair("host"), &pair("port")));
        assert!(!Plain::default().are_both(&pair("host"), &pair("password")));
    }
}
