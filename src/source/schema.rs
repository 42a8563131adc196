//! What a provider's schema says of syntax, which a plan does not: which names are blocks, and
//! which cannot be set. It reads `providers schema -json`, and writes the little that it keeps.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::value::{Step, Text};

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Schemas {
    #[serde(default)]
    provider_schemas: BTreeMap<Text, Provider>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Provider {
    #[serde(default)]
    resource_schemas: BTreeMap<Text, Nested>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Nested {
    #[serde(skip_serializing_if = "Option::is_none")]
    nesting_mode: Option<Text>,
    block: Schema,
}

/// Of one resource or nested block.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Schema {
    attributes: BTreeMap<Text, Attribute>,
    block_types: BTreeMap<Text, Nested>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
struct Attribute {
    #[serde(skip_serializing_if = "Not::not")]
    required: bool,
    #[serde(skip_serializing_if = "Not::not")]
    optional: bool,
}

impl Schemas {
    /// `None` also where two providers have a type of this name.
    pub fn of(&self, resource_type: &str) -> Option<&Schema> {
        let providers = self.provider_schemas.values();
        let mut found =
            providers.filter_map(|provider| provider.resource_schemas.get(resource_type));
        let first = found.next()?;
        found.next().is_none().then_some(&first.block)
    }
}

impl Schema {
    pub fn block(&self, name: &str) -> Option<&Self> {
        self.block_types.get(name).map(|nested| &nested.block)
    }

    pub fn is_required(&self, name: &str) -> bool {
        self.attributes.get(name).is_some_and(|attribute| attribute.required)
    }

    pub fn is_read_only(&self, name: &str) -> bool {
        self.attributes
            .get(name)
            .is_some_and(|attribute| !attribute.required && !attribute.optional)
    }

    /// Whether `path` is at or inside an attribute that only the provider sets.
    pub fn is_read_only_at(&self, path: &[Step]) -> bool {
        match path.split_first() {
            Some((Step::Key(name), below)) => match self.block(name) {
                Some(block) => block.is_read_only_at(below),
                None => self.is_read_only(name),
            },
            Some((Step::Element(_), below)) => self.is_read_only_at(below),
            None => false,
        }
    }

    /// Whether the blocks at `path` are a set, and so have no indexes. `None` for no blocks.
    pub fn is_set_at(&self, path: &[Step]) -> Option<bool> {
        let (mut schema, mut mode) = (self, None);
        for name in path.iter().filter_map(Step::key) {
            let nested = schema.block_types.get(name)?;
            (schema, mode) = (&nested.block, nested.nesting_mode.as_deref());
        }
        mode.map(|mode| mode == "set")
    }
}
