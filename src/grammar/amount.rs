//! Which of two amounts is the larger, in whatever notation both are written.

use std::cmp::Ordering;

use super::{number, time};

/// Numbers, durations or quantities; or else texts that differ only in their numbers, as `P1M`
/// and `P6M` do.
pub fn compare(a: &str, b: &str) -> Option<Ordering> {
    let by = |parse: fn(&str) -> Option<i128>| Some(parse(a)?.cmp(&parse(b)?));
    let units = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "").to_lowercase();
    by(number::decimal)
        .or_else(|| by(time::seconds))
        .or_else(|| by(number::quantity))
        .or_else(|| by(calendar_days))
        .or_else(|| if units(a) == units(b) { compare_versions(a, b) } else { None })
}

/// By their numbers in turn. `15` is equal to `15.4`, which it may stand for.
pub fn compare_versions(a: &str, b: &str) -> Option<Ordering> {
    let (a, b) = (numbers(a), numbers(b));
    let shared = a.len().min(b.len());
    (shared > 0).then(|| a[..shared].cmp(&b[..shared]))
}

/// The 2 of TLS 1.2, however it is spelt: `1.2`, `TLS1_2`, `TLSv1.2_2021`, `tls12`.
pub fn tls_minor(text: &str) -> Option<u64> {
    match numbers(text)[..] {
        [1, minor @ 0..=3, ..] => Some(minor),
        [1, ..] => Some(0),
        [joined @ 10..=13, ..] => Some(joined - 10),
        _ => None,
    }
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// Roughly, since months and years have no fixed length.
fn calendar_days(text: &str) -> Option<i128> {
    let span: jiff::Span = text.parse().ok()?;
    let parts = [
        (i32::from(span.get_years()), 365),
        (span.get_months(), 30),
        (span.get_weeks(), 7),
        (span.get_days(), 1),
    ];
    Some(parts.into_iter().map(|(count, days)| i128::from(count) * days).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compares_in_any_shared_notation() {
        for (smaller, larger) in
            [("0.25", "0.5"), ("90m", "2h"), ("512Mi", "1Gi"), ("P4W", "P1Y"), ("20 GB", "100 GB")]
        {
            assert_eq!(compare(smaller, larger), Some(Ordering::Less), "{smaller} {larger}");
        }
        assert_eq!(compare("1 TB", "100 GB"), None);
        assert_eq!(compare_versions("1.9", "1.10"), Some(Ordering::Less));
        assert_eq!(compare_versions("15.4", "15"), Some(Ordering::Equal));
    }
}
