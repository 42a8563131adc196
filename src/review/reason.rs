//! Why the engine destroys, replaces or defers a resource, where no attribute says so.

use super::{Resource, Review};
use crate::plan::{Action, Block, Entry, Expression, PlanInfo, Reason};
use crate::value::{Text, Value};

impl Review {
    pub fn reason(&self, resource: &Resource) -> Option<String> {
        let (entry, unit) = (&resource.entry, &self.units[resource.unit]);
        let has_triggers = !resource.triggers.is_empty();
        match (&entry.action, &entry.reason) {
            (_, Some(Reason::CannotUpdate)) if has_triggers => None,
            (_, Some(reason @ Reason::Triggered)) => {
                let named = unit.sources.replace_triggered_by(&entry.address).join(", ");
                Some(if named.is_empty() {
                    reason.to_string()
                } else {
                    format!("{reason}: {named}")
                })
            }
            (_, Some(reason)) => Some(reason.to_string()),
            (Action::Delete, None) => Some(of_unexplained_delete(entry, &unit.plan)),
            (Action::Replace(_), None) if !has_triggers => {
                Some(of_unexplained_replacement(entry, self.block(resource)))
            }
            _ => None,
        }
    }
}

fn of_unexplained_delete(entry: &Entry, plan: &PlanInfo) -> String {
    if entry.deposed.is_some() {
        "it is left over from a create-before-destroy replacement that did not finish".into()
    } else if plan.configuration.is_none() {
        "the plan gives no reason, as in a destroy plan".into()
    } else if plan.block(&entry.address).is_none() {
        Reason::NoResource.to_string()
    } else if entry.address.key.is_none() {
        "its block is still in the configuration, so this is a destroy plan".into()
    } else {
        "this is a destroy plan, or its key has left count or for_each".into()
    }
}

fn of_unexplained_replacement(entry: &Entry, block: Option<&Block>) -> String {
    let mut reason = String::from("the plan names no attribute and no reason");
    for name in block.into_iter().flat_map(|block| ignored_arguments(entry, block)) {
        reason += &format!("; {name} is configured with another value than is planned");
    }
    reason
}

/// The constants that the plan does not use, as under `ignore_changes`.
fn ignored_arguments<'a>(entry: &'a Entry, block: &'a Block) -> impl Iterator<Item = &'a Text> {
    block.argument_names().filter(|name| {
        let Some(Expression::Constant(written)) = block.argument(name) else { return false };
        let planned = entry.after.get(name).and_then(Value::as_scalar);
        planned.zip(written.as_scalar()).is_some_and(|(planned, written)| planned != written)
    })
}
