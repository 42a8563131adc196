//! The kinds of noise.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Reorder,
    ServerOnly,
    SecretRoundTrip,
    Equivalent,
    NullEmpty,
    Computed,
    #[serde(skip)]
    Marking,
    /// The project's word, not proof.
    #[serde(skip)]
    Muted,
    /// It came back straight after its own apply.
    #[serde(skip)]
    Perpetual,
    /// A person's word for one exact diff.
    #[serde(skip)]
    Accepted,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reorder => "reorder",
            Self::ServerOnly => "server-only",
            Self::SecretRoundTrip => "secret-round-trip",
            Self::Equivalent => "equivalent",
            Self::NullEmpty => "null-empty",
            Self::Computed => "computed",
            Self::Marking => "marking",
            Self::Muted => "muted",
            Self::Perpetual => "perpetual",
            Self::Accepted => "accepted",
        }
    }
}
