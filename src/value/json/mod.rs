//! JSON to [`Value`] and back, keeping every digit.
//!
//! Plans are not read with serde_json. Its `Value` rounds large numbers and drops repeated keys,
//! and either can hide a change. Its `RawValue` has neither fault, but scans each text twice, which
//! alone takes longer than a whole review may. Tests hold this reader to serde_json's answers.

mod lists;
mod parser;
mod repeats;
mod scanner;
mod sharing;
mod skipper;
mod swar;
#[cfg(test)]
mod tests;
mod typed;

use std::fmt;

use super::document::{Depth, MAX_DEPTH};
use super::{Text, Value};
use parser::Parser;
use scanner::{Container, Scanner};
pub use sharing::Series;
use skipper::Skipper;
pub use typed::{Heading, read_first};

/// Carries no text from the input, which may be a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    CutShort,
    Invalid,
    /// It is JSON, but not of the type that was asked for.
    Misshapen,
    TooDeep,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CutShort | Self::Invalid => f.write_str("a value is not valid JSON"),
            Self::Misshapen => f.write_str("a value has the wrong type"),
            Self::TooDeep => write!(f, "a value is nested over {MAX_DEPTH} levels deep"),
        }
    }
}

impl std::error::Error for Error {}

/// The text of one value, which is known to be valid and is parsed only if it is needed.
#[derive(Clone, Copy)]
pub struct Raw<'a>(&'a str);

impl<'a> Raw<'a> {
    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn parse(self) -> Result<Value, Error> {
        parse(self.0)
    }

    /// `None` where it is no string.
    pub fn as_text(self) -> Option<Text> {
        let mut unescaped = String::new();
        Scanner::new(self.0).string().ok()?.unescape(&mut unescaped).ok().map(Text::new)
    }

    /// Only the attributes of an object that `is_wanted` accepts.
    pub fn parse_some(self, is_wanted: impl Fn(&str) -> bool) -> Result<Value, Error> {
        let mut parser = Parser::new(self.0);
        if parser.scanner.peek()? != b'{' {
            return Err(Error::Misshapen);
        }
        let depth = Depth::default().deeper().ok_or(Error::TooDeep)?;
        let (mut members, mut skipper, mut unescaped) =
            (Vec::new(), Skipper::default(), String::new());
        let mut has_more = parser.scanner.enter(Container::Object)?;
        while has_more {
            let key = parser.scanner.key()?.unescape(&mut unescaped)?;
            if is_wanted(key) {
                members.push((Text::new(key), parser.value(depth)?));
            } else {
                skipper.skip(&mut parser.scanner)?;
            }
            has_more = parser.scanner.advance(Container::Object)?;
        }
        Ok(Value::map(members))
    }
}

pub fn parse(source: &str) -> Result<Value, Error> {
    parse_at(source, Depth::default())
}

pub(super) fn parse_at(source: &str, depth: Depth) -> Result<Value, Error> {
    let mut parser = Parser::new(source);
    let value = parser.value(depth)?;
    parser.scanner.end()?;
    Ok(value)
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
