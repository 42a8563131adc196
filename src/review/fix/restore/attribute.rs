//! How one top-level argument, or the blocks of one name, gets its old leaves back.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::choice::{self, Choice};
use super::undeclared;
use crate::diff::{Change, Edit as Difference};
use crate::noise::Judged;
use crate::plan::Expression;
use crate::review::Resource;
use crate::review::fix::family::Family;
use crate::source::declaration::{self, Instance, Syntax};
use crate::source::edit::{Edit, Function, Latitude, Obstacle, Operation, Reversal};
use crate::source::literal;
use crate::value::{Path, Value};

/// Advice spells out this many leaves, and values of this length.
const MAX_SPELT: usize = 3;
const MAX_VALUE: usize = 60;

pub struct Attribute {
    pub paths: Vec<Path>,
    /// To paste in place of what the block has by that name.
    pub hcl: Option<String>,
    pub edit: Result<Edit, Obstacle>,
    /// Whether the edit reaches no other instance, keeps every expression, and guesses no syntax.
    pub is_narrow: bool,
    pub caveats: Vec<String>,
}

impl Attribute {
    pub fn of(family: &Family, choices: &[Choice]) -> Self {
        let reversals: Rc<[_]> = family.members().map(|member| reversal(member, choices)).collect();
        let paths: Vec<_> = reversals[0].changes.iter().map(|change| change.path.clone()).collect();
        let name = paths[0].attribute().to_owned();
        let edit = Err(Obstacle::NoSource);
        let mut attribute = Self { paths, hcl: None, edit, is_narrow: true, caveats: Vec::new() };

        let entry = &family.first.entry;
        let is_set = family.unit.sources.sets(&entry.address, &name).unwrap_or_else(|| {
            let is_planned = entry.after.get(&name).is_some_and(|planned| !planned.is_empty());
            // A plan's configuration does not show `dynamic` blocks.
            let may_be_dynamic = entry.after.get(&name).is_some_and(Value::is_blocks);
            family
                .block()
                .map_or(is_planned, |block| block.argument(&name).is_some() || may_be_dynamic)
        });
        let is_cut = |member: &Resource| !member.entry.is_all_read();
        let is_one_line = |reversal: &Reversal| {
            reversal
                .old
                .get(&name)
                .and_then(Value::as_scalar)
                .is_some_and(|text| !text.contains('\n'))
        };
        if family.members().any(is_cut) && !reversals.iter().all(is_one_line) {
            attribute.edit = Err(Obstacle::Hidden);
            attribute
                .caveats
                .push(format!("Edit {name} by hand, since the text may not have all of it."));
            return attribute;
        }
        if is_set {
            attribute.reverse(family, &name, &reversals);
        } else {
            undeclared::declare(&mut attribute, family, &name, &reversals);
        }
        if let (None, Err(obstacle)) = (&attribute.hcl, &attribute.edit) {
            attribute.caveats.push(by_hand(&name, obstacle, &reversals));
        }
        attribute
    }

    fn reverse(&mut self, family: &Family, name: &str, reversals: &Rc<[Reversal]>) {
        let site = match family.site() {
            Ok(site) => site,
            Err(obstacle) => {
                self.edit = Err(obstacle);
                return self.write_from_plan(family, name, reversals);
            }
        };
        let others = family.other_instances();
        let latitudes = [
            (Latitude::Functions, others > 0),
            (Latitude::Literals, true),
            (Latitude::OverExpressions, family.first.entry.action.is_replace() && others == 0),
        ];
        for (latitude, is_worth_trying) in latitudes {
            if !is_worth_trying {
                continue;
            }
            let operation = Operation::Reverse(reversals.clone(), latitude);
            (self.edit, self.hcl) = Edit::tried(Ok(site.clone()), operation);
            if self.edit.is_err() {
                continue;
            }
            return match latitude {
                Latitude::Functions => {}
                Latitude::Literals => self.note_other_instances(others),
                Latitude::OverExpressions => {
                    self.widen("It takes the place of an expression.".into())
                }
            };
        }
    }

