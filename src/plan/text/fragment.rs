//! Tells lines from inside a resource, pasted without the line that opens it, from other text.

use super::abridgement;
use super::landmark::Landmark;
use super::line::{PlanLine, PlanLines, PlanSign};
use super::token::{self, Comment};

/// How far below its first line a fragment must show that it is of a plan.
const MAX_CONTEXT: usize = 40;

/// Whether the first of `lines` starts one. Configuration and a `git diff` have such lines too.
pub fn starts(lines: PlanLines) -> bool {
    let mut run = lines.take(MAX_CONTEXT).take_while(|line| !line.is_blank() && belongs(line));
    run.any(|line| is_a_plans_edit(&line))
}

pub fn belongs(line: &PlanLine) -> bool {
    let line = line.unglued();
    let is_element = || {
        let is_value =
            token::scalar(line.body).is_some_and(|(_, rest)| rest.starts_with([',', ' ']));
        line.body.starts_with(['{', '[']) && line.is_edit() || is_value && line.body.contains(',')
    };
    let is_member = token::name(line.body).is_some() || is_element();
    Landmark::of(&line).is_none()
        && (is_member && (line.sign.is_none() || line.is_edit())
            || is_closer(&line)
            || Comment::of(&line).is_some()
            || abridgement::is_gap(&line))
}

/// Of a bracket that was opened above the fragment.
pub fn is_closer(line: &PlanLine) -> bool {
    line.sign.is_none() && (line.body.starts_with(['}', ']', ')']) || line.body == token::MASK)
}

pub fn is_a_plans_edit(line: &PlanLine) -> bool {
    let line = line.unglued();
    let clues = ["->", token::UNKNOWN, "forces replacement"];
    let is_telling = line.sign == Some(PlanSign::Update) && line.text.contains('~')
        || line.text.starts_with("    ")
        || clues.iter().any(|clue| line.body.contains(clue));
    line.is_edit() && token::name(line.body).is_some() && is_telling
}
