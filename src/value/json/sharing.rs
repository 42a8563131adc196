//! A plan repeats itself, and what it repeats is parsed once and shared: attributes from one side or
//! instance to the next, and whole objects in its drift.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use foldhash::{HashMap, HashMapExt};

use super::parser::Parser;
use super::scanner::Scanner;
use super::{Error, Raw};
use crate::value::document::Depth;
use crate::value::{Map, Value};

/// Parses the objects of one plan, and keeps each.
#[derive(Default)]
pub struct Objects<'a> {
    seen: HashMap<&'a str, Value>,
    series: Series<'a>,
}

impl<'a> Objects<'a> {
    /// Growing the table would hash every long text again.
    pub fn with_capacity(count: usize) -> Self {
        Self { seen: HashMap::with_capacity(count), ..Self::default() }
    }

    pub fn parse(&mut self, raw: Raw<'a>) -> Result<Value, Error> {
        match self.seen.entry(raw.text()) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(slot) => Ok(slot.insert(self.series.parse(raw)?).clone()),
        }
    }
}

/// Parses objects one after another, and keeps only the last.
#[derive(Default)]
pub struct Series<'a> {
    parser: Parser<'a>,
    last: Rc<Map>,
    /// The text of each member of `last`, or of none.
    texts: Vec<&'a str>,
}

impl<'a> Series<'a> {
    pub fn parse(&mut self, raw: Raw<'a>) -> Result<Value, Error> {
        if !raw.text().starts_with('{') {
            return raw.parse();
        }
        let last_texts = std::mem::take(&mut self.texts);
        let mut earlier = last_texts.into_iter().zip(self.last.iter()).peekable();
        let mut texts = Vec::with_capacity(self.last.len());
        // The value that was parsed last and its text, since `tags_all` repeats `tags`.
        let mut above: Option<(&str, Value)> = None;
        let mut previous_key = None;
        let mut is_sorted = true;

        self.parser.scanner = Scanner::new(raw.text());
        let object = self.parser.object(Depth::default(), |parser, depth| {
            let start = parser.scanner.position();
            let repeated = earlier.next_if(|(text, _)| parser.scanner.skip_if_next(text));
            if let Some((text, (key, value))) = repeated {
                texts.push(text);
                previous_key = Some(key.clone());
                return Ok((key.clone(), value.clone()));
            }
            let key = parser.key()?;
            while earlier.next_if(|(_, (known, _))| **known <= key).is_some() {}
            is_sorted &= previous_key.replace(key.clone()).is_none_or(|previous| previous < key);

            let value_start = parser.scanner.position();
            let value = match above.take() {
                Some((text, value)) if parser.scanner.skip_if_next(text) => value,
                _ => parser.value(depth)?,
            };
            above = Some((parser.scanner.read_since(value_start), value.clone()));
            texts.push(parser.scanner.read_since(start));
            Ok((key, value))
        })?;
        drop(earlier);

        // Engines sort the keys. Where a file does not, texts and members do not line up.
        if is_sorted {
            self.texts = texts;
        }
        self.last = Rc::new(object);
        Ok(Value::Map(self.last.clone()))
    }
}
