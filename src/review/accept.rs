//! Which diffs a person may accept, and why the others may not be.

use foldhash::HashSet;

use super::outline::Scope;
use super::{Resource, Review};
use crate::noise::{Hint, Judged, Kind, Verdict};
use crate::plan::Action;
use crate::rules::Effect;
use crate::rules::accept::ExactDiff;
use crate::value::{Path, Value};

/// What is left of some resources once their noise is taken away. Each is given by its index.
#[derive(Debug, Default, PartialEq)]
pub struct Acceptance {
    pub taken: Vec<(usize, ExactDiff)>,
    pub refused: Vec<Refused>,
}

#[derive(Debug, PartialEq)]
pub struct Refused {
    pub resource: usize,
    /// `None` where all of it is refused.
    pub path: Option<Path>,
    pub why: Refusal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoUpdate,
    Risk,
    Secret,
    Unknown,
    NotShown,
    AlwaysReal,
}

impl Review {
    pub fn acceptance(
        &self,
        resources: impl IntoIterator<Item = usize>,
        scope: Scope,
    ) -> Acceptance {
        let (mut acceptance, fingerprinters) = (Acceptance::default(), self.fingerprinters());
        for index in resources {
            let resource = &self.resources[index];
            if let Some(why) = refusal_of_whole(resource) {
                acceptance.refused.push(Refused { resource: index, path: None, why });
                continue;
            }
            let mut seen = HashSet::default();
            let changes = self.changes_in(scope, index).map(|(_, judged)| judged);
            for judged in changes.filter(|judged| judged.verdict() != Verdict::Noise) {
                let change = judged.compared(&resource.entry);
                if !seen.insert(change.clone()) {
                    continue;
                }
                let diff = ExactDiff::of(&resource.entry, &change, &fingerprinters[resource.unit]);
                match (diff, self.refusal_of_change(resource, judged)) {
                    (Some(diff), None) => acceptance.taken.push((index, diff)),
                    (_, why) => acceptance.refused.push(Refused {
                        resource: index,
                        path: Some(change.path.clone()),
                        why: why.unwrap_or(Refusal::Secret),
                    }),
                }
            }
        }
        acceptance
    }

    /// Every diff of an update that `[[accept]]` could name, whatever its verdict, by address.
    pub fn exact_diffs(&self) -> HashSet<(&str, ExactDiff)> {
        let (mut diffs, fingerprinters) = (HashSet::default(), self.fingerprinters());
        for Resource { entry, changes, unit, .. } in
            self.resources.iter().filter(|resource| resource.is_edited())
        {
            let exact = |judged: &Judged| {
                ExactDiff::of(entry, &judged.compared(entry), &fingerprinters[*unit])
            };
            diffs.extend(
                changes.iter().filter_map(exact).map(|diff| (entry.address.as_str(), diff)),
            );
        }
        diffs
    }

    /// Whether all that is left of it could be accepted.
    pub(super) fn is_acceptable(&self, resource: &Resource) -> bool {
        let mut left = resource.changes.iter().filter(|judged| judged.verdict() != Verdict::Noise);
        resource.verdict() != Verdict::Noise
            && refusal_of_whole(resource).is_none()
            && left.all(|judged| self.refusal_of_change(resource, judged).is_none())
    }

    fn refusal_of_change(&self, resource: &Resource, judged: &Judged) -> Option<Refusal> {
        let (path, edit) = (&judged.change.path, &judged.change.edit);
        let is_secret =
            |value: &Value| value.has_secret() && !value.is_null() && !value.is_unknown();
        let is_vetoed = self.rules.project().iter().any(|rule| {
            matches!(rule.effect, Effect::AlwaysReal)
                && rule.fits(&resource.entry)
                && rule.touches(path)
        });
        if edit.values().any(is_secret) {
            Some(Refusal::Secret)
        } else if edit.after().is_some_and(Value::has_unknown) && !self.is_output(resource, judged)
        {
            Some(Refusal::Unknown)
        } else if edit.values().any(Value::is_inexact) {
            Some(Refusal::NotShown)
        } else {
            is_vetoed.then_some(Refusal::AlwaysReal)
        }
    }

    /// Whether the provider alone decides an unknown. One that is configured could become anything.
    fn is_output(&self, resource: &Resource, judged: &Judged) -> bool {
        match self.block(resource) {
            _ if !judged.change.edit.turns_unknown() || judged.hint == Some(Hint::MayBeDynamic) => {
                false
            }
            Some(block) => !block.sets(&judged.change.path),
            None => judged.kind() == Some(Kind::Computed),
        }
    }
}

fn refusal_of_whole(resource: &Resource) -> Option<Refusal> {
    let entry = &resource.entry;
    if entry.action != Action::Update || entry.import.is_some() || entry.moved_from.is_some() {
        Some(Refusal::NoUpdate)
    } else if !resource.risks().is_empty() {
        Some(Refusal::Risk)
    } else {
        (resource.changes.is_empty() || !entry.is_all_read()).then_some(Refusal::NotShown)
    }
}
