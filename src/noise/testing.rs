//! One resource's change, built in a line and judged. Values are written as for [`sample`].

use std::sync::Arc;

use super::context::{ChangeContext, ResourceContext};
use super::{Applied, Judge, Judged, Verdict, detectors};
use crate::diff::Diff;
use crate::plan::{Action, Address, Entry, Plan, Replacement};
use crate::rules::{Rule, Rules};
use crate::value::{Step, sample};

pub struct Case {
    pub entry: Entry,
    plan: Plan,
    rules: Rules,
    applied: Option<Applied>,
}

pub fn update(before: &str, after: &str) -> Case {
    let address = Address::parse("thing.a").unwrap();
    let entry = Entry::new(address, Action::Update, sample(before), sample(after));
    Case { entry, plan: Plan::default(), rules: Rules::default(), applied: None }
}

/// An object with one attribute, a string.
pub fn document(key: &str, text: &str) -> String {
    serde_json::json!({ key: text }).to_string()
}

/// An update of that one string.
pub fn edit(key: &str, old: &str, new: &str) -> Case {
    update(&document(key, old), &document(key, new))
}

impl Case {
    pub fn of_type(mut self, resource_type: &str) -> Self {
        self.entry.address = Address::parse(&format!("{resource_type}.a")).unwrap();
        self
    }

    pub fn configured(mut self, expressions: &str) -> Self {
        let resource = format!(r#"{{"address":"thing.a","expressions":{expressions}}}"#);
        let json = format!(r#"{{"root_module":{{"resources":[{resource}]}}}}"#);
        self.plan.info.configuration = Some(crate::value::json::read_first(&json).0.unwrap());
        self
    }

    pub fn replaced_by(mut self, attribute: &str) -> Self {
        self.entry.action = Action::Replace(Replacement::DestroyFirst);
        self.entry.replace_paths = vec![[Step::Key(attribute.into())].into_iter().collect()];
        self
    }

    pub fn drifted_from(mut self, stored: &str) -> Self {
        let (before, after) = (sample(stored), self.entry.before.clone());
        self.plan.drift.push(Entry { before, after, ..self.entry.clone() });
        self
    }

    /// The plan also creates something, whose attributes are not known yet.
    pub fn beside_a_create(mut self) -> Self {
        self.plan.entries.push(Entry { action: Action::Create, ..self.entry.clone() });
        self
    }

    pub fn with_rules(self, text: &str) -> Self {
        Self { rules: Rules::parse("rules.toml", text).unwrap(), ..self }
    }

    pub fn since(self, previous: Case) -> Self {
        self.after_applying(previous.entry)
    }

    /// The same change was applied last time.
    pub fn again(self) -> Self {
        let entry = self.entry.clone();
        self.after_applying(entry)
    }

    fn after_applying(self, entry: Entry) -> Self {
        let previous = Plan { entries: vec![entry], ..Plan::default() };
        Self { applied: Some(Applied::from_plan(&previous, &Plan::default()).unwrap()), ..self }
    }

    fn diff(&self) -> Diff {
        Diff::between(&self.entry.before, &self.entry.after)
    }

    pub fn run(&self) -> Vec<Judged> {
        let index = super::PlanIndex::new(&self.plan, &self.rules);
        Judge::new(&index).with_applied(self.applied.as_ref()).judge(&self.entry, self.diff())
    }

    /// Whether this very rule clears some change, whatever else does too.
    pub fn fires(&self, rule: &Arc<Rule>) -> bool {
        let index = super::PlanIndex::new(&self.plan, &self.rules);
        let (judge, changes) = (Judge::new(&index), self.diff().changes);
        let resource = ResourceContext::new(&judge, &self.entry, &changes);
        rule.fits(&self.entry)
            && changes.iter().any(|change| {
                detectors::by_rule(&ChangeContext::new(&resource, change, false), rule).is_some()
            })
    }

    /// `real`, `real (HINT)`, `likely KIND` or `noise KIND`, for each change.
    pub fn verdicts(&self) -> Vec<String> {
        self.run().iter().map(verdict).collect()
    }

    /// `real`, `likely` or `noise`, for the resource.
    pub fn verdict(&self) -> &'static str {
        match self.run().iter().map(Judged::verdict).min().unwrap() {
            Verdict::Real => "real",
            Verdict::LikelyNoise => "likely",
            Verdict::Noise => "noise",
        }
    }

    /// Like [`Self::verdicts`], each after its path.
    pub fn judged(&self) -> Vec<String> {
        self.run()
            .iter()
            .map(|judged| format!("{}: {}", judged.change.path, verdict(judged)))
            .collect()
    }
}

fn verdict(judged: &Judged) -> String {
    match (judged.kind(), judged.hint) {
        (Some(kind), _) if judged.verdict() == Verdict::Noise => format!("noise {}", kind.name()),
        (Some(kind), _) => format!("likely {}", kind.name()),
        (None, Some(hint)) => format!("real ({})", hint.text()),
        (None, None) => "real".into(),
    }
}
