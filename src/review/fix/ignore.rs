//! `ignore_changes`, the last resort, on the narrowest path that the engine accepts.

use super::{Aim, Body, Family, Fix};
use crate::noise::Kind;
use crate::plan::{Action, Entry};
use crate::review::Resource;
use crate::rules::{Effect, Paste};
use crate::value::{Path, Side, Step, Value, hcl};

/// With more paths than this, their attributes are named instead.
const MAX_PATHS: usize = 12;

pub(super) fn fix(family: &Family) -> Option<Fix> {
    let Resource { entry, .. } = family.first;
    let paths = unwanted(family.first);
    let is_harmful = family.review.rules.for_entry(entry).iter().any(|rule| {
        matches!(rule.effect, Effect::Remedy { allows_ignore_changes: false, .. })
            && paths.iter().any(|path| rule.touches(path))
    });
    if paths.is_empty() || is_harmful {
        return None;
    }
    let depth = |path: &Path| if paths.len() > MAX_PATHS { 1 } else { reach(entry, path) };
    let ignored: Vec<Path> = paths.iter().map(|path| path.prefix(depth(path))).collect();
    let mut names: Vec<String> =
        ignored.iter().map(|path| spell(entry, path)).collect::<Option<_>>()?;
    names.sort_unstable();
    names.dedup();
    let names = names.join(", ");

    let old = |path: &Path| entry.before.at(path, Side::Before);
    let holds = |test: fn(&Value) -> bool| {
        ignored
            .iter()
            .any(|path| old(path).into_iter().chain(entry.after.at(path, Side::After)).any(test))
    };
    let mut caveat = format!("It hides every later edit to {names}");
    if ignored.iter().zip(&paths).any(|(ignored, path)| ignored.len() < path.len()) {
        caveat += ", all of it, since it cannot reach into a string or a set";
    }
    caveat += ". ";
    let costs = [
        (holds(Value::has_secret), "It swallows rotations of the secret. "),
        (
            holds(Value::is_unknown) && entry.action.is_replace(),
            "It may be left pointing at something that is gone. ",
        ),
        (
            names.contains("[\""),
            "Where the key is in an object and not a map, the engine ignores that whole object. ",
        ),
        (
            names.contains("[0]"),
            "If the engine says that the block is a set, cut the path before [0]. ",
        ),
    ];
    caveat.extend(costs.iter().filter(|(applies, _)| *applies).map(|(_, cost)| *cost));
    caveat += "Merge it into any lifecycle block that is there.";
    let text = format!("lifecycle {{\n  ignore_changes = [{names}]\n}}");
    // A report may show no more than the title.
    let danger = if holds(Value::has_secret) { ", which swallows rotations" } else { "" };
    let fix = Fix::new(
        format!("Last resort: ignore_changes{danger}"),
        Body::Paste(Paste::Resource, text),
        caveat,
    );
    Some(Fix { aim: Aim::Ignore, ..fix })
}

/// What forces a replacement, or what an update changes though nobody seems to have asked.
fn unwanted(resource: &Resource) -> Vec<&Path> {
    let is_merge = |path: &Path| {
        path.attribute()
            .strip_suffix("_all")
            .is_some_and(|own| resource.entry.after.get(own).is_some())
    };
    match resource.entry.action {
        Action::Replace(_) if resource.shift.is_none() => {
            resource.triggers.iter().map(|it| &it.path).collect()
        }
        Action::Update => (resource.changes.iter())
            .filter(|it| {
                it.kind().map_or(it.hint.is_some(), |kind| {
                    !matches!(kind, Kind::Computed | Kind::Marking | Kind::Muted | Kind::Accepted)
                })
            })
            .map(|judged| &judged.change.path)
            .filter(|path| !is_merge(path) && !resource.assessment.involves(&path.prefix(1)))
            .collect(),
        _ => Vec::new(),
    }
}

/// How many steps of `path` the engine can follow. A sole block that stays in place is nearly
/// always in a list; any other element may be in a set, which has no indexes.
fn reach(entry: &Entry, path: &Path) -> usize {
    let can_enter = |depth: &usize| {
        let (old, new) = (
            entry.before.at(&path[..*depth], Side::Before),
            entry.after.at(&path[..*depth], Side::After),
        );
        match (&path[*depth], old, new) {
            (Step::Key(_), Some(Value::Map(_)), Some(Value::Map(_))) => true,
            (Step::Element(_), Some(Value::List(old)), Some(new @ Value::List(items))) => {
                let stops_here =
                    entry.replace_paths.iter().any(|it| it.len() == *depth && it.overlaps(path));
                old.len() == 1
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

/// A dot does nothing on a map, and brackets ignore the whole of an object. The plan does not tell
/// the two apart, so whatever holds only strings is taken for a map, where the fix cannot fail.
fn spell(entry: &Entry, path: &Path) -> Option<String> {
    let mut text = Some(path.attribute()).filter(|name| hcl::is_identifier(name))?.to_owned();
    for (depth, step) in path.iter().enumerate().skip(1) {
        let parent = entry.before.at(&path[..depth], Side::Before)?;
        let is_map = path[depth - 1].key().is_some()
            && parent.children().all(|it| it.inspect(|it| it.as_str().is_some()));
        match step {
            Step::Key(key) if hcl::is_identifier(key) && !is_map => text += &format!(".{key}"),
            Step::Key(key) => text += &format!("[{}]", hcl::quote(key)),
            Step::Element(_) => text += "[0]",
        }
    }
    Some(text)
}
