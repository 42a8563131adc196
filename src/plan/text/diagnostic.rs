//! The engine's errors and warnings, boxed or, under `-no-color`, plain.

use super::landmark::Landmark;
use super::line::{Line, Lines};
use super::token;
use crate::plan::{EngineError, Problem};
use crate::value::Value;

/// A plain diagnostic has no end mark, so its detail is looked for in this many lines.
const MAX_LINES: usize = 40;

#[derive(Debug)]
pub struct Diagnostic<'a> {
    severity: Severity,
    summary: &'a str,
    is_boxed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    Error,
    Warning,
}

impl<'a> Diagnostic<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let boxed = text.strip_prefix("│ ");
        let (severity, summary) = match boxed.unwrap_or(text).split_once(": ")? {
            ("Error", summary) if is_exit_code_2(summary) => return None,
            ("Error", summary) => (Severity::Error, summary),
            ("Warning", summary) => (Severity::Warning, summary),
            _ => return None,
        };
        Some(Self { severity, summary, is_boxed: boxed.is_some() })
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is laid out as an engine's is. Other programs print "Error:" too.
    pub fn is_from_engine(&self, mut below: Lines) -> bool {
        self.is_boxed || below.next().is_some_and(|line| line.is_blank()) && below.next().is_some()
    }

    pub fn problem(&self, below: Lines) -> Option<Problem> {
        match self.summary {
            _ if self.is_error() => Some(Problem::Errored(vec![self.error(below).into()])),
            "Resource targeting is in effect" => Some(Problem::Incomplete),
            "Check block assertion failed" => Some(self.failed_check(below)),
            _ => None,
        }
    }

    /// Below the summary comes where it is, then a quote of the source, then the detail.
    fn error(&self, below: Lines) -> EngineError {
        let mut error = EngineError { summary: self.summary.into(), ..EngineError::default() };
        if !self.is_from_engine(below.clone()) {
            return error;
        }
        let (mut quotes, mut follows_blank) = (SourceQuotes::default(), false);
        for text in below.take(MAX_LINES).map_while(|line| self.detail(line)).map(str::trim) {
            match Part::of(text, &mut quotes) {
                // Without a box, whatever is past the first paragraph may be another program's.
                Part::Blank if !self.is_boxed && (follows_blank || !error.detail.is_empty()) => {
                    break;
                }
                Part::Blank => {}
                Part::Address(address) => error.address = Some(address.into()),
                Part::Location { file, line, block } => {
                    error.location.get_or_insert(format!("{file}:{line}"));
                    error.address = error.address.or(EngineError::address_of_block(block));
                }
                Part::Source => error.source.extend([text, "\n"]),
                Part::Prose => error.detail.extend([text, " "]),
            }
            follows_blank = text.is_empty();
        }
        error
    }

    /// The detail is an indented quote of the source, then the check's own message.
    fn failed_check(&self, below: Lines) -> Problem {
        let lines = below.take(MAX_LINES).map_while(|line| self.detail(line));
        let lines: Vec<&str> = lines.skip_while(|text| text.is_empty()).collect();
        let name = lines.iter().find_map(|text| token::quoted(text.split_once(", in check ")?.1));
        let indent = |text: &str| text.len() - text.trim_start().len();
        let quote = lines.first().map_or(0, |text| indent(text));
        let message = lines.iter().skip_while(|text| text.is_empty() || indent(text) >= quote);
        let message: Vec<_> =
            message.take_while(|text| !text.is_empty()).map(|text| text.trim()).collect();
        Problem::FailedCheck {
            name: name.map_or("check".into(), |(name, _)| format!("check.{name}").into()),
            messages: Vec::from_iter(
                (!message.is_empty()).then(|| Value::from(&*message.join(" "))),
            ),
        }
    }

    fn detail<'l>(&self, line: Line<'l>) -> Option<&'l str> {
        if self.is_boxed {
            line.body.strip_prefix('│')
        } else {
            Landmark::of(&line).is_none().then(|| line.text.trim_end())
        }
    }
}

/// What a line below an error's summary is. A paste may have lost the indentation that would tell.
enum Part<'a> {
    Blank,
    Address(&'a str),
    Location {
        file: &'a str,
        line: &'a str,
        block: &'a str,
    },
    /// A line of the configuration, or a value that it uses.
    Source,
    Prose,
}

impl<'a> Part<'a> {
    fn of(text: &'a str, quotes: &mut SourceQuotes) -> Self {
        if quotes.include(text) {
            Self::Source
        } else if text.is_empty() {
            Self::Blank
        } else {
            Self::address(text).or_else(|| Self::location(text)).unwrap_or(Self::Prose)
        }
    }

    /// `with module.a.b.c,`
    fn address(text: &'a str) -> Option<Self> {
        let address = text.strip_prefix("with ")?.strip_suffix(',')?;
        let name = address.split('[').next()?;
        (!name.contains(' ')).then_some(Self::Address(address))
    }

    /// `on main.tf line 3, in resource "a" "b":`
    fn location(text: &'a str) -> Option<Self> {
        let (file, rest) = text.strip_prefix("on ")?.split_once(" line ")?;
        let rest = rest.trim_end_matches(':');
        let (line, block) = rest.split_once(", in ").unwrap_or((rest, ""));
        is_number(line).then_some(Self::Location { file, line, block })
    }
}

/// Tells the lines in which a diagnostic quotes the configuration or its values.
#[derive(Default)]
pub struct SourceQuotes {
    /// Within a list that began `with local.a as "x",`.
    is_listing: bool,
}

impl SourceQuotes {
    /// Takes each line in turn, without its box or indentation.
    pub fn include(&mut self, text: &str) -> bool {
        let words: Vec<&str> = text.splitn(4, ' ').collect();
        self.is_listing = match words[..] {
            ["with", _, "as" | "set", _] => true,
            [_, "as" | "set", ..] => self.is_listing,
            _ => false,
        };
        let is_numbered = words[0].strip_suffix(':').is_some_and(is_number);
        is_numbered || self.is_listing || text.starts_with(['├', '│', '|'])
    }
}

fn is_number(text: &str) -> bool {
    text.parse::<usize>().is_ok()
}

/// A CI calls it an error, but under `-detailed-exitcode` it means a good plan with changes.
pub fn is_exit_code_2(summary: &str) -> bool {
    summary.trim_end().ends_with(" code 2.")
}
