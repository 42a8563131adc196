//! tfsift shows what a Terraform or OpenTofu plan really changes, apart from its noise.
//!
//! This is a program, not a library: [`run`] is its only public item.
//!
//! ```text
//! bytes -> Plan -> Diff -> findings and risks -> Review -> Lines -> terminal or report
//! ```
//!
//! Each arrow is a plain function, and each module uses only those above it:
//!
//! | module | its one job |
//! |---|---|
//! | `names` | Say what a key's name suggests |
//! | `value` | Hold data exactly, and keep secrets |
//! | `diff` | Say what differs, with no opinion on it |
//! | `secrets` | Find the secrets that the engine does not mark |
//! | `plan` | Turn what the engine wrote into one `Plan` |
//! | `fingerprint` | Say when two changes are the same |
//! | `grammar` | Parse the public grammars that values are written in |
//! | `rules` | Read what is known of providers, and a project's settings |
//! | `noise` | Judge each change |
//! | `risk` | Say what a real change will do |
//! | `source` | Find blocks and attributes in `.tf` text |
//! | `review` | Build everything that a reviewer is told |
//! | `layout` | Turn a `Review` into lines |
//! | `report`, `tui` | Write a review out, or let a person walk it |
//! | `host` | Fetch from outside |
//! | `cli` | Wire the commands, and choose the exit code |

mod cli;
mod diff;
mod fingerprint;
mod grammar;
mod host;
mod layout;
mod names;
mod noise;
mod plan;
mod report;
mod review;
mod risk;
mod rules;
mod secrets;
mod source;
mod tui;
mod value;

#[cfg(test)]
mod properties;
#[cfg(test)]
mod testing;

pub use cli::run;
