//! The words that differ between two texts, whatever their layout. It only decides what is read
//! first: a text whose layout alone differs is still a real change.
//!
//! `similar` aligns the words, but cannot split them: white space counts between quotes, and
//! indentation counts in Python or YAML.

use std::ops::Range;

use similar::DiffTag;

use super::align;

/// Each is a word by itself, so that spaces around it are layout. `/` and `-` are not among
/// them: `rm -rf / tmp` is no reformatting of `rm -rf /tmp`.
const SEPARATORS: &str = "(),;{}[]=";
const COMMENT_STARTS: [&str; 3] = ["#", "--", "//"];

pub struct Words<'a> {
    text: &'a str,
    words: Vec<Word>,
}

struct Word {
    span: Range<usize>,
    line: usize,
    /// How deeply it is nested, where it starts a line and that has a meaning.
    level: Option<usize>,
}

/// Words of the old text, and those that take their place. Either range may be empty.
pub struct WordEdit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct WordDiff<'a> {
    pub old: Words<'a>,
    pub new: Words<'a>,
    pub edits: Vec<WordEdit>,
}

/// Which part of a text's layout has a meaning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SignificantLayout {
    FreeForm,
    /// A line is a command, as in a shell script.
    Lines,
    /// As in Python or YAML.
    Indentation,
}

