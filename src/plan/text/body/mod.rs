//! The inside of a resource or an output, by recursive descent over its lines.

mod brackets;
mod cursor;
mod damage;

use anyhow::{Result, ensure};

use super::abridgement;
use super::heredoc::{self, Heredoc};
use super::line::{PlanLine, PlanLines, PlanSign};
use super::members::Members;
use super::sequence::Sequence;
use super::sides::{Sides, elided};
use super::token::{self, Comment};
use crate::plan::Completeness;
use crate::value::{Document, MAX_DEPTH, Path, Step, Value};
use damage::Damage;

/// What a pair of braces holds, which decides what a missing member is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Braces {
    Block,
    Object,
}

/// What reading a body found beside its values.
#[derive(Default)]
pub struct BodyNotes<'a> {
    pub unread: Vec<&'a str>,
    pub replace_paths: Vec<Path>,
    pub completeness: Completeness,
}

/// Reads one resource or output. Its lines show the old and the new value at once.
pub struct BodyParser<'a, 'l> {
    lines: &'l mut PlanLines<'a>,
    /// The line that is being read.
    line: PlanLine<'a>,
    path: Vec<Step>,
    depth: usize,
    /// The length of `path` at the outermost `jsonencode` around this place.
    document: Option<usize>,
    /// How many more hidden elements may be given a placeholder.
    spare_elements: usize,
    /// The warnings above the next member.
    warnings: Vec<Comment>,
    /// A "whitespace changes" comment has been passed.
    is_respelled: bool,
    damage: Damage,
    found: BodyNotes<'a>,
}

/// What was read, and the rest of the line on which it ends.
type Read<'a> = Result<(Sides, &'a str)>;

impl<'a, 'l> BodyParser<'a, 'l> {
    /// `line` has been taken from `lines`, and is where the body starts.
    pub fn new(lines: &'l mut PlanLines<'a>, line: PlanLine<'a>) -> Self {
        Self {
            lines,
            line,
            path: Vec::new(),
            depth: 0,
            document: None,
            spare_elements: 0,
            warnings: Vec::new(),
            is_respelled: false,
            damage: Damage::default(),
            found: BodyNotes::default(),
        }
    }

    /// `text` starts at the resource's opening brace.
    pub fn resource(mut self, text: &'a str) -> Result<(Sides, BodyNotes<'a>)> {
        self.damage = Damage::of(self.line, text);
        let (sides, rest) = self.term(text, Braces::Block, None)?;
        self.expect_end(rest);
        Ok((sides, self.found))
    }

    /// `text` follows the output's equals sign.
    pub fn output(
        mut self,
        text: &'a str,
        warnings: Vec<Comment>,
    ) -> Result<(Sides, BodyNotes<'a>)> {
        self.warnings = warnings;
        Ok((self.member(text, Braces::Object, Vec::new())?, self.found))
    }

    /// The value on the current line, at `steps` below the current path.
    fn member(&mut self, text: &'a str, braces: Braces, steps: Vec<Step>) -> Result<Sides> {
        let (sign, length) = (self.line.sign, self.path.len());
        let warnings = std::mem::take(&mut self.warnings);
        self.path.extend(steps);
        let (sides, rest) = self.change(text, braces, sign)?;
        self.expect_end(rest);
        self.path.truncate(length);
        let is_remarked = warnings.contains(&Comment::ValueIsUnchanged)
            && sides.before.iter().chain(&sides.after).filter(|side| side.is_secret()).count() == 2;
        let becomes_sensitive = warnings.contains(&Comment::BecomesSensitive);
        Ok(if is_remarked { Sides::remarked(becomes_sensitive) } else { sides })
    }

