//! The top of the screen: which plan, its totals, its banners and how far the review has got.

use super::spread;
use crate::layout::{Line, against, summary};
use crate::review::Severity;
use crate::tui::marks::items_to_review;
use crate::tui::state::State;
use crate::tui::tree::MAX_BANNERS;

pub fn header(state: &State) -> Vec<Line> {
    let (review, width) = (state.review, usize::from(state.screen.width).saturating_sub(2));
    let totals = summary::totals(review);
    let title = title_within(state, width.saturating_sub(totals.width() + 2));
    let mut lines = vec![spread(title, totals, width)];
    let banners =
        review.warnings.iter().filter(|warning| warning.severity != Severity::FailedCheck);
    for warning in banners.take(MAX_BANNERS) {
        let banner = summary::banner(warning).clipped(3 * width.saturating_sub(20));
        lines.extend(banner.wrapped(width));
    }
    let progress = if state.is_narrow() { Line::default() } else { progress(state) };
    lines.push(spread(summary::headline(review), progress, width));
    lines.extend(against::headline(review).into_iter().flat_map(|line| line.wrapped(width)));
    lines.extend(summary::all_clear(review).into_iter().flat_map(|line| line.wrapped(width)));
    lines
}

/// With the plan's age if that fits, else without it, else only the plan's name.
fn title_within(state: &State, room: usize) -> Line {
    let title = summary::title(state.review);
    let dated = title.clone().and(age(state).unwrap_or_default());
    if dated.width() <= room {
        return dated;
    }
    if title.width() <= room {
        return title;
    }
    let name = title.spans().next();
    name.map(|(role, name)| Line::of(role, name).shortened(room)).unwrap_or_default()
}

/// On a narrow screen it goes in the header's rule.
pub fn progress(state: &State) -> Line {
    let (review, rows) = (state.review, items_to_review(state.review).count());
    Line::plain(match &state.found {
        Some(found) => format!("showing {} of {}", found.count(), review.resources.len()),
        None if rows == 0 => String::new(),
        None => format!("reviewed {} of {rows}", rows - state.marks.unreviewed_rows().count()),
    })
}

fn age(state: &State) -> Option<String> {
    let [unit] = state.review.units.as_slice() else { return None };
    let minutes = u64::try_from(state.now.duration_since(unit.plan.timestamp?).as_mins()).ok()?;
    Some(match minutes {
        0 => "   planned just now".into(),
        1..120 => format!("   planned {minutes} min ago"),
        120..2880 => format!("   planned {} hours ago", minutes / 60),
        _ => format!("   planned {} days ago", minutes / 1440),
    })
}
