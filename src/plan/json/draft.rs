//! From the typed pass over plan JSON to a [`Draft`].

use std::sync::LazyLock;

use anyhow::{Context, bail};
use foldhash::HashSet;
use memchr::memmem;
use serde_json::value::RawValue;

use super::masks::{self, marks_anything};
use super::schema::{Change, Check, Document, Invocation, ResourceChange};
use crate::plan::{
    Action, Address, Configuration, Draft, Engine, Entry, Form, Key, Plan, Problem, Reason,
    Replacement,
};
use crate::value::json::Objects;
use crate::value::secret::signs;
use crate::value::{Path, Secret, Step, Text, Value, json};

/// A fix lists every instance of its block. Past this many it would not be worth pasting.
const MAX_SIBLINGS: usize = 100;

pub fn build(document: Document) -> anyhow::Result<Draft> {
    let version = document.format_version.as_ref().or(document.plan_format_version.as_ref());
    if version.is_some_and(|version| !matches!(version.split('.').next(), Some("0" | "1"))) {
        bail!("this plan's format is newer than the 0.x and 1.x that tfsift reads; upgrade tfsift");
    }
    let mut draft = Draft {
        plan: Plan {
            form: if document.plan_format_version.is_some() { Form::Redacted } else { Form::Json },
            engine: engine(&document),
            version: document.terraform_version.clone(),
            timestamp: document.timestamp.as_ref().and_then(|time| time.parse().ok()),
            problems: problems(&document),
            // Without it less is called noise, so one of an odd shape need not stop the review.
            configuration: document
                .configuration
                .and_then(|raw| serde_json::from_str(raw.get()).ok()),
            ..Plan::default()
        },
        ..Draft::default()
    };
    let changes = document.resource_changes.as_deref().unwrap_or_default();
    let mut objects = Objects::with_capacity(2 * changes.len());
    draft.add_changes(changes, &mut objects)?;
    for invocation in document.action_invocations.iter().flatten() {
        draft.plan.entries.push(invoked(invocation, draft.plan.form)?);
    }
    for drift in document.resource_drift.iter().flatten() {
        if let Some(action) = action(drift) {
            draft.plan.drift.push(entry(drift, action, draft.plan.form, &mut objects)?);
        }
    }
    for (name, change) in document.output_changes.iter().flatten() {
        draft.add_output(name, change)?;
    }
    for (name, variable) in document.variables.iter().flatten() {
        draft.add_variable(name, variable)?;
    }
    draft.secrets.extend(draft.plan.configuration.iter().flat_map(Configuration::secrets));
    Ok(draft)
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
                        let entry = entry(change, action, self.plan.form, objects)?;
                        self.plain.are_both(&entry.before, &entry.after);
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
        let unchanged = &mut self.plan.unchanged;
        unchanged.modules.extend(change.module_address.clone());
        unchanged.ids.extend(change.change.before.into_iter().flat_map(ids));
        let sibling = match (needed, change.change.after) {
            (None, _) | (_, None) => return self.add_secrets(&change.change),
            _ if holds_marks(&change.change) => {
                entry(change, Action::Update, self.plan.form, &mut Objects::default())?
            }
            (Some(needed), Some(object)) => {
                let object =
                    json::parse_some(object, |name| needed.contains(name)).unwrap_or_default();
                Entry::new(address(change), Action::Update, object.clone(), object)
            }
        };
        unchanged.siblings.push(sibling);
        Ok(())
    }

    fn add_secrets(&mut self, change: &Change) -> anyhow::Result<()> {
        if holds_marks(change) {
            let mut marked = Vec::new();
            let (before, after) = masks::sides(change, self.plan.form, &mut Objects::default())?;
            let mut pending = vec![before, after];
            while let Some(value) = pending.pop() {
                pending.extend(value.children().cloned());
                marked.extend(value.is_secret().then_some(value));
            }
            self.secrets.append(&mut marked);
        }
        Ok(())
    }

    fn add_output(&mut self, name: &str, change: &Change) -> anyhow::Result<()> {
        let Some(action) = named_action(change) else { return self.add_secrets(change) };
        let (before, after) = masks::sides(change, self.plan.form, &mut Objects::default())?;
        let before = (action != Action::Create).then_some(before);
        let after = (action != Action::Delete).then_some(after);
        self.plan.outputs.push(Entry::output(name, action, before, after));
        Ok(())
    }

    fn add_variable(&mut self, name: &str, variable: &RawValue) -> anyhow::Result<()> {
        let is_marked = self.plan.configuration.as_ref().is_some_and(|it| it.is_sensitive(name));
        if is_marked || signs::names_secret(name) {
            let variable = json::parse_raw(variable)?;
            let value = variable.get("value").unwrap_or(&variable);
            let secret = if is_marked {
                Some(Secret::marked(value))
            } else {
                signs::wrap_evident(value, true)
            };
            self.secrets.extend(secret);
        }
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
    acting
        .iter()
        .find(|it| it.action.is_replace() || is_counted(it) && it.action != Action::Update)?;
    let edited =
        acting.iter().filter_map(|entry| Some((entry.before.as_map()?, entry.after.as_map()?)));
    let changed = edited.flat_map(|(old, new)| {
        old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key))
    });
    Some(changed.cloned().collect())
}

