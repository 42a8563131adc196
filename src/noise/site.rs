//! One change with everything around it that can count as evidence.

use std::sync::Arc;

use super::Judge;
use super::rules::Rule;
use crate::diff::{Change, Edit};
use crate::names::Veto;
use crate::plan::{Block, Entry, Form};
use crate::value::{Document, Path, Side, Step, Text, Value};

/// The resource under judgement.
pub struct Subject<'a> {
    pub judge: &'a Judge<'a>,
    pub entry: &'a Entry,
    pub block: Option<&'a Block>,
    pub drift: Option<&'a Entry>,
    /// The rules whose type and conditions fit it.
    pub catalogue: Vec<Arc<Rule>>,
    pub project: Vec<Arc<Rule>>,
    /// The changes that are not merely a value turning unknown.
    pub causes: Vec<&'a Change>,
}

impl<'a> Subject<'a> {
    pub fn new(judge: &'a Judge<'a>, entry: &'a Entry, changes: &'a [Change]) -> Self {
        Self {
            judge,
            entry,
            block: judge.plan.configuration.as_ref().and_then(|it| it.block(&entry.address)),
            drift: judge.drift.get(entry.address.as_str()).copied(),
            catalogue: judge.rules.built_in(entry),
            project: judge.rules.of_project(entry),
            causes: changes.iter().filter(|change| !change.edit.turns_unknown()).collect(),
        }
    }

    pub fn is_from_text(&self) -> bool {
        self.judge.plan.form == Form::Text
    }
}

pub struct Site<'a> {
    pub subject: &'a Subject<'a>,
    pub change: &'a Change,
    pub path: &'a Path,
    pub edit: &'a Edit,
    /// Each document that the change is in, the outermost first, with its path's length.
    documents: Vec<(usize, &'a Document)>,
}

impl<'a> Site<'a> {
    pub fn new(subject: &'a Subject<'a>, change: &'a Change) -> Self {
        let Change { path, edit } = change;
        let side = if edit.before().is_some() { Side::Before } else { Side::After };
        let mut documents = Vec::new();
        let mut value = Some(root(subject.entry, side));
        for (depth, step) in path.iter().enumerate() {
            value = value.and_then(|parent| step.follow(parent, side));
            // A document that comes or goes whole is the change, not a place that it is in.
            let is_inside = depth + 1 < path.len()
                || edit.side(side) != value
                || matches!(edit, Edit::Respelled(..));
            if let (Some(Value::Document(document)), true) = (value, is_inside) {
                documents.push((depth + 1, &**document));
            }
        }
        Self { subject, change, path, edit, documents }
    }

    /// The value at the first `depth` steps of the path.
    pub fn ancestor(&self, depth: usize, side: Side) -> Option<&'a Value> {
        root(self.subject.entry, side).at(&self.path[..depth], side)
    }

    pub fn parent(&self, side: Side) -> Option<&'a Value> {
        self.ancestor(self.path.len().checked_sub(1)?, side)
    }

    /// The key that changes. `None` for an element of a list.
    pub fn key(&self) -> Option<&'a Text> {
        self.path.last().and_then(Step::key)
    }

    pub fn innermost_document(&self) -> Option<(usize, &'a Document)> {
        self.documents.last().copied()
    }

    /// Two known values, neither of them secret: no spelling rule applies to a secret.
    pub fn plain_pair(&self) -> Option<(&'a Value, &'a Value)> {
        match self.edit {
            Edit::Replaced(old, new) if !old.is_secret() && !new.is_secret() => Some((old, new)),
            _ => None,
        }
    }

    /// Whether it is in a string that is passed on byte for byte, whatever it parses to.
    pub fn is_in_payload(&self) -> bool {
        let outermost = self.documents.first().map_or(self.path.len(), |(depth, _)| *depth);
        self.path[..outermost].iter().filter_map(Step::key).any(|key| Veto::Payload.is_in(key))
    }

    /// Whether it is one of a user's tags or labels, whose names say nothing of their meaning.
    pub fn is_label(&self) -> bool {
        let parent = self.path.iter().nth_back(1).and_then(Step::key);
        self.key().is_some() && parent.is_some_and(|parent| Veto::Labels.is_in(parent))
    }

    pub fn is_trigger(&self) -> bool {
        self.subject.entry.replace_paths.iter().any(|trigger| trigger.overlaps(self.path))
    }

    pub fn came_back(&self) -> bool {
        let applied = self.subject.judge.applied;
        applied.is_some_and(|applied| applied.holds(self.subject.entry, self.change))
    }
}

fn root(entry: &Entry, side: Side) -> &Value {
    match side {
        Side::Before => &entry.before,
        Side::After => &entry.after,
    }
}
