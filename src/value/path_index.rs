//! Finds which of many paths overlap another, without trying each.

use foldhash::HashMap;

use super::{Path, Step, Text};

/// So few paths are quicker to try one by one than to build a tree of.
const MAX_TRIED: usize = 16;

/// Answers as [`Path::overlaps`] would for each path that it was built from.
#[derive(Debug)]
pub struct PathIndex(Paths);

#[derive(Debug)]
enum Paths {
    Few(Vec<Path>),
    Many(Tree),
}

impl PathIndex {
    pub fn overlaps(&self, path: &Path) -> bool {
        match &self.0 {
            Paths::Few(paths) => paths.iter().any(|other| other.overlaps(path)),
            Paths::Many(tree) => tree.overlaps(path),
        }
    }

    /// Their positions, in order.
    pub fn overlapping(&self, path: &Path) -> Vec<usize> {
        match &self.0 {
            Paths::Few(paths) => (0..paths.len()).filter(|&at| paths[at].overlaps(path)).collect(),
            Paths::Many(tree) => {
                let mut positions = Vec::new();
                tree.collect(path, &mut positions);
                positions.sort_unstable();
                positions
            }
        }
    }
}

#[derive(Debug, Default)]
struct Tree {
    /// The positions of the paths that end here.
    ending: Vec<usize>,
    children: Vec<(Step, Tree)>,
    /// An element is found by its index on either side.
    child_positions: HashMap<Name, Vec<usize>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Name {
    Key(Text),
    Before(usize),
    After(usize),
}

fn names(step: &Step) -> impl Iterator<Item = Name> {
    let names = match step {
        Step::Key(key) => [Some(Name::Key(key.clone())), None],
        Step::Element(element) => {
            [element.before.map(Name::Before), element.after.map(Name::After)]
        }
    };
    names.into_iter().flatten()
}

impl Tree {
    fn overlaps(&self, path: &[Step]) -> bool {
        match path.split_first() {
            _ if !self.ending.is_empty() => true,
            None => !self.children.is_empty(),
            Some((step, rest)) => self.meeting(step).any(|at| self.children[at].1.overlaps(rest)),
        }
    }

    fn collect(&self, path: &[Step], positions: &mut Vec<usize>) {
        positions.extend(&self.ending);
        match path.split_first() {
            None => {
                for (_, child) in self.children.iter() {
                    child.collect(&[], positions);
                }
            }
            Some((step, rest)) => {
                for at in self.meeting(step) {
                    self.children[at].1.collect(rest, positions);
                }
            }
        }
    }

    /// The positions of the children that the step can name.
    fn meeting(&self, step: &Step) -> impl Iterator<Item = usize> {
        let listed = names(step).filter_map(|name| self.child_positions.get(&name));
        let mut positions: Vec<usize> = listed.flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter()
    }

    fn child(&mut self, step: &Step) -> &mut Self {
        let existing = self.meeting(step).find(|&at| self.children[at].0 == *step);
        let position = existing.unwrap_or(self.children.len());
        if existing.is_none() {
            self.children.push((step.clone(), Self::default()));
            for name in names(step) {
                self.child_positions.entry(name).or_default().push(position);
            }
        }
        &mut self.children[position].1
    }
}

impl<'a> FromIterator<&'a Path> for PathIndex {
    fn from_iter<I: IntoIterator<Item = &'a Path>>(paths: I) -> Self {
        let paths: Vec<Path> = paths.into_iter().cloned().collect();
        if paths.len() <= MAX_TRIED {
            return Self(Paths::Few(paths));
        }
        let mut tree = Tree::default();
        for (position, path) in paths.iter().enumerate() {
            path.iter().fold(&mut tree, Tree::child).ending.push(position);
        }
        Self(Paths::Many(tree))
    }
}

#[cfg(test)]
mod tests {
    use super::{Path, PathIndex, Step};
    use crate::value::Element;

    fn random_path(random: &mut fastrand::Rng) -> Path {
        let length = if random.usize(..50) == 0 { 0 } else { random.usize(1..5) };
        let mut step = || match random.usize(..5) {
            key @ (0 | 1) => Step::Key(key.to_string().into()),
            sides => Step::Element(Element::at(
                (sides != 2).then(|| random.usize(..2)),
                (sides != 3).then(|| random.usize(..2)),
            )),
        };
        (0..length).map(|_| step()).collect()
    }

    #[test]
    fn agrees_with_comparing_each_path() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (0..30).cycle().take(1200) {
            let paths: Vec<Path> = (0..count).map(|_| random_path(&mut random)).collect();
            let (index, other) = (PathIndex::from_iter(&paths), random_path(&mut random));
            let expected: Vec<usize> =
                (0..count).filter(|&at| paths[at].overlaps(&other)).collect();
            assert_eq!(index.overlapping(&other), expected);
            assert_eq!(index.overlaps(&other), !expected.is_empty());
        }
    }
}
