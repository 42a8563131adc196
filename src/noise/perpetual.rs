//! Diffs that came back at once after their own apply. That is proof by experiment that the apply
//! does not make them so, and it needs no knowledge of the edit.

use foldhash::HashSet;

use super::context::ChangeContext;
use super::digest::as_recurring;
use super::{Finding, Kind, reader};
use crate::diff::{Change, Edit};
use crate::fingerprint::{Fingerprint, Fingerprinter};
use crate::names::Veto;
use crate::plan::Entry;
use crate::secrets;
use crate::value::Value;

const PERPETUAL: Finding = Finding::likely(
    Kind::Perpetual,
    "It came back straight after it was applied.",
    "The apply does not make it so, and you may want it to. If it is harmless, `tfsift accept` says so for everyone.",
);

#[derive(Debug, Default)]
pub struct Perpetual(HashSet<Fingerprint>);

impl Perpetual {
    /// What is recorded of a change. `None` where a later plan's secret could not be compared with it.
    pub fn record_of(
        entry: &Entry,
        change: &Change,
        fingerprinter: &Fingerprinter,
    ) -> Option<Fingerprint> {
        let has_secret =
            change.edit.values().any(|value| value.has_secret() && !value.is_unknown());
        let taken = fingerprinter.change(entry, &as_recurring(change));
        let is_comparable =
            !has_secret && taken.secrets.is_empty() && !secrets::has_alias(entry.address.as_str());
        is_comparable.then(|| taken.fingerprint.at(entry))
    }

    pub(super) fn has(
        &self,
        entry: &Entry,
        change: &Change,
        fingerprinter: &Fingerprinter,
    ) -> bool {
        !self.0.is_empty()
            && Self::record_of(entry, change, fingerprinter)
                .is_some_and(|record| self.0.contains(&record))
    }
}

impl FromIterator<Fingerprint> for Perpetual {
    fn from_iter<I: IntoIterator<Item = Fingerprint>>(records: I) -> Self {
        Self(records.into_iter().collect())
    }
}

/// For a change that is recorded. Something else may own a tag or a label, and select by it.
pub(super) fn finding(context: &ChangeContext) -> Option<Finding> {
    let holds_labels = |value: &Value| {
        let mut fields = value.as_map().into_iter().flat_map(|map| map.iter());
        fields.any(|(key, field)| Veto::Labels.is_in(key) && !field.is_empty())
    };
    let keeps_values = matches!(context.edit, Edit::Reordered(_) | Edit::Respelled(..));
    let changes_labels = reader::is_label(context)
        || !keeps_values && context.edit.values().any(|value| value.any(&holds_labels));
    (!changes_labels && !context.is_trigger()).then_some(PERPETUAL)
}
