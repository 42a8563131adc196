//! The parts of an object that do not change, for a reviewer who asks.

use foldhash::HashSet;

use crate::diff::{Change, Edit};
use crate::layout::value::{self, MAX_CHARACTERS};
use crate::layout::{Line, Role};
use crate::plan::Entry;
use crate::review::Resource;
use crate::value::{Path, PathIndex};

pub fn unchanged(resource: &Resource) -> Vec<Line> {
    let is_in_place = |change: &&Change| {
        !matches!(change.edit, Edit::Reordered(_) | Edit::Respelled(..))
            && (change.edit.after().is_some()
                || change.path.last().is_some_and(|step| step.key().is_some()))
    };
    let changed: HashSet<String> = resource
        .changes
        .iter()
        .map(|judged| &judged.change)
        .filter(is_in_place)
        .map(|change| change.path.to_string())
        .collect();
    let changed_paths: PathIndex =
        resource.changes.iter().map(|judged| &judged.change.path).collect();
    let mut lines = vec![Line::of(Role::Heading, "UNCHANGED")];
    resource.entry.after.for_each_leaf(&mut |steps, leaf| {
        let path = Path::from(steps);
        let is_changed =
            (1..=path.len()).any(|depth| changed.contains(&path.prefix(depth).to_string()));
        let has_changed_element = leaf.as_list().is_some() && changed_paths.overlaps(&path);
        if !is_changed && !has_changed_element && !leaf.is_null() {
            let text = if leaf.is_wholly_secret() {
                "(sensitive, same)".into()
            } else {
                value::inline(leaf, MAX_CHARACTERS)
            };
            lines.push(Line::plain(format!("    {path} = ")).hanging().and(text));
        }
    });
    if lines.len() > 1 { lines } else { Vec::new() }
}

pub fn raw(entry: &Entry) -> Vec<Line> {
    let mut lines = Vec::new();
    for (label, object) in [("BEFORE ", &entry.before), ("AFTER ", &entry.after)] {
        value::raw(Line::of(Role::Heading, label), object, &mut lines);
    }
    lines
}
