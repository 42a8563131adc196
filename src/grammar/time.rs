//! Durations and instants.

use jiff::civil::{DateTime, Time};
use jiff::{Span, SpanRelativeTo, Timestamp};

use super::number;

/// A length of time, with what a reader must know to take it so. Go knows no days, and a
/// calendar's day is not always 24 hours.
#[derive(Debug, PartialEq, Eq)]
pub struct Duration {
    pub nanoseconds: i128,
    weeks_and_days: (i32, i32),
    notation: Notation,
}

#[derive(Debug, PartialEq, Eq)]
enum Notation {
    /// `PT90M`
    Iso,
    /// `1h30m`
    Compact,
    /// `90 minutes`, `01:30:00`
    Other,
}

impl Duration {
    /// Months and years have no fixed length, and do not parse.
    pub fn parse(text: &str) -> Option<Self> {
        let span: Span = text.parse().ok()?;
        let length = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
        let mut units = text.split(|c: char| c.is_ascii_digit() || c == '.');
        let notation = if text.starts_with('P') {
            Notation::Iso
        } else if units
            .all(|unit| ["", "ns", "us", "µs", "ms", "s", "m", "h", "d", "w"].contains(&unit))
        {
            Notation::Compact
        } else {
            Notation::Other
        };
        let weeks_and_days = (span.get_weeks(), span.get_days());
        Some(Self { nanoseconds: length.as_nanos(), weeks_and_days, notation })
    }
}

/// Nanoseconds in a duration, or in a bare number of seconds.
pub fn seconds(text: &str) -> Option<i128> {
    number::decimal(text).or_else(|| Some(Duration::parse(text)?.nanoseconds))
}

/// A date and time with an offset. Without one it names no instant.
pub fn instant(text: &str) -> Option<Timestamp> {
    let is_rfc_3339 =
        text.len() <= 40 && text.as_bytes().get(4) == Some(&b'-') && !text.contains('[');
    if is_rfc_3339 { text.parse().ok() } else { None }
}

/// Whether one is a date with no time, and the other the start of that day by its own clock.
pub fn are_date_and_midnight(a: &str, b: &str) -> bool {
    let (date, time) = if a.len() < b.len() { (a, b) } else { (b, a) };
    if date.len() != "2030-06-30".len() || !time.starts_with(date) {
        return false;
    }
    let is_whole_second = time.len() == CLOCK_END
        || instant(time).is_some_and(|instant| instant.subsec_nanosecond() == 0);
    is_whole_second && clock(time).is_some_and(|clock| clock.time() == Time::midnight())
}

const CLOCK_END: usize = "2030-06-30T00:00:00".len();

fn clock(text: &str) -> Option<DateTime> {
    text.get(..CLOCK_END)?.parse().ok()
}

/// Anything that starts as a date with a time does, with or without an offset.
pub fn is_timestamp(text: &str) -> bool {
    clock(text).is_some()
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
        let length = |text| Duration::parse(text).map(|duration| duration.nanoseconds);
        for text in ["90m", "1h30m0s", "1.5h", "PT1H30M", "5400000ms"] {
            assert_eq!(length(text), Some(5_400_000_000_000), "{text}");
        }
        for text in ["", "90", "P1M", "1M", "1y", "h", "1h30", "P", "P1H"] {
            assert_eq!(length(text), None, "{text}");
        }
    }
}
