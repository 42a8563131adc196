//! A fix that waits for the user's confirmation.

use crate::layout::Line;
use crate::source::edit::{FileChange, PendingEdits};

/// A fix as it would be written, for the user to confirm.
pub struct ProposedWrite {
    /// With all that was written before.
    pub pending: PendingEdits,
    pub changes: Vec<FileChange>,
    pub lines: Vec<Line>,
}

/// Two are the same only where they are one.
impl PartialEq for ProposedWrite {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for ProposedWrite {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(&self.lines).finish()
    }
}
