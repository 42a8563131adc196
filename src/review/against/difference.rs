//! Then and now: where two plans for one object part, down to the leaf.

use foldhash::HashMap;

use super::snapshot::ObjectIndex;
use crate::diff::{Change, Diff, Edit};
use crate::fingerprint::{self, Fingerprinted, Fingerprinter};
use crate::review::Review;
use crate::value::{Path, Side, Value};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Difference {
    pub what: Differs,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Differs {
    /// From the value that was planned then, to the one that is planned now.
    Planned,
    OnlyNow,
    OnlyThen,
    /// From the value that the object had then, to the one that it has now.
    Old,
    /// The change reads the same, but its unknown comes from something else.
    Source,
}

/// Compares objects of two whole plans.
pub(super) struct Differ<'a> {
    then: Plans<'a>,
    now: Plans<'a>,
}

struct Plans<'a> {
    review: &'a Review,
    fingerprinters: Vec<Fingerprinter<'a>>,
}

impl<'a> Differ<'a> {
    pub fn new(then: &'a Review, now: &'a Review) -> Self {
        let plans = |review: &'a Review| Plans { review, fingerprinters: review.fingerprinters() };
        Self { then: plans(then), now: plans(now) }
    }

    pub fn between(&self, then: ObjectIndex, now: ObjectIndex) -> Vec<Difference> {
        find(self.then.changes(then), self.now.changes(now))
    }
}

type Changes = Vec<(Change, Fingerprinted)>;

impl Plans<'_> {
    fn changes(&self, object: ObjectIndex) -> Changes {
        let (unit, entry) = self.review.entry(object);
        let taken = self.review.changes(object).into_iter().map(|(change, _)| {
            let taken = self.fingerprinters[unit].change(entry, &change);
            (change.into_owned(), taken)
        });
        taken.collect()
    }
}

fn find(mut earlier: Changes, mut later: Changes) -> Vec<Difference> {
    drop_shared(&mut earlier, &mut later);

    let mut by_path: HashMap<String, Vec<usize>> = HashMap::default();
    for (position, (change, _)) in earlier.iter().enumerate().rev() {
        by_path.entry(change.path.to_string()).or_default().push(position);
    }
    let mut earlier: Vec<_> = earlier.into_iter().map(|(change, _)| Some(change)).collect();
    let mut differences = Vec::new();
    for (change, _) in later {
        let position = by_path.get_mut(&change.path.to_string()).and_then(Vec::pop);
        match position.and_then(|position| earlier[position].take()) {
            Some(then) => differences.extend(at_one_path(then, change)),
            None => differences.push(Difference { what: Differs::OnlyNow, change }),
        }
    }
    let only_then = |change| Difference { what: Differs::OnlyThen, change };
    differences.extend(earlier.into_iter().flatten().map(only_then));
    differences.sort_by_key(|difference| (difference.change.edit.turns_unknown(), difference.what));
    differences
}

fn drop_shared(earlier: &mut Changes, later: &mut Changes) {
    let secrets_by_fingerprint = |changes: &Changes| -> HashMap<_, _> {
        changes.iter().map(|(_, taken)| (taken.fingerprint, taken.secrets.clone())).collect()
    };
    let (then, now) = (secrets_by_fingerprint(earlier), secrets_by_fingerprint(later));
    for (changes, other) in [(earlier, now), (later, then)] {
        changes.retain(|(_, taken)| {
            !other.get(&taken.fingerprint).is_some_and(|secrets| {
                secrets.iter().zip(&taken.secrets).all(|(one, other)| may_be_equal(one, other))
            })
        });
    }
}

/// What a plan does not print equals nothing, and so cannot be shown to differ.
fn may_be_equal(one: &Value, other: &Value) -> bool {
    one == other || (one.is_inexact() || other.is_inexact()) && fingerprint::look_alike(one, other)
}

fn at_one_path(then: Change, now: Change) -> Vec<Difference> {
    let sides = [(Side::After, Differs::Planned), (Side::Before, Differs::Old)];
    let mut differences = Vec::new();
    for (side, what) in sides {
        match (then.edit.side(side), now.edit.side(side)) {
            (Some(old), Some(new)) => {
                let changes = leaves(&now.path, old, new).into_iter();
                differences.extend(changes.map(|change| Difference { what, change }));
            }
            (None, None) => {}
            _ => return both(then, now),
        }
    }
    match differences.is_empty() {
        false => differences,
        true if now.edit.after().is_some_and(Value::has_unknown) => {
            vec![Difference { what: Differs::Source, change: now }]
        }
        true => both(then, now),
    }
}

fn both(then: Change, now: Change) -> Vec<Difference> {
    vec![
        Difference { what: Differs::OnlyNow, change: now },
        Difference { what: Differs::OnlyThen, change: then },
    ]
}

fn leaves(path: &Path, then: &Value, now: &Value) -> Vec<Change> {
    let is_shown = |change: &Change| match (change.edit.before(), change.edit.after()) {
        (Some(old), Some(new)) => !may_be_equal(old, new),
        _ => {
            !matches!(change.edit, Edit::Added(Value::Elided(_)) | Edit::Removed(Value::Elided(_)))
        }
    };
    let below = Diff::between(then, now).changes.into_iter().filter(is_shown);
    let rooted = below.map(|change| Change {
        path: path.iter().chain(change.path.iter()).cloned().collect(),
        edit: change.edit,
    });
    rooted.collect()
}
