//! A fix that waits for the user's confirmation.

use crate::layout::Line;
use crate::source::edit::{Draft, FileChange};

/// A fix as it would be written, for the user to confirm.
pub struct Proposal {
    /// With all that was written before.
    pub draft: Draft,
    pub changes: Vec<FileChange>,
    pub lines: Vec<Line>,
}

/// Two are the same only where they are one.
impl PartialEq for Proposal {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Proposal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(&self.lines).finish()
    }
}
