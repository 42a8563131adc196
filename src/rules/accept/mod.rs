//! `[[accept]]`: exact diffs that a person took as harmless.

pub mod edit;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::{Result, ensure};
use foldhash::HashMap;
use serde::Deserialize;
use toml::Spanned;

use super::one_or_many::Strings;
use super::{Effect, Place, Rule};
use crate::diff::Change;
use crate::fingerprint::{self, Fingerprint, Fingerprinter};
use crate::plan::Entry;
use crate::secrets;
use crate::value::Text;

/// One change at any address. Every part must match, so what a teammate reads is what is accepted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExactDiff {
    pub path: String,
    pub caption: String,
    fingerprint: Fingerprint,
}

impl ExactDiff {
    /// `None` where a secret is in it, since nothing that is stored may stand for one.
    pub fn of(entry: &Entry, change: &Change, fingerprinter: &Fingerprinter) -> Option<Self> {
        let taken = fingerprinter.change(entry, change);
        if !taken.secrets.is_empty() || secrets::has_alias(entry.address.as_str()) {
            return None;
        }
        Some(Self {
            path: change.path.to_string(),
            caption: fingerprint::caption(&change.edit),
            fingerprint: taken.fingerprint,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AcceptTable {
    reason: Spanned<Text>,
    /// Where it was accepted. Only pruning reads it, since one file can serve many root modules.
    unit: Option<Spanned<String>>,
    diffs: Spanned<Vec<Spanned<Listed>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    address: Strings,
    path: String,
    change: String,
    fingerprint: Fingerprint,
}

impl Listed {
    fn diff(&self) -> ExactDiff {
        ExactDiff {
            path: self.path.clone(),
            caption: self.change.clone(),
            fingerprint: self.fingerprint,
        }
    }
}

/// By address, each with the table that gives its reason.
#[derive(Clone, Debug, Default)]
pub struct Accepted(HashMap<String, HashMap<ExactDiff, Arc<Rule>>>);

impl Accepted {
    pub(super) fn add(&mut self, table: AcceptTable, place: Place) -> Result<()> {
        let reason = table.reason.into_inner();
        ensure!(!reason.trim().is_empty(), "`reason` is empty: say why these diffs are harmless");
        let rule = Arc::new(Rule::for_no_type(Effect::Accepts, reason, place));
        for listed in table.diffs.get_ref().iter().map(Spanned::get_ref) {
            for address in listed.address.as_slice() {
                let diffs = self.0.entry(address.clone()).or_default();
                diffs.entry(listed.diff()).or_insert_with(|| rule.clone());
            }
        }
        Ok(())
    }

    pub fn has_any_at(&self, address: &str) -> bool {
        self.0.contains_key(address)
    }

    pub fn rule_for(&self, address: &str, diff: &ExactDiff) -> Option<&Arc<Rule>> {
        self.0.get(address)?.get(diff)
    }

    pub fn count(&self) -> usize {
        self.0.values().map(HashMap::len).sum()
    }
}
