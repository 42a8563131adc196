//! Where a value inside text ends. An edit after a secret must show, and no part of the secret may.

use std::ops::Range;

use serde::Deserialize;

use super::shape::random_runs;

/// No secret without quotes is longer, and the bound keeps the search linear.
const MAX_BARE: usize = 8192;
/// How far around a value its line is looked at.
const MAX_CONTEXT: usize = 160;

/// How a value follows what introduces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueSyntax {
    Word,
    Assigned,
    Rest,
    Quoted,
    Members,
}

/// Where the key is, and where its value starts.
pub struct Assignment<'a> {
    pub text: &'a str,
    pub key: usize,
    pub value: usize,
}

impl Assignment<'_> {
    /// The values that follow. There are several in a list, and in `"old" -> "new"`.
    pub fn values(&self, syntax: ValueSyntax) -> Vec<Range<usize>> {
        let rest = &self.text[self.value..];
        let spans = match syntax {
            ValueSyntax::Members => members(rest, self.indent_of_line()),
            _ if self.closes_quote() || starts_substitution(rest) => Vec::new(),
            _ if quoted(rest.trim_start_matches('[')).is_some() => quoted_series(rest),
            ValueSyntax::Quoted => Vec::new(),
            ValueSyntax::Rest if is_block_indicator(rest) => {
                Vec::from_iter(block(rest, self.indent_of_line()))
            }
            _ => Vec::from_iter(self.bare(syntax)),
        };
        spans.into_iter().map(|span| shifted(span, self.value)).collect()
    }

    /// Whether it stands amid a sentence, where `token: expired` assigns nothing.
    pub fn is_in_prose(&self) -> bool {
        let head = &self.text[..self.key];
        let follows_word =
            head.ends_with(' ') && head.trim_end_matches(' ').ends_with(char::is_alphabetic);
        follows_word && quoted(&self.text[self.value..]).is_none()
    }

    /// As in `read -p "Password: " pw`, where the key is inside the string.
    fn closes_quote(&self) -> bool {
        let (head, rest) = self.text.as_bytes().split_at(self.value);
        let [mark @ (b'"' | b'\''), after @ ..] = rest else { return false };
        let line = head.iter().rev().take(MAX_CONTEXT).take_while(|byte| **byte != b'\n');
        let is_inside = line.filter(|byte| *byte == mark).count() % 2 == 1;
        is_inside && after.first().is_none_or(|byte| b" \t\r\n;)$".contains(byte))
    }

    fn bare(&self, syntax: ValueSyntax) -> Option<Range<usize>> {
        let (head, rest) = (&self.text[..self.key], &self.text[self.value..]);
        let first_word =
            rest.bytes().take(MAX_BARE).take_while(|byte| !byte.is_ascii_whitespace()).count();
        let reach = match syntax {
            ValueSyntax::Rest if !self.is_in_prose() => MAX_BARE,
            ValueSyntax::Assigned => first_word + MAX_CONTEXT,
            _ => first_word + 1,
        };
        let rest = &rest[..rest.floor_char_boundary(reach)];
        // ODBC quotes with braces.
        if head.ends_with(';') && rest.starts_with('{') {
            return rest.find('}').map(|end| 1..end);
        }
        let is_query = head.ends_with(['?', '&']);
        let end = (0..rest.len()).find(|&at| ends_clause(&rest.as_bytes()[at..], is_query));
        let (clause, after) = rest.split_at(end.unwrap_or(rest.len()));
        let may_have_spaces = match syntax {
            ValueSyntax::Rest => !self.is_in_prose() && !self.text[..self.value].ends_with('='),
            ValueSyntax::Assigned if is_query => false,
            ValueSyntax::Assigned if head.ends_with(';') || after.starts_with(';') => {
                !is_command(clause)
            }
            ValueSyntax::Assigned => {
                (head.is_empty() || head.ends_with('\n')) && is_passphrase(clause)
            }
            _ => false,
        };
        let value =
            if may_have_spaces { clause.trim_end() } else { clause.split([' ', '\t']).next()? };
        let value = without_closers(value);
        self.is_value(value, syntax).then_some(0..value.len())
    }

    /// Rather than a variable, an operator, the next flag or the start of a structure.
    fn is_value(&self, word: &str, syntax: ValueSyntax) -> bool {
        let is_argument =
            syntax == ValueSyntax::Word && self.text[..self.value].ends_with([' ', '\t']);
        match word.as_bytes() {
            b"" | b"{" | b"[" | b"[]" | b"\\" => false,
            [b'$', ..] => !word[1..].split(' ').next().is_some_and(is_variable_name),
            [b'=' | b'>', ..] if syntax == ValueSyntax::Assigned => {
                random_runs(word).next().is_some()
            }
            [b'-' | b'/' | b'|' | b'<' | b'>' | b'=', ..] if is_argument => {
                random_runs(word).next().is_some()
            }
            [b'{' | b'[', ..] => !word.contains([' ', '"']),
            _ => true,
        }
    }

    /// Up to the first key of the line, past the dash of a list.
    fn indent_of_line(&self) -> usize {
        let start = self.text[..self.value].rfind('\n').map_or(0, |newline| newline + 1);
        self.text[start..].bytes().take_while(|byte| b" -".contains(byte)).count()
    }
}

