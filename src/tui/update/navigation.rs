//! Moving about: the cursor, folds, jumps and the search.

use super::Effect;
use crate::layout::detail::Depth;
use crate::noise::Verdict;
use crate::review::outline::Scope;
use crate::tui::keys::{Direction, Motion};
use crate::tui::panes::Focus;
use crate::tui::search::SearchIndex;
use crate::tui::state::{DetailPane, State};
use crate::tui::tree::{Filtered, Node, Tree};

impl State<'_> {
    pub(super) fn move_in_tree(&mut self, motion: Motion) {
        let visible = &self.tree.visible;
        let position =
            motion.from(self.tree.position(self.cursor), visible.len(), self.window().len());
        if let Some(&row) = visible.get(position) {
            self.select(row);
        }
    }

    pub(super) fn move_in_detail(&mut self, motion: Motion) {
        self.detail.cursor =
            motion.from(self.detail.cursor, self.detail.lines.len(), self.panes.detail_height());
    }

    pub(super) fn scroll_detail(&mut self, motion: Motion) {
        let (detail, height) = (&mut self.detail, self.panes.detail_height().max(1));
        detail.top = motion.from(detail.top, detail.lines.len().saturating_sub(height) + 1, height);
        detail.cursor = detail.cursor.clamp(detail.top, detail.top + height - 1);
    }

    fn set_open(&mut self, is_open: bool) {
        self.tree.set_open(self.cursor, is_open);
        self.tree.refresh();
    }

    fn is_open(&self) -> bool {
        self.tree.has_children(self.cursor) && self.tree.is_open(self.cursor)
    }

    pub(super) fn unfold(&mut self) {
        if self.focus == Focus::Tree {
            if self.is_open() {
                self.move_in_tree(Motion::Line(Direction::Forward))
            } else {
                self.set_open(true)
            }
        }
    }

    pub(super) fn fold(&mut self) {
        match self.tree.rows[self.cursor].parent {
            _ if self.focus != Focus::Tree => self.focus = Focus::Tree,
            _ if self.is_open() => self.set_open(false),
            Some(parent) => self.select(parent),
            None => {}
        }
    }

    pub(super) fn set_all_open(&mut self, is_open: bool) {
        for row in 0..self.tree.rows.len() {
            self.tree.set_open(row, is_open);
        }
        self.tree.refresh();
    }

    /// A heading folds, and anything else fills the screen.
    pub(super) fn open(&mut self) {
        match self.node() {
            _ if self.focus == Focus::Zoomed => self.focus = Focus::Tree,
            Some(Node::Section(_) | Node::Branch { .. } | Node::ExtraSection(_)) => {
                self.set_open(!self.is_open())
            }
            Some(_) => self.focus = Focus::Zoomed,
            None => {}
        }
    }

    pub(super) fn set_depth(&mut self, depth: Depth) {
        self.depth = depth;
        (self.detail.cursor, self.detail.top) = (0, 0);
        self.show_detail();
    }

    /// A detail that fills the screen stays so.
    pub(super) fn focus_detail(&mut self) {
        if self.focus == Focus::Tree {
            self.focus = Focus::Detail;
        }
    }

    /// On a small screen too, what happens in the detail must be seen to happen.
    pub(super) fn show_detail(&mut self) {
        if self.panes.is_small && self.focus == Focus::Tree {
            self.focus = Focus::Zoomed;
        }
    }

    pub(super) fn click(&mut self, line: usize, column: u16) -> Option<Effect> {
        const BOX: std::ops::Range<u16> = 2..5;
        let is_at_line =
            |(row, first): &(usize, usize)| (*first..first + self.row_height(*row)).contains(&line);
        let (row, _) = self.window().into_iter().find(is_at_line)?;
        let was_selected = row == self.cursor && self.focus == Focus::Tree;
        self.focus = Focus::Tree;
        self.select(row);
        let has_resources = !self.members().is_empty();
        if has_resources && BOX.contains(&column) {
            return self.tick();
        }
        // The first click on a row of resources only selects it.
        if has_resources && !was_selected {
            return None;
        }
        if self.tree.has_children(row) {
            self.set_open(!self.is_open());
        } else {
            self.open();
        }
        None
    }

    fn go_to_row(&mut self, row: usize) {
        if self.tree.rows[row].filtered == Some(Filtered::Hidden) {
            self.clear_search();
        }
        self.tree.unfold_to(row);
        self.select(row);
    }

    /// Shows a resource, without unfolding a row that can stand for it.
    fn go_to_resource(&mut self, resource: usize, scope: Scope) {
        let Some(row) = self.tree.row_of(resource, scope) else { return };
        match self.tree.rows[row].parent {
            Some(parent) if self.tree.is_member(row) && !self.tree.is_open(parent) => {
                self.go_to_row(parent);
                self.detail.member =
                    self.members().iter().position(|&member| member == resource).unwrap_or(0);
            }
            _ => self.go_to_row(row),
        }
    }

    /// The next row that `is_wanted` accepts, going round the end.
    fn next_row(
        &self,
        direction: Direction,
        is_wanted: impl Fn(&Self, usize) -> bool,
    ) -> Option<usize> {
        let count = self.tree.rows.len();
        let step =
            |distance| if direction == Direction::Forward { distance } else { count - distance };
        (1..=count)
            .map(|distance| (self.cursor + step(distance)) % count)
            .find(|&row| is_wanted(self, row))
    }

    pub(super) fn go_to_section(&mut self, verdict: Verdict) {
        let is_of_verdict = |row: &crate::tui::tree::TreeRow| {
            let first = row.node.resources().first();
            row.filtered != Some(Filtered::Hidden)
                && first.is_some_and(|&first| self.review.resources[first].verdict() == verdict)
        };
        match self.tree.rows.iter().position(is_of_verdict) {
            Some(row) => self.go_to_row(row),
            None => self.say(format!("Nothing here is {}.", verdict.name())),
        }
    }

    pub(super) fn go_to_next_at_stake(&mut self) {
        let is_at_stake =
            |state: &Self, row: usize| state.tree.rows[row].node.is_at_stake(state.review);
        match self.next_row(Direction::Forward, is_at_stake) {
            Some(row) if row != self.cursor => self.go_to_row(row),
            Some(_) => self.say("No other row is marked, destroyed or replaced."),
            None => self.say("No row is marked, destroyed or replaced."),
        }
    }

    pub(super) fn go_to_member(&mut self, direction: Direction) {
        let around = |at: usize, count: usize| {
            (at + if direction == Direction::Forward { 1 } else { count - 1 }) % count
        };
        match (self.node(), self.tree.rows[self.cursor].parent) {
            (Some(Node::Member(..)), Some(parent)) => {
                let count = self.tree.rows[parent].node.resources().len();
                self.go_to_row(parent + 1 + around(self.cursor - parent - 1, count));
            }
            _ if self.shared_edits().is_some() => self.go_to_row(self.cursor + 1),
            _ if self.members().len() > 1 => {
                self.detail.member = around(self.detail.member, self.members().len());
                self.show_detail();
            }
            _ => self.say("This row has no other members."),
        }
    }

    pub(super) fn go_to_origin(&mut self) {
        match self.resource().and_then(|resource| self.review.resources[resource].origin()) {
            Some(origin) => self.go_to_resource(origin, Scope::Whole),
            None => self.say("No chain leads here from another resource."),
        }
    }

    pub(super) fn go_to_hit(&mut self, direction: Direction) {
        let is_hit = |state: &Self, row: usize| {
            let is_shown = state.tree.visible.binary_search(&row).is_ok();
            is_shown
                && state.tree.rows[row].parent.is_some()
                && !(state.tree.has_children(row) && state.tree.is_open(row))
        };
        match self.next_row(direction, is_hit) {
            Some(row) if self.found.is_some() => self.select(row),
            _ => self.say("There is no match to go to. / searches."),
        }
    }

    pub(super) fn switch_tree(&mut self) {
        let resource = self.members().get(self.detail.member).copied();
        let other = self.other_tree.take().unwrap_or_else(|| Tree::by_module(self.review));
        self.other_tree = Some(std::mem::replace(&mut self.tree, other));
        (self.cursor, self.top, self.detail) = (0, 0, DetailPane::default());
        self.filter();
        if let Some(resource) = resource {
            self.go_to_resource(resource, Scope::Whole);
        }
    }

    /// Applies the query, and leaves the cursor.
    pub(super) fn find(&mut self) {
        let query = Some(self.query.value()).filter(|query| !query.trim().is_empty());
        let index = || self.index.get_or_init(|| SearchIndex::of(self.review));
        self.found = query.map(|query| index().find(self.review, &self.marks, query));
        self.filter();
    }

    pub(super) fn search(&mut self) {
        self.find();
        let is_leaf = |row: &&usize| !self.tree.has_children(**row);
        match (self.found.as_ref().map(|found| found.best), self.tree.visible.iter().find(is_leaf))
        {
            (Some(Some((resource, scope))), _) => self.go_to_resource(resource, scope),
            (Some(None), Some(&row)) => self.select(row),
            _ => self.tree.unfold_to(self.cursor),
        }
    }

    /// The cursor stays where the search left it.
    pub(super) fn clear_search(&mut self) {
        self.overlay = None;
        self.query.reset();
        self.search();
    }

    fn filter(&mut self) {
        match &self.found {
            Some(found) => self.tree.filter(Some(&|node| found.hit(self.review, node))),
            None => self.tree.filter(None),
        }
    }
}
