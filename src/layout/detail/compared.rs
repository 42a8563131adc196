//! What a detail says under `--against`: each value then and now.

use super::Options;
use super::changes::{column, edit_lines};
use crate::diff::Change;
use crate::layout::change::sign;
use crate::layout::row::compared::note;
use crate::layout::{Line, Role, some_of};
use crate::review::Review;
use crate::review::against::{Compared, Comparison, Difference, Differs, Novelty};

pub fn then_and_now(review: &Review, compared: Option<&Compared>) -> Vec<Line> {
    match review.comparison.as_ref().zip(compared) {
        Some((comparison, compared)) => explained(comparison, compared),
        None => Vec::new(),
    }
}

/// Then and now, as far as the earlier plan holds values.
fn explained(comparison: &Comparison, compared: &Compared) -> Vec<Line> {
    let name = &comparison.name;
    let mut lines = Vec::new();
    if compared.novelty == Novelty::Changed {
        let text = match &compared.earlier_action {
            Some(action) => format!("since {name}, where its action was {action}"),
            None if comparison.has_values => format!("since {name}"),
            None => format!("since {name}, a report that holds no values to show"),
        };
        lines.push(Line::aligned_label(Role::Heading, "CHANGED", text));
    }
    // Where the action itself changed, the values are not worth comparing.
    let shown: &[Difference] =
        if compared.earlier_action.is_none() { &compared.differences } else { &[] };
    let column = column(shown.iter().map(|difference| &difference.change.path));
    for Difference { what, change: Change { path, edit } } in shown {
        let note = Line::plain(format!("   ({})", note(*what)));
        if *what == Differs::Source {
            lines.push(Line::plain("  ").then(sign(edit)).and(format!(" {path:#}")).then(note));
            continue;
        }
        let margin = Line::plain("  ");
        lines.extend(edit_lines(margin, path, edit, column, None, Options::default(), note));
    }
    if !compared.uncompared.is_empty() {
        let text = format!("with {name}: {}", uncompared(compared));
        lines.push(Line::aligned_label(Role::Heading, "NOT COMPARED", text));
    }
    lines
}

fn uncompared(compared: &Compared) -> String {
    let places = compared.uncompared.iter().map(|path| {
        if path.is_empty() {
            "a secret that names it".into()
        } else {
            format!("the secret in {path:#}")
        }
    });
    some_of(places, usize::MAX)
}
