//! Differences inside strings: by line, and then the span that changed.

mod align;
mod reformatted;
mod words;

use similar::{DiffOp, DiffTag, group_diff_ops};

use super::value::{MAX_CHARACTERS, cut};
use super::{Line, Role, common_ends, counted};
pub use words::{WordDiff, WordEdit};

/// What becomes of the lines that differ only in their layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reformatting {
    Folded,
    Shown,
}

const CONTEXT_LINES: usize = 2;
/// Characters kept on each side of the changed span of a very long line.
const CONTEXT_CHARACTERS: usize = 60;

/// Both strings, each with the span in which it differs from the other highlighted.
pub fn spans(old: &str, new: &str) -> [Line; 2] {
    let (head, tail) = common_ends::of_texts(old, new);
    let tail = old.len() - old.ceil_char_boundary(old.len() - tail);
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
        // Where next to nothing is shared, highlighting the rest would only be clutter.
        let role = if head + tail > 2 { Role::Changed } else { Role::Plain };
        Line::plain(lead)
            .and(&start[skipped..])
            .with(role, cut(changed, MAX_CHARACTERS))
            .and(cut(end, context))
    })
}

/// `role` is `Add` or `Remove`.
pub fn signed(role: Role, line: Line) -> Line {
    let sign = if role == Role::Add { Line::added() } else { Line::removed() };
    sign.and(" ").hanging().then(line)
}

pub fn texts(old: &str, new: &str, reformatting: Reformatting) -> Vec<Line> {
    let folded = || reformatted::folded(old, new, &align::shortest(&split(old), &split(new))?);
    match reformatting {
        Reformatting::Folded => folded().unwrap_or_else(|| lines(old, new)),
        Reformatting::Shown => lines(old, new),
    }
}

/// Only the items that come or go, as of the comments of two documents.
pub fn items(old: &[&str], new: &[&str]) -> Vec<Line> {
    let operations = align::shortest(old, new).unwrap_or_else(|| align::in_place(old, new));
    let changed = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    changed.flat_map(|edit| replaced(&old[edit.old_range()], &new[edit.new_range()])).collect()
}

fn split(text: &str) -> Vec<&str> {
    text.split('\n').collect()
}

fn whole(text: &&str) -> Line {
    Line::plain(cut(text, MAX_CHARACTERS))
}

fn replaced(old: &[&str], new: &[&str]) -> Vec<Line> {
    let (removed, added): (Vec<_>, Vec<_>) = if old.len() == new.len() {
        old.iter().zip(new).map(|(old, new)| spans(old, new).into()).unzip()
    } else {
        (old.iter().map(whole).collect(), new.iter().map(whole).collect())
    };
    let removed = removed.into_iter().map(|line| signed(Role::Remove, line));
    removed.chain(added.into_iter().map(|line| signed(Role::Add, line))).collect()
}

fn lines(old: &str, new: &str) -> Vec<Line> {
    let (old, new, mut lines) = (split(old), split(new), Vec::new());
    let operations: Vec<DiffOp> = align::shortest(&old, &new).unwrap_or_else(|| {
        lines.push(Line::plain("(too long to align, so compared line by line in place)"));
        align::in_place(&old, &new)
    });
    let unchanged = |count| {
        (count > 0).then(|| Line::plain(format!("  ({} unchanged)", counted(count, "line"))))
    };
    let mut shown_to = 0;
    for operation in group_diff_ops(operations, CONTEXT_LINES).into_iter().flatten() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        lines.extend(unchanged(old_range.start.saturating_sub(shown_to)));
        shown_to = shown_to.max(old_range.end);
        match tag {
            DiffTag::Equal => {
                lines.extend(old[old_range].iter().map(|text| whole(text).indented(2)));
            }
            _ => lines.extend(replaced(&old[old_range], &new[new_range])),
        }
    }
    lines.extend(unchanged(old.len().saturating_sub(shown_to)));
    lines
}

#[cfg(test)]
mod tests {
    use super::align::MAX_ALIGNED;
    use super::*;

    fn folded(old: &str, new: &str) -> Vec<String> {
        texts(old, new, Reformatting::Folded).iter().map(Line::to_string).collect()
    }

    #[test]
    fn one_edit_in_a_reformatted_text_is_one_line() {
        let old = "SELECT a, b FROM t WHERE n > 1 AND m = 2 ORDER BY a;";
        let new = |condition| format!("SELECT\n  a,\n  b\nFROM t\nWHERE {condition}\nORDER BY a;");
        let note = "  (the layout alone differs in 5 lines)";
        for condition in ["n >= 1 AND m = 2", "n > 1", "NOT n > 1 AND m = 3"] {
            let expected = [format!("- 1: {old}"), format!("+ 5: WHERE {condition}"), note.into()];
            assert_eq!(folded(old, &new(condition)), expected);
        }
    }

    #[test]
    fn a_little_layout_is_shown_and_much_is_sampled() {
        assert_eq!(folded("a\nb\nc", "A\n  b\nc"), ["- a", "- b", "+ A", "+   b", "  c"]);
        let shown = folded(&"a\n".repeat(99), &"  a\n".repeat(99));
        assert_eq!(shown[12..], ["  (the layout alone differs in 99 lines)"]);
    }

    #[test]
    fn highlights_only_the_span_that_differs() {
        let [old, new] = spans("port=80;", "port=443;");
        let changed = |line: &Line| {
            line.spans().find(|(role, _)| *role == Role::Changed).unwrap().1.to_owned()
        };
        assert_eq!([changed(&old), changed(&new)], ["80", "443"]);
    }

    #[test]
    fn a_span_is_whole_characters_where_two_share_some_bytes() {
        // `é` and `è` share their first byte, and `é` and `©` their last.
        for other in ["è", "©"] {
            let [old, _] = spans("caf é noir", &format!("caf {other} noir"));
            assert_eq!(old.spans().find(|(role, _)| *role == Role::Changed).unwrap().1, "é");
        }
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
