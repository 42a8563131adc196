//! Rules about risks: what a step does on a particular provider, and what a project waives.

pub(super) mod file;
mod values;

use std::fmt;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

pub use values::{Condition, Values};

use super::Place;
use crate::plan::{Action, Entry, Replacement};
use crate::value::{Pattern, Step, Text};

/// In the order in which a reviewer should read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RiskKind {
    WillFail,
    LosesData,
    Exposes,
    Grants,
    Unprotects,
    Interrupts,
}

impl RiskKind {
    pub const ALL: [Self; 6] = [
        Self::WillFail,
        Self::LosesData,
        Self::Exposes,
        Self::Grants,
        Self::Unprotects,
        Self::Interrupts,
    ];

    /// Whether undoing such a step is harmless. A restart is one in either direction.
    pub fn has_a_safe_direction(self) -> bool {
        matches!(self, Self::Exposes | Self::Grants | Self::Unprotects)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::WillFail => "will-fail",
            Self::LosesData => "loses-data",
            Self::Exposes => "exposes",
            Self::Grants => "grants",
            Self::Unprotects => "unprotects",
            Self::Interrupts => "interrupts",
        }
    }
}

#[derive(Debug)]
pub struct RiskRule {
    pub effect: RiskEffect,
    /// Where either is empty, the rule is for all.
    pub types: Vec<WildMatch>,
    pub addresses: Vec<WildMatch>,
    /// Where it is empty, the rule is for every action.
    pub operations: Vec<Operation>,
    /// Where it is empty, the rule is about the whole resource.
    pub paths: Vec<Pattern>,
    pub step: StepTest,
    when: Vec<Condition>,
    was: Vec<Condition>,
    unless: Vec<Condition>,
    same: Vec<Pattern>,
    pub reason: Text,
    source: Option<String>,
    pub example: Option<RiskExample>,
    /// The nearest harmless change, given by how it differs from the example.
    pub twin: Option<RiskExample>,
    pub place: Place,
}

#[derive(Debug)]
pub enum RiskEffect {
    Flags(RiskKind, Wording),
    /// The general detectors would be wrong to flag these kinds.
    Harmless(Vec<RiskKind>),
    /// The project knows of these, and accepts them.
    Waives(Vec<RiskKind>),
}

/// What the row says.
#[derive(Debug)]
pub enum Wording {
    /// The value's name, with its old and its new value.
    Edit,
    Says(Text),
    /// Finishes the sentence "It holds ...".
    Holds(Text),
}

/// An action, as a rule names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Create,
    Update,
    Replace,
    Delete,
    CreateBeforeDestroy,
}

impl Operation {
    fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::CreateBeforeDestroy => "create-before-destroy",
        }
    }

    fn includes(self, action: &Action) -> bool {
        match self {
            Self::Create => *action == Action::Create,
            Self::Update => *action == Action::Update,
            Self::Replace => action.is_replace(),
            Self::Delete => *action == Action::Delete,
            Self::CreateBeforeDestroy => *action == Action::Replace(Replacement::CreateFirst),
        }
    }
}

/// Which steps from an old value to a new one count. All that is given must hold.
#[derive(Debug)]
pub struct StepTest {
    pub direction: Option<Direction>,
    pub from: Option<Values>,
    pub to: Option<Values>,
    /// Values that mean for ever, or no limit.
    pub unlimited: Option<Values>,
    /// Ranks words, the lowest first.
    pub order: Option<Values>,
    /// Of the block that holds the value.
    pub beside: Vec<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Falls,
    Rises,
    Gains,
    Loses,
}

/// A change, as the JSON of a resource's attributes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RiskExample {
    #[serde(rename = "type")]
    pub resource_type: Option<String>,
    pub action: Option<Operation>,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl RiskRule {
    pub fn is_for_type(&self, resource_type: &str) -> bool {
        self.types.is_empty() || self.types.iter().any(|pattern| pattern.matches(resource_type))
    }

    /// Whether its address, action and conditions fit, given that its type does.
    pub fn fits(&self, entry: &Entry) -> bool {
        let is_addressed = |pattern: &WildMatch| pattern.matches(entry.address.as_str());
        let is_named = |operation: &Operation| operation.includes(&entry.action);
        // What is lost with an object depends on the old one, also where it is replaced.
        let is_about_old = entry.after.is_null() || self.holds().is_some();
        let object = if is_about_old { &entry.before } else { &entry.after };
        (self.addresses.is_empty() || self.addresses.iter().any(is_addressed))
            && (self.operations.is_empty() || self.operations.iter().any(is_named))
            && self.when.iter().all(|condition| condition.holds(object))
            && self.was.iter().all(|condition| condition.holds(&entry.before))
            && !self.unless.iter().any(|condition| condition.holds(object))
            && self.same.iter().all(|path| stays(path, entry))
    }

    pub fn names(&self, path: &[Step]) -> bool {
        self.paths.iter().any(|pattern| pattern.matches(path))
    }

    pub fn holds(&self) -> Option<&Text> {
        match &self.effect {
            RiskEffect::Flags(_, Wording::Holds(what)) => Some(what),
            _ => None,
        }
    }

    /// A rule for several types may cite each one's own page, as `{resource}`.
    pub fn source(&self, resource_type: &str) -> Option<String> {
        let resource = resource_type.split_once('_').map_or(resource_type, |(_, rest)| rest);
        Some(self.source.as_ref()?.replace("{resource}", resource))
    }
}

/// Whether the value at `path` is set, known and the same on both sides.
fn stays(path: &Pattern, entry: &Entry) -> bool {
    let old = path.select(&entry.before);
    old.iter().any(|value| !value.is_empty()) && old == path.select(&entry.after)
}

impl fmt::Display for RiskExample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let action = self.action.map(|action| action.name().to_owned());
        let parts = [
            ("type", &self.resource_type),
            ("action", &action),
            ("before", &self.before),
            ("after", &self.after),
        ];
        let given =
            parts.iter().filter_map(|(name, part)| Some(format!("{name} {}", part.as_ref()?)));
        f.write_str(&given.collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for RiskEffect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = |kinds: &[RiskKind]| kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>();
        match self {
            Self::Flags(kind, _) => f.write_str(kind.name()),
            Self::Harmless(kinds) => write!(f, "not {}", names(kinds).join(", ")),
            Self::Waives(kinds) => write!(f, "waives {}", names(kinds).join(", ")),
        }
    }
}
