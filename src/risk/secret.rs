//! Risks inside sensitive values, such as a manifest that a provider marks whole. The detectors
//! look inside, and only the kind of what they find comes out.

use super::context::RiskContext;
use super::{Risk, RiskKind};
use crate::diff::{Change, Diff};
use crate::plan::Entry;
use crate::value::Value;
use crate::value::secret::PLACEHOLDER;

const WHY: &str = "It is inside a sensitive value, so tfsift does not say more.";

/// Those that are not among the `known` ones already.
pub fn find(resource: &RiskContext, known: &[Risk]) -> Vec<Risk> {
    let entry = resource.entry;
    let is_hidden = |change: &&Change| change.edit.after().is_some_and(Value::has_secret);
    let hidden: Vec<&Change> = resource.changes.iter().copied().filter(is_hidden).collect();
    if hidden.is_empty() {
        return Vec::new();
    }
    let sides = Value::from_iter([entry.before.clone(), entry.after.clone()]);
    let positions = sides.inspect_deeply(|sides| {
        let mut sides = sides.children().cloned();
        let (before, after) = sides.next().zip(sides.next()).unwrap_or_default();
        first_of_each_kind(resource, &Entry { before, after, ..entry.clone() }, &hidden)
    });
    let risk = |(kind, position): (RiskKind, Option<usize>)| {
        let path = &hidden[position?].path;
        Some(Risk::new(kind, format!("{} {PLACEHOLDER}", path.name()), WHY).at(path))
    };
    let found = RiskKind::ALL.into_iter().zip(positions).filter_map(risk);
    found.filter(|risk| !known.iter().any(|other| other.is_same_as(risk))).collect()
}

/// For each kind, which of the `hidden` changes is the first to have such a risk.
fn first_of_each_kind(
    resource: &RiskContext,
    open: &Entry,
    hidden: &[&Change],
) -> [Option<usize>; 6] {
    let diff = Diff::between(&open.before, &open.after);
    let is_hidden = |change: &&Change| {
        hidden.iter().any(|other| other.path.attribute() == change.path.attribute())
    };
    let changes: Vec<&Change> = diff.changes.iter().filter(is_hidden).collect();
    let risks = super::find(&RiskContext::new(resource.assessor, open, &changes));
    RiskKind::ALL.map(|kind| {
        let mut of_kind = risks.iter().filter(|risk| risk.kind == kind);
        of_kind.find_map(|risk| hidden.iter().position(|change| risk.involves(&change.path)))
    })
}
