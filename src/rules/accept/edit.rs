//! Adds and removes accepted diffs in a settings file. Every other byte of it stays as it is.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use anyhow::{Context, Result};
use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use toml::Spanned;

use super::{AcceptTable, ExactDiff, Listed};
use crate::rules::file::{self, VERSION};
use crate::value::hcl;

/// Objects with the very same diff share a line, up to this many.
const MAX_ADDRESSES: usize = 4;

/// One diff of one object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    /// The folder that it was planned in, from that of the settings. Empty where that is the same.
    pub unit: String,
    pub address: String,
    pub diff: ExactDiff,
}

/// `text` with a table for those of `items` that it lacks, in each unit.
pub fn append(file_name: &str, text: &str, reason: &str, items: &[Item]) -> Result<String> {
    let known = file::parse(file_name, text)?.accepted;
    let mut by_unit: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
    for item in items.iter().filter(|item| known.rule_for(&item.address, &item.diff).is_none()) {
        by_unit.entry(&item.unit).or_default().push(item);
    }
    let mut added = match text {
        _ if by_unit.is_empty() => return Ok(text.into()),
        "" => format!("version = {VERSION}\n"),
        _ if text.ends_with('\n') => String::new(),
        _ => "\n".into(),
    };
    for (unit, items) in by_unit {
        added += &table(reason, unit, &items);
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    checked(file_name, format!("{text}{}", added.replace('\n', line_end)))
}

fn table(reason: &str, unit: &str, items: &[&Item]) -> String {
    let mut alike: Vec<(&ExactDiff, Vec<&str>)> = Vec::new();
    let mut positions = HashMap::default();
    for item in items {
        let position = *positions.entry(&item.diff).or_insert(alike.len());
        if position == alike.len() {
            alike.push((&item.diff, Vec::new()));
        }
        alike[position].1.push(&item.address);
    }
    alike.sort_by_key(|(diff, _)| &diff.path);

    let mut text = format!("\n[[accept]]\nreason = {}\n", quote(reason));
    if !unit.is_empty() {
        _ = writeln!(text, "unit = {}", quote(unit));
    }
    text += "diffs = [\n";
    for (diff, addresses) in alike {
        for addresses in addresses.chunks(MAX_ADDRESSES) {
            _ = writeln!(text, "  {},", inline_table(addresses, diff));
        }
    }
    text + "]\n"
}

fn inline_table(addresses: &[&str], diff: &ExactDiff) -> String {
    let quoted: Vec<String> = addresses.iter().map(|address| quote(address)).collect();
    let address = match quoted.as_slice() {
        [only] => only.clone(),
        several => format!("[{}]", several.join(", ")),
    };
    let (path, change, fingerprint) = (quote(&diff.path), quote(&diff.caption), diff.fingerprint);
    format!(
        "{{ address = {address}, path = {path}, change = {change}, fingerprint = \"{fingerprint}\" }}"
    )
}

/// On one line, with nothing that could hide or reorder the text around it in a review.
fn quote(text: &str) -> String {
    let has_escapes = text.contains(['"', '\\']);
    if has_escapes && !text.contains(|c| c == '\'' || hcl::is_invisible(c)) {
        return format!("'{text}'");
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if hcl::is_invisible(c) => _ = write!(quoted, "\\u{:04x}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

#[derive(Deserialize)]
struct Tables {
    #[serde(default)]
    accept: Vec<Spanned<AcceptTable>>,
}

/// `text` without the diffs that `is_stale` picks, and those diffs.
pub fn prune(
    file_name: &str,
    text: &str,
    is_stale: impl Fn(&Item) -> bool,
) -> Result<(String, Vec<Item>)> {
    file::parse(file_name, text)?;
    let (mut replacements, mut removed) = (Vec::new(), Vec::new());
    for table in toml::from_str::<Tables>(text)?.accept {
        let unit = table.get_ref().unit.as_ref().map(|unit| unit.get_ref().clone());
        let (mut of_table, mut is_emptied) = (Vec::new(), true);
        for listed in table.get_ref().diffs.get_ref() {
            let (stale, live): (Vec<Item>, Vec<Item>) =
                items(listed.get_ref(), unit.as_deref()).partition(&is_stale);
            match live.first() {
                None => of_table.push((with_separator(text, listed.span()), String::new())),
                Some(first) if !stale.is_empty() => {
                    let addresses: Vec<&str> =
                        live.iter().map(|item| item.address.as_str()).collect();
                    of_table.push((listed.span(), inline_table(&addresses, &first.diff)));
                }
                Some(_) => {}
            }
            is_emptied &= live.is_empty();
            removed.extend(stale);
        }
        if is_emptied {
            of_table = vec![(span_of(text, &table), String::new())];
        }
        replacements.extend(of_table);
    }

    let (mut pruned, mut end) = (String::new(), 0);
    for (span, replacement) in replacements {
        pruned.extend([&text[end..span.start.max(end)], &replacement]);
        end = span.end.max(end);
    }
    let mut seen = HashSet::default();
    removed.retain(|item| seen.insert(item.clone()));
    Ok((checked(file_name, pruned + &text[end..])?, removed))
}

fn items<'a>(listed: &'a Listed, unit: Option<&'a str>) -> impl Iterator<Item = Item> + 'a {
    listed.address.as_slice().iter().map(move |address| Item {
        unit: unit.unwrap_or_default().into(),
        address: address.clone(),
        diff: listed.diff(),
    })
}

/// An element of an array with its comma, and its line if nothing else is on that.
fn with_separator(text: &str, element: Range<usize>) -> Range<usize> {
    let rest = text[element.end..].trim_start().strip_prefix(',').unwrap_or(&text[element.end..]);
    whole_lines(text, element.start..text.len() - rest.len())
}

/// A table from its header to its last value, with one blank line above it.
fn span_of(text: &str, table: &Spanned<AcceptTable>) -> Range<usize> {
    let AcceptTable { reason, unit, diffs } = table.get_ref();
    let unit_end = unit.as_ref().map_or(0, |unit| unit.span().end);
    let end = reason.span().end.max(unit_end).max(diffs.span().end);
    let lines = whole_lines(text, table.span().start..end);
    let blank = ["\n\n", "\n\r\n"].into_iter().find(|blank| text[..lines.start].ends_with(blank));
    lines.start - blank.map_or(0, |blank| blank.len() - 1)..lines.end
}

fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at + 1);
    let is_alone =
        text[start..span.start].trim().is_empty() && text[span.end..end].trim().is_empty();
    if is_alone { start..end } else { span }
}

/// TOML has other ways to write these tables, and an edit must not break a file that uses one.
fn checked(file_name: &str, edited: String) -> Result<String> {
    file::parse(file_name, &edited).ok().with_context(|| {
        format!("{file_name} is left as it was: write each `accept` in it as an [[accept]] table with a `diffs` list")
    })?;
    Ok(edited)
}
