//! Two resources that undo each other: both are about one object, and one takes back the very
//! value that the other has just written or removed.

use foldhash::{HashMap, HashSet};

use crate::noise::Kind;
use crate::plan::{Action, Address};
use crate::review::{Resource, Review};
use crate::value::{Side, Value};

/// An id that more resources hold than this is an account's or a network's, and links none of them.
const MAX_HOLDERS: usize = 64;

/// For each resource of the new plan that has one, its rival in the applied plan.
pub fn find<'a>(applied: &'a Review, after: &Review) -> HashMap<usize, &'a Address> {
    let is_written =
        |resource: &&Resource| matches!(resource.entry.action, Action::Create | Action::Update);
    let earlier: Vec<Effect> =
        applied.resources.iter().filter(is_written).map(Effect::of).collect();
    let (mut by_id, mut by_value) = (Index::default(), Index::default());
    for (position, effect) in earlier.iter().enumerate() {
        if let Some(id) = effect.id {
            by_id.entry(id).or_default().push(position);
        }
        for value in effect.holds.iter() {
            by_value.entry(value).or_default().push(position);
        }
    }

    let mut rivals = HashMap::default();
    for (index, resource) in
        after.resources.iter().enumerate().filter(|(_, resource)| is_written(resource))
    {
        let effect = Effect::of(resource);
        let holders = effect.id.and_then(|id| by_value.get(id));
        let held = effect.holds.iter().filter_map(|value| by_id.get(value));
        let linked = holders.into_iter().chain(held).filter(|all| all.len() <= MAX_HOLDERS);
        let undone = linked.flatten().filter(|&&position| effect.undoes(&earlier[position]));
        rivals.extend(undone.min().map(|&position| (index, earlier[position].address)));
    }
    rivals
}

type Index<'a> = HashMap<&'a str, Vec<usize>>;

/// What a resource does to its object, as bare values: two types have no paths in common.
struct Effect<'a> {
    address: &'a Address,
    id: Option<&'a str>,
    holds: HashSet<&'a str>,
    writes: HashSet<&'a str>,
    removes: HashSet<&'a str>,
}

impl<'a> Effect<'a> {
    fn of(resource: &'a Resource) -> Self {
        let (mut writes, mut removes, mut holds) = Default::default();
        for judged in resource.changes.iter().filter(|judged| judged.kind() != Some(Kind::Computed))
        {
            let [mut old, mut new] = [HashSet::default(), HashSet::default()];
            for (side, values) in [(Side::Before, &mut old), (Side::After, &mut new)] {
                if let Some(value) = judged.change.edit.side(side) {
                    collect_scalars(value, values);
                }
            }
            HashSet::extend(&mut writes, new.difference(&old).copied());
            HashSet::extend(&mut removes, old.difference(&new).copied());
        }
        collect_scalars(&resource.entry.after, &mut holds);
        let id = resource.entry.id().and_then(Value::as_scalar);
        Self { address: &resource.entry.address, id, holds, writes, removes }
    }

    fn undoes(&self, other: &Self) -> bool {
        // Between a part and its whole, a value that is everywhere could match by chance.
        let is_one_object = self.id.is_some() && self.id == other.id;
        let is_telling =
            |value: &&&str| is_one_object || !["true", "false", "0", "1", ""].contains(value);
        let taken_back = self.removes.intersection(&other.writes);
        let put_back = self.writes.intersection(&other.removes);
        self.address != other.address && taken_back.chain(put_back).any(|value| is_telling(&value))
    }
}

fn collect_scalars<'a>(value: &'a Value, scalars: &mut HashSet<&'a str>) {
    match value.opened().as_scalar() {
        Some(text) => _ = scalars.insert(text),
        None => {
            for child in value.children() {
                collect_scalars(child, scalars);
            }
        }
    }
}
