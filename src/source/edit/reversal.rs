//! Some changes of one instance that are to be undone, and the values that come of that. The
//! other changes stay as they are planned.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::diff::{Change, Diff, Edit};
use crate::value::{Document, Elided, Format, Map, Side, Step, Text, Value, json};

/// The changes to undo in one instance, with its whole old and planned objects.
#[derive(Clone, Debug)]
pub struct Reversal {
    pub old: Value,
    pub planned: Value,
    /// In the order of the diff.
    pub changes: Vec<Change>,
}

/// One place in the object, and the changes at or below it. A side that lacks the place is null.
#[derive(Clone, Copy)]
pub(super) struct ValueToUndo<'a> {
    pub old: &'a Value,
    pub planned: &'a Value,
    changes: &'a [Change],
    depth: usize,
}

/// One element of a list as it should be.
pub(super) enum WantedElement<'a> {
    /// By its planned index, with any changes inside it.
    Kept(usize, Option<ValueToUndo<'a>>),
    Restored(&'a Value),
}

impl Reversal {
    pub fn attributes(&self) -> Vec<Text> {
        self.root().children().filter_map(|(step, _)| step.key().cloned()).collect()
    }

    /// One attribute as it should be planned. Null where it should go.
    pub fn wanted(&self, attribute: &str) -> Value {
        let root = self.root();
        if root.is_whole() {
            return self.old.get(attribute).cloned().unwrap_or_default();
        }
        let is_named = |step: &Step| step.key().is_some_and(|key| key == attribute);
        match root.children().filter(|(step, _)| is_named(step)).last() {
            Some((_, child)) if child.is_added() => Value::Null,
            Some((_, child)) => child.wanted(),
            None => self.planned.get(attribute).cloned().unwrap_or_default(),
        }
    }

    pub(super) fn root(&self) -> ValueToUndo<'_> {
        ValueToUndo { old: &self.old, planned: &self.planned, changes: &self.changes, depth: 0 }
    }
}

impl<'a> ValueToUndo<'a> {
    /// The change that is at this very place.
    pub fn edit(&self) -> Option<&'a Edit> {
        self.changes
            .iter()
            .find(|change| change.path.len() == self.depth)
            .map(|change| &change.edit)
    }

    pub fn is_reordered(&self) -> bool {
        matches!(self.edit(), Some(Edit::Reordered(_)))
    }

    /// Whether the old value comes back whole, rather than some parts of it.
    pub fn is_whole(&self) -> bool {
        self.edit().is_some() && !self.is_reordered()
    }

    pub fn is_added(&self) -> bool {
        matches!(self.edit(), Some(Edit::Added(_)))
    }

    pub fn children(self) -> impl Iterator<Item = (&'a Step, Self)> {
        let step = move |change: &'a Change| change.path.get(self.depth);
        let runs =
            self.changes.chunk_by(move |a, b| a.path.get(self.depth) == b.path.get(self.depth));
        runs.filter_map(move |changes| {
            let step = step(&changes[0])?;
            let old = step.follow(self.old, Side::Before).unwrap_or(&Value::Null);
            let planned = step.follow(self.planned, Side::After).unwrap_or(&Value::Null);
            Some((step, Self { old, planned, changes, depth: self.depth + 1 }))
        })
    }

    /// The same place, one layer of encoding down.
    pub fn decoded(self) -> Self {
        let inside = |value: &'a Value| match value {
            Value::Document(document) => document.tree(),
            other => other,
        };
        Self { old: inside(self.old), planned: inside(self.planned), ..self }
    }

    pub fn planned_elements(&self) -> &'a [Value] {
        self.planned.opened().as_list().unwrap_or_default()
    }

    pub fn elements(self) -> Vec<WantedElement<'a>> {
        let (mut changed, mut restored) = (HashMap::default(), BTreeMap::new());
        for (step, child) in self.children() {
            let Step::Element(element) = step else { continue };
            match element.after {
                Some(index) => _ = changed.insert(index, child),
                None => _ = restored.insert(element.index(), child.old),
            }
        }
        let mut order: Vec<usize> = (0..self.planned_elements().len()).collect();
        if let Some(Edit::Reordered(reorder)) = self.edit() {
            // What both sides have takes its old order. What is new keeps its place.
            let mut by_old_index = reorder.pairs.clone();
            by_old_index.sort_unstable();
            for ((_, place), (_, element)) in reorder.pairs.iter().zip(by_old_index) {
                order[*place] = element;
            }
        }
        order.retain(|index| !changed.get(index).is_some_and(Self::is_added));
        let kept =
            order.into_iter().map(|index| WantedElement::Kept(index, changed.get(&index).copied()));
        let mut elements: Vec<_> = kept.collect();
        for (index, value) in restored {
            elements.insert(index.min(elements.len()), WantedElement::Restored(value));
        }
        elements
    }

    pub fn wanted(self) -> Value {
        if self.is_whole() {
            return self.old.clone();
        }
        let tree = self.wanted_tree();
        match self.planned {
            Value::Document(document) if is_all_undone(self.old, document, &tree) => {
                self.old.clone()
            }
            Value::Document(document) => {
                let text = if document.format == Format::Json { json::write(&tree) } else { None };
                // No text is known that has this tree.
                text.map_or(Value::Elided(Elided::default()), |text| Value::string(&text))
            }
            _ => tree,
        }
    }

    fn wanted_tree(self) -> Value {
        let planned = self.planned_elements();
        if self.planned.opened().as_list().is_some() {
            let value = |element| match element {
                WantedElement::Kept(index, None) => planned[index].clone(),
                WantedElement::Kept(_, Some(undo)) => Self::wanted(undo),
                WantedElement::Restored(old) => Value::clone(old),
            };
            return self.elements().into_iter().map(value).collect();
        }
        let map = self.planned.opened().as_map();
        let entries = map.into_iter().flat_map(|map| map.iter());
        let mut entries: BTreeMap<Text, Value> =
            entries.map(|(key, value)| (key.clone(), value.clone())).collect();
        for (key, child) in self.children().filter_map(|(step, child)| Some((step.key()?, child))) {
            if child.is_added() {
                entries.remove(key);
            } else {
                entries.insert(key.clone(), child.wanted());
            }
        }
        let rest = map.and_then(|map| map.elided().cloned());
        Map::from_iter(entries).with_elided(rest).into()
    }
}

/// Whether no other edit is left in a document, so that its old text can come back whole.
fn is_all_undone(old: &Value, planned: &Document, tree: &Value) -> bool {
    let Value::Document(old_document) = old else { return false };
    let is_form = |change: &Change| matches!(change.edit, Edit::Respelled(..));
    old_document.has_same_comments(planned)
        && Diff::between(old.opened(), tree).changes.iter().all(is_form)
}
