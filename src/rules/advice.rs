//! The `fix` table of a rule.

use serde::Deserialize;

use crate::value::Text;

/// The fix that worked for those who met this noise.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    pub title: String,
    /// `{keys}` stands for the list of changed keys inside the attribute.
    pub hcl: Option<String>,
    pub paste: Option<Paste>,
    /// The argument that should take the changed one's value in its place.
    pub rename: Option<Text>,
    pub caveat: Option<String>,
    #[serde(default)]
    pub clears: Clears,
}

/// When a diff goes, once its fix is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clears {
    #[default]
    AtOnce,
    AfterApply,
}

/// Where the text of a fix goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Paste {
    TopLevel,
    Resource,
    Provider,
    Settings,
}
