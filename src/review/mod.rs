//! Builds everything that a reviewer is told. A [`Review`] never changes once it is built.

pub mod accept;
pub mod against;
mod cascade;
mod copies;
pub mod fix;
pub mod gate;
pub mod group;
mod judged_diff;
mod observed;
mod order;
pub mod outline;
mod reason;
mod rebuilt;
pub mod recheck;
mod rename;
mod resource;
mod review_mark;
mod shift;
mod trigger;
mod warning;

use std::cell::OnceCell;
use std::ops::Range;

pub use cascade::{Chain, TrailEnd};
pub use copies::Copies;
pub use observed::Observed;
pub use rebuilt::Rebuilt;
pub use rename::Rename;
pub use resource::{Needless, Resource};
pub use shift::Shift;
pub use trigger::Trigger;
pub use warning::{Severity, Warning};

use crate::noise::{Applied, Judge, Judged, Perpetual, PlanIndex, Verdict};
use crate::plan::{Action, Block, Plan, PlanInfo, PlanningMode, Problem, Totals};
use crate::risk::Assessor;
use crate::rules::Rules;
use crate::source::{Location, Schemas, Sources};
use against::{Compared, Comparison, Earlier, Gone};
use judged_diff::JudgedDiff;
use outline::{Item, Outline, Scope};

/// One plan, with what is known beside it.
pub struct Input {
    pub name: String,
    pub plan: Plan,
    pub sources: Sources,
    pub applied: Option<Applied>,
    pub perpetual: Perpetual,
}

impl Input {
    /// With nothing known beside it.
    pub fn alone(name: String, plan: Plan) -> Self {
        Self {
            name,
            plan,
            sources: Sources::default(),
            applied: None,
            perpetual: Perpetual::default(),
        }
    }
}

/// One or more plans. Resources are sorted by unit and address, groups in reading order.
pub struct Review {
    pub units: Vec<Unit>,
    pub resources: Vec<Resource>,
    /// The members of each set of resources with the same diff.
    pub groups: Vec<Vec<usize>>,
    pub drift: Vec<Observed>,
    pub outputs: Vec<Observed>,
    pub warnings: Vec<Warning>,
    /// With `--against`.
    pub comparison: Option<Comparison>,
    rules: Rules,
    fix_groups: fix::FixGroups,
    outline: OnceCell<Outline>,
}

pub struct Unit {
    pub name: String,
    pub plan: PlanInfo,
    pub resources: Range<usize>,
    /// Whether the plan that was applied last is known, and so what is new since.
    pub has_previous: bool,
    /// Whether some verdict would be more serious without that plan.
    rests_on_previous: bool,
    sources: Sources,
}

impl Unit {
    /// Where its root module was found.
    pub fn folder(&self) -> Option<&std::path::Path> {
        self.sources.root()
    }

    /// Whether it is known to have a resource, and to do nothing to it.
    fn has_unchanged(&self, address: &str) -> bool {
        self.plan.unchanged.addresses.contains(address)
    }
}

/// Resources, by verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([usize; 3]);

impl Counts {
    pub fn of(self, verdict: Verdict) -> usize {
        self.0[verdict as usize]
    }
}

impl FromIterator<Verdict> for Counts {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        let mut counts = Self::default();
        for verdict in verdicts {
            counts.0[verdict as usize] += 1;
        }
        counts
    }
}

impl Review {
    pub fn new(inputs: Vec<Input>, rules: Rules, notices: Vec<String>) -> Self {
        Self::judged(inputs, rules).finished(notices)
    }

    /// The same, compared with an earlier plan. It fails where that cannot be done honestly.
    pub fn against(
        earlier: Earlier,
        inputs: Vec<Input>,
        rules: Rules,
        notices: Vec<String>,
    ) -> anyhow::Result<Self> {
        let mut review = Self::judged(inputs, rules);
        review.comparison = Some(against::compare(&mut review, earlier)?);
        Ok(review.finished(notices))
    }

    fn judged(inputs: Vec<Input>, rules: Rules) -> Self {
        let mut review = Self {
            units: Vec::new(),
            resources: Vec::new(),
            groups: Vec::new(),
            drift: Vec::new(),
            outputs: Vec::new(),
            warnings: Vec::new(),
            comparison: None,
            rules,
            fix_groups: fix::FixGroups::default(),
            outline: OnceCell::new(),
        };
        for input in inputs {
            review.add(input);
        }
        review
    }

