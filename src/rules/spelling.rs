//! The ways in which a rule may call two values the same.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::grammar::time::Duration;
use crate::grammar::{number, time, tokens};
use crate::value::{Map, Value};

#[derive(Debug, Default)]
pub struct Spelling {
    /// Groups of synonyms.
    pub same: Vec<Vec<String>>,
    /// Lists that all mean the same, whatever their order.
    pub same_sets: Vec<BTreeSet<String>>,
    pub ignore: Vec<Ignore>,
    /// What either side may start with or not.
    pub prefixes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ignore {
    Case,
    Ends,
    TrailingSpace,
    FinalNewline,
    FinalDot,
    FinalSlash,
    Quotes,
    /// `"1"` and `1`, which any of these equates, since each goes by the text.
    Type,
    Decimal,
    Quantity,
    Duration,
    Seconds,
    Instant,
    SqlLayout,
    TemplateLayout,
    /// Of a document, and its layout too.
    Comments,
    /// How the documents of a list divide what they merge to.
    Merge,
}

impl Spelling {
    pub fn is_empty(&self) -> bool {
        self.same.is_empty()
            && self.same_sets.is_empty()
            && self.ignore.is_empty()
            && self.prefixes.is_empty()
    }

    pub fn drops_comments(&self) -> bool {
        self.ignore.contains(&Ignore::Comments)
    }

    pub fn is_about_lists(&self) -> bool {
        !self.same_sets.is_empty() || self.ignore.contains(&Ignore::Merge)
    }

    pub fn equates(&self, old: &str, new: &str) -> bool {
        if self.ignore.contains(&Ignore::Instant) && time::are_date_and_midnight(old, new) {
            return true;
        }
        let (old, new) = (self.normal(old), self.normal(new));
        let has = |group: &[String], text: &String| {
            group.iter().any(|member| self.normal(member) == *text)
        };
        old == new || self.same.iter().any(|group| has(group, &old) && has(group, &new))
    }

    pub fn equates_lists(&self, old: &[Value], new: &[Value]) -> bool {
        let is_listed = |list: &[Value]| {
            let set =
                list.iter().map(|word| word.as_scalar().map(String::from)).collect::<Option<_>>();
            set.is_some_and(|set| self.same_sets.contains(&set))
        };
        let merge_alike = || merged(old).is_some_and(|old| Some(old) == merged(new));
        is_listed(old) && is_listed(new) || self.ignore.contains(&Ignore::Merge) && merge_alike()
    }

    fn normal(&self, text: &str) -> String {
        let bare = self.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix.as_str()));
        self.ignore
            .iter()
            .fold(bare.unwrap_or(text).to_owned(), |text, way| way.apply(&text).unwrap_or(text))
    }
}

impl Ignore {
    /// `None` where it leaves the text as it is.
    fn apply(self, text: &str) -> Option<String> {
        // The sign keeps what was parsed apart from any text that happens to spell it.
        let exact = |amount: i128| format!("\0{amount}");
        let spaced = |tokens: Vec<&str>| format!("\0{}", tokens.join("\0"));
        match self {
            Self::Case => Some(text.to_lowercase()),
            Self::Ends => Some(text.trim().into()),
            Self::TrailingSpace => Some(text.trim_end().into()),
            Self::FinalNewline => text.strip_suffix('\n').map(String::from),
            Self::FinalDot => text.strip_suffix('.').map(String::from),
            Self::FinalSlash => text.strip_suffix('/').map(String::from),
            Self::Quotes => text.strip_prefix('"')?.strip_suffix('"').map(String::from),
            Self::Decimal => number::decimal(text).map(exact),
            Self::Quantity => number::quantity(text).map(exact),
            Self::Duration => Duration::parse(text).map(|duration| exact(duration.nanoseconds)),
            Self::Seconds => time::seconds(text).map(exact),
            Self::Instant => time::instant(text).map(|instant| exact(instant.as_nanosecond())),
            Self::SqlLayout => tokens::sql(text).map(spaced),
            Self::TemplateLayout => tokens::json_template(text).map(spaced),
            Self::Type | Self::Comments | Self::Merge => None,
        }
    }
}

/// Each document over those before it: maps are merged, and anything else is replaced. `None` where
/// a key has another type without its quotes, since then it may or may not be the same key.
fn merged(documents: &[Value]) -> Option<Value> {
    let has_typed_key = |value: &Value| {
        value.as_map().and_then(Map::key_form).is_some_and(|form| !form.bare.is_empty())
    };
    documents.iter().try_fold(Value::map([]), |below, document| {
        let tree = document.opened();
        let is_plain = tree.as_map().is_some() && !tree.any(&has_typed_key) && !tree.is_partial();
        is_plain.then(|| over(&below, tree))
    })
}

fn over(below: &Value, above: &Value) -> Value {
    let Some(upper) = above.as_map() else { return above.clone() };
    let lower = below.as_map().into_iter().flat_map(Map::iter);
    let kept = lower.map(|(key, value)| (key.clone(), value.clone()));
    let laid = upper.iter().map(|(key, value)| {
        let beneath = below.as_map().and_then(|lower| lower.get(key));
        (key.clone(), over(beneath.unwrap_or(&Value::Null), value))
    });
    Value::map(kept.chain(laid))
}
