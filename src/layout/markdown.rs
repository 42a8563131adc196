//! Lines as a Markdown code block, the one place where no text is markup or a mention.

use super::Line;

/// A line for a `diff` block, which colours it only if its sign is in the first column.
pub fn diff_line(line: &Line) -> String {
    let text = line.to_string();
    let content = text.trim();
    let indent = &text[..text.len() - text.trim_start().len()];
    match content.split_once(' ') {
        Some((sign @ ("+" | "-" | "!" | "~"), rest)) => format!("{sign}{indent} {rest}"),
        _ if content.is_empty() => String::new(),
        _ if indent.is_empty() => content.into(),
        _ => format!("{indent}{content}"),
    }
}

/// The fence is longer than any run of backticks inside, so nothing can close it early.
pub fn fenced(lines: &[String]) -> String {
    let fence = "`".repeat(lines.iter().map(|line| fence_length(line)).max().unwrap_or(3));
    format!("{fence}diff\n{}\n{fence}\n", lines.join("\n"))
}

pub fn fence_length(line: &str) -> usize {
    line.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1
}
