//! Groups the resources that share their fixes: instances of one block that have the same diff.
//! What their fixes need is worked out once for all of them.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use foldhash::HashMap;

use super::Fix;
use super::moves::Moves;
use crate::plan::{Address, Block, Engine, Entry};
use crate::review::{Resource, Review, Unit, group};
use crate::source::Location;
use crate::source::edit::{EditDestination, Obstacle};
use crate::value::{Counterparts, Path, Side, Step, Text, Value};

/// A fix names each of its resources. Past this many, they get several fixes.
pub const MAX_NAMED: usize = 100;

/// Every [`FixGroup`] of a review. A group's fixes are built when they are first asked for.
#[derive(Default)]
pub struct FixGroups {
    /// For each resource, an index into `groups`.
    of_resource: Vec<usize>,
    groups: Vec<LazyFixes>,
    blocks: Vec<BlockInGroup>,
    units: Vec<OfUnit>,
}

/// One group's place in its block, and its fixes once they are built.
struct LazyFixes {
    block: usize,
    /// A range of the block's members.
    members: Range<usize>,
    fixes: OnceCell<Vec<Fix>>,
}

/// The instances of one block that have the same diff, whatever their modules' keys.
struct BlockInGroup {
    members: Vec<usize>,
    restoring: OnceCell<Vec<Fix>>,
}

/// What the groups of one unit share, each worked out when first needed.
#[derive(Default)]
struct OfUnit {
    moves: OnceCell<Moves>,
    /// Indexes into the review's drift, by address.
    drift: OnceCell<HashMap<Text, usize>>,
    /// How many instances each block of the source has, in every call of its module.
    instances: OnceCell<HashMap<Location, usize>>,
}

impl FixGroups {
    pub(in crate::review) fn of(review: &Review) -> Self {
        let mut all = Self { of_resource: vec![0; review.resources.len()], ..Self::default() };
        all.units.resize_with(review.units.len(), OfUnit::default);
        for members in review.groups.iter().flat_map(|group| by_block(review, group)) {
            for (chunk, named) in members.chunks(MAX_NAMED).enumerate() {
                for &member in named {
                    all.of_resource[member] = all.groups.len();
                }
                let members = chunk * MAX_NAMED..chunk * MAX_NAMED + named.len();
                all.groups.push(LazyFixes {
                    block: all.blocks.len(),
                    members,
                    fixes: OnceCell::new(),
                });
            }
            all.blocks.push(BlockInGroup { members, restoring: OnceCell::new() });
        }
        all
    }

    pub(super) fn fixes_of<'a>(
        &'a self,
        review: &'a Review,
        resource: usize,
        build: impl FnOnce(&FixGroup<'a>) -> Vec<Fix>,
    ) -> &'a [Fix] {
        let LazyFixes { block, members, fixes } = &self.groups[self.of_resource[resource]];
        let block = &self.blocks[*block];
        fixes.get_or_init(|| build(&FixGroup::new(review, block, &block.members[members.clone()])))
    }

    /// The resources that have the very same fixes as this one.
    pub(super) fn members_of(&self, resource: usize) -> &[usize] {
        let LazyFixes { block, members, .. } = &self.groups[self.of_resource[resource]];
        &self.blocks[*block].members[members.clone()]
    }

    pub(super) fn moves(&self, review: &Review, unit: usize) -> &Moves {
        self.units[unit].moves.get_or_init(|| Moves::of(review, &review.units[unit]))
    }
}

/// One fix covers all the renames of a group, since its `moved` blocks go in one place.
fn by_block(review: &Review, group: &[usize]) -> Vec<Vec<usize>> {
    let resource = |member: usize| &review.resources[member];
    let is_of_first_block = |&member: &usize| {
        let (first, other) = (resource(group[0]), resource(member));
        first.unit == other.unit && first.entry.address.is_same_block(&other.entry.address)
    };
    if group.iter().all(is_of_first_block) {
        return vec![group.to_vec()];
    }
    group::partition(group.iter().copied(), |member| {
        let Resource { unit, entry, rename, .. } = resource(member);
        let is_renamed = rename.as_ref().is_some_and(|rename| rename.is_paired());
        (unit, (!is_renamed).then(|| group::block(&entry.address)))
    })
}

/// The resources that one fix is for: instances of one block with the same diff.
pub(super) struct FixGroup<'a> {
    pub review: &'a Review,
    pub unit: &'a Unit,
    /// The first member. The others differ from it only in their values.
    pub first: &'a Resource,
    /// The members, as indexes into the review's resources.
    pub indexes: &'a [usize],
    block: &'a BlockInGroup,
    counterparts: Counterparts,
    /// The last answer of [`Self::state_has_planned`], since each change in a list asks about it all.
    last_in_state: RefCell<Option<(*const Resource, Path, bool)>>,
}

