//! Finds a few words in any case. Each step of an automaton waits for the one before, so a long
//! text is searched in several parts at once, which is three times as fast.

use std::ops::Range;

use aho_corasick::Anchored;
use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::dfa::DFA;

const LANES: usize = 4;
const MIN_LANE: usize = 128;

/// Where a word is, and its position in the list of words.
type Found = (Range<usize>, usize);

pub struct Search {
    automaton: DFA,
    start: StateID,
}

impl Search {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut builder = DFA::builder();
        builder.ascii_case_insensitive(true).prefilter(false);
        let automaton = builder.build(words).expect("the words are few");
        let start = automaton.start_state(Anchored::No).expect("it is built unanchored");
        Self { automaton, start }
    }

    /// In the order of their ends. They may overlap.
    pub fn find_all(&self, text: &str) -> Vec<Found> {
        if text.len() < LANES * MIN_LANE.max(self.automaton.max_pattern_len()) {
            self.in_lanes::<1>(text.as_bytes())
        } else {
            self.in_lanes::<LANES>(text.as_bytes())
        }
    }

    /// Each lane after the first starts early, so that it sees the whole of a word that ends in it.
    fn in_lanes<const N: usize>(&self, text: &[u8]) -> Vec<Found> {
        let early = if N > 1 { self.automaton.max_pattern_len() } else { 0 };
        let length = (text.len() + (N - 1) * early).div_ceil(N);
        let starts: [usize; N] =
            std::array::from_fn(|lane| (lane * (length - early)).min(text.len() - length));
        let lanes = starts.map(|start| &text[start..start + length]);
        let (mut states, mut found) = ([self.start; N], Vec::new());
        for offset in 0..length {
            for (lane, bytes) in lanes.iter().enumerate() {
                states[lane] = self.automaton.next_state(Anchored::No, states[lane], bytes[offset]);
                if self.automaton.is_special(states[lane]) {
                    let end = starts[lane] + offset + 1;
                    if lane == 0 || end > starts[lane - 1] + length {
                        self.add_words(states[lane], end, &mut found);
                    }
                }
            }
        }
        found.sort_by_key(|(span, _)| span.end);
        found
    }

    #[cold]
    fn add_words(&self, state: StateID, end: usize, found: &mut Vec<Found>) {
        if !self.automaton.is_match(state) {
            return;
        }
        for index in 0..self.automaton.match_len(state) {
            let word = self.automaton.match_pattern(state, index);
            found.push((end - self.automaton.pattern_len(word)..end, word.as_usize()));
        }
    }
}

#[cfg(test)]
mod tests {
    use aho_corasick::AhoCorasick;

    use super::Search;

    #[test]
    fn lanes_find_what_one_pass_does() {
        let words = ["a", "ab", "bab", "abcabc", "cc"];
        let one_pass = AhoCorasick::builder().ascii_case_insensitive(true).build(words).unwrap();
        let (search, mut random) = (Search::new(words.into_iter()), fastrand::Rng::with_seed(1));
        for length in (0..40).chain(500..800) {
            let text: String = (0..length).map(|_| ['a', 'B', 'c'][random.usize(..3)]).collect();
            let expected = one_pass.find_overlapping_iter(&text);
            let expected = expected.map(|found| (found.range(), found.pattern().as_usize()));
            assert_eq!(search.find_all(&text), Vec::from_iter(expected), "{text}");
        }
    }
}
