//! Builds a [`Value`] from JSON.

use std::rc::Rc;

use super::scanner::{Container, Scanner};
use super::{Error, lists};
use crate::names::Memo;
use crate::value::document::{self, Depth};
use crate::value::{KeyForm, Keys, Map, Text, Value};

#[derive(Default)]
pub struct Parser<'a> {
    pub scanner: Scanner<'a>,
    /// The keys of the objects that are open, one after another and with their quotes.
    keys: String,
    /// The values of the objects and lists that are open, so that each is allocated once.
    values: Vec<Value>,
    unescaped: String,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            scanner: Scanner::new(text),
            keys: String::with_capacity(256),
            values: Vec::with_capacity(32),
            unescaped: String::new(),
        }
    }

    pub fn restart(&mut self, text: &'a str) {
        self.scanner = Scanner::new(text);
        self.keys.clear();
        self.values.clear();
    }

    pub fn value(&mut self, depth: Depth) -> Result<Value, Error> {
        match self.scanner.peek()? {
            b'{' => self.object(depth).map(Value::from),
            b'[' => self.shared_list(depth),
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

    /// Of the object that comes next. `member` reads each key, as it is written, with its value.
    pub fn members(
        &mut self,
        depth: Depth,
        mut member: impl FnMut(&mut Self, Depth) -> Result<(&'a str, Value), Error>,
    ) -> Result<(WrittenKeys, Vec<Value>), Error> {
        let depth = depth.deeper().ok_or(Error::TooDeep)?;
        let (first_key, first_value) = (self.keys.len(), self.values.len());
        let mut has_more = self.scanner.enter(Container::Object)?;
        while has_more {
            let (key, value) = member(self, depth)?;
            self.keys.push_str(key);
            self.values.push(value);
            has_more = self.scanner.advance(Container::Object)?;
        }
        let keys = WrittenKeys::of(&self.keys[first_key..])?;
        self.keys.truncate(first_key);
        Ok((keys, self.values.split_off(first_value)))
    }

    fn object(&mut self, depth: Depth) -> Result<Map, Error> {
        let (keys, values) = self.members(depth, |parser, depth| {
            let key = parser.scanner.key()?.written();
            Ok((key, parser.value(depth)?))
        })?;
        if !depth.is_in_document() {
            return Ok(keys.with(values));
        }
        let (count, form) = (values.len(), KeyForm::of(keys.as_slice().iter().zip(&values)));
        let map = keys.with(values);
        // Readers of a document differ on which of a repeated key stands.
        if map.len() < count { Err(Error::Invalid) } else { Ok(map.with_key_form(form)) }
    }

    fn shared_list(&mut self, depth: Depth) -> Result<Value, Error> {
        let rest = self.scanner.rest();
        if let Some((list, length)) = lists::recall(rest, depth) {
            self.scanner.skip_known(length);
            return Ok(list);
        }
        let list = self.list(depth)?;
        lists::remember(rest, rest.len() - self.scanner.rest().len(), depth, &list);
        Ok(list)
    }

    fn list(&mut self, depth: Depth) -> Result<Value, Error> {
        let depth = depth.deeper().ok_or(Error::TooDeep)?;
        let first = self.values.len();
        let mut has_more = self.scanner.enter(Container::List)?;
        while has_more {
            let item = self.value(depth)?;
            self.values.push(item);
            has_more = self.scanner.advance(Container::List)?;
        }
        Ok(self.values.drain(first..).collect())
    }
}

/// The keys of an object, in the order of its text.
#[derive(Clone)]
pub enum WrittenKeys {
    /// As the engines write them.
    Sorted(Keys),
    Unsorted(Rc<[Text]>),
}

impl WrittenKeys {
    /// `quoted` is the keys one after another. Most objects have those of an earlier one.
    fn of(quoted: &str) -> Result<Self, Error> {
        thread_local!(static KNOWN: Memo<Result<WrittenKeys, Error>> = Memo::default());
        KNOWN.with(|known| known.get_or(quoted, || Self::read(quoted)))
    }

    fn read(quoted: &str) -> Result<Self, Error> {
        let (mut scanner, mut unescaped) = (Scanner::new(quoted), String::new());
        let mut keys = Vec::new();
        while scanner.position() < quoted.len() {
            keys.push(Text::new(scanner.string()?.unescape(&mut unescaped)?));
        }
        let is_sorted = keys.is_sorted_by(|a, b| a < b);
        Ok(if is_sorted { Self::Sorted(Keys::new(keys)) } else { Self::Unsorted(keys.into()) })
    }

    fn as_slice(&self) -> &[Text] {
        match self {
            Self::Sorted(keys) => keys,
            Self::Unsorted(keys) => keys,
        }
    }

    pub fn with(self, values: Vec<Value>) -> Map {
        match self {
            Self::Sorted(keys) => Map::new(keys, values.into()),
            Self::Unsorted(keys) => keys.iter().cloned().zip(values).collect(),
        }
    }
}
