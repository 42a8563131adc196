//! The grammars that a string can hold. No match here has a wildcard arm, so a new format does not
//! compile until it has answered each question.

use std::fmt;

use super::{hcl, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Yaml,
    /// Several YAML documents, held as a list.
    YamlStream,
    Hcl,
    Base64,
}

impl Format {
    /// Whether the trees of the two mean the same kind of thing.
    pub fn is_comparable(self, other: Self) -> bool {
        self.widest() == other.widest()
    }

    /// JSON is a subset of YAML.
    fn widest(self) -> Self {
        match self {
            Self::Json | Self::Yaml => Self::Yaml,
            Self::YamlStream | Self::Hcl | Self::Base64 => self,
        }
    }

    pub fn comments(self, text: &str) -> Vec<&str> {
        match self {
            Self::Json | Self::Base64 => Vec::new(),
            Self::Yaml | Self::YamlStream => yaml::comments(text).collect(),
            Self::Hcl => hcl::lenient::comments(text),
        }
    }

    /// What each comment is about, where a reader may act on one that has moved.
    pub fn comment_places(self, text: &str) -> Vec<&str> {
        match self {
            Self::Json | Self::Hcl | Self::Base64 => Vec::new(),
            Self::Yaml | Self::YamlStream => yaml::comment_places(text),
        }
    }

    /// Whether its tree holds every word of its text, so that no secret can be in the text alone.
    pub fn is_all_in_tree(self) -> bool {
        match self {
            Self::Json => true,
            Self::Yaml | Self::YamlStream | Self::Hcl | Self::Base64 => false,
        }
    }

    /// Whether two texts with one tree differ only in what its readers skip.
    pub fn has_free_layout(self) -> bool {
        match self {
            Self::Json | Self::Yaml | Self::YamlStream | Self::Hcl => true,
            Self::Base64 => false,
        }
    }

    /// Whether every reader takes a bare number for a number. In YAML, `1.10` may be a version.
    pub fn has_sure_numbers(self) -> bool {
        match self {
            Self::Json => true,
            Self::Yaml | Self::YamlStream | Self::Hcl | Self::Base64 => false,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Json => "JSON",
            Self::Yaml | Self::YamlStream => "YAML",
            Self::Hcl => "HCL",
            Self::Base64 => "base64",
        })
    }
}
