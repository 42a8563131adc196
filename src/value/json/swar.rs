//! Searches the inside of a JSON string eight bytes at a time.

const HIGH_BITS: u64 = repeated(0x80);

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

fn word_at(bytes: &[u8], start: usize) -> Option<u64> {
    bytes.get(start..)?.first_chunk().copied().map(u64::from_le_bytes)
}

/// How many bytes come before the first quote, backslash or control character.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    // Subtracting sets the high bit of the first byte that is below the limit.
    let below = |word: u64, limit: u8| word.wrapping_sub(repeated(limit));
    let mut length = 0;
    while let Some(word) = word_at(bytes, length) {
        let quotes = below(word ^ repeated(b'"'), 1);
        let backslashes = below(word ^ repeated(b'\\'), 1);
        let special = (quotes | backslashes | below(word, b' ')) & !word & HIGH_BITS;
        if special != 0 {
            return length + special.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | ..b' ');
    length + bytes[length..].iter().take_while(is_plain).count()
}

/// The length of some start that has only plain bytes and `\"`, as JSON inside JSON does.
#[inline]
pub fn length_of_json_text(bytes: &[u8]) -> usize {
    // Adding sets the high bit of each byte that is not below the limit.
    let below =
        |word: u64, limit: u8| !(((word & !HIGH_BITS) + repeated(0x80 - limit)) | word) & HIGH_BITS;
    let (mut length, mut last_backslash) = (0, 0);
    while let Some(word) = word_at(bytes, length) {
        let quotes = below(word ^ repeated(b'"'), 1);
        let backslashes = below(word ^ repeated(b'\\'), 1);
        let escaped = (backslashes << 8) | last_backslash;
        if quotes != escaped || below(word, b' ') != 0 {
            break;
        }
        last_backslash = backslashes >> 56;
        length += 8;
    }
    length - usize::from(last_backslash != 0)
}
