//! The inside of a resource or an output, by recursive descent over its lines.

mod damage;

use anyhow::{Result, ensure};

use super::abridgement;
use super::header::Header;
use super::heredoc::{self, Heredoc};
use super::landmark::Landmark;
use super::line::{Line, Lines, Sign};
use super::members::Members;
use super::sequence::Sequence;
use super::sides::{Sides, elided};
use super::token::{self, Comment, Name};
use crate::plan::Extent;
use crate::value::{Document, MAX_DEPTH, Path, Step, Value};
use damage::Damage;

/// Hidden elements are stood in for one by one, which keeps the indexes of the rest right. This
/// many can be for each line read, so that a false count cannot exhaust memory.
const HIDDEN_PER_LINE: usize = 32;

/// What a pair of braces holds, which decides what a missing member is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Braces {
    Block,
    Object,
}

/// What was noticed on the way.
#[derive(Default)]
pub struct Findings<'a> {
    pub unread: Vec<&'a str>,
    pub replace_paths: Vec<Path>,
    pub extent: Extent,
}

pub struct Body<'a, 'l> {
    lines: &'l mut Lines<'a>,
    /// The line that is being read.
    line: Line<'a>,
    path: Vec<Step>,
    depth: usize,
    /// The length of `path` at the outermost `jsonencode` around this place.
    document: Option<usize>,
    spare_elements: usize,
    /// The warnings above the next member.
    warnings: Vec<Comment>,
    /// A "whitespace changes" comment has been passed.
    is_respelled: bool,
    damage: Damage,
    found: Findings<'a>,
}

enum Item<'a> {
    Member(Line<'a>),
    Comment(Comment),
    /// The author left out some lines here.
    Gap,
    /// What follows the closing bracket.
    End(&'a str),
}

/// What was read, and the rest of the line on which it ends.
type Read<'a> = Result<(Sides, &'a str)>;

