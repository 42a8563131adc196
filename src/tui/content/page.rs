//! The overlays that take the whole body of the screen.

use super::hints::help;
use crate::layout::{Line, accept, units};
use crate::tui::approval;
use crate::tui::state::{Overlay, State};

/// Of an overlay that takes the whole body: its title, and its first line on the screen.
pub fn page_title_and_top(overlay: &Overlay) -> Option<(&'static str, usize)> {
    match *overlay {
        Overlay::Help { top } => Some(("KEYS", top)),
        Overlay::Units { top } => Some(("BY UNIT", top)),
        Overlay::Accept { top, .. } => Some(("ACCEPT FOR THE TEAM?", top)),
        Overlay::Approval { top, .. } => Some(("APPLY THIS PLAN?", top)),
        Overlay::Write { top, .. } => Some(("WRITE THIS FIX?", top)),
        Overlay::Search | Overlay::CopyMenu | Overlay::PlanAgain => None,
    }
}

/// The lines of an overlay that takes the whole body, wrapped to it.
pub fn page_lines(state: &State) -> Vec<Line> {
    let width = usize::from(state.panes.body.width).saturating_sub(2);
    let lines = match &state.overlay {
        Some(Overlay::Approval { .. }) => approval::lines(state.review, &state.marks),
        Some(Overlay::Accept { acceptance, .. }) => accept::proposal(state.review, acceptance),
        Some(Overlay::Write { proposal, .. }) => proposal.lines.clone(),
        Some(Overlay::Units { .. }) => units::table(state.review, Some(width)),
        _ => return help(width),
    };
    lines.into_iter().flat_map(|line| line.wrapped(width)).collect()
}
