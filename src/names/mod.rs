//! What a key's name suggests, and how far that may count. A name is never proof:
//!
//! | type | what it may do |
//! |---|---|
//! | [`Veto`] | Keep a change real |
//! | [`Alarm`] | Hide a value |
//! | [`Support`] | Agree with a value's shape, and so make a change likely noise |
//! | [`Role`] | Decide how a diff reads |

mod alarm;
mod role;
mod support;
mod veto;
pub mod words;

pub use alarm::Alarm;
pub use role::{IDENTITY_KEYS, Role};
pub use support::Support;
pub use veto::Veto;