    /// Without the source, the whole argument is written anew. That would freeze any expression in
    /// it, which only a replacement is worth.
    fn write_from_plan(&mut self, family: &Family, name: &str, reversals: &[Reversal]) {
        let (entry, block) = (&family.first.entry, family.block());
        let configured = block.and_then(|block| block.argument(name));
        let reference = configured
            .as_ref()
            .and_then(|expression| expression.references(&[]).into_iter().next());
        let may_freeze =
            entry.action.is_replace() && matches!(configured, Some(Expression::Computed(_)));
        let is_dynamic = block.is_some() && configured.is_none();
        let first = reversals[0].wanted(name);
        let is_shared = reversals[1..].iter().all(|other| other.wanted(name) == first);
        let others = family.other_instances();
        let would_freeze = match block {
            Some(_) => reference.is_some() && (!may_freeze || others > 0),
            // Instances nearly always get their values from an expression.
            None => entry.address.key.is_some() && (!entry.action.is_replace() || others > 0),
        };
        if would_freeze || is_dynamic || !is_shared || first.is_null() {
            return;
        }
        let planned = entry.after.get(name).unwrap_or(&Value::Null);
        let configured = Vec::from_iter(
            configured.map(|expression| BTreeMap::from([(name.into(), expression)])),
        );
        let schema = family.unit.sources.schema(&entry.address.resource_type);
        let instance = Instance { key: None, wanted: &first, planned };
        self.hcl =
            declaration::write(name, &[instance], Syntax { schema, configured: &configured });
        if self.hcl.is_none() {
            return;
        }
        if let Some(reference) = reference {
            self.widen(format!("It takes the place of an expression that uses {reference}."));
        }
        if first.as_map().is_some() && first.any(&|part| part.as_list().is_some()) {
            self.caveats
                .push("The plan shows no types, so keep any tolist or toset that you had.".into());
        }
        self.note_other_instances(others);
    }

    pub(super) fn note_other_instances(&mut self, count: usize) {
        if count > 0 {
            self.widen(format!("It also reaches the block's other instances, {count} in all."));
        }
    }

    pub(super) fn widen(&mut self, caveat: String) {
        self.is_narrow = false;
        self.caveats.push(caveat);
    }
}

fn reversal(member: &Resource, choices: &[Choice]) -> Reversal {
    let (old, planned) = (member.entry.before.clone(), member.entry.after.clone());
    let chosen = choices.iter().filter_map(|choice| member.changes.get(choice.change));
    let change = |Judged { change, .. }: &Judged| {
        choice::whole_text(&member.entry, change).unwrap_or_else(|| change.clone())
    };
    let mut changes: Vec<Change> = chosen.map(change).collect();
    changes.dedup();
    Reversal { old, planned, changes }
}

/// What to write where no text can be offered.
fn by_hand(name: &str, obstacle: &Obstacle, reversals: &[Reversal]) -> String {
    let changes = &reversals[0].changes;
    let old = || changes.iter().filter_map(|change| change.edit.before());
    let why = match obstacle {
        _ if old().any(Value::has_secret) => format!(", since {}", Obstacle::Secret),
        _ if old().any(Value::is_inexact) => ", since the text hides parts of it".into(),
        Obstacle::NoSource | Obstacle::Downloaded(_) => String::new(),
        obstacle => format!(", since {obstacle}"),
    };
    let name = match changes.as_slice() {
        [only] if !why.is_empty() => &format!("{:#}", only.path),
        _ => name,
    };
    let steps: Option<Vec<String>> = if changes.len() <= MAX_SPELT {
        (0..changes.len()).map(|index| step_by_hand(reversals, index)).collect()
    } else {
        None
    };
    match steps {
        Some(steps) => format!("Edit {name} by hand{why}: {}.", steps.join(", and ")),
        None => format!("Edit {name} by hand{why}."),
    }
}

/// How to undo the change at `index`. `None` where no one short instruction suits every instance.
fn step_by_hand(reversals: &[Reversal], index: usize) -> Option<String> {
    let Change { path, edit } = &reversals[0].changes[index];
    let mut edits = reversals.iter().map(|reversal| Some(&reversal.changes.get(index)?.edit));
    let function = |edit: &Difference| match edit {
        Difference::Reordered(order) => Function::for_order(&order.after, &order.before),
        _ => Function::between(edit.after()?, edit.before()?),
    };
    match function(edit) {
        Some(own) if edits.clone().all(|other| other.and_then(function) == Some(own)) => {
            Some(format!("give {path:#} as {}", own.around("...")))
        }
        _ if !edits.all(|other| other == Some(edit)) => None,
        _ => {
            let value = literal::expression(edit.before()?)?;
            let is_short = value.len() <= MAX_VALUE && !value.contains('\n');
            is_short.then(|| format!("make {path:#} {value}"))
        }
    }
}
