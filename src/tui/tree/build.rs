//! Builds the two trees of a review: by verdict, and by module.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::{ExtraSection, Node, Tree, TreeRow};
use crate::layout::detail::MAX_LISTED_MEMBERS;
use crate::noise::Verdict;
use crate::review::outline::{Item, Scope};
use crate::review::{Counts, Observed, Review, Severity};

/// More warnings than this do not fit in the banner, and get a section.
pub const MAX_BANNERS: usize = 2;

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
            tree.add(None, Node::ExtraSection(ExtraSection::Seen), false, |tree, section| {
                tree.add_items(review, section, seen);
            });
        }
        tree.finish(review)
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

    /// Adds the sections that both trees end with.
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
        self.add_extra(ExtraSection::Warnings, true, (0..warnings).map(Node::Warning).collect());
        self.add_extra(
            ExtraSection::Outputs,
            shows_outputs,
            (0..outputs.len()).map(Node::Output).collect(),
        );
        self.add_drift(review);
        let unchanged = review.unchanged_units().map(Node::UnchangedUnit).collect();
        self.add_extra(ExtraSection::UnchangedUnits, false, unchanged);
        self.refresh();
        self
    }

    fn add_items(&mut self, review: &Review, section: usize, items: Vec<&Item>) {
        for chain in items.chunk_by(|_, next| next.cause.is_some()) {
            let scope = Scope::Item(chain[0].index);
            self.add_resources(review, section, chain[0].members.clone(), scope, &chain[1..]);
        }
    }

    fn add_resources(
        &mut self,
        review: &Review,
        parent: usize,
        members: Vec<usize>,
        scope: Scope,
        consequences: &[&Item],
    ) {
        let node = Node::Resources(members.clone(), scope);
        let is_open = !consequences.is_empty()
            || node.is_at_stake(review) && members.len() <= MAX_LISTED_MEMBERS;
        self.add(Some(parent), node, is_open, |tree, row| {
            if members.len() > 1 {
                for &member in &members {
                    tree.add_leaf(row, Node::Member(member, scope));
                }
            }
            for item in consequences {
                tree.add_resources(review, row, item.members.clone(), Scope::Item(item.index), &[]);
            }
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
                    tree.add_resources(review, row, members, Scope::Whole, &[]);
                }
            }
        });
    }

    fn add_gone(&mut self, review: &Review) {
        let Some(gone) = review.comparison.as_ref().map(|comparison| &comparison.gone) else {
            return;
        };
        let is_open = gone.iter().any(|gone| !gone.is_noise);
        self.add_extra(ExtraSection::Gone, is_open, (0..gone.len()).map(Node::Gone).collect());
    }

    fn add_drift(&mut self, review: &Review) {
        let drift = &review.drift;
        let is_open = review.resources.is_empty() || drift.iter().any(Observed::is_unseen);
        let add_row = |tree: &mut Self, section, members: &Vec<usize>| {
            tree.add(Some(section), Node::Drift(members.clone()), false, |tree, row| {
                if members.len() > 1 {
                    for &member in members {
                        tree.add_leaf(row, Node::Drift(vec![member]));
                    }
                }
            });
        };
        if !drift.is_empty() {
            self.add(None, Node::ExtraSection(ExtraSection::Drift), is_open, |tree, section| {
                for members in &review.outline().drift {
                    add_row(tree, section, members);
                }
            });
        }
    }

    fn add_extra(&mut self, section: ExtraSection, is_open: bool, nodes: Vec<Node>) {
        if !nodes.is_empty() {
            self.add(None, Node::ExtraSection(section), is_open, |tree, row| {
                for node in nodes {
                    tree.add_leaf(row, node);
                }
            });
        }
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
        self.rows.push(TreeRow { node, depth, parent, end: 0, is_open, filtered: None, text });
        children(self, index);
        self.rows[index].end = self.rows.len();
    }

    fn add_leaf(&mut self, parent: usize, node: Node) {
        self.add(Some(parent), node, false, |_, _| {});
    }
}
