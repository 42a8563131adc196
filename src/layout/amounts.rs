//! Two unequal durations or quantities in one unit: `"2592000" -> "7200h"` is 30 days to 300.

use crate::diff::Edit;
use crate::grammar::number;
use crate::grammar::time::Duration;
use crate::names::{self, Support};
use crate::value::Path;

/// The grammars count in billionths.
const ONE: i128 = 1_000_000_000;

/// Each unit's suffix and size, the largest first.
type Units = [(&'static str, i128)];

const TIME: &Units = &[
    (" days", 86_400 * ONE),
    (" hours", 3_600 * ONE),
    (" minutes", 60 * ONE),
    (" seconds", ONE),
    (" ms", ONE / 1_000),
];
const QUANTITY: &Units = &[
    ("Ti", ONE << 40),
    ("T", ONE * 1_000_000_000_000),
    ("Gi", ONE << 30),
    ("G", ONE * 1_000_000_000),
    ("Mi", ONE << 20),
    ("M", ONE * 1_000_000),
    ("Ki", ONE << 10),
    ("", ONE),
];

/// `None` where the two are as easy to compare as they are written.
pub fn in_one_unit(path: &Path, edit: &Edit) -> Option<String> {
    let Edit::Replaced(old, new) = edit else { return None };
    let (name, texts) = (path.name(), [old.as_scalar()?, new.as_scalar()?]);
    let is_quantity = Support::Size.is_in(name) || Support::Cores.is_in(name);
    let (amounts, units) =
        if is_quantity { (quantities(texts)?, QUANTITY) } else { (durations(name, texts)?, TIME) };
    let (unit, size) = unit_for(amounts, units)?;
    let numbers = amounts.map(|amount| decimal(amount, size));
    let is_as_written =
        texts.iter().zip(&numbers).all(|(text, number)| number::leading(text).0 == number);
    if amounts[0] == amounts[1] || is_as_written {
        return None;
    }
    let spelt = numbers.map(|number| match number.as_str() {
        "1" if unit != " ms" => format!("1{}", unit.trim_end_matches('s')),
        _ => format!("{number}{unit}"),
    });
    Some(spelt.join(" -> "))
}

fn quantities([old, new]: [&str; 2]) -> Option<[i128; 2]> {
    if number::leading(old).1 == number::leading(new).1 {
        return None;
    }
    Some([number::quantity(old)?, number::quantity(new)?])
}

/// A bare number is in the unit that its key names, or else in seconds beside a duration.
fn durations(name: &str, texts: [&str; 2]) -> Option<[i128; 2]> {
    let [old, new] = texts.map(|text| Duration::parse(text).map(|parsed| parsed.nanoseconds));
    let is_beside_duration = old.or(new).is_some() && Support::Duration.is_in(name);
    let milliseconds = names::time_unit(name).or(is_beside_duration.then_some(1_000));
    let bare = |text| Some(number::decimal(text)?.checked_mul(milliseconds?)? / 1_000);
    Some([old.or_else(|| bare(texts[0]))?, new.or_else(|| bare(texts[1]))?])
}

/// The largest in which both are whole, or else in which both are exact to a thousandth.
fn unit_for(amounts: [i128; 2], units: &Units) -> Option<(&'static str, i128)> {
    if amounts.iter().any(|amount| *amount < 0) {
        return None;
    }
    let fitting = |parts: i128| {
        let fits = |size: i128| amounts.iter().all(|amount| amount % (size / parts) == 0);
        units.iter().copied().find(|(_, size)| fits(*size))
    };
    fitting(1).or_else(|| fitting(1_000))
}

fn decimal(amount: i128, size: i128) -> String {
    let text = format!("{}.{:03}", amount / size, amount % size * 1_000 / size);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Step;

    fn said(key: &str, old: &str, new: &str) -> Option<String> {
        let path = Path::default().join(Step::Key(key.into()));
        in_one_unit(&path, &Edit::Replaced(old.into(), new.into()))
    }

    #[test]
    fn unequal_amounts_get_one_unit() {
        for (key, old, new, expected) in [
            ("max_ttl", "2592000", "7200h", "30 days -> 300 days"),
            ("rotation", "7776000s", "86400s", "90 days -> 1 day"),
            ("retention_ms", "604800000", "3600000", "168 hours -> 1 hour"),
            ("memory", "512Mi", "2Gi", "512Mi -> 2048Mi"),
            ("memory", "512M", "512m", "512000000 -> 0.512"),
            ("cpu", "500m", "2", "0.5 -> 2"),
        ] {
            assert_eq!(said(key, old, new).as_deref(), Some(expected));
        }
    }

    #[test]
    fn no_unit_is_guessed_and_nothing_is_said_twice() {
        for (key, old, new) in [
            ("timeout", "300", "900"),
            ("weight", "5", "10m"),
            ("ttl", "24h", "1d"),
            ("ttl", "5m", "10m"),
            ("memory", "1Gi", "2Gi"),
            ("wait_seconds", "30", "45"),
            ("wait_seconds", "-1", "3600"),
        ] {
            assert_eq!(said(key, old, new), None, "{key} {new}");
        }
    }
}
