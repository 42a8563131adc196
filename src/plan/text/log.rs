//! Takes off what terminals, CI systems and wrappers add to the engine's lines.
//!
//! A prefix counts only at the very start of a line, where a heredoc's text never stands.

use std::borrow::Cow;

use foldhash::HashMap;

/// The lines of one Terragrunt unit, or those that name none.
pub struct Stream {
    pub unit: Option<String>,
    text: String,
}

impl Stream {
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Sorts the lines by unit, since units that run at once interleave.
pub fn streams(input: &str) -> Vec<Stream> {
    let mut streams = vec![Stream { unit: None, text: String::with_capacity(input.len()) }];
    let mut positions: HashMap<String, usize> = HashMap::default();
    let input = restore_escapes(input.trim_start_matches('\u{feff}'));
    let mut position = 0;
    for raw in input.lines() {
        let plain = without_colour(raw);
        let record = Record::of(plain.trim_end_matches('\r'));
        if record.is_continuation {
            streams[position].text.pop();
        } else {
            position = record.unit.map_or(0, |unit| {
                positions.get(unit).copied().unwrap_or_else(|| {
                    positions.insert(unit.into(), streams.len());
                    streams.push(Stream { unit: Some(unit.into()), text: String::new() });
                    streams.len() - 1
                })
            });
        }
        record.write(&mut streams[position].text);
    }
    streams
}

/// A log that was copied from a browser or a Windows console shows its escapes, or drops them.
fn restore_escapes(input: &str) -> Cow<'_, str> {
    if input.contains('\x1b') || !input.contains("[0m") {
        return input.into();
    }
    let mut pieces = input.split('[');
    let mut restored = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let code = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        if code.len() < piece.len() && code.starts_with('m') {
            let shown = ["^[", "␛", "←", "\u{fffd}"];
            let kept = shown.iter().find_map(|escape| restored.strip_suffix(escape));
            restored.truncate(kept.map_or(restored.len(), str::len));
            restored.push('\x1b');
        }
        restored.extend(["[", piece]);
    }
    restored.into()
}

fn without_colour(line: &str) -> Cow<'_, str> {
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
struct Record<'a> {
    unit: Option<&'a str>,
    text: &'a str,
    /// Terragrunt itself reports a failure.
    is_error: bool,
    /// GitLab logs the rest of a line that came in two writes.
    is_continuation: bool,
}

impl<'a> Record<'a> {
    fn of(line: &'a str) -> Self {
        let mut record = Self { text: line, ..Self::default() };
        if let Some(rest) = after_timestamp(line).or_else(|| after_job_and_step(line)) {
            record.text = rest;
            record.take_gitlab_stream();
        }
        record.take_markup();
        record.text = after_timestamp(record.text).unwrap_or(record.text);
        if record.take_logfmt().or_else(|| record.take_level()).is_none() {
            record.take_unit();
        }
        record
    }

    fn write(&self, into: &mut String) {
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

    fn take_markup(&mut self) {
        while self.text.starts_with("section_")
            && let Some((_, rest)) = self.text.split_once('\r')
        {
            self.text = rest;
        }
        let marks = ["##[error]", "##[warning]", "##[group]", "> ", ">"];
        let unmarked = marks.iter().find_map(|mark| self.text.strip_prefix(mark));
        self.text = unmarked.unwrap_or(self.text);
        // A Markdown fence with no line of its own.
        if self.text.starts_with('`') && self.text.trim_end().contains(' ') {
            self.text = self.text.trim_start_matches('`');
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
        if let Some((name, rest)) = self.text.strip_prefix('[').and_then(|it| it.split_once(']'))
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
    let rest = rest.strip_prefix(']').unwrap_or(rest);
    after_space(rest).filter(|_| time.matches(':').count() >= 2)
}

/// `gh run view --log` starts each line with its job and step.
fn after_job_and_step(line: &str) -> Option<&str> {
    let stamped = line.splitn(3, '\t').nth(2).filter(|_| line.starts_with(char::is_alphanumeric));
    after_timestamp(stamped?.trim_start_matches('\u{feff}'))
}

/// The space after a prefix is often trimmed from an empty line.
fn after_space(text: &str) -> Option<&str> {
    text.strip_prefix(' ').or(text.is_empty().then_some(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(log: &str) -> Vec<(Option<String>, String)> {
        let streams = streams(log).into_iter().filter(|stream| !stream.text.is_empty());
        streams.map(|stream| (stream.unit, stream.text)).collect()
    }

    #[test]
    fn prefixes_and_colours_go_and_indentation_stays() {
        for line in [
            "  \x1b[32m+\x1b[0m\x1b[0m a = 1\r\n",
            "  ^[[32m+^[[0m a = 1",
            "  [32m+[0m a = 1",
            "\u{a0}\u{a0}+ a = 1",
            "\u{feff}2026-01-02T03:04:05.1234567Z   + a = 1",
            "plan\tRun tofu plan\t2026-01-02T03:04:05.1234567Z   + a = 1",
            "2026-01-02T03:04:05.123456Z 01O   + a \n2026-01-02T03:04:05.123456Z 01O+= 1",
            "section_end:1767323045:step\r\x1b[0K  + a = 1",
            "[2026-01-02T03:04:05.123Z] \x1b[8mha:////4Kq=\x1b[0m  + a = 1",
            "2026-01-02 03:04:05   + a = 1",
            "03:04:05.123 STDOUT terraform:   + a = 1",
            ">   + a = 1",
        ] {
            assert_eq!(clean(line), [(None, "  + a = 1\n".into())], "{line:?}");
        }
    }

    #[test]
    fn interleaved_units_come_apart() {
        let log = "03:04:05.123 STDOUT [a] tofu: one\n[./b] two\n\
                   time=03:04:05 level=stdout prefix=a tf-path=tofu msg=  three\n";
        let unit = |name: &str, text: &str| (Some(name.to_owned()), text.to_owned());
        assert_eq!(clean(log), [unit("a", "one\n  three\n"), unit("b", "two\n")]);
    }

    #[test]
    fn indented_text_is_never_a_prefix() {
        let log = "    03:04:05 a\n    [b] c\n    d\rPlan:\n    e\tf\t03:04:05 g\n";
        assert_eq!(clean(log), [(None, log.into())]);
    }
}
