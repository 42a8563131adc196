//! The ways in which a rule may call two scalars the same.

use serde::Deserialize;

use crate::noise::grammar::{number, time};

#[derive(Debug, Default)]
pub struct Spelling {
    /// Groups of synonyms.
    pub same: Vec<Vec<String>>,
    pub ignore: Vec<Ignore>,
    /// What either side may start with or not.
    pub prefixes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ignore {
    Case,
    Ends,
    FinalDot,
    FinalSlash,
    Quotes,
    Decimal,
    Quantity,
    Seconds,
}

impl Spelling {
    pub fn is_empty(&self) -> bool {
        self.same.is_empty() && self.ignore.is_empty() && self.prefixes.is_empty()
    }

    pub fn equates(&self, old: &str, new: &str) -> bool {
        let (old, new) = (self.normal(old), self.normal(new));
        let has = |group: &[String], text: &String| group.iter().any(|it| self.normal(it) == *text);
        old == new || self.same.iter().any(|group| has(group, &old) && has(group, &new))
    }

    fn normal(&self, text: &str) -> String {
        let bare = self.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix.as_str()));
        self.ignore
            .iter()
            .fold(bare.unwrap_or(text).to_owned(), |text, way| way.apply(&text).unwrap_or(text))
    }
}

impl Ignore {
    fn apply(self, text: &str) -> Option<String> {
        // The sign keeps a number apart from any text that happens to have its digits.
        let exact = |amount: Option<i128>| amount.map(|amount| format!("\0{amount}"));
        match self {
            Self::Case => Some(text.to_lowercase()),
            Self::Ends => Some(text.trim().into()),
            Self::FinalDot => text.strip_suffix('.').map(String::from),
            Self::FinalSlash => text.strip_suffix('/').map(String::from),
            Self::Quotes => text.strip_prefix('"')?.strip_suffix('"').map(String::from),
            Self::Decimal => exact(number::decimal(text)),
            Self::Quantity => exact(number::quantity(text)),
            Self::Seconds => exact(time::duration(text).or(number::decimal(text))),
        }
    }
}
