//! Fetches from outside: files, processes and the environment.

pub mod config;
pub mod edits;
pub mod engine;
pub mod environment;
pub mod input;
mod private;
mod project_file;
pub mod schemas;
pub mod settings;
pub mod signals;
pub mod source;
pub mod state;
