//! Narrows the engine's `replace_paths`, which are often coarse, to the leaves that changed.

use foldhash::HashSet;

use crate::diff::{Change, Edit};
use crate::noise::{Judged, Kind};
use crate::plan::Entry;
use crate::value::{Path, PathIndex, Secret, Side, Value};

pub struct Trigger {
    pub path: Path,
    pub edit: Edit,
    /// The change that it is, or is part of. A write-only argument forces with none.
    pub change: Option<usize>,
    /// The resource where the chain that forces it starts, if that is another one.
    pub origin: Option<usize>,
}

pub fn find(entry: &Entry, changes: &[Judged]) -> Vec<Trigger> {
    if !entry.action.is_replace() {
        return Vec::new();
    }
    let changed: PathIndex = changes.iter().map(|judged| &judged.change.path).collect();
    let mut forcing_paths = HashSet::default();
    let mut triggers = Vec::new();
    for forcing in &entry.replace_paths {
        let forcing = up_to_secret(entry, forcing);
        if !forcing_paths.insert(forcing.clone()) {
            continue;
        }
        let overlapping = changed.overlapping(&forcing).into_iter();
        let mut causes: Vec<_> = overlapping.map(|index| (index, &changes[index])).collect();
        causes.retain(|(_, judged)| judged.kind() != Some(Kind::Computed));
        if causes.iter().any(|(_, judged)| judged.is_real()) {
            causes.retain(|(_, judged)| judged.is_real());
        }
        if causes.is_empty() {
            triggers.push(at(entry, &forcing, None));
        }
        for (index, Judged { change: Change { path, edit }, .. }) in causes {
            let is_coarser = path.len() < forcing.len()
                && !matches!(edit, Edit::Reordered(_))
                && !edit.turns_unknown()
                && !edit.values().any(Value::is_secret);
            triggers.push(if is_coarser {
                at(
                    entry,
                    &path.iter().chain(&forcing[path.len()..]).cloned().collect(),
                    Some(index),
                )
            } else {
                Trigger {
                    path: path.clone(),
                    edit: edit.clone(),
                    change: Some(index),
                    origin: None,
                }
            });
        }
    }
    let mut seen = HashSet::default();
    triggers.retain(|trigger| seen.insert(trigger.path.clone()));
    triggers
}

/// The keys below a sensitive mark are as secret as its values.
fn up_to_secret(entry: &Entry, path: &Path) -> Path {
    let is_secret = |depth: &usize| {
        let sides = [(&entry.before, Side::Before), (&entry.after, Side::After)];
        sides
            .iter()
            .any(|(value, side)| value.at(&path[..*depth], *side).is_some_and(Value::is_secret))
    };
    path.prefix((1..path.len()).find(is_secret).unwrap_or(path.len()))
}

fn at(entry: &Entry, path: &Path, change: Option<usize>) -> Trigger {
    let edit = match (entry.before.at(path, Side::Before), entry.after.at(path, Side::After)) {
        (Some(old), Some(new)) if old.is_secret() || new.is_secret() => {
            Edit::Replaced(Secret::found(old), Secret::found(new))
        }
        (Some(old), None) => Edit::Removed(old.clone()),
        (None, Some(new)) => Edit::Added(new.clone()),
        (old, new) => {
            Edit::Replaced(old.cloned().unwrap_or_default(), new.cloned().unwrap_or_default())
        }
    };
    Trigger { path: path.clone(), edit, change, origin: None }
}
