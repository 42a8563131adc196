//! Fixes as lines: one in full, and the titles of the others.

use super::{Line, Role};
use crate::review::fix::{Body, Fix};
use crate::rules::Paste;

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
    let text: Vec<_> =
        fix.text().unwrap_or_default().lines().map(|line| Line::plain(line).indented(4)).collect();
    let caveat = fix.caveat.as_ref().map(|caveat| Line::plain("  Caveat: ").hanging().and(caveat));
    let (above, below) = if text.len() <= SHORT { (text, Vec::new()) } else { (Vec::new(), text) };
    let title = Line::labelled(Role::Heading, label, &fix.title).and(place);
    [title].into_iter().chain(above).chain(caveat).chain(below).collect()
}
