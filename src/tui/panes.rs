//! Where everything is on the screen. Both drawing and the mouse go by it.

use ratatui::layout::{Constraint, Layout, Rect};

/// Below this width a row's summary takes a line of its own.
const NARROW: u16 = 100;
const SIDE_BY_SIDE: u16 = 180;
/// On a small screen the tree comes first, and the detail gets what is left if that is this much.
const MIN_DETAIL: u16 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Tree,
    Detail,
    /// The detail, with the whole screen.
    Zoomed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Panes {
    pub header: Rect,
    /// All between the header's rule and the footer's.
    pub body: Rect,
    /// Either may be empty. The detail's first line is its title.
    pub tree: Rect,
    pub detail: Rect,
    pub footer: Rect,
    /// Whether the screen is too small to give both panes their share.
    pub is_small: bool,
}

pub fn is_narrow(width: u16) -> bool {
    width < NARROW
}

impl Panes {
    pub fn of(screen: Rect, header_height: usize, tree_height: usize, focus: Focus) -> Self {
        let height = |lines: usize| u16::try_from(lines).unwrap_or(u16::MAX);
        let header_height = height(header_height + 1).min(screen.height / 2);
        let [header, body, footer] = Layout::vertical([
            Constraint::Length(header_height),
            Constraint::Fill(1),
            Constraint::Length(2),
        ])
        .areas(screen);
        let is_small = body.height < 14 || is_narrow(screen.width) && body.height < 26;
        let spare = body.height.saturating_sub(height(tree_height));
        let stacked =
            |tree| Layout::vertical([Constraint::Length(tree), Constraint::Fill(1)]).areas(body);
        let [tree, detail] = match focus {
            Focus::Zoomed => [Rect::ZERO, body],
            Focus::Detail if is_small => [Rect::ZERO, body],
            Focus::Tree if is_small && spare < MIN_DETAIL => [body, Rect::ZERO],
            Focus::Tree if is_small => stacked(body.height - spare),
            _ if screen.width >= SIDE_BY_SIDE => {
                Layout::horizontal([Constraint::Fill(1); 2]).spacing(1).areas(body)
            }
            _ => stacked(height(tree_height + 1).min(body.height / 2)),
        };
        Self { header, body, tree, detail, footer, is_small }
    }

    /// Lines of the detail, below its title.
    pub fn detail_height(&self) -> usize {
        usize::from(self.detail.height.saturating_sub(1))
    }
}
