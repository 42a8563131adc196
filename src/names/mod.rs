//! What a key's name suggests, and how far that may count. A name is never proof:
//!
//! | type | what it may do |
//! |---|---|
//! | [`Veto`] | Keep a change real |
//! | [`Support`] | Agree with a value's shape, and so make a change likely noise |
//! | [`FileKind`] | Agree with the grammar that a string parses in, or rule it out |
//! | [`alarm`] | Flag a real change as a risk |
//! | [`Role`] | Decide how a diff reads |

pub mod alarm;
mod file_kind;
mod memo;
mod phrase;
mod role;
mod support;
mod veto;
pub mod words;

pub use file_kind::FileKind;
pub use memo::Memo;
pub use phrase::Phrase;
pub use role::{IDENTITY_KEYS, Role, time_unit};
pub use support::{Support, same_stem};
pub use veto::Veto;
