//! Functions that make of a planned value what a server makes of it. Put around an expression, one
//! cures every instance, and later edits still count.

use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Sort,
    Lower,
    Upper,
    Chomp,
    TrimSpace,
    TrimSuffix(char),
}

impl Function {
    const OF_TEXT: [Self; 6] = [
        Self::Lower,
        Self::Upper,
        Self::Chomp,
        Self::TrimSpace,
        Self::TrimSuffix('/'),
        Self::TrimSuffix('.'),
    ];

    /// For two orders of a list. The engine sorts strings only.
    pub fn for_order(planned: &Value, old: &Value) -> Option<Self> {
        let is_string = |value: &Value| matches!(value, Value::String(_));
        let are_strings = planned.children().chain(old.children()).all(is_string);
        (are_strings && old.children().map(Value::as_str).is_sorted()).then_some(Self::Sort)
    }

    /// The first that turns one string into the other.
    pub fn between(planned: &Value, wanted: &Value) -> Option<Self> {
        let (planned, wanted) = (planned.as_str()?, wanted.as_str()?);
        Self::OF_TEXT.into_iter().find(|function| function.of(planned).as_deref() == Some(wanted))
    }

    /// The engine's `lower` and `upper` follow Unicode's rules their own way, so only ASCII counts.
    fn of(self, text: &str) -> Option<String> {
        Some(match self {
            Self::Lower if text.is_ascii() => text.to_ascii_lowercase(),
            Self::Upper if text.is_ascii() => text.to_ascii_uppercase(),
            Self::Chomp => text.trim_end_matches(['\r', '\n']).into(),
            Self::TrimSpace => text.trim().into(),
            Self::TrimSuffix(suffix) => text.strip_suffix(suffix)?.into(),
            Self::Lower | Self::Upper | Self::Sort => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sort => "sort",
            Self::Lower => "lower",
            Self::Upper => "upper",
            Self::Chomp => "chomp",
            Self::TrimSpace => "trimspace",
            Self::TrimSuffix(_) => "trimsuffix",
        }
    }

    pub fn around(self, expression: &str) -> String {
        match self {
            Self::TrimSuffix(suffix) => format!("{}({expression}, \"{suffix}\")", self.name()),
            _ => format!("{}({expression})", self.name()),
        }
    }
}
