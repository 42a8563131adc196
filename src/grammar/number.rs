//! Decimal numbers and Kubernetes quantities, exactly: as billionths in an integer.

/// `None` for anything that would have to be rounded, and for a leading zero, which may be octal.
pub fn decimal(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(whole) || !is_digits(fraction) || whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > 9 {
        return None;
    }
    let places = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
    let append =
        |number: i128, digit: u8| number.checked_mul(10)?.checked_add((digit - b'0').into());
    let billionths = whole.bytes().chain(places).try_fold(0, append)?;
    Some(sign * billionths)
}

/// Splits `1.5Gi` after its number.
pub fn leading(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}

pub fn quantity(text: &str) -> Option<i128> {
    let (number, suffix) = leading(text);
    let number = decimal(number)?;
    let power = |suffixes: [&str; 6]| {
        suffixes.iter().zip(1..).find(|(known, _)| **known == suffix).map(|(_, power)| power)
    };
    match suffix {
        "" => Some(number),
        "m" => (number % 1000 == 0).then_some(number / 1000),
        _ if suffix.ends_with('i') => {
            number.checked_mul(1024_i128.pow(power(["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"])?))
        }
        _ => number.checked_mul(1000_i128.pow(power(["k", "M", "G", "T", "P", "E"])?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE: i128 = 1_000_000_000;

    #[test]
    fn decimals_are_exact() {
        assert_eq!(decimal("1.50"), Some(ONE * 3 / 2));
        assert_ne!(decimal("9007199254740993"), decimal("9007199254740992"));
        assert_eq!((decimal("010"), decimal("0.0000000001"), decimal("1.")), (None, None, None));
    }

    #[test]
    fn quantities_keep_their_base() {
        assert_eq!(quantity("1000m"), Some(ONE));
        assert_eq!(quantity("1024Mi"), Some(ONE << 30));
        assert_ne!(quantity("1G"), quantity("1Gi"));
    }
}
