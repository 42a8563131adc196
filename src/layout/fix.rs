//! Fixes as lines: one in full, and the titles of the others.

use super::{Line, Role, batch};
use crate::review::fix::{Body, Fix};
use crate::rules::Paste;
use crate::source::edit::{Obstacle, PatchLine, PatchSign, PendingEdits};

/// Longer text goes below its caveat, so that the caveat is seen.
pub const SHORT: usize = 8;

/// `chosen` comes first, in full.
pub fn lines(fixes: &[Fix], chosen: Option<usize>) -> Vec<Line> {
    let label = |index: usize| format!("FIX {} of {}", index + 1, fixes.len());
    let chosen = chosen.filter(|chosen| *chosen < fixes.len());
    let mut lines = chosen.map(|index| in_full(&fixes[index], &label(index))).unwrap_or_default();
    let others = (0..fixes.len()).filter(|index| Some(*index) != chosen);
    lines.extend(
        others.map(|index| Line::labelled(Role::Heading, &label(index), &fixes[index].title)),
    );
    lines
}

pub fn in_full(fix: &Fix, label: &str) -> Vec<Line> {
    let place = match fix.body {
        Body::Advice => "",
        Body::Command(_) => "   (run it)",
        Body::Paste(Paste::TopLevel, _) => "   (in the root module)",
        Body::Paste(Paste::Resource, _) => "   (in the resource's block)",
        Body::Paste(Paste::Provider, _) => "   (in the provider's block)",
        Body::Paste(Paste::Settings, _) => "   (in .tfsift.toml)",
    };
    let mut text: Vec<_> = fix.text().unwrap_or_default().lines().map(Line::plain).collect();
    // A whole block would bury the one leaf that changes in it.
    if (text.is_empty() || text.len() > SHORT)
        && let Some(changed) = changed_lines(fix)
        && (text.is_empty() || changed.len() < text.len())
    {
        text = changed;
    }
    let text: Vec<_> = text.into_iter().map(|line| line.indented(4)).collect();
    let upstream = match fix.obstacle() {
        Some(obstacle @ Obstacle::Downloaded(_)) => Some(format!("{obstacle}.")),
        _ => None,
    };
    let caveat = (fix.caveat.iter().chain(&upstream))
        .map(|caveat| Line::plain("  Caveat: ").hanging().and(caveat));
    let (above, below) = if text.len() <= SHORT { (text, Vec::new()) } else { (Vec::new(), text) };
    let title = Line::labelled(Role::Heading, label, &fix.title).and(place);
    [title].into_iter().chain(above).chain(caveat).chain(below).collect()
}

fn changed_lines(fix: &Fix) -> Option<Vec<Line>> {
    let mut pending = PendingEdits::default();
    pending.apply(fix.writable()?).ok()?;
    let mut lines = Vec::new();
    for change in pending.changes_of_blocks() {
        let is_changed = |line: &&PatchLine| {
            matches!(line, PatchLine::Text(PatchSign::Added | PatchSign::Removed, _))
        };
        lines.extend(change?.0.iter().filter(is_changed).map(batch::patch_line));
    }
    Some(lines)
}
