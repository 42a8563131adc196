//! Which resources are instances of one block, and what each is called among the others.

use super::template::Spellings;
use super::variation::{Instance, Variation};
use crate::plan::{Action, Key};
use crate::review::group::partition;
use crate::review::{Rebuilt, Resource, Review};
use crate::value::{Text, Value};

/// One for each block of which several instances are created, destroyed or read.
pub fn variations(review: &Review) -> Vec<Variation> {
    let key = |index: usize| block_and_action(review, &review.resources[index]);
    let is_of_one_block = |group: &&Vec<usize>| {
        let first = &review.resources[group[0]];
        matches!(first.entry.action, Action::Create | Action::Delete | Action::Read)
            && first.rename.is_none()
            && group.iter().all(|&member| key(member) == key(group[0]))
    };
    let mut resources: Vec<usize> =
        review.groups.iter().filter(is_of_one_block).flatten().copied().collect();
    resources.sort_unstable();
    let blocks = partition(resources, key).into_iter().filter(|members| members.len() > 1);
    let variation = |members: Vec<usize>| {
        let instances: Vec<_> = members.iter().map(|&member| instance(review, member)).collect();
        Variation::of(members, &instances)
    };
    blocks.map(variation).collect()
}

/// Calls of one module's source hold the same blocks, whatever the calls are named.
fn block_and_action<'a>(
    review: &'a Review,
    resource: &'a Resource,
) -> (&'a Action, String, Vec<&'a Text>) {
    let address = &resource.entry.address;
    let configuration = review.units[resource.unit].plan.configuration.as_ref();
    let source = |depth: usize| configuration?.call(&address.module[..=depth])?.source.as_ref();
    let modules = address.module.iter().enumerate();
    let modules = modules.map(|(depth, call)| source(depth).unwrap_or(&call.name));
    (&resource.entry.action, address.block(), modules.collect())
}

fn instance(review: &Review, index: usize) -> Instance {
    let Resource { entry, unit, changes, rebuilt, .. } = &review.resources[index];
    let mut spellings = Spellings::default();
    let mut add_key = |key: Option<&Key>| match key {
        Some(Key::Index(index)) => spellings.add_index(*index),
        Some(Key::Name(name)) => spellings.add_name(name),
        None => spellings.add_name(""),
    };
    add_key(entry.address.key.as_ref());
    for call in entry.address.module.iter() {
        add_key(call.key.as_ref());
    }
    for name in entry.address.module_names() {
        spellings.add_name(name);
    }
    // An id is no setting, and many values only hold it.
    spellings.add_name(entry.id().and_then(Value::as_str).unwrap_or_default());
    let unit = review.unit_name(*unit).unwrap_or_default();
    for part in unit.rsplit(['/', '.', ' ']) {
        spellings.add_name(part);
    }

    // Two unknown documents differ where the ones that are rebuilt for them do.
    let document = |name: &Text| {
        let is_there = |rebuilt: &&Rebuilt| changes[rebuilt.change].change.path.attribute() == name;
        Some(rebuilt.iter().find(is_there)?.document.clone())
    };
    let object = if entry.after.is_null() { &entry.before } else { &entry.after };
    let object = object.edit_children(|name, _, _| document(name?)).unwrap_or(object.clone());
    Instance { object, spellings }
}
