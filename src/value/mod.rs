//! Holds data exactly, and keeps secrets.

mod counterpart;
mod document;
mod format;
pub mod hcl;
pub mod json;
mod key_form;
mod keys;
mod map;
mod path;
mod path_index;
mod pattern;
pub mod secret;
mod yaml;

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub use counterpart::Counterparts;
pub use document::{Document, MAX_DEPTH};
pub use format::Format;
pub use key_form::{KeyForm, are_sort_fields, is_direction};
pub use keys::{Keys, PerKey};
pub use map::Map;
pub use path::{Element, Path, Placing, Side, Step};
pub use path_index::PathIndex;
pub use pattern::Pattern;
pub use secret::Secret;
pub use smol_str::SmolStr as Text;
pub use yaml::is_text_to_every_reader;

/// A value of a plan. Cloning is cheap, and equality ignores sensitive marks.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// As written, since `f64` would make different numbers equal. A YAML scalar whose type
    /// depends on the reader (`yes`, `0644`) is kept here too, apart from its quoted form.
    Number(Text),
    String(Text),
    List(Rc<[Value]>),
    Map(Rc<Map>),
    Document(Rc<Document>),
    /// Known after apply.
    Unknown,
    Secret(Secret),
    Elided(Elided),
}

/// Something that a text plan does not print. It equals only its own clones.
#[derive(Clone, Debug, Default)]
pub struct Elided(Rc<BTreeSet<Text>>);

impl Elided {
    /// The rest of a map, which has more elements in these lists, at places that are not known.
    pub fn with_gaps_in(lists: impl Iterator<Item = Text>) -> Self {
        Self(Rc::new(lists.collect()))
    }

    pub fn has_gap_in(&self, list: &str) -> bool {
        self.0.contains(list)
    }
}

impl PartialEq for Elided {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Elided {}

impl Hash for Elided {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl Value {
    /// A string, opened where it holds JSON, YAML, HCL or base64 text.
    pub fn string(text: &str) -> Self {
        document::open(text, document::Depth::default())
    }

    pub fn map(entries: impl IntoIterator<Item = (Text, Value)>) -> Self {
        Self::Map(Rc::new(entries.into_iter().collect()))
    }

    /// The text of a string, unless it is or holds a secret.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            Self::Document(document) => document.text(),
            _ => None,
        }
    }

    /// The text of a string, number or boolean that is no secret.
    pub fn as_scalar(&self) -> Option<&str> {
        match self {
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            Self::Number(digits) => Some(digits),
            other => other.as_str(),
        }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.opened().as_map()?.get(key)
    }

    /// The tree inside a document; any other value is its own tree.
    pub fn opened(&self) -> &Value {
        match self {
            Self::Document(document) => document.tree().opened(),
            other => other,
        }
    }

    /// The elements of a list, or the values of a map.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let tree = self.opened();
        let items = tree.as_list().unwrap_or_default().iter();
        items.chain(tree.as_map().into_iter().flat_map(Map::values))
    }

    /// Whether `test` holds here or anywhere below, short of the inside of a secret.
    pub fn any(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self)
            || match self {
                Self::Document(document) => document.tree().any(test),
                Self::List(items) => items.iter().any(|item| item.any(test)),
                Self::Map(map) => map.values().any(|value| value.any(test)),
                _ => false,
            }
    }

    /// Whether the two are the same with no look inside: equal scalars, or one shared container.
    pub fn is_shallowly_equal(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) | (Self::String(a), Self::String(b)) => a == b,
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Map(a), Self::Map(b)) => Rc::ptr_eq(a, b),
            (Self::Document(a), Self::Document(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn is_null(&self) -> bool {
        self.inspect(|value| matches!(value, Self::Null))
    }

    pub fn is_unknown(&self) -> bool {
        self.inspect(|value| matches!(value, Self::Unknown))
    }

    /// Null, `""`, `[]` or `{}`.
    pub fn is_empty(&self) -> bool {
        self.inspect(|value| match value {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(map) => map.is_empty(),
            _ => false,
        })
    }

    /// Empty, `false`, `0`, or a container of nothing else.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Bool(flag) => !flag,
            Self::Number(digits) => digits == "0",
            Self::List(_) | Self::Map(_) => {
                !self.is_partial() && self.children().all(Self::is_zero)
            }
            other => other.is_empty(),
        }
    }

    pub fn is_container(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_))
    }

    /// A non-empty list of maps, which is how a plan writes nested blocks.
    pub fn is_blocks(&self) -> bool {
        self.as_list().is_some_and(|items| {
            !items.is_empty() && items.iter().all(|item| item.as_map().is_some())
        })
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&|value| match value {
            Self::Unknown => true,
            Self::Secret(_) => value.inspect(Self::has_unknown),
            _ => false,
        })
    }

    /// Whether a text plan left out some part of this value.
    pub fn is_partial(&self) -> bool {
        self.any(&|value| match value {
            Self::Elided(_) => true,
            Self::Map(map) => map.elided().is_some(),
            Self::Secret(_) => value.inspect(Self::is_partial),
            _ => false,
        })
    }

    /// Whether a text plan left out some part of it, or printed only the tree of a document in it.
    pub fn is_inexact(&self) -> bool {
        self.is_partial()
            || self.any(&|value| matches!(value, Self::Document(document) if document.is_elided()))
    }

    /// A copy with `edit` applied to each child, or `None` where it changes none of them.
    pub fn edit_children(
        &self,
        mut edit: impl FnMut(Option<&Text>, usize, &Value) -> Option<Value>,
    ) -> Option<Value> {
        match self {
            Self::List(items) => {
                let mut edited: Option<Vec<Value>> = None;
                for (index, item) in items.iter().enumerate() {
                    if let Some(new) = edit(None, index, item) {
                        edited.get_or_insert_with(|| items.to_vec())[index] = new;
                    }
                }
                edited.map(|items| Self::List(items.into()))
            }
            Self::Map(map) => {
                let mut edited: Option<Map> = None;
                for (index, (key, value)) in map.iter().enumerate() {
                    if let Some(new) = edit(Some(key), index, value) {
                        edited.get_or_insert_with(|| Map::clone(map)).insert(key.clone(), new);
                    }
                }
                edited.map(Self::from)
            }
            _ => None,
        }
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Rc::new(map))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

/// A value from JSON, in which the string `"?"` is unknown and `{"!": x}` is a marked `x`.
#[cfg(test)]
pub fn sample(source: &str) -> Value {
    fn decode(value: &Value) -> Option<Value> {
        match value {
            Value::String(text) if text == "?" => Some(Value::Unknown),
            Value::Map(map) if map.get("!").is_some() => map
                .get("!")
                .map(|inner| Secret::marked(&decode(inner).unwrap_or_else(|| inner.clone()))),
            _ => value.edit_children(|_, _, child| decode(child)),
        }
    }
    let value = json::parse(source).unwrap();
    decode(&value).unwrap_or(value)
}
