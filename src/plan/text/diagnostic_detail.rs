//! Reads the lines below a diagnostic's summary: where the problem is, and what it is.

use super::diagnostic::Diagnostic;
use super::landmark::Landmark;
use super::line::{PlanLine, PlanLines};
use super::source_quotes::{SourceQuotes, is_number};
use super::token;
use crate::plan::{EngineError, Problem};
use crate::value::Value;

/// Nothing shows where a plain diagnostic ends, so its detail is looked for in this many lines.
const MAX_LINES: usize = 40;

/// `None` for a warning that has no bearing on the review.
pub fn problem(diagnostic: &Diagnostic, below: PlanLines) -> Option<Problem> {
    match diagnostic.summary {
        _ if diagnostic.is_error() => Some(Problem::Errored(vec![error(diagnostic, below).into()])),
        "Resource targeting is in effect" => Some(Problem::Incomplete),
        "Check block assertion failed" => Some(failed_check(diagnostic, below)),
        _ => None,
    }
}

/// Below the summary comes where it is, then a quote of the source, then the detail.
fn error(diagnostic: &Diagnostic, below: PlanLines) -> EngineError {
    let mut error = EngineError { summary: diagnostic.summary.into(), ..EngineError::default() };
    if !diagnostic.is_from_engine(below.clone()) {
        return error;
    }
    let (mut quotes, mut follows_blank) = (SourceQuotes::default(), false);
    for text in below.take(MAX_LINES).map_while(|line| detail(diagnostic, line)).map(str::trim) {
        match DetailLine::of(text, &mut quotes) {
            // Without a box, whatever is past the first paragraph may be another program's.
            DetailLine::Blank
                if !diagnostic.is_boxed && (follows_blank || !error.detail.is_empty()) =>
            {
                break;
            }
            DetailLine::Blank => {}
            DetailLine::Address(address) => error.address = Some(address.into()),
            DetailLine::Location { file, line, block } => {
                error.location.get_or_insert(format!("{file}:{line}"));
                error.address = error.address.or(EngineError::address_of_block(block));
            }
            DetailLine::Source => error.source.extend([text, "\n"]),
            DetailLine::Prose => error.detail.extend([text, " "]),
        }
        follows_blank = text.is_empty();
    }
    error
}

/// The detail is an indented quote of the source, then the check's own message.
fn failed_check(diagnostic: &Diagnostic, below: PlanLines) -> Problem {
    let lines = below.take(MAX_LINES).map_while(|line| detail(diagnostic, line));
    let lines: Vec<&str> = lines.skip_while(|text| text.is_empty()).collect();
    let name = lines.iter().find_map(|text| token::quoted(text.split_once(", in check ")?.1));
    let indent = |text: &str| text.len() - text.trim_start().len();
    let quote = lines.first().map_or(0, |text| indent(text));
    let message = lines.iter().skip_while(|text| text.is_empty() || indent(text) >= quote);
    let message: Vec<_> =
        message.take_while(|text| !text.is_empty()).map(|text| text.trim()).collect();
    Problem::FailedCheck {
        name: name.map_or("check".into(), |(name, _)| format!("check.{name}").into()),
        messages: Vec::from_iter((!message.is_empty()).then(|| Value::from(&*message.join(" ")))),
    }
}

/// A line's text without the box. `None` where the diagnostic has ended.
fn detail<'l>(diagnostic: &Diagnostic, line: PlanLine<'l>) -> Option<&'l str> {
    if diagnostic.is_boxed {
        line.body.strip_prefix('│')
    } else {
        Landmark::of(&line).is_none().then(|| line.text.trim_end())
    }
}

/// What a line below an error's summary is. A paste may have lost the indentation that would tell.
enum DetailLine<'a> {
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

impl<'a> DetailLine<'a> {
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
