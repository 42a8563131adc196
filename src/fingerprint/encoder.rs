//! Feeds values to a hash, each with its type and its length so that no two read alike.

use sha2::{Digest, Sha256};

use super::{Fingerprint, Fingerprinted};
use crate::secrets;
use crate::value::{Document, Path, Step, Value};

pub struct Encoder {
    /// Hashed at once, which is quicker than in pieces.
    bytes: Vec<u8>,
    secrets: Vec<Value>,
    has_met_unknown: bool,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Tag {
    Null = b'0',
    False = b'f',
    True = b't',
    Number = b'n',
    String = b's',
    List = b'[',
    Map = b'{',
    /// A document whose text is not known, or holds a secret.
    Tree = b'd',
    Unknown = b'?',
    Secret = b'!',
    Elided = b'.',
    Key = b'k',
    Element = b'e',
}

pub fn of_value(value: &Value) -> Fingerprint {
    let mut encoder = Encoder::default();
    encoder.value(value);
    encoder.finish().fingerprint
}

impl Default for Encoder {
    fn default() -> Self {
        Self { bytes: Vec::with_capacity(1024), secrets: Vec::new(), has_met_unknown: false }
    }
}

impl Encoder {
    pub fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes.extend_from_slice(text.as_bytes());
    }

    pub fn fingerprint(&mut self, fingerprint: Fingerprint) {
        self.bytes.extend(fingerprint.0.to_be_bytes());
    }

    pub fn path(&mut self, path: &Path) {
        self.count(path.len());
        for step in path.iter() {
            match step {
                Step::Key(key) => {
                    self.tag(Tag::Key);
                    self.key(key);
                }
                Step::Element(element) => {
                    self.tag(Tag::Element);
                    for index in [element.before, element.after] {
                        self.count(index.map_or(0, |index| index + 1));
                    }
                    let identity = element.identity.as_deref();
                    let (key, name) = identity.map_or(("", ""), |(key, name)| (key, name));
                    self.text(key);
                    self.text(name);
                }
            }
        }
    }

    pub fn values(&mut self, values: &[Value]) {
        self.count(values.len());
        for value in values {
            self.value(value);
        }
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.tag(Tag::Null),
            Value::Bool(false) => self.tag(Tag::False),
            Value::Bool(true) => self.tag(Tag::True),
            Value::Number(digits) => self.scalar(Tag::Number, digits),
            Value::String(text) => self.scalar(Tag::String, text),
            Value::List(items) => {
                self.tag(Tag::List);
                self.values(items);
            }
            Value::Map(map) => {
                self.tag(Tag::Map);
                self.count(map.len());
                for (key, child) in map.iter() {
                    self.key(key);
                    self.value(child);
                }
            }
            Value::Document(document) => self.document(document, value),
            Value::Unknown => {
                self.tag(Tag::Unknown);
                self.has_met_unknown = true;
            }
            Value::Secret(_) if value.is_null() => self.value(&Value::Null),
            Value::Secret(_) if value.is_unknown() => self.value(&Value::Unknown),
            Value::Secret(secret) => {
                self.scalar(Tag::Secret, secret.redacted().unwrap_or_default());
                self.secrets.push(value.clone());
            }
            Value::Elided(_) => self.tag(Tag::Elided),
        }
    }

    pub fn has_met_unknown(&self) -> bool {
        self.has_met_unknown
    }

    pub fn finish(self) -> Fingerprinted {
        let digest: [u8; 32] = Sha256::digest(&self.bytes).into();
        let bits = u128::from_be_bytes(std::array::from_fn(|at| digest[at]));
        Fingerprinted { fingerprint: Fingerprint(bits), secrets: self.secrets }
    }

    fn document(&mut self, document: &Document, whole: &Value) {
        if let Some(text) = document.text() {
            return self.scalar(Tag::String, text);
        }
        self.tag(Tag::Tree);
        self.value(document.tree());
        // Its comments and its layout are withheld along with its secrets.
        if !document.is_elided() {
            self.secrets.push(whole.clone());
        }
    }

    /// A stand-in for a secret key is only a number, which another plan may give to another key.
    fn key(&mut self, key: &str) {
        self.text(key);
        if secrets::has_alias(key) {
            self.secrets.push(key.into());
        }
    }

    fn scalar(&mut self, tag: Tag, text: &str) {
        self.tag(tag);
        self.text(text);
    }

    fn tag(&mut self, tag: Tag) {
        self.bytes.push(tag as u8);
    }

    fn count(&mut self, count: usize) {
        self.bytes.extend((count as u64).to_le_bytes());
    }
}
