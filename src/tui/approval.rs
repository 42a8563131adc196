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
    lines.extend(risks(review));
    lines.extend(destroyed(review));
    lines.extend(unreviewed(review, marks));
    lines
}

fn risks(review: &Review) -> Vec<Line> {
    if review.risk_count() == 0 {
        return Vec::new();
    }
    let count = counted(review.risk_count(), "risk").to_uppercase();
    let mut lines = vec![Line::default(), Line::of(Role::Danger, count)];
    lines.extend(risk::each(review).map(|line| line.indented(2)));
    lines
}

fn destroyed(review: &Review) -> Vec<Line> {
    let is_destroyed = |&index: &usize| review.resources[index].entry.action.is_destructive();
    let destroyed: Vec<usize> = review.in_reading_order().filter(is_destroyed).collect();
    let heading = match destroyed.len() {
        0 => Line::plain("Nothing is destroyed or replaced."),
        count => Line::of(Role::Danger, format!("{count} DESTROYED OR REPLACED")),
    };
    let mut lines = vec![Line::default(), heading];
    for index in destroyed {
        lines.push(Row::of(review, &[index], Scope::Whole).listed());
    }
    lines
}

fn unreviewed(review: &Review, marks: &Marks) -> Vec<Line> {
    let items: Vec<_> = marks.unreviewed_rows().collect();
    if items.is_empty() {
        return Vec::new();
    }
    let heading = Line::labelled(Role::Heading, "NOT MARKED REVIEWED", counted(items.len(), "row"));
    let mut lines = vec![Line::default(), heading];
    for item in items {
        lines.push(match item.topic {
            Topic::Resources => Row::title_of(review, &item.members).indented(2),
            Topic::SharedEdits => Row::of_item(review, item).listed(),
        });
    }
    lines
}
