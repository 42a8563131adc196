//! Writes arguments and blocks as HCL. A value that varies between the instances of a block
//! becomes a lookup by key. Nothing secret, unknown or hidden can be written.

use std::collections::{BTreeMap, BTreeSet};

use crate::plan::{Expression, Key};
use crate::value::{Format, Text, Value, hcl, json};

/// A longer list or object is written one element to a line.
const MAX_INLINE: usize = 72;

pub struct Instance<'a> {
    pub key: Option<&'a Key>,
    pub wanted: &'a Value,
    pub planned: &'a Value,
}

pub struct Writer<'a> {
    instances: &'a [Instance<'a>],
    written: Vec<String>,
    /// The attributes that only look like blocks: the configuration does not show them.
    pub guessed_blocks: Vec<String>,
}

/// One attribute or block in each instance: what it should be, and what is planned.
type Column<'a> = Vec<(&'a Value, &'a Value)>;
type Arguments = BTreeMap<Text, Expression>;

impl<'a> Writer<'a> {
    pub fn new(instances: &'a [Instance<'a>]) -> Self {
        Self { instances, written: Vec::new(), guessed_blocks: Vec::new() }
    }

    /// Whether the attribute could be written.
    pub fn argument(&mut self, name: &str, configured: Option<&Expression>) -> bool {
        let objects: Column = self.instances.iter().map(|it| (it.wanted, it.planned)).collect();
        let column = field(&objects, name);
        let is_guess = configured.is_none() && are_blocks(&column);
        let text = match configured {
            _ if !hcl::is_identifier(name) => None,
            Some(Expression::Blocks(written)) => self.blocks(name, &column, written),
            None if is_guess => self.blocks(name, &column, &[]),
            _ => sole(&column)
                .and_then(heredoc)
                .or_else(|| self.lookup(&column))
                .map(|value| format!("{name} = {value}")),
        };
        let Some(text) = text.filter(|text| !text.is_empty()) else { return false };
        self.written.push(text);
        self.guessed_blocks.extend(is_guess.then(|| name.to_owned()));
        true
    }

    pub fn finish(self) -> String {
        self.written.join("\n")
    }

    /// `written` are the blocks of that name in the configuration.
    fn blocks(&self, name: &str, column: &Column, written: &[Arguments]) -> Option<String> {
        let count =
            |value: &Value| value.as_list().map_or(usize::from(!value.is_null()), <[Value]>::len);
        let length = count(column.first()?.0);
        column.iter().all(|(wanted, _)| count(wanted) == length).then_some(())?;
        let block = |index| {
            let blocks: Column = column
                .iter()
                .map(|(wanted, planned)| (nth(wanted, index), nth(planned, index)))
                .collect();
            Some(enclosed(&format!("{name} {{"), &self.body(&blocks, written)?, "}"))
        };
        Some((0..length).map(block).collect::<Option<Vec<_>>>()?.join("\n"))
    }

    /// Leaves out what is empty, and what the provider sets by itself: it turns unknown, or it
    /// stays the same though nobody wrote it.
    fn body(&self, blocks: &Column, written: &[Arguments]) -> Option<Vec<String>> {
        let mut names: BTreeSet<&Text> = BTreeSet::new();
        for (block, _) in blocks {
            names.extend(block.as_map().filter(|map| map.elided().is_none())?.keys());
        }
        let (mut arguments, mut nested) = (Vec::new(), Vec::new());
        for name in names {
            let column = field(blocks, name);
            let is_unwritten =
                !written.is_empty() && written.iter().all(|it| !it.contains_key(name));
            if column.iter().all(|(wanted, _)| wanted.is_empty())
                || is_unwritten
                    && !are_blocks(&column)
                    && column.iter().all(|(wanted, planned)| wanted == planned)
                || column.iter().any(|(_, planned)| planned.is_unknown())
            {
                continue;
            }
            hcl::is_identifier(name).then_some(())?;
            if are_blocks(&column) {
                let inner = written.iter().flat_map(|block| match block.get(name) {
                    Some(Expression::Blocks(inner)) => inner.clone(),
                    _ => Vec::new(),
                });
                nested.push(self.blocks(name, &column, &inner.collect::<Vec<_>>())?);
            } else {
                arguments.push((name.to_string(), self.lookup(&column)?));
            }
        }
        Some(aligned(&arguments).into_iter().chain(nested).collect())
    }

    fn lookup(&self, column: &Column) -> Option<String> {
        if let Some(value) = sole(column) {
            return expression(value);
        }
        let entry = |(instance, (wanted, _)): (&Instance, &(&Value, &Value))| {
            let key = match instance.key? {
                Key::Index(index) => format!("\"{index}\""),
                Key::Name(name) => hcl::key(name),
            };
            Some((key, expression(wanted)?))
        };
        let entries: Vec<_> =
            self.instances.iter().zip(column).map(entry).collect::<Option<_>>()?;
        let selector = if matches!(self.instances.first()?.key?, Key::Index(_)) {
            "count.index"
        } else {
            "each.key"
        };
        Some(format!("{}[{selector}]", object(&entries)))
    }
}