impl SignificantLayout {
    fn of(text: &str) -> Self {
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let opens_block = |(line, next): (&str, &str)| {
            line.trim_end().ends_with(':') && indent_of(next) > indent_of(line)
        };
        if lines().zip(lines().skip(1)).any(opens_block) {
            Self::Indentation
        } else if text.trim_start().starts_with("#!") {
            Self::Lines
        } else {
            Self::FreeForm
        }
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl<'a> WordDiff<'a> {
    /// `None` where the texts are too long to align.
    pub fn between(old: &'a str, new: &'a str) -> Option<Self> {
        let significant = SignificantLayout::of(old).max(SignificantLayout::of(new));
        let (old, new) = (Words::of(old, significant), Words::of(new, significant));
        let operations = align::shortest(&old.keys(), &new.keys())?;
        let mut edits: Vec<WordEdit> = Vec::new();
        for (tag, old, new) in operations.iter().map(similar::DiffOp::as_tag_tuple) {
            match edits.last_mut() {
                _ if tag == DiffTag::Equal => {}
                // One shared word between two edits is more often chance than meaning.
                Some(last) if old.start <= last.old.end + 1 => {
                    (last.old.end, last.new.end) = (old.end, new.end);
                }
                _ => edits.push(WordEdit { old, new }),
            }
        }
        Some(Self { old, new, edits })
    }
}

impl<'a> Words<'a> {
    fn of(text: &'a str, significant: SignificantLayout) -> Self {
        let (mut words, mut indents) = (Vec::new(), Vec::new());
        let (mut start, mut is_continued, mut follows_comment) = (0, false, false);
        for (line, content) in text.split('\n').enumerate() {
            let continued = content.trim_end().strip_suffix(" \\");
            let spans = spans_in(continued.unwrap_or(content));
            if !spans.is_empty() {
                let mut level = match significant {
                    _ if is_continued => None,
                    SignificantLayout::Indentation => {
                        Some(level_of(indent_of(content), &mut indents))
                    }
                    SignificantLayout::Lines => Some(0),
                    SignificantLayout::FreeForm => follows_comment.then_some(0),
                };
                follows_comment = spans.iter().any(|span| {
                    COMMENT_STARTS.iter().any(|opener| content[span.clone()].starts_with(opener))
                });
                for span in spans {
                    let span = start + span.start..start + span.end;
                    words.push(Word { span, line, level: level.take() });
                }
            }
            is_continued = continued.is_some();
            start += content.len() + 1;
        }
        Self { text, words }
    }

    fn keys(&self) -> Vec<(&'a str, Option<usize>)> {
        self.words.iter().map(|word| (&self.text[word.span.clone()], word.level)).collect()
    }

    pub fn count(&self) -> usize {
        self.words.len()
    }

    /// Where some words are in the text. `None` for no words.
    pub fn span(&self, words: Range<usize>) -> Option<Range<usize>> {
        let words = self.words.get(words)?;
        Some(words.first()?.span.start..words.last()?.span.end)
    }

    /// The lines that some words are on.
    pub fn lines(&self, words: Range<usize>) -> Option<Range<usize>> {
        let words = self.words.get(words)?;
        Some(words.first()?.line..words.last()?.line + 1)
    }

    /// Some words on one line.
    pub fn phrase(&self, words: Range<usize>) -> String {
        on_one_line(&self.text[self.span(words).unwrap_or_default()])
    }

    /// The same with a neighbour on each side, and all that touches those.
    pub fn in_context(&self, words: Range<usize>) -> String {
        let wider = words.start.saturating_sub(1)..(words.end + 1).min(self.count());
        let Range { start, end } = self.span(wider).unwrap_or_default();
        let is_joined = |c: char| !c.is_whitespace();
        let start = self.text[..start].trim_end_matches(is_joined).len();
        let end = self.text.len() - self.text[end..].trim_start_matches(is_joined).len();
        on_one_line(&self.text[start..end])
    }
}

fn on_one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// `indents` holds those of the blocks that are open.
fn level_of(indent: usize, indents: &mut Vec<usize>) -> usize {
    while indents.pop_if(|open| *open >= indent).is_some() {}
    indents.push(indent);
    indents.len()
}

/// The words of a line. Between quotes, white space is a word too.
fn spans_in(line: &str) -> Vec<Range<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Class {
        Layout,
        QuotedSpace,
        Separator,
        Letter,
    }
    let mut spans: Vec<Range<usize>> = Vec::new();
    let (mut quoted_until, mut previous) = (0, (' ', Class::Layout));
    for (at, c) in line.char_indices() {
        if at >= quoted_until && matches!(c, '"' | '\'') && !previous.0.is_alphanumeric() {
            quoted_until = line[at + 1..].find(c).map_or(line.len(), |length| at + length + 2);
        }
        let class = match c {
            _ if c.is_whitespace() && at < quoted_until => Class::QuotedSpace,
            ' ' | '\t' | '\r' => Class::Layout,
            '=' if matches!(previous.0, '<' | '>' | '!') => Class::Letter,
            _ if SEPARATORS.contains(c) => Class::Separator,
            _ => Class::Letter,
        };
        let end = at + c.len_utf8();
        match spans.last_mut() {
            _ if class == Class::Layout => {}
            Some(span) if class == previous.1 && class != Class::Separator => span.end = end,
            _ => spans.push(at..end),
        }
        previous = (c, class);
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits(old: &str, new: &str) -> Vec<[String; 2]> {
        let diff = WordDiff::between(old, new).unwrap();
        let sides = |edit: &WordEdit| {
            [diff.old.phrase(edit.old.clone()), diff.new.phrase(edit.new.clone())]
        };
        diff.edits.iter().map(sides).collect()
    }

    #[test]
    fn wrapping_and_indenting_are_layout() {
        let old = "IF f(a,b) > 100 THEN RETURN 1; END IF;";
        let new = "IF f( a, b ) >= 100 THEN\n    RETURN 1;\nEND IF;\n";
        assert_eq!(edits(old, new), [[">", ">="]]);
        assert!(edits("if a:\n  b\nc\n", "if a:\n    b\n\nc\n").is_empty());
        assert!(edits("#!/bin/sh\nrun a b\n", "#!/bin/sh\nrun a \\\n  b\n").is_empty());
    }

    #[test]
    fn white_space_that_has_a_meaning_is_not() {
        for (old, new) in [
            ("say 'a b'", "say 'a  b'"),
            ("rm -rf /tmp", "rm -rf / tmp"),
            ("if a:\n  b\n  c\n", "if a:\n  b\nc\n"),
            ("-- why\nDROP x;", "-- why DROP x;"),
            ("#!/bin/sh\necho\nreboot\n", "#!/bin/sh\necho reboot\n"),
        ] {
            assert_eq!(edits(old, new).len(), 1, "{new}");
        }
    }
}
