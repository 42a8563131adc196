//! Builds a [`Value`] from JSON.

use super::Error;
use super::scanner::{Container, Scanner};
use crate::value::document::{self, Depth};
use crate::value::{KeyForm, Map, Text, Value};

pub type Member = (Text, Value);

#[derive(Default)]
pub struct Parser<'a> {
    pub scanner: Scanner<'a>,
    /// The parts of the objects and lists that are open, so that each is allocated once.
    members: Vec<Member>,
    items: Vec<Value>,
    unescaped: String,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { scanner: Scanner::new(text), members: Vec::with_capacity(16), ..Self::default() }
    }

    pub fn value(&mut self, depth: Depth) -> Result<Value, Error> {
        match self.scanner.peek()? {
            b'{' => {
                let member = |parser: &mut Self, depth| Ok((parser.key()?, parser.value(depth)?));
                self.object(depth, member).map(Value::from)
            }
            b'[' => self.list(depth),
            b'"' => {
                Ok(document::open(self.scanner.string()?.unescape(&mut self.unescaped)?, depth))
            }
            _ => Ok(match self.scanner.literal()? {
                "null" => Value::Null,
                "true" => Value::Bool(true),
                "false" => Value::Bool(false),
                digits => Value::Number(digits.into()),
            }),
        }
    }

    pub fn key(&mut self) -> Result<Text, Error> {
        self.scanner.key()?.unescape(&mut self.unescaped).map(Text::new)
    }

    /// `member` reads each key with its value.
    pub fn object(
        &mut self,
        depth: Depth,
        mut member: impl FnMut(&mut Self, Depth) -> Result<Member, Error>,
    ) -> Result<Map, Error> {
        let depth = depth.deeper().ok_or(Error::TooDeep)?;
        let first = self.members.len();
        let mut has_more = self.scanner.enter(Container::Object)?;
        while has_more {
            let member = member(self, depth)?;
            self.members.push(member);
            has_more = self.scanner.advance(Container::Object)?;
        }
        let members = self.members.split_off(first);
        if !depth.is_in_document() {
            return Ok(members.into_iter().collect());
        }
        let form = KeyForm::of(&members);
        let map = Map::from_distinct(members).ok_or(Error::Invalid)?;
        Ok(map.with_key_form(form))
    }

    fn list(&mut self, depth: Depth) -> Result<Value, Error> {
        let depth = depth.deeper().ok_or(Error::TooDeep)?;
        let first = self.items.len();
        let mut has_more = self.scanner.enter(Container::List)?;
        while has_more {
            let item = self.value(depth)?;
            self.items.push(item);
            has_more = self.scanner.advance(Container::List)?;
        }
        Ok(self.items.drain(first..).collect())
    }
}
