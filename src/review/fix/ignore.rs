//! `ignore_changes`, on the narrowest path that the engine accepts. It is the cure where a
//! controller owns the value, and otherwise the last resort.

use foldhash::HashSet;

use super::fix_group::FixGroup;
use super::{Aim, Applicability, Body, Cures, Fix, advice, cause};
use crate::plan::{Action, Entry};
use crate::review::Resource;
use crate::rules::{Clears, Effect, Paste};
use crate::source::Schema;
use crate::source::edit::{Operation, SourceEdit};
use crate::value::{Path, Placing, Side, Step, Text, Value, hcl};

/// With more paths than this, their attributes are named instead.
const MAX_PATHS: usize = 12;

pub(super) fn for_controller(group: &FixGroup, owned: &[(&Path, Text)]) -> Option<Fix> {
    let (_, controller) = owned.first()?;
    let paths: Vec<_> = owned.iter().map(|(path, _)| *path).collect();
    let title = format!("Leave {} to {controller}", paths[0].name());
    Some(Fix { aim: Aim::LeaveToController, ..fix(group, &paths, &title)? })
}

pub(super) fn last_resort(group: &FixGroup, owned: &[(&Path, Text)]) -> Option<Fix> {
    let mut paths = unwanted(group.first);
    let owned: HashSet<&Path> = owned.iter().map(|(path, _)| *path).collect();
    paths.retain(|path| !owned.contains(path));
    fix(group, &paths, "Last resort")
}

/// The changes that undo a controller's work, each with what a rule calls that controller.
pub(super) fn controlled<'a>(group: &FixGroup<'a>) -> Vec<(&'a Path, Text)> {
    let mut owned = Vec::new();
    for rule in group.review.rules.for_entry(&group.first.entry) {
        if let Effect::Advises { controller: Some(controller), .. } = &rule.effect {
            let changes =
                group.first.changes.iter().filter(|judged| advice::concerns(group, &rule, judged));
            owned.extend(changes.map(|judged| (&judged.change.path, controller.clone())));
        }
    }
    owned
}

fn fix(group: &FixGroup, paths: &[&Path], title: &str) -> Option<Fix> {
    let entry = &group.first.entry;
    let is_harmful = || {
        group.review.rules.for_entry(entry).iter().any(|rule| {
            matches!(rule.effect, Effect::Advises { allows_ignore_changes: false, .. })
                && paths.iter().any(|path| rule.touches(path))
        })
    };
    if paths.is_empty() || is_harmful() {
        return None;
    }
    let schema = group.unit.sources.schema(&entry.address.resource_type);
    let depth = |path: &Path| if paths.len() > MAX_PATHS { 1 } else { reach(entry, path, schema) };
    let ignored: Vec<Path> = paths.iter().map(|path| path.prefix(depth(path))).collect();
    let mut distinct = ignored.clone();
    distinct.dedup();
    let mut names: Vec<String> =
        distinct.iter().map(|path| spell(entry, path)).collect::<Option<_>>()?;
    names.sort_unstable();
    names.dedup();
    let names = names.join(", ");

    let is_wider = ignored.iter().zip(paths).any(|(ignored, path)| ignored.len() < path.len());
    let mut caveat = caveat(entry, &distinct, is_wider, &names, schema);
    let text = format!("lifecycle {{\n  ignore_changes = [{names}]\n}}");
    let (edit, merged) = SourceEdit::tried(group.destination(), Operation::Merge(text.clone()));
    if merged.is_none() {
        caveat += "Merge it into any lifecycle block that is there.";
    }
    // A report may show no more than the title.
    let has_secret = any_side(entry, &distinct, Value::has_secret);
    let danger = if has_secret { ", which swallows rotations" } else { "" };
    let body = Body::Paste(Paste::Resource, merged.unwrap_or(text));
    let fix = Fix {
        aim: Aim::Ignore,
        ..Fix::new(format!("{title}: ignore_changes{danger}"), body, caveat)
    };
    let (edits, cures) = (edit.map(|edit| vec![edit]), Cures::Changes(ignored, Clears::AtOnce));
    Some(fix.with_edits(Applicability::Manual, edits, cures))
}

