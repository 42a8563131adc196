//! `moved` and `removed` blocks.

/// The top-level blocks that say what became of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Moved,
    Removed,
}

impl Statement {
    pub(super) fn from_keyword(keyword: &str) -> Option<Self> {
        [Self::Moved, Self::Removed].into_iter().find(|statement| statement.keyword() == keyword)
    }

    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::Moved => "moved",
            Self::Removed => "removed",
        }
    }
}
