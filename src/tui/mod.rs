//! Lets a person walk a review.
//!
//! `update` turns an event into a new [`State`](state::State) and perhaps an effect, and `view`
//! draws the state. Neither does any I/O: only `terminal` and `clipboard` do.

mod approval;
mod clipboard;
mod content;
mod copy;
mod keys;
mod marks;
mod panes;
mod proposal;
mod search;
mod state;
mod terminal;
#[cfg(test)]
pub mod tests;
mod theme;
mod tree;
mod update;
mod view;

pub use terminal::explore;

use crate::review::Review;
use crate::review::accept::Acceptance;
use crate::source::edit::FileChange;
use crate::value::secret::Reveal;

pub struct Setup {
    pub purpose: Purpose,
    pub origin: PlanOrigin,
    pub reveal: Option<Reveal>,
    /// The stored review marks.
    pub marks: Vec<String>,
    pub notice: Option<String>,
    pub now: jiff::Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A sample, of which nothing is written to the project.
    Demo,
    Review,
    /// The plan is applied if the user approves it.
    Approve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanOrigin {
    Given,
    /// tfsift ran the engine for it, and can again.
    Made,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    /// Ctrl-C, which in raw mode is a key.
    Cancelled,
    Approved,
    PlanAgain,
    Signal(u8),
}

/// What the explorer needs from outside.
pub trait Host {
    /// Gives the name of the settings file.
    fn accept(
        &self,
        review: &Review,
        acceptance: &Acceptance,
        reason: &str,
    ) -> anyhow::Result<String>;
    fn write(&self, changes: &[FileChange]) -> anyhow::Result<()>;
    fn save_marks(&self, marks: &[String]) -> anyhow::Result<()>;
    /// The signal that has come since this was last asked.
    fn take_signal(&self) -> Option<u8>;
}
