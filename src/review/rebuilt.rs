//! What a value that is known only after apply will be, by the data source that renders it.

use crate::diff::{Change, Diff, Edit};
use crate::grammar::policy;
use crate::noise::Judged;
use crate::plan::{Address, Entry};
use crate::rules::DeferredDocuments;
use crate::value::Value;

#[derive(Debug)]
pub struct Rebuilt {
    /// The change that turns unknown, by its index in the resource.
    pub change: usize,
    pub source: Address,
    pub document: Value,
    /// From the old document to the rebuilt one. Empty where they say the same.
    pub changes: Vec<Change>,
}

pub fn all(entry: &Entry, changes: &[Judged], deferred: &DeferredDocuments) -> Vec<Rebuilt> {
    let rebuild = |(index, judged): (usize, &Judged)| {
        let Change { path, edit } = &judged.change;
        if !judged.is_real() || !edit.after()?.is_unknown() {
            return None;
        }
        let old = edit.before().unwrap_or(&Value::Null);
        let (read, new) = deferred.rebuild(entry, path, old)?;
        let inside = differences(old, &new)?.into_iter().map(|change| change.below(path));
        let (source, changes) = (read.address.clone(), inside.collect());
        Some(Rebuilt { change: index, source, document: new, changes })
    };
    changes.iter().enumerate().filter_map(rebuild).collect()
}

/// Order and spelling are left out: the data source has not chosen them yet.
fn differences(old: &Value, new: &Value) -> Option<Vec<Change>> {
    if old.is_empty() {
        return Some(Diff::between(&Value::Null, new).changes);
    }
    if old.opened().as_map().is_none() || old.is_partial() {
        return None;
    }
    let [old, new] =
        [old, new].map(|side| policy::statements_of(side).unwrap_or(side.opened().clone()));
    let mut changes = Diff::between(&old, &new).changes;
    changes.retain(|change| !matches!(change.edit, Edit::Reordered(_) | Edit::Respelled(..)));
    Some(changes)
}
