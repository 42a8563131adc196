//! A diff loses nothing: either side can be rebuilt from it and the other.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::generate;
use crate::diff::{Diff, Edit};
use crate::testing::seeded;
use crate::value::{Element, Side, Step, Text, Value, sample};

type Changes<'a> = Vec<(&'a [Step], &'a Edit)>;

/// What `from`, which is on the `known` side, is on the `wanted` one.
fn rebuilt(from: Option<&Value>, changes: &Changes, [known, wanted]: [Side; 2]) -> Option<Value> {
    let own = || changes.iter().filter(|(path, _)| path.is_empty()).map(|(_, edit)| *edit);
    if let Some(edit) = own().find(|edit| !matches!(edit, Edit::Reordered(_))) {
        return edit.side(wanted).cloned();
    }
    let mut by_key: BTreeMap<&Text, Changes> = BTreeMap::new();
    let mut by_element: Vec<(Element, Changes)> = Vec::new();
    for (path, edit) in changes {
        match path.split_first() {
            Some((Step::Key(key), rest)) => by_key.entry(key).or_default().push((rest, edit)),
            Some((Step::Element(element), rest)) => {
                if by_element.last().is_none_or(|(last, _)| last != element) {
                    by_element.push((element.clone(), Vec::new()));
                }
                by_element.last_mut()?.1.push((rest, edit));
            }
            None => {}
        }
    }
    let from = from?.opened();
    let Some(items) = from.as_list() else {
        let mut map: BTreeMap<_, _> = from
            .as_map()
            .into_iter()
            .flat_map(|map| map.iter())
            .map(|(key, value)| (key.clone(), Some(value.clone())))
            .collect();
        for (key, changes) in &by_key {
            map.insert((*key).clone(), rebuilt(from.get(key), changes, [known, wanted]));
        }
        let entries = map.into_iter().filter_map(|(key, value)| Some((key, value?)));
        return Some(if by_key.is_empty() { from.clone() } else { Value::map(entries) });
    };

    let mut placed = BTreeMap::new();
    let mut untouched: BTreeMap<_, _> = items.iter().cloned().enumerate().collect();
    for (element, changes) in &by_element {
        let old = element.on(known).and_then(|at| untouched.remove(&at));
        placed.extend(element.on(wanted).zip(rebuilt(old.as_ref(), changes, [known, wanted])));
    }
    if let Some(Edit::Reordered(reorder)) = own().next() {
        for &(old, new) in &reorder.pairs {
            let (at, to) = if known == Side::Before { (old, new) } else { (new, old) };
            placed.extend(untouched.remove(&at).map(|item| (to, item)));
        }
    }
    let (length, mut rest) = (placed.len() + untouched.len(), untouched.into_values());
    (0..length).map(|at| placed.remove(&at).or_else(|| rest.next())).collect()
}

/// A diff that goes inside a document, or inside labels against null, gives the tree alone.
fn tree(value: &Value) -> Value {
    match value.opened() {
        Value::Map(map) if map.is_empty() => Value::Null,
        // Made anew, and so without the order in which a document wrote its keys.
        Value::Map(map) => Value::map(map.iter().map(|(key, child)| (key.clone(), tree(child)))),
        value => {
            value.edit_children(|_, _, child| Some(tree(child))).unwrap_or_else(|| value.clone())
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn each_side_can_be_rebuilt_from_the_other(
        (before, after) in prop_oneof![generate::sides(), (generate::object(), generate::object())],
    ) {
        let (old, new) = (sample(&before.to_string()), sample(&after.to_string()));
        let diff = Diff::between(&old, &new);
        prop_assert_eq!(diff.changes.is_empty(), before == after);

        let changes: Changes = diff.changes.iter().map(|change| (&*change.path, &change.edit)).collect();
        let forward = rebuilt(Some(&old), &changes, [Side::Before, Side::After]).unwrap();
        let backward = rebuilt(Some(&new), &changes, [Side::After, Side::Before]).unwrap();
        prop_assert_eq!((tree(&backward), tree(&forward)), (tree(&old), tree(&new)));
    }
}
