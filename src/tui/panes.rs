//! Where everything is on the screen. Both drawing and the mouse go by it.

use ratatui::layout::{Constraint, Layout, Rect};

/// Below this width a row's summary takes a line of its own.
const NARROW: u16 = 100;
const SIDE_BY_SIDE: u16 = 180;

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
        let has_one_pane = body.height < 14 || is_narrow(screen.width) && body.height < 26;
        let [tree, detail] = match focus {
            Focus::Zoomed => [Rect::ZERO, body],
            Focus::Detail if has_one_pane => [Rect::ZERO, body],
            Focus::Tree if has_one_pane => [body, Rect::ZERO],
            _ if screen.width >= SIDE_BY_SIDE => {
                Layout::horizontal([Constraint::Fill(1); 2]).spacing(1).areas(body)
            }
            _ => {
                let tree = height(tree_height + 1).min(body.height / 2);
                Layout::vertical([Constraint::Length(tree), Constraint::Fill(1)]).areas(body)
            }
        };
        Self { header, body, tree, detail, footer }
    }

    /// Lines of the detail, below its title.
    pub fn detail_height(&self) -> usize {
        usize::from(self.detail.height.saturating_sub(1))
    }
}
