//! Differences inside strings: by line, and then the span that changed.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::value::{MAX_CHARACTERS, cut};
use super::{Line, Role, counted};

/// Lines that are aligned, after the common start and end are set aside. It bounds the work.
const MAX_ALIGNED: usize = 14_000;
const CONTEXT_LINES: usize = 2;
/// Characters kept on each side of the changed span of a very long line.
const CONTEXT_CHARACTERS: usize = 60;

/// Both strings, each with the span in which it differs from the other marked.
pub fn spans(old: &str, new: &str) -> [Line; 2] {
    let common = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    };
    let head = common(&mut old.chars(), &mut new.chars());
    let tail = common(&mut old[head..].chars().rev(), &mut new[head..].chars().rev());
    let is_long = old.len().max(new.len()) > MAX_CHARACTERS;
    let context = if is_long { CONTEXT_CHARACTERS } else { usize::MAX };
    [old, new].map(|text| {
        let (start, rest) = text.split_at(head);
        let (changed, end) = rest.split_at(rest.len() - tail);
        let skipped = start.floor_char_boundary(start.len().saturating_sub(context));
        let lead = if skipped > 0 {
            format!("({} before) ...", counted(start[..skipped].chars().count(), "character"))
        } else {
            String::new()
        };
        // Where next to nothing is shared, marking the rest would only be clutter.
        let role = if head + tail > 2 { Role::Changed } else { Role::Plain };
        Line::plain(lead)
            .and(&start[skipped..])
            .with(role, cut(changed, MAX_CHARACTERS))
            .and(cut(end, context))
    })
}

pub fn lines(old: &str, new: &str) -> Vec<Line> {
    let (old, new): (Vec<_>, Vec<_>) = (old.split('\n').collect(), new.split('\n').collect());
    let (operations, is_aligned) = align(&old, &new);
    let mut lines = Vec::new();
    if !is_aligned {
        lines.push(Line::plain("(too long to align, so compared line by line in place)"));
    }
    let unchanged = |count| {
        (count > 0).then(|| Line::plain(format!("  ({} unchanged)", counted(count, "line"))))
    };
    let mut shown_to = 0;
    for operation in group_diff_ops(operations, CONTEXT_LINES).into_iter().flatten() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        lines.extend(unchanged(old_range.start.saturating_sub(shown_to)));
        shown_to = shown_to.max(old_range.end);
        let (olds, news) = (&old[old_range], &new[new_range]);
        let signed = |role, sign, line: Line| Line::of(role, sign).and(" ").hanging().then(line);
        let whole = |text: &&str| Line::plain(cut(text, MAX_CHARACTERS));
        let (removed, added): (Vec<_>, Vec<_>) = match tag {
            DiffTag::Equal => {
                lines.extend(olds.iter().map(|text| whole(text).indented(2)));
                continue;
            }
            _ if olds.len() == news.len() => {
                olds.iter().zip(news).map(|(a, b)| spans(a, b).into()).unzip()
            }
            _ => (olds.iter().map(whole).collect(), news.iter().map(whole).collect()),
        };
        lines.extend(removed.into_iter().map(|line| signed(Role::Remove, "-", line)));
        lines.extend(added.into_iter().map(|line| signed(Role::Add, "+", line)));
    }
    lines.extend(unchanged(old.len().saturating_sub(shown_to)));
    lines
}

/// The edits, and whether they are the shortest. Past the budget, line meets line by position.
fn align(old: &[&str], new: &[&str]) -> (Vec<DiffOp>, bool) {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail =
        old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    if old.len() + new.len() - 2 * (head + tail) <= MAX_ALIGNED {
        return (capture_diff_slices(Algorithm::Myers, old, new), true);
    }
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
    operations.extend((old_end != new_end).then(|| replace(at, old_end - at, new_end - at)));
    operations.extend((tail > 0).then_some(DiffOp::Equal {
        old_index: old_end,
        new_index: new_end,
        len: tail,
    }));
    (operations, false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_only_the_span_that_differs() {
        let [old, new] = spans("port=80;", "port=443;");
        let changed = |line: &Line| {
            line.spans().find(|(role, _)| *role == Role::Changed).unwrap().1.to_owned()
        };
        assert_eq!([changed(&old), changed(&new)], ["80", "443"]);
    }

    #[test]
    fn counts_the_lines_that_it_leaves_out() {
        let shown: Vec<_> =
            lines("a\nb\nc\nd\ne", "a\nb\nc\nd\nE").iter().map(Line::to_string).collect();
        assert_eq!(shown, ["  (2 lines unchanged)", "  c", "  d", "- e", "+ E"]);
    }

    #[test]
    fn past_the_budget_it_says_so_and_loses_no_edit() {
        let text = |edit: &str| format!("{edit}\n{}{edit}\n{edit}", "same\n".repeat(MAX_ALIGNED));
        let shown: Vec<_> =
            lines(&text("old"), &(text("new") + "\nmore")).iter().map(Line::to_string).collect();
        assert!(shown[0].starts_with("(too long to align"));
        assert_eq!(shown.iter().filter(|line| line.starts_with(['+', '-'])).count(), 7);
    }
}
