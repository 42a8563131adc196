//! A review reduced to what comparing takes. It holds no value once it is written down.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Compared;
use crate::diff::Change;
use crate::fingerprint::{Fingerprint, Fingerprinter};
use crate::noise::{Kind, Verdict};
use crate::plan::{Entry, Form, PlanningMode, Problem};
use crate::review::{Observed, Review, Unit};
use crate::secrets;
use crate::value::{Path, Text, Value};

/// Markdown reports store it under these names, so none may change.
#[derive(Debug, Deserialize, Serialize)]
pub struct Snapshot {
    pub units: Vec<UnitRecord>,
    pub resources: Vec<Record>,
    pub outputs: Vec<Record>,
    /// Only that which the apply writes to the state. It has a place for each drift of the review.
    pub drift: Vec<Option<Record>>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct UnitRecord {
    /// Empty for a single file, whose report must not depend on what it is called.
    pub name: String,
    pub form: Form,
    #[serde(rename = "partial")]
    pub is_partial: bool,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Record {
    pub unit: usize,
    pub address: Text,
    pub deposed: Option<Text>,
    pub action: Text,
    pub fingerprint: Fingerprint,
    /// The same without its proved noise. `None` where it has nothing else.
    pub without_noise: Option<Fingerprint>,
    #[serde(skip)]
    pub secrets: Vec<Withheld>,
}

/// A secret that a fingerprint leaves out.
#[derive(Debug)]
pub struct Withheld {
    pub path: Path,
    pub value: Value,
    pub is_noise: bool,
}

/// Something that an apply acts on, by its place in a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectIndex {
    Resource(usize),
    Output(usize),
    Drift(usize),
}

impl Record {
    pub fn is_noise(&self) -> bool {
        self.without_noise.is_none()
    }
}

impl Snapshot {
    /// Nothing is the same as it, and no gate that compares with it passes.
    pub fn of_no_plan() -> Self {
        let unit = UnitRecord { name: String::new(), form: Form::Json, is_partial: true };
        Self { units: vec![unit], resources: Vec::new(), outputs: Vec::new(), drift: Vec::new() }
    }

    pub(super) fn records(&self) -> impl Iterator<Item = (ObjectIndex, &Record)> {
        let resources = self.resources.iter().enumerate();
        let outputs = self.outputs.iter().enumerate();
        let drift = self.drift.iter().enumerate();
        (resources.map(|(index, record)| (ObjectIndex::Resource(index), record)))
            .chain(outputs.map(|(index, record)| (ObjectIndex::Output(index), record)))
            .chain(
                drift.filter_map(|(index, record)| {
                    Some((ObjectIndex::Drift(index), record.as_ref()?))
                }),
            )
    }

    /// Whether a snapshot that was read from outside can be indexed.
    pub fn is_sound(&self) -> bool {
        self.records().all(|(_, record)| record.unit < self.units.len())
    }
}

/// Gives the records of a snapshot one at a time, by their indexes in the review.
pub struct Recorder<'a> {
    review: &'a Review,
    fingerprinters: Vec<Fingerprinter<'a>>,
}

impl Recorder<'_> {
    pub fn resource(&self, index: usize) -> Record {
        self.review.record(ObjectIndex::Resource(index), &self.fingerprinters)
    }

    pub fn output(&self, index: usize) -> Record {
        self.review.record(ObjectIndex::Output(index), &self.fingerprinters)
    }

    /// `None` unless the apply writes it to the state.
    pub fn drift(&self, index: usize) -> Option<Record> {
        let review = self.review;
        let is_recorded =
            review.units[review.drift[index].unit].plan.mode == PlanningMode::RefreshOnly;
        is_recorded.then(|| review.record(ObjectIndex::Drift(index), &self.fingerprinters))
    }
}

impl Review {
    pub fn snapshot(&self) -> Snapshot {
        let recorder = self.recorder();
        Snapshot {
            units: self.unit_records(),
            resources: (0..self.resources.len()).map(|index| recorder.resource(index)).collect(),
            outputs: (0..self.outputs.len()).map(|index| recorder.output(index)).collect(),
            drift: (0..self.drift.len()).map(|index| recorder.drift(index)).collect(),
        }
    }

