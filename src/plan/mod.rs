//! Turns what the engine wrote into one [`Plan`], with its secrets wrapped.

mod action;
mod address;
mod by_name;
mod conceal;
mod configuration;
mod draft;
mod failure;
mod input;
mod json;
mod problem;
mod references;
mod text;

use foldhash::HashSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use action::{Action, Reason, Replacement, Totals};
pub use address::{Address, Call, Key, Mode};
pub use conceal::conceal;
pub use configuration::{Block, Configuration, Expression};
pub use draft::{Draft, Provenance};
pub use failure::{EngineError, Failure};
pub use input::{Trace, parse};
pub use json::Diagnostic;
pub use problem::Problem;
pub use references::{NoSource, Source, Target};
pub use text::SourceQuotes;

use crate::secrets::{Place, Screen};
use crate::value::{Path, Text, Value};

#[derive(Debug, Default)]
pub struct Plan {
    pub info: PlanInfo,
    /// Whatever the plan does something to, sorted by address.
    pub entries: Vec<Entry>,
    /// From the stored state to the refreshed object.
    pub drift: Vec<Entry>,
    /// Each changed output, as an object with that one attribute.
    pub outputs: Vec<Entry>,
}

impl Plan {
    fn has_changes(&self) -> bool {
        !(self.entries.is_empty() && self.drift.is_empty() && self.outputs.is_empty())
    }
}

impl From<PlanInfo> for Plan {
    fn from(info: PlanInfo) -> Self {
        Self { info, ..Self::default() }
    }
}

/// All that a plan says beside its changes.
#[derive(Debug, Default)]
pub struct PlanInfo {
    /// What a log or a folder of units calls this plan.
    pub name: Option<String>,
    pub workspace: Option<String>,
    pub form: Form,
    pub mode: PlanningMode,
    pub engine: Option<Engine>,
    pub version: Option<Text>,
    pub timestamp: Option<Timestamp>,
    pub problems: Vec<Problem>,
    pub configuration: Option<Configuration>,
    pub unchanged: Unchanged,
}

impl PlanInfo {
    /// Whether it says something of every resource: none is lost, untargeted or deferred.
    pub fn is_whole(&self) -> bool {
        !self.problems.iter().any(|problem| {
            problem.loses_changes() || matches!(problem, Problem::Incomplete | Problem::Deferred(_))
        })
    }

    pub fn has_errored(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// An object's block in the configuration.
    pub fn block(&self, address: &Address) -> Option<&Block> {
        self.configuration.as_ref()?.block(address)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlanningMode {
    #[default]
    Normal,
    /// Applying it writes the drift to the state.
    RefreshOnly,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    #[default]
    Json,
    /// HCP Terraform's JSON, without the configuration or any sensitive value.
    Redacted,
    /// What the engine printed, without the configuration or unchanged context.
    Text,
}

impl Form {
    pub fn description(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Redacted => "redacted JSON",
            Self::Text => "text",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Terraform,
    OpenTofu,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        }
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Terraform => "terraform",
            Self::OpenTofu => "tofu",
        }
    }
}

/// One object, and what happens to it. Its key is `address` plus `deposed`.
#[derive(Clone, Debug)]
pub struct Entry {
    pub address: Address,
    pub deposed: Option<Text>,
    pub action: Action,
    pub reason: Option<Reason>,
    pub moved_from: Option<Box<Address>>,
    /// The id that it is imported by, which may be a secret. Null where the plan gives none.
    pub import: Option<Value>,
    /// A map, or null where there is no such object.
    pub before: Value,
    pub after: Value,
    pub replace_paths: Vec<Path>,
    /// Lines of a text plan that were not understood.
    pub unread: Vec<Value>,
    pub completeness: Completeness,
    /// How many instances its block has in its module, unchanged ones included.
    pub instances: Option<usize>,
}

/// How much of an object a text plan has. The most first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Completeness {
    #[default]
    Whole,
    /// Whoever pasted it left out some lines or values and marked where, or may have lost signs.
    Abridged,
    /// It ends inside some value.
    Cut,
    /// It has only some lines from inside, and no name.
    Fragment,
}

impl Entry {
    pub fn is_all_read(&self) -> bool {
        self.completeness == Completeness::Whole && self.unread.is_empty()
    }

    /// Whether the text itself shows that there is more, and so perhaps a real change.
    pub fn may_hide_changes(&self) -> bool {
        matches!(self.completeness, Completeness::Abridged | Completeness::Fragment)
            || !self.unread.is_empty()
    }

    pub fn new(address: Address, action: Action, before: Value, after: Value) -> Self {
        Self {
            address,
            deposed: None,
            action,
            reason: None,
            moved_from: None,
            import: None,
            before,
            after,
            replace_paths: Vec::new(),
            unread: Vec::new(),
            completeness: Completeness::Whole,
            instances: None,
        }
    }

    pub fn output(name: &str, action: Action, before: Option<Value>, after: Option<Value>) -> Self {
        let object = |value: Option<Value>| Value::map(value.map(|value| (name.into(), value)));
        Self::new(Address::opaque(name, "output"), action, object(before), object(after))
    }

    /// Whether it is an update back to the very object that `drift` starts from. It looks inside
    /// neither, so it knows that only where the plan wrote both the same.
    pub fn undoes(&self, drift: &Self) -> bool {
        let is_plain_update = |entry: &Self| {
            entry.action == Action::Update && entry.import.is_none() && entry.is_all_read()
        };
        is_plain_update(self)
            && is_plain_update(drift)
            && self.after.is_shallowly_equal(&drift.before)
            && self.before.is_shallowly_equal(&drift.after)
    }

    fn key(&self) -> (&Address, &Option<Text>) {
        (&self.address, &self.deposed)
    }

    /// Whether it neither holds a secret nor seems to.
    fn is_clean(&self, screen: &mut Screen) -> bool {
        let place = self.place();
        self.import.is_none()
            && self.unread.is_empty()
            && screen.is_clean(&self.before, place)
            && screen.is_clean(&self.after, place)
    }

    fn place(&self) -> Place {
        Place::of_object(&self.address.resource_type, &self.address.name)
    }

    pub fn id(&self) -> Option<&Value> {
        self.before.get("id").filter(|id| !id.is_empty())
    }
}

/// The little that is kept of the resources that do not change.
#[derive(Debug, Default)]
pub struct Unchanged {
    /// Instances of a block that is replaced or shifts, which a fix for that block must keep.
    pub siblings: Vec<Entry>,
    /// For comparing only: an instance key here is not concealed.
    pub addresses: HashSet<Text>,
    /// The addresses of the modules that hold any.
    pub modules: HashSet<Text>,
    /// Their ids, for comparing only: these are not concealed.
    ids: HashSet<Text>,
}

impl Unchanged {
    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id)
    }
}

/// For an input that is reviewed by itself.
#[cfg(test)]
pub fn read(input: &str) -> anyhow::Result<Vec<Plan>> {
    parse(input).map(conceal)
}
