//! Declares an argument or blocks that the configuration leaves out. There is no expression to
//! keep, so values that differ between instances become a lookup by key.

use super::Attribute;
use crate::plan::Entry;
use crate::review::fix::family::{Family, MAX_NAMED};
use crate::source::declaration::{self, Instance, Syntax};
use crate::source::edit::{Edit, Obstacle, Operation, Reversal};
use crate::value::Value;

pub fn declare(attribute: &mut Attribute, family: &Family, name: &str, reversals: &[Reversal]) {
    let wanted: Vec<Value> = reversals.iter().map(|reversal| reversal.wanted(name)).collect();
    let members =
        family.members().zip(&wanted).map(|(member, wanted)| instance(&member.entry, name, wanted));
    let mut instances: Vec<Instance> = members.collect();
    let others = other_instances(family, name);
    let varies = wanted.iter().any(|value| *value != wanted[0]);
    let is_known = others.is_some();
    instances.extend(others.unwrap_or_default());
    instances.sort_by_key(|instance| instance.key);

    let schema = family.unit.sources.schema(&family.first.entry.address.resource_type);
    let is_writable = !wanted[0].is_null() && (is_known || !varies);
    let syntax = Syntax { schema, ..Syntax::default() };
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
        attribute.note_other_instances(family.other_instances());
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
    (attribute.edit, _) = Edit::tried(family.site(), Operation::Declare(hcl.clone()));
    attribute.hcl = Some(hcl);
}

fn instance<'a>(entry: &'a Entry, name: &str, wanted: &'a Value) -> Instance<'a> {
    let planned = entry.after.get(name).unwrap_or(&Value::Null);
    Instance { key: entry.address.key.as_ref(), wanted, planned }
}

/// The block's instances that are not members, each with the value that it should keep. `None`
/// where the plan does not give them all, or their keys alone do not tell them apart.
fn other_instances<'a>(family: &Family<'a>, name: &str) -> Option<Vec<Instance<'a>>> {
    let first = &family.first.entry;
    let is_in_keyed_module = first.address.module.iter().any(|call| call.key.is_some());
    if family.indexes.len() > MAX_NAMED || is_in_keyed_module {
        return None;
    }
    let acting = &family.review.resources[family.acting_siblings()];
    let acting = acting.iter().filter(|resource| resource.entry.deposed.is_none());
    let unchanged = family.unit.plan.unchanged.siblings.iter().filter(|sibling| {
        sibling.address.module == first.address.module
            && sibling.address.is_same_block(&first.address)
    });
    let known = acting.clone().count() + unchanged.clone().count();
    let acting = acting
        .filter(|resource| resource.group != family.first.group && !resource.entry.after.is_null());
    let keep = |entry: &'a Entry| {
        let object = if entry.action.is_replace() { &entry.before } else { &entry.after };
        instance(entry, name, object.get(name).unwrap_or(&Value::Null))
    };
    let others: Vec<_> =
        acting.map(|resource| &resource.entry).chain(unchanged).map(keep).collect();
    let is_whole = first.address.key.is_none() || first.instances == Some(known);
    (is_whole && family.other_instances() <= others.len()).then_some(others)
}
