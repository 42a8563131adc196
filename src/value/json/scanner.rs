//! JSON's grammar, token by token.

use super::{Error, swar};

#[derive(Clone, Copy, Default)]
pub struct Scanner<'a> {
    text: &'a str,
    position: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Container {
    Object = b'}',
    List = b']',
}

/// A string as it is written, with its quotes.
#[derive(Clone, Copy)]
pub struct Quoted<'a> {
    text: &'a str,
    escapes: Escapes,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Escapes {
    None,
    /// JSON inside JSON is full of `\"`, and often has no other.
    OnlyQuotes,
    Any,
}

impl<'a> Quoted<'a> {
    pub fn written(self) -> &'a str {
        self.text
    }

    /// Its value, where that needs no copy.
    pub fn plain(self) -> Option<&'a str> {
        (self.escapes == Escapes::None).then(|| self.inside())
    }

    /// Its value, which is built in `buffer` if it has escapes.
    pub fn unescape<'b>(self, buffer: &'b mut String) -> Result<&'b str, Error>
    where
        'a: 'b,
    {
        match self.escapes {
            Escapes::None => return Ok(self.inside()),
            Escapes::OnlyQuotes => {
                let mut bytes = std::mem::take(buffer).into_bytes();
                bytes.resize(self.inside().len(), 0);
                // With no branch, since quotes come too irregularly to be predicted.
                let mut length = 0;
                for byte in self.inside().bytes() {
                    bytes[length] = byte;
                    length += usize::from(byte != b'\\');
                }
                bytes.truncate(length);
                *buffer = String::from_utf8(bytes).map_err(|_| Error::Invalid)?;
            }
            Escapes::Any => {
                *buffer = serde_json::from_str(self.text).map_err(|_| Error::Invalid)?
            }
        }
        Ok(buffer)
    }

    fn inside(self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    /// How many bytes are read. After an error, that is where the flaw is.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn read_since(&self, start: usize) -> &'a str {
        &self.text[start..self.position]
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// Passes text that was checked before.
    pub fn skip_known(&mut self, length: usize) {
        self.position += length;
    }

    /// The first byte of the next token.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<u8, Error> {
        loop {
            match self.current()? {
                byte @ b'!'.. => return Ok(byte),
                b' ' | b'\t' | b'\r' | b'\n' => self.position += 1,
                _ => return Err(Error::Invalid),
            }
        }
    }

    /// Refuses anything but white space after the value.
    pub fn end(&mut self) -> Result<(), Error> {
        match self.peek() {
            Err(Error::CutShort) => Ok(()),
            _ => Err(Error::Invalid),
        }
    }

    /// Passes the opening bracket that [`Self::peek`] has seen. False where the container is empty,
    /// and so has been passed whole.
    #[inline(always)]
    pub fn enter(&mut self, container: Container) -> Result<bool, Error> {
        self.position += 1;
        let is_empty = self.peek()? == container as u8;
        self.position += usize::from(is_empty);
        Ok(!is_empty)
    }

    /// Passes the comma after an element. False where the closing bracket is passed instead.
    #[inline(always)]
    pub fn advance(&mut self, container: Container) -> Result<bool, Error> {
        let byte = self.peek()?;
        if byte != b',' && byte != container as u8 {
            return Err(Error::Invalid);
        }
        self.position += 1;
        Ok(byte == b',')
    }

    /// Also passes the colon after it.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Quoted<'a>, Error> {
        let key = self.string()?;
        self.expect(b':')?;
        Ok(key)
    }

    #[inline(always)]
    pub fn string(&mut self) -> Result<Quoted<'a>, Error> {
        self.peek()?;
        let start = self.position;
        let escapes = self.skip_string()?;
        Ok(Quoted { text: self.read_since(start), escapes })
    }

    /// A number, `true`, `false` or `null`, as it is written.
    pub fn literal(&mut self) -> Result<&'a str, Error> {
        let first = self.peek()?;
        let start = self.position;
        self.skip_literal(first)?;
        Ok(self.read_since(start))
    }

    /// Passes `known` if it comes next and ends a member. It must be text that was checked before.
    pub fn skip_if_next(&mut self, known: &str) -> bool {
        let rest = self.text.as_bytes()[self.position..].strip_prefix(known.as_bytes());
        let is_next = matches!(rest, Some([b',' | b'}', ..]));
        if is_next {
            self.position += known.len();
        }
        is_next
    }

    #[inline(always)]
    pub fn skip_key(&mut self) -> Result<(), Error> {
        self.skip_string()?;
        self.expect(b':')
    }

    #[inline(always)]
    pub fn skip_string(&mut self) -> Result<Escapes, Error> {
        self.expect(b'"')?;
        let mut escapes = Escapes::None;
        loop {
            self.position += swar::plain_length(&self.text.as_bytes()[self.position..]);
            match self.current()? {
                b'"' => break,
                b'\\' => {
                    escapes = escapes.max(self.skip_escape()?);
                    self.position +=
                        swar::length_of_json_text(&self.text.as_bytes()[self.position..]);
                }
                _ => return Err(Error::Invalid),
            }
        }
        self.position += 1;
        Ok(escapes)
    }

    #[inline(always)]
    fn skip_escape(&mut self) -> Result<Escapes, Error> {
        self.position += 1;
        if self.current()? == b'"' {
            self.position += 1;
            return Ok(Escapes::OnlyQuotes);
        }
        if self.skip_one_of(b"u") {
            for _ in 0..4 {
                self.require(|byte| byte.is_ascii_hexdigit())?;
            }
        } else {
            self.require(|byte| b"\\/bfnrt".contains(&byte))?;
        }
        Ok(Escapes::Any)
    }

    #[inline(always)]
    pub fn skip_literal(&mut self, first: u8) -> Result<(), Error> {
        match first {
            b't' => self.skip_word(b"true"),
            b'f' => self.skip_word(b"false"),
            b'n' => self.skip_word(b"null"),
            _ => self.skip_number(),
        }
    }

    #[inline(always)]
    fn skip_word(&mut self, word: &[u8]) -> Result<(), Error> {
        let rest = &self.text.as_bytes()[self.position..];
        if rest.starts_with(word) {
            self.position += word.len();
            Ok(())
        } else if word.starts_with(rest) {
            self.position += rest.len();
            Err(Error::CutShort)
        } else {
            Err(Error::Invalid)
        }
    }

    #[inline(always)]
    fn skip_number(&mut self) -> Result<(), Error> {
        self.skip_one_of(b"-");
        if !self.skip_one_of(b"0") {
            self.skip_digits()?;
        }
        if self.skip_one_of(b".") {
            self.skip_digits()?;
        }
        if self.skip_one_of(b"eE") {
            self.skip_one_of(b"+-");
            self.skip_digits()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn skip_digits(&mut self) -> Result<(), Error> {
        self.require(|byte| byte.is_ascii_digit())?;
        while self.current().is_ok_and(|byte| byte.is_ascii_digit()) {
            self.position += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn skip_one_of(&mut self, bytes: &[u8]) -> bool {
        let is_next = self.current().is_ok_and(|next| bytes.contains(&next));
        self.position += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    fn expect(&mut self, token: u8) -> Result<(), Error> {
        if self.current()? != token && self.peek()? != token {
            return Err(Error::Invalid);
        }
        self.position += 1;
        Ok(())
    }

    #[inline(always)]
    fn require(&mut self, is_allowed: impl Fn(u8) -> bool) -> Result<(), Error> {
        if !is_allowed(self.current()?) {
            return Err(Error::Invalid);
        }
        self.position += 1;
        Ok(())
    }

    #[inline(always)]
    fn current(&self) -> Result<u8, Error> {
        self.text.as_bytes().get(self.position).copied().ok_or(Error::CutShort)
    }
}