fn shifted(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}

/// Whether `tail` starts with something that no bare value goes on past.
fn ends_clause(tail: &[u8], is_query: bool) -> bool {
    let is_followed_by_pair = || {
        let name = tail[1..].trim_ascii_start();
        let length = name
            .iter()
            .take_while(|byte| byte.is_ascii_alphabetic() || b"_.- ".contains(byte))
            .count();
        length >= 2 && matches!(name[length..], [b'=', ..] | [b':', b' ', ..])
    };
    match tail {
        [b'\n' | b'\r', ..] | [b'\\', b'n' | b'"' | b'\'' | b'\n', ..] => true,
        [b'<', b'/', name @ ..] => {
            name.iter().find(|byte| !byte.is_ascii_alphabetic()) == Some(&b'>')
        }
        [b'&', ..] if is_query => true,
        [b' ', b'#' | b'|' | b'}' | b'>', ..]
        | [b' ', b'-', b'>', b' ', ..]
        | [b' ', b'/', b'/', ..] => true,
        [b' ', b'&', b'&', ..]
        | [b'&', b'&', b' ', ..]
        | [b';' | b',']
        | [b';', b' ' | b'\n' | b'\r' | b'"' | b'\'', ..] => true,
        [b',', b'\n' | b'\r' | b'"', ..] => true,
        [b';' | b',' | b'&', ..] => is_followed_by_pair(),
        // The quote that the whole assignment is in.
        [b'"' | b'\'', after @ ..] => {
            let next = after.iter().find(|byte| !b",;)]}/>".contains(byte));
            next.is_none_or(|byte| b" \t\r\n\"'<\\".contains(byte))
        }
        _ => false,
    }
}

fn is_command(clause: &str) -> bool {
    clause.contains(" -") || clause.contains(" /") || clause.contains(" .")
}

/// `correct horse 42`, but not `Zq8vK2 deploy prod`, which sets a variable for a command.
fn is_passphrase(clause: &str) -> bool {
    let first = clause.split(' ').next().unwrap_or_default();
    first.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !clause.contains(['-', '/', '=', '.', '$'])
}

/// `dbPassword`, `token2` and `1`, but not `Winter2024`.
fn is_variable_name(name: &str) -> bool {
    let letters = name.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(name);
    letters.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
        && random_runs(name).next().is_none()
}

/// A command or a template gives the value, and may have spaces in it.
fn starts_substitution(text: &str) -> bool {
    let line = text[..text.floor_char_boundary(MAX_CONTEXT)].lines().next().unwrap_or_default();
    [("$(", ")"), ("`", "`"), ("{{", "}}"), ("${{", "}}"), ("<%", "%>")].into_iter().any(
        |(opener, closer)| {
            let inside = line.strip_prefix(opener).unwrap_or_default();
            inside.split_once(closer).map_or(inside, |(inside, _)| inside).contains(' ')
        },
    )
}