/// Every string under an `id` key, found without parsing the object around it.
fn ids(object: &RawValue) -> impl Iterator<Item = Text> {
    static ID_KEY: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("\"id\""));
    ID_KEY.find_iter(object.get().as_bytes()).filter_map(|at| {
        let value = object.get()[at + ID_KEY.needle().len()..].trim_start().strip_prefix(':')?;
        serde_json::Deserializer::from_str(value).into_iter().next()?.ok()
    })
}

/// `None` where nothing happens.
fn action(change: &ResourceChange) -> Option<Action> {
    named_action(&change.change).or_else(|| {
        let import = change.change.importing.map(|_| Action::Import);
        import.or(change.previous_address.as_ref().map(|_| Action::Move))
    })
}

fn named_action(change: &Change) -> Option<Action> {
    let names = change.actions.as_deref().unwrap_or_default();
    let name = |index: usize| names.get(index).map(Text::as_str);
    Some(match (name(0), name(1), name(2)) {
        (Some("no-op" | "open"), None, _) => return None,
        (Some("create"), None, _) => Action::Create,
        (Some("update"), None, _) => Action::Update,
        (Some("delete"), None, _) => Action::Delete,
        (Some("read"), None, _) => Action::Read,
        (Some("forget"), None, _) => Action::Forget,
        (Some("delete"), Some("create"), None) => Action::Replace(Replacement::DestroyFirst),
        (Some("create"), Some("delete"), None) => Action::Replace(Replacement::CreateFirst),
        (Some("create"), Some("forget"), None) | (Some("forget"), Some("create"), None) => {
            Action::Replace(Replacement::ForgetOld)
        }
        (None, ..) => Action::Other("unknown".into()),
        _ => Action::Other(names.join(",").into()),
    })
}

fn entry<'a>(
    change: &ResourceChange<'a>,
    action: Action,
    form: Form,
    objects: &mut Objects<'a>,
) -> anyhow::Result<Entry> {
    let address = address(change);
    let context = || format!("cannot read {}.{}", address.resource_type, address.name);
    let (mut before, mut after) =
        masks::sides(&change.change, form, objects).with_context(context)?;
    match action {
        Action::Create | Action::Read => before = Value::Null,
        Action::Delete | Action::Forget => after = Value::Null,
        _ => {}
    }
    let parse = |raw: Option<&RawValue>| raw.map(json::parse_raw).transpose();
    let import =
        parse(change.change.importing)?.map(|it| it.get("id").cloned().unwrap_or_default());
    let replace_paths = parse(change.change.replace_paths)?.unwrap_or_default();
    let moved_from = change.previous_address.as_ref();
    Ok(Entry {
        deposed: change.deposed.clone().filter(|key| !key.is_empty()),
        reason: change.action_reason.as_deref().map(Reason::from_code),
        moved_from: moved_from.map(|text| parse_address(text, &address.resource_type)),
        import,
        replace_paths: replace_paths.children().map(path).filter(|path| !path.is_empty()).collect(),
        ..Entry::new(address, action, before, after)
    })
}