    pub fn recorder(&self) -> Recorder<'_> {
        Recorder { review: self, fingerprinters: self.fingerprinters() }
    }

    pub fn unit_records(&self) -> Vec<UnitRecord> {
        let record = |unit: &Unit| UnitRecord {
            name: match self.units.len() {
                1 => unit.plan.name.clone().unwrap_or_default(),
                _ => unit.name.clone(),
            },
            form: unit.plan.form,
            is_partial: unit.plan.problems.iter().any(Problem::loses_changes),
        };
        self.units.iter().map(record).collect()
    }

    /// One for each unit.
    pub(in crate::review) fn fingerprinters(&self) -> Vec<Fingerprinter<'_>> {
        let of_units = self.units.iter().map(|unit| {
            let resources = &self.resources[unit.resources.clone()];
            Fingerprinter::new(&unit.plan, resources.iter().map(|resource| &resource.entry))
        });
        of_units.collect()
    }

    fn record(&self, object: ObjectIndex, fingerprinters: &[Fingerprinter]) -> Record {
        let (unit, entry) = self.entry(object);
        let (mut all, mut unproved, mut secrets) = (Vec::new(), Vec::new(), Vec::new());
        for (change, verdict) in self.changes(object) {
            let taken = fingerprinters[unit].change(entry, &change);
            let is_noise = verdict == Verdict::Noise;
            all.push(taken.fingerprint);
            if !is_noise {
                unproved.push(taken.fingerprint);
            }
            let withheld = |value| Withheld { path: change.path.clone(), value, is_noise };
            secrets.extend(taken.secrets.into_iter().map(withheld));
        }

        let has_noise = unproved.len() < all.len();
        let mut whole = Fingerprint::of_object(entry, all);
        let without_noise = match object {
            ObjectIndex::Resource(index) if self.resources[index].verdict() == Verdict::Noise => {
                None
            }
            _ if has_noise => Some(Fingerprint::of_object(entry, unproved).fingerprint),
            _ => Some(whole.fingerprint),
        };
        if secrets::has_alias(entry.address.as_str()) {
            whole.secrets.push(entry.address.as_str().into());
        }
        let is_noise = without_noise.is_none();
        let withheld = |value| Withheld { path: Path::default(), value, is_noise };
        secrets.extend(whole.secrets.into_iter().map(withheld));
        Record {
            unit,
            address: entry.address.text().clone(),
            deposed: entry.deposed.clone(),
            action: entry.action.name().into(),
            fingerprint: whole.fingerprint,
            without_noise,
            secrets,
        }
    }

    /// With its unit.
    pub(super) fn entry(&self, object: ObjectIndex) -> (usize, &Entry) {
        match object {
            ObjectIndex::Resource(index) => {
                (self.resources[index].unit, &self.resources[index].entry)
            }
            ObjectIndex::Output(index) => (self.outputs[index].unit, &self.outputs[index].entry),
            ObjectIndex::Drift(index) => (self.drift[index].unit, &self.drift[index].entry),
        }
    }

    /// As they are compared.
    pub(super) fn changes(&self, object: ObjectIndex) -> Vec<(Cow<'_, Change>, Verdict)> {
        let observed = match object {
            ObjectIndex::Resource(index) => {
                let resource = &self.resources[index];
                let compared = resource.changes.iter();
                let mut changes: Vec<_> = compared
                    .map(|judged| (judged.compared(&resource.entry), judged.verdict()))
                    .collect();
                // The changes inside one text are all compared as that text.
                changes.dedup_by(|(next, verdict), (kept, worst)| {
                    let is_repeat = matches!(next, Cow::Owned(_)) && next == kept;
                    if is_repeat {
                        *worst = (*worst).min(*verdict);
                    }
                    is_repeat
                });
                return changes;
            }
            ObjectIndex::Output(index) => &self.outputs[index],
            ObjectIndex::Drift(index) => &self.drift[index],
        };
        observed
            .changes
            .iter()
            .map(|judged| (Cow::Borrowed(&judged.change), Verdict::Real))
            .collect()
    }

    /// Its changes, without the outputs that only follow from the others.
    pub(super) fn causes(&self, object: ObjectIndex) -> Vec<Change> {
        match object {
            ObjectIndex::Resource(index) => {
                let changes = self.resources[index].changes.iter();
                let causes = changes.filter(|judged| judged.kind() != Some(Kind::Computed));
                causes.map(|judged| judged.change.clone()).collect()
            }
            ObjectIndex::Output(index) => changes_of(&self.outputs[index]),
            ObjectIndex::Drift(index) => changes_of(&self.drift[index]),
        }
    }

    pub(super) fn compared_mut(&mut self, object: ObjectIndex) -> &mut Option<Box<Compared>> {
        match object {
            ObjectIndex::Resource(index) => &mut self.resources[index].compared,
            ObjectIndex::Output(index) => &mut self.outputs[index].compared,
            ObjectIndex::Drift(index) => &mut self.drift[index].compared,
        }
    }
}

fn changes_of(observed: &Observed) -> Vec<Change> {
    observed.changes.iter().map(|judged| judged.change.clone()).collect()
}
