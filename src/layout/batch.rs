//! Fixes that are written together: which they are, what they cost, and their patch.

use super::{Line, Role, counted, some_of};
use crate::layout::row::name_of;
use crate::review::Review;
use crate::review::fix::batch::{Batch, ChosenFix, FixOutcome};
use crate::source::edit::{FileChange, PatchLine, PatchSign};

const MAX_FILES_NAMED: usize = 5;

/// One line for each fix that is written. `outcomes` are those of `--check`, in the same order.
pub fn taken(review: &Review, batch: &Batch, outcomes: Option<&[FixOutcome]>) -> Vec<Line> {
    let line = |(index, chosen): (usize, &ChosenFix)| {
        let line = Line::labelled(Role::Heading, "FIX", heading(review, chosen));
        match outcomes.and_then(|outcomes| outcomes.get(index)) {
            Some(FixOutcome::Cleared) => line.and(": ").with(Role::Add, "cleared"),
            Some(FixOutcome::ClearsAfterApply) => {
                line.and(": ").with(Role::Add, "clears after one apply")
            }
            Some(FixOutcome::DidNotHelp) => line.and(": ").with(Role::Danger, "did not help"),
            None => line,
        }
    };
    batch.taken.iter().enumerate().map(line).collect()
}

/// What the fixes cost, and which were left.
pub fn notes(review: &Review, batch: &Batch) -> Vec<Line> {
    let mut lines = Vec::new();
    for chosen in &batch.taken {
        let Some(caveat) = &chosen.fix.caveat else { continue };
        let text = format!("{}: {caveat}", members(review, &chosen.members));
        lines.push(Line::labelled(Role::Heading, "CAVEAT", text));
    }
    for (chosen, obstacle) in &batch.refused {
        let details = chosen.fix.text().or(chosen.fix.caveat.as_deref()).unwrap_or_default();
        let why = obstacle.to_string();
        let mut text = heading(review, chosen);
        if !details.contains(&why) {
            text += &format!(": {why}");
        }
        lines.push(Line::labelled(Role::Update, "NOT WRITTEN", text));
        lines.extend(details.lines().map(|line| Line::plain(line).indented(4)));
    }
    if batch.unsafe_left > 0 {
        let rows = counted(batch.unsafe_left, "row");
        lines.push(Line::plain(format!("--all adds a fix with a caveat for {rows}.")));
    }
    if batch.manual_left > 0 {
        let rows = counted(batch.manual_left, "row");
        lines.push(Line::plain(format!(
            "A fix for {rows} is yours to choose: w in the explorer writes it."
        )));
    }
    lines
}

pub fn written(changes: &[FileChange]) -> String {
    let names = changes.iter().map(|change| change.path.display().to_string());
    format!("Wrote {}.", some_of(names, MAX_FILES_NAMED))
}

pub fn patch(changes: &[FileChange]) -> Vec<Line> {
    let mut lines = Vec::new();
    for FileChange { path, old, patch, .. } in changes {
        let name = Line::of(Role::Heading, path.display().to_string());
        lines.extend([Line::default(), name.and(if old.is_none() { "   (new)" } else { "" })]);
        match patch {
            Some(patch) => lines.extend(patch.0.iter().map(patch_line)),
            None => {
                lines.push(Line::plain("The lines are not shown, since they may hold a secret."))
            }
        }
    }
    lines
}

pub(super) fn patch_line(line: &PatchLine) -> Line {
    let (sign, text) = match line {
        PatchLine::Hunk(header) => return Line::of(Role::Noise, header),
        PatchLine::Text(sign, text) => (sign, text.trim_start_matches('\u{feff}').trim_end()),
    };
    let (role, start) = match sign {
        PatchSign::Same => (Role::Plain, Line::plain(" ")),
        PatchSign::Removed => (Role::Remove, Line::removed()),
        PatchSign::Added => (Role::Add, Line::added()),
    };
    start.hanging().with(role, text.replace('\t', "  "))
}

fn heading(review: &Review, chosen: &ChosenFix) -> String {
    format!("{}: {}", members(review, &chosen.members), chosen.fix.title)
}

fn members(review: &Review, members: &[usize]) -> String {
    some_of(members.iter().map(|&member| name_of(review, member)), 1)
}
