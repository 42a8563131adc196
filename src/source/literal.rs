//! Writes a value as an HCL expression. Nothing secret, unknown or hidden can be written.

use crate::value::{Format, Value, hcl, json};

/// A longer list or object is written one element to a line.
const MAX_INLINE: usize = 72;

pub fn expression(value: &Value) -> Option<String> {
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

/// Lines of text as they read, where a heredoc gives exactly those bytes however it is indented.
pub(super) fn heredoc(value: &Value) -> Option<String> {
    if let Value::Document(document) = value
        && document.format == Format::Base64
    {
        if document.holds_secret() {
            return None;
        }
        let inner = heredoc(document.tree())?;
        return Some(format!("base64encode({inner}\n)"));
    }
    let text = value.as_str()?.strip_suffix('\n')?;
    let is_safe = |line: &str| {
        let is_ambiguous = ["$${", "%%{"].iter().any(|sign| line.contains(sign));
        !is_ambiguous
            && line.trim() != "EOT"
            && line == line.trim_end()
            && !line.contains(hcl::is_invisible)
    };
    if !text.starts_with(|c: char| !c.is_whitespace()) || !text.split('\n').all(is_safe) {
        return None;
    }
    let indented = |line: &str| if line.is_empty() { "\n".into() } else { format!("  {line}\n") };
    let lines: String = text.split('\n').map(indented).collect();
    Some(format!("<<-EOT\n{}EOT", lines.replace("${", "$${").replace("%{", "%%{")))
}

/// Whether `jsonencode` gives these very bytes. It escapes HTML's characters, and respells numbers.
fn is_encoded_exactly(document: &Value) -> bool {
    let is_respelt = |value: &Value| match value {
        Value::Number(digits) => {
            digits.contains(['e', 'E']) || digits.contains('.') && digits.ends_with('0')
        }
        _ => false,
    };
    let encoded = json::write(document.opened())
        .map(|text| text.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"));
    encoded.is_some() && encoded.as_deref() == document.as_str() && !document.any(&is_respelt)
}

pub(super) fn object(entries: &[(String, String)]) -> String {
    let inline: Vec<_> = entries.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    let inline = format!("{{ {} }}", inline.join(", "));
    if !entries.is_empty() && fits(&inline) {
        inline
    } else {
        enclosed("{", &assignments(entries), "}")
    }
}

fn fits(inline: &str) -> bool {
    inline.len() <= MAX_INLINE && !inline.contains('\n')
}

/// As the engine's `fmt` aligns them: a value of several lines stands apart from its neighbours.
pub(super) fn assignments(entries: &[(String, String)]) -> Vec<String> {
    let is_one_line = |(_, value): &(String, String)| !value.contains('\n');
    let mut lines = Vec::new();
    for run in entries.chunk_by(|a, b| is_one_line(a) && is_one_line(b)) {
        let longest = run.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
        let width = longest.min(MAX_INLINE);
        lines.extend(run.iter().map(|(key, value)| format!("{key:width$} = {value}")));
    }
    lines
}

pub(super) fn enclosed(open: &str, parts: &[String], close: &str) -> String {
    let inside: String =
        parts.iter().flat_map(|part| part.lines()).map(|line| format!("\n  {line}")).collect();
    format!("{open}{inside}{}{close}", if parts.is_empty() { "" } else { "\n" })
}
