//! The keys of a map. A plan has many objects and few kinds of them, so maps share their keys.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::Text;

/// Maps whose keys are their own, such as tags, must not pile up.
const MAX_REMEMBERED: usize = 4096;
/// Among more keys than these, a binary search is quicker than a scan.
const MAX_SCANNED: usize = 128;

/// Sorted and distinct.
#[derive(Clone, Debug)]
pub struct Keys(Rc<Shared>);

#[derive(Debug)]
struct Shared {
    names: Box<[Text]>,
    /// Of each name. Most differ in it, so a search compares few of them.
    digests: Box<[u8]>,
    hash: u64,
}

impl Keys {
    pub(super) fn new(names: Vec<Text>) -> Self {
        thread_local!(static KNOWN: RefCell<HashMap<u64, Keys>> = RefCell::default());
        let hash = FixedState::default().hash_one(&names);
        KNOWN.with_borrow_mut(|known| {
            if let Some(same) = known.get(&hash).filter(|keys| ***keys == *names) {
                return same.clone();
            }
            let digests = names.iter().map(|name| digest(name)).collect();
            let keys = Self(Rc::new(Shared { names: names.into(), digests, hash }));
            if known.len() == MAX_REMEMBERED {
                known.clear();
            }
            known.insert(hash, keys.clone());
            keys
        })
    }

    pub(super) fn position(&self, key: &str) -> Option<usize> {
        if self.len() > MAX_SCANNED {
            return self.binary_search_by(|known| known.as_str().cmp(key)).ok();
        }
        let wanted = digest(key);
        let mut digests = self.0.digests.iter().enumerate();
        digests.position(|(index, digest)| *digest == wanted && self[index] == key)
    }
}

fn digest(name: &str) -> u8 {
    let (first, last) = (name.bytes().next().unwrap_or(0), name.bytes().next_back().unwrap_or(0));
    (name.len() as u8).wrapping_mul(37) ^ first ^ last.rotate_left(4)
}

impl Default for Keys {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Deref for Keys {
    type Target = [Text];

    fn deref(&self) -> &[Text] {
        &self.0.names
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && **self == **other
    }
}

impl Eq for Keys {}

impl Hash for Keys {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// Remembers something about each key, for all the maps that have the same keys.
pub struct PerKey<T>(RefCell<HashMap<Keys, Rc<[T]>>>);

impl<T> Default for PerKey<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> PerKey<T> {
    /// In the order of the keys.
    pub fn get_or(&self, keys: &Keys, work_out: impl Fn(&str) -> T) -> Rc<[T]> {
        if let Some(known) = self.0.borrow().get(keys) {
            return known.clone();
        }
        let answers: Rc<[T]> = keys.iter().map(|key| work_out(key)).collect();
        let mut known = self.0.borrow_mut();
        if known.len() == MAX_REMEMBERED {
            known.clear();
        }
        known.insert(keys.clone(), answers.clone());
        answers
    }
}
