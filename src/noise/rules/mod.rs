//! What is known of particular providers, as cited data: the built-in catalogue, and a project's
//! `.tfsift.toml`. One parser reads both.

mod file;
mod shape;
mod spelling;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use include_dir::{Dir, File, include_dir};
use serde::Deserialize;
use wildmatch::WildMatch;

pub use shape::Shape;
pub use spelling::Spelling;

use super::Kind;
use crate::plan::Entry;
use crate::value::{Pattern, Step, Text, Value};

static CATALOGUE: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/rules");

#[derive(Debug)]
pub struct Rule {
    pub effect: Effect,
    pub types: Vec<WildMatch>,
    pub addresses: Vec<WildMatch>,
    /// Empty only for `always-real`, where that means the whole resource.
    pub paths: Vec<Pattern>,
    when: Vec<Condition>,
    unless: Vec<Condition>,
    pub reason: String,
    pub doubt: Option<String>,
    pub source: Option<String>,
    pub fix: Option<Advice>,
    pub example: Option<Example>,
    pub place: Place,
}

#[derive(Debug)]
pub enum Effect {
    Clears(Quirk),
    /// An expected change, folded on the project's word.
    Mutes,
    AlwaysReal,
    /// This output of a data source is the policy that its `statement` blocks describe.
    Renders,
    /// Advice on a fix. It changes no verdict.
    Remedy {
        kind: Option<Kind>,
        allows_ignore_changes: bool,
    },
}

#[derive(Debug)]
pub enum Quirk {
    Reorder { separator: Option<String> },
    ServerOnly(Vec<Shape>),
    NullEmpty(Vec<Shape>),
    Equivalent(Spelling),
    Computed { alone: bool },
    SecretRoundTrip(Vec<Shape>),
}

impl Quirk {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Reorder { .. } => Kind::Reorder,
            Self::ServerOnly(_) => Kind::ServerOnly,
            Self::NullEmpty(_) => Kind::NullEmpty,
            Self::Equivalent(_) => Kind::Equivalent,
            Self::Computed { .. } => Kind::Computed,
            Self::SecretRoundTrip(_) => Kind::SecretRoundTrip,
        }
    }
}

/// The fix that worked for those who met a quirk.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    pub title: String,
    /// `{keys}` stands for the list of changed keys inside the attribute.
    pub hcl: Option<String>,
    pub paste: Option<Paste>,
    pub caveat: Option<String>,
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
            value.as_scalar().is_some_and(|text| self.values.iter().any(|it| it.matches(text)))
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

/// A project's rules. They live as long as the process, so that a finding can point at one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules(&'static [Rule]);

impl Rules {
    pub fn parse(file_name: &str, text: &str) -> anyhow::Result<Self> {
        Ok(Self(file::parse(file_name, text)?.leak()))
    }

    pub fn project(self) -> &'static [Rule] {
        self.0
    }

    /// The project's rules, then the whole catalogue.
    pub fn all(self) -> impl Iterator<Item = &'static Rule> {
        self.0.iter().chain(CATALOGUE.files().flat_map(|file| catalogue(provider(file))))
    }

    pub fn for_entry(self, entry: &Entry) -> impl Iterator<Item = &'static Rule> {
        self.0.iter().filter(|rule| rule.fits(entry)).chain(built_in(entry))
    }
}

/// The built-in rules that fit a resource. A plan has few types, so each is matched once.
pub fn built_in(entry: &Entry) -> impl Iterator<Item = &'static Rule> {
    thread_local!(static BY_TYPE: RefCell<HashMap<Text, &'static [&'static Rule]>> = RefCell::default());
    let name = &entry.address.resource_type;
    let find = || &*Vec::from_iter(catalogue(name).iter().filter(|it| it.is_for_type(name))).leak();
    let rules = BY_TYPE.with_borrow_mut(|known| *known.entry(name.clone()).or_insert_with(find));
    rules.iter().copied().filter(|rule| rule.meets_conditions(entry))
}

/// The built-in rules of a resource type's provider, parsed when first needed. The file is
/// chosen by the type's first word, so a fork or a mirror of a provider has the same rules.
pub fn catalogue(resource_type: &str) -> &'static [Rule] {
    type Files = HashMap<&'static str, (&'static File<'static>, OnceLock<Vec<Rule>>)>;
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        CATALOGUE.files().map(|file| (provider(file), (file, OnceLock::new()))).collect()
    });
    let prefix = resource_type.split('_').next().unwrap_or_default();
    // A test parses every file. One that failed here would only leave its noise real.
    FILES
        .get(prefix)
        .map_or(&[], |(file, rules)| rules.get_or_init(|| parse_built_in(file).unwrap_or_default()))
}

fn provider(file: &'static File) -> &'static str {
    file.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn parse_built_in(file: &File) -> anyhow::Result<Vec<Rule>> {
    file::parse(&file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default())
}
