//! From the typed pass over plan JSON to a [`Draft`].

use std::sync::LazyLock;

use anyhow::bail;
use foldhash::HashSet;
use memchr::memmem;

use super::entry::{action, address, entry, invoked, named_action, written_address};
use super::masks::{self, marks_anything};
use super::schema::{Change, Document, ResourceChange};
use super::{status, unshown};
use crate::plan::{Action, Draft, Entry, Form, Key, Plan, PlanInfo};
use crate::value::Text;
use crate::value::json::{self, Objects, Raw};

/// A fix lists every instance of its block. Past this many it would not be worth pasting.
const MAX_SIBLINGS: usize = 100;

pub fn build(document: Document) -> anyhow::Result<Draft> {
    let version = document.format_version.as_ref().or(document.plan_format_version.as_ref());
    if version.is_some_and(|version| !matches!(version.split('.').next(), Some("0" | "1"))) {
        bail!("this plan's format is newer than the 0.x and 1.x that tfsift reads; upgrade tfsift");
    }
    let mut draft = Draft::from(Plan::from(info(&document)));
    let changes = document.resource_changes.as_deref().unwrap_or_default();
    let acting = changes.iter().filter(|change| action(change).is_some()).count();
    let drift = document.resource_drift.as_deref().unwrap_or_default();
    let mut objects = Objects::with_capacity(2 * acting + drift.len());
    draft.plan.entries.reserve(acting);
    draft.plan.drift.reserve(drift.len());
    draft.plan.info.unchanged.addresses.reserve(changes.len() - acting);
    draft.plan.info.unchanged.ids.reserve(changes.len() - acting);
    draft.add_changes(changes, &mut objects)?;
    for invocation in document.action_invocations.iter().flatten() {
        draft.plan.entries.push(invoked(invocation, draft.plan.info.form)?);
    }
    for drift in drift {
        if let Some(action) = action(drift) {
            draft.plan.drift.push(entry(drift, action, draft.plan.info.form, &mut objects)?);
        }
    }
    for (name, change) in document.output_changes.iter().flatten() {
        draft.add_output(name, change)?;
    }
    draft.secrets = unshown::secrets(&document, &draft.plan)?;
    Ok(draft)
}

fn info(document: &Document) -> PlanInfo {
    PlanInfo {
        form: if document.plan_format_version.is_some() { Form::Redacted } else { Form::Json },
        mode: status::mode(document),
        engine: status::engine(document),
        version: document.terraform_version.clone(),
        timestamp: document.timestamp.as_ref().and_then(|time| time.parse().ok()),
        problems: status::problems(document),
        // Without it less is called noise, so one of an odd shape need not stop the review.
        configuration: document.configuration.and_then(|raw| raw.read().ok()),
        ..PlanInfo::default()
    }
}

impl Draft {
    fn add_changes<'a>(
        &mut self,
        changes: &[ResourceChange<'a>],
        objects: &mut Objects<'a>,
    ) -> anyhow::Result<()> {
        let mut by_block: Vec<&ResourceChange> = changes.iter().collect();
        by_block.sort_by_key(|change| block(change));
        for instances in by_block.chunk_by(|a, b| block(a) == block(b)) {
            let count = instances.iter().filter(|change| change.deposed.is_none()).count();
            let (first, mut unchanged) = (self.plan.entries.len(), Vec::new());
            for &change in instances {
                match action(change) {
                    Some(action) => {
                        let entry = entry(change, action, self.plan.info.form, objects)?;
                        // Asked now, while both are in the CPU's cache. The answer is kept.
                        self.plain.are_both(&entry.before, &entry.after, entry.place());
                        self.plan.entries.push(Entry { instances: Some(count), ..entry });
                    }
                    None => unchanged.push(change),
                }
            }
            let has_siblings = !unchanged.is_empty() && count <= MAX_SIBLINGS;
            let needed =
                has_siblings.then(|| needed_of_siblings(&self.plan.entries[first..])).flatten();
            for change in unchanged {
                self.add_unchanged(change, needed.as_ref())?;
            }
        }
        Ok(())
    }

    fn add_unchanged(
        &mut self,
        change: &ResourceChange,
        needed: Option<&HashSet<Text>>,
    ) -> anyhow::Result<()> {
        let unchanged = &mut self.plan.info.unchanged;
        unchanged.addresses.insert(written_address(change));
        unchanged.modules.extend(change.module_address.clone());
        unchanged.ids.extend(change.change.before.into_iter().flat_map(ids));
        let sibling = match (needed, change.change.after) {
            (None, _) | (_, None) => return Ok(()),
            _ if holds_marks(&change.change) => {
                entry(change, Action::NoOp, self.plan.info.form, &mut Objects::default())?
            }
            (Some(needed), Some(object)) => {
                let object = object.parse_some(|name| needed.contains(name)).unwrap_or_default();
                Entry::new(address(change), Action::NoOp, object.clone(), object)
            }
        };
        unchanged.siblings.push(sibling);
        Ok(())
    }

    fn add_output(&mut self, name: &str, change: &Change) -> anyhow::Result<()> {
        let Some(action) = named_action(change) else { return Ok(()) };
        let (before, after) = masks::sides(change, self.plan.info.form, &mut Objects::default())?;
        let before = (action != Action::Create).then_some(before);
        let after = (action != Action::Delete).then_some(after);
        self.plan.outputs.push(Entry::output(name, action, before, after));
        Ok(())
    }
}

fn block<'a>(change: &'a ResourceChange) -> [Option<&'a str>; 4] {
    [&change.module_address, &change.mode, &change.resource_type, &change.name]
        .map(Option::as_deref)
}

fn holds_marks(change: &Change) -> bool {
    marks_anything(change.before_sensitive) || marks_anything(change.after_sensitive)
}

/// The attributes that a fix for these instances may need of the block's unchanged ones.
/// `None` unless some instance is replaced, or a count grows or shrinks.
fn needed_of_siblings(acting: &[Entry]) -> Option<HashSet<Text>> {
    let is_counted = |entry: &Entry| matches!(entry.address.key, Some(Key::Index(_)));
    acting.iter().find(|entry| {
        entry.action.is_replace() || is_counted(entry) && entry.action != Action::Update
    })?;
    let edited =
        acting.iter().filter_map(|entry| Some((entry.before.as_map()?, entry.after.as_map()?)));
    let changed = edited.flat_map(|(old, new)| {
        old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key))
    });
    Some(changed.cloned().collect())
}

/// Every string under an `id` key, found without parsing the object around it.
fn ids(object: Raw) -> impl Iterator<Item = Text> {
    static ID_KEY: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("\"id\""));
    ID_KEY.find_iter(object.text().as_bytes()).filter_map(move |at| {
        let value = object.text()[at + ID_KEY.needle().len()..].trim_start().strip_prefix(':')?;
        json::read_first(value).0.ok()
    })
}
