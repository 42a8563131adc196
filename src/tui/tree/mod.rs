//! The tree as flat rows in reading order, with their folds and the search's filter. Each row knows
//! where its subtree ends, so a fold is a jump.

mod build;
mod node;

use std::cell::OnceCell;

pub use build::MAX_BANNERS;
pub use node::{ExtraSection, Node};

use crate::layout::row;
use crate::review::outline::Scope;

#[derive(Debug)]
pub struct TreeRow {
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
    pub rows: Vec<TreeRow>,
    /// The rows that are not folded away or filtered out.
    pub visible: Vec<usize>,
}

impl Tree {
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
            TreeRow { filtered: Some(Filtered::Hidden), .. } => {}
            TreeRow { filtered: Some(state), .. } => {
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
            if opens_parent && let Some(parent) = row.parent {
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
