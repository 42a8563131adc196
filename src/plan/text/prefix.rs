//! Infers what a log puts before each line of a plan: whatever stands before a line that only an
//! engine prints, where other lines start the same way.

use std::borrow::Cow;
use std::iter;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::leftover::Leftover;
use super::log;

/// Fewer lines that start alike are a coincidence.
const MIN_LINES: usize = 3;
/// Each line is tried against each prefix, so their number is bounded. Plans behind further ones
/// stay unread, and fail a gate.
const MAX_PREFIXES: usize = 64;
const MAX_LENGTH: usize = 400;

/// The lines that open or close a plan or a resource.
static PLAN_BOUNDARY: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"# \S+\.\S.* (will (be|no longer)|must be|is tainted|has (been|changed|moved))",
        r#"(-/\+|\+/-|<=|[-+~]) (resource|data) \\?"[\w-]+\\?" \\?""#,
        r"(Terraform|OpenTofu) (used the selected|will perform the)",
        r"Plan: \d+ to |No changes\. |Changes to Outputs:|(│ )?Error: ",
    ])
});
/// Lines from inside a resource, for a fragment that has no others. None starts with `-`, since a
/// prefix may end in a dash.
static INSIDE_RESOURCE: LazyLock<Regex> =
    LazyLock::new(|| any_of(&[r"~ \S+ +(= |\{)", r"# \(\d+ unchanged \w+ hidden\)"]));

