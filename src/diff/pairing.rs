//! Decides which old element of a list or set is which new one.
//!
//! Pairing decides only how a diff reads. Whatever stays unpaired is removed and added.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::net::Ipv6Addr;
use std::rc::Rc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use crate::names::IDENTITY_KEYS;
use crate::value::{Map, Text, Value};

/// In lists this short, comparing every two elements is quicker than hashing them.
const MAX_SCANNED: usize = 12;

/// Leaf comparisons left for one diff. It is a count, so that no result depends on the clock.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(4_000_000)
    }
}

pub struct Pairing<'a> {
    old: &'a [Value],
    new: &'a [Value],
    to_new: Vec<Option<usize>>,
    to_old: Vec<Option<usize>>,
    identity_key: Option<&'static str>,
    pub gave_up: bool,
}

impl<'a> Pairing<'a> {
    pub fn of(old: &'a [Value], new: &'a [Value], budget: &mut Budget) -> Self {
        let (to_new, to_old) = (vec![None; old.len()], vec![None; new.len()]);
        let mut pairing = Self { old, new, to_new, to_old, identity_key: None, gave_up: false };
        pairing.pair_common_ends();
        let has_blocks = old.iter().chain(new).any(|item| item.as_map().is_some());
        if has_blocks && (pairing.to_new.contains(&None) || pairing.to_old.contains(&None)) {
            pairing.identity_key = IDENTITY_KEYS
                .into_iter()
                .find(|key| is_identified_by(old, key) && is_identified_by(new, key));
        }
        if old.len() == 1 && new.len() == 1 {
            pairing.join(0, 0);
        }
        pairing.pair_by(Some);
        if let Some(key) = pairing.identity_key {
            pairing.pair_by(|item| item.as_map().filter(|map| may_move(map))?.get(key));
        }
        pairing.pair_by(|item| item.as_map()?.elided());
        pairing.pair_by(|item| item.as_scalar().map(plainest_spelling));
        pairing.pair_similar(budget);
        pairing.pair_in_place();
        pairing
    }

