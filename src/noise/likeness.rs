//! How two scalars are alike. That is never enough by itself: see `reader` and `author`.

use super::context::ChangeContext;
use crate::grammar::time::Duration;
use crate::grammar::{address, number, time};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    // Both sides parse fully in one grammar, and are equal.
    IpAddress,
    /// With and without its full prefix length.
    OneHost,
    Number,
    Duration,
    Quantity,
    Instant,
    AzureId,
    HexGroups,
    HostName,

    // These are weak: some readers tell the two apart even where the grammar is right.
    /// In days or weeks against hours, in another notation, or as bare seconds.
    LooseDuration,
    Midnight,
    Quotes,
    Case,
    WhiteSpace,
}

impl Likeness {
    pub fn of(context: &ChangeContext) -> Option<Self> {
        let (old, new) = context.plain_pair()?;
        let (old_text, new_text) = context.texts()?;
        match (old, new) {
            _ if old_text == new_text => Some(Self::Quotes),
            (Value::Number(_), Value::Number(_)) => {
                let enclosing = context.innermost_document();
                let is_sure =
                    enclosing.is_none_or(|enclosing| enclosing.document.format.has_sure_numbers());
                let is_same = is_sure && same(number::decimal, old_text, new_text);
                is_same.then_some(Self::Number).or_else(|| amounts(old_text, new_text))
            }
            _ => Self::between(old_text, new_text),
        }
    }

    fn between(old: &str, new: &str) -> Option<Self> {
        if same(address::ip, old, new) {
            Some(Self::IpAddress)
        } else if same(address::one_host, old, new) {
            Some(Self::OneHost)
        } else if same(time::instant, old, new) {
            Some(Self::Instant)
        } else if time::are_date_and_midnight(old, new) {
            Some(Self::Midnight)
        } else if same(address::azure_id, old, new) {
            Some(Self::AzureId)
        } else if same(address::hex_groups, old, new) {
            Some(Self::HexGroups)
        } else if same(address::record_data, old, new) {
            Some(Self::HostName)
        } else if differ_only_in_case(old, new) {
            Some(Self::Case)
        } else if differ_only_in_spacing(old, new) {
            Some(Self::WhiteSpace)
        } else {
            amounts(old, new)
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::IpAddress => "Both are the same IP address.",
            Self::OneHost => "Both are one IP address, with and without its full prefix length.",
            Self::Number => "Both are the same number.",
            Self::Duration | Self::LooseDuration => "Both are the same duration, in other units.",
            Self::Quantity => "Both are the same quantity, in other units.",
            Self::Instant => "Both are the same instant.",
            Self::AzureId => "Both are the same Azure resource id, in which case means nothing.",
            Self::HexGroups => "Both are the same UUID or MAC address, in another case.",
            Self::HostName => "Both are the same host name, but for case or a final dot.",
            Self::Midnight => "One is a date, and the other is its midnight.",
            Self::Quotes => "The text is the same, with and without quotes.",
            Self::Case => "Only the case differs.",
            Self::WhiteSpace => "Only white space differs.",
        }
    }
}

fn same<T: PartialEq>(parse: impl Fn(&str) -> Option<T>, old: &str, new: &str) -> bool {
    parse(old).is_some_and(|old| Some(old) == parse(new))
}

/// One side must have a unit: two strings are never compared as numbers.
fn amounts(old: &str, new: &str) -> Option<Likeness> {
    if number::decimal(old).is_some() && number::decimal(new).is_some() {
        None
    } else if same(Duration::parse, old, new) {
        Some(Likeness::Duration)
    } else if same(time::seconds, old, new) {
        Some(Likeness::LooseDuration)
    } else {
        same(number::quantity, old, new).then_some(Likeness::Quantity)
    }
}

/// Not in a unit: `512M` and `512m` are a billion times apart.
pub fn differ_only_in_case(old: &str, new: &str) -> bool {
    let is_amount = |word: &str| {
        let (amount, unit) = number::leading(word);
        !amount.is_empty() && unit.len() <= 4 && unit.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let words = |text| str::split(text, |c: char| !c.is_ascii_alphanumeric());
    let is_unit = |(old, new): (&str, &str)| old != new && is_amount(old);
    // A unit may also stand apart from its number.
    let is_lone_amount = is_amount(&old.replace(' ', ""));
    old != new
        && old.eq_ignore_ascii_case(new)
        && !is_lone_amount
        && !words(old).zip(words(new)).any(is_unit)
}

/// Not between quotes, where white space is part of a literal, nor a line break that ends a comment.
fn differ_only_in_spacing(old: &str, new: &str) -> bool {
    let has_same_literals = |quote: char| {
        let literals = |text| str::split(text, quote).skip(1).step_by(2);
        let is_balanced = old.matches(quote).count().is_multiple_of(2);
        !is_balanced || literals(old).eq(literals(new))
    };
    let has_same_comments = |sign: &str| {
        let comments =
            |text| str::lines(text).filter_map(|line| Some(line.split_once(sign)?.1.trim()));
        comments(old).eq(comments(new))
    };
    !old.trim().is_empty()
        && old.split_whitespace().eq(new.split_whitespace())
        && has_same_literals('"')
        && has_same_literals('\'')
        && ["--", "#", "//"].into_iter().all(has_same_comments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookalikes_have_no_likeness() {
        for (old, new) in [
            ("512M", "512m"),
            ("now-1m", "now-1M"),
            ("rate=100MiB/s", "rate=100Mib/s"),
            ("10 Mb", "10 MB"),
            ("1G", "1Gi"),
            ("2.10", "2.1"),
            ("010", "10"),
            ("P1H", "60m"),
            ("10.0.0.1/24", "10.0.0.1"),
            ("2030-06-30", "2030-06-30T00:00:01Z"),
            ("say 'a b'", "say 'a  b'"),
            ("a -- why\nand b", "a -- why and b"),
            ("", " "),
        ] {
            assert_eq!(Likeness::between(old, new), None, "{old} and {new}");
        }
    }

    #[test]
    fn a_duration_is_loose_across_days_or_notations() {
        assert_eq!(Likeness::between("1h", "60m"), Some(Likeness::Duration));
        for (old, new) in [("1d", "24h"), ("1w", "7d"), ("PT1H", "1h"), ("3600", "1h")] {
            assert_eq!(Likeness::between(old, new), Some(Likeness::LooseDuration), "{old}");
        }
    }
}