    fn finished(mut self, notices: Vec<String>) -> Self {
        self.groups = group::fold(&mut self.resources);
        self.fix_groups = fix::FixGroups::of(&self);
        self.warnings = warning::all(&self, notices);
        self
    }

    fn add(&mut self, Input { name, plan, sources, applied, perpetual }: Input) {
        let (unit, first) = (self.units.len(), self.resources.len());
        let (index, assessor) =
            (PlanIndex::new(&plan, &self.rules), Assessor::new(&plan, &self.rules));
        let without_applied = Judge::new(&index).with_perpetual(&perpetual);
        let judge = without_applied.with_applied(applied.as_ref());
        let judged: Vec<_> =
            plan.entries.iter().map(|entry| JudgedDiff::of(entry, &judge, &assessor)).collect();
        let reusable = if applied.is_none() { judged.as_slice() } else { &[] };
        let judged_drift = observed::judge_drift(&plan, reusable, Judge::new(&index));
        let previous = applied.as_ref().filter(|applied| applied.is_whole_plan());
        let needs_previous = |(entry, diff): (_, &JudgedDiff)| {
            diff.clears_more_than(&JudgedDiff::of(entry, &without_applied, &assessor))
        };
        let rests_on_previous =
            previous.is_some() && plan.entries.iter().zip(&judged).any(needs_previous);

        let Plan { info: plan, entries, drift, outputs } = plan;
        let entries = entries.into_iter().zip(judged);
        self.resources
            .extend(entries.map(|(entry, judged)| Resource::new(unit, entry, judged, previous)));

        let resources = &mut self.resources[first..];
        cascade::link(resources, first, &plan, &sources);
        shift::find(resources, &plan.unchanged.siblings);
        rename::find(resources, first);

        let drift = drift.into_iter().zip(judged_drift);
        self.drift.extend(drift.map(|(entry, changes)| Observed {
            unit,
            entry,
            changes,
            compared: None,
        }));
        self.outputs.extend(outputs.into_iter().map(|entry| Observed::output(unit, entry)));
        let (resources, has_previous) = (first..self.resources.len(), previous.is_some());
        self.units.push(Unit { name, plan, resources, has_previous, rests_on_previous, sources });
    }

    /// For a review of one plan, before any fix is asked for. No verdict depends on them.
    pub fn with_schemas(mut self, schemas: Schemas) -> Self {
        if let [unit] = self.units.as_mut_slice() {
            unit.sources.set_schemas(schemas);
        }
        self
    }

