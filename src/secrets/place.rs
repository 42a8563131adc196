//! How far its surroundings suggest that a value is secret: its key, the keys above it, its
//! siblings and its resource's type.

use serde::Deserialize;

use super::cue;
use super::name::{MAX_LENGTH, Meaning, Name};
use super::table::TABLE;
use crate::value::{Map, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Suspicion {
    #[default]
    None,
    /// A value is hidden if it looks generated.
    Faint,
    /// It is also hidden if it looks like a password that a person chose.
    Doubtful,
    /// It is hidden unless it is a setting or a reference.
    Secret,
    /// It is hidden whatever it looks like.
    Certain,
}

impl Suspicion {
    pub fn of(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Secret => Self::Secret,
            Meaning::Doubtful => Self::Doubtful,
            Meaning::Faint => Self::Faint,
            _ => Self::None,
        }
    }

    pub fn lowered(self) -> Self {
        match self {
            Self::Certain | Self::Secret => Self::Doubtful,
            Self::Doubtful => Self::Faint,
            Self::Faint | Self::None => Self::None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub(super) suspicion: Suspicion,
    /// Of the nearest key. `None` for a whole object.
    pub(super) key: Option<Meaning>,
    /// Some key above is such as `value` or `output`, which says nothing of what it holds.
    pub(super) is_in_payload: bool,
}

impl Place {
    /// The `value` of a resource that is a token is that token.
    pub fn of_object(resource_type: &str, name: &str) -> Self {
        let of = |text| Suspicion::of(Name::of_key(text).meaning);
        let (by_type, by_name) =
            (of(resource_type), if cue::has_stem(name) { of(name) } else { Suspicion::None });
        Self { suspicion: by_type.max(by_name.lowered()), ..Self::default() }
    }

    /// Whether an object here, given as JSON, could hold an evident secret.
    pub fn may_hold_secret(self, source: &str) -> bool {
        self.suspicion > Suspicion::None || cue::is_in_json(source)
    }

    /// The keys of a document name themselves, so a doubt is fainter inside it.
    pub(super) fn in_document(self) -> Self {
        match self.suspicion {
            Suspicion::Doubtful => Self { suspicion: Suspicion::Faint, ..self },
            _ => self,
        }
    }

    pub(super) fn is_label(self) -> bool {
        self.suspicion == Suspicion::None
            && matches!(self.key, Some(Meaning::Label | Meaning::Reference | Meaning::Subject))
    }

    pub(super) fn is_innocent(self) -> bool {
        self.suspicion == Suspicion::None && self.key == Some(Meaning::Nothing)
    }

    /// Each child of a list or a map, with its place.
    pub(super) fn children(self, value: &Value) -> impl Iterator<Item = (Place, &Value)> {
        let items = value.as_list().unwrap_or_default().iter().map(move |item| (self, item));
        let members = value.as_map().into_iter().flat_map(move |map| {
            let siblings = Siblings::of(map, self);
            map.iter().map(move |(key, child)| (siblings.place_of(key), child))
        });
        items.chain(members)
    }

    /// Like [`Value::edit_children`], with each child's place.
    pub(super) fn edit_children(
        self,
        value: &Value,
        mut edit: impl FnMut(Place, Option<&str>, &Value) -> Option<Value>,
    ) -> Option<Value> {
        let siblings = value.as_map().map(|map| Siblings::of(map, self));
        value.edit_children(|key, _, child| match (child, siblings.zip(key)) {
            (Value::Null | Value::Bool(_) | Value::Unknown, _) => None,
            (_, Some((siblings, key))) => edit(siblings.place_of(key), Some(key), child),
            (_, None) => edit(self, None, child),
        })
    }
}

/// What the members of one map say of each other.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Siblings {
    parent: Place,
    /// What they say of a `value` among them.
    naming: Suspicion,
    /// They are a pair, or refer to a secret, so a `key` among them says which.
    are_pointing: bool,
    /// A text plan hides the one that would name a `value`.
    lack_name: bool,
    are_secret_manifest: bool,
}

impl Siblings {
    pub fn of(map: &Map, parent: Place) -> Self {
        let names = Name::of_keys(map);
        let (mut has_value, mut has_content, mut refers) = (false, false, false);
        for (name, value) in names.iter().zip(map.values()) {
            let is_filled = || !matches!(value, Value::Null);
            match name.meaning {
                Meaning::Value => has_value |= is_filled(),
                Meaning::Content => has_content |= is_filled(),
                Meaning::Reference => refers |= is_filled(),
                _ => {}
            }
        }
        let mut siblings = Self { parent, ..Self::default() };
        siblings.are_pointing = has_value || refers || parent.key == Some(Meaning::Reference);
        if has_value || has_content {
            let members = names.iter().zip(map.values());
            siblings.naming =
                members.map(|(name, value)| naming(*name, value)).max().unwrap_or_default();
            siblings.lack_name = map.elided().is_some() && map.get("name").is_none();
            let kind = map.get("kind").and_then(|kind| kind.exposed().as_str());
            siblings.are_secret_manifest = kind == Some(&TABLE.names.manifest_kind);
        }
        siblings
    }

    pub fn place_of(&self, key: &str) -> Place {
        let Name { meaning, is_pointer, .. } = Name::of_key(key);
        let inherited = self.parent.suspicion;
        let is_attribute = self.parent.key.is_none();
        let unnamed = if self.lack_name { Suspicion::Doubtful } else { Suspicion::None };
        let is_manifest_data = || TABLE.names.manifest_data.contains(key);
        let suspicion = match meaning {
            _ if inherited == Suspicion::Certain => inherited,
            Meaning::Content if self.are_secret_manifest && is_manifest_data() => {
                Suspicion::Certain
            }
            Meaning::Content if self.lack_name && !is_attribute && is_manifest_data() => unnamed,
            Meaning::Content => inherited.max(self.naming.lowered()),
            Meaning::Value => inherited.max(self.naming).max(unnamed),
            Meaning::Nothing if !is_attribute => inherited.min(Suspicion::Doubtful),
            Meaning::Subject if !is_attribute => inherited.min(Suspicion::Faint),
            _ if is_pointer && self.are_pointing => Suspicion::of(meaning).lowered(),
            _ => Suspicion::of(meaning),
        };
        let is_payload = matches!(meaning, Meaning::Value | Meaning::Content);
        Place {
            suspicion,
            key: Some(meaning),
            is_in_payload: is_payload || self.parent.is_in_payload,
        }
    }
}

/// Whichever field names an element: `name = "DB_PASSWORD"`, `path = "db/password"`, `masked = true`.
fn naming(name: Name, value: &Value) -> Suspicion {
    match value.exposed() {
        Value::Bool(true) if name.is_flag => Suspicion::Secret,
        _ if matches!(name.meaning, Meaning::Value | Meaning::Content | Meaning::Secret) => {
            Suspicion::None
        }
        Value::String(text) if may_name_a_secret(text) => Suspicion::of(Name::of_key(text).meaning),
        _ => Suspicion::None,
    }
}

fn may_name_a_secret(text: &str) -> bool {
    text.len() <= MAX_LENGTH
        && text.bytes().filter(|byte| *byte == b' ').count() <= 1
        && cue::has_stem(text)
}
