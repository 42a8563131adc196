//! `a`: the whole plan summed up, whatever the search, and the word that approves it.

use super::marks::Marks;
use crate::layout::row::Row;
use crate::layout::{Line, Role, against, counted, risk, summary};
use crate::noise::Verdict;
use crate::plan::Action;
use crate::review::Review;
use crate::review::outline::{Scope, Topic};

/// Typing a count cannot become a habit, as `yes` does.
pub fn answer(review: &Review) -> String {
    match review.count(Action::is_destructive) {
        0 => "yes".into(),
        count => count.to_string(),
    }
}

pub fn prompt(review: &Review) -> &'static str {
    match review.count(Action::is_destructive) {
        0 => "Type yes to apply: ",
        _ => "Type how many are destroyed or replaced, to apply: ",
    }
}

pub fn lines(review: &Review, marks: &Marks) -> Vec<Line> {
    let mut lines = vec![summary::totals(review)];
    lines.extend(review.warnings.iter().map(summary::banner));
    lines.extend(against::headline(review));
    lines.extend(summary::all_clear(review));
    let noise = review.resources.len() - review.counts().of(Verdict::Real);
    lines.push(Line::plain(format!("{} will also be applied.", counted(noise, "noise update"))));
    let is_destroyed = |&index: &usize| review.resources[index].entry.action.is_destructive();
    let destroyed: Vec<_> = review.in_reading_order().filter(is_destroyed).collect();
    if review.risk_count() > 0 {
        let count = counted(review.risk_count(), "risk").to_uppercase();
        lines.extend([Line::default(), Line::of(Role::Danger, count)]);
        lines.extend(risk::each(review).map(|line| line.indented(2)));
    }
    lines.push(Line::default());
    lines.push(match destroyed.len() {
        0 => Line::plain("Nothing is destroyed or replaced."),
        count => Line::of(Role::Danger, format!("{count} DESTROYED OR REPLACED")),
    });
    lines.extend(
        destroyed.into_iter().map(|member| Row::of(review, &[member], Scope::Whole).listed()),
    );
    let open: Vec<_> = marks.open_rows().collect();
    if !open.is_empty() {
        lines.extend([
            Line::default(),
            Line::labelled(Role::Heading, "NOT MARKED REVIEWED", counted(open.len(), "row")),
        ]);
        lines.extend(open.into_iter().map(|item| match item.topic {
            Topic::Resources => Row::title_of(review, &item.members).indented(2),
            Topic::SharedEdits => Row::of_item(review, item).listed(),
        }));
    }
    lines
}
