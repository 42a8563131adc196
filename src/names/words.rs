//! The words in a key, whether it is `snake_case`, `camelCase` or `kebab-case`.

/// Splits at punctuation, and where a capital follows a small letter or a digit.
pub fn split(key: &str) -> impl Iterator<Item = &str> {
    let mut rest = key;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let bytes = rest.as_bytes();
        let is_break = |&at: &usize| {
            !bytes[at].is_ascii_alphanumeric()
                || bytes[at].is_ascii_uppercase() && !bytes[at - 1].is_ascii_uppercase()
        };
        let (word, tail) = rest.split_at((1..bytes.len()).find(is_break).unwrap_or(bytes.len()));
        rest = tail;
        (!word.is_empty()).then_some(word)
    })
}

/// Whether `word` is in a list of words with spaces between them, in any case.
pub fn is_one_of(word: &str, list: &str) -> bool {
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

pub fn has_any(key: &str, list: &str) -> bool {
    split(key).any(|word| is_one_of(word, list))
}

pub fn ends_in(key: &str, list: &str) -> bool {
    split(key).last().is_some_and(|word| is_one_of(word, list))
}

/// As the engines require of every attribute and block in a schema.
pub fn is_snake_case(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}

/// Whether `text[span]` touches no letter, digit or underscore on either side.
pub fn stands_alone(text: &str, span: std::ops::Range<usize>) -> bool {
    let joins = |byte: Option<&u8>| byte.is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_');
    let bytes = text.as_bytes();
    !joins(bytes[..span.start].last()) && !joins(bytes.get(span.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_every_style() {
        let words = |key| split(key).collect::<Vec<_>>();
        assert_eq!(words("client_secret"), ["client", "secret"]);
        assert_eq!(words("X-ApiKey é"), ["X", "Api", "Key"]);
        assert_eq!(words("DB_PASSWORD"), ["DB", "PASSWORD"]);
    }
}
