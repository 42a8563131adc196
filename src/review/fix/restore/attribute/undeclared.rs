//! Declares an argument or blocks that the configuration leaves out. There is no expression to
//! keep, so values that differ between instances become a lookup by key.

use super::AttributeFix;
use crate::plan::Entry;
use crate::review::fix::fix_group::{FixGroup, MAX_NAMED};
use crate::source::declaration::{self, InstanceValues, SyntaxHints};
use crate::source::edit::{Obstacle, Operation, Reversal, SourceEdit};
use crate::value::Value;

pub fn declare(attribute: &mut AttributeFix, group: &FixGroup, name: &str, reversals: &[Reversal]) {
    let wanted: Vec<Value> = reversals.iter().map(|reversal| reversal.wanted(name)).collect();
    let members =
        group.members().zip(&wanted).map(|(member, wanted)| instance(&member.entry, name, wanted));
    let mut instances: Vec<InstanceValues> = members.collect();
    let others = other_instances(group, name);
    let varies = wanted.iter().any(|value| *value != wanted[0]);
    let is_known = others.is_some();
    instances.extend(others.unwrap_or_default());
    instances.sort_by_key(|instance| instance.key);

    let schema = group.unit.sources.schema(&group.first.entry.address.resource_type);
    let is_writable = !wanted[0].is_null() && (is_known || !varies);
    let syntax = SyntaxHints { schema, ..SyntaxHints::default() };
    let Some(hcl) = is_writable.then(|| declaration::write(name, &instances, syntax)).flatten()
    else {
        let obstacle = if varies {
            Obstacle::Varies
        } else if wanted[0].is_null() {
            Obstacle::ProvidersOwn
        } else {
            Obstacle::Hidden
        };
        attribute.edit = Err(obstacle);
        return;
    };

    if instances.iter().any(|instance| instance.wanted != instances[0].wanted) {
        attribute.widen("Each new instance will need an entry in the lookup.".into());
    } else if !is_known {
        attribute.note_other_instances(group.other_instances());
    }
    if schema.is_none() && wanted[0].is_blocks() {
        attribute.widen(format!(
            "Without the provider's schema, block syntax is a guess for {name}, and so is which of its arguments to set."
        ));
    }
    let is_switched_off =
        |value: &Value| value.is_zero() && value.as_scalar().is_some_and(|text| !text.is_empty());
    if wanted[0].is_blocks() && wanted[0].any(&is_switched_off) {
        attribute
            .caveats
            .push("Each false and 0 is left out: add any whose default is another.".into());
    }
    (attribute.edit, _) = SourceEdit::tried(group.destination(), Operation::Declare(hcl.clone()));
    attribute.hcl = Some(hcl);
}

fn instance<'a>(entry: &'a Entry, name: &str, wanted: &'a Value) -> InstanceValues<'a> {
    let planned = entry.after.get(name).unwrap_or(&Value::Null);
    InstanceValues { key: entry.address.key.as_ref(), wanted, planned }
}

/// The block's instances that are not members, each with the value that it should keep. `None`
/// where the plan does not give them all, or their keys alone do not tell them apart.
fn other_instances<'a>(group: &FixGroup<'a>, name: &str) -> Option<Vec<InstanceValues<'a>>> {
    let first = &group.first.entry;
    let is_in_keyed_module = first.address.module.iter().any(|call| call.key.is_some());
    if group.indexes.len() > MAX_NAMED || is_in_keyed_module {
        return None;
    }
    let acting = &group.review.resources[group.acting_siblings()];
    let acting = acting.iter().filter(|resource| resource.entry.deposed.is_none());
    let unchanged = group.unit.plan.unchanged.siblings.iter().filter(|sibling| {
        sibling.address.module == first.address.module
            && sibling.address.is_same_block(&first.address)
    });
    let known = acting.clone().count() + unchanged.clone().count();
    let acting = acting
        .filter(|resource| resource.group != group.first.group && !resource.entry.after.is_null());
    let keep = |entry: &'a Entry| {
        let object = if entry.action.is_replace() { &entry.before } else { &entry.after };
        instance(entry, name, object.get(name).unwrap_or(&Value::Null))
    };
    let others: Vec<_> =
        acting.map(|resource| &resource.entry).chain(unchanged).map(keep).collect();
    let is_whole = first.address.key.is_none() || first.instances == Some(known);
    (is_whole && group.other_instances() <= others.len()).then_some(others)
}
