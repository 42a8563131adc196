//! One resource or output, from its first line to its last.

use anyhow::Result;

use super::body::{BodyNotes, BodyParser};
use super::header::{Header, Opener};
use super::landmark::Landmark;
use super::line::{PlanLine, PlanLines, PlanSign};
use super::sides::Sides;
use super::token::Comment;
use crate::plan::{Action, Address, Completeness, Entry, Replacement};
use crate::value::{Map, Value};

const UNNAMED: &str = "(unnamed resource)";

pub struct Parsed<'a> {
    pub entry: Entry,
    pub unread: Vec<&'a str>,
}

/// What follows a header. `None` where that was some other comment.
pub fn below_header<'a>(header: &Header, lines: &mut PlanLines<'a>) -> Result<Option<Parsed<'a>>> {
    let (below, mut notes) = (lines.clone(), Vec::new());
    while let Some(note) = lines.peek_filled().and_then(|line| note(&line, header)) {
        notes.push(note);
        lines.next();
    }
    let opening = lines.peek_filled().map(PlanLine::as_opening);
    let opened = opening.and_then(|line| Some((line, Opener::parse(&line)?)));
    let opener = opened.as_ref().map(|(_, opener)| opener);
    if header.section().is_none() && !opener.is_some_and(|opener| header.describes(opener)) {
        *lines = below;
        return Ok(None);
    }
    let entry = header.entry(&notes, opener);
    let Some((line, opener)) = opened else {
        let nothing = Sides::same(Map::default().with_elided(Some(Default::default())).into());
        return Ok(Some(fill(
            entry,
            nothing,
            BodyNotes { completeness: Completeness::Cut, ..BodyNotes::default() },
        )));
    };
    lines.next();
    let (sides, mut found) = BodyParser::new(lines, line).resource(opener.rest)?;
    // Markdown that drops a `#` drops `+` and `-` too, along with all indentation.
    let has_survived = |line: PlanLine| {
        line.is_indented() || matches!(line.sign, Some(PlanSign::Add | PlanSign::Remove))
    };
    if !header.has_hash && entry.action == Action::Update && !below.until(lines).any(has_survived) {
        found.completeness = found.completeness.max(Completeness::Abridged);
    }
    Ok(Some(fill(entry, sides, found)))
}

/// A comment between a header and its resource. OpenTofu prints one without its `#`, and rendered
/// Markdown drops them all.
fn note<'a>(line: &PlanLine<'a>, header: &Header) -> Option<&'a str> {
    let is_rival = header.section().is_none() && Header::parse(line).is_some();
    let comment = line.comment().or(Some(line.body).filter(|body| body.starts_with('(')));
    comment.filter(|_| !is_rival && Landmark::of(line).is_none())
}

/// A resource in an excerpt that starts below its header, or an action that a resource triggers.
pub fn without_header<'a>(
    opener: Opener<'a>,
    line: PlanLine<'a>,
    lines: &mut PlanLines<'a>,
) -> Result<Parsed<'a>> {
    let action = opener.action().unwrap_or(Action::Invoke);
    let (sides, found) = BodyParser::new(lines, line).resource(opener.rest)?;
    Ok(fill(Entry::new(opener.address, action, Value::Null, Value::Null), sides, found))
}

/// `lines` start inside some resource. What happens to it shows only where something forces it.
pub fn fragment<'a>(line: PlanLine<'a>, lines: &mut PlanLines<'a>) -> Result<Parsed<'a>> {
    let start = lines.clone();
    let (sides, found) = BodyParser::new(lines, line).fragment()?;
    let is_forced = start.until(lines).any(|line| line.body.contains("forces replacement"));
    let action = if is_forced { Action::Replace(Replacement::InSomeOrder) } else { Action::Update };
    let entry = Entry::new(Address::opaque(UNNAMED, "unknown"), action, Value::Null, Value::Null);
    Ok(fill(entry, sides, BodyNotes { completeness: Completeness::Fragment, ..found }))
}

/// `text` follows the equals sign.
pub fn output<'a>(
    (name, text): (&str, &'a str),
    warnings: Vec<Comment>,
    line: PlanLine<'a>,
    lines: &mut PlanLines<'a>,
) -> Result<Parsed<'a>> {
    let (sides, found) = BodyParser::new(lines, line).output(text, warnings)?;
    let action = match line.sign {
        Some(PlanSign::Add) => Action::Create,
        Some(PlanSign::Remove) => Action::Delete,
        _ => Action::Update,
    };
    Ok(with_notes(Entry::output(name, action, sides.before, sides.after), found))
}

fn fill(mut entry: Entry, sides: Sides, found: BodyNotes<'_>) -> Parsed<'_> {
    let (before, after) = (sides.before.unwrap_or_default(), sides.after.unwrap_or_default());
    (entry.before, entry.after) = match entry.action {
        Action::Create | Action::Read => (Value::Null, after),
        Action::Delete | Action::Forget => (before, Value::Null),
        Action::Invoke => {
            let config = after.get("config").and_then(|blocks| blocks.children().next());
            (Value::Null, config.unwrap_or(&after).clone())
        }
        _ => (before, after),
    };
    with_notes(entry, found)
}

fn with_notes(entry: Entry, found: BodyNotes<'_>) -> Parsed<'_> {
    let BodyNotes { mut unread, replace_paths, completeness } = found;
    // One line can be wrong in several ways.
    unread.dedup_by(|a, b| std::ptr::eq(*a, *b));
    let lines = unread.iter().map(|text| text.trim().into()).collect();
    Parsed { entry: Entry { unread: lines, replace_paths, completeness, ..entry }, unread }
}
