//! The tree as flat rows in reading order. Each row knows where its subtree ends, so a fold is
//! a jump.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::layout::detail::MAX_LISTED_MEMBERS;
use crate::layout::row;
use crate::noise::Verdict;
use crate::review::outline::{Item, Scope};
use crate::review::{Counts, Observed, Review, Severity};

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
    Alike(Vec<usize>, Scope),
    /// One of the resources of the row above.
    Member(usize, Scope),
    Aside(Aside),
    Gone(usize),
    /// Objects that drifted alike, or one of those of the row above.
    Drift(Vec<usize>),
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
            Self::Alike(members, _) => members,
            Self::Member(member, _) => std::slice::from_ref(member),
            _ => &[],
        }
    }

    pub fn is_at_stake(&self, review: &Review) -> bool {
        match self {
            Self::Alike(_, Scope::Item(item)) => review.outline().items[*item].is_at_stake,
            Self::Alike(members, Scope::Whole) => review.resources[members[0]].is_at_stake(),
            _ => false,
        }
    }

    pub fn scope(&self) -> Scope {
        match self {
            Self::Alike(_, scope) | Self::Member(_, scope) => *scope,
            _ => Scope::Whole,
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
    /// What it says, once it has been on the screen.
    pub text: OnceCell<row::Row>,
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
                tree.add_items(review, section, review.items_of(verdict).collect());
            });
        }
        tree.add_gone(review);
        let seen: Vec<&Item> = review.seen_items().collect();
        if !seen.is_empty() {
            tree.add(None, Node::Aside(Aside::Seen), false, |tree, section| {
                tree.add_items(review, section, seen);
            });
        }
        tree.finish(review)
    }

    fn add_items(&mut self, review: &Review, section: usize, items: Vec<&Item>) {
        for chain in items.chunk_by(|_, next| next.cause.is_some()) {
            let scope = Scope::Item(chain[0].index);
            self.add_alike(review, section, chain[0].members.clone(), scope, &chain[1..]);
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
                for node in nodes {
                    tree.add_leaf(row, node);
                }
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
        let text = OnceCell::new();
        self.rows.push(Row { node, depth, parent, end: 0, is_open, filtered: None, text });
        children(self, index);
        self.rows[index].end = self.rows.len();
    }

    fn add_leaf(&mut self, parent: usize, node: Node) {
        self.add(Some(parent), node, false, |_, _| {});
    }

    fn add_alike(
        &mut self,
        review: &Review,
        parent: usize,
        members: Vec<usize>,
        scope: Scope,
        consequences: &[&Item],
    ) {
        let node = Node::Alike(members.clone(), scope);
        let is_open = !consequences.is_empty()
            || node.is_at_stake(review) && members.len() <= MAX_LISTED_MEMBERS;
        self.add(Some(parent), node, is_open, |tree, row| {
            if members.len() > 1 {
                for &member in &members {
                    tree.add_leaf(row, Node::Member(member, scope));
                }
            }
            for item in consequences {
                tree.add_alike(review, row, item.members.clone(), Scope::Item(item.index), &[]);
            }
        });
    }

    fn add_drift(&mut self, review: &Review) {
        let drift = &review.drift;
        let is_open = review.resources.is_empty() || drift.iter().any(Observed::is_unseen);
        let add_row = |tree: &mut Self, aside, members: &Vec<usize>| {
            tree.add(Some(aside), Node::Drift(members.clone()), false, |tree, row| {
                if members.len() > 1 {
                    for &member in members {
                        tree.add_leaf(row, Node::Drift(vec![member]));
                    }
                }
            });
        };
        if !drift.is_empty() {
            self.add(None, Node::Aside(Aside::Drift), is_open, |tree, aside| {
                for members in &review.outline().drift {
                    add_row(tree, aside, members);
                }
            });
        }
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
        let counts: Counts =
            resources.iter().map(|&index| review.resources[index].verdict()).collect();
        let is_open = parent.is_none() && review.units.len() == 1 || counts.of(Verdict::Real) > 0;
        self.add(parent, Node::Branch { label, counts }, is_open, |tree, row| {
            let call = |&resource: &usize| {
                let module = &review.resources[resource].entry.address.module;
                if depth < MAX_DEPTH { module.get(depth) } else { None }
            };
            for part in resources.chunk_by(|a, b| call(a) == call(b)) {
                if let Some(call) = call(&part[0]) {
                    tree.add_branch(review, Some(row), format!("module.{call}"), part, depth + 1);
                    continue;
                }
                let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
                for &index in part {
                    let key = (review.resources[index].group, review.outline().items_of(index));
                    alike.entry(key).or_default().push(index);
                }
                for members in alike.into_values() {
                    tree.add_alike(review, row, members, Scope::Whole, &[]);
                }
            }
        });
    }

    fn finish(mut self, review: &Review) -> Self {
        let has_checks =
            review.warnings.iter().any(|warning| warning.severity == Severity::FailedCheck);
        let warnings = if has_checks || review.warnings.len() > MAX_BANNERS {
            review.warnings.len()
        } else {
            0
        };
        let outputs = &review.outputs;
        let shows_outputs = review.resources.is_empty() || outputs.iter().any(Observed::is_unseen);
        self.add_aside(Aside::Warnings, true, (0..warnings).map(Node::Warning).collect());
        self.add_aside(
            Aside::Outputs,
            shows_outputs,
            (0..outputs.len()).map(Node::Output).collect(),
        );
        self.add_drift(review);
        let unchanged = review.unchanged_units().map(Node::UnchangedUnit).collect();
        self.add_aside(Aside::UnchangedUnits, false, unchanged);
        self.refresh();
        self
    }

    pub fn has_children(&self, row: usize) -> bool {
        self.rows[row].end > row + 1
    }

    pub fn is_open(&self, row: usize) -> bool {
        self.rows[row]
            .filtered
            .map_or(self.rows[row].is_open, |filtered| filtered == Filtered::Open)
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
        let ancestors: Vec<usize> = self.ancestors(row).collect();
        for ancestor in ancestors {
            self.set_open(ancestor, true);
        }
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
            let opens_parent = filtered != Some(Filtered::Hidden) && !self.is_member(index);
            if let Some(parent) = row.parent.filter(|_| opens_parent) {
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
            if is_shown {
                self.visible.push(index);
            }
            index = if is_shown && self.is_open(index) { index + 1 } else { row.end };
        }
    }

    /// The position of a row among the visible ones, or of the nearest one above it.
    pub fn position(&self, row: usize) -> usize {
        self.visible.binary_search(&row).unwrap_or_else(|after| after.saturating_sub(1))
    }

    /// Whether it is one of those that the row above stands for.
    pub fn is_member(&self, row: usize) -> bool {
        let parent = self.rows[row].parent.map(|parent| &self.rows[parent].node);
        matches!(self.rows[row].node, Node::Member(..)) || matches!(parent, Some(Node::Drift(_)))
    }

    /// The first row that stands for just this resource, and for its changes in `scope`.
    pub fn row_of(&self, resource: usize, scope: Scope) -> Option<usize> {
        let covers = |own| own == scope || own == Scope::Whole || scope == Scope::Whole;
        self.rows
            .iter()
            .position(|row| row.node.resources() == [resource] && covers(row.node.scope()))
    }
}

/// How many of a row's own resources a search finds.
#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    None,
    Some,
    All,
}
