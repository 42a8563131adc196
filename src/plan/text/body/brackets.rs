//! Reads what stands between brackets: the members of a block or an object, or a list's elements.

use anyhow::Result;

use super::cursor::BracketItem;
use super::{BodyParser, Braces, Read};
use crate::plan::text::line::{PlanLine, PlanSign};
use crate::plan::text::members::Members;
use crate::plan::text::sequence::Sequence;
use crate::plan::text::sides::Sides;
use crate::plan::text::token::{self, Comment, MemberName};
use crate::value::Value;

impl<'a> BodyParser<'a, '_> {
    pub(super) fn object(&mut self, braces: Braces) -> Read<'a> {
        let (mut members, mut is_sensitive) = (Members::default(), false);
        let opening = self.line;
        loop {
            match self.next_item('}', opening) {
                BracketItem::Member(line) => self.add_member(&mut members, line, braces)?,
                BracketItem::Comment(Comment::Hidden(_)) => members.hides = true,
                BracketItem::Comment(Comment::HiddenBlocks) | BracketItem::Gap => {
                    members.hides_blocks = true
                }
                BracketItem::Comment(Comment::SensitiveBlock) => is_sensitive = true,
                BracketItem::Comment(warning) => self.warnings.push(warning),
                BracketItem::End(rest) => {
                    members.hides |= self.is_cut() || !self.found.unread.is_empty();
                    let sides = members.finish();
                    let is_withheld = is_sensitive && !sides.is_changed;
                    return Ok((if is_withheld { Sides::sensitive() } else { sides }, rest));
                }
            }
        }
    }

    pub(super) fn add_member(
        &mut self,
        members: &mut Members,
        line: PlanLine<'a>,
        braces: Braces,
    ) -> Result<()> {
        let Some((name, text)) = token::name(line.body).filter(|(name, _)| !members.has(name))
        else {
            return self.skip(line);
        };
        let is_block = matches!(name, MemberName::Block(_) | MemberName::LabelledBlock(..));
        let inner = if is_block { Braces::Block } else { Braces::Object };
        let mut sides = self.member(text, inner, members.steps(&name, line.sign))?;
        if is_block && text.starts_with(token::UNKNOWN) {
            // The old blocks, if any, are printed on their own as removed.
            sides = Sides::same(Value::Unknown).signed(Some(PlanSign::Add));
        } else if matches!(name, MemberName::Attribute(_)) && self.document.is_none() {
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
    fn skip(&mut self, line: PlanLine<'a>) -> Result<()> {
        let (below, count) = (self.lines.clone(), self.found.unread.len());
        let value = line.body.split_once("= ").map_or(line.body, |(_, value)| value);
        self.change(value, Braces::Object, line.sign)?;
        self.found.unread.truncate(count);
        let skipped = below.until(self.lines).filter(|line| !line.is_blank());
        self.found.unread.extend([line].into_iter().chain(skipped).map(|line| line.text));
        Ok(())
    }

    pub(super) fn list(&mut self, closer: char) -> Read<'a> {
        let (mut elements, opening) = (Sequence::default(), self.line);
        loop {
            match self.next_item(closer, opening) {
                BracketItem::Gap => elements.leave_gap(),
                BracketItem::Member(line) => {
                    let step = elements.next_step(line.sign);
                    elements.push(self.member(line.body, Braces::Object, vec![step])?);
                }
                BracketItem::Comment(Comment::Hidden(count)) => {
                    let count = count.min(self.spare_elements);
                    self.spare_elements -= count;
                    for _ in 0..count {
                        elements.push(Sides::hidden());
                    }
                }
                BracketItem::Comment(warning) => self.warnings.push(warning),
                BracketItem::End(rest) => {
                    if self.is_cut() {
                        elements.push(Sides::hidden());
                    }
                    return Ok((elements.finish(), rest));
                }
            }
        }
    }
}
