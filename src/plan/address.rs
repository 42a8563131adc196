//! Resource addresses, such as `module.net["a.b"].aws_subnet.private[0]`.

use std::fmt::{self, Write};

use crate::value::{Text, hcl};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Index(usize),
    Name(Text),
}

/// One step into a module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Call {
    pub name: Text,
    pub key: Option<Key>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
    Action,
    /// Not an address that tfsift can take apart, so no fix may name it.
    Opaque,
}

/// Sorts by its parts, so `[2]` comes before `[10]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub module: Vec<Call>,
    pub mode: Mode,
    pub resource_type: Text,
    pub name: Text,
    pub key: Option<Key>,
    text: Text,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let (mut module, mut rest) = (Vec::new(), text);
        while let Some(inside) = rest.strip_prefix("module.") {
            let (call, tail) = step(inside)?;
            module.reserve_exact(1);
            module.push(call);
            rest = tail.strip_prefix('.')?;
        }
        let (first, tail) = step(rest)?;
        let (second, tail) = step(tail.strip_prefix('.')?)?;
        let (mode, resource_type, last, tail) = match tail.strip_prefix('.') {
            None => (Mode::Managed, first, second, tail),
            Some(tail) => {
                let mode = Mode::from_keyword(&first.name).filter(|_| first.key.is_none())?;
                let (last, tail) = step(tail)?;
                (mode, second, last, tail)
            }
        };
        (tail.is_empty() && resource_type.key.is_none()).then(|| Self {
            module,
            mode,
            resource_type: resource_type.name,
            name: last.name,
            key: last.key,
            text: text.into(),
        })
    }

    pub fn opaque(text: &str, resource_type: &str) -> Self {
        Self {
            module: Vec::new(),
            mode: Mode::Opaque,
            resource_type: resource_type.into(),
            name: text.into(),
            key: None,
            text: text.into(),
        }
    }

    /// As the engine wrote it.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The same, to clone without a copy.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The same block, with another instance key.
    pub fn with_key(&self, key: Option<Key>) -> Self {
        Self { key, ..self.clone() }.respelt()
    }

    /// With each instance key that `alias` replaces hidden. `None` where it replaces none.
    pub(super) fn with_aliases(&self, alias: impl Fn(&str) -> Option<Text>) -> Option<Self> {
        alias(&self.text)?;
        let mut hidden = self.clone();
        let keys = hidden.module.iter_mut().map(|call| &mut call.key).chain([&mut hidden.key]);
        for key in keys {
            if let Some(Key::Name(name)) = key {
                *name = alias(name).unwrap_or_else(|| name.clone());
            }
        }
        Some(Self { mode: Mode::Opaque, ..hidden.respelt() })
    }

    /// Written anew from its parts, so that it is safe in HCL.
    pub fn to_hcl(&self) -> Option<String> {
        (self.mode != Mode::Opaque).then(|| self.spell())
    }

    /// The address of its block in its module: no module path, and no key.
    pub fn block(&self) -> String {
        match self.mode {
            Mode::Opaque => self.text.to_string(),
            mode => [mode.prefix(), &self.resource_type, ".", &self.name].concat(),
        }
    }

    /// Whether both are instances of one block of the configuration.
    pub fn is_same_block(&self, other: &Self) -> bool {
        (self.mode, &self.resource_type, &self.name)
            == (other.mode, &other.resource_type, &other.name)
            && self.module_names().eq(other.module_names())
    }

    pub fn module_names(&self) -> impl Iterator<Item = &Text> {
        self.module.iter().map(|call| &call.name)
    }

    fn respelt(mut self) -> Self {
        self.text = self.spell().into();
        self
    }

    fn spell(&self) -> String {
        if self.mode == Mode::Opaque {
            return self.text.to_string();
        }
        let mut text: String = self.module.iter().map(|call| format!("module.{call}.")).collect();
        text.push_str(&self.block());
        if let Some(key) = &self.key {
            _ = write!(text, "[{key}]");
        }
        text
    }
}

impl Mode {
    pub(super) fn from_keyword(word: &str) -> Option<Self> {
        match word {
            "data" => Some(Self::Data),
            "ephemeral" => Some(Self::Ephemeral),
            "action" => Some(Self::Action),
            _ => None,
        }
    }

    pub fn prefix(self) -> &'static str {
        match self {
            Self::Data => "data.",
            Self::Ephemeral => "ephemeral.",
            Self::Action => "action.",
            Self::Managed | Self::Opaque => "",
        }
    }
}

impl Call {
    /// `module.a["k"].module.b`
    pub fn path(calls: &[Call]) -> String {
        calls.iter().map(|call| format!("module.{call}")).collect::<Vec<_>>().join(".")
    }
}

/// Splits `a.b["k"].c[0]` into names with their keys, as far as it can, and gives what is left.
pub(super) fn leading_steps(text: &str) -> (Vec<Call>, &str) {
    let (mut calls, mut rest) = (Vec::new(), text);
    loop {
        let start = if calls.is_empty() { Some(rest) } else { rest.strip_prefix('.') };
        let Some((call, tail)) = start.and_then(step) else { return (calls, rest) };
        calls.push(call);
        rest = tail;
    }
}

fn step(text: &str) -> Option<(Call, &str)> {
    let is_in_name =
        |c: char| c.is_ascii_lowercase() || c == '_' || c == '-' || c.is_alphanumeric();
    let end = text.find(|c| !is_in_name(c));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let (key, rest) = match rest.strip_prefix('[').and_then(key) {
        Some((key, rest)) => (Some(key), rest),
        None => (None, rest),
    };
    (!name.is_empty()).then(|| (Call { name: name.into(), key }, rest))
}

fn key(text: &str) -> Option<(Key, &str)> {
    if let Some((name, rest)) = hcl::unquote(text) {
        return Some((Key::Name(name.into()), rest.strip_prefix(']')?));
    }
    let (digits, rest) = text.split_once(']')?;
    Some((Key::Index(digits.parse().ok()?), rest))
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "{index}"),
            Self::Name(name) => f.write_str(&hcl::quote(name)),
        }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.key.as_ref().map_or(Ok(()), |key| write!(f, "[{key}]"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_and_quotes_in_a_key_do_not_split_it() {
        let text = r#"module.m["a.b[\"x\"]"].data.thing.inner[3]"#;
        let address = Address::parse(text).unwrap();
        assert_eq!(address.module[0].key, Some(Key::Name(r#"a.b["x"]"#.into())));
        assert_eq!(address.block(), "data.thing.inner");
        assert_eq!(address.key, Some(Key::Index(3)));
        assert_eq!(address.to_hcl().unwrap(), text);
    }

    #[test]
    fn refuses_what_is_not_an_address() {
        for text in ["", "a", "module.m", "a.b.c", "a[0].b", "a.b[", "a.b[x]", "a.b }"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
