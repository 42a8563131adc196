//! Tests of the real binary.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers may fail as the test does")]

mod accept;
mod against;
mod comment;
mod demo;
#[cfg(unix)]
mod engine;
mod evidence;
#[cfg(unix)]
mod explorer;
mod fix;
mod gate;
mod input;
mod labels;
mod manual;
mod output;
mod pastes;
mod reading;
mod reports;
mod risks;
#[cfg(unix)]
mod screenshots;
mod stored;
mod support;
#[cfg(unix)]
mod wrapper;
