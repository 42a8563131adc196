//! JSON to [`Value`] and back, keeping every digit.
//!
//! `serde_json::Value` rounds large numbers and drops repeated keys, and either can hide a
//! change. So serde_json only checks the syntax, and a walker then picks the checked text apart.

use std::fmt;

use foldhash::HashMap;
use serde_json::value::RawValue;

use super::document::{self, Depth, MAX_DEPTH};
use super::{Map, Text, Value};

/// Carries no text from the input, which may be a secret.
#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    Malformed,
    TooDeep,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str("a value is not valid JSON"),
            Self::TooDeep => write!(f, "a value is nested over {MAX_DEPTH} levels deep"),
        }
    }
}

impl std::error::Error for Error {}

impl From<serde_json::Error> for Error {
    fn from(_: serde_json::Error) -> Self {
        Self::Malformed
    }
}

#[cfg(test)]
pub fn parse(source: &str) -> Result<Value, Error> {
    parse_at(source, Depth::default())
}

pub(super) fn parse_at(source: &str, depth: Depth) -> Result<Value, Error> {
    Walker::over(serde_json::from_str(source)?).value(depth)
}

pub fn parse_raw(raw: &RawValue) -> Result<Value, Error> {
    Walker::over(raw).value(Depth::default())
}

/// Only the attributes of an object that `is_wanted` accepts.
pub fn parse_some(object: &RawValue, is_wanted: impl Fn(&str) -> bool) -> Result<Value, Error> {
    let members: HashMap<Text, &RawValue> = serde_json::from_str(object.get())?;
    let wanted = members.into_iter().filter(|(key, _)| is_wanted(key));
    wanted.map(|(key, raw)| Ok((key, parse_raw(raw)?))).collect::<Result<Map, _>>().map(Value::from)
}

/// Parses the two sides of changes. A plan repeats itself, and what it repeats is parsed once and
/// shared: most attributes from one side to the other, and whole objects in its drift.
#[derive(Default)]
pub struct Sides<'a> {
    seen: HashMap<&'a str, Value>,
}

impl<'a> Sides<'a> {
    pub fn parse(
        &mut self,
        before: &'a RawValue,
        after: &'a RawValue,
    ) -> Result<(Value, Value), Error> {
        let mut twins = Vec::new();
        Ok((self.side(before, &mut twins)?, self.side(after, &mut twins)?))
    }

    /// `twins` holds the text and value of each attribute of the side that was parsed last.
    fn side(
        &mut self,
        raw: &'a RawValue,
        twins: &mut Vec<(Text, &'a str, Value)>,
    ) -> Result<Value, Error> {
        if !raw.get().starts_with('{') {
            return parse_raw(raw);
        }
        if let Some(known) = self.seen.get(raw.get()) {
            return Ok(known.clone());
        }
        let is_first = twins.is_empty();
        let mut next = 0;
        let object = Walker::over(raw).object(Depth::default(), |walker, key, depth| {
            let start = walker.rest;
            // Engines sort the keys. In a file that does not, a miss only costs a second parse.
            next +=
                twins.iter().skip(next).take_while(|(known, ..)| !is_first && known < key).count();
            let twin =
                twins.get(next).filter(|(_, text, _)| !is_first && walker.skip_if_next(text));
            if let Some((.., value)) = twin {
                next += 1;
                return Ok(value.clone());
            }
            let value = walker.value(depth)?;
            if is_first {
                twins.push((key.clone(), &start[..start.len() - walker.rest.len()], value.clone()));
            }
            Ok(value)
        })?;
        self.seen.insert(raw.get(), object.clone());
        Ok(object)
    }
}

/// Reads text that is known to be valid JSON, so it only has to find where each part ends.
struct Walker<'a> {
    rest: &'a str,
    /// The members of the objects that are open, so that each is allocated once, at its size.
    members: Vec<(Text, Value)>,
}

impl<'a> Walker<'a> {
    fn over(raw: &'a RawValue) -> Self {
        Self { rest: raw.get(), members: Vec::new() }
    }

