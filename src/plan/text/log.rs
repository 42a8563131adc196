//! Takes off what terminals, CI systems and wrappers add to the engine's lines.
//!
//! A prefix counts only at the very start of a line, where a heredoc's text never stands.

use std::borrow::Cow;

/// A log that was copied from a browser, or written as JSON, shows its escapes, or drops them.
pub fn has_lost_escapes(text: &str) -> bool {
    !text.contains('\x1b') && text.contains("[0m")
}

pub fn restore_escapes(line: &str) -> String {
    let mut pieces = line.split('[');
    let mut restored = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let code = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        if code.len() < piece.len() && code.starts_with('m') {
            let shown = ["^[", "␛", "←", "\u{fffd}", "\\u001b", "\\x1b", "\\033", "#033"];
            let kept = shown.iter().find_map(|escape| restored.strip_suffix(escape));
            restored.truncate(kept.map_or(restored.len(), str::len));
            restored.push('\x1b');
        }
        restored.extend(["[", piece]);
    }
    restored
}

pub fn without_colour(line: &str) -> Cow<'_, str> {
    if !line.contains('\x1b') {
        return line.into();
    }
    // Jenkins keeps its annotations in the log, as concealed text.
    let mut pieces = line.split("\x1b[8mha:");
    let first = pieces.next();
    let shown = pieces.map(|piece| piece.split_once("\x1b[0m").map_or("", |(_, rest)| rest));
    let plain = first.into_iter().chain(shown).flat_map(anstream::adapter::strip_str);
    plain.collect::<String>().into()
}

/// One line of a log, taken apart.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LogLine<'a> {
    pub unit: Option<&'a str>,
    pub text: &'a str,
    /// Terragrunt itself reports a failure.
    pub is_error: bool,
    /// GitLab logs the rest of a line that came in two writes.
    pub is_continuation: bool,
    /// A command or a debug line of GitHub Actions, whose line breaks are escaped.
    pub is_echo: bool,
}

impl<'a> LogLine<'a> {
    pub fn of(line: &'a str) -> Self {
        let mut parsed = Self { text: line, ..Self::default() };
        if let Some(rest) = after_timestamp(line).or_else(|| after_job_and_step(line)) {
            parsed.text = rest;
            parsed.take_gitlab_stream();
        }
        parsed.take_workflow_command();
        parsed.take_markup();
        parsed.text = after_timestamp(parsed.text).unwrap_or(parsed.text);
        if parsed.take_logfmt().or_else(|| parsed.take_level()).is_none() {
            parsed.take_unit();
        }
        parsed
    }

    pub fn write(&self, into: &mut String) {
        if self.is_error {
            into.push_str("Error: ");
        }
        // Web pages indent with no-break spaces.
        let body = self.text.trim_start_matches([' ', '\u{a0}']);
        into.extend(self.text[..self.text.len() - body.len()].chars().map(|_| ' '));
        into.extend([body, "\n"]);
    }

    /// `01O `: the number of a stream, `O` or `E`, and `+` for a continuation.
    fn take_gitlab_stream(&mut self) {
        if let [a, b, b'O' | b'E', rest @ ..] = self.text.as_bytes()
            && a.is_ascii_hexdigit()
            && b.is_ascii_hexdigit()
            && matches!(rest.first(), None | Some(b' ' | b'+'))
        {
            self.is_continuation = rest.first() == Some(&b'+');
            self.text = self.text.get(4..).unwrap_or_default();
        }
    }

    /// `::set-output name=stdout::text`, with which the `setup-terraform` wrapper repeats a plan.
    fn take_workflow_command(&mut self) {
        let command = self.text.strip_prefix("::").and_then(|rest| rest.split_once("::"));
        let command =
            command.filter(|(name, _)| name.starts_with(|c: char| c.is_ascii_lowercase()));
        if let Some(text) = command.map(|(_, text)| text).or(self.text.strip_prefix("##[debug]")) {
            let output = ["stdout: ", "stderr: "].iter().find_map(|label| text.strip_prefix(label));
            (self.text, self.is_echo) = (output.unwrap_or(text), true);
        }
    }

    fn take_markup(&mut self) {
        while self.text.starts_with("section_")
            && let Some((_, rest)) = self.text.split_once('\r')
        {
            self.text = rest;
        }
        let tags = ["##[error]", "##[warning]", "##[group]", "> ", ">"];
        let untagged = tags.iter().find_map(|tag| self.text.strip_prefix(tag));
        self.text = untagged.unwrap_or(self.text);
        // A Markdown fence with no line of its own.
        if self.text.starts_with('`') && self.text.trim_end().contains(' ') {
            self.text = self.text.trim_end().trim_matches('`');
        }
    }

    /// `time=… level=stdout prefix=unit tf-path=tofu msg=text`
    fn take_logfmt(&mut self) -> Option<()> {
        let (fields, text) = self.text.strip_prefix("time=")?.split_once(" msg=")?;
        let field = |key| fields.split(' ').find_map(|field| field.strip_prefix(key));
        self.unit = field("prefix=").map(unit_name);
        self.is_error = field("level=") == Some("error") && field("tf-path=").is_none();
        self.text = text;
        Some(())
    }

    /// `STDOUT [unit] tofu: text`, with the level padded to one width.
    fn take_level(&mut self) -> Option<()> {
        let levels = ["STDOUT ", "STDERR ", "INFO   ", "WARN   ", "ERROR  ", "DEBUG  "];
        let level = levels.into_iter().find(|level| self.text.starts_with(level))?;
        self.text = &self.text[level.len()..];
        self.take_unit();
        let (word, rest) = self.text.split_once(' ').unwrap_or((self.text, ""));
        if word.ends_with(':') && (word.contains("terraform") || word.contains("tofu")) {
            self.text = rest;
        } else {
            self.is_error = level.starts_with("ERROR");
        }
        Some(())
    }

    fn take_unit(&mut self) {
        if let Some((name, rest)) =
            self.text.strip_prefix('[').and_then(|inside| inside.split_once(']'))
            && !name.is_empty()
            && !name.contains(['"', '[', '='])
            && let Some(rest) = after_space(rest)
        {
            (self.unit, self.text) = (Some(unit_name(name)), rest);
        }
    }
}

pub fn unit_name(path: &str) -> &str {
    path.trim_matches(['[', ']']).trim_start_matches("./")
}

/// A time of day, with or without a date before it and brackets around it.
fn after_timestamp(line: &str) -> Option<&str> {
    fn word(text: &str) -> (&str, &str) {
        let end = text.find(|c: char| !c.is_ascii_digit() && !"-/:.,+TZ".contains(c));
        text.split_at(end.unwrap_or(text.len()))
    }
    let text = line.strip_prefix('[').unwrap_or(line);
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (mut time, mut rest) = word(text);
    if !time.contains(':') {
        (time, rest) = word(rest.strip_prefix(' ')?);
    }
    if time.matches(':').count() < 2 {
        return None;
    }
    after_space(rest.strip_prefix(']').unwrap_or(rest))
}

/// `gh run view --log` starts each line with its job and step.
fn after_job_and_step(line: &str) -> Option<&str> {
    if !line.starts_with(char::is_alphanumeric) {
        return None;
    }
    let stamped = line.splitn(3, '\t').nth(2)?;
    after_timestamp(stamped.trim_start_matches('\u{feff}'))
}

/// The space after a prefix is often trimmed from an empty line.
fn after_space(text: &str) -> Option<&str> {
    text.strip_prefix(' ').or(text.is_empty().then_some(text))
}
