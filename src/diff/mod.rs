//! Says what differs, with no opinion on it.
//!
//! Nothing is normalised: order, spelling and marks are changes of their own, so a shuffled
//! list with one edit gives two.

mod pairing;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::rc::Rc;

use crate::value::{Document, Element, Format, Map, Path, Placing, Secret, Side, Step, Value};
use pairing::Pairing;

#[derive(Debug, Default)]
pub struct Diff {
    pub changes: Vec<Change>,
    /// Some list was past the work budget, so its elements read as removed and added.
    pub has_unpaired: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub path: Path,
    pub edit: Edit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    Added(Value),
    Removed(Value),
    Replaced(Value, Value),
    Reordered(Rc<Reorder>),
    /// The text of a document differs where its tree does not.
    Respelled(Respelling, Value, Value),
    /// One secret, marked sensitive on one side only.
    Remarked(Value, Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Respelling {
    /// Between two whole documents.
    Layout,
    Comments,
    /// Between two lists: the fields of an index or a sort, or the headers of HCL's blocks.
    KeyOrder,
    /// Between two spellings of one YAML key.
    KeyQuotes,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Reorder {
    pub before: Value,
    pub after: Value,
    /// The old and new index of each element that is on both sides, in the new order.
    pub pairs: Vec<(usize, usize)>,
}

impl Reorder {
    /// Each element that is on both sides: its old self and its new self.
    pub fn elements(&self) -> impl Iterator<Item = (&Value, &Value)> {
        let lists = self.before.as_list().zip(self.after.as_list()).unwrap_or_default();
        self.pairs.iter().map(move |&(old, new)| (&lists.0[old], &lists.1[new]))
    }

    /// Whether the order is all that changes in this list.
    pub fn is_permutation(&self) -> bool {
        [&self.before, &self.after].iter().all(|list| list.children().count() == self.pairs.len())
            && self.elements().all(|(old, new)| old == new)
    }
}

impl Edit {
    pub fn side(&self, side: Side) -> Option<&Value> {
        let (before, after) = match self {
            Self::Added(new) => (None, Some(new)),
            Self::Removed(old) => (Some(old), None),
            Self::Replaced(old, new) | Self::Respelled(_, old, new) | Self::Remarked(old, new) => {
                (Some(old), Some(new))
            }
            Self::Reordered(reorder) => (Some(&reorder.before), Some(&reorder.after)),
        };
        if side == Side::Before { before } else { after }
    }

    pub fn before(&self) -> Option<&Value> {
        self.side(Side::Before)
    }

    pub fn after(&self) -> Option<&Value> {
        self.side(Side::After)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.before().into_iter().chain(self.after())
    }

    /// The old value, where something that was there becomes absent, null or empty.
    pub fn removed_value(&self) -> Option<&Value> {
        self.before().filter(|old| !old.is_empty() && self.after().is_none_or(Value::is_empty))
    }

    /// Whether all that the plan says of the new value is that it is known after apply.
    pub fn turns_unknown(&self) -> bool {
        fn is_blank(value: &Value) -> bool {
            value.is_unknown()
                || value.is_empty()
                || value.is_container() && value.children().all(is_blank)
        }
        match self {
            Self::Replaced(old, new) if !old.is_empty() => new.is_unknown(),
            Self::Added(new) | Self::Replaced(_, new) => is_blank(new) && new.has_unknown(),
            _ => false,
        }
    }
}

impl Change {
    /// The same change, in a value that is itself at `path`.
    pub fn below(self, path: &Path) -> Self {
        Self { path: path.iter().chain(self.path.iter()).cloned().collect(), ..self }
    }

    /// The change that undoes it.
    pub fn inverse(&self) -> Self {
        let step = |step: &Step| match step.clone() {
            Step::Element(element @ Element { before, after, .. }) => {
                Step::Element(Element { before: after, after: before, ..element })
            }
            key @ Step::Key(_) => key,
        };
        let edit = match self.edit.clone() {
            Edit::Added(value) => Edit::Removed(value),
            Edit::Removed(value) => Edit::Added(value),
            Edit::Replaced(old, new) => Edit::Replaced(new, old),
            Edit::Respelled(respelling, old, new) => Edit::Respelled(respelling, new, old),
            Edit::Remarked(old, new) => Edit::Remarked(new, old),
            Edit::Reordered(reorder) => {
                let mut pairs: Vec<_> =
                    reorder.pairs.iter().map(|&(old, new)| (new, old)).collect();
                pairs.sort_unstable_by_key(|(_, new)| *new);
                let (before, after) = (reorder.after.clone(), reorder.before.clone());
                Edit::Reordered(Rc::new(Reorder { before, after, pairs }))
            }
        };
        let has_moved =
            |step: &Step| matches!(step, Step::Element(element) if element.before != element.after);
        let path = if self.path.iter().any(has_moved) {
            self.path.iter().map(step).collect()
        } else {
            self.path.clone()
        };
        Self { path, edit }
    }

    /// The change to the whole string, where this one is inside a string of HCL. Stored digests and
    /// a project's rules may name that string, as if it had no inside.
    pub fn of_enclosing_hcl(&self, before: &Value, after: &Value) -> Option<Self> {
        let is_hcl = |value: &&Value| matches!(value, Value::Document(document) if document.format == Format::Hcl);
        (1..=self.path.len()).find_map(|depth| {
            let old = before.at(&self.path[..depth], Side::Before).filter(is_hcl)?;
            let new = after.at(&self.path[..depth], Side::After).filter(is_hcl)?;
            Some(Self {
                path: self.path.prefix(depth),
                edit: Edit::Replaced(old.clone(), new.clone()),
            })
        })
    }
}

impl Diff {
    pub fn between(before: &Value, after: &Value) -> Self {
        let mut differ = Differ { path: Vec::with_capacity(8), ..Differ::default() };
        match (before, after) {
            (Value::Null, Value::Map(new)) => differ.whole(new, Edit::Added),
            (Value::Map(old), Value::Null) => differ.whole(old, Edit::Removed),
            _ => differ.compare(before, after),
        }
        differ.diff
    }
}

#[derive(Default)]
struct Differ {
    diff: Diff,
    path: Vec<Step>,
    budget: pairing::Budget,
    /// The length of `path` at a list of which a text plan leaves out some elements uncounted.
    gap_at: Option<usize>,
}

impl Differ {
    fn push(&mut self, edit: Edit) {
        self.diff.changes.push(Change { path: self.path.as_slice().into(), edit });
    }

    fn below(&mut self, step: Step, visit: impl FnOnce(&mut Self)) {
        self.path.push(step);
        visit(self);
        self.path.pop();
    }

    /// An object that is created or destroyed: one change for each attribute that has a value.
    fn whole(&mut self, object: &Map, edit: fn(Value) -> Edit) {
        self.diff.changes.reserve(object.len());
        for (key, value) in object.iter().filter(|(_, value)| !value.is_empty()) {
            self.below(Step::Key(key.clone()), |differ| differ.push(edit(value.clone())));
        }
    }

    fn compare(&mut self, before: &Value, after: &Value) {
        match (before, after) {
            (Value::Secret(_), _) | (_, Value::Secret(_)) => self.secrets(before, after),
            _ if before.is_shallowly_equal(after) => {}
            (Value::Map(old), Value::Map(new)) => self.maps(old, new),
            (Value::List(_), Value::List(_)) if before == after && !before.has_secret() => {}
            (Value::List(old), Value::List(new)) => self.lists(old, new),
            (Value::Null, Value::Map(new)) if is_labels(new) => self.maps(&Map::default(), new),
            (Value::Map(old), Value::Null) if is_labels(old) => self.maps(old, &Map::default()),
            _ if before == after => {}
            (Value::Document(old), Value::Document(new)) if old.is_comparable(new) => {
                self.documents(old, new);
            }
            _ => self.push(Edit::Replaced(before.clone(), after.clone())),
        }
    }

    fn secrets(&mut self, before: &Value, after: &Value) {
        // Concealing leaves a string in clear opposite a secret only where it cannot be one.
        let covers = |secret: &Value, other: &Value| {
            let is_cleared = matches!(other, Value::String(text) if !text.is_empty());
            secret.is_marked() || secret.is_wholly_secret() && !is_cleared
        };
        let (old, new) = if covers(before, after) || covers(after, before) {
            (Secret::found(before), Secret::found(after))
        } else {
            (before.clone(), after.clone())
        };
        if before != after {
            self.push(Edit::Replaced(old, new));
        } else if before.is_marked() != after.is_marked() {
            self.push(Edit::Remarked(old, new));
        }
    }

    fn documents(&mut self, old: &Rc<Document>, new: &Rc<Document>) {
        let count = self.diff.changes.len();
        self.compare(old.tree(), new.tree());
        let respelling = if !old.has_same_comments(new) {
            Respelling::Comments
        } else if self.diff.changes.len() == count {
            Respelling::Layout
        } else {
            return;
        };
        let (before, after) = (Value::Document(old.clone()), Value::Document(new.clone()));
        self.push(Edit::Respelled(respelling, before, after));
    }

    fn key_forms(&mut self, old: &Map, new: &Map) {
        if let Some([before, after]) = old.differing_orders(new) {
            self.push(Edit::Respelled(Respelling::KeyOrder, before, after));
        }
        for key in old.keys().filter(|key| new.get(key).is_some()) {
            let (before, after) = (old.key_as_written(key), new.key_as_written(key));
            if before != after {
                let edit = Edit::Respelled(Respelling::KeyQuotes, before, after);
                self.below(Step::Key(key.clone()), |differ| differ.push(edit));
            }
        }
    }

    fn maps(&mut self, old: &Map, new: &Map) {
        if old.key_form() != new.key_form() {
            self.key_forms(old, new);
        }
        let rest = old.elided();
        let (mut olds, mut news) = (old.iter().peekable(), new.iter().peekable());
        loop {
            let order = match (olds.peek(), news.peek()) {
                (Some((a, _)), Some((b, _))) => a.cmp(b),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (old, new) = (olds.next_if(|_| order.is_le()), news.next_if(|_| order.is_ge()));
            let Some((key, _)) = old.or(new) else { break };
            let (before, after) = (old.map(|(_, value)| value), new.map(|(_, value)| value));
            if !before.zip(after).is_some_and(|(before, after)| before.is_shallowly_equal(after)) {
                let has_gap = rest.is_some_and(|rest| rest.has_gap_in(key));
                self.gap_at = has_gap.then_some(self.path.len() + 1);
                self.below(Step::Key(key.clone()), |differ| differ.slot(before, after));
            }
        }
    }

    fn slot(&mut self, before: Option<&Value>, after: Option<&Value>) {
        match (before, after) {
            (Some(before), Some(after)) => self.compare(before, after),
            (Some(before), None) => self.push(Edit::Removed(before.clone())),
            (None, Some(after)) => self.push(Edit::Added(after.clone())),
            (None, None) => {}
        }
    }

    fn lists(&mut self, old: &Rc<[Value]>, new: &Rc<[Value]>) {
        let pairing = Pairing::of(old, new, &mut self.budget);
        self.diff.has_unpaired |= pairing.gave_up;
        let placing = match self.gap_at.take().filter(|length| *length == self.path.len()) {
            None => Placing::Known,
            Some(_) if old.len().max(new.len()) == 1 => Placing::OnlyOneShown,
            Some(_) => Placing::Unknown,
        };
        let pairs = pairing.pairs();
        let is_reordered = !pairs.is_sorted();
        if is_reordered {
            let (before, after) = (Value::List(old.clone()), Value::List(new.clone()));
            self.push(Edit::Reordered(Rc::new(Reorder { before, after, pairs })));
        }
        for (from, to) in pairing.slots() {
            let (before, after) = (from.map(|index| &old[index]), to.map(|index| &new[index]));
            // The engine keeps marks by position, so one lost in a move is part of the move.
            if before == after && (is_reordered || !before.is_some_and(Value::has_secret)) {
                continue;
            }
            let identity = pairing.identity(before, after);
            let step = Step::Element(Element { before: from, after: to, identity, placing });
            self.below(step, |differ| differ.slot(before, after));
        }
    }
}

/// A flat map of strings, such as tags. Against null it reads best key by key. Any other map
/// stays whole, because there its mere presence can be the switch.
fn is_labels(map: &Map) -> bool {
    let is_text = |value: &Value| matches!(value, Value::String(_) | Value::Document(_));
    map.keys().next().is_some()
        && map.values().all(|value| value.inspect(is_text) && !value.is_empty())
}
