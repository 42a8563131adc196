//! The tree as flat rows in reading order. Each row knows where its subtree ends, so a fold is
//! a jump.

use std::collections::BTreeMap;

use crate::layout::detail::MAX_LISTED_MEMBERS;
use crate::noise::Verdict;
use crate::review::{Counts, Group, Observed, Review, Severity};

/// More warnings than this do not fit in the banner, and get a section.
pub const MAX_BANNERS: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Section(Verdict),
    /// A unit or a module.
    Branch {
        label: String,
        counts: Counts,
    },
    /// Resources of one group.
    Alike(Vec<usize>),
    /// One of the resources of the row above.
    Member(usize),
    Aside(Aside),
    Gone(usize),
    Drift(usize),
    Output(usize),
    Warning(usize),
    UnchangedUnit(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aside {
    Gone,
    Seen,
    Warnings,
    Outputs,
    Drift,
    UnchangedUnits,
}

impl Node {
    pub fn resources(&self) -> &[usize] {
        match self {
            Self::Alike(members) => members,
            Self::Member(member) => std::slice::from_ref(member),
            _ => &[],
        }
    }
}

#[derive(Debug)]
pub struct Row {
    pub node: Node,
    pub depth: usize,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub is_open: bool,
    /// While a search is on: whether it shows, and whether it is open.
    pub filtered: Option<Filtered>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filtered {
    Hidden,
    Closed,
    Open,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub rows: Vec<Row>,
    /// The rows that are not folded away or filtered out.
    pub visible: Vec<usize>,
}

impl Tree {
    pub fn by_verdict(review: &Review) -> Self {
        let mut tree = Self::default();
        for verdict in Verdict::ALL {
            tree.add(None, Node::Section(verdict), true, |tree, section| {
                tree.add_groups(review, section, review.groups_of(verdict).collect());
            });
        }
        tree.add_gone(review);
        let seen: Vec<&Group> = review.seen_groups().collect();
        if !seen.is_empty() {
            tree.add(None, Node::Aside(Aside::Seen), false, |tree, section| {
                tree.add_groups(review, section, seen);
            });
        }
        tree.finish(review)
    }

    fn add_groups(&mut self, review: &Review, section: usize, groups: Vec<&Group>) {
        for family in groups.chunk_by(|_, next| next.cause.is_some()) {
            self.add_alike(review, section, family[0].members.clone(), &family[1..]);
        }
    }

    fn add_gone(&mut self, review: &Review) {
        let Some(gone) = review.comparison.as_ref().map(|comparison| &comparison.gone) else {
            return;
        };
        let is_open = gone.iter().any(|gone| !gone.is_noise);
        self.add_aside(Aside::Gone, is_open, (0..gone.len()).map(Node::Gone).collect());
    }

    fn add_aside(&mut self, aside: Aside, is_open: bool, nodes: Vec<Node>) {
        if !nodes.is_empty() {
            self.add(None, Node::Aside(aside), is_open, |tree, row| {
                nodes.into_iter().for_each(|node| tree.add(Some(row), node, false, |_, _| {}));
            });
        }
    }

    pub fn by_module(review: &Review) -> Self {
        let mut tree = Self::default();
        for unit in review.units.iter().filter(|unit| !unit.resources.is_empty()) {
            tree.add_branch(
                review,
                None,
                unit.name.clone(),
                &Vec::from_iter(unit.resources.clone()),
                0,
            );
        }
        if tree.rows.is_empty() {
            tree.add(None, Node::Section(Verdict::Real), true, |_, _| {});
        }
        tree.add_gone(review);
        tree.finish(review)
    }

    fn add(
        &mut self,
        parent: Option<usize>,
        node: Node,
        is_open: bool,
        children: impl FnOnce(&mut Self, usize),
    ) {
        let (index, depth) =
            (self.rows.len(), parent.map_or(0, |parent| self.rows[parent].depth + 1));
        self.rows.push(Row { node, depth, parent, end: 0, is_open, filtered: None });
        children(self, index);
        self.rows[index].end = self.rows.len();
    }

    fn add_alike(
        &mut self,
        review: &Review,
        parent: usize,
        members: Vec<usize>,
        consequences: &[&Group],
    ) {
        let is_at_stake = review.resources[members[0]].is_at_stake();
        let is_open =
            !consequences.is_empty() || is_at_stake && members.len() <= MAX_LISTED_MEMBERS;
        self.add(Some(parent), Node::Alike(members.clone()), is_open, |tree, row| {
            for &member in members.iter().filter(|_| members.len() > 1) {
                tree.add(Some(row), Node::Member(member), false, |_, _| {});
            }
            consequences
                .iter()
                .for_each(|group| tree.add_alike(review, row, group.members.clone(), &[]));
        });
    }

    /// `resources` are sorted by address, and share their first `depth` modules.
    fn add_branch(
        &mut self,
        review: &Review,
        parent: Option<usize>,
        label: String,
        resources: &[usize],
        depth: usize,
    ) {
        const MAX_DEPTH: usize = 32;
        let counts: Counts = resources.iter().map(|&it| review.resources[it].verdict()).collect();
        let is_open = parent.is_none() && review.units.len() == 1 || counts.of(Verdict::Real) > 0;
        self.add(parent, Node::Branch { label, counts }, is_open, |tree, row| {
            let call = |resource: &usize| {
                review.resources[*resource]
                    .entry
                    .address
                    .module
                    .get(depth)
                    .filter(|_| depth < MAX_DEPTH)
            };
            for part in resources.chunk_by(|a, b| call(a) == call(b)) {
                if let Some(call) = call(&part[0]) {
                    tree.add_branch(review, Some(row), format!("module.{call}"), part, depth + 1);
                    continue;
                }
                let mut by_group: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
                part.iter().for_each(|&it| {
                    by_group.entry(review.resources[it].group).or_default().push(it)
                });
                by_group
                    .into_values()
                    .for_each(|members| tree.add_alike(review, row, members, &[]));
            }
        });
    }

    fn finish(mut self, review: &Review) -> Self {
        let has_checks = review.warnings.iter().any(|it| it.severity == Severity::FailedCheck);
        let warnings = if has_checks || review.warnings.len() > MAX_BANNERS {
            review.warnings.len()
        } else {
            0
        };
        let has_unseen = |list: &[Observed]| {
            list.iter().any(|it| it.compared.as_ref().is_some_and(|compared| !compared.is_seen()))
        };
        let (outputs, drift) = (&review.outputs, &review.drift);
        let shows_outputs = review.resources.is_empty() || has_unseen(outputs);
        self.add_aside(Aside::Warnings, true, (0..warnings).map(Node::Warning).collect());
        self.add_aside(
            Aside::Outputs,
            shows_outputs,
            (0..outputs.len()).map(Node::Output).collect(),
        );
        self.add_aside(
            Aside::Drift,
            has_unseen(drift),
            (0..drift.len()).map(Node::Drift).collect(),
        );
        let unchanged = review.unchanged_units().map(Node::UnchangedUnit).collect();
        self.add_aside(Aside::UnchangedUnits, false, unchanged);
        self.refresh();
        self
    }

    pub fn has_children(&self, row: usize) -> bool {
        self.rows[row].end > row + 1
    }

    pub fn is_open(&self, row: usize) -> bool {
        self.rows[row].filtered.map_or(self.rows[row].is_open, |it| it == Filtered::Open)
    }

    /// A fold made during a search lasts only as long as the search.
    pub fn set_open(&mut self, row: usize, is_open: bool) {
        match &mut self.rows[row] {
            Row { filtered: Some(Filtered::Hidden), .. } => {}
            Row { filtered: Some(state), .. } => {
                *state = if is_open { Filtered::Open } else { Filtered::Closed }
            }
            row => row.is_open = is_open,
        }
    }

    pub fn ancestors(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.rows[row].parent, |&above| self.rows[above].parent)
    }

    pub fn unfold_to(&mut self, row: usize) {
        self.ancestors(row)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|above| self.set_open(above, true));
        self.refresh();
    }

    /// Shows only the rows that `is_hit` accepts, and those above them. `None` shows all again.
    pub fn filter(&mut self, is_hit: Option<&dyn Fn(&Node) -> Hit>) {
        let mut must_open = vec![false; self.rows.len()];
        for index in (0..self.rows.len()).rev() {
            let row = &self.rows[index];
            let hit = is_hit.map(|is_hit| is_hit(&row.node));
            let filtered = hit.map(|hit| match hit {
                Hit::Some => Filtered::Open,
                _ if must_open[index] => Filtered::Open,
                Hit::All => Filtered::Closed,
                Hit::None => Filtered::Hidden,
            });
            // A row whose members all match stays folded.
            if let (Some(parent), false) = (
                row.parent,
                filtered == Some(Filtered::Hidden) || matches!(row.node, Node::Member(_)),
            ) {
                must_open[parent] = true;
            }
            self.rows[index].filtered = filtered;
        }
        self.refresh();
    }

    pub fn refresh(&mut self) {
        self.visible.clear();
        let mut index = 0;
        while let Some(row) = self.rows.get(index) {
            let is_shown = row.filtered != Some(Filtered::Hidden);
            self.visible.extend(is_shown.then_some(index));
            index = if is_shown && self.is_open(index) { index + 1 } else { row.end };
        }
    }

    /// The position of a row among the visible ones, or of the nearest one above it.
    pub fn position(&self, row: usize) -> usize {
        self.visible.binary_search(&row).unwrap_or_else(|after| after.saturating_sub(1))
    }

    /// The innermost row that stands for a resource.
    pub fn row_of(&self, resource: usize) -> Option<usize> {
        self.rows.iter().rposition(|row| row.node.resources() == [resource])
    }
}

/// How many of a row's own resources a search finds.
#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    None,
    Some,
    All,
}