/// What it costs to ignore `ignored`, which are spelt as `names`. They are wider than what changes
/// where the engine cannot follow a path to its end.
fn caveat(
    entry: &Entry,
    ignored: &[Path],
    is_wider: bool,
    names: &str,
    schema: Option<&Schema>,
) -> String {
    let mut caveat = format!("It hides every later edit to {names}");
    if is_wider {
        caveat += ", all of it, since it cannot reach into a string or a set";
    }
    caveat += ". ";
    if any_side(entry, ignored, Value::has_secret) {
        caveat += "It swallows rotations of the secret. ";
    }
    if entry.action.is_replace() && any_side(entry, ignored, Value::is_unknown) {
        caveat += "It may be left pointing at something that is gone. ";
    }
    if names.contains("[\"") {
        caveat +=
            "Where the key is in an object and not a map, the engine ignores that whole object. ";
    }
    if names.contains("[0]") && schema.is_none() {
        caveat += "If the engine says that the block is a set, cut the path before [0]. ";
    }
    let is_unplaced =
        |step: &Step| matches!(step, Step::Element(element) if element.placing != Placing::Known);
    if ignored.iter().any(|path| path.iter().any(is_unplaced)) {
        caveat +=
            "The text hides other blocks, so [0] is right only if there is one of that name. ";
    }
    caveat
}

/// Whether the old or the new value at any of `paths` passes `test`.
fn any_side(entry: &Entry, paths: &[Path], test: fn(&Value) -> bool) -> bool {
    paths.iter().any(|path| {
        entry.before.at(path, Side::Before).is_some_and(test)
            || entry.after.at(path, Side::After).is_some_and(test)
    })
}

/// What forces a replacement, or what an update changes though nobody seems to have asked.
fn unwanted(resource: &Resource) -> Vec<&Path> {
    let is_merge = |path: &Path| cause::is_providers_merge(&resource.entry, path);
    match resource.entry.action {
        Action::Replace(_) if resource.shift.is_none() => {
            resource.triggers.iter().map(|trigger| &trigger.path).collect()
        }
        Action::Update => (resource.changes.iter())
            .filter(|judged| cause::is_unasked(judged))
            .map(|judged| &judged.change.path)
            .filter(|path| !is_merge(path) && !resource.assessment.involves(&path.prefix(1)))
            .collect(),
        _ => Vec::new(),
    }
}

/// How many steps of `path` the engine can follow. A sole block that stays in place is nearly
/// always in a list; any other element may be in a set, which has no indexes.
fn reach(entry: &Entry, path: &Path, schema: Option<&Schema>) -> usize {
    let can_enter = |depth: &usize| {
        let old = entry.before.at(&path[..*depth], Side::Before);
        let new = entry.after.at(&path[..*depth], Side::After);
        match (&path[*depth], old, new) {
            (Step::Key(_), Some(Value::Map(_)), Some(Value::Map(_))) => true,
            (Step::Element(_), Some(Value::List(old)), Some(new @ Value::List(items))) => {
                let stops_here = entry
                    .replace_paths
                    .iter()
                    .any(|forcing| forcing.len() == *depth && forcing.overlaps(path));
                let is_set = schema.and_then(|schema| schema.is_set_at(&path[..*depth]));
                old.len() == 1
                    && is_set != Some(true)
                    && items.len() == 1
                    && new.is_blocks()
                    && !new.has_unknown()
                    && !stops_here
            }
            _ => false,
        }
    };
    1 + (1..path.len()).take_while(can_enter).count()
}

/// A path as `ignore_changes` takes it. There `.key` does nothing on a map, and `["key"]` ignores
/// the whole of an object. The plan does not tell the two apart, so whatever holds only strings is
/// taken for a map, where the fix cannot fail.
fn spell(entry: &Entry, path: &Path) -> Option<String> {
    if !hcl::is_identifier(path.attribute()) {
        return None;
    }
    let mut text = path.attribute().to_owned();
    for (depth, step) in path.iter().enumerate().skip(1) {
        let parent = entry.before.at(&path[..depth], Side::Before)?;
        let is_map = path[depth - 1].key().is_some()
            && parent.children().all(|child| child.inspect(|value| value.as_str().is_some()));
        match step {
            Step::Key(key) if hcl::is_identifier(key) && !is_map => text += &format!(".{key}"),
            Step::Key(key) => text += &format!("[{}]", hcl::quote(key)),
            Step::Element(_) => text += "[0]",
        }
    }
    Some(text)
}
