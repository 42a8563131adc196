//! The lines of each part of the screen.

mod detail;
mod header;
mod hints;
mod page;
mod tree_row;

pub use detail::{detail, detail_title};
pub use header::{header, progress};
pub use hints::{copy_menu, footer, plan_again};
pub use page::{page_lines, page_title_and_top};
pub use tree_row::{summary_column, tree_row};

use super::state::State;
use crate::layout::Line;

/// `right` at the right edge, if there is room for both.
pub fn spread(left: Line, right: Line, width: usize) -> Line {
    match width.checked_sub(right.width()).filter(|room| left.width() + 2 <= *room) {
        Some(room) => left.padded(room).then(right),
        None => left.clipped(width),
    }
}

/// The line with the search's matches highlighted.
pub fn highlighted(state: &State, line: Line) -> Line {
    let positions = state.found.as_ref().map(|found| found.positions(&line.to_string(), false));
    line.highlighted(&positions.unwrap_or_default())
}
