//! Aligns two sequences of lines or words, within a budget.

use std::hash::Hash;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::layout::common_ends;

/// Items that are aligned, after the common start and end are set aside. It bounds the work.
pub const MAX_ALIGNED: usize = 14_000;

/// The fewest edits. `None` past the budget.
pub fn shortest<T: Hash + Ord>(old: &[T], new: &[T]) -> Option<Vec<DiffOp>> {
    let (head, tail) = common_ends::of_slices(old, new);
    let size = old.len() + new.len() - 2 * (head + tail);
    (size <= MAX_ALIGNED).then(|| capture_diff_slices(Algorithm::Myers, old, new))
}

/// Each item meets the one at its own position.
pub fn in_place<T: Eq>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let (_, tail) = common_ends::of_slices(old, new);
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let is_same: Vec<bool> =
        old[..old_end].iter().zip(&new[..new_end]).map(|(a, b)| a == b).collect();
    let replace =
        |at, old_len, new_len| DiffOp::Replace { old_index: at, old_len, new_index: at, new_len };
    let (mut operations, mut at) = (Vec::new(), 0);
    for run in is_same.chunk_by(bool::eq) {
        let len = run.len();
        operations.push(if run[0] {
            DiffOp::Equal { old_index: at, new_index: at, len }
        } else {
            replace(at, len, len)
        });
        at += len;
    }
    if old_end != new_end {
        operations.push(replace(at, old_end - at, new_end - at));
    }
    if tail > 0 {
        operations.push(DiffOp::Equal { old_index: old_end, new_index: new_end, len: tail });
    }
    operations
}
