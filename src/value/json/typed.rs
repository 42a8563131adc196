//! Reads JSON into types that derive `Deserialize`, and whose fields may stay [`Raw`].

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::repeats::Repeats;
use super::scanner::{Container, Quoted, Scanner};
use super::skipper::Skipper;
use super::{Error, Raw};
use crate::value::document::Depth;

/// The names by which a [`Raw`] and a [`Heading`] make themselves known to the reader.
const RAW: &str = "Raw";
const HEADING: &str = "Heading";

/// A raw value that says what the objects after it are about, such as a resource's address.
#[derive(Clone, Copy)]
pub struct Heading<'a>(pub Raw<'a>);

impl<'a> Heading<'a> {
    pub fn text(self) -> &'a str {
        self.0.text()
    }
}

/// The first value of `text`, and how many bytes were read: up to its end, or up to the flaw.
pub fn read_first<'a, T: Deserialize<'a>>(text: &'a str) -> (Result<T, Error>, usize) {
    let mut reader = TypedReader { scanner: Scanner::new(text), ..TypedReader::default() };
    let value = T::deserialize(&mut reader);
    (value, reader.scanner.position())
}

impl<'a> Raw<'a> {
    pub fn read<T: Deserialize<'a>>(self) -> Result<T, Error> {
        read_first(self.0).0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: de::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_newtype_struct(RAW, RawVisitor)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Heading<'a> {
    fn deserialize<D: de::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_newtype_struct(HEADING, RawVisitor).map(Self)
    }
}

struct RawVisitor;

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Raw<'de>, E> {
        Ok(Raw(text))
    }
}

/// serde's own message quotes the input, which may be a secret.
impl de::Error for Error {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Misshapen
    }
}

#[derive(Default)]
struct TypedReader<'a> {
    scanner: Scanner<'a>,
    depth: Depth,
    skipper: Skipper,
    repeats: Repeats<'a>,
    unescaped: String,
}

impl<'a> TypedReader<'a> {
    fn raw(&mut self) -> Result<Raw<'a>, Error> {
        if self.scanner.peek()? != b'{' {
            return self.skipper.skip(&mut self.scanner);
        }
        // The earlier text stands for its repeat, so that the two compare by address from here on.
        let object = match self.repeats.candidates().find(|known| self.scanner.skip_if_next(known))
        {
            Some(known) => known,
            None => self.skipper.skip(&mut self.scanner)?.text(),
        };
        self.repeats.add(object);
        Ok(Raw(object))
    }

    fn visit_string<V: Visitor<'a>>(
        &mut self,
        string: Quoted<'a>,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match string.plain() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visitor.visit_str(string.unescape(&mut self.unescaped)?),
        }
    }

    fn visit_container<V: Visitor<'a>>(
        &mut self,
        container: Container,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let outer = self.depth;
        self.depth = outer.deeper().ok_or(Error::TooDeep)?;
        let has_more = self.scanner.enter(container)?;
        let mut elements = Elements { reader: self, container, has_more };
        let value = match container {
            Container::Object => visitor.visit_map(&mut elements)?,
            Container::List => visitor.visit_seq(&mut elements)?,
        };
        if elements.has_more {
            return Err(Error::Misshapen);
        }
        self.depth = outer;
        Ok(value)
    }
}

impl<'a> de::Deserializer<'a> for &mut TypedReader<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.scanner.peek()? {
            b'{' => self.visit_container(Container::Object, visitor),
            b'[' => self.visit_container(Container::List, visitor),
            b'"' => {
                let string = self.scanner.string()?;
                self.visit_string(string, visitor)
            }
            _ => match self.scanner.literal()? {
                "null" => visitor.visit_unit(),
                "true" => visitor.visit_bool(true),
                "false" => visitor.visit_bool(false),
                // A number stays raw, so that it keeps its digits.
                _ => Err(Error::Misshapen),
            },
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.scanner.peek()? == b'n' {
            self.scanner.literal()?;
            return visitor.visit_none();
        }
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match name {
            RAW => visitor.visit_borrowed_str(self.raw()?.text()),
            HEADING => {
                let heading = self.raw()?.text();
                self.repeats.start_heading(heading);
                visitor.visit_borrowed_str(heading)
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.skipper.skip(&mut self.scanner)?;
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier
    }
}

struct Elements<'r, 'a> {
    reader: &'r mut TypedReader<'a>,
    container: Container,
    has_more: bool,
}

impl<'a> Elements<'_, 'a> {
    fn value<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let value = seed.deserialize(&mut *self.reader)?;
        self.has_more = self.reader.scanner.advance(self.container)?;
        Ok(value)
    }
}

impl<'a> SeqAccess<'a> for Elements<'_, 'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.has_more.then(|| self.value(seed)).transpose()
    }
}

impl<'a> MapAccess<'a> for Elements<'_, 'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if !self.has_more {
            return Ok(None);
        }
        let key = self.reader.scanner.key()?.unescape(&mut self.reader.unescaped)?;
        seed.deserialize(de::value::StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.value(seed)
    }
}
