//! The values in which instances of one block differ, and the few instances that stand out.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::template::{Spellings, Template};
use crate::diff::{Change, Diff, Edit, Respelling};
use crate::review::group::partition;
use crate::value::{Element, Path, Side, Step, Value};

/// More rows than this for the odd ones would be a list to scroll again.
const MAX_ODD_ROWS: usize = 5;

pub struct Instance {
    pub object: Value,
    pub spellings: Spellings,
}

pub struct Variation {
    /// Indexes into the review's resources, in their order.
    pub members: Vec<usize>,
    /// Those with odd values first. None merely follows the key.
    pub columns: Vec<Column>,
    /// The places whose values are made from each instance's key.
    pub keyed: Vec<Path>,
    /// Lists of blocks and documents that differ in their order or layout too.
    pub rearranged: Vec<Path>,
    /// For each odd member, a number that those with the same odd values share.
    oddities: HashMap<usize, usize>,
}

/// The values of one place.
pub struct Column {
    pub path: Path,
    /// That of the first member. Null where it has none.
    first: Value,
    /// Those that differ from it, by member.
    others: BTreeMap<usize, Value>,
    /// The members that break a rule which most of the others keep.
    odd: Vec<usize>,
}

impl Column {
    pub fn value_of(&self, member: usize) -> &Value {
        self.others.get(&member).unwrap_or(&self.first)
    }

    pub fn is_odd_in(&self, member: usize) -> bool {
        self.odd.binary_search(&member).is_ok()
    }

    /// The value that some members have in common.
    pub fn common_to(&self, mut members: impl Iterator<Item = usize>) -> Option<&Value> {
        let value = self.value_of(members.next()?);
        members.all(|member| self.value_of(member) == value).then_some(value)
    }

    /// Those of `members`, which are in order, whose value is not that of the first instance.
    /// It walks the shorter list: each of many instances may have a column of its own.
    pub fn exceptions_among(&self, members: &[usize]) -> Vec<usize> {
        if members.len() < self.others.len() {
            members.iter().copied().filter(|member| self.others.contains_key(member)).collect()
        } else {
            self.others.keys().copied().filter(|key| members.binary_search(key).is_ok()).collect()
        }
    }

    pub fn varies_among(&self, members: &[usize]) -> bool {
        let exceptions = self.exceptions_among(members);
        match exceptions.len() {
            0 => false,
            count => count < members.len() || self.common_to(exceptions.into_iter()).is_none(),
        }
    }

    /// The value of every member that is no exception.
    pub fn baseline(&self) -> &Value {
        &self.first
    }

    /// The members that do not have the value that most have.
    fn minority(&self, members: &[usize]) -> Option<Vec<usize>> {
        if 2 * self.others.len() < members.len() {
            return Some(self.others.keys().copied().collect());
        }
        let same = partition(self.others.keys().copied(), |member| self.value_of(member));
        let most = same.into_iter().find(|same| 2 * same.len() > members.len())?;
        Some(members.iter().copied().filter(|member| most.binary_search(member).is_err()).collect())
    }

    /// The members whose value is not made from their key as most are.
    fn unkeyed(&self, members: &[usize], instances: &[Instance]) -> Option<Vec<usize>> {
        let text =
            |at: usize| Some((self.value_of(members[at]).as_str()?, &instances[at].spellings));
        let last = members.len() - 1;
        // Either end may be the odd one.
        let samples = [(0, last), (0, 1), (1, last), (last - 1, last)].into_iter();
        let differing =
            samples.filter(|(a, b)| self.value_of(members[*a]) != self.value_of(members[*b]));
        let templates = differing.filter_map(|(a, b)| Template::of(text(a)?, text(b)?));
        let misfits = |template: Template| -> Vec<usize> {
            let fits =
                |at: &usize| text(*at).is_some_and(|(text, keys)| template.gives(text, keys));
            (0..members.len()).filter(|at| !fits(at)).map(|at| members[at]).collect()
        };
        templates.map(misfits).min_by_key(Vec::len)
    }
}

impl Variation {
    /// There are at least two members, and one instance for each.
    pub fn of(members: Vec<usize>, instances: &[Instance]) -> Self {
        let (all, rearranged) = columns(&members, instances);
        let (mut columns, mut keyed) = (Vec::new(), Vec::new());
        for mut column in all {
            // Other values may follow the id, so it is itself always shown.
            let is_id = column.path.len() == 1 && column.path.attribute() == "id";
            let unkeyed = column.unkeyed(&members, instances).filter(|_| !is_id);
            if unkeyed.as_ref().is_some_and(Vec::is_empty) {
                keyed.push(column.path);
                continue;
            }
            let odd = column.minority(&members).into_iter().chain(unkeyed).min_by_key(Vec::len);
            column.odd = odd.filter(|odd| is_few(odd.len(), &members)).unwrap_or_default();
            columns.push(column);
        }
        columns.sort_by_key(|column| (column.odd.is_empty(), column.odd.len()));
        let mut variation =
            Self { members, columns, keyed, rearranged, oddities: HashMap::default() };
        variation.choose_odd_ones();
        variation
    }

