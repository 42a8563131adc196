//! What stands for a change in stored files. Version 1 files hold these, so no input may change.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

use crate::diff::{Change, Edit};
use crate::grammar::time;
use crate::names::Support;
use crate::plan::Entry;
use crate::value::{Side, Value, json};

/// Changes that share one digest: all those inside one string of HCL, or else a single one.
pub struct Stored {
    pub change: Change,
    pub count: usize,
}

pub fn as_stored<'a>(entry: &Entry, changes: impl Iterator<Item = &'a Change>) -> Vec<Stored> {
    let mut stored: Vec<Stored> = Vec::new();
    for change in changes {
        match (change.of_enclosing_hcl(&entry.before, &entry.after), stored.last_mut()) {
            (Some(whole), Some(last)) if whole.path == last.change.path => last.count += 1,
            (whole, _) => {
                stored.push(Stored { change: whole.unwrap_or_else(|| change.clone()), count: 1 });
            }
        }
    }
    stored
}

/// `None` where a secret is involved: even its hash could be guessed against.
pub fn digest(entry: &Entry, change: &Change) -> Option<String> {
    let side = |side| change.edit.side(side).map_or(Some(String::new()), spell);
    let (path, before, after) = (change.path.to_string(), side(Side::Before)?, side(Side::After)?);
    let parts = [entry.address.as_str(), &path, &before, &after];
    Some(format!("{:.32x}", Sha256::digest(serde_json::to_vec(&parts).ok()?)))
}

/// Like [`digest`], for a diff that may come back.
pub fn recurrence_digest(entry: &Entry, change: &Change) -> Option<String> {
    digest(entry, &as_recurring(change))
}

/// What a counter, a timestamp or a value that turns unknown was before may differ each time.
pub fn as_recurring(change: &Change) -> Cow<'_, Change> {
    let is_counter = |old: &Value| {
        let is_named = Support::Counter.is_in(change.path.name());
        old.as_scalar().is_some_and(|text| {
            time::is_timestamp(text)
                || is_named && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        })
    };
    let edit = if change.edit.removed_value().is_some_and(is_counter) {
        Edit::Removed("counter".into())
    } else if change.edit.turns_unknown() {
        Edit::Added(Value::Unknown)
    } else {
        return Cow::Borrowed(change);
    };
    Cow::Owned(Change { path: change.path.clone(), edit })
}

fn spell(value: &Value) -> Option<String> {
    match value {
        Value::Unknown => Some("?".into()),
        Value::List(_) | Value::Map(_) if value.has_unknown() => {
            let keys = value.as_map().into_iter().flat_map(|map| map.keys());
            let parts: Option<Vec<_>> = value.children().map(spell).collect();
            serde_json::to_string(&(keys.collect::<Vec<_>>(), parts?)).ok()
        }
        known => json::write(known),
    }
}
