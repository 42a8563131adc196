//! The rows of a review. There are as many as there are distinct edits, however many resources
//! make them. A row only decides what is read together: verdicts, groups and details do not change.

mod instances;
mod shared;
mod spread;
mod template;
#[cfg(test)]
mod tests;
mod variation;

use foldhash::HashMap;

use super::group::{Circumstances, block, partition};
use super::order::{self, Part, Placed};
use super::{Resource, Review, observed};
use crate::noise::Verdict;
use crate::plan::Action;
use crate::value::Text;
pub use order::Topic;
use shared::{Sharing, ShownChange};
pub use spread::{Presence, Spread};
pub use variation::{Column, Variation};

/// One row.
pub struct Item {
    /// Its position in the outline.
    pub index: usize,
    /// Indexes into the review's resources, in their order. Never empty.
    pub members: Vec<usize>,
    pub topic: Topic,
    pub verdict: Verdict,
    /// Whether the plan that it is compared with had it just so. Such items come last.
    pub is_seen: bool,
    /// Whether a reviewer must see each of its members by name.
    pub is_at_stake: bool,
    /// The item where the chain that changes this one starts. It comes earlier.
    pub cause: Option<usize>,
    /// How many resources change because of this item.
    pub consequences: usize,
    /// How many instances its block has in the plan, where most of them do something else.
    pub outlier_among: Option<usize>,
}

/// Which of a resource's changes are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Whole,
    /// Those that this item stands for.
    Item(usize),
}

pub struct Outline {
    pub items: Vec<Item>,
    /// For each resource, the items that it is a member of, in their order.
    items_of: Vec<Vec<usize>>,
    /// For each group, the item of each shared change.
    shared: Vec<HashMap<usize, usize>>,
    variations: Vec<Variation>,
    variation_of: Vec<Option<usize>>,
    spreads: Vec<Spread>,
    /// The rows of the drift, as indexes into it.
    pub drift: Vec<Vec<usize>>,
}