static EDIT: LazyLock<Regex> =
    LazyLock::new(|| any_of(&[r#"\s\s[-+~] (\S+ += |\w+ \{|".*"( +=|,)|\S+,$)"#]));

fn any_of(patterns: &[&str]) -> Regex {
    RegexBuilder::new(&patterns.join("|")).unicode(false).build().expect("the tests compile these")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PrefixPiece {
    Character(char),
    /// A time, a date or a counter, which differs from line to line.
    Number,
    Spaces,
}

#[derive(Debug)]
struct Prefix {
    pieces: Vec<PrefixPiece>,
    /// The rest of the line is a JSON string.
    is_quoted: bool,
    /// Only a message's first line has it, and the others are indented by this much instead.
    hang: Option<usize>,
}

/// Each belongs to one job, and the lines of several jobs can interleave.
#[derive(Debug, Default)]
pub struct Prefixes {
    all: Vec<Prefix>,
    names: Vec<String>,
}

impl Prefixes {
    pub fn infer(leftovers: &[Leftover]) -> Self {
        let mut all = repeated_before(&PLAN_BOUNDARY, leftovers);
        if all.is_empty() {
            all = repeated_before(&INSIDE_RESOURCE, leftovers);
        }
        let names = all.iter().map(Prefix::name).collect();
        Self { all, names }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether a line that has none of the prefixes holds an edit, which its plan would then lack.
    pub fn miss_an_edit_in(&self, line: &str) -> bool {
        !self.is_empty() && EDIT.is_match(line.as_bytes())
    }

    /// What to call a job, where there are several.
    pub(super) fn name(&self, job: usize) -> Option<&str> {
        Some(self.names[job].as_str()).filter(|name| self.all.len() > 1 && !name.is_empty())
    }

    /// The job that a line is of, and its text. `last_job` is that of the line above.
    pub(super) fn strip<'a>(
        &self,
        line: &'a str,
        last_job: Option<usize>,
    ) -> Option<(usize, Cow<'a, str>)> {
        let mut all = self.all.iter().enumerate();
        all.find_map(|(job, prefix)| Some((job, prefix.strip(line)?))).or_else(|| {
            let job = last_job?;
            Some((job, unindented(line, self.all[job].hang?)?.into()))
        })
    }
}

fn repeated_before(anchor: &Regex, leftovers: &[Leftover]) -> Vec<Prefix> {
    let candidates = leftovers.iter().filter_map(|leftover| Prefix::before(anchor, leftover));
    let mut seen: Vec<Prefix> = Vec::new();
    for prefix in candidates {
        match seen.iter().position(|known| known.pieces == prefix.pieces) {
            Some(known) => seen[known].hang = seen[known].hang.or(prefix.hang),
            None if seen.len() < MAX_PREFIXES => seen.push(prefix),
            None => {}
        }
    }
    seen.sort_by_key(|prefix| prefix.pieces.len());

    let mut repeated: Vec<Prefix> = Vec::new();
    for prefix in seen {
        let mut lines = leftovers.iter().filter(|leftover| prefix.strip(leftover.text).is_some());
        let repeats = prefix.hang.is_some() || lines.nth(MIN_LINES - 1).is_some();
        // A longer one would take a sign, or other text of the plan, for part of the prefix.
        let extends = |shorter: &Prefix| prefix.pieces.starts_with(&shorter.pieces);
        if repeats && !repeated.iter().any(extends) {
            repeated.push(prefix);
        }
    }
    repeated
}

impl Prefix {
    fn before(anchor: &Regex, leftover: &Leftover) -> Option<Self> {
        let start = anchor.find(leftover.text.as_bytes())?.start();
        if start > MAX_LENGTH {
            return None;
        }
        let text = leftover.text.get(..start)?.trim_end();
        let unquoted = text.strip_suffix('"');
        // Signs alone may be the plan's own, and to strip those would hide changes.
        let is_only_signs = text.chars().all(|c| " \t+-~!#*/.".contains(c));
        if is_only_signs {
            return None;
        }
        let width = text.chars().count() + 1;
        let hangs = leftover.below.is_some_and(|below| unindented(below, width).is_some());
        Some(Self {
            pieces: pieces(unquoted.unwrap_or(text).trim()).map(|(piece, _)| piece).collect(),
            is_quoted: unquoted.is_some(),
            hang: (hangs && unquoted.is_none() && !text.starts_with(' ')).then_some(width),
        })
    }

    fn strip<'a>(&self, line: &'a str) -> Option<Cow<'a, str>> {
        let mut rest = line.trim_start();
        let mut found = pieces(rest);
        for expected in &self.pieces {
            (_, rest) = found.next().filter(|(piece, _)| piece == expected)?;
        }
        if self.is_quoted {
            let text = String::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()?;
            return Some(
                log::without_colour(text.trim_end_matches(['\r', '\n'])).into_owned().into(),
            );
        }
        let ends_in_word = matches!(self.pieces.last(), Some(PrefixPiece::Character(last)) if last.is_alphanumeric());
        if let Some(inside) = self.closer().and_then(|closer| rest.strip_suffix(closer)) {
            rest = inside.trim_end();
        }
        match rest.strip_prefix([' ', '\t']) {
            Some(text) => Some(text.into()),
            None => (rest.is_empty() || !ends_in_word).then_some(rest.into()),
        }
    }

    /// What ends each line as well: the other side of a box, or of YAML's quotes.
    fn closer(&self) -> Option<char> {
        match self.pieces[..] {
            [PrefixPiece::Character(border)] if !border.is_ascii() => Some(border),
            [.., PrefixPiece::Character('\'')] => Some('\''),
            _ => None,
        }
    }

    /// Its words, without the times and counters.
    fn name(&self) -> String {
        let text = self.pieces.iter().map(|piece| match piece {
            PrefixPiece::Character(c) => *c,
            PrefixPiece::Number | PrefixPiece::Spaces => ' ',
        });
        let text: String = text.collect();
        let words = text.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
    }
}

fn unindented(line: &str, width: usize) -> Option<&str> {
    let (margin, text) = line.split_at_checked(width)?;
    margin.bytes().all(|byte| byte == b' ').then_some(text)
}

/// Each piece, and the text that follows it. The digits in `app-2` or `Step #2` name a job.
fn pieces(mut text: &str) -> impl Iterator<Item = (PrefixPiece, &str)> {
    let mut is_in_name = false;
    iter::from_fn(move || {
        let first = text.chars().next()?;
        let number = if first.is_ascii_digit() { leading_number(text) } else { "" };
        let names_a_job = is_in_name && number.trim_end_matches([':', '-']).parse::<u64>().is_ok();
        let (piece, rest) = match first {
            ' ' | '\t' => (PrefixPiece::Spaces, text.trim_start_matches([' ', '\t'])),
            '0'..='9' if !names_a_job => (PrefixPiece::Number, &text[number.len()..]),
            _ => (PrefixPiece::Character(first), &text[first.len_utf8()..]),
        };
        is_in_name =
            matches!(piece, PrefixPiece::Character(c) if c.is_alphanumeric() || "-_#".contains(c));
        text = rest;
        Some((piece, rest))
    })
}

fn leading_number(text: &str) -> &str {
    let length = text
        .bytes()
        .take(MAX_LENGTH)
        .take_while(|byte| b"0123456789:.,/+-TZ".contains(byte))
        .count();
    let digits = text[..length].trim_end_matches(|c: char| !c.is_ascii_digit() && c != 'Z');
    // After a line's number, `grep` writes one of these for a match and the other around it.
    let rest = &text[digits.len()..];
    let has_separator = rest.starts_with([':', '-']) && !rest.starts_with("-/+");
    &text[..digits.len() + usize::from(has_separator)]
}
