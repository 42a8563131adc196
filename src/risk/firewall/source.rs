//! The addresses that a block names as a rule's source.

use std::net::{IpAddr, Ipv4Addr};

use crate::grammar::address;
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Network};
use crate::value::{Map, Path, Step, Text, Value};

/// The largest private range is a /8, so anything wider is mostly other people's.
const MIN_PRIVATE_V4_PREFIX: u8 = 8;
/// All global addresses are in one /3.
const GLOBAL_V6_PREFIX: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Limited,
    World,
}

impl Reach {
    /// The widest of one or more addresses and ranges, with commas or spaces between them.
    pub fn of(text: &str) -> Option<Self> {
        let could_start_one = |c: char| c.is_ascii_hexdigit() || c == ':';
        let is_in_one = |byte: u8| byte.is_ascii_hexdigit() || b".:/-, \n".contains(&byte);
        if !text.starts_with(could_start_one)
            || !text.bytes().all(is_in_one)
            || !text.contains(['.', ':'])
        {
            return None;
        }
        let parts = text.split([',', ' ', '\n']).filter(|part| !part.is_empty());
        parts.map(Self::of_one).try_fold(Self::Limited, |widest, reach| Some(widest.max(reach?)))
    }

    fn of_one(text: &str) -> Option<Self> {
        if let Some((low, high)) = text.split_once('-') {
            return Self::between(low, high);
        }
        let is_world = match address::ip(text)? {
            (IpAddr::V4(address), Some(length)) => {
                length < MIN_PRIVATE_V4_PREFIX && !address.is_multicast()
            }
            (IpAddr::V6(_), Some(length)) => length <= GLOBAL_V6_PREFIX,
            (_, None) => false,
        };
        Some(if is_world { Self::World } else { Self::Limited })
    }

    fn between(low: &str, high: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<Ipv4Addr>().ok().map(u32::from);
        let size = number(high)?.saturating_sub(number(low)?);
        Some(if size >> (32 - MIN_PRIVATE_V4_PREFIX) > 0 { Self::World } else { Self::Limited })
    }
}

#[derive(Clone)]
pub struct Source {
    pub path: Path,
    pub text: Text,
    pub reach: Reach,
}

/// The widest that the block's own fields name.
pub fn widest(block: &Map, steps: &[Step]) -> Option<Source> {
    let sources = block.iter().filter_map(|(key, value)| {
        let (reach, text) = in_field(block, key, value)?;
        let name = Phrase::of(field_name(block, key));
        let is_inward = !Network::Outward.is_in(&name)
            && !Alarm::Exclusion.is_in(&name)
            && !Alarm::Labels.is_in(&name)
            && !name.has("target*, local");
        is_inward.then(|| Source {
            path: Path::from(steps).join(Step::Key(key.clone())),
            text,
            reach,
        })
    });
    sources.reduce(|widest, next| if next.reach > widest.reach { next } else { widest })
}

fn field_name<'a>(block: &'a Map, key: &'a str) -> &'a str {
    let pair = block.as_pair().filter(|(_, value)| *value == key);
    pair.and_then(|(name, _)| block.get(name)?.as_str()).unwrap_or(key)
}

fn in_field(block: &Map, key: &str, value: &Value) -> Option<(Reach, Text)> {
    let mut widest: Option<(Reach, Text)> = None;
    for value in value.as_list().unwrap_or(std::slice::from_ref(value)) {
        if let Value::String(text) = value
            && let Some(next) = in_text(block, key, text)
            && widest.as_ref().is_none_or(|(reach, _)| next.0 > *reach)
        {
            widest = Some(next);
        }
    }
    widest
}

fn in_text(block: &Map, key: &str, text: &Text) -> Option<(Reach, Text)> {
    let reach = match Reach::of(text) {
        Some(Reach::Limited) if let Some(range) = with_other_end(block, key, text) => {
            return Some(range);
        }
        Some(reach) => reach,
        None if Network::is_anywhere(text) && Network::NamedSource.is_in(&Phrase::of(key)) => {
            Reach::World
        }
        None => return None,
    };
    Some((reach, text.clone()))
}

/// A range may be written in two fields: its first and last address, or an address and a length.
fn with_other_end(block: &Map, key: &str, first: &str) -> Option<(Reach, Text)> {
    if first.contains('/') {
        return None;
    }
    let is_low = Network::Low.is_in(&Phrase::of(key));
    block.key_phrases().iter().zip(block.values()).find_map(|(name, value)| {
        // Either end has a digit.
        let other = || value.as_scalar().filter(|text| text.contains(|c: char| c.is_ascii_digit()));
        let range = if is_low && Network::High.is_in(name) {
            format!("{first}-{}", other()?)
        } else if Network::PrefixLength.is_in(name) {
            format!("{first}/{}", other()?)
        } else {
            return None;
        };
        Some((Reach::of(&range)?, range.into()))
    })
}
