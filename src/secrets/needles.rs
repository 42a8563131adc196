//! Finds any of very many short texts. An automaton would too, but for a hundred thousand of them
//! it takes seconds to build.

use foldhash::{HashMap, HashMapExt};

/// The most bytes that a needle may have.
const MAX_LENGTH: usize = size_of::<u128>();

pub struct Needles {
    /// The positions in the list that they were given in, by their bytes.
    by_bytes: HashMap<u128, Vec<usize>>,
    /// For each two bytes, a bit for each length of the needles that start with them.
    lengths: Vec<u16>,
}

impl Needles {
    /// One of under two bytes is never found, and a longer one than [`MAX_LENGTH`] by its start.
    pub fn new<'a>(needles: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let mut by_bytes: HashMap<_, Vec<_>> = HashMap::with_capacity(needles.len());
        let mut lengths = vec![0; 1 << 16];
        for (position, needle) in needles.enumerate() {
            let bytes = &needle.as_bytes()[..needle.len().min(MAX_LENGTH)];
            if let Some(start) = bytes.first_chunk() {
                lengths[usize::from(u16::from_le_bytes(*start))] |= 1 << (bytes.len() - 1);
                by_bytes.entry(packed(bytes)).or_default().push(position);
            }
        }
        Self { by_bytes, lengths }
    }

    /// Each needle in `text`, with where it starts. They may overlap.
    pub fn find(&self, text: &str) -> Vec<(usize, usize)> {
        let text = text.as_bytes();
        let mut found = Vec::new();
        for (start, pair) in text.windows(2).enumerate() {
            let mut lengths = self.lengths[usize::from(u16::from_le_bytes([pair[0], pair[1]]))];
            while lengths != 0 {
                let length = lengths.trailing_zeros() as usize + 1;
                lengths &= lengths - 1;
                let Some(window) = text.get(start..start + length) else { break };
                let needles = self.by_bytes.get(&packed(window)).into_iter().flatten();
                found.extend(needles.map(|&needle| (needle, start)));
            }
        }
        found
    }
}

/// No byte of UTF-8 is 0xFF, so needles of different lengths stay apart.
fn packed(bytes: &[u8]) -> u128 {
    let mut padded = [0xFF; MAX_LENGTH];
    padded[..bytes.len()].copy_from_slice(bytes);
    u128::from_le_bytes(padded)
}

#[cfg(test)]
mod tests {
    use super::Needles;

    #[test]
    fn finds_what_trying_each_needle_at_each_byte_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = |lengths| -> String {
            (0..random.usize(lengths)).map(|_| ['a', 'é', '\0'][random.usize(..3)]).collect()
        };
        for _ in 0..300 {
            let needles: Vec<String> = (0..8).map(|_| word(2..9)).collect();
            let text = word(0..60);
            let mut expected = Vec::new();
            for (position, needle) in needles.iter().enumerate() {
                let is_at =
                    |start: &usize| text.as_bytes()[*start..].starts_with(needle.as_bytes());
                expected.extend((0..text.len()).filter(is_at).map(|start| (position, start)));
            }
            let mut found = Needles::new(needles.iter().map(String::as_str)).find(&text);
            found.sort_unstable();
            assert_eq!(found, expected);
        }
    }
}
