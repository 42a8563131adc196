//! Takes the quoted source lines and values out of diagnostics that come as text.

use anstream::adapter::strip_str;

use crate::plan::SourceQuotes;
use crate::secrets;
use crate::value::hcl::is_invisible;

const MAX_REASON_CHARS: usize = 600;

#[derive(Default)]
pub struct Filter {
    /// Within the box that a coloured diagnostic is drawn in.
    boxed: bool,
    quotes: SourceQuotes,
}

impl Filter {
    /// The line without colour, unless it quotes the configuration.
    pub fn pass(&mut self, line: &str) -> Option<String> {
        let line = strip_str(line).to_string();
        self.text(&line)?;
        Some(line.trim_end().into())
    }

    /// What a line says, without the log prefix or box.
    fn text<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let mut text = log_entry(line).map_or(line, |(_, message)| message).trim();
        if matches!(text, "╷" | "╵") {
            self.boxed = text == "╷";
            return Some("");
        }
        if self.boxed {
            text = text.strip_prefix('│').unwrap_or(text).trim_start();
        }
        (!self.quotes.include(text)).then_some(text)
    }
}

/// The level and message of Terragrunt's `15:25:49.239 ERROR  [unit] tofu: message`.
///
/// `plan::text` reads this prefix too, but strictly, since there a wrong guess would eat a plan's
/// text. Here any level and any spacing will do, since a prefix left on would let a source line
/// through.
fn log_entry(line: &str) -> Option<(&str, &str)> {
    let (time, rest) = line.split_once(' ')?;
    if !time.contains('.') || time.parse::<jiff::civil::Time>().is_err() {
        return None;
    }
    let (level, message) = rest.split_once(' ').unwrap_or((rest, ""));
    let message = message.trim_start();
    let after_unit = message.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let message = after_unit.map_or(message, |(_, message)| message);
    let labelled = message
        .split_once(": ")
        .filter(|(label, _)| !label.contains(' ') && super::engine_named_in(label).is_some());
    Some((level, labelled.map_or(message, |(_, message)| message)))
}

/// The first error as one line: its summary, place and detail. Else the last thing that was said.
pub fn reason(stderr: &str) -> Option<String> {
    let plain = strip_str(stderr).to_string();
    let mut filter = Filter::default();
    let is_chatter = |line: &&str| log_entry(line).is_some_and(|(level, _)| level == "INFO");
    let lines = plain.lines().filter(|line| !is_chatter(line));
    let lines: Vec<_> =
        lines.filter_map(|line| filter.text(line)).filter(|text| !text.is_empty()).collect();
    let is_heading = |line: &&str| {
        ["Error: ", "Warning: ", "error occurred:"].iter().any(|start| line.starts_with(start))
    };
    let mut from_error = lines.iter().copied().skip_while(|line| !line.starts_with("Error: "));
    let summary = from_error.next().or(lines.last().copied())?.trim_start_matches("Error: ");
    let detail: Vec<_> = from_error.take_while(|line| !is_heading(line)).collect();
    let mut reason = match detail.join(" ") {
        detail if detail.is_empty() => summary.into(),
        detail => format!("{summary}: {detail}"),
    };
    if let Some((end, _)) = reason.char_indices().nth(MAX_REASON_CHARS) {
        reason.replace_range(end.., "…");
    }
    Some(printable(&reason))
}

/// A provider's message can quote a secret, and must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    secrets::redact(text).replace(|c| is_invisible(c) && !matches!(c, '\n' | '\t'), " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = r#"
Error: Bad value

  on main.tf line 3, in locals:
   3:   a = "canary"
   4:
    ├────────────────
    │ var.b is "canary"

It is
wrong.

Error: Another
"#;

    const TERRAGRUNT: &str = r#"17:19:24.250 INFO   tofu: Initializing the backend...
17:19:24.256 ERROR  Error: Bad value
17:19:24.257 ERROR    on main.tf line 3, in locals:
17:19:24.257 ERROR     3: a = "canary"
17:19:24.257 ERROR  with local.b as "canary",
17:19:24.257 ERROR       local.c as "canary".
17:19:24.257 ERROR  It is wrong.
17:19:24.257 INFO   TIP: see the documentation
17:19:24.257 ERROR  error occurred:

* again
"#;

    #[test]
    fn no_form_of_diagnostic_shows_source_or_values() {
        let framed = |prefix: &str| {
            let inside = PLAIN.lines().map(|line| format!("{prefix}\x1b[31m│\x1b[0m {line}\n"));
            format!("{prefix}╷\n{}{prefix}╵\n", inside.collect::<String>())
        };
        for text in [
            PLAIN,
            TERRAGRUNT,
            &framed(""),
            &framed("17:19:24.256 ERROR  tofu: "),
            &framed("17:19:24.256 ERROR  [dev/app] tofu: "),
        ] {
            let expected = "Bad value: on main.tf line 3, in locals: It is wrong.";
            assert_eq!(reason(text).unwrap(), expected);
            let mut filter = Filter::default();
            let shown: String = text.lines().filter_map(|line| filter.pass(line)).collect();
            assert!(shown.contains("wrong.") && !shown.contains("canary"), "{shown}");
        }
    }

    #[test]
    fn without_a_diagnostic_the_last_line_is_the_reason() {
        assert_eq!(reason("starting\nno version is set\n\n").unwrap(), "no version is set");
        assert_eq!(reason("\n"), None);
    }
}
