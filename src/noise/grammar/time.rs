//! Durations and instants.

use jiff::Timestamp;

use super::number::{self, ONE};

/// Nanoseconds in `1h30m` or `PT90M`. Months and years have no fixed length, and do not parse.
pub fn duration(text: &str) -> Option<i128> {
    let Some(iso) = text.strip_prefix('P') else { return with_units(text) };
    let (days, clock) = iso.split_once('T').unwrap_or((iso, ""));
    (!days.contains('M')).then(|| with_units(&[days, clock].concat().to_ascii_lowercase()))?
}

fn with_units(text: &str) -> Option<i128> {
    let (mut rest, mut total) = (text, None);
    while !rest.is_empty() {
        let (amount, tail) = number::leading(rest);
        let (unit, tail) =
            tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        let nanoseconds: i128 = match unit {
            "ns" => 1,
            "us" | "µs" => 1_000,
            "ms" => 1_000_000,
            "s" => ONE,
            "m" => 60 * ONE,
            "h" => 3_600 * ONE,
            "d" => 86_400 * ONE,
            "w" => 604_800 * ONE,
            _ => return None,
        };
        let scaled =
            number::decimal(amount)?.checked_mul(nanoseconds).filter(|it| it % ONE == 0)?;
        total = Some(total.unwrap_or(0_i128).checked_add(scaled / ONE)?);
        rest = tail;
    }
    total
}

/// A date and time with an offset. Without one it names no instant.
pub fn instant(text: &str) -> Option<Timestamp> {
    let is_rfc_3339 =
        text.len() <= 40 && text.as_bytes().get(4) == Some(&b'-') && !text.contains('[');
    is_rfc_3339.then(|| text.parse().ok())?
}

/// Anything that starts as a date with a time does, with or without an offset.
pub fn is_timestamp(text: &str) -> bool {
    text.get(..19).is_some_and(|start| start.parse::<jiff::civil::DateTime>().is_ok())
}

/// Seconds, or thousandths or millionths of them, from 2001 on.
pub fn is_epoch(text: &str) -> bool {
    matches!(text.len(), 10 | 13 | 16)
        && text.starts_with('1')
        && text.bytes().all(|b| b.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_need_units() {
        for text in ["90m", "1h30m0s", "1.5h", "PT1H30M", "5400000ms"] {
            assert_eq!(duration(text), Some(5_400 * ONE), "{text}");
        }
        for text in ["", "90", "P1M", "1M", "h", "1h30", "P"] {
            assert_eq!(duration(text), None, "{text}");
        }
    }
}
