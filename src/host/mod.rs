//! Fetches from outside: files, processes and the environment.

pub mod engine;
mod private;
pub mod source;
pub mod state;