    /// A term, or `old -> new`.
    fn change(&mut self, text: &'a str, braces: Braces, mut sign: Option<PlanSign>) -> Read<'a> {
        // It has no value on either side. OpenTofu prints it as changed in every update.
        if let Some(rest) = token::write_only(text) {
            let rest = self.skip_trailing_comments(rest);
            return Ok((Sides::same(Value::Null), rest.strip_prefix("-> null").unwrap_or(rest)));
        }
        let (first, mut rest) = self.term(text, braces, sign)?;
        let mut last = None;
        rest = self.skip_trailing_comments(rest);
        while let Some(next) = rest.strip_prefix("->") {
            let (term, tail) = self.term(next.trim_start(), braces, Some(PlanSign::Add))?;
            (last, rest) = (Some(term), self.skip_trailing_comments(tail));
        }
        let is_null = |term: &Sides| term.after.as_ref().is_some_and(Value::is_null);
        let sides = match last {
            Some(last) if sign != Some(PlanSign::Remove) || !is_null(&last) => {
                sign = Some(PlanSign::Update);
                first.then(last)
            }
            _ => first,
        };
        Ok((sides.signed(sign), rest))
    }

    /// One value with no arrow in it: a scalar, brackets, `jsonencode(...)` or a heredoc.
    fn term(&mut self, text: &'a str, braces: Braces, sign: Option<PlanSign>) -> Read<'a> {
        ensure!(self.depth <= MAX_DEPTH, "a value is nested over {MAX_DEPTH} levels deep");
        self.depth += 1;
        let read = if let Some((value, rest)) = token::scalar(text) {
            (Sides::same(value), rest)
        } else if let Some(rest) = token::withheld(text) {
            (Sides::sensitive(), rest)
        } else if let Some(rest) = text.strip_prefix("{}") {
            (Members::default().finish(), rest)
        } else if let Some(rest) = text.strip_prefix("[]") {
            (Sequence::default().finish(), rest)
        } else if let Some(rest) = text.strip_prefix('{').filter(|rest| !rest.contains('}')) {
            self.expect_end(rest);
            self.object(braces)?
        } else if let Some(rest) = text.strip_prefix('[').filter(|rest| !rest.contains(']')) {
            self.expect_end(rest);
            self.list(']')?
        } else if let Some(rest) = text.strip_prefix("jsonencode(") {
            self.json(rest)?
        } else if let Some((tag, rest)) = heredoc::opening(text) {
            self.expect_end(rest);
            self.heredoc(tag, sign == Some(PlanSign::Update))
        } else if let Some(rest) = text.strip_prefix(token::MASK) {
            self.masked(rest, braces)?
        } else if let Some(rest) = abridgement::after_stand_in(text) {
            self.found.completeness = self.found.completeness.max(Completeness::Abridged);
            (Sides::hidden(), rest)
        } else {
            self.leave_unread();
            // What it opens must still be closed, or the next bracket would end the wrong thing.
            match text.char_indices().next_back() {
                Some((at, '{' | '[')) => self.term(&text[at..], braces, sign)?,
                _ => (Sides::hidden(), ""),
            }
        };
        self.depth -= 1;
        Ok(read)
    }

    /// `text` follows `jsonencode(`.
    fn json(&mut self, text: &'a str) -> Read<'a> {
        let outer = self.document;
        self.document.get_or_insert(self.path.len());
        self.is_respelled = false;
        let text = self.skip_trailing_comments(text);
        let is_respelled = self.is_respelled;
        let (trees, rest) = if text.is_empty() {
            let (mut lists, rest) = self.list(')')?;
            for side in [&mut lists.before, &mut lists.after] {
                *side = side.as_ref().and_then(|list| list.as_list()?.first().cloned());
            }
            (lists, rest)
        } else {
            let (trees, rest) = self.change(text, Braces::Object, None)?;
            (trees, self.skip_trailing_comments(rest.strip_prefix(')').unwrap_or(rest)))
        };
        self.document = outer;
        let is_changed = trees.is_changed || is_respelled || std::mem::take(&mut self.is_respelled);
        let document =
            |tree: Option<Value>| Some(Document::without_text(tree.unwrap_or_else(elided)));
        let (before, after) = (document(trees.before), document(trees.after));
        let after = if is_changed { after } else { before.clone() };
        Ok((Sides { before, after, is_changed, hides: trees.hides, ..Sides::default() }, rest))
    }

    fn heredoc(&mut self, tag: &str, has_signs: bool) -> (Sides, &'a str) {
        let heredoc = Heredoc::read(self.lines, tag, self.line.column);
        let (before, after) = heredoc.sides(has_signs);
        self.found.completeness = self.found.completeness.max(heredoc.completeness());
        self.found.unread.extend(heredoc.intruders());
        let rest = heredoc.rest.unwrap_or_default();
        self.line.body = rest;
        (Sides { is_changed: before != after, ..Sides::changed(before, after) }, rest)
    }
}