    /// The next byte that means anything. Commas and colons do not, in valid text.
    fn peek(&mut self) -> Result<u8, Error> {
        let is_token = |byte: &u8| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b',' | b':');
        let at = self.rest.as_bytes().iter().position(is_token).ok_or(Error::Malformed)?;
        self.take(at);
        Ok(self.rest.as_bytes()[0])
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip_if_next(&mut self, value: &str) -> bool {
        let rest = self.rest.strip_prefix(value).filter(|rest| rest.starts_with([',', '}']));
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: Depth) -> Result<Value, Error> {
        match self.peek()? {
            b'{' => self.object(depth, |walker, _, depth| walker.value(depth)),
            b'[' => self.list(depth.deeper().ok_or(Error::TooDeep)?),
            b'"' => self.string(|text| document::open(text, depth)),
            _ => {
                let is_end =
                    |byte: u8| matches!(byte, b',' | b']' | b'}') || byte.is_ascii_whitespace();
                Ok(match self.take(self.rest.bytes().position(is_end).unwrap_or(self.rest.len())) {
                    "null" => Value::Null,
                    "true" => Value::Bool(true),
                    "false" => Value::Bool(false),
                    digits => Value::Number(digits.into()),
                })
            }
        }
    }

    fn string<T>(&mut self, make: impl FnOnce(&str) -> T) -> Result<T, Error> {
        let inside = &self.rest.as_bytes()[1..];
        match inside.iter().position(|byte| matches!(byte, b'"' | b'\\')) {
            Some(length) if inside[length] == b'"' => Ok(make(&self.take(length + 2)[1..=length])),
            _ => {
                let mut escaped =
                    serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
                let text = escaped.next().ok_or(Error::Malformed)??;
                self.take(escaped.byte_offset());
                Ok(make(&text))
            }
        }
    }

    fn list(&mut self, depth: Depth) -> Result<Value, Error> {
        self.take(1);
        let mut items = Vec::new();
        while self.peek()? != b']' {
            items.push(self.value(depth)?);
        }
        self.take(1);
        Ok(Value::List(items.into()))
    }

    fn object(
        &mut self,
        depth: Depth,
        mut member: impl FnMut(&mut Self, &Text, Depth) -> Result<Value, Error>,
    ) -> Result<Value, Error> {
        let (depth, first) = (depth.deeper().ok_or(Error::TooDeep)?, self.members.len());
        self.take(1);
        while self.peek()? != b'}' {
            let key = self.string(|key| Text::new(key))?;
            self.peek()?;
            let value = member(self, &key, depth)?;
            self.members.push((key, value));
        }
        self.take(1);
        let count = self.members.len() - first;
        let map: Map = self.members.drain(first..).collect();
        // A repeated key makes a document doubtful, so it stays a string.
        if depth.is_in_document() && map.len() != count {
            Err(Error::Malformed)
        } else {
            Ok(map.into())
        }
    }
}

/// Compact JSON with sorted keys. `None` where some part is secret, unknown or not shown.
pub fn write(value: &Value) -> Option<String> {
    let quote = |text: &str| serde_json::to_string(text).ok();
    let join = |parts: Option<Vec<String>>| parts.map(|parts| parts.join(","));
    match value {
        Value::Null => Some("null".into()),
        Value::Bool(_) | Value::Number(_) => value.as_scalar().map(String::from),
        Value::String(_) | Value::Document(_) => quote(value.as_str()?),
        Value::List(items) => Some(format!("[{}]", join(items.iter().map(write).collect())?)),
        Value::Map(map) if map.elided().is_none() => {
            let member =
                |(key, value): (&Text, _)| Some(format!("{}:{}", quote(key)?, write(value)?));
            Some(format!("{{{}}}", join(map.iter().map(member).collect())?))
        }
        Value::Map(_) | Value::Unknown | Value::Secret(_) | Value::Elided(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_every_digit() {
        assert_ne!(parse("18446744073709551616"), parse("18446744073709551617"));
    }

    #[test]
    fn refuses_deep_nesting() {
        assert_eq!(parse(&("[".repeat(129) + &"]".repeat(129))), Err(Error::TooDeep));
        assert!(parse(&("[".repeat(128) + &"]".repeat(128))).is_ok());
    }

    #[test]
    fn a_pair_equals_its_sides_parsed_alone() {
        let (before, after) = (r#"{"z":[1],"a":"x","m":2}"#, r#"{"a":"x","m":3,"z":[1]}"#);
        let raw = |source| serde_json::from_str::<&RawValue>(source).unwrap();
        let pair = Sides::default().parse(raw(before), raw(after)).unwrap();
        assert_eq!(pair, (parse(before).unwrap(), parse(after).unwrap()));
    }
}
