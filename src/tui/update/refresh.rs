//! Works out the parts of the state that follow from the rest: the panes' sizes, how far each is
//! scrolled, and the detail's lines.

use crate::tui::content;
use crate::tui::panes::Panes;
use crate::tui::state::State;

impl State<'_> {
    /// Runs at the start, and after every event.
    pub(super) fn refresh(&mut self) {
        if let Some(&row) = self.tree.visible.get(self.tree.position(self.cursor)) {
            self.select(row);
        }
        let heights = self
            .tree
            .visible
            .iter()
            .take(self.screen.height.into())
            .map(|&row| self.row_height(row));
        self.panes = Panes::of(self.screen, content::header(self).len(), heights.sum(), self.focus);
        self.scroll_tree();
        self.lay_out_detail();
    }

    fn scroll_tree(&mut self) {
        let height = usize::from(self.panes.tree.height);
        // The highest top from which the row at `position` still shows whole.
        let top_for = |position: usize| {
            let mut used = 0;
            let fits = |row: &&usize| {
                used += self.row_height(**row);
                used <= height
            };
            let count = self.tree.visible.iter().take(position + 1).rev().take_while(fits).count();
            (position + 1).saturating_sub(count.max(1))
        };
        let (position, last) =
            (self.tree.position(self.cursor), self.tree.visible.len().saturating_sub(1));
        // A line of context above the cursor keeps a section's heading in view.
        let lowest = top_for(position);
        self.top = self.top.min(top_for(last)).min(position.saturating_sub(1)).max(lowest);
    }

    fn lay_out_detail(&mut self) {
        let width =
            if self.panes.detail.is_empty() { self.screen.width } else { self.panes.detail.width };
        let wanted = Some((self.detail.member, self.options(), width));
        if self.detail.laid_out != wanted || self.node().is_none() {
            let lines = content::detail(self).into_iter();
            self.detail.lines =
                lines.flat_map(|line| line.wrapped(usize::from(width).saturating_sub(2))).collect();
            self.detail.laid_out = wanted.filter(|_| self.node().is_some());
        }
        let (detail, height) = (&mut self.detail, self.panes.detail_height().max(1));
        detail.cursor = detail.cursor.min(detail.lines.len().saturating_sub(1));
        let top = detail.top.min(detail.lines.len().saturating_sub(height));
        detail.top = top.clamp((detail.cursor + 1).saturating_sub(height), detail.cursor);
    }
}
