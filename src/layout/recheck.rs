//! What is said after `--recheck`.

use super::row::{Row, name_of};
use super::{Line, Role, counted, fix};
use crate::noise::Verdict;
use crate::review::Review;
use crate::review::fix::{Aim, Fix};
use crate::review::outline::Scope;
use crate::review::recheck::Outcome;

/// `review` is of the plan that followed the apply, and `outcomes` has one for each of its resources.
pub fn lines(review: &Review, outcomes: &[Outcome]) -> Vec<Line> {
    let rows = |wanted: Outcome| -> Vec<Vec<usize>> {
        let of_group = |members: &[usize]| -> Vec<usize> {
            members.iter().copied().filter(|&member| outcomes[member] == wanted).collect()
        };
        let rows = review.groups.iter().map(|group| of_group(group));
        rows.filter(|members| !members.is_empty()).collect()
    };
    let paragraphs = [
        came_back(review, &rows(Outcome::CameBack)),
        rivals(review, outcomes),
        untried(review, &rows(Outcome::Untried)),
    ];
    let mut lines = Vec::new();
    for paragraph in paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()) {
        lines.push(Line::default());
        lines.extend(paragraph);
    }
    if lines.is_empty() {
        lines =
            vec![Line::default(), Line::labelled(Role::Noise, "RECHECKED", "Nothing came back.")];
    }
    lines
}

fn size(rows: &[Vec<usize>]) -> String {
    counted(rows.iter().map(Vec::len).sum(), "resource")
}

fn came_back(review: &Review, rows: &[Vec<usize>]) -> Vec<Line> {
    if rows.is_empty() {
        return Vec::new();
    }
    let text =
        format!("{}, straight after the apply. Applying does not make these so.", size(rows));
    let mut lines = vec![Line::labelled(Role::LikelyNoise, "CAME BACK", text)];
    for members in rows {
        lines.push(Row::of(review, members, Scope::Whole).listed());
        if review.resources[members[0]].verdict() == Verdict::Real {
            let why = "It stays real: coming back clears no replacement, risk, secret, tag or label, \
                       nor what is new.";
            lines.push(Line::plain(why).indented(6));
        }
        if let Some(cure) = review.fixes(members[0]).iter().find(|fix| fix.aim.is_cure()) {
            lines.extend(fix::in_full(cure, "FIX").into_iter().map(|line| line.indented(6)));
        }
    }
    let fixes = rows.iter().flatten().flat_map(|&member| review.fixes(member));
    let mut commands: Vec<&str> =
        fixes.filter(|fix| fix.aim == Aim::Fold).filter_map(Fix::text).collect();
    commands.dedup();
    let advice = "  Make the configuration say what the server keeps, \
                  or see the other fixes in `tfsift plan`.";
    lines.push(Line::plain(advice));
    if !commands.is_empty() {
        lines.push(Line::plain(
            "  Or, where it is harmless, accept it for the team with your reason:",
        ));
        lines.extend(commands.into_iter().map(|command| Line::plain(command).indented(6)));
    }
    lines
}

/// Pairs of resources that manage one value, so that each apply undoes the other.
fn rivals(review: &Review, outcomes: &[Outcome]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, outcome) in outcomes.iter().enumerate() {
        if let Outcome::Undoes(rival) = outcome {
            let text = format!("{} and {rival}", name_of(review, index));
            lines.extend([
                Line::labelled(Role::Danger, "UNDO EACH OTHER", text),
                Row::of(review, &[index], Scope::Whole).listed(),
            ]);
        }
    }
    if !lines.is_empty() {
        let advice = "Each apply takes back what the other resource wrote, so this stays real. Let one of them own the value.";
        lines.push(Line::plain(advice).indented(2));
    }
    lines
}

fn untried(review: &Review, rows: &[Vec<usize>]) -> Vec<Line> {
    if rows.is_empty() {
        return Vec::new();
    }
    let text = format!(
        "{}, with changes that this apply did not make. Another recheck would test them.",
        size(rows)
    );
    let heading = Line::labelled(Role::Heading, "STILL TO DO", text);
    [heading]
        .into_iter()
        .chain(rows.iter().map(|members| Row::of(review, members, Scope::Whole).listed()))
        .collect()
}
