//! One edit that a provider repeats in a second attribute, as in `tags` and `tags_all`. A copy
//! keeps its verdict, and is only told together with its original.

use foldhash::HashMap;

use crate::diff::Edit;
use crate::names::words;
use crate::noise::Judged;
use crate::plan::Block;
use crate::value::{Step, Value};

/// A key for each object, as in a map of manifests, may differ above a path that is this long.
const MIN_TELLING_STEPS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub change: usize,
    pub original: usize,
    /// Whether the plan shows that nobody wrote it. Otherwise a row must name its attribute.
    pub is_providers: bool,
}

/// What a copy has in common with its original. One in a map of strings has lost its type.
#[derive(PartialEq, Eq, Hash)]
enum Values<'a> {
    Texts(&'a str, &'a str),
    Exact(&'a Edit),
}

impl<'a> Values<'a> {
    fn of(edit: &'a Edit) -> Self {
        let text = |side: Option<&'a Value>| side.and_then(Value::as_scalar);
        match (edit, text(edit.before()), text(edit.after())) {
            (Edit::Replaced(..), Some(old), Some(new)) if old != new => Self::Texts(old, new),
            _ => Self::Exact(edit),
        }
    }
}

/// Sorted by change.
#[derive(Debug, Default)]
pub struct Copies(Vec<Repeat>);

impl Copies {
    pub fn among(changes: &[Judged], block: Option<&Block>) -> Self {
        let mut by_edit: HashMap<(&[Step], Values), Vec<usize>> = HashMap::default();
        for (index, judged) in changes.iter().enumerate().filter(|(_, judged)| judged.is_real()) {
            let (path, edit) = (&judged.change.path, &judged.change.edit);
            if let Some(inside) = inside(path, edit) {
                by_edit.entry((inside, Values::of(edit))).or_default().push(index);
            }
        }
        let attribute = |index: usize| changes[index].change.path.attribute();
        let is_set = |index: usize| block.map(|block| block.sets(&changes[index].change.path[..1]));
        let mut repeats = Vec::new();
        for mut same in by_edit.into_values().filter(|same| same.len() > 1) {
            same.sort_by_cached_key(|&index| (is_set(index) != Some(true), attribute(index).len()));
            let original = same[0];
            // One edit in many places of an attribute is no copy.
            same.dedup_by_key(|index| attribute(*index));
            for &change in same[1..].iter().filter(|&&index| is_set(index) != Some(true)) {
                let path = &changes[change].change.path;
                // A `dynamic` block sets what the configuration does not show.
                let is_block = path.get(1).is_some_and(|step| step.key().is_none());
                let is_providers = is_set(change) == Some(false) && !is_block
                    || is_named_after(attribute(change), attribute(original));
                if is_providers || path.len() > 1 {
                    repeats.push(Repeat { change, original, is_providers });
                }
            }
        }
        repeats.sort_unstable_by_key(|repeat| repeat.change);
        Self(repeats)
    }

    pub fn original_of(&self, change: usize) -> Option<usize> {
        let at = self.0.binary_search_by_key(&change, |repeat| repeat.change).ok()?;
        Some(self.0[at].original)
    }

    pub fn has(&self, change: usize) -> bool {
        self.original_of(change).is_some()
    }

    /// The copies of each change that has any.
    pub fn by_original(&self) -> HashMap<usize, Vec<Repeat>> {
        let mut all: HashMap<usize, Vec<Repeat>> = HashMap::default();
        for repeat in &self.0 {
            all.entry(repeat.original).or_default().push(*repeat);
        }
        all
    }
}

/// The part of a path that a copy shares. Two arguments with one plain value are two edits.
fn inside<'a>(path: &'a [Step], edit: &Edit) -> Option<&'a [Step]> {
    let below = path.get(1..).filter(|_| !edit.turns_unknown())?;
    match below {
        [] => edit.values().any(|value| value.as_map().is_some()).then_some(below),
        [Step::Key(object), rest @ ..]
            if object.contains('/') && rest.len() >= MIN_TELLING_STEPS =>
        {
            Some(rest)
        }
        _ => below.iter().any(|step| step.key().is_some()).then_some(below),
    }
}

/// `tags_all` after `tags`, `effective_labels` after `labels`.
fn is_named_after(copy: &str, original: &str) -> bool {
    words::split(original).all(|word| words::split(copy).any(|own| own == word))
}
