//! JSON to [`Value`] and back, keeping every digit.
//!
//! `serde_json::Value` rounds large numbers and drops repeated keys, and either can hide a
//! change. So this walks raw values, one level at a time.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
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
    parse_raw(serde_json::from_str(source)?)
}

pub fn parse_raw(raw: &RawValue) -> Result<Value, Error> {
    parse_at(raw.get(), Depth::default())
}

/// Parses two versions of an object. Most attributes are the same in both, and are parsed once.
pub fn parse_pair(before: &RawValue, after: &RawValue) -> Result<(Value, Value), Error> {
    if !(before.get().starts_with('{') && after.get().starts_with('{')) {
        return Ok((parse_raw(before)?, parse_raw(after)?));
    }
    let depth = Depth::default().deeper().ok_or(Error::TooDeep)?;
    let Fields(old_fields) = serde_json::from_str(before.get())?;
    let Fields(new_fields) = serde_json::from_str(after.get())?;
    let old = parse_fields(&old_fields, depth)?;
    let mut new = Vec::with_capacity(new_fields.len());
    for (key, raw) in new_fields {
        // Engines sort the keys. In a file that does not, a miss only costs a second parse.
        let value = match old_fields.binary_search_by(|(known, _)| known.cmp(&key)) {
            Ok(twin) if old_fields[twin].1.get() == raw.get() => old[twin].1.clone(),
            _ => parse_at(raw.get(), depth)?,
        };
        new.push((key, value));
    }
    Ok((Value::map(old), Value::map(new)))
}

/// Only the attributes of an object that `is_wanted` accepts.
pub fn parse_some(object: &RawValue, is_wanted: impl Fn(&str) -> bool) -> Result<Value, Error> {
    let Fields(mut fields) = serde_json::from_str(object.get())?;
    fields.retain(|(key, _)| is_wanted(key));
    Ok(Value::map(parse_fields(&fields, Depth::default())?))
}

/// `source` is either a container, which is checked here, or a scalar that serde has checked.
pub(super) fn parse_at(source: &str, depth: Depth) -> Result<Value, Error> {
    let deeper = || depth.deeper().ok_or(Error::TooDeep);
    Ok(match source.as_bytes() {
        [b'{', ..] => {
            let depth = deeper()?;
            let Fields(fields) = serde_json::from_str(source)?;
            let map: Map = parse_fields(&fields, depth)?.into_iter().collect();
            if depth.is_in_document() && map.len() != fields.len() {
                return Err(Error::Malformed);
            }
            map.into()
        }
        [b'[', ..] => {
            let depth = deeper()?;
            let items: Vec<&RawValue> = serde_json::from_str(source)?;
            items.iter().map(|item| parse_at(item.get(), depth)).collect::<Result<_, _>>()?
        }
        [b'"', ..] if source.contains('\\') => {
            document::open(&serde_json::from_str::<String>(source)?, depth)
        }
        [b'"', ..] => document::open(&source[1..source.len() - 1], depth),
        b"null" => Value::Null,
        b"true" => Value::Bool(true),
        b"false" => Value::Bool(false),
        _ => Value::Number(source.into()),
    })
}

fn parse_fields(fields: &[(Text, &RawValue)], depth: Depth) -> Result<Vec<(Text, Value)>, Error> {
    let mut parsed = Vec::with_capacity(fields.len());
    for (key, raw) in fields {
        parsed.push((key.clone(), parse_at(raw.get(), depth)?));
    }
    Ok(parsed)
}

/// An object's members in their own order, repeats included.
struct Fields<'a>(Vec<(Text, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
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
        let pair = parse_pair(raw(before), raw(after)).unwrap();
        assert_eq!(pair, (parse(before).unwrap(), parse(after).unwrap()));
    }
}
