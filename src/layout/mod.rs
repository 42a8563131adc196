//! Turns a review into lines. It names roles, not colours: the explorer, the text report and
//! Markdown each paint the same lines in their own way.

pub mod accept;
pub mod against;
mod amounts;
pub mod batch;
mod change;
mod common_ends;
pub mod detail;
pub mod drift;
mod explanation;
mod fix;
mod line;
pub mod markdown;
pub mod recheck;
pub mod rename;
pub mod risk;
pub mod row;
pub mod stakes;
pub mod summary;
mod table;
mod text_diff;
pub mod units;
pub mod value;

use crate::noise::Judged;
pub use line::{Line, Role, Sign};

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few, and how many more there are.
pub fn some_of<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(most).collect();
    let first = first.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// `reorder, computed`: the kinds of noise among some changes. `computed` only follows, so it is last.
fn noise_kind_names<'a>(changes: impl IntoIterator<Item = &'a Judged>) -> String {
    let mut names: Vec<_> =
        changes.into_iter().filter_map(|judged| Some(judged.kind()?.name())).collect();
    names.sort_unstable_by_key(|name| (*name == "computed", *name));
    names.dedup();
    names.join(", ")
}
