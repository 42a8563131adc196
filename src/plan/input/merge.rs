//! One list of plans, from all the forms in which an input shows them.

use std::collections::VecDeque;
use std::mem::discriminant;

use foldhash::{HashMap, HashSet};

use super::same_plan::{self, ActionList};
use crate::plan::text::LogPlans;
use crate::plan::{Draft, Form, Plan, PlanInfo, Problem};

/// How many plans with the same actions are compared with a new one, which keeps the time linear.
const MAX_CANDIDATES: usize = 200;

/// A log often shows one plan twice, as text and as JSON. Then the JSON stands for both.
pub fn plans(json: Vec<Draft>, echoed: Vec<Draft>, printed: LogPlans) -> Vec<Draft> {
    let has_json = !json.is_empty();
    let mut merged = Merged { drafts: json, ..Merged::default() };
    let repeatable = merged.drafts.len();
    for plan in printed.plans {
        if has_json && plan.info.name.is_none() && !plan.has_changes() {
            // An error, or a plan with nothing to do, is not worth a unit of its own.
            absorb(&mut merged.drafts[0].plan, plan);
        } else {
            merged.add(plan.into(), repeatable);
        }
    }
    for echo in echoed.into_iter().chain(printed.echoes.into_iter().map(Draft::from)) {
        merged.add(echo, merged.drafts.len());
    }
    add_missing_units(&mut merged.drafts, printed.announced);
    merged.drafts
}

#[derive(Default)]
struct Merged {
    drafts: Vec<Draft>,
    /// The positions of the first `indexed` plans. It is filled only once there is a plan to
    /// compare.
    by_actions: HashMap<ActionList, VecDeque<usize>>,
    indexed: usize,
}

impl Merged {
    /// Adds a plan, unless it repeats one of the first `repeatable`.
    fn add(&mut self, draft: Draft, repeatable: usize) {
        for position in self.indexed..repeatable {
            self.by_actions
                .entry(ActionList::of(&self.drafts[position].plan))
                .or_default()
                .push_back(position);
        }
        self.indexed = repeatable;
        match self.position_of_same(&draft.plan) {
            Some(position) => absorb(&mut self.drafts[position].plan, draft.plan),
            None => self.drafts.push(draft),
        }
    }

    /// The known plan that `plan` repeats. Both forms tend to come in one order, so each search
    /// starts where the last one ended.
    fn position_of_same(&mut self, plan: &Plan) -> Option<usize> {
        if self.by_actions.is_empty() {
            return None;
        }
        let candidates = self.by_actions.get_mut(&ActionList::of(plan))?;
        let is_same = |position: &usize| {
            let known = &self.drafts[*position].plan;
            let is_another_unit = known.info.name.is_some()
                && plan.info.name.is_some()
                && known.info.name != plan.info.name;
            !is_another_unit && same_plan::has_same_edits(known, plan)
        };
        let found = candidates.iter().take(MAX_CANDIDATES).position(is_same)?;
        candidates.rotate_left(found + 1);
        candidates.back().copied()
    }
}

/// Takes what only the repeat knows: its unit's name, and its errors and warnings.
fn absorb(plan: &mut Plan, repeat: Plan) {
    plan.info.name = plan.info.name.take().or(repeat.info.name);
    for problem in repeat.info.problems {
        let is_alike = |known: &Problem| discriminant(known) == discriminant(&problem);
        if !plan.info.problems.iter().any(is_alike) {
            plan.info.problems.push(problem);
        }
    }
}

/// A unit that was announced or initialised, and never planned, is a plan that is cut off.
/// Terragrunt can forward plans without their prefix, so unnamed plans may account for them.
fn add_missing_units(drafts: &mut Vec<Draft>, announced: Vec<String>) {
    let names = || drafts.iter().map(|draft| draft.plan.info.name.clone());
    let mut known: HashSet<String> = names().flatten().collect();
    let mut missing = Vec::new();
    for name in announced {
        // A unit can be announced by its absolute path, and then logged by a relative one.
        let mut tails = name.rmatch_indices('/').take(16).map(|(at, _)| &name[at + 1..]);
        let is_known_by_tail = name.starts_with('/') && tails.any(|tail| known.contains(tail));
        if !is_known_by_tail && known.insert(name.clone()) {
            missing.push(name);
        }
    }
    if !drafts.is_empty() && missing.len() > names().filter(Option::is_none).count() {
        let problems = vec![Problem::CutOff];
        let cut_off = |name| PlanInfo {
            name: Some(name),
            form: Form::Text,
            problems: problems.clone(),
            ..PlanInfo::default()
        };
        drafts.extend(missing.into_iter().map(cut_off).map(Plan::from).map(Draft::from));
    }
}
