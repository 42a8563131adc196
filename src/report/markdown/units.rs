//! A table with one row for each unit.

use crate::layout::markdown::code_span;
use crate::noise::Verdict;
use crate::plan::Totals;
use crate::review::{Counts, Resource, Review};

pub const HEADER: &str = "\
| Unit | Add | Change | Destroy | Real | Likely noise | Noise | Risks |
|:--|--:|--:|--:|--:|--:|--:|--:|
";

/// The unchanged units come last, and so give way first.
pub fn rows(review: &Review) -> Vec<String> {
    if review.units.len() == 1 {
        return Vec::new();
    }
    let unchanged: Vec<usize> = review.unchanged_units().collect();
    let changed = (0..review.units.len()).filter(|unit| unchanged.binary_search(unit).is_err());
    let mut rows: Vec<String> =
        changed.map(|unit| row(review, unit, state(review, unit))).collect();
    rows.extend(unchanged.iter().map(|&unit| row(review, unit, ": no changes")));
    rows
}

/// What follows its name.
fn state(review: &Review, unit: usize) -> &'static str {
    let unit = &review.units[unit];
    if unit.plan.has_errored() {
        ": **failed**"
    } else if !unit.plan.is_whole() {
        ": **not whole**"
    } else if unit.resources.is_empty() {
        ": no resource changes"
    } else {
        ""
    }
}

fn row(review: &Review, unit: usize, state: &str) -> String {
    let unit = &review.units[unit];
    let resources = &review.resources[unit.resources.clone()];
    let Totals { add, change, destroy, .. } =
        resources.iter().map(|resource| &resource.entry).sum();
    let counts: Counts = resources.iter().map(Resource::verdict).collect();
    let [real, likely_noise, noise] = Verdict::ALL.map(|verdict| plain(counts.of(verdict)));
    let risks = resources.iter().map(|resource| resource.risks().len()).sum();
    let cells = [
        format!("{}{state}", code_span(&unit.name)),
        plain(add),
        plain(change),
        bold(destroy),
        real,
        likely_noise,
        noise,
        bold(risks),
    ];
    format!("| {} |", cells.join(" | "))
}

/// A zero is left blank, so that the rest stands out.
fn plain(count: usize) -> String {
    if count == 0 { String::new() } else { count.to_string() }
}

fn bold(count: usize) -> String {
    if count == 0 { String::new() } else { format!("**{count}**") }
}
