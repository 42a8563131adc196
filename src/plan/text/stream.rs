//! Sorts a log's lines by unit, since units that run at once interleave.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use percent_encoding::percent_decode_str;

use super::log::{self, LogLine};
use super::prefix::Prefixes;

/// The lines of one Terragrunt unit or one job, those that name none, or those that a CI echoes.
#[derive(Default)]
pub struct Stream {
    pub unit: Option<String>,
    pub is_echo: bool,
    pub(super) has_failure: bool,
    text: String,
    /// Where each line starts here, and its number in the input.
    starts: Vec<(usize, usize)>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct StreamKey {
    unit: Option<String>,
    is_echo: bool,
    /// Which of the inferred prefixes its lines have.
    job: Option<usize>,
}

impl Stream {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Blanks what has been read, and leaves every other byte in its place.
    pub fn erase(&mut self, spans: &[Range<usize>]) {
        for span in spans {
            self.text.replace_range(span.clone(), &" ".repeat(span.len()));
        }
    }

    /// The line of the input that `part`, a slice of [`Stream::text`], starts on.
    pub fn line_of(&self, part: &str) -> usize {
        let at = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let lines = self.starts.partition_point(|(start, _)| *start <= at);
        self.starts[..lines].last().map_or(1, |(_, number)| *number)
    }

    fn push(&mut self, parsed: &LogLine, number: usize) {
        if parsed.is_continuation {
            self.text.pop();
        }
        self.starts.push((self.text.len(), number));
        self.has_failure |= parsed.is_error;
        if parsed.is_echo {
            let unescaped = percent_decode_str(parsed.text).decode_utf8_lossy();
            self.text.extend([&unescaped, "\n"]);
        } else {
            parsed.write(&mut self.text);
        }
    }
}

pub fn line_breaks(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// The parts of `text` outside `spans`, which are in order.
pub fn between(text: &str, spans: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> + Clone {
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
    let ends = spans.iter().map(|span| span.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| start..end)
}

/// Leaves out the spans that have been `read`.
pub fn streams(input: &str, read: &[Range<usize>], prefixes: &Prefixes) -> Vec<Stream> {
    let parts = between(input, read);
    let has_lost_escapes = parts.clone().any(|part| log::has_lost_escapes(&input[part]));
    let mut streams = vec![Stream::default()];
    let mut positions: HashMap<StreamKey, usize> = HashMap::from_iter([(StreamKey::default(), 0)]);
    let mut last_job = None;
    let (mut position, mut number, mut counted) = (0, 1, 0);
    for part in parts.filter(|part| !input[part.clone()].trim_start().is_empty()) {
        number += line_breaks(&input[counted..part.start]);
        counted = part.end;
        for raw in input[part].split_inclusive('\n') {
            let line = raw.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
            let line =
                if has_lost_escapes { log::restore_escapes(line).into() } else { Cow::from(line) };
            let plain = log::without_colour(&line);
            let parsed = LogLine::of(plain.trim_end_matches('\r'));
            let (job, text) = prefixes.strip(parsed.text, last_job).unzip();
            let parsed = LogLine { text: text.as_deref().unwrap_or(parsed.text), ..parsed };
            if !parsed.text.is_empty() {
                last_job = job;
            }
            if !parsed.is_continuation {
                let unit = parsed.unit.or_else(|| prefixes.name(job?)).map(String::from);
                let key = StreamKey { unit, is_echo: parsed.is_echo, job };
                position = *positions.entry(key).or_insert_with_key(|key| {
                    let StreamKey { unit, is_echo, .. } = key.clone();
                    streams.push(Stream { unit, is_echo, ..Stream::default() });
                    streams.len() - 1
                });
            }
            streams[position].push(&parsed, number);
            number += usize::from(raw.ends_with('\n'));
        }
    }
    streams
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(log: &str) -> Vec<(Option<String>, String)> {
        let streams = streams(log, &[], &Prefixes::default())
            .into_iter()
            .filter(|stream| !stream.text.is_empty());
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
