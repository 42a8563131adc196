//! A name or an enum's value as plain words, whatever its case and punctuation.
//!
//! Each test takes a list such as `"multi az, encrypt*"`, where `*` stands for the rest of a word.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use smol_str::{SmolStr, StrExt};

use super::{Memo, words};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    words: Rc<[SmolStr]>,
    starts: Starts,
}

impl Phrase {
    pub fn of(text: &str) -> Self {
        thread_local!(static PHRASES: Memo<Phrase> = Memo::default());
        let split = || words::split(text).map(str::to_ascii_lowercase_smolstr).collect();
        PHRASES.with(|phrases| phrases.get_or(text, split))
    }

    /// Without the provider's prefix, or a version such as `_v2` at the end.
    pub fn of_type(resource_type: &str) -> Self {
        thread_local!(static NOUNS: Memo<Phrase> = Memo::default());
        NOUNS.with(|nouns| nouns.get_or(resource_type, || Self::noun(resource_type)))
    }

    fn noun(resource_type: &str) -> Self {
        let mut words = Self::of(resource_type).words.to_vec();
        let is_version = |word: &mut SmolStr| {
            word.strip_prefix('v').is_some_and(|digits| digits.parse::<u8>().is_ok())
        };
        words.pop_if(is_version);
        // A provider with one resource may name it after itself.
        let prefix_length = usize::from(words.len() > 1);
        words.into_iter().skip(prefix_length).collect()
    }

    pub fn after(self, earlier: &Self) -> Self {
        earlier.words.iter().chain(self.words.iter()).cloned().collect()
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn has(&self, list: &'static str) -> bool {
        self.ask(list, |list| self.tails().any(|tail| list.matches(tail).next().is_some()))
    }

    pub fn ends_in(&self, list: &'static str) -> bool {
        self.ask(list, |list| self.tails().any(|tail| list.has_whole(tail)))
    }

    pub fn is(&self, list: &'static str) -> bool {
        self.ask(list, |list| list.has_whole(&self.words))
    }

    /// Whether each of its words is in `list`.
    pub fn has_only(&self, list: &'static str) -> bool {
        self.words.iter().all(|word| self.is_listed(word, list))
    }

    /// Without each of the single words in `list`.
    pub fn without(&self, list: &'static str) -> Self {
        if !self.has(list) {
            return self.clone();
        }
        self.words.iter().filter(|word| !self.is_listed(word, list)).cloned().collect()
    }

    /// Whether `other` has all of its words, and more.
    pub fn is_less_specific_than(&self, other: &Self) -> bool {
        self.len() < other.len() && self.words.iter().all(|word| other.words.contains(word))
    }

    /// `word` is one of its own.
    fn is_listed(&self, word: &SmolStr, list: &'static str) -> bool {
        self.ask(list, |list| list.has_whole(std::slice::from_ref(word)))
    }

    /// Its words from each one on.
    fn tails(&self) -> impl Iterator<Item = &[SmolStr]> {
        (0..self.len()).map(|start| &self.words[start..])
    }

    fn ask(&self, list: &'static str, question: impl FnOnce(&List) -> bool) -> bool {
        let list = List::of(list);
        list.starts.may_share_one(self.starts) && question(list)
    }
}

impl FromIterator<SmolStr> for Phrase {
    fn from_iter<I: IntoIterator<Item = SmolStr>>(words: I) -> Self {
        let words: Rc<[SmolStr]> = words.into_iter().collect();
        let starts = Starts::of(words.iter().map(SmolStr::as_str));
        Self { words, starts }
    }
}

/// A bit for the first two letters of each of some words. Most tests fail on these alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Starts(u128);

impl Starts {
    fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let bits = |word: &str| match *word.as_bytes() {
            [] | [b'*'] | [_, b'*'] => u128::MAX,
            [only] => 1 << (only % 128),
            [first, second, ..] => 1 << (first.wrapping_mul(27).wrapping_add(second) % 128),
        };
        Self(words.map(bits).fold(0, |all, bits| all | bits))
    }

    fn may_share_one(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

struct List {
    text: &'static str,
    /// The patterns of each entry, sorted by initial.
    entries: Vec<(u8, Vec<&'static str>)>,
    /// Of the first pattern of each.
    starts: Starts,
}

impl List {
    /// Each list is asked about many names, so it is split once and found again by its address.
    #[inline]
    fn of(text: &'static str) -> &'static Self {
        const SLOTS: usize = 1024;
        thread_local!(static RECENT: [Cell<Option<&'static List>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] });
        RECENT.with(|slots| {
            let slot = &slots[text.as_ptr().addr() % SLOTS];
            slot.get().filter(|list| std::ptr::eq(list.text, text)).unwrap_or_else(|| {
                let list = Self::kept(text);
                slot.set(Some(list));
                list
            })
        })
    }

    /// Lists are constants, so few are leaked.
    #[cold]
    fn kept(text: &'static str) -> &'static Self {
        thread_local!(static LISTS: RefCell<HashMap<*const str, &'static List>> = RefCell::default());
        let split = || &*Box::leak(Box::new(Self::split(text)));
        LISTS.with_borrow_mut(|lists| *lists.entry(text).or_insert_with(split))
    }

    fn split(list: &'static str) -> Self {
        let entry = |text: &'static str| Some((text.bytes().next()?, text.split(' ').collect()));
        let mut entries: Vec<(u8, Vec<&str>)> =
            list.split(',').map(str::trim).filter_map(entry).collect();
        entries.sort();
        let starts = Starts::of(entries.iter().map(|(_, patterns)| patterns[0]));
        Self { text: list, entries, starts }
    }

    /// The length of each entry that `words` start with.
    fn matches(&self, words: &[SmolStr]) -> impl Iterator<Item = usize> {
        let initial = words.first().and_then(|word| word.bytes().next()).unwrap_or_default();
        let first = self.entries.partition_point(|(other, _)| *other < initial);
        let candidates =
            self.entries[first..].iter().take_while(move |(other, _)| *other == initial);
        let fits = move |patterns: &&Vec<&str>| {
            patterns.len() <= words.len()
                && patterns.iter().zip(words.iter()).all(|(pattern, word)| is_match(pattern, word))
        };
        candidates.map(|(_, patterns)| patterns).filter(fits).map(Vec::len)
    }

    fn has_whole(&self, words: &[SmolStr]) -> bool {
        self.matches(words).any(|length| length == words.len())
    }
}

fn is_match(pattern: &str, word: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => pattern == word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_whole_words_in_any_style() {
        for name in ["multi_az_enabled", "enableMultiAZ", "MULTI-AZ"] {
            assert!(Phrase::of(name).has("tls, multi az"), "{name}");
        }
        assert!(!Phrase::of("multi_azure").has("multi az"));
        assert!(Phrase::of("storage_encrypted").ends_in("encrypt*"));
        assert!(!Phrase::of("encrypted_storage").ends_in("encrypt*"));
        assert!(Phrase::of_type("acme_network_policy_v1").is("network policy"));
    }
}
