//! What a key's name says of its value, however it is spelt.

use std::rc::Rc;

use serde::Deserialize;

use super::table::{NameRule, TABLE};
use crate::names::{Memo, words};
use crate::value::{Map, PerKey};

/// A longer string is no name.
pub const MAX_LENGTH: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Meaning {
    /// `password`
    Secret,
    /// `service_key`, which may as well hold a name or an enum.
    Doubtful,
    /// `key`, `token_subject`, which seldom hold a secret.
    Faint,
    /// `existingSecret`, which says where a secret is kept.
    Reference,
    /// `name`, `token_ttl`
    Label,
    /// `database`, which is a label unless its map holds secrets.
    Subject,
    /// `value`, which is whatever its siblings say.
    Value,
    /// `content`, which is less often just that.
    Content,
    #[default]
    Nothing,
}

#[derive(Clone, Copy, Default)]
pub struct Name {
    pub meaning: Meaning,
    /// Being true, it marks the value beside it.
    pub is_flag: bool,
    /// It can say which secret is meant, as well as hold one.
    pub is_pointer: bool,
}

impl Name {
    /// A plan has few keys, and repeats them very often.
    pub fn of_key(key: &str) -> Self {
        thread_local!(static NAMES: Memo<Name> = Memo::default());
        NAMES.with(|names| names.get_or(key, || Self::of(key)))
    }

    /// In the order of its keys.
    pub fn of_keys(map: &Map) -> Rc<[Self]> {
        thread_local!(static NAMES: PerKey<Name> = PerKey::default());
        NAMES.with(|names| names.get_or(map.shared_keys(), Self::of_key))
    }

    pub fn of(text: &str) -> Self {
        if text.len() > MAX_LENGTH {
            return Self::default();
        }
        let names = &TABLE.names;
        let lowered: Vec<String> = words::split(text).map(str::to_ascii_lowercase).collect();
        let bare = |word: &String| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
        let is_telling =
            |word: &String| !bare(word).is_empty() && !names.idle.contains(&bare(word));
        let telling = lowered.iter().rposition(is_telling).map_or(0, |last| last + 1);
        let squashed = format!("^{}", bare(&lowered[..telling].concat()));

        let by_rule = TABLE.name_rules.iter().find(|rule| matches(rule, &squashed));
        let last = lowered.last().map_or("", String::as_str);
        let meaning = match by_rule.map(|rule| rule.means) {
            Some(meaning @ (Meaning::Secret | Meaning::Doubtful | Meaning::Faint)) => meaning,
            _ if names.values.contains(last) => Meaning::Value,
            _ if names.contents.contains(last) => Meaning::Content,
            meaning => meaning.unwrap_or_default(),
        };
        Self {
            meaning,
            is_flag: names.flags.has_end_of(&squashed),
            is_pointer: names.pointers.has_end_of(&squashed),
        }
    }
}

fn matches(rule: &NameRule, squashed: &str) -> bool {
    rule.ends.as_ref().is_none_or(|ends| ends.has_end_of(squashed))
        && rule.has.as_ref().is_none_or(|parts| parts.has_part_of(squashed))
}