    /// Reads the modules of its resources now, so that all fixes are to the files of one moment.
    pub fn preload_sources(&self) {
        let is_same_module = |a: &Resource, b: &Resource| {
            a.unit == b.unit && a.entry.address.module_names().eq(b.entry.address.module_names())
        };
        for Resource { unit, entry, .. } in
            self.resources.chunk_by(is_same_module).map(|run| &run[0])
        {
            self.units[*unit].sources.preload(&entry.address.module);
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn totals(&self) -> Totals {
        self.resources.iter().map(|resource| &resource.entry).sum()
    }

    pub fn counts(&self) -> Counts {
        self.resources.iter().map(Resource::verdict).collect()
    }

    pub fn count(&self, test: impl Fn(&Action) -> bool) -> usize {
        self.resources.iter().filter(|resource| test(&resource.entry.action)).count()
    }

    pub fn risk_count(&self) -> usize {
        self.resources.iter().map(|resource| resource.risks().len()).sum()
    }

    /// Indexes of the resources, group by group.
    pub fn in_reading_order(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flatten().copied()
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(self))
    }

    /// The rows of one verdict that an earlier plan did not have just so.
    pub fn items_of(&self, verdict: Verdict) -> impl Iterator<Item = &Item> {
        self.outline().items.iter().filter(move |item| item.verdict == verdict && !item.is_seen)
    }

    pub fn seen_items(&self) -> impl Iterator<Item = &Item> {
        self.outline().items.iter().filter(|item| item.is_seen)
    }

    /// Some changes of a resource, each with its index.
    pub fn changes_in(
        &self,
        scope: Scope,
        resource: usize,
    ) -> impl Iterator<Item = (usize, &Judged)> + Clone {
        let Resource { changes, group, .. } = &self.resources[resource];
        let is_covered = move |(index, _): &(usize, _)| match scope {
            Scope::Whole => true,
            Scope::Item(item) => self.outline().item_of_change(resource, *group, *index) == item,
        };
        changes.iter().enumerate().filter(is_covered)
    }

    pub fn copies(&self, resource: &Resource) -> Copies {
        Copies::among(&resource.changes, self.block(resource))
    }

    pub fn copies_in(&self, Observed { unit, entry, changes, .. }: &Observed) -> Copies {
        Copies::among(changes, self.units[*unit].plan.block(&entry.address))
    }

    /// Its block in the plan's configuration.
    pub fn block(&self, resource: &Resource) -> Option<&Block> {
        self.units[resource.unit].plan.block(&resource.entry.address)
    }

    /// What only the earlier plan changed.
    pub fn gone(&self) -> &[Gone] {
        self.comparison.as_ref().map_or(&[], |comparison| &comparison.gone)
    }

    /// Outputs, and the drift that an apply writes to the state, with how each compares.
    pub fn compared_observed(&self) -> impl Iterator<Item = (&Observed, &Compared)> {
        let all = self.outputs.iter().chain(&self.drift);
        all.filter_map(|observed| Some((observed, observed.compared.as_deref()?)))
    }

    /// How everything compares with the earlier plan, if there is one.
    pub fn compared(&self) -> impl Iterator<Item = &Compared> {
        let resources = self.resources.iter().filter_map(|resource| resource.compared.as_deref());
        resources.chain(self.compared_observed().map(|(_, compared)| compared))
    }

    /// The problems for which changes may be missing.
    fn losses(&self) -> impl Iterator<Item = &Problem> {
        let problems = self.units.iter().flat_map(|unit| &unit.plan.problems);
        problems.filter(|problem| problem.loses_changes())
    }

    /// Whether changes may be missing from some plan.
    pub fn is_partial(&self) -> bool {
        self.losses().next().is_some()
    }

    /// Whether all that it lacks is a "Plan:" line to confirm it.
    pub fn is_excerpt(&self) -> bool {
        self.is_partial() && self.losses().all(|problem| *problem == Problem::Excerpt)
    }

    pub fn has_errored(&self) -> bool {
        self.units.iter().any(|unit| unit.plan.has_errored())
    }

    /// Whether there are errors, and nothing else to review.
    pub fn has_only_failed(&self) -> bool {
        self.has_errored() && self.resources.is_empty() && self.outputs.is_empty()
    }

    /// The drift of refresh-only plans, which an apply writes to the state.
    pub fn recorded_drift(&self) -> impl Iterator<Item = &Observed> {
        let is_recorded =
            |drift: &&Observed| self.units[drift.unit].plan.mode == PlanningMode::RefreshOnly;
        self.drift.iter().filter(is_recorded)
    }

    /// A unit's name, where there are several to tell apart.
    pub fn unit_name(&self, unit: usize) -> Option<&str> {
        (self.units.len() > 1).then(|| self.units[unit].name.as_str())
    }

    /// The units in which nothing at all changes.
    pub fn unchanged_units(&self) -> impl Iterator<Item = usize> {
        (0..self.units.len()).filter(|&index| {
            let unit = &self.units[index];
            self.units.len() > 1
                && unit.resources.is_empty()
                && unit.plan.problems.is_empty()
                && unit.plan.mode == PlanningMode::Normal
                && self.outputs.binary_search_by_key(&index, |output| output.unit).is_err()
        })
    }

    /// Where the resource's first trigger or change is written, or else its block.
    pub fn location(&self, resource: &Resource) -> Option<Location> {
        let (sources, address) = (&self.units[resource.unit].sources, &resource.entry.address);
        let block = sources.locate(address, None)?;
        let changed = resource.leading_changes().next().map(|judged| &judged.change.path);
        let path = resource.triggers.first().map(|trigger| &trigger.path).or(changed);
        match path.filter(|_| resource.is_edited()) {
            Some(path) => sources.locate(address, Some(path.attribute())),
            None => Some(block),
        }
    }
}
