//! Colours for roles: the terminal's own sixteen, on its own background, so that any theme works.
//! Glyphs and words carry all the meaning without them.

use ratatui::style::{Color, Style};
use ratatui::text::{self, Span};

use crate::layout::{Line, Role};

/// Under `NO_COLOR`, crossterm writes a reset in place of each colour, which would undo bold and
/// reverse video too. So no colour is asked for at all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Theme {
    Colour,
    Monochrome,
}

impl Theme {
    pub fn paint(self, line: &Line) -> text::Line<'static> {
        line.spans().map(|(role, text)| Span::styled(text.to_owned(), self.style(role))).collect()
    }

    fn style(self, role: Role) -> Style {
        let (colour, style) = match role {
            Role::Plain => (None, Style::new()),
            Role::Heading => (None, Style::new().bold()),
            Role::Danger => (Some(Color::Red), Style::new().bold()),
            Role::Add => (Some(Color::Green), Style::new()),
            Role::Remove => (Some(Color::Red), Style::new()),
            Role::Update => (Some(Color::Yellow), Style::new()),
            Role::LikelyNoise => (Some(Color::Cyan), Style::new().bold()),
            Role::Noise => (Some(Color::Green), Style::new().bold()),
            Role::Changed => (None, Style::new().bold().underlined()),
            Role::Match => (Some(Color::Magenta), Style::new().bold().underlined()),
        };
        match (self, colour) {
            (Self::Colour, Some(colour)) => style.fg(colour),
            _ => style,
        }
    }
}
