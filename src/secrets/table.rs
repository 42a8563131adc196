//! `assets/secrets.toml`, which explains its own fields. A pattern is compiled when first needed.

use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::assignment::ValueSyntax;
use super::name::Meaning;
use super::place::Suspicion;
use super::shape::Shape;

pub static TABLE: LazyLock<SecretTable> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/secrets.toml")).expect("the table of secrets parses")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretTable {
    pub names: Names,
    #[serde(rename = "name")]
    pub name_rules: Vec<NameRule>,
    #[serde(rename = "shape")]
    pub shapes: Vec<ShapeRule>,
    #[serde(rename = "syntax")]
    pub syntaxes: Vec<Syntax>,
    #[serde(rename = "credential")]
    pub credentials: Vec<Credential>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    pub idle: List,
    pub values: List,
    pub contents: List,
    pub flags: List,
    pub pointers: List,
    pub manifest_kind: String,
    pub manifest_data: List,
    pub stems: List,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NameRule {
    pub means: Meaning,
    pub ends: Option<List>,
    pub has: Option<List>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShapeRule {
    pub is: Shape,
    #[serde(default)]
    pub plain: bool,
    pub regex: Pattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Syntax {
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub has: Vec<String>,
    pub regex: Pattern,
    pub value: Option<ValueSyntax>,
    pub says: Option<Suspicion>,
    #[serde(default)]
    pub weak: bool,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests run them"))]
    pub examples: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Credential {
    pub starts: List,
    pub holds: List,
    pub url: List,
    pub source: String,
}

#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct List(Vec<String>);

impl From<String> for List {
    fn from(entries: String) -> Self {
        Self(entries.split_ascii_whitespace().map(String::from).collect())
    }
}

impl List {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, word: &str) -> bool {
        self.iter().any(|entry| entry == word)
    }

    pub fn has_end_of(&self, text: &str) -> bool {
        self.iter().any(|entry| text.ends_with(entry))
    }

    pub fn has_part_of(&self, text: &str) -> bool {
        self.iter().any(|entry| text.contains(entry))
    }
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    source: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl Pattern {
    pub fn anywhere(&self) -> &Regex {
        self.compile(|| self.source.replace('Q', r#"(?:\\*["'])"#))
    }

    pub fn matches_whole(&self, text: &str) -> bool {
        self.compile(|| format!("^(?:{})$", self.source)).is_match(text.as_bytes())
    }

    fn compile(&self, source: impl FnOnce() -> String) -> &Regex {
        let build = || RegexBuilder::new(&source()).unicode(false).build();
        self.compiled.get_or_init(|| build().expect("a pattern of the table compiles"))
    }
}