impl<'a> FixGroup<'a> {
    fn new(review: &'a Review, block: &'a BlockInGroup, indexes: &'a [usize]) -> Self {
        let first = &review.resources[indexes[0]];
        let unit = &review.units[first.unit];
        Self {
            review,
            unit,
            first,
            indexes,
            block,
            counterparts: Counterparts::default(),
            last_in_state: RefCell::default(),
        }
    }

    fn of_unit(&self) -> &'a OfUnit {
        &self.review.fix_groups.units[self.first.unit]
    }

    pub fn members(&self) -> impl Iterator<Item = &'a Resource> + use<'a> {
        let resources = &self.review.resources;
        self.indexes.iter().map(|&member| &resources[member])
    }

    /// The fixes that put old values back. They are built once for the whole block, even if that is
    /// split into several groups, since an edit reaches every instance.
    pub fn restoring(&self, build: impl FnOnce(&Self) -> Vec<Fix>) -> &'a [Fix] {
        let whole = || build(&Self::new(self.review, self.block, &self.block.members));
        self.block.restoring.get_or_init(whole)
    }

    /// The instances of the first's block and module that the plan acts on, in whatever group.
    pub fn acting_siblings(&self) -> Range<usize> {
        let (before, after) = self.review.resources.split_at(self.indexes[0]);
        let own = &self.first.entry.address;
        let is_sibling = |other: &&Resource| {
            let address = &other.entry.address;
            other.unit == self.first.unit
                && address.module == own.module
                && address.is_same_block(own)
        };
        let earlier = before.iter().rev().take(MAX_NAMED).take_while(is_sibling).count();
        let later = after.iter().take(MAX_NAMED + 1).take_while(is_sibling).count();
        before.len() - earlier..before.len() + later
    }

    pub fn block(&self) -> Option<&'a Block> {
        self.review.block(self.first)
    }

    pub fn destination(&self) -> Result<EditDestination, Obstacle> {
        self.unit.sources.resource_destination(&self.first.entry.address, &self.first.entry.after)
    }

    pub fn moves(&self) -> &'a Moves {
        self.review.fix_groups.moves(self.review, self.first.unit)
    }

    /// A member's drift: from its stored state to its live object.
    pub fn drift(&self, member: &Resource) -> Option<&'a Entry> {
        let by_address = self.of_unit().drift.get_or_init(|| {
            let own =
                self.review.drift.iter().enumerate().filter(|(_, drift)| drift.unit == member.unit);
            own.map(|(index, drift)| (drift.entry.address.text().clone(), index)).collect()
        });
        Some(&self.review.drift[*by_address.get(member.entry.address.as_str())?].entry)
    }

    /// Whether the state held the planned value at `place` before the member drifted.
    pub fn state_has_planned(&self, member: &Resource, place: &[Step]) -> bool {
        let Some(drift) = self.drift(member) else { return false };
        if drift.before.is_shallowly_equal(&member.entry.after) {
            return true;
        }
        let mut last = self.last_in_state.borrow_mut();
        if let Some((asked, path, answer)) = &*last
            && std::ptr::eq(*asked, member)
            && **path == *place
        {
            return *answer;
        }
        let at_place =
            |object: &Value| self.counterparts.find(object, place, Side::After).unwrap_or_default();
        let (stored, planned) = (at_place(&drift.before), at_place(&member.entry.after));
        let answer = stored == planned || stored.is_empty() && planned.is_empty();
        *last = Some((member, place.into(), answer));
        answer
    }

    /// How many instances beside the members an edit to their block would reach.
    pub fn other_instances(&self) -> usize {
        let (sources, entry) = (&self.unit.sources, &self.first.entry);
        let in_source = sources.locate(&entry.address, None).map(|block| {
            let counts = self.of_unit().instances.get_or_init(|| self.count_instances());
            counts.get(&block).copied().unwrap_or(0)
        });
        in_source.or(entry.instances).unwrap_or(0).saturating_sub(self.indexes.len())
    }

    fn count_instances(&self) -> HashMap<Location, usize> {
        let acting = self.review.resources[self.unit.resources.clone()].iter();
        let staying = acting.filter(|resource| !resource.entry.after.is_null());
        let unchanged = self.unit.plan.unchanged.addresses.iter();
        let locate = |address: &Address| self.unit.sources.locate(address, None);
        let blocks = (staying.map(|resource| locate(&resource.entry.address)))
            .chain(unchanged.map(|address| locate(&Address::parse(address)?)));
        let mut counts = HashMap::default();
        for block in blocks.flatten() {
            *counts.entry(block).or_default() += 1;
        }
        counts
    }

    pub fn program(&self) -> &'static str {
        self.unit.plan.engine.unwrap_or(Engine::Terraform).program()
    }
}
