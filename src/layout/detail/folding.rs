//! Which changes of a resource are only counted, so that what matters stays on the screen.

use foldhash::HashSet;

use super::{Depth, Options};
use crate::diff::{Change, Edit};
use crate::layout::{Line, counted, noise_kind_names, some_of};
use crate::noise::{Hint, Judged, Kind, Verdict};
use crate::review::Resource;
use crate::value::Value;

pub struct Folding<'a> {
    resource: &'a Resource,
    depth: Depth,
    /// Whether the whole resource is real. It is kept, since finding out looks at every change.
    pub is_real: bool,
    /// Whether some change is more than a value that becomes unknown because of another.
    has_cause: bool,
    /// Whether removed blocks are only counted. A configuration that leaves most of an object out
    /// removes so many that they would push its fix off the screen.
    folds_blocks: bool,
}

impl<'a> Folding<'a> {
    pub fn of(resource: &'a Resource, options: Options) -> Self {
        let Resource { entry, changes, .. } = resource;
        let dropped_blocks = changes.iter().filter(|judged| is_dropped_block(judged)).count();
        Self {
            resource,
            depth: options.depth,
            is_real: resource.verdict() == Verdict::Real,
            has_cause: changes.iter().any(|judged| judged.kind() != Some(Kind::Computed)),
            folds_blocks: entry.action.is_replace() && dropped_blocks > 3 && !options.is_report,
        }
    }

    /// Whether a change is already shown whole as a trigger.
    fn is_trigger(&self, index: usize) -> bool {
        let path = &self.resource.changes[index].change.path;
        self.resource
            .triggers
            .iter()
            .any(|trigger| trigger.change == Some(index) && trigger.path == *path)
    }

    /// Noise beside something real, and unknowns that only follow, are counted on one line.
    pub fn is_folded(&self, index: usize, judged: &Judged) -> bool {
        let resource = self.resource;
        let is_minor = match judged.kind() {
            Some(_) if self.is_real => !self.is_trigger(index),
            Some(Kind::Computed) => self.has_cause && judged.verdict() == Verdict::Noise,
            Some(_) => false,
            None if self.folds_blocks && is_dropped_block(judged) => true,
            // A replacement plans every output anew, and many of those were empty lists.
            None if judged.hint == Some(Hint::MayBeDynamic) => resource.entry.action.is_replace(),
            None => {
                !resource.is_edited()
                    && resource.rebuilt_at(index).is_none()
                    && judged.change.edit.after().is_some_and(Value::is_unknown)
            }
        };
        is_minor && self.depth == Depth::Changes
    }
}

fn is_dropped_block(judged: &Judged) -> bool {
    let Change { path, edit } = &judged.change;
    judged.hint == Some(Hint::NotConfigured)
        && path.len() == 2
        && matches!(edit, Edit::Removed(Value::Map(_)))
}

pub fn lines(folded: Vec<&Judged>) -> Vec<Line> {
    const MAX_NAMED: usize = 6;
    let (unknown, rest): (Vec<&Judged>, Vec<&Judged>) =
        folded.into_iter().partition(|judged| judged.change.edit.turns_unknown());
    let (blocks, noise): (Vec<&Judged>, Vec<&Judged>) =
        rest.into_iter().partition(|judged| judged.is_real());
    let by = noise
        .iter()
        .find_map(|judged| judged.overruled_by.as_ref())
        .map(|rule| format!(" by {}", rule.place));
    let kinds = noise_kind_names(noise.iter().copied()) + &by.unwrap_or_default();
    let parts = [
        (format!("{} removed, not in the configuration", counted(blocks.len(), "block")), blocks),
        (format!("{} of noise ({kinds})", counted(noise.len(), "change")), noise),
        (format!("{} known after apply", unknown.len()), unknown),
    ];
    let line = |(what, changes): (String, Vec<&Judged>)| {
        let mut seen = HashSet::default();
        let names = changes
            .iter()
            .map(|judged| judged.change.path.name())
            .filter(|name| seen.insert(*name));
        Line::plain("  > ").hanging().and(format!("{what}: {}", some_of(names, MAX_NAMED)))
    };
    parts.into_iter().filter(|(_, changes)| !changes.is_empty()).map(line).collect()
}
