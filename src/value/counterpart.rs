//! Finds a place of one object in another version of it, where its elements may have moved.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::{Element, Secret, Side, Step, Text, Value};

/// In lists this short, looking at each element is quicker than hashing their names.
const MAX_SCANNED: usize = 16;

/// Keeps an index of each long list that it has searched, since each change in a list asks.
#[derive(Default)]
pub struct Counterparts {
    /// By the list's address, and the key that names its elements.
    indexes: RefCell<HashMap<(*const Value, Text), ListIndex>>,
}

struct ListIndex {
    /// Kept alive, so that no other list can take its address.
    _list: Rc<[Value]>,
    positions: HashMap<Text, usize>,
}

impl Counterparts {
    /// Like [`Value::at`], through any secret. An element is found by its identity where it has one.
    pub fn find(&self, object: &Value, steps: &[Step], side: Side) -> Option<Value> {
        let (mut value, mut is_hidden) = (object, false);
        for step in steps {
            is_hidden |= value.is_secret();
            let parent = value.peeled();
            value = match step {
                Step::Element(Element { identity: Some(identity), .. }) => {
                    let (key, name) = &**identity;
                    self.element_named(parent, key, name)?
                }
                _ => step.follow(parent, side)?,
            };
        }
        Some(if is_hidden { Secret::found(value) } else { value.clone() })
    }

    /// The first, if there are several.
    fn element_named<'a>(&self, parent: &'a Value, key: &Text, name: &str) -> Option<&'a Value> {
        let list = match parent.opened() {
            Value::List(list) if list.len() > MAX_SCANNED => list,
            _ => return parent.children().find(|element| name_of(element, key) == Some(name)),
        };
        let mut indexes = self.indexes.borrow_mut();
        let index = indexes.entry((list.as_ptr(), key.clone())).or_insert_with(|| {
            let named = |(position, element)| Some((name_of(element, key)?.into(), position));
            let positions = list.iter().enumerate().rev().filter_map(named).collect();
            ListIndex { _list: list.clone(), positions }
        });
        Some(&list[*index.positions.get(name)?])
    }
}

fn name_of<'a>(element: &'a Value, key: &str) -> Option<&'a str> {
    element.peeled().get(key)?.peeled().as_scalar()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::sample;

    #[test]
    fn an_element_is_the_first_of_its_name_in_a_list_of_any_length() {
        let counterparts = Counterparts::default();
        for length in [4, 40] {
            let element = |index| format!(r#"{{"name":"n{}","at":{index}}}"#, index / 2);
            let list =
                sample(&format!("[{}]", (0..length).map(element).collect::<Vec<_>>().join(",")));
            let position_of = |name: &str| {
                let identity = Some(Rc::new(("name".into(), name.into())));
                let element = Element { identity, ..Element::at(Some(0), Some(0)) };
                counterparts.find(
                    &list,
                    &[Step::Element(element), Step::Key("at".into())],
                    Side::After,
                )
            };
            assert_eq!(position_of("n1"), Some(sample("2")));
            assert_eq!(position_of("n99"), None);
        }
    }
}
