//! How much two versions of a text, or of a list, share at their start and at their end.

pub fn prefix_length<T: Eq>(old: &[T], new: &[T]) -> usize {
    old.iter().zip(new).take_while(|(a, b)| a == b).count()
}

fn suffix_length<T: Eq>(old: &[T], new: &[T]) -> usize {
    old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// The lengths of the common start and end, which do not overlap.
pub fn of_slices<T: Eq>(old: &[T], new: &[T]) -> (usize, usize) {
    let head = prefix_length(old, new);
    (head, suffix_length(&old[head..], &new[head..]))
}

/// The same in bytes. The start is whole characters, but the end may begin inside one.
pub fn of_texts(old: &str, new: &str) -> (usize, usize) {
    let head = old.floor_char_boundary(prefix_length(old.as_bytes(), new.as_bytes()));
    (head, suffix_length(&old.as_bytes()[head..], &new.as_bytes()[head..]))
}
