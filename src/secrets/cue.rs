//! One pass for the few words that any secret is near. It leaves nearly every string of a plan
//! with nothing more to do.

use std::ops::Range;
use std::sync::LazyLock;

use super::credential::Sign;
use super::name::{MAX_LENGTH, Name};
use super::place::Suspicion;
use super::search::Search;
use super::shape;
use super::table::TABLE;

/// How base64 starts a script, JSON and cloud-init's file, and how it ends two times in three.
const BASE64: [&str; 4] = ["IyEv", "eyJ", "I2Nsb3Vk", "=\""];

/// What a piece of text calls for.
#[derive(Clone, Copy)]
pub enum Cue {
    /// Each syntax with a key.
    Stem,
    Syntax(usize),
    Credential(Sign),
    Hash,
    Base64,
}

struct Cues {
    search: Search,
    cues: Vec<(&'static str, Cue)>,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| {
    let mut cues = vec![("$", Cue::Hash)];
    cues.extend(BASE64.map(|text| (text, Cue::Base64)));
    cues.extend(TABLE.names.stems.iter().map(|stem| (stem, Cue::Stem)));
    for (index, syntax) in TABLE.syntaxes.iter().enumerate() {
        cues.extend(syntax.needs.iter().map(|need| (need.as_str(), Cue::Syntax(index))));
    }
    for credential in &TABLE.credentials {
        let signs = [
            (&credential.starts, Sign::Start),
            (&credential.holds, Sign::Inside),
            (&credential.url, Sign::Url),
        ];
        for (list, sign) in signs {
            cues.extend(list.iter().map(|text| (text, Cue::Credential(sign))));
        }
    }
    Cues { search: Search::new(cues.iter().map(|(text, _)| *text)), cues }
});

pub fn find(text: &str) -> impl Iterator<Item = (Cue, Range<usize>)> {
    let Cues { search, cues } = &*CUES;
    let matches = search.find_all(text).into_iter();
    matches.filter_map(|(found, index)| match cues[index] {
        (exact, Cue::Credential(_) | Cue::Base64) if text[found.clone()] != *exact => None,
        (_, cue) => Some((cue, found)),
    })
}

pub fn has_stem(text: &str) -> bool {
    find(text).any(|(cue, _)| matches!(cue, Cue::Stem))
}

/// Whether an object is worth parsing for its secrets. Most cues are in keys such as `kms_key_id`,
/// and in ids such as `key/1234`.
pub fn is_in_json(source: &str) -> bool {
    find(source).any(|(cue, found)| match (cue, plain_string_around(source, found)) {
        (Cue::Stem | Cue::Syntax(_), Some((key, rest))) if rest.starts_with(':') => {
            may_be_secret(key, rest[1..].trim_start())
        }
        // It may name the value beside it.
        (Cue::Stem, Some((text, _))) => Suspicion::of(Name::of(text).meaning) > Suspicion::None,
        _ => true,
    })
}

/// `value` goes on to the end of the object.
fn may_be_secret(key: &str, value: &str) -> bool {
    let Name { meaning, is_flag, .. } = Name::of_key(key);
    let suspicion = Suspicion::of(meaning);
    let plain_string = value.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    match plain_string.filter(|(text, _)| !text.contains('\\')) {
        Some((text, _)) => shape::is_secret(text, suspicion),
        None if value.starts_with("true") => is_flag,
        None if ["null", "false", "[]", "{}"].iter().any(|empty| value.starts_with(empty)) => false,
        None => suspicion > Suspicion::None,
    }
}

/// The string that `found` is in and the text after it, unless that string has spaces or symbols.
fn plain_string_around(source: &str, found: Range<usize>) -> Option<(&str, &str)> {
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-./:".contains(byte);
    let (head, tail) = (&source.as_bytes()[..found.start], &source.as_bytes()[found.end..]);
    let start = found.start - head.iter().rev().take(MAX_LENGTH).take_while(is_plain).count();
    let end = found.end + tail.iter().take(MAX_LENGTH).take_while(is_plain).count();
    let rest = source[end..].strip_prefix('"').filter(|_| source[..start].ends_with('"'))?;
    Some((&source[start..end], rest))
}
