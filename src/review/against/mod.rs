//! `--against`: which of this plan is new, changed or gone since an earlier one.

mod difference;
mod pairs;
mod snapshot;

use anyhow::{Result, ensure};

pub use difference::{Difference, Differs};
pub use snapshot::{Record, Recorder, Snapshot, UnitRecord};

use super::Review;
use crate::diff::Change;
use crate::plan::Form;
use crate::value::{Path, Text};
use difference::Differ;
use pairs::Pairs;
use snapshot::{ObjectIndex, Withheld};

/// What a review is compared with, and what the user called it.
pub struct Earlier {
    pub name: String,
    pub content: EarlierContent,
}

pub enum EarlierContent {
    Plans(Box<Review>),
    /// It holds no values, and so no secret to compare.
    Report(Snapshot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Novelty {
    New,
    Changed,
    Same,
}

/// How one object compares with what the earlier plan did to it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Compared {
    pub novelty: Novelty,
    /// Whether it differs in more than proved noise.
    pub differs: bool,
    /// Where it has secrets that could not be compared. An empty path is its address or import id.
    pub uncompared: Vec<Path>,
    /// Its earlier action, where that was another.
    pub earlier_action: Option<Text>,
    /// Empty where the earlier plan is known only by its report.
    pub differences: Vec<Difference>,
}

/// What only the earlier plan changed.
pub struct Gone {
    /// Where either side has several.
    pub unit: Option<String>,
    /// An output's is `output.NAME`.
    pub address: String,
    pub deposed: Option<Text>,
    pub action: Text,
    pub is_noise: bool,
    /// Empty where the earlier plan is known only by its report.
    pub changes: Vec<Change>,
}

/// What is said of the comparison as a whole. The rest is with each resource and output.
pub struct Comparison {
    pub name: String,
    pub has_values: bool,
    /// Whether changes may be missing from the earlier plan.
    pub is_partial: bool,
    pub shares_a_unit: bool,
    /// The noise last.
    pub gone: Vec<Gone>,
}

impl Novelty {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Same => "same",
        }
    }
}

impl Compared {
    /// Whether whoever read the earlier plan has nothing more to read here.
    pub fn is_seen(&self) -> bool {
        self.novelty == Novelty::Same && self.uncompared.is_empty()
    }

    fn new_object(now: &Record) -> Self {
        Self {
            novelty: Novelty::New,
            differs: !now.is_noise(),
            uncompared: Vec::new(),
            earlier_action: None,
            differences: Vec::new(),
        }
    }

    fn between(then: &Record, now: &Record) -> Self {
        let is_same = then.fingerprint == now.fingerprint;
        let is_same_but_for_noise = then.without_noise == now.without_noise;
        let mut compared = Self {
            novelty: if is_same { Novelty::Same } else { Novelty::Changed },
            differs: !is_same && !is_same_but_for_noise,
            earlier_action: (then.action != now.action).then(|| then.action.clone()),
            ..Self::new_object(now)
        };
        if !compared.differs {
            // Equal fingerprints leave out secrets in the same places, so those pair up in order.
            let is_paired = |secret: &&Withheld| is_same || !secret.is_noise;
            let mut earlier = then.secrets.iter().filter(is_paired);
            for secret in now.secrets.iter().filter(is_paired) {
                compared.add_secret(earlier.next(), secret);
            }
        }
        compared
    }

    fn add_secret(&mut self, then: Option<&Withheld>, now: &Withheld) {
        match then.filter(|then| !then.value.is_partial() && !now.value.is_partial()) {
            Some(then) if then.value == now.value => {}
            Some(then) => {
                self.novelty = Novelty::Changed;
                self.differs |= !(then.is_noise && now.is_noise);
            }
            None if now.is_noise || self.uncompared.last() == Some(&now.path) => {}
            None => self.uncompared.push(now.path.clone()),
        }
    }
}

/// Tells each resource and output of `review` how it compares.
pub(super) fn compare(review: &mut Review, earlier: Earlier) -> Result<Comparison> {
    let (then, plans) = match earlier.content {
        EarlierContent::Plans(plans) => (plans.snapshot(), Some(plans)),
        EarlierContent::Report(snapshot) => (snapshot, None),
    };
    let now = review.snapshot();
    let pairs = Pairs::of(&then, &now)?;

    let differ = plans.as_deref().map(|plans| Differ::new(plans, review));
    let mut results = Vec::new();
    for (object, record) in now.records() {
        let Some(&(earlier_subject, earlier_record)) = pairs.earlier.get(&object) else {
            results.push((object, Compared::new_object(record)));
            continue;
        };
        ensure_comparable(then.units[earlier_record.unit].form, now.units[record.unit].form)?;
        let mut compared = Compared::between(earlier_record, record);
        if let Some(differ) = &differ
            && compared.novelty == Novelty::Changed
        {
            compared.differences = differ.between(earlier_subject, object);
        }
        results.push((object, compared));
    }
    for (object, compared) in results {
        *review.compared_mut(object) = Some(Box::new(compared));
    }

    let describe = |&(object, record): &(ObjectIndex, &Record)| Gone {
        unit: Some(then.units[record.unit].name.clone())
            .filter(|name| pairs.has_units && !name.is_empty()),
        address: match object {
            ObjectIndex::Output(_) => format!("output.{}", record.address),
            ObjectIndex::Resource(_) | ObjectIndex::Drift(_) => record.address.to_string(),
        },
        deposed: record.deposed.clone(),
        action: record.action.clone(),
        is_noise: record.is_noise(),
        changes: plans.as_ref().map(|plans| plans.causes(object)).unwrap_or_default(),
    };
    let mut gone: Vec<Gone> = pairs.gone.iter().map(describe).collect();
    gone.sort_by(|a, b| (a.is_noise, &a.unit, &a.address).cmp(&(b.is_noise, &b.unit, &b.address)));
    Ok(Comparison {
        name: earlier.name,
        has_values: plans.is_some(),
        is_partial: then.units.iter().any(|unit| unit.is_partial),
        shares_a_unit: pairs.shares_a_unit,
        gone,
    })
}

/// Each form shows other parts of a change, so two forms differ where the plans do not.
fn ensure_comparable(then: Form, now: Form) -> Result<()> {
    let advice = match (then, now) {
        (Form::Text, _) | (_, Form::Text) => {
            "text hides too much; `show -no-color PLANFILE` gives a plan's text"
        }
        _ => "redacted JSON hides too much",
    };
    ensure!(
        then == now,
        "it comes from {}, and the plan under review from {}; pass both in one form, since {advice}",
        then.description(),
        now.description()
    );
    Ok(())
}