/// Without the brackets of what it stands in.
fn without_closers(mut value: &str) -> &str {
    for (opener, closer) in [('{', '}'), ('[', ']'), ('(', ')')] {
        if !value.contains(opener) {
            value = value.trim_end_matches(closer);
        }
    }
    value
}

/// The inside of the string that `text` starts with, and where that string ends.
fn quoted(text: &str) -> Option<(Range<usize>, usize)> {
    let escapes = text.bytes().take_while(|byte| *byte == b'\\').count();
    let mark = text.get(..=escapes).filter(|mark| mark.ends_with(['"', '\'']))?;
    let mark = if text.starts_with(r#"""""#) { &text[..3] } else { mark };
    let (inside, mut at) = (&text.as_bytes()[mark.len()..], 0);
    loop {
        match &inside[at..] {
            // Cut off, it ends with its line.
            [] | [b'\n' | b'\r', ..] => {
                return Some((mark.len()..mark.len() + at, mark.len() + at));
            }
            // SQL doubles a quote inside a string.
            [b'\'', b'\'', ..] if mark == "'" && at > 0 => at += 2,
            tail if tail.starts_with(mark.as_bytes()) => {
                return Some((mark.len()..mark.len() + at, 2 * mark.len() + at));
            }
            [b'\\', b'"' | b'\\', ..] if mark == "\"" => at += 2,
            _ => at += 1,
        }
    }
}

fn quoted_series(text: &str) -> Vec<Range<usize>> {
    let is_list = text.starts_with('[');
    let (mut spans, mut start) = (Vec::new(), text.len() - text.trim_start_matches('[').len());
    while let Some((inside, end)) = quoted(&text[start..]) {
        let value = &text[start..][inside.clone()];
        // A shell expands a variable, except between single quotes.
        let is_expanded =
            text[start..].starts_with('"') && value.strip_prefix('$').is_some_and(is_variable_name);
        spans.extend((!is_expanded).then(|| shifted(inside, start)));
        let after = text[start + end..].trim_start_matches(' ');
        let Some(next) = after.strip_prefix(if is_list { "," } else { "->" }) else { break };
        start = text.len() - next.trim_start().len();
    }
    spans
}

fn is_block_indicator(text: &str) -> bool {
    let after =
        text.strip_prefix(['|', '>']).map(|after| after.trim_start_matches(['-', '+', ' ']));
    after.is_some_and(|after| after.starts_with(['\n', '\r']))
}

/// The lines below that are indented further than `indent`.
fn block(text: &str, indent: usize) -> Option<Range<usize>> {
    let start = text.find('\n')? + 1;
    let is_inside =
        |line: &&str| line.bytes().take(indent + 1).all(|byte| byte.is_ascii_whitespace());
    let length =
        text[start..].split_inclusive('\n').take_while(is_inside).map(str::len).sum::<usize>();
    let lines = &text[start..start + length];
    let blank = lines.len() - lines.trim_start().len();
    Some(start + blank..start + blank + lines.trim().len()).filter(|span| !span.is_empty())
}

/// What follows each key in the block below. A deeper line is all value.
fn members(text: &str, indent: usize) -> Vec<Range<usize>> {
    let Some(block) = block(text, indent) else { return Vec::new() };
    let mut start = text[..block.start].rfind('\n').map_or(0, |newline| newline + 1);
    let depth = block.start - start;
    let mut spans = Vec::new();
    for line in text[start..block.end].split_inclusive('\n') {
        let body = line.trim_start();
        let value = match body.split_once(": ") {
            Some((_, value)) if line.len() - body.len() <= depth => value,
            _ => body,
        };
        spans.push(shifted(0..value.trim_end().len(), start + line.len() - value.len()));
        start += line.len();
    }
    spans
}