/// What resources must have in common to share a row of their own.
#[derive(PartialEq, Eq, Hash)]
enum ItemKey<'a> {
    Group(usize),
    /// Real updates, whatever noise is beside them.
    Update(&'a Text, Circumstances<'a>, Vec<ShownChange<'a>>),
    /// Instances that are created or destroyed, and the odd values that they have.
    Instances(usize, Circumstances<'a>, Option<usize>),
    /// Data sources that no other row is read under.
    Reads(&'a Text, Circumstances<'a>),
}

impl Outline {
    pub(super) fn of(review: &Review) -> Self {
        let resources = &review.resources;
        let mut is_cause = vec![false; resources.len()];
        for origin in resources.iter().filter_map(read_under) {
            is_cause[origin] = true;
        }
        let sharing = Sharing::of(review, &is_cause);
        let variations = instances::variations(review);
        let mut variation_of = vec![None; resources.len()];
        for (index, variation) in variations.iter().enumerate() {
            for &member in variation.members.iter() {
                variation_of[member] = Some(index);
            }
        }

        // Each is keyed through the first of its group, so that a diff is hashed once.
        let of_group = |group: usize| {
            let first = &resources[review.groups[group][0]];
            let (kind, circumstances) =
                (&first.entry.address.resource_type, Circumstances::of(first));
            match sharing.rest(group) {
                Some(rest) => ItemKey::Update(kind, circumstances, rest.to_vec()),
                None => ItemKey::Group(group),
            }
        };
        let mut leader = vec![0; review.groups.len()];
        for alike in partition(0..review.groups.len(), of_group) {
            for &group in alike.iter() {
                leader[group] = alike[0];
            }
        }
        let key = |index: usize| {
            let resource = &resources[index];
            match (&resource.entry.action, variation_of[index]) {
                (Action::Read, _) if !is_cause[index] => ItemKey::Reads(
                    &resource.entry.address.resource_type,
                    Circumstances::of(resource),
                ),
                (Action::Create | Action::Delete | Action::Read, Some(variation)) => {
                    let oddity = variations[variation].oddity_of(index);
                    ItemKey::Instances(variation, Circumstances::of(resource), oddity)
                }
                _ => ItemKey::Group(leader[resource.group]),
            }
        };
        let with_own_row =
            (0..resources.len()).filter(|&index| sharing.leaves_a_row(&resources[index]));
        let own = partition(with_own_row, key).into_iter();
        let own = own.map(|members| {
            let variation = variation_of[members[0]].map(|variation| &variations[variation]);
            let anchor = variation.map_or(members[0], |variation| variation.members[0]);
            Part { members, topic: Topic::Resources, anchor }
        });
        let shared =
            sharing.edits.iter().map(|edit| Part::new(edit.members(review), Topic::SharedEdits));
        let mut parts: Vec<Part> = shared.chain(own).collect();

        let mut outline = Self {
            items: Vec::with_capacity(parts.len()),
            items_of: vec![Vec::new(); resources.len()],
            shared: vec![HashMap::default(); review.groups.len()],
            variations,
            variation_of,
            spreads: Vec::new(),
            drift: observed::fold(&review.drift),
        };
        for Placed { part, cause } in order::of(resources, &parts, read_under) {
            let index = outline.items.len();
            for &(group, change) in sharing.edits.get(part).map_or(&[][..], |edit| &edit.changes) {
                outline.shared[group].insert(change, index);
            }
            let members = std::mem::take(&mut parts[part].members);
            outline.add(resources, members, parts[part].topic, cause);
        }
        outline.find_outliers(resources);
        outline.spreads = spread::all(review, &outline);
        outline
    }

    fn add(
        &mut self,
        resources: &[Resource],
        members: Vec<usize>,
        topic: Topic,
        cause: Option<usize>,
    ) {
        let (index, first) = (self.items.len(), &resources[members[0]]);
        for &member in members.iter() {
            self.items_of[member].push(index);
        }
        if let Some(cause) = cause {
            self.items[cause].consequences += members.len();
        }
        self.items.push(Item {
            index,
            members,
            topic,
            verdict: first.verdict(),
            is_seen: first.is_seen(),
            is_at_stake: topic == Topic::Resources && first.is_at_stake(),
            cause,
            consequences: 0,
            outlier_among: None,
        });
    }

    fn find_outliers(&mut self, resources: &[Resource]) {
        let updated =
            (0..resources.len()).filter(|&index| resources[index].entry.action == Action::Update);
        let updated = partition(updated, |index| block(&resources[index].entry.address));
        let blocks = self.variations.iter().map(|variation| &variation.members);
        let blocks = blocks.filter(|members| resources[members[0]].entry.action != Action::Read);
        let mut outliers = Vec::new();
        // Two environments of three make a rule. Two updates of three do not.
        for (instances, min_rule) in
            updated.iter().map(|all| (all, 3)).chain(blocks.map(|all| (all, 2)))
        {
            let parts = partition(instances.iter().copied(), |index| &self.items_of[index]);
            let is_rule =
                |part: &Vec<usize>| part.len() >= min_rule && 2 * part.len() > instances.len();
            if !parts.iter().any(is_rule) {
                continue;
            }
            for part in parts.iter().filter(|part| !is_rule(part)) {
                let own = self.own_item(part[0]).filter(|item| item.members.len() == part.len());
                outliers.extend(own.map(|item| (item.index, instances.len())));
            }
        }
        for (item, among) in outliers {
            self.items[item].outlier_among = Some(among);
        }
    }

    /// The items that a resource is a member of. It is reviewed once they all are.
    pub fn items_of(&self, resource: usize) -> &[usize] {
        &self.items_of[resource]
    }

    /// Each resource with each of its items that is in `scope`.
    pub fn parts(&self, resources: &[usize], scope: Scope) -> impl Iterator<Item = (usize, usize)> {
        let of_resource =
            |&resource: &usize| self.items_of[resource].iter().map(move |&item| (resource, item));
        let all = resources.iter().flat_map(of_resource);
        all.filter(move |(_, item)| scope == Scope::Whole || scope == Scope::Item(*item))
    }

    /// The item, where `scope` is that of some shared edits.
    pub fn shared_edits(&self, scope: Scope) -> Option<&Item> {
        let Scope::Item(item) = scope else { return None };
        Some(&self.items[item]).filter(|item| item.topic == Topic::SharedEdits)
    }

    /// `None` for a resource that makes only shared edits.
    pub fn own_item(&self, resource: usize) -> Option<&Item> {
        let mut items = self.items_of[resource].iter().map(|&item| &self.items[item]);
        items.find(|item| item.topic == Topic::Resources)
    }

    /// Noise is in the resource's own row, or else in its first.
    pub(super) fn item_of_change(&self, resource: usize, group: usize, change: usize) -> usize {
        let home = || self.own_item(resource).map_or(self.items_of[resource][0], |own| own.index);
        self.shared[group].get(&change).copied().unwrap_or_else(home)
    }

    /// How the instances that are created, destroyed or read with this one differ.
    pub fn variation_of(&self, resource: usize) -> Option<&Variation> {
        Some(&self.variations[self.variation_of[resource]?])
    }

    pub fn spread(&self, item: &Item) -> &Spread {
        &self.spreads[item.index]
    }

    /// The members of an item, in the sets that one detail can stand for.
    pub fn details(&self, resources: &[Resource], members: &[usize]) -> Vec<Vec<usize>> {
        let key = |member: usize| self.variation_of[member].ok_or(resources[member].group);
        partition(members.iter().copied(), key)
    }
}

/// A read is no consequence to count, and a rebuilt document shows what its data source brings.
fn read_under(resource: &Resource) -> Option<usize> {
    resource
        .origin()
        .filter(|_| resource.entry.action != Action::Read && resource.rebuilt.is_empty())
}
