//! One change of plan JSON, as an [`Entry`].

use anyhow::Context;

use super::masks::SideReader;
use super::schema::{Change, Invocation, ResourceChange};
use crate::plan::{Action, Address, Entry, Form, Reason, Replacement};
use crate::value::json::Raw;
use crate::value::{Path, Step, Text, Value};

/// `None` where nothing happens.
pub fn action(change: &ResourceChange) -> Option<Action> {
    named_action(&change.change).or_else(|| {
        let import = change.change.importing.map(|_| Action::Import);
        import.or(change.previous_address.as_ref().map(|_| Action::Move))
    })
}

pub fn named_action(change: &Change) -> Option<Action> {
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

pub fn entry<'a>(
    change: &ResourceChange<'a>,
    address: Address,
    action: Action,
    form: Form,
    reader: &mut SideReader<'a>,
) -> anyhow::Result<Entry> {
    let context = || format!("cannot read {}.{}", address.resource_type, address.name);
    let (mut before, mut after) = reader.sides(&change.change, form).with_context(context)?;
    match action {
        Action::Create | Action::Read => before = Value::Null,
        Action::Delete | Action::Forget => after = Value::Null,
        _ => {}
    }
    let parse = |raw: Option<Raw>| raw.map(Raw::parse).transpose();
    let import =
        parse(change.change.importing)?.map(|import| import.get("id").cloned().unwrap_or_default());
    let replace_paths = parse(change.change.replace_paths)?.unwrap_or_default();
    let moved_from = change.previous_address.as_ref();
    Ok(Entry {
        deposed: change.deposed.clone().filter(|key| !key.is_empty()),
        reason: change.action_reason.as_deref().map(Reason::from_code),
        moved_from: moved_from.map(|text| parse_address(text, &address.resource_type).into()),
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
pub fn address(change: &ResourceChange) -> Address {
    parse_address(&written_address(change), change.resource_type.as_deref().unwrap_or("unknown"))
}

pub fn written_address(change: &ResourceChange) -> Text {
    let written = change.address.and_then(|heading| heading.0.as_text());
    written.unwrap_or_else(|| {
        let module =
            change.module_address.as_deref().map(|path| format!("{path}.")).unwrap_or_default();
        let mode = if change.mode.as_deref() == Some("data") { "data." } else { "" };
        let resource_type = change.resource_type.as_deref().unwrap_or("unknown");
        let key = change.index.map(|key| format!("[{}]", key.text())).unwrap_or_default();
        let name = change.name.as_deref().unwrap_or("unknown");
        format!("{module}{mode}{resource_type}.{name}{key}").into()
    })
}

pub fn invoked(invocation: &Invocation, form: Form) -> anyhow::Result<Entry> {
    let change = Change {
        after: invocation.config_values,
        after_unknown: invocation.config_unknown,
        after_sensitive: invocation.config_sensitive,
        ..Change::default()
    };
    let (before, after) = SideReader::default().sides(&change, form)?;
    let address = parse_address(invocation.address.as_deref().unwrap_or("action"), "action");
    Ok(Entry::new(address, Action::Invoke, before, after))
}
