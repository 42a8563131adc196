//! Finds the secrets that the engine does not mark.
//!
//! A value is one by its [`place`] and its [`shape`], or holds one in some syntax of [`text`]:
//! that is [`evident`]. What is [`known`] to be secret is then looked for as [`copies`].
//! Every pattern is in `assets/secrets.toml`.
//!
//! Hiding can hide the change, so only the secret part of a string goes, and a value that could
//! not be a secret stays.

#![expect(clippy::disallowed_methods, reason = "the scanner must read what it hides")]

mod assignment;
mod certainty;
mod copies;
mod credential;
mod cue;
mod encodings;
mod evident;
mod known;
pub mod mask;
mod name;
mod needles;
mod place;
mod screen;
mod search;
mod shape;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use copies::{Copies, has_alias};
pub use evident::{wrap as wrap_evident, wrap_lines};
pub use known::{KnownSecrets, OwnSecrets};
pub use place::Place;
pub use screen::Screen;
pub use shape::could_be_secret;
pub use source::{is_involved_in, names_a_secret};
pub use text::redact;
