//! From the typed pass over plan JSON to a [`Draft`].

use std::sync::LazyLock;

use anyhow::bail;
use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::entry::{action, address, entry, invoked, named_action, written_address};
use super::masks::{SideReader, marks_anything};
use super::schema::{Change, Document, ResourceChange, ResourceChanges};
use super::{status, unshown};
use crate::plan::{Action, Address, Draft, Entry, Form, Key, Plan, PlanInfo};
use crate::value::Text;
use crate::value::json::{self, Raw};

/// A fix lists every instance of its block. Past this many it would not be worth pasting.
const MAX_SIBLINGS: usize = 100;

pub fn build(mut document: Document) -> anyhow::Result<Draft> {
    let version = document.format_version.as_ref().or(document.plan_format_version.as_ref());
    if version.is_some_and(|version| !matches!(version.split('.').next(), Some("0" | "1"))) {
        bail!("this plan's format is newer than the 0.x and 1.x that tfsift reads; upgrade tfsift");
    }
    let mut draft = Draft::from(Plan::from(info(&document)));
    draft.secrets = unshown::secrets(&document, &draft.plan)?;
    // The input is still in memory, so this is the peak: what has served is freed as it goes.
    document.prior_state = None;
    let changes = document.resource_changes.take().unwrap_or_default();
    draft.add_changes(changes, document.resource_drift.take().unwrap_or_default())?;
    for invocation in document.action_invocations.iter().flatten() {
        draft.plan.entries.push(invoked(invocation, draft.plan.info.form)?);
    }
    for (name, change) in document.output_changes.iter().flatten() {
        draft.add_output(name, change)?;
    }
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
        mut changes: ResourceChanges<'a>,
        drift: ResourceChanges<'a>,
    ) -> anyhow::Result<()> {
        let acting = changes.iter().filter(|change| action(change).is_some()).count();
        self.plan.entries.reserve(acting);
        self.plan.drift.reserve(drift.len());
        self.plan.info.unchanged.addresses.reserve(changes.len() - acting);
        self.plan.info.unchanged.ids.reserve(changes.len() - acting);

        let (mut reader, mut drift) = (SideReader::default(), UnreadDrift::of(drift));
        changes.sort_by(|a, b| block(a).cmp(&block(b)));
        let sizes: Vec<usize> =
            changes.chunk_by(|a, b| block(a) == block(b)).map(<[_]>::len).collect();
        let mut changes = changes.into_iter();
        for size in sizes {
            let instances: ResourceChanges = changes.by_ref().take(size).collect();
            self.add_block(instances, &mut drift, &mut reader)?;
        }
        drift.rest().try_for_each(|drift| self.add_drift(&drift, address(&drift), &mut reader))
    }

    fn add_block<'a>(
        &mut self,
        instances: ResourceChanges<'a>,
        drift: &mut UnreadDrift<'a>,
        reader: &mut SideReader<'a>,
    ) -> anyhow::Result<()> {
        let count = instances.iter().filter(|change| change.deposed.is_none()).count();
        let (first, mut unchanged) = (self.plan.entries.len(), Vec::new());
        for change in instances {
            let Some(action) = action(&change) else {
                unchanged.push(change);
                continue;
            };
            let entry = entry(&change, address(&change), action, self.plan.info.form, reader)?;
            // Now, while its objects are in the processor's cache.
            self.are_clean.push(entry.is_clean(&mut self.screen));
            // At once, while the reader still has the objects that the drift repeats.
            if let Some(drift) = drift.take(&change) {
                self.add_drift(&drift, entry.address.clone(), reader)?;
            }
            self.plan.entries.push(Entry { instances: Some(count), ..entry });
        }
        let has_siblings = !unchanged.is_empty() && count <= MAX_SIBLINGS;
        let needed =
            has_siblings.then(|| needed_of_siblings(&self.plan.entries[first..])).flatten();
        unchanged.iter().try_for_each(|change| self.add_unchanged(change, needed.as_ref()))
    }

    fn add_drift<'a>(
        &mut self,
        drift: &ResourceChange<'a>,
        address: Address,
        reader: &mut SideReader<'a>,
    ) -> anyhow::Result<()> {
        if let Some(action) = action(drift) {
            self.plan.drift.push(entry(drift, address, action, self.plan.info.form, reader)?);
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
        unchanged.modules.extend(change.module_address.as_deref().map(Text::new));
        unchanged.ids.extend(change.change.before.into_iter().flat_map(ids));
        let sibling = match (needed, change.change.after) {
            (None, _) | (_, None) => return Ok(()),
            _ if holds_marks(&change.change) => entry(
                change,
                address(change),
                Action::NoOp,
                self.plan.info.form,
                &mut SideReader::default(),
            )?,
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
        let (before, after) = SideReader::default().sides(change, self.plan.info.form)?;
        let before = (action != Action::Create).then_some(before);
        let after = (action != Action::Delete).then_some(after);
        self.plan.outputs.push(Entry::output(name, action, before, after));
        Ok(())
    }
}

struct UnreadDrift<'a> {
    all: Vec<Option<Box<ResourceChange<'a>>>>,
    by_address: HashMap<&'a str, usize>,
}

impl<'a> UnreadDrift<'a> {
    fn of(drift: ResourceChanges<'a>) -> Self {
        let indexed = drift.iter().enumerate();
        let by_address =
            indexed.filter_map(|(index, drift)| Some((drift.address?.text(), index))).collect();
        Self { all: drift.into_iter().map(Some).collect(), by_address }
    }

    fn take(&mut self, change: &ResourceChange) -> Option<Box<ResourceChange<'a>>> {
        self.all[*self.by_address.get(change.address?.text())?].take()
    }

    fn rest(self) -> impl Iterator<Item = Box<ResourceChange<'a>>> {
        self.all.into_iter().flatten()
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
