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

use crate::value::secret::Reveal;

pub struct Setup {
    pub purpose: Purpose,
    pub reveal: Option<Reveal>,
    /// The stored review marks.
    pub marks: Vec<String>,
    pub notice: Option<String>,
    pub now: jiff::Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Review,
    /// The plan is applied if the user approves it.
    Approve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    Approved,
    Signal(u8),
}

impl Ending {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Quit | Self::Approved => 0,
            Self::Signal(number) => 128 + number,
        }
    }
}