/// The one value that every instance should have.
fn sole<'a>(column: &Column<'a>) -> Option<&'a Value> {
    let (first, _) = column.first()?;
    column.iter().all(|(wanted, _)| wanted == first).then_some(first)
}

fn field<'a>(objects: &Column<'a>, name: &str) -> Column<'a> {
    let get = |object: &'a Value| object.get(name).unwrap_or(&Value::Null);
    objects.iter().map(|(wanted, planned)| (get(wanted), get(planned))).collect()
}

/// A block that is not in a list is its own first element.
fn nth(blocks: &Value, index: usize) -> &Value {
    blocks.as_list().map_or(Some(blocks), |list| list.get(index)).unwrap_or(&Value::Null)
}

fn are_blocks(column: &Column) -> bool {
    column.iter().any(|(wanted, _)| wanted.is_blocks())
}

/// Lines of text as they read, where a heredoc gives exactly those bytes however it is indented.
fn heredoc(value: &Value) -> Option<String> {
    if let Value::Document(document) = value
        && document.format == Format::Base64
    {
        return Some(format!(
            "base64encode({}\n)",
            heredoc(document.tree()).filter(|_| !document.holds_secret())?
        ));
    }
    let text = value.as_str()?.strip_suffix('\n')?;
    let is_safe = |line: &str| {
        let is_ambiguous = ["$${", "%%{"].iter().any(|sign| line.contains(sign));
        !is_ambiguous
            && line.trim() != "EOT"
            && line == line.trim_end()
            && !line.contains(hcl::is_invisible)
    };
    (text.starts_with(|c: char| !c.is_whitespace()) && text.split('\n').all(is_safe))
        .then_some(())?;
    let indented = |line: &str| if line.is_empty() { "\n".into() } else { format!("  {line}\n") };
    let lines: String = text.split('\n').map(indented).collect();
    Some(format!("<<-EOT\n{}EOT", lines.replace("${", "$${").replace("%{", "%%{")))
}

fn expression(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some("null".into()),
        Value::Bool(_) | Value::Number(_) => value.as_scalar().map(String::from),
        Value::Document(document)
            if document.format == Format::Json && is_encoded_exactly(value) =>
        {
            Some(format!("jsonencode({})", expression(document.tree())?))
        }
        Value::String(_) | Value::Document(_) => value.as_str().map(hcl::quote),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(expression).collect::<Option<_>>()?;
            let inline = format!("[{}]", items.join(", "));
            let lines: Vec<_> = items.iter().map(|item| format!("{item},")).collect();
            Some(if fits(&inline) { inline } else { enclosed("[", &lines, "]") })
        }
        Value::Map(map) if map.elided().is_none() => {
            let entries = map.iter().map(|(key, value)| Some((hcl::key(key), expression(value)?)));
            Some(object(&entries.collect::<Option<Vec<_>>>()?))
        }
        Value::Map(_) | Value::Unknown | Value::Secret(_) | Value::Elided(_) => None,
    }
}

/// Whether `jsonencode` gives these very bytes. It escapes HTML's characters, and respells numbers.
fn is_encoded_exactly(document: &Value) -> bool {
    let is_respelt = |value: &Value| matches!(value, Value::Number(digits) if digits.contains(['e', 'E']) || digits.contains('.') && digits.ends_with('0'));
    let encoded = json::write(document.opened())
        .map(|text| text.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"));
    encoded.is_some() && encoded.as_deref() == document.as_str() && !document.any(&is_respelt)
}

fn object(entries: &[(String, String)]) -> String {
    let inline: Vec<_> = entries.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    let inline = format!("{{ {} }}", inline.join(", "));
    if !entries.is_empty() && fits(&inline) {
        inline
    } else {
        enclosed("{", &aligned(entries), "}")
    }
}

fn fits(inline: &str) -> bool {
    inline.len() <= MAX_INLINE && !inline.contains('\n')
}

fn aligned(entries: &[(String, String)]) -> Vec<String> {
    let width =
        entries.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0).min(MAX_INLINE);
    entries.iter().map(|(key, value)| format!("{key:width$} = {value}")).collect()
}

fn enclosed(open: &str, parts: &[String], close: &str) -> String {
    let inside: String =
        parts.iter().flat_map(|part| part.lines()).map(|line| format!("\n  {line}")).collect();
    format!("{open}{inside}{}{close}", if parts.is_empty() { "" } else { "\n" })
}
