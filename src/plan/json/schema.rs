//! The parts of plan JSON that tfsift reads. Engines leave out what is empty, and other tools
//! write null for it, so nearly everything is optional.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Deref;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::value::Text;
use crate::value::json::{Heading, Raw};

#[derive(Deserialize)]
pub struct Document<'a> {
    pub format_version: Option<Text>,
    pub plan_format_version: Option<Text>,
    pub terraform_version: Option<Text>,
    pub timestamp: Option<Text>,
    pub errored: Option<bool>,
    pub complete: Option<bool>,
    pub applyable: Option<bool>,
    #[serde(borrow)]
    pub resource_changes: Option<ResourceChanges<'a>>,
    pub resource_drift: Option<ResourceChanges<'a>>,
    pub output_changes: Option<BTreeMap<Text, Change<'a>>>,
    pub action_invocations: Option<Vec<Invocation<'a>>>,
    pub deferred_changes: Option<Vec<IgnoredAny>>,
    pub checks: Option<Vec<Check>>,
    pub variables: Option<BTreeMap<Text, Raw<'a>>>,
    pub configuration: Option<Raw<'a>>,
    /// It is read only so that the changes, which repeat its objects, are quicker to check.
    planned_values: Option<StateValues<Skimmed>>,
    pub prior_state: Option<State<'a>>,

    // What tells the other things that people pass from a plan.
    values: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    pub level: Option<IgnoredAny>,
    pub encrypted_data: Option<IgnoredAny>,
    pub remote_plan_format: Option<IgnoredAny>,
    provider_schemas: Option<IgnoredAny>,
    valid: Option<bool>,
}

impl Document<'_> {
    pub fn is_plan(&self) -> bool {
        let has_section = self.planned_values.is_some()
            || self.configuration.is_some()
            || self.prior_state.is_some()
            || self.output_changes.is_some()
            || self.resource_drift.is_some()
            || self.action_invocations.is_some()
            || self.errored.is_some();
        self.resource_changes.is_some()
            || self.plan_format_version.is_some()
            || self.format_version.is_some() && has_section
    }

    /// The output of a `validate` that passed, or of `providers schema`.
    pub fn is_harmless(&self) -> bool {
        self.format_version.is_some()
            && (self.valid == Some(true) || self.provider_schemas.is_some())
    }

    /// An empty state is only `{"format_version":"1.0"}`, and must not read as "no changes".
    /// `validate -json` and `providers schema -json` have a format version too.
    pub fn is_state(&self) -> bool {
        let is_other_output = self.valid.is_some() || self.provider_schemas.is_some();
        self.lineage.is_some()
            || self.format_version.is_some() && (self.values.is_some() || !is_other_output)
    }
}

/// Whether broken JSON was meant to be a plan, rather than a line of some log.
pub fn mentions_plan(text: &str) -> bool {
    ["\"format_version\"", "\"planned_values\"", "\"resource_changes\"", "\"root_module\""]
        .iter()
        .any(|key| text.contains(key))
}

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
pub struct Str<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Boxed, so that each is freed once it is read, and a growing vector wastes little.
pub type ResourceChanges<'a> = Vec<Box<ResourceChange<'a>>>;

#[derive(Deserialize)]
pub struct ResourceChange<'a> {
    #[serde(borrow)]
    pub address: Option<Heading<'a>>,
    pub previous_address: Option<Text>,
    pub module_address: Option<Str<'a>>,
    pub mode: Option<Str<'a>>,
    #[serde(rename = "type")]
    pub resource_type: Option<Str<'a>>,
    pub name: Option<Str<'a>>,
    pub index: Option<Raw<'a>>,
    pub provider_name: Option<Raw<'a>>,
    pub deposed: Option<Text>,
    pub action_reason: Option<Text>,
    #[serde(default)]
    pub change: Change<'a>,
}

#[derive(Default, Deserialize)]
pub struct Change<'a> {
    pub actions: Option<Box<[Text]>>,
    #[serde(borrow)]
    pub before: Option<Raw<'a>>,
    pub after: Option<Raw<'a>>,
    pub after_unknown: Option<Raw<'a>>,
    pub before_sensitive: Option<Raw<'a>>,
    pub after_sensitive: Option<Raw<'a>>,
    pub replace_paths: Option<Raw<'a>>,
    pub importing: Option<Raw<'a>>,
}

#[derive(Deserialize)]
pub struct State<'a> {
    #[serde(borrow)]
    pub values: Option<StateValues<Box<StateResource<'a>>>>,
}

#[derive(Deserialize)]
pub struct StateValues<Resource> {
    pub root_module: Option<StateModule<Resource>>,
}

#[derive(Deserialize)]
pub struct StateModule<Resource> {
    pub resources: Option<Vec<Resource>>,
    pub child_modules: Option<Vec<Self>>,
}

/// A resource in the form of a state's, of which nothing is kept.
struct Skimmed;

impl<'de> Deserialize<'de> for Skimmed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        StateResource::deserialize(from).map(|_| Self)
    }
}

#[derive(Deserialize)]
pub struct StateResource<'a> {
    #[serde(borrow)]
    pub address: Option<Heading<'a>>,
    #[serde(rename = "type")]
    pub resource_type: Option<Str<'a>>,
    pub name: Option<Str<'a>>,
    pub values: Option<Raw<'a>>,
    pub sensitive_values: Option<Raw<'a>>,
}

#[derive(Deserialize)]
pub struct Invocation<'a> {
    pub address: Option<Text>,
    #[serde(borrow)]
    pub config_values: Option<Raw<'a>>,
    pub config_sensitive: Option<Raw<'a>>,
    pub config_unknown: Option<Raw<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Check {
    pub address: CheckAddress,
    pub status: Text,
    pub instances: Option<Vec<CheckInstance>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckAddress {
    pub to_display: Text,
}

#[derive(Deserialize)]
pub struct CheckInstance {
    pub problems: Option<Vec<CheckProblem>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CheckProblem {
    pub message: Text,
}
