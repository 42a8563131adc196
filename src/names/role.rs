//! Names that say what part a field plays in its block.

use super::words;

/// Keys that tend to say which element this is, the most telling first.
pub const IDENTITY_KEYS: [&str; 14] = [
    "name",
    "Name",
    "Sid",
    "key",
    "Key",
    "id",
    "arn",
    "ref",
    "uid",
    "device_name",
    "path_pattern",
    "title",
    "description",
    "path",
];

#[derive(Clone, Copy)]
pub enum Role {
    /// What an object is called: `name`, `bucket_name`.
    Name,
    /// The two fields of a name/value pair.
    PairName,
    PairValue,
    /// What says which entry of a store a `value` is.
    EntryName,
}

impl Role {
    pub fn is_in(self, name: &str) -> bool {
        match self {
            Self::Name => words::ends_in(name, "name"),
            Self::PairName => {
                words::is_one_of(name, "name key ParameterKey parameter_name attribute")
            }
            Self::PairValue => {
                words::is_one_of(name, "value valueFrom value_from ParameterValue parameter_value")
            }
            Self::EntryName => {
                Self::PairName.is_in(name) || words::is_one_of(name, "path filename")
            }
        }
    }
}
