//! Says when two changes are the same, in a few bytes that are derived from no secret.
//!
//! Reports, `[[accept]]` and the record of a recheck all store fingerprints. So what goes into one
//! must not change without a new [`VERSION`], and a way to read the old one.

mod caption;
mod encoder;
#[cfg(test)]
mod tests;
mod unknown;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use crate::diff::{Change, Edit, Respelling};
use crate::plan::{Action, Entry, PlanInfo, Replacement};
use crate::value::Value;
pub use caption::caption;
use encoder::Encoder;
use unknown::Unknowns;

pub const VERSION: u32 = 1;

/// 128 bits of SHA-256, so that nobody can craft a second change to pass for one that was approved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Fingerprint(u128);

/// The fingerprint of a change, and what had to be left out of it.
#[derive(Debug)]
pub struct Fingerprinted {
    pub fingerprint: Fingerprint,
    /// Still wrapped, so that two whole plans can compare them.
    pub secrets: Vec<Value>,
}

/// Takes the fingerprints of one plan.
pub struct Fingerprinter<'a> {
    unknowns: Unknowns<'a>,
}

impl<'a> Fingerprinter<'a> {
    pub fn new(plan: &'a PlanInfo, entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        Self { unknowns: Unknowns::of(plan.configuration.as_ref(), entries) }
    }

    /// Its path and its values, and for a value that is not known yet, where that comes from.
    pub fn change(&self, entry: &Entry, change: &Change) -> Fingerprinted {
        let mut encoder = Encoder::default();
        encoder.path(&change.path);
        encoder.text(edit_name(&change.edit));
        for value in change.edit.values() {
            encoder.value(value);
        }
        if encoder.has_met_unknown() {
            self.unknowns.encode_source(entry, &change.path, &mut encoder);
        }
        encoder.finish()
    }
}

impl Fingerprint {
    /// What happens to an object, wherever it is, given the fingerprints of its changes.
    pub fn of_object(entry: &Entry, changes: impl IntoIterator<Item = Self>) -> Fingerprinted {
        let mut encoder = Encoder::default();
        encoder.text(action_name(&entry.action));
        encoder.text(entry.moved_from.as_ref().map_or("", |from| from.as_str()));
        encoder.values(entry.import.as_slice());
        encoder.values(&entry.unread);
        // What a diff passes over can still tell two such plans apart.
        if entry.action == Action::Forget {
            encoder.value(&entry.before);
        } else if entry.before.is_null() {
            encoder.value(&empty_arguments(&entry.after));
        }
        for change in changes {
            encoder.fingerprint(change);
        }
        encoder.finish()
    }

    /// Binds it to one object.
    pub fn at(self, entry: &Entry) -> Self {
        let mut encoder = Encoder::default();
        encoder.text(entry.address.as_str());
        encoder.fingerprint(self);
        encoder.finish().fingerprint
    }
}

/// Whether two values look the same once their secrets are left out.
pub fn look_alike(one: &Value, other: &Value) -> bool {
    encoder::of_value(one) == encoder::of_value(other)
}

fn empty_arguments(object: &Value) -> Value {
    let attributes = object.as_map().into_iter().flat_map(|map| map.iter());
    let empty = attributes.filter(|(_, value)| value.is_empty() && !value.is_null());
    Value::map(empty.map(|(name, value)| (name.clone(), value.clone())))
}

fn action_name(action: &Action) -> &str {
    match action {
        Action::Replace(Replacement::CreateFirst) => "replace, create first",
        Action::Replace(Replacement::ForgetOld) => "replace, forget old",
        other => other.name(),
    }
}

fn edit_name(edit: &Edit) -> &'static str {
    match edit {
        Edit::Added(_) => "added",
        Edit::Removed(_) => "removed",
        Edit::Replaced(..) => "replaced",
        Edit::Reordered(_) => "reordered",
        Edit::Respelled(Respelling::Layout, ..) => "layout",
        Edit::Respelled(Respelling::Comments, ..) => "comments",
        Edit::Respelled(Respelling::KeyOrder, ..) => "key order",
        Edit::Respelled(Respelling::KeyQuotes, ..) => "key quotes",
        Edit::Remarked(_, new) if new.is_marked() => "marked",
        Edit::Remarked(..) => "unmarked",
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match u128::from_str_radix(text, 16) {
            Ok(bits) if text.len() == 32 => Ok(Self(bits)),
            _ => Err("a fingerprint is 32 hexadecimal digits"),
        }
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
