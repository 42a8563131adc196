//! Everything that the explorer knows beside the review.

use std::cell::OnceCell;
use std::rc::Rc;

use ratatui::layout::Rect;
use tui_input::Input;

use super::marks::Marks;
use super::panes::{self, Focus, Panes};
use super::proposal::ProposedWrite;
use super::search::{SearchIndex, SearchResults};
use super::tree::{Node, Tree};
use super::{PlanOrigin, Purpose, Setup};
use crate::layout::Line;
use crate::layout::detail::{Depth, Options};
use crate::review::Review;
use crate::review::accept::Acceptance;
use crate::review::fix::Fix;
use crate::review::outline::{Item, Scope};
use crate::source::edit::PendingEdits;
use crate::value::secret::Reveal;

pub struct State<'a> {
    pub review: &'a Review,
    pub purpose: Purpose,
    pub origin: PlanOrigin,
    /// The fixes that have been written. With any, the plan is no longer that of the source.
    pub written: Option<PendingEdits>,
    pub reveal_permission: Option<Reveal>,
    pub now: jiff::Timestamp,
    pub screen: Rect,
    pub panes: Panes,
    pub focus: Focus,
    pub overlay: Option<Overlay>,

    pub tree: Tree,
    /// The other of the two trees, once it has been seen.
    pub other_tree: Option<Tree>,
    /// An index into the tree's rows.
    pub cursor: usize,
    /// The first of the visible rows that is on the screen.
    pub top: usize,

    pub depth: Depth,
    pub detail: DetailPane,

    pub query: Input,
    pub found: Option<SearchResults>,
    pub index: OnceCell<SearchIndex>,
    pub marks: Marks<'a>,

    /// Said in place of the footer until the next key.
    pub status: Option<String>,
    pub to_print: Option<String>,
    pub has_mouse: bool,
}

pub enum Overlay {
    Search,
    Help { top: usize },
    Units { top: usize },
    CopyMenu,
    Accept { top: usize, acceptance: Rc<Acceptance>, reason: Input },
    Approval { top: usize, typed: Input },
    Write { top: usize, proposal: Rc<ProposedWrite> },
    PlanAgain,
}

impl Overlay {
    /// Of one that fills the body: its first line on the screen.
    pub fn top_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Help { top }
            | Self::Units { top }
            | Self::Accept { top, .. }
            | Self::Write { top, .. }
            | Self::Approval { top, .. } => Some(top),
            Self::Search | Self::CopyMenu | Self::PlanAgain => None,
        }
    }
}

/// What the detail pane shows. It starts afresh on each row.
#[derive(Default)]
pub struct DetailPane {
    /// Which of the row's resources, and which of its fixes.
    pub member: usize,
    pub fix: Option<usize>,
    pub revealed: Option<usize>,
    pub cursor: usize,
    pub top: usize,
    pub lines: Vec<Line>,
    /// What `lines` were laid out for.
    pub laid_out: Option<(usize, Options, u16)>,
}

impl<'a> State<'a> {
    /// With nothing laid out yet: `update::start` does that.
    pub fn new(review: &'a Review, setup: Setup, screen: Rect) -> Self {
        let tree = Tree::by_verdict(review);
        let is_content = |&row: &usize| tree.rows[row].parent.is_some();
        Self {
            review,
            purpose: setup.purpose,
            origin: setup.origin,
            written: None,
            reveal_permission: setup.reveal,
            now: setup.now,
            screen,
            panes: Panes::default(),
            focus: Focus::Tree,
            overlay: None,
            cursor: tree.visible.iter().copied().find(is_content).unwrap_or(0),
            tree,
            other_tree: None,
            top: 0,
            depth: Depth::default(),
            detail: DetailPane::default(),
            query: Input::default(),
            found: None,
            index: OnceCell::new(),
            marks: Marks::new(review, setup.marks),
            status: setup.notice,
            to_print: None,
            has_mouse: true,
        }
    }

    /// `None` where a search hides every row.
    pub fn node(&self) -> Option<&Node> {
        (!self.tree.visible.is_empty()).then(|| &self.tree.rows[self.cursor].node)
    }

    /// The resources of the selected row.
    pub fn members(&self) -> &[usize] {
        self.node().map_or(&[], Node::resources)
    }

    pub fn scope(&self) -> Scope {
        self.node().map_or(Scope::Whole, Node::scope)
    }

    /// Where the selected row is that of some shared edits, which have a detail of their own.
    pub fn shared_edits(&self) -> Option<&'a Item> {
        let Node::Resources(_, scope) = self.node()? else { return None };
        self.review.outline().shared_edits(*scope)
    }

    /// The member whose detail is shown.
    pub fn resource(&self) -> Option<usize> {
        if self.shared_edits().is_some() {
            return None;
        }
        self.members().get(self.detail.member).copied()
    }

    pub fn fixes(&self) -> &'a [Fix] {
        self.resource().map_or(&[], |resource| self.review.fixes(resource))
    }

    /// The fix that `y`, `p` and `w` act on, with its number.
    pub fn fix(&self) -> Option<(usize, &'a Fix)> {
        let index = self.detail.fix.unwrap_or(0);
        Some((index + 1, self.fixes().get(index)?))
    }

    pub fn options(&self) -> Options {
        Options {
            depth: self.depth,
            fix: self.detail.fix,
            reveal: self.detail.revealed.zip(self.reveal_permission),
            is_report: false,
        }
    }

    /// Shows a message in place of the footer, until the next key.
    pub fn say(&mut self, status: impl Into<String>) {
        self.status = Some(status.into());
    }

    pub fn select(&mut self, row: usize) {
        if row != self.cursor {
            self.cursor = row;
            self.detail = DetailPane::default();
        }
    }

    pub fn is_narrow(&self) -> bool {
        panes::is_narrow(self.screen.width)
    }

    pub fn row_height(&self, row: usize) -> usize {
        let has_summary = matches!(
            self.tree.rows[row].node,
            Node::Resources(..) | Node::Gone(_) | Node::Drift(_) | Node::Output(_)
        );
        1 + usize::from(has_summary && self.is_narrow() && !self.tree.is_member(row))
    }

    /// The rows that are on the screen, each with its first line in the pane.
    pub fn window(&self) -> Vec<(usize, usize)> {
        let mut line = 0;
        let placed = self.tree.visible.iter().skip(self.top).map(|&row| {
            line += self.row_height(row);
            (row, line - self.row_height(row))
        });
        placed.take_while(|(_, line)| *line < usize::from(self.panes.tree.height)).collect()
    }
}
