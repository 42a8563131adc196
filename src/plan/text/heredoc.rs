//! Strings of several lines.
//!
//! The closing `EOT` stands in the column of the attribute's name, signs two columns to the
//! right of it and the text four. So text that looks like a sign, or like `EOT`, is neither.

use super::abridgement::is_gap;
use super::landmark::Landmark;
use super::line::{PlanLine, PlanLines};
use super::printed_plan::Stage;
use super::token::Comment;
use crate::plan::Completeness;
use crate::value::Value;

const MARGIN: usize = 4;

/// The tag after `<<-`, or after the `<<~` of Terraform 0.12, and what follows it.
pub fn opening(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("<<")?.trim_start_matches(['-', '~']);
    text.starts_with("EOT").then(|| text.split_at(text.find(' ').unwrap_or(text.len())))
}

pub struct Heredoc<'a> {
    lines: Vec<PlanLine<'a>>,
    /// The column of the closing tag.
    column: usize,
    /// What follows the closing tag. `None` where the text is cut off.
    pub rest: Option<&'a str>,
}

impl<'a> Heredoc<'a> {
    /// `column` is that of the opening line, which Atlantis moves by two for an output.
    pub fn read(lines: &mut PlanLines<'a>, tag: &str, column: usize) -> Self {
        let mut heredoc = Self { lines: Vec::new(), column, rest: None };
        while let Some(line) = lines.next_if(|line| !interrupts(line, column)) {
            let ends = |rest: &&str| rest.is_empty() || rest.starts_with([',', ' ']);
            let is_outside = line.sign.is_none() && line.column <= column + 2;
            if is_outside && let Some(rest) = line.body.strip_prefix(tag).filter(ends) {
                (heredoc.column, heredoc.rest) = (line.column, Some(rest));
                break;
            }
            heredoc.lines.push(line);
        }
        heredoc
    }

    /// The old and the new text. Only that of an updated string has signs.
    pub fn sides(&self, has_signs: bool) -> (Value, Value) {
        let (mut before, mut after) = (String::new(), String::new());
        let is_aligned = self.lines.iter().all(|line| self.split(line).is_some());
        for line in &self.lines {
            let (sign, text) = match self.split(line) {
                Some(split) if is_aligned => split,
                _ if line.is_edit() => (&line.text.trim_ascii_start()[..1], line.body),
                _ => ("", line.text.trim_start()),
            };
            let is_signed = has_signs && matches!(sign, "+" | "-");
            let text = if is_signed || sign.is_empty() { text.into() } else { unshift(sign, text) };
            for (side, other) in [(&mut before, "+"), (&mut after, "-")] {
                if !(is_signed && sign == other) {
                    side.extend([&text, "\n"]);
                }
            }
        }
        let hides = |line: &PlanLine| line.comment().and_then(Comment::parse).is_some();
        // Without its indentation, or some of its lines, it would parse to another document.
        let is_whole = is_aligned && !self.lines.iter().any(hides);
        let value = |text: &str| match text {
            "\n" => "".into(),
            _ if is_whole => Value::string(text),
            _ => text.into(),
        };
        (value(&before), value(&after))
    }

    /// The lines that are not indented as its text must be, unless none is indented at all.
    pub fn intruders(&self) -> impl Iterator<Item = &'a str> {
        self.outside_margin().filter(|line| !is_gap(line)).map(|line| line.text)
    }

    /// Dots that are indented as its text is may be its text, as they are in YAML.
    pub fn completeness(&self) -> Completeness {
        match self.rest {
            None => Completeness::Cut,
            Some(_) if self.outside_margin().any(is_gap) => Completeness::Abridged,
            Some(_) => Completeness::Whole,
        }
    }

    fn outside_margin(&self) -> impl Iterator<Item = &PlanLine<'a>> {
        self.lines.iter().filter(|line| self.column >= MARGIN && self.split(line).is_none())
    }

    /// The sign in a line's margin and the text after it, unless other text is in the margin.
    fn split(&self, line: &PlanLine<'a>) -> Option<(&'a str, &'a str)> {
        let (margin, text) =
            line.text.split_at_checked(line.text.len().min(self.column + MARGIN))?;
        let sign = margin.trim();
        let is_in_place = margin.len() == self.column + MARGIN && margin.ends_with(' ');
        let fits = matches!(sign, "+" | "-" | "~" | "!") && (is_in_place || text.is_empty());
        (sign.is_empty() || fits).then_some((sign, text))
    }
}

/// Puts back a character that was taken for a sign, such as the dash of a YAML list.
fn unshift(sign: &str, text: &str) -> String {
    let indent = text.len() - text.trim_start_matches(' ').len();
    format!("{}{sign} {}", &text[..indent.saturating_sub(2)], &text[indent..])
}

/// Whether the log goes on with something else. Where the indentation is lost, only the start
/// of another plan is taken to say so.
fn interrupts(line: &PlanLine, column: usize) -> bool {
    if column < MARGIN {
        line.column <= column
            && matches!(Landmark::of(line), Some(Landmark::Start(Stage::Actions, _)))
    } else {
        line.column < column && Landmark::of(line).is_some_and(|landmark| landmark.interrupts())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(text: &str, column: usize, has_signs: bool) -> (Value, Value) {
        Heredoc::read(&mut PlanLines::of(text), "EOT", column).sides(has_signs)
    }

    #[test]
    fn only_the_margin_holds_signs_and_the_end() {
        let text = "        - a\n        EOT\n\n      - b\n      +   c\n      +\n    EOT\n";
        let expected = ("- a\nEOT\n\nb\n".into(), "- a\nEOT\n\n  c\n\n".into());
        assert_eq!(sides(text, 4, true), expected);
    }

    #[test]
    fn a_dash_that_atlantis_shifted_goes_back() {
        let (_, after) = sides("        a:\n-           b\n    EOT\n", 4, false);
        assert_eq!(after.as_str(), Some("a:\n  - b\n"));
    }

    #[test]
    fn text_without_its_indentation_is_no_document() {
        let expected = ("a: 1\nb: 2\n".into(), "b: 2\na: 1\n".into());
        assert_eq!(sides("- a: 1\nb: 2\n+ a: 1\nEOT\n", 2, true), expected);
    }
}
