//! One line of output. Text enters only through [`Line::with`], which makes control characters
//! visible, so nothing in a plan can reach a terminal as a command.

use std::fmt::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::value::hcl;

const ELLIPSIS: &str = "...";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Heading,
    /// A destroy, a replacement, a trigger or an error.
    Danger,
    Add,
    Remove,
    Update,
    LikelyNoise,
    Noise,
    /// The part of a value that differs.
    Changed,
    /// What a search found.
    Match,
}

/// What a line does, where it starts by saying so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Added,
    Removed,
    Updated,
    Replaced,
    ForcesReplacement,
}

impl Sign {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Added => "+",
            Self::Removed => "-",
            Self::Updated => "~",
            Self::Replaced => "-/+",
            Self::ForcesReplacement => "!",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    spans: Vec<(Role, String)>,
    /// Only indentation comes before it. Text that merely looks like a sign is none.
    sign: Option<Sign>,
    /// The column at which it goes on when it is wrapped.
    hang: usize,
    /// The change that it shows, by its index in the resource.
    pub change: Option<usize>,
}

impl Line {
    pub fn of(role: Role, text: impl AsRef<str>) -> Self {
        Self::default().with(role, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::of(Role::Plain, text)
    }

    pub fn signed(role: Role, sign: Sign) -> Self {
        Self { sign: Some(sign), ..Self::of(role, sign.symbol()) }
    }

    pub fn added() -> Self {
        Self::signed(Role::Add, Sign::Added)
    }

    pub fn removed() -> Self {
        Self::signed(Role::Remove, Sign::Removed)
    }

    /// `LABEL   text`, with the text wrapping under itself.
    pub fn labelled(role: Role, label: &str, text: impl AsRef<str>) -> Self {
        Self::of(role, label).and("   ").hanging().and(text)
    }

    /// Like [`Line::labelled`], but the texts of a detail's usual labels start in one column.
    pub(super) fn aligned_label(role: Role, label: &str, text: impl AsRef<str>) -> Self {
        Self::of(role, label).padded("UNPROTECTS".len()).and("  ").hanging().and(text)
    }

    pub fn with(mut self, role: Role, text: impl AsRef<str>) -> Self {
        let text = visible(text.as_ref());
        match self.spans.last_mut() {
            Some((last, span)) if *last == role => span.push_str(&text),
            _ if text.is_empty() => {}
            _ => self.spans.push((role, text)),
        }
        self
    }

    pub fn and(self, text: impl AsRef<str>) -> Self {
        self.with(Role::Plain, text)
    }

    pub fn then(mut self, other: Line) -> Self {
        if other.sign.is_some() && self.spans().all(|(_, text)| text.trim_start().is_empty()) {
            self.sign = other.sign;
        }
        self.spans.extend(other.spans);
        self
    }

    /// What follows wraps to this column.
    pub fn hanging(self) -> Self {
        Self { hang: self.width(), ..self }
    }

    pub fn indented(self, columns: usize) -> Self {
        if self.is_empty() {
            return self;
        }
        let (hang, change) = (self.hang + columns, self.change);
        Self { hang, change, ..Self::plain(" ".repeat(columns)).then(self) }
    }

    pub fn padded(self, width: usize) -> Self {
        let gap = width.saturating_sub(self.width());
        self.and(" ".repeat(gap))
    }

    pub fn spans(&self) -> impl Iterator<Item = (Role, &str)> {
        self.spans.iter().map(|(role, text)| (*role, text.as_str()))
    }

    pub fn sign(&self) -> Option<Sign> {
        self.sign
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Gives `Role::Match` to the characters at `positions`.
    pub fn highlighted(self, positions: &[usize]) -> Self {
        if positions.is_empty() {
            return self;
        }
        let mut cells = self.cells();
        for &position in positions {
            if let Some(cell) = cells.get_mut(position) {
                cell.0 = Role::Match;
            }
        }
        self.with_cells(&cells)
    }

    /// At most `width` columns, cut at the end.
    pub fn clipped(self, width: usize) -> Self {
        self.cut(width, 0)
    }

    /// At most `width` columns, cut in the middle, since an address ends in its name and key.
    pub fn shortened(self, width: usize) -> Self {
        self.cut(width, width.saturating_sub(ELLIPSIS.len()) * 2 / 3)
    }

    fn cut(self, width: usize, tail_width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let cells = self.cells();
        let head = fitting(cells.iter(), width.saturating_sub(ELLIPSIS.len() + tail_width));
        let tail = if tail_width == 0 { 0 } else { fitting(cells.iter().rev(), tail_width) };
        let dots = &ELLIPSIS[..ELLIPSIS.len().min(width)];
        self.with_cells(&cells[..head])
            .and(dots)
            .then(self.with_cells(&cells[cells.len() - tail..]))
    }

    /// Breaks at spaces where it can, and loses nothing.
    pub fn wrapped(self, width: usize) -> Vec<Line> {
        if self.width() <= width || width == 0 {
            return vec![self];
        }
        let hang = if self.hang * 2 > width { width.min(12) / 2 } else { self.hang };
        let (cells, mut lines) = (self.cells(), Vec::new());
        let mut rest = cells.as_slice();
        while !rest.is_empty() {
            let indent = if lines.is_empty() { 0 } else { hang };
            let fits = fitting(rest.iter(), width - indent).max(1);
            let space = rest[..fits]
                .iter()
                .rposition(|(_, c)| *c == ' ')
                .filter(|at| fits < rest.len() && *at >= fits * 2 / 3);
            let (line, tail) = rest.split_at(space.map_or(fits, |at| at + 1));
            lines.push(self.with_cells(line).indented(indent));
            rest = tail;
        }
        lines
    }

    fn cells(&self) -> Vec<(Role, char)> {
        self.spans().flat_map(|(role, text)| text.chars().map(move |c| (role, c))).collect()
    }

    fn with_cells(&self, cells: &[(Role, char)]) -> Self {
        let runs = cells.chunk_by(|a, b| a.0 == b.0);
        let spans = runs.map(|run| (run[0].0, run.iter().map(|(_, c)| c).collect())).collect();
        Self { spans, sign: None, hang: self.hang, change: self.change }
    }
}

/// How many of `cells` fit in `width` columns.
fn fitting<'a>(cells: impl Iterator<Item = &'a (Role, char)>, width: usize) -> usize {
    let mut used = 0;
    let fits = |(_, c): &&(Role, char)| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    cells.take_while(fits).count()
}

fn visible(text: &str) -> String {
    if !text.contains(hcl::is_invisible) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            _ if hcl::is_invisible(c) => _ = write!(shown, "\\u{:04x}", u32::from(c)),
            _ => shown.push(c),
        }
    }
    shown
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spans.iter().try_for_each(|(_, text)| f.write_str(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_text() {
        assert_eq!(Line::plain("a\x1b[2J\n\u{202e}").to_string(), r"a\u001b[2J\n\u202e");
    }

    #[test]
    fn wrapping_counts_columns_and_hangs() {
        let lines = Line::labelled(Role::Heading, "WHY", "日本語 日本語 日本語").wrapped(14);
        let lines: Vec<_> = lines.iter().map(|line| line.to_string()).collect();
        assert_eq!(lines, ["WHY   日本語 ", "      日本語 ", "      日本語"]);
    }

    #[test]
    fn an_address_keeps_its_end() {
        let address = Line::plain(r#"module.network.aws_subnet.private["a"]"#);
        assert_eq!(address.shortened(22).to_string(), r#"module....private["a"]"#);
    }
}
