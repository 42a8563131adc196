//! Tests of the real binary.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers may fail as the test does")]

mod demo;
#[cfg(unix)]
mod engine;
#[cfg(unix)]
mod explorer;
#[cfg(unix)]
mod screenshots;
mod support;
