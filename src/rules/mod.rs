//! What is known of particular providers, as cited data: the built-in catalogue, and a project's
//! `.tfsift.toml`. One parser reads both.

pub mod accept;
mod advice;
mod catalogue;
mod deferred;
mod file;
mod in_force;
mod kind;
mod one_or_many;
pub mod risk;
mod shape;
mod spelling;
#[cfg(test)]
mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::Deserialize;
use wildmatch::WildMatch;

pub use advice::{Advice, Clears, Paste};
pub use deferred::DeferredDocuments;
pub use in_force::Rules;
pub use kind::Kind;
pub use shape::Shape;
pub use spelling::{Ignore, Spelling};

use crate::plan::Entry;
use crate::value::{Pattern, Side, Step, Text, Value};

#[derive(Debug)]
pub struct Rule {
    pub effect: Effect,
    pub types: Vec<WildMatch>,
    pub addresses: Vec<WildMatch>,
    /// Empty only for `always-real` and `ships`, where that means the whole resource.
    pub paths: Vec<Pattern>,
    when: Vec<Condition>,
    unless: Vec<Condition>,
    pub reason: Text,
    pub doubt: Option<Text>,
    pub source: Option<String>,
    pub fix: Option<Advice>,
    pub example: Option<Example>,
    pub place: Place,
}

#[derive(Debug)]
pub enum Effect {
    Clears(KnownNoise),
    /// An expected change, folded on the project's word.
    Mutes,
    /// Exact diffs, which are looked up and not matched.
    Accepts,
    AlwaysReal,
    /// This output of a data source is the policy that its blocks describe.
    Renders,
    /// Any update also ships what the plan cannot show, so its noise is likely at best.
    Ships,
    /// Advice on a fix. It changes no verdict.
    Advises {
        kind: Option<Kind>,
        allows_ignore_changes: bool,
        /// Who sets the value. The advice is then only for a plan that undoes its work.
        controller: Option<Text>,
    },
}

#[derive(Debug)]
pub enum KnownNoise {
    Reorder {
        separator: Option<String>,
    },
    ServerOnly(Vec<Shape>),
    /// The server writes its own value over whatever it is given.
    Overwritten,
    /// The value on this side is one that the old object holds under another key.
    HeldIn {
        side: Side,
        twin: Text,
    },
    NullEmpty(Vec<Shape>),
    Equivalent(Spelling),
    Computed {
        alone: bool,
    },
    SecretRoundTrip(Vec<Shape>),
}

impl KnownNoise {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Reorder { .. } => Kind::Reorder,
            Self::ServerOnly(_) | Self::Overwritten => Kind::ServerOnly,
            Self::HeldIn { side: Side::Before, .. } => Kind::ServerOnly,
            Self::HeldIn { side: Side::After, .. } => Kind::Equivalent,
            Self::NullEmpty(_) => Kind::NullEmpty,
            Self::Equivalent(_) => Kind::Equivalent,
            Self::Computed { .. } => Kind::Computed,
            Self::SecretRoundTrip(_) => Kind::SecretRoundTrip,
        }
    }
}

/// A change that the rule clears, as the JSON of a resource's attributes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    #[serde(rename = "type")]
    pub resource_type: Option<String>,
    pub before: String,
    pub after: String,
}

#[derive(Debug)]
struct Condition {
    path: Pattern,
    values: Vec<WildMatch>,
}

impl Condition {
    fn holds(&self, object: &Value) -> bool {
        let is_wanted = |value: &Value| {
            value
                .as_scalar()
                .is_some_and(|text| self.values.iter().any(|pattern| pattern.matches(text)))
        };
        self.path.select(object).into_iter().any(|value| value.inspect(is_wanted))
    }

    /// A text plan hides unchanged attributes, and so cannot show that a condition fails.
    fn may_hold(&self, object: &Value) -> bool {
        self.holds(object) || object.is_partial() && self.path.select(object).is_empty()
    }
}

#[derive(Debug)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Rule {
    /// One that fits nothing by itself, and only gives a reason and a place.
    fn for_no_type(effect: Effect, reason: Text, place: Place) -> Self {
        Self {
            effect,
            types: Vec::new(),
            addresses: Vec::new(),
            paths: Vec::new(),
            when: Vec::new(),
            unless: Vec::new(),
            reason,
            doubt: None,
            source: None,
            fix: None,
            example: None,
            place,
        }
    }

    pub fn is_for_type(&self, resource_type: &str) -> bool {
        self.types.iter().any(|pattern| pattern.matches(resource_type))
    }

    /// Whether it is about this resource, both as it is and as it is planned.
    pub fn fits(&self, entry: &Entry) -> bool {
        self.is_for_type(&entry.address.resource_type) && self.meets_conditions(entry)
    }

    fn meets_conditions(&self, entry: &Entry) -> bool {
        let sides = [&entry.before, &entry.after];
        let is_addressed = |pattern: &WildMatch| pattern.matches(entry.address.as_str());
        (self.addresses.is_empty() || self.addresses.iter().any(is_addressed))
            && self.when.iter().all(|condition| sides.iter().all(|side| condition.holds(side)))
            && !self
                .unless
                .iter()
                .any(|condition| sides.iter().any(|side| condition.may_hold(side)))
    }

    pub fn names(&self, path: &[Step]) -> bool {
        self.paths.iter().any(|pattern| pattern.matches(path))
    }

    /// Whether `path` is at, above or below what it names.
    pub fn touches(&self, path: &[Step]) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|pattern| pattern.overlaps(path))
    }
}

/// Each rule is loaded once, so a rule is only ever equal to itself.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
