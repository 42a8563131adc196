//! What detectors look up in the rest of a plan.

use foldhash::{HashMap, HashMapExt};

use crate::fingerprint::Fingerprinter;
use crate::plan::{Action, Entry, Plan};
use crate::rules::{DeferredDocuments, Rules};
use crate::value::Value;

pub struct PlanIndex<'a> {
    pub(super) plan: &'a Plan,
    pub(super) rules: &'a Rules,
    pub(super) fingerprinter: Fingerprinter<'a>,
    /// By address.
    pub(super) drift: HashMap<&'a str, &'a Entry>,
    pub(super) deferred: DeferredDocuments<'a>,
    /// How many of the objects that change have each id.
    pub(super) ids: HashMap<&'a Value, usize>,
    /// Whether some object is created, replaced or read, and so gives values that are not known yet.
    pub(super) has_source_of_unknowns: bool,
}

impl<'a> PlanIndex<'a> {
    pub fn new(plan: &'a Plan, rules: &'a Rules) -> Self {
        let mut ids = HashMap::with_capacity(plan.entries.len());
        for id in plan.entries.iter().filter_map(Entry::id) {
            *ids.entry(id).or_default() += 1;
        }
        let gives_unknowns = |entry: &Entry| {
            matches!(entry.action, Action::Create | Action::Replace(_) | Action::Read)
        };
        Self {
            plan,
            rules,
            fingerprinter: Fingerprinter::new(&plan.info, &plan.entries),
            drift: plan.drift.iter().map(|entry| (entry.address.as_str(), entry)).collect(),
            deferred: DeferredDocuments::of(plan, rules),
            ids,
            has_source_of_unknowns: plan.entries.iter().any(gives_unknowns),
        }
    }
}