    /// The rarest values first, for as long as the odd ones stay few.
    fn choose_odd_ones(&mut self) {
        for column in self.columns.iter_mut().filter(|column| !column.odd.is_empty()) {
            let newcomers = column.odd.iter().filter(|member| !self.oddities.contains_key(member));
            let count = self.oddities.len() + newcomers.count();
            let mut refined = self.oddities.clone();
            let key = |member: usize| (self.oddities.get(&member), column.value_of(member));
            for alike in partition(column.odd.iter().copied(), key) {
                let unused = refined.values().max().map_or(0, |last| last + 1);
                refined.extend(alike.into_iter().map(|member| (member, unused)));
            }
            let rows: HashSet<&usize> = refined.values().collect();
            if is_few(count, &self.members) && rows.len() <= MAX_ODD_ROWS {
                self.oddities = refined;
            } else {
                column.odd.clear();
            }
        }
    }

    pub(super) fn oddity_of(&self, member: usize) -> Option<usize> {
        self.oddities.get(&member).copied()
    }

    /// The members that are not among `some`, which are in order too.
    pub fn all_but<'a>(&'a self, some: &'a [usize]) -> impl Iterator<Item = usize> + Clone + 'a {
        self.members.iter().copied().filter(|member| some.binary_search(member).is_err())
    }
}

fn is_few(count: usize, members: &[usize]) -> bool {
    3 * count <= members.len()
}

/// Each instance is compared with the first, so that the elements of their lists are paired.
fn columns(members: &[usize], instances: &[Instance]) -> (Vec<Column>, Vec<Path>) {
    let first = &instances[0].object;
    let (mut differences, mut rearranged) = (Vec::new(), Vec::new());
    for (at, instance) in instances.iter().enumerate().skip(1) {
        for Change { path, edit } in differences_from(first, &instance.object) {
            match edit {
                Edit::Reordered(list) if list.after.is_blocks() && !list.is_permutation() => {
                    rearranged.push(in_first(&path));
                }
                Edit::Respelled(Respelling::Layout | Respelling::KeyOrder, ..) => {
                    rearranged.push(in_first(&path));
                }
                _ => differences.push((at, in_first(&path), path)),
            }
        }
    }
    let mut seen = HashSet::default();
    rearranged.retain(|path| seen.insert(path.clone()));

    // A place that one instance lacks, or has in another form, takes in the places below it.
    let places: HashSet<&[Step]> = differences.iter().map(|(_, place, _)| &place[..]).collect();
    let (mut columns, mut positions) = (Vec::<Column>::new(), HashMap::default());
    for (at, place, path) in &differences {
        let outermost = (1..place.len()).find(|&length| places.contains(&place[..length]));
        let length = outermost.unwrap_or(place.len());
        let value =
            |object: &Value, side| object.at(&path[..length], side).cloned().unwrap_or_default();
        let position = *positions.entry(&place[..length]).or_insert(columns.len());
        if position == columns.len() {
            let (path, first) = (path.prefix(length), value(first, Side::Before));
            columns.push(Column { path, first, others: BTreeMap::new(), odd: Vec::new() });
        }
        let own = value(&instances[*at].object, Side::After);
        if own != columns[position].first {
            columns[position].others.insert(members[*at], own);
        }
    }
    columns.retain(|column| !column.others.is_empty());
    (columns, rearranged)
}

/// Instances have their blocks in the same places, even those that have little else in common.
fn differences_from(first: &Value, other: &Value) -> Vec<Change> {
    let changes = Diff::between(first, other).changes;
    let slot = |Change { path, .. }: &Change| match path.split_last()? {
        (Step::Element(element), list) => Some((Path::from(list), element.index())),
        (Step::Key(_), _) => None,
    };
    let of_kind = |is_kind: fn(&Edit) -> bool| -> HashMap<(Path, usize), &Edit> {
        let chosen = changes.iter().filter(|change| is_kind(&change.edit));
        chosen.filter_map(|change| Some((slot(change)?, &change.edit))).collect()
    };
    let added = of_kind(|edit| matches!(edit, Edit::Added(_)));
    let removed = of_kind(|edit| matches!(edit, Edit::Removed(_)));
    let mut paired = Vec::new();
    for change in &changes {
        let slot =
            slot(change).filter(|slot| added.contains_key(slot) && removed.contains_key(slot));
        match (&change.edit, slot) {
            (Edit::Added(_), Some(_)) => {}
            (Edit::Removed(old), Some(slot)) => {
                let place = slot.0.join(Step::index(slot.1));
                let inside = Diff::between(old, added[&slot].after().unwrap_or(&Value::Null));
                paired.extend(inside.changes.into_iter().map(|change| change.below(&place)));
            }
            _ => paired.push(change.clone()),
        }
    }
    paired
}

/// The path by the first instance's indexes, which is the same from every other one.
fn in_first(path: &Path) -> Path {
    let step = |step: &Step| match step {
        Step::Element(Element { before: Some(index), .. }) => Step::index(*index),
        Step::Element(added) => Step::Element(Element { identity: None, ..added.clone() }),
        Step::Key(_) => step.clone(),
    };
    path.iter().map(step).collect()
}
