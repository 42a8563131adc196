//! The inside of a resource that a CI has masked, or that was pasted in part or without its spaces.

use anyhow::Result;

use super::{BodyNotes, BodyParser, Braces, Read};
use crate::plan::text::line::{PlanLine, PlanSign};
use crate::plan::text::members::Members;
use crate::plan::text::sequence::Sequence;
use crate::plan::text::sides::Sides;
use crate::plan::text::token::{self, Comment, MASK, MemberName};
use crate::plan::text::{abridgement, fragment};
use crate::value::{Step, Text};

/// The key for the elements of a list that starts above a fragment.
const UNNAMED_LIST: &str = "(a list)";

/// The kinds of damage seen so far in one resource. They decide how an ambiguous line is read.
#[derive(Default)]
pub(super) struct Damage {
    has_masked_braces: bool,
    /// The resource is created or destroyed, so all its bullets were one sign.
    opens_with_bullet: bool,
    has_glued_signs: bool,
}

impl Damage {
    /// `brace` is the end of `opening`, the resource's first line.
    pub fn of(opening: PlanLine, brace: &str) -> Self {
        Self {
            has_masked_braces: brace.starts_with(MASK),
            opens_with_bullet: PlanLine::of(opening.text).without_bullet().is_some(),
            has_glued_signs: false,
        }
    }

    pub fn repaired<'a>(&mut self, line: PlanLine<'a>) -> PlanLine<'a> {
        if self.opens_with_bullet
            && let Some(line) = line.without_bullet()
        {
            return line;
        }
        let unglued = line.unglued();
        self.has_glued_signs |= unglued.sign != line.sign;
        // To read a removed `80` as an unchanged `-80` would hide a change.
        match unglued.body.strip_prefix('-') {
            Some(number) if self.has_glued_signs && unglued.sign.is_none() => {
                unglued.with_sign(PlanSign::Remove, number)
            }
            _ => unglued,
        }
    }
}

impl<'a> BodyParser<'a, '_> {
    /// Reads a CI's `***`: a bracket if lines are nested below it, and else a secret. `rest`
    /// follows it.
    pub(super) fn masked(&mut self, rest: &'a str, braces: Braces) -> Read<'a> {
        if self.damage.has_masked_braces
            && let Some(rest) = rest.strip_prefix(MASK)
        {
            return Ok((Members::default().finish(), rest));
        }
        let below = self.lines.peek_filled().map(PlanLine::unglued);
        let is_nested = match below {
            Some(below) if self.line.is_indented() => below.column > self.line.column,
            _ => self.damage.has_masked_braces,
        };
        let ends_line = rest.is_empty() || token::forces_replacement(rest).is_some();
        if !ends_line || !is_nested && braces != Braces::Block {
            return Ok((Sides::sensitive(), rest));
        }
        self.expect_end(rest);
        let is_element = |line: PlanLine| {
            let has_name = token::name(line.body).is_some() || line.comment().is_some();
            !has_name && (line.sign.is_some() || !line.body.starts_with(MASK))
        };
        if braces == Braces::Object && below.is_some_and(is_element) {
            self.list(']')
        } else {
            self.object(braces)
        }
    }

    /// What follows the current line's mask, if that closes the bracket of `opening`.
    pub(super) fn after_masked_closer(&self, opening: PlanLine) -> Option<&'a str> {
        let is_level = !opening.is_indented() || self.line.column <= opening.column;
        let is_expected = opening.body.contains(MASK) || self.damage.has_masked_braces;
        let closes = self.line.sign.is_none() && is_level && is_expected;
        if closes { self.line.body.strip_prefix(MASK) } else { None }
    }

    /// Reads lines that have no resource around them. Nothing says how deep they are, so they are
    /// taken for top-level attributes.
    pub fn fragment(mut self) -> Result<(Sides, BodyNotes<'a>)> {
        let (mut members, mut elements) = (Members::default(), Sequence::default());
        members.hides_blocks = true;
        elements.leave_gap();
        while !self.is_cut()
            && self.lines.peek_filled().is_some_and(|next| fragment::belongs(&next))
        {
            let line = self.take_line();
            if fragment::is_closer(&line)
                || Comment::of(&line).is_some()
                || abridgement::is_gap(&line)
            {
                continue;
            }
            if token::name(line.body).is_some() {
                self.add_member(&mut members, line, Braces::Block)?;
            } else {
                let steps = vec![Step::Key(UNNAMED_LIST.into()), elements.next_step(line.sign)];
                elements.push(self.member(line.body, Braces::Object, steps)?);
            }
        }
        let elements = elements.finish();
        if elements.is_changed {
            members.insert(MemberName::Key(Text::from(UNNAMED_LIST)), elements);
        }
        Ok((members.finish(), self.found))
    }
}