    /// The old and new index of each pair, in the new order.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        self.to_old.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new))).collect()
    }

    /// Every element once: the removed ones, then the new list in its order.
    pub fn slots(&self) -> impl Iterator<Item = (Option<usize>, Option<usize>)> {
        let removed = unpaired(&self.to_new).map(|old| (Some(old), None));
        removed.chain(self.to_old.iter().enumerate().map(|(new, old)| (*old, Some(new))))
    }

    /// What to call an element, where both sides agree on it.
    pub fn identity(&self, old: Option<&Value>, new: Option<&Value>) -> Option<Rc<(Text, Text)>> {
        let key = self.identity_key?;
        let name = new.or(old)?.get(key)?;
        let agrees = old.is_none_or(|old| old.get(key) == Some(name));
        let is_sole_block = self.old.len() <= 1 && self.new.len() <= 1;
        (agrees && !is_sole_block).then_some(Rc::new((key.into(), name.as_scalar()?.into())))
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.to_new[old], self.to_old[new]) = (Some(new), Some(old));
    }

    /// Comes first, so that repeated elements that stayed in place do not seem to move.
    fn pair_common_ends(&mut self) {
        let (old, new) = (self.old, self.new);
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = tails.take_while(|(a, b)| a == b).count();
        for index in 0..head {
            self.join(index, index);
        }
        for back in 1..=tail {
            self.join(old.len() - back, new.len() - back);
        }
    }

    /// Pairs elements with equal keys, as a multiset.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&'a Value) -> Option<K>) {
        if !self.has_leftovers() {
            return;
        }
        let (old, new) = (self.old, self.new);
        if old.len().max(new.len()) <= MAX_SCANNED {
            let olds: Vec<_> = old
                .iter()
                .zip(&self.to_new)
                .map(|(item, to)| to.is_none().then(|| key(item))?)
                .collect();
            for (index, item) in new.iter().enumerate() {
                let wanted = self.to_old[index].is_none().then(|| key(item)).flatten();
                let is_match = |from: &usize| wanted.is_some() && olds[*from] == wanted;
                let found = unpaired(&self.to_new).find(is_match);
                if let Some(from) = found {
                    self.join(from, index);
                }
            }
            return;
        }
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::default();
        for index in unpaired(&self.to_new) {
            if let Some(key) = key(&old[index]) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        for index in unpaired(&self.to_old).collect::<Vec<_>>() {
            if let Some(from) = key(&new[index]).and_then(|key| waiting.get_mut(&key)?.pop_front())
            {
                self.join(from, index);
            }
        }
    }

    /// Pairs blocks that share over half of their leaves, the closest first.
    fn pair_similar(&mut self, budget: &mut Budget) {
        if !self.has_leftovers() {
            return;
        }
        let blocks = |items: &[Value], partners: &[Option<usize>]| -> Vec<(usize, HashSet<u64>)> {
            let blocks = unpaired(partners).filter(|&index| items[index].opened().is_container());
            blocks.map(|index| (index, leaves(&items[index]))).collect()
        };
        let (olds, news) = (blocks(self.old, &self.to_new), blocks(self.new, &self.to_old));
        let size: usize = olds.iter().map(|(_, leaves)| leaves.len() + 1).sum();
        let Some(left) = budget.0.checked_sub(size.saturating_mul(news.len())) else {
            self.gave_up = true;
            return;
        };
        budget.0 = left;
        let mut candidates = Vec::new();
        for (old, old_leaves) in &olds {
            for (new, new_leaves) in &news {
                let shared = old_leaves.intersection(new_leaves).count();
                let fewest = old_leaves.len().min(new_leaves.len());
                let differing = old_leaves.len() + new_leaves.len() - 2 * shared;
                if 2 * shared > fewest || old == new && 2 * shared == fewest {
                    candidates.push((differing, Reverse(shared), old.abs_diff(*new), *old, *new));
                }
            }
        }
        candidates.sort_unstable();
        for (.., old, new) in candidates {
            if self.to_new[old].is_none() && self.to_old[new].is_none() {
                self.join(old, new);
            }
        }
    }

    /// Pairs a leftover scalar with the one that follows the same neighbour in the other list.
    fn pair_in_place(&mut self) {
        if !self.has_leftovers() {
            return;
        }
        for new in unpaired(&self.to_old).collect::<Vec<_>>() {
            let old = match new.checked_sub(1) {
                None => Some(0),
                Some(previous) => self.to_old[previous].map(|old| old + 1),
            };
            if let Some(old) = old.filter(|&old| self.to_new.get(old) == Some(&None))
                && !self.old[old].is_container()
                && !self.new[new].is_container()
            {
                self.join(old, new);
            }
        }
    }

    fn has_leftovers(&self) -> bool {
        self.to_new.contains(&None) && self.to_old.contains(&None)
    }
}

fn unpaired(partners: &[Option<usize>]) -> impl Iterator<Item = usize> {
    partners.iter().enumerate().filter(|(_, partner)| partner.is_none()).map(|(index, _)| index)
}

/// A set is printed sorted, so another spelling can put an element in another place.
fn plainest_spelling(text: &str) -> String {
    let (address, length) = text.split_at(text.find('/').unwrap_or(text.len()));
    match address.parse::<Ipv6Addr>() {
        Ok(address) => format!("{address}{length}"),
        Err(_) => text.trim_end_matches('.').to_lowercase(),
    }
}

fn is_identified_by(items: &[Value], key: &str) -> bool {
    let mut seen = HashSet::default();
    items.iter().filter(|item| !matches!(item, Value::Elided(_))).all(|item| {
        let name = item.as_map().and_then(|map| map.get(key));
        name.is_some_and(|name| !name.is_empty() && !name.is_unknown() && seen.insert(name))
    })
}

/// What a text plan hides stays at its position. So a block with hidden parts is followed to
/// another position only where its name and its value are both seen to go there.
fn may_move(block: &Map) -> bool {
    block.elided().is_none() || block.as_pair().is_some()
}

/// A hash of each telling leaf with its keys. Indexes are left out, so inner order is ignored.
fn leaves(value: &Value) -> HashSet<u64> {
    fn collect(value: &Value, keys: u64, into: &mut HashSet<u64>) {
        let hasher = FixedState::default();
        match value.opened() {
            Value::Map(map) => {
                for (key, child) in map.iter() {
                    collect(child, hasher.hash_one((keys, key)), into);
                }
            }
            Value::List(items) => {
                for item in items.iter() {
                    collect(item, keys, into);
                }
            }
            leaf if leaf.is_zero() || leaf.is_unknown() => {}
            leaf => _ = into.insert(hasher.hash_one((keys, leaf))),
        }
    }
    let mut hashes = HashSet::default();
    collect(value, 0, &mut hashes);
    hashes
}