impl<'a, 'l> Body<'a, 'l> {
    /// `line` has been taken from `lines`, and is where the body starts.
    pub fn new(lines: &'l mut Lines<'a>, line: Line<'a>) -> Self {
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
            found: Findings::default(),
        }
    }

    /// `text` starts at the resource's opening brace.
    pub fn resource(mut self, text: &'a str) -> Result<(Sides, Findings<'a>)> {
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
    ) -> Result<(Sides, Findings<'a>)> {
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
    fn change(&mut self, text: &'a str, braces: Braces, mut sign: Option<Sign>) -> Read<'a> {
        // It has no value on either side. OpenTofu prints it as changed in every update.
        if let Some(rest) = token::write_only(text) {
            let rest = self.remarks(rest);
            return Ok((Sides::same(Value::Null), rest.strip_prefix("-> null").unwrap_or(rest)));
        }
        let (first, mut rest) = self.term(text, braces, sign)?;
        let mut last = None;
        rest = self.remarks(rest);
        while let Some(next) = rest.strip_prefix("->") {
            let (term, tail) = self.term(next.trim_start(), braces, Some(Sign::Add))?;
            (last, rest) = (Some(term), self.remarks(tail));
        }
        let is_null = |term: &Sides| term.after.as_ref().is_some_and(Value::is_null);
        let sides = match last {
            Some(last) if sign != Some(Sign::Remove) || !is_null(&last) => {
                sign = Some(Sign::Update);
                first.then(last)
            }
            _ => first,
        };
        Ok((sides.signed(sign), rest))
    }

    fn term(&mut self, text: &'a str, braces: Braces, sign: Option<Sign>) -> Read<'a> {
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
            self.heredoc(tag, sign == Some(Sign::Update))
        } else if let Some(rest) = text.strip_prefix(token::MASK) {
            self.masked(rest, braces)?
        } else if let Some(rest) = abridgement::after_stand_in(text) {
            self.found.extent = self.found.extent.max(Extent::Abridged);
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

    fn object(&mut self, braces: Braces) -> Read<'a> {
        let (mut members, mut is_sensitive) = (Members::default(), false);
        let opening = self.line;
        loop {
            match self.next_item('}', opening) {
                Item::Member(line) => self.add_member(&mut members, line, braces)?,
                Item::Comment(Comment::Hidden(_)) => members.hides = true,
                Item::Comment(Comment::HiddenBlocks) | Item::Gap => members.hides_blocks = true,
                Item::Comment(Comment::SensitiveBlock) => is_sensitive = true,
                Item::Comment(warning) => self.warnings.push(warning),
                Item::End(rest) => {
                    members.hides |= self.is_cut() || !self.found.unread.is_empty();
                    let sides = members.finish();
                    let is_withheld = is_sensitive && !sides.is_changed;
                    return Ok((if is_withheld { Sides::sensitive() } else { sides }, rest));
                }
            }
        }
    }

    fn add_member(&mut self, members: &mut Members, line: Line<'a>, braces: Braces) -> Result<()> {
        let Some((name, text)) = token::name(line.body).filter(|(name, _)| !members.has(name))
        else {
            return self.skip(line);
        };
        let is_block = matches!(name, Name::Block(_) | Name::LabelledBlock(..));
        let inner = if is_block { Braces::Block } else { Braces::Object };
        let mut sides = self.member(text, inner, members.steps(&name, line.sign))?;
        if is_block && text.starts_with(token::UNKNOWN) {
            // The old blocks, if any, are printed on their own as removed.
            sides = Sides::same(Value::Unknown).signed(Some(Sign::Add));
        } else if matches!(name, Name::Attribute(_)) && self.document.is_none() {
            // An attribute is null where it has no value, but a key can be absent.
            let is_nulled = self.line.body.contains("-> null");
            if braces == Braces::Block && sides.after != Some(Value::Null) {
                sides.before.get_or_insert(Value::Null);
            }
            if (braces == Braces::Block || is_nulled) && sides.before != Some(Value::Null) {
                sides.after.get_or_insert(Value::Null);
            }
        }
        members.insert(name, sides);
        Ok(())
    }

    /// Leaves a line unread, along with all that it opens.
    fn skip(&mut self, line: Line<'a>) -> Result<()> {
        let (below, count) = (self.lines.clone(), self.found.unread.len());
        let value = line.body.split_once("= ").map_or(line.body, |(_, value)| value);
        self.change(value, Braces::Object, line.sign)?;
        self.found.unread.truncate(count);
        let skipped = below.until(self.lines).filter(|line| !line.is_blank());
        self.found.unread.extend([line].into_iter().chain(skipped).map(|line| line.text));
        Ok(())
    }

    fn list(&mut self, closer: char) -> Read<'a> {
        let (mut elements, opening) = (Sequence::default(), self.line);
        loop {
            match self.next_item(closer, opening) {
                Item::Gap => elements.leave_gap(),
                Item::Member(line) => {
                    let step = elements.next_step(line.sign);
                    elements.push(self.member(line.body, Braces::Object, vec![step])?);
                }
                Item::Comment(Comment::Hidden(count)) => {
                    let count = count.min(self.spare_elements);
                    self.spare_elements -= count;
                    for _ in 0..count {
                        elements.push(Sides::hidden());
                    }
                }
                Item::Comment(warning) => self.warnings.push(warning),
                Item::End(rest) => {
                    if self.is_cut() {
                        elements.push(Sides::hidden());
                    }
                    return Ok((elements.finish(), rest));
                }
            }
        }
    }

    /// `text` follows `jsonencode(`.
    fn json(&mut self, text: &'a str) -> Read<'a> {
        let outer = self.document;
        self.document.get_or_insert(self.path.len());
        self.is_respelled = false;
        let text = self.remarks(text);
        let is_respelled = self.is_respelled;
        let (trees, rest) = if text.is_empty() {
            let (mut lists, rest) = self.list(')')?;
            for side in [&mut lists.before, &mut lists.after] {
                *side = side.as_ref().and_then(|list| list.as_list()?.first().cloned());
            }
            (lists, rest)
        } else {
            let (trees, rest) = self.change(text, Braces::Object, None)?;
            (trees, self.remarks(rest.strip_prefix(')').unwrap_or(rest)))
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
        self.found.extent = self.found.extent.max(heredoc.extent());
        self.found.unread.extend(heredoc.intruders());
        let rest = heredoc.rest.unwrap_or_default();
        self.line.body = rest;
        (Sides { is_changed: before != after, ..Sides::changed(before, after) }, rest)
    }

    /// `opening` is the line of the bracket that `closer` closes.
    fn next_item(&mut self, closer: char, opening: Line) -> Item<'a> {
        while !self.is_cut() && !self.is_interrupted() {
            let line = self.take_line();
            if let Some(rest) = line.body.strip_prefix(closer) {
                return Item::End(rest);
            } else if let Some(rest) = self.after_masked_closer(opening) {
                return Item::End(rest);
            } else if let Some(comment) = Comment::of(&line) {
                return Item::Comment(comment);
            } else if abridgement::is_gap(&line) {
                self.found.extent = self.found.extent.max(Extent::Abridged);
                return Item::Gap;
            } else if line.comment().is_none() && (line.sign.is_none() || line.is_edit()) {
                return Item::Member(line);
            }
            self.leave_unread();
        }
        self.found.extent = Extent::Cut;
        Item::End("")
    }

    fn is_cut(&self) -> bool {
        self.found.extent == Extent::Cut
    }

    /// Whether the text ends here, or goes on with something that no resource holds.
    fn is_interrupted(&mut self) -> bool {
        let Some(line) = self.lines.peek_filled() else { return true };
        let mut below = self.lines.clone();
        below.next();
        Landmark::of(&line).is_some_and(|landmark| landmark.interrupts())
            || Header::without_hash(&line, below).is_some()
    }

    fn take_line(&mut self) -> Line<'a> {
        if let Some(line) = self.lines.next() {
            self.line = self.damage.repaired(line);
        }
        self.spare_elements += HIDDEN_PER_LINE;
        self.line
    }

    /// Takes the commas and comments that can follow any part of a value.
    fn remarks(&mut self, mut text: &'a str) -> &'a str {
        loop {
            text = text.trim_start_matches([' ', ',']);
            if let Some(rest) = text.strip_prefix("# whitespace changes") {
                self.is_respelled = true;
                text = rest;
            } else if let Some(rest) = token::forces_replacement(text) {
                let path = Path::from(&self.path[..self.document.unwrap_or(self.path.len())]);
                if !path.is_empty() && self.found.replace_paths.last() != Some(&path) {
                    self.found.replace_paths.push(path);
                }
                text = rest;
            } else {
                return text;
            }
        }
    }

    fn expect_end(&mut self, rest: &'a str) {
        let rest = self.remarks(rest);
        if !rest.is_empty() && !abridgement::is_pointer(rest) {
            self.leave_unread();
        }
    }

    fn leave_unread(&mut self) {
        self.found.unread.push(self.line.text);
    }
}