fn path(steps: &Value) -> Path {
    let step = |step: &Value| match step {
        Value::Number(digits) => digits.parse().ok().map(Step::index),
        other => other.as_str().map(|key| Step::Key(key.into())),
    };
    steps.children().map_while(step).collect()
}

fn parse_address(text: &str, resource_type: &str) -> Address {
    Address::parse(text).unwrap_or_else(|| Address::opaque(text, resource_type))
}

/// Terraform 0.15.4 to 1.0.0 wrote drift without an address, so it is rebuilt from its parts.
fn address(change: &ResourceChange) -> Address {
    let resource_type = change.resource_type.as_deref().unwrap_or("unknown");
    let written = change.address.and_then(|raw| serde_json::from_str::<Text>(raw.get()).ok());
    let text = written.unwrap_or_else(|| {
        let module = change.module_address.as_ref().map(|it| format!("{it}.")).unwrap_or_default();
        let mode = if change.mode.as_deref() == Some("data") { "data." } else { "" };
        let key = change.index.map(|key| format!("[{key}]")).unwrap_or_default();
        let name = change.name.as_deref().unwrap_or("unknown");
        format!("{module}{mode}{resource_type}.{name}{key}").into()
    });
    parse_address(&text, resource_type)
}

fn invoked(invocation: &Invocation, form: Form) -> anyhow::Result<Entry> {
    let change = Change {
        after: invocation.config_values,
        after_unknown: invocation.config_unknown,
        after_sensitive: invocation.config_sensitive,
        ..Change::default()
    };
    let (before, after) = masks::sides(&change, form, &mut Objects::default())?;
    let address = parse_address(invocation.address.as_deref().unwrap_or("action"), "action");
    Ok(Entry::new(address, Action::Invoke, before, after))
}

/// No field names the engine. Only Terraform writes `applyable`, and it has since 1.8.
fn engine(document: &Document) -> Option<Engine> {
    let minor = document
        .terraform_version
        .as_ref()
        .and_then(|version| version.strip_prefix("1.")?.split('.').next()?.parse::<u32>().ok());
    let mut providers =
        document.resource_changes.iter().flatten().filter_map(|it| it.provider_name);
    if document.applyable.is_some() || document.plan_format_version.is_some() {
        Some(Engine::Terraform)
    } else if minor >= Some(8) || providers.any(|name| name.get().contains("opentofu")) {
        Some(Engine::OpenTofu)
    } else {
        (document.terraform_version.is_some() && minor < Some(6)).then_some(Engine::Terraform)
    }
}

fn problems(document: &Document) -> Vec<Problem> {
    let deferred = document.deferred_changes.as_ref().map_or(0, Vec::len);
    let status = if document.errored == Some(true) {
        Some(Problem::Errored(None))
    } else if deferred > 0 {
        Some(Problem::Deferred(deferred))
    } else {
        (document.complete == Some(false)).then_some(Problem::Incomplete)
    };
    status.into_iter().chain(document.checks.iter().flatten().filter_map(failure)).collect()
}

fn failure(check: &Check) -> Option<Problem> {
    let problems = check.instances.iter().flatten().flat_map(|it| it.problems.iter().flatten());
    matches!(check.status.as_str(), "fail" | "error").then(|| Problem::FailedCheck {
        name: check.address.to_display.clone(),
        messages: problems.map(|problem| Value::String(problem.message.clone())).collect(),
    })
}
