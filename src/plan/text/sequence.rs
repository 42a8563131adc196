//! Gathers the elements of a list into its two sides.

use foldhash::{HashMap, HashSet};

use super::line::PlanSign;
use super::sides::{Sides, content_hash, set_apart};
use crate::value::{Element, Map, Step, Text, Value};

/// The elements of a list or set, or the blocks of one name.
#[derive(Default)]
pub struct Sequence {
    items: Vec<Sides>,
    lengths: (usize, usize),
    has_gap: bool,
}

impl Sequence {
    /// Where an element with this sign is about to go.
    pub fn next_step(&self, sign: Option<PlanSign>) -> Step {
        let before = (sign != Some(PlanSign::Add)).then_some(self.lengths.0);
        let after = (sign != Some(PlanSign::Remove)).then_some(self.lengths.1);
        Step::Element(Element::at(before, after))
    }

    pub fn push(&mut self, item: Sides) {
        self.lengths.0 += usize::from(item.before.is_some());
        self.lengths.1 += usize::from(item.after.is_some());
        self.items.push(item);
    }

    /// For an unknown number of elements.
    pub fn leave_gap(&mut self) {
        self.has_gap = true;
        self.push(Sides::hidden());
    }

    pub fn finish(mut self) -> Sides {
        cover_moved_secrets(&mut self.items);
        for run in self.items.split_mut(stays) {
            set_lookalikes_apart(run);
        }
        let items = || self.items.iter();
        Sides {
            before: Some(items().filter_map(|item| item.before.clone()).collect()),
            after: Some(items().filter_map(|item| item.after.clone()).collect()),
            is_changed: items().any(|item| item.is_changed),
            hides: items().any(|item| item.hides),
            has_gap: self.has_gap,
        }
    }

    /// The engine does not name the blocks that it hides. Where a name is seen to repeat, they
    /// may be more of the same, anywhere among those that stay.
    pub fn with_gaps(self) -> Self {
        if self.lengths.0 < 2 && self.lengths.1 < 2 {
            return Self { has_gap: true, ..self };
        }
        let mut spaced = Self::default();
        for item in self.items {
            if stays(&item) && spaced.items.last().is_some_and(stays) {
                spaced.leave_gap();
            }
            spaced.push(item);
        }
        spaced.leave_gap();
        spaced
    }
}

fn stays(item: &Sides) -> bool {
    item.before.is_some() && item.after.is_some()
}

/// An element that is removed and added in one place has not moved: it differs in some way that
/// is not printed.
fn set_lookalikes_apart(run: &mut [Sides]) {
    if run.iter().all(|item| item.before.is_some()) {
        return;
    }
    let removed: HashSet<u64> =
        run.iter().filter_map(|item| item.before.as_ref().map(content_hash)).collect();
    if removed.is_empty() {
        return;
    }
    for item in run {
        if let Some(lookalike) = item.after.take_if(|added| removed.contains(&content_hash(added)))
        {
            item.after = Some(set_apart(lookalike));
        }
    }
}

/// The engine keeps sensitive marks by position, so an element that moves can be printed in clear
/// where it is removed and hidden where it is added. What one hides is hidden in all that are like
/// it.
fn cover_moved_secrets(items: &mut [Sides]) {
    let one_sided = items.iter_mut().filter(|item| !stays(item));
    let mut moved: Vec<_> =
        one_sided.filter_map(|item| item.before.as_mut().or(item.after.as_mut())).collect();
    let members = moved.iter().filter_map(|value| value.as_map()).flat_map(Map::iter);
    let secret_keys: HashSet<Text> =
        members.filter(|(_, value)| value.is_secret()).map(|(key, _)| key.clone()).collect();
    if secret_keys.is_empty() {
        return;
    }
    let hash_without_secrets = |value: &Value| {
        let blank = |key: Option<&Text>| secret_keys.contains(key?).then_some(Value::Null);
        value.edit_children(|key, _, _| blank(key)).as_ref().map(content_hash)
    };
    let marked = moved.iter().filter(|value| value.children().any(Value::is_secret));
    let marked: HashMap<u64, Value> = marked
        .filter_map(|value| Some((hash_without_secrets(value)?, Value::clone(value))))
        .collect();
    for value in &mut moved {
        if let Some(covered) =
            hash_without_secrets(value).and_then(|hash| value.covered_by(marked.get(&hash)?))
        {
            **value = covered;
        }
    }
}
