//! The syntax of `[[risk]]` and `[[harmless]]`.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;

use super::{
    Condition, Direction, Operation, RiskEffect, RiskExample, RiskKind, RiskRule, StepTest, Values,
    Wording,
};
use crate::rules::Place;
use crate::rules::one_or_many::{OneOrMany, Strings};
use crate::value::{Pattern, Text};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RiskTable {
    kind: OneOrMany<RiskKind>,
    waive: bool,
    #[serde(rename = "type")]
    types: Strings,
    address: Strings,
    action: OneOrMany<Operation>,
    path: Strings,

    step: Option<Direction>,
    from: Option<Strings>,
    to: Option<Strings>,
    unlimited: Option<Strings>,
    order: Option<Strings>,

    beside: BTreeMap<String, Strings>,
    when: BTreeMap<String, Strings>,
    was: BTreeMap<String, Strings>,
    unless: BTreeMap<String, Strings>,
    same: Strings,

    says: Option<Text>,
    holds: Option<Text>,
    reason: Option<Text>,
    source: Option<String>,
    example: Option<RiskExample>,
    twin: Option<RiskExample>,
}

impl RiskTable {
    pub fn into_risk(self, place: Place) -> anyhow::Result<RiskRule> {
        if self.waive {
            return self.into_waiver(place);
        }
        let &[kind] = self.kind.as_slice() else { bail!("`kind` must be one kind of risk") };
        let has_path = !self.path.is_empty();
        let wording = match (self.says.clone(), self.holds.clone()) {
            (Some(_), Some(_)) => bail!("give `says` or `holds`, not both"),
            (Some(text), None) => Wording::Says(text),
            (None, Some(what)) => Wording::Holds(what),
            (None, None) if has_path => Wording::Edit,
            (None, None) => bail!("with no `path`, `says` is needed: the words for its row"),
        };
        ensure!(has_path || !self.action.is_empty(), "with no `path`, `action` is needed");
        // A new object neither restarts nor refuses what an update would.
        let usual: &[Operation] = match kind {
            RiskKind::Interrupts | RiskKind::WillFail => &[Operation::Update],
            _ => &[Operation::Update, Operation::Replace],
        };
        self.into_rule(RiskEffect::Flags(kind, wording), usual, place)
    }

    pub fn into_harmless(self, place: Place) -> anyhow::Result<RiskRule> {
        ensure!(!self.waive, "`waive` belongs in [[risk]]");
        let effect = RiskEffect::Harmless(self.cancelled_kinds()?);
        self.into_rule(effect, &[], place)
    }

    fn into_waiver(self, place: Place) -> anyhow::Result<RiskRule> {
        let is_name = |address: &String| address.contains(char::is_alphanumeric);
        ensure!(
            !self.address.is_empty() && self.address.as_slice().iter().all(is_name),
            "a waiver needs the `address` that it is for"
        );
        ensure!(!self.has_step(), "a waiver is for an address, a kind and a path, not a step");
        let effect = RiskEffect::Waives(self.cancelled_kinds()?);
        self.into_rule(effect, &[], place)
    }

    fn cancelled_kinds(&self) -> anyhow::Result<Vec<RiskKind>> {
        ensure!(!self.kind.is_empty(), "`kind` is missing");
        ensure!(self.says.is_none() && self.holds.is_none(), "this rule has no row to word");
        Ok(self.kind.as_slice().to_vec())
    }

    fn has_step(&self) -> bool {
        self.step.is_some() || self.from.is_some() || self.to.is_some() || !self.beside.is_empty()
    }

    fn into_rule(
        self,
        effect: RiskEffect,
        usual_operations: &[Operation],
        place: Place,
    ) -> anyhow::Result<RiskRule> {
        ensure!(
            !self.types.is_empty() || !self.address.is_empty(),
            "`type` or `address` is needed; \"*\" means every type"
        );
        ensure!(!self.path.is_empty() || !self.has_step(), "`path` is missing");
        let is_measured = matches!(self.step, Some(Direction::Falls | Direction::Rises));
        ensure!(
            is_measured || self.unlimited.is_none() && self.order.is_none(),
            "`unlimited` and `order` need a `step` that falls or rises"
        );
        let reason = self.reason.filter(|reason| !reason.trim().is_empty());
        let values =
            |patterns: Option<Strings>| patterns.map(|patterns| Values::new(patterns.as_slice()));
        Ok(RiskRule {
            effect,
            types: self.types.resource_types()?,
            addresses: self.address.wildcards(),
            operations: match self.action.as_slice() {
                [] => usual_operations.to_vec(),
                named => named.to_vec(),
            },
            paths: patterns(&self.path)?,
            step: StepTest {
                direction: self.step,
                from: values(self.from),
                to: values(self.to),
                unlimited: values(self.unlimited),
                order: values(self.order),
                beside: conditions(self.beside)?,
            },
            when: conditions(self.when)?,
            was: conditions(self.was)?,
            unless: conditions(self.unless)?,
            same: patterns(&self.same)?,
            reason: reason.context("`reason` is missing: a reviewer is shown it")?,
            source: self.source,
            example: self.example,
            twin: self.twin,
            place,
        })
    }
}

fn patterns(paths: &Strings) -> anyhow::Result<Vec<Pattern>> {
    paths.as_slice().iter().map(|path| path.parse().map_err(anyhow::Error::msg)).collect()
}

fn conditions(table: BTreeMap<String, Strings>) -> anyhow::Result<Vec<Condition>> {
    let condition = |(path, values): (String, Strings)| {
        let path = path.parse().map_err(anyhow::Error::msg)?;
        Ok(Condition { path, values: Values::new(values.as_slice()) })
    };
    table.into_iter().map(condition).collect()
}
