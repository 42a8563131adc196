//! One file's edits as the hunks of a unified diff. Context stops short of any line that may hold
//! a secret.

use std::ops::Range;

use similar::{Algorithm, ChangeTag};

use super::exposure;

const CONTEXT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchSign {
    Same,
    Removed,
    Added,
}

#[derive(Debug)]
pub enum PatchLine {
    /// `@@ -1,2 +1,3 @@`
    Hunk(String),
    /// With its line break, if it has one.
    Text(PatchSign, String),
}

#[derive(Debug)]
pub struct Patch(pub Vec<PatchLine>);

/// A line of the old file, the new one, or both.
pub(super) struct ComparedLine {
    sign: PatchSign,
    text: String,
    exposure: Exposure,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exposure {
    Shown,
    Hidden,
    /// It is in no edited block, and is looked at only if it comes to be context.
    Outside,
}

pub(super) fn unchanged(text: &str) -> impl Iterator<Item = ComparedLine> {
    let line = |text: &str| ComparedLine {
        sign: PatchSign::Same,
        text: text.into(),
        exposure: Exposure::Outside,
    };
    text.split_inclusive('\n').map(line)
}

/// `hidden` are spans of `old`. A new line is made of old text and of values in clear, so it holds
/// a secret only where a removed line does.
pub(super) fn compared(old: &str, new: &str, hidden: &[Range<usize>]) -> Vec<ComparedLine> {
    let [olds, news] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let operations = similar::capture_diff_slices(Algorithm::Myers, &olds, &news);
    let (mut lines, mut start) = (Vec::new(), 0);
    for change in operations.iter().flat_map(|operation| operation.iter_changes(&olds, &news)) {
        let (sign, text) = match change.tag() {
            ChangeTag::Equal => (PatchSign::Same, change.value()),
            ChangeTag::Delete => (PatchSign::Removed, change.value()),
            ChangeTag::Insert => (PatchSign::Added, change.value()),
        };
        let mut exposure = Exposure::Shown;
        if sign != PatchSign::Added {
            let end = start + text.len();
            if hidden.iter().any(|span| span.start < end && start < span.end) {
                exposure = Exposure::Hidden;
            }
            start = end;
        }
        lines.push(ComparedLine { sign, text: text.into(), exposure });
    }
    lines
}

/// The old text and the new.
pub(super) fn sides(lines: &[ComparedLine]) -> (String, String) {
    let without =
        |sign| lines.iter().filter(|line| line.sign != sign).map(|line| &*line.text).collect();
    (without(PatchSign::Added), without(PatchSign::Removed))
}

impl ComparedLine {
    fn may_show(&self) -> bool {
        match self.exposure {
            Exposure::Shown => true,
            Exposure::Hidden => false,
            Exposure::Outside => exposure::is_plain(&self.text),
        }
    }
}

impl Patch {
    /// `None` where a changed line is hidden, or the line after one: git takes a hunk that ends
    /// without context to be at the end of the file.
    pub(super) fn of(lines: Vec<ComparedLine>) -> Option<Self> {
        let mut is_shown = vec![false; lines.len()];
        for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.sign != PatchSign::Same)
        {
            if !line.may_show() || lines.get(at + 1).is_some_and(|next| !next.may_show()) {
                return None;
            }
            let shows = |line: &&ComparedLine| line.sign == PatchSign::Same && line.may_show();
            let above = lines[..at].iter().rev().take(CONTEXT).take_while(shows).count();
            let below = lines[at + 1..].iter().take(CONTEXT).take_while(shows).count();
            is_shown[at - above..=at + below].fill(true);
        }

        let lines: Vec<_> = is_shown.into_iter().zip(lines).collect();
        let (mut patch, mut old_line, mut new_line) = (Vec::new(), 0, 0);
        for run in lines.chunk_by(|(a, _), (b, _)| a == b) {
            let without = |sign| run.iter().filter(|(_, line)| line.sign != sign).count();
            let (old_count, new_count) = (without(PatchSign::Added), without(PatchSign::Removed));
            if run[0].0 {
                let (old, new) = (range(old_line, old_count), range(new_line, new_count));
                patch.push(PatchLine::Hunk(format!("@@ -{old} +{new} @@")));
                patch.extend(
                    run.iter().map(|(_, line)| PatchLine::Text(line.sign, line.text.clone())),
                );
            }
            old_line += old_count;
            new_line += new_count;
        }
        Some(Self(patch))
    }

    /// For `git apply`. `name` is the file's path from where that is run.
    pub fn unified(&self, name: &str, is_new: bool) -> String {
        let [a, b] = ["a", "b"].map(|side| quoted(&format!("{side}/{name}")));
        let mut text = format!("diff --git {a} {b}\n");
        if is_new {
            text += &format!("new file mode 100644\n--- /dev/null\n+++ {b}\n");
        } else {
            text += &format!("--- {a}\n+++ {b}\n");
        }
        for line in &self.0 {
            match line {
                PatchLine::Hunk(header) => text.extend([header, "\n"]),
                PatchLine::Text(sign, line) => text.extend([sign.symbol(), line]),
            }
            if !text.ends_with('\n') {
                text += "\n\\ No newline at end of file\n";
            }
        }
        text
    }
}

impl PatchSign {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Same => " ",
            Self::Removed => "-",
            Self::Added => "+",
        }
    }
}

/// An empty range is named by the line before it.
fn range(lines_before: usize, count: usize) -> String {
    format!("{},{count}", lines_before + usize::from(count > 0))
}

/// As git quotes a path.
fn quoted(path: &str) -> String {
    if !path.contains(|c: char| c.is_control() || c == '"' || c == '\\') {
        return path.into();
    }
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).to_string(),
    };
    format!("\"{}\"", path.bytes().map(escape).collect::<String>())
}
