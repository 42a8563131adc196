//! Every place at which the old and the new object differ, from a whole attribute down to a leaf.
//!
//! A diff stops at a block that is added or removed. What a step does may lie deep inside one, or
//! show only in the list around a change.

use foldhash::HashSet;

use crate::diff::{Change, Diff, Edit};
use crate::plan::Entry;
use crate::value::{Element, Path, Side, Step, Value};

#[derive(Clone)]
pub struct Transition {
    pub path: Path,
    /// Null where there is nothing.
    pub before: Value,
    pub after: Value,
    /// The block or list that holds it: the new one, or the old one where that goes.
    pub parent: Value,
    pub parent_fate: Fate,
    /// Whether it is an element of a list that still has others.
    has_neighbours: bool,
    /// Inside a string of JSON, YAML or HCL, where no provider fills in defaults.
    pub is_in_document: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Stays,
    Added,
    Removed,
    /// Removed, from among others of its kind.
    Thinned,
}

pub fn all(entry: &Entry, changes: &[&Change]) -> Vec<Transition> {
    let root = Transition {
        path: Path::default(),
        before: entry.before.clone(),
        after: entry.after.clone(),
        parent: Value::Null,
        parent_fate: Fate::Stays,
        has_neighbours: false,
        is_in_document: false,
    };
    // Only the whole of a destroyed object tells anything.
    if entry.after.is_null() {
        return Vec::new();
    }
    let mut transitions = Vec::with_capacity(4 * changes.len() + 1);
    transitions.push(root);
    // Changes come in the order of the tree, so each shares its ancestors with the last.
    let mut trail: Vec<usize> = vec![0];
    for change in changes {
        let steps = change.path.iter().enumerate();
        let is_shared = |(depth, step): &(usize, &Step)| {
            trail.get(depth + 1).is_some_and(|&at| transitions[at].path[*depth] == **step)
        };
        let shared = steps.take_while(is_shared).count();
        trail.truncate(shared + 1);
        for step in &change.path[shared..] {
            let child = transitions[trail[trail.len() - 1]].child(step.clone());
            trail.push(transitions.len());
            transitions.push(child);
        }
        if matches!(change.edit, Edit::Added(_) | Edit::Removed(_) | Edit::Replaced(..)) {
            let changed = &transitions[trail[trail.len() - 1]];
            if changed.is_open() {
                changed.clone().descend(&mut transitions);
            }
        }
    }
    transitions.remove(0);
    transitions
}

impl Transition {
    fn child(&self, step: Step) -> Self {
        let follow = |value, side| step.follow(value, side).cloned().unwrap_or_default();
        let (parent, parent_fate) = match (self.before.is_empty(), self.after.is_null()) {
            (_, true) if self.has_neighbours || self.parent_fate == Fate::Thinned => {
                (&self.before, Fate::Thinned)
            }
            (_, true) => (&self.before, Fate::Removed),
            (true, false) if self.before.opened().as_map().is_none() => (&self.after, Fate::Added),
            _ => (&self.after, Fate::Stays),
        };
        Self {
            before: follow(&self.before, Side::Before),
            after: follow(&self.after, Side::After),
            path: self.path.join(step),
            is_in_document: self.is_in_document || matches!(parent, Value::Document(_)),
            parent: parent.clone(),
            parent_fate,
            has_neighbours: self.after.opened().as_list().is_some_and(|items| !items.is_empty()),
        }
    }

    pub fn reversed(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone(), ..self.clone() }
    }

    /// Whether some side has parts that may be looked at.
    fn is_open(&self) -> bool {
        let has_parts = self.before.opened().is_container() || self.after.opened().is_container();
        has_parts && !self.after.is_unknown() && !self.after.is_secret() && !self.before.is_secret()
    }

    /// What is inside a value that the diff leaves whole.
    fn descend(&self, into: &mut Vec<Self>) {
        for step in self.steps_inside() {
            let old = step.follow(&self.before, Side::Before).unwrap_or(&Value::Null);
            let new = step.follow(&self.after, Side::After).unwrap_or(&Value::Null);
            let is_map = old.as_map().is_some() || new.as_map().is_some();
            let is_blank = old.is_empty() && new.is_empty() && !is_map;
            if is_blank || old == new {
                continue;
            }
            let child = self.child(step);
            let open = child.is_open().then(|| child.clone());
            into.push(child);
            if let Some(child) = open {
                child.descend(into);
            }
        }
    }

    fn steps_inside(&self) -> Vec<Step> {
        let (old, new) = (self.before.opened(), self.after.opened());
        let old_keys = old.as_map().into_iter().flat_map(|map| map.keys());
        let new_keys = new.as_map().into_iter().flat_map(|map| map.keys());
        let keys = old_keys.filter(|key| new.get(key).is_none()).chain(new_keys);
        let element = |before, after| Step::Element(Element::at(before, after));
        let indexes = |list: &Value| 0..list.as_list().map_or(0, <[Value]>::len);
        keys.map(|key| Step::Key(key.clone()))
            .chain(indexes(old).map(|index| element(Some(index), None)))
            .chain(indexes(new).map(|index| element(None, Some(index))))
            .collect()
    }

    pub fn is_element(&self) -> bool {
        matches!(self.path.last(), Some(Step::Element(_)))
    }

    pub fn is_list(&self) -> bool {
        self.before.opened().as_list().or(self.after.opened().as_list()).is_some()
    }

    /// The old and the new text, where both sides are strings, numbers or booleans.
    pub fn scalars(&self) -> Option<(&str, &str)> {
        self.before.as_scalar().zip(self.after.as_scalar())
    }

    /// The elements of a list or a map that only the new one has. An edited block is not one.
    pub fn gained(&self) -> Vec<Value> {
        only_in(&self.after, &self.before)
    }

    pub fn lost(&self) -> Vec<Value> {
        if self.after.is_unknown() { Vec::new() } else { only_in(&self.before, &self.after) }
    }
}

fn only_in(one: &Value, other: &Value) -> Vec<Value> {
    let (one, other) = (one.opened(), other.opened());
    if let Some(map) = one.as_map() {
        let is_alone = |key: &str| other.get(key).is_none_or(Value::is_null);
        let alone = map.iter().filter(|(key, value)| !value.is_null() && is_alone(key));
        return alone.map(|(key, _)| key.as_str().into()).collect();
    }
    if one.is_blocks() && other.is_blocks() {
        let changes = Diff::between(other, one).changes.into_iter();
        let added = |change: Change| match change.edit {
            Edit::Added(block) if change.path.len() == 1 => Some(block),
            _ => None,
        };
        return changes.filter_map(added).collect();
    }
    let known: HashSet<&Value> = other.children().collect();
    one.children().filter(|element| !known.contains(element)).cloned().collect()
}
