//! A change with everything around it that can count as evidence.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Judge;
use crate::diff::{Change, Edit, Respelling};
use crate::plan::{Block, Entry, Form};
use crate::rules::Rule;
use crate::value::{Counterparts, Document, Format, Map, Path, PathIndex, Side, Step, Text, Value};

/// Siblings that are looked at for one change, since a large map can have a change at each key.
pub const MAX_SIBLINGS: usize = 256;

pub struct ResourceContext<'a> {
    pub judge: &'a Judge<'a>,
    pub entry: &'a Entry,
    /// Its block in the plan's configuration.
    pub block: Option<&'a Block>,
    pub drift: Option<&'a Entry>,
    /// What the plan that was applied last did to it.
    pub previous: Option<&'a Entry>,
    /// The rules whose type and conditions fit it.
    pub catalogue: Vec<Arc<Rule>>,
    pub project: Vec<Arc<Rule>>,
    /// The changes that are not merely a value turning unknown.
    pub causes: Vec<&'a Change>,
    /// Whether a rule equates the two sides of a list, which each change inside that list asks.
    pub equated: RefCell<HashMap<(Arc<Rule>, Path), bool>>,
    /// The rest is worked out at most once too, since a resource can have thousands of changes.
    counterparts: Counterparts,
    replace_paths: OnceCell<PathIndex>,
    cause_paths: OnceCell<PathIndex>,
    drifted: OnceCell<HashSet<Text>>,
}

impl<'a> ResourceContext<'a> {
    pub fn new(judge: &'a Judge<'a>, entry: &'a Entry, changes: &'a [Change]) -> Self {
        Self {
            judge,
            entry,
            block: judge.index.plan.info.block(&entry.address),
            drift: judge.index.drift.get(entry.address.as_str()).copied(),
            previous: judge.applied.and_then(|applied| applied.entry(entry)),
            catalogue: judge.index.rules.built_in(entry),
            project: judge.index.rules.of_project(entry),
            causes: changes.iter().filter(|change| !change.edit.turns_unknown()).collect(),
            equated: RefCell::default(),
            counterparts: Counterparts::default(),
            replace_paths: OnceCell::new(),
            cause_paths: OnceCell::new(),
            drifted: OnceCell::new(),
        }
    }

    pub fn is_from_text(&self) -> bool {
        self.judge.index.plan.info.form == Form::Text
    }

    /// What another version of the object has at `steps`.
    pub fn counterpart(&self, object: &Value, steps: &[Step], side: Side) -> Option<Value> {
        self.counterparts.find(object, steps, side)
    }

    /// The paths that force the replacement, and are at, above or below `path`.
    pub fn replace_paths_at(&self, path: &Path) -> impl Iterator<Item = &'a Path> {
        let paths = &self.entry.replace_paths;
        let index = self.replace_paths.get_or_init(|| paths.iter().collect());
        index.overlapping(path).into_iter().map(|position| &paths[position])
    }

    pub fn has_cause_at(&self, path: &Path) -> bool {
        let index = || self.causes.iter().map(|cause| &cause.path).collect();
        self.cause_paths.get_or_init(index).overlaps(path)
    }

    /// Whether the refresh found a top-level attribute changed.
    pub fn has_drifted(&self, attribute: &str) -> bool {
        let Some(Entry { before, after, .. }) = self.drift else { return false };
        let drifted = self.drifted.get_or_init(|| {
            let names = [before, after].into_iter().filter_map(Value::as_map).flat_map(Map::keys);
            names.filter(|name| before.get(name) != after.get(name)).cloned().collect()
        });
        drifted.contains(attribute)
    }
}

/// A document that a change is in.
#[derive(Clone, Copy)]
pub struct Enclosing<'a> {
    /// The length of its path.
    pub depth: usize,
    pub document: &'a Document,
}

pub struct ChangeContext<'a> {
    pub resource: &'a ResourceContext<'a>,
    pub change: &'a Change,
    pub path: &'a Path,
    pub edit: &'a Edit,
    /// The outermost first.
    pub documents: Vec<Enclosing<'a>>,
    /// Whether the plan that was applied last made this very change.
    pub came_back: bool,
}

impl<'a> ChangeContext<'a> {
    pub fn new(resource: &'a ResourceContext<'a>, change: &'a Change, came_back: bool) -> Self {
        let Change { path, edit } = change;
        let side = if edit.before().is_some() { Side::Before } else { Side::After };
        let mut documents = Vec::new();
        let mut value = Some(root(resource.entry, side));
        for (position, step) in path.iter().enumerate() {
            value = value.and_then(|parent| step.follow(parent, side));
            let depth = position + 1;
            // A document that comes or goes whole is the change, not a place that it is in.
            let is_inside = depth < path.len()
                || match edit {
                    Edit::Respelled(respelling, ..) => *respelling != Respelling::KeyQuotes,
                    _ => edit.side(side) != value,
                };
            // Base64 can hold another document at the same path.
            let mut layer = value.filter(|_| is_inside);
            while let Some(Value::Document(document)) = layer {
                documents.push(Enclosing { depth, document });
                layer = Some(document.tree());
            }
        }
        Self { resource, change, path, edit, documents, came_back }
    }

    /// The value at the first `depth` steps of the path.
    pub fn ancestor(&self, depth: usize, side: Side) -> Option<&'a Value> {
        root(self.resource.entry, side).at(&self.path[..depth], side)
    }

    pub fn parent(&self, side: Side) -> Option<&'a Value> {
        self.ancestor(self.path.len().checked_sub(1)?, side)
    }

    /// The key that changes. `None` for an element of a list.
    pub fn key(&self) -> Option<&'a Text> {
        self.path.last().and_then(Step::key)
    }

    /// The length of the path up to its last key, which for an element is the name of its list.
    pub fn depth_of_name(&self) -> usize {
        self.path.iter().rposition(|step| step.key().is_some()).map_or(0, |position| position + 1)
    }

    pub fn innermost_document(&self) -> Option<Enclosing<'a>> {
        self.documents.last().copied()
    }

    /// The length of the path to the string of HCL that it is in.
    pub fn hcl_depth(&self) -> Option<usize> {
        let hcl =
            self.documents.iter().find(|enclosing| enclosing.document.format == Format::Hcl)?;
        Some(hcl.depth)
    }

    /// Two known values, neither of them secret: no spelling rule applies to a secret.
    pub fn plain_pair(&self) -> Option<(&'a Value, &'a Value)> {
        match self.edit {
            Edit::Replaced(old, new) if !old.is_secret() && !new.is_secret() => Some((old, new)),
            _ => None,
        }
    }

    /// The texts of such a pair of scalars.
    pub fn texts(&self) -> Option<(&'a str, &'a str)> {
        let (old, new) = self.plain_pair()?;
        old.as_scalar().zip(new.as_scalar())
    }

    pub fn is_trigger(&self) -> bool {
        self.resource.replace_paths_at(self.path).next().is_some()
    }
}

fn root(entry: &Entry, side: Side) -> &Value {
    match side {
        Side::Before => &entry.before,
        Side::After => &entry.after,
    }
}
