//! YAML to [`Value`], for the subset on which all YAML readers agree.
//!
//! Anchors, aliases, tags and repeated keys leave the text a string. That also means that an
//! alias can never expand.

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::document::{self, Depth};
use super::{Format, KeyForm, Map, Text, Value};

pub fn parse(text: &str, depth: Depth) -> Option<(Format, Value)> {
    if text.starts_with("#!") || !text.contains(':') {
        return None;
    }
    let open_end = (!text.trim_end_matches(' ').ends_with('\n')).then(|| text.chars().count());
    let mut reader = YamlReader { parser: Parser::new_from_str(text), open_end, end: 0 };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd => {}
            Event::StreamEnd => break,
            // Nearly any text parses as one scalar.
            start => documents.push(reader.node(start, depth).filter(Value::is_container)?),
        }
    }
    match documents.len() {
        0 | 1 => Some((Format::Yaml, documents.pop()?)),
        _ => Some((Format::YamlStream, documents.into_iter().collect())),
    }
}

/// Whatever may be a comment. A `#` inside a string is included, which errs towards "real".
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let mut starts = line.match_indices('#').map(|(at, _)| at);
        let at = starts.find(|&at| at == 0 || line[..at].ends_with([' ', '\t']))?;
        Some(line[at..].trim_end())
    })
}

/// The first word of what each comment is about: its own line, or else the next. Above all data
/// it is about the file, and that is where `#cloud-config` counts.
pub fn comment_places(text: &str) -> Vec<&str> {
    let (mut places, mut waiting, mut has_data) = (Vec::new(), 0, false);
    for line in text.lines() {
        let has_comment = comments(line).next().is_some();
        let data = line.split('#').next().unwrap_or_default();
        match data.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()) {
            Some(word) => {
                places.extend(std::iter::repeat_n(word, waiting + usize::from(has_comment)));
                (waiting, has_data) = (0, true);
            }
            None if has_data => waiting += usize::from(has_comment),
            None => places.extend(has_comment.then_some("#")),
        }
    }
    places
}

struct YamlReader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// The position of the text's end, if its last line has no line break.
    open_end: Option<usize>,
    /// Where the last event ended.
    end: usize,
}

impl<'a> YamlReader<'a> {
    fn next(&mut self) -> Option<Event<'a>> {
        let (event, span) = self.parser.next()?.ok()?;
        self.end = span.end.index();
        Some(event)
    }

    fn node(&mut self, start: Event<'a>, depth: Depth) -> Option<Value> {
        match start {
            Event::Scalar(text, ScalarStyle::Plain, 0, None) => Some(plain(&text, depth)),
            // The parser supplies the missing line break, and the engines' readers do not.
            Event::Scalar(text, ScalarStyle::Literal | ScalarStyle::Folded, 0, None)
                if self.open_end.is_some_and(|end| self.end >= end) =>
            {
                Some(document::open(text.strip_suffix('\n').unwrap_or(&text), depth))
            }
            Event::Scalar(text, _, 0, None) => Some(document::open(&text, depth)),
            Event::SequenceStart(0, None) => self.sequence(depth.deeper()?),
            Event::MappingStart(0, None) => self.mapping(depth.deeper()?),
            _ => None,
        }
    }

    fn sequence(&mut self, depth: Depth) -> Option<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Some(Value::List(items.into())),
                start => items.push(self.node(start, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: Depth) -> Option<Value> {
        let (mut entries, mut bare) = (Vec::new(), Vec::new());
        loop {
            let (key, style) = match self.next()? {
                Event::MappingEnd => break,
                Event::Scalar(key, style, 0, None) if key != "<<" => (Text::new(key), style),
                _ => return None,
            };
            let is_typed = key == "~" || may_be_typed(&key) && !is_text_to_every_reader(&key);
            if style == ScalarStyle::Plain && is_typed {
                bare.push(key.clone());
            }
            let start = self.next()?;
            entries.push((key, self.node(start, depth)?));
        }
        bare.sort();
        let form = KeyForm { bare, ..KeyForm::of(entries.iter().map(|(key, value)| (key, value))) };
        Some(Map::from_distinct(entries)?.with_key_form(form).into())
    }
}

fn plain(text: &str, depth: Depth) -> Value {
    match text {
        "" | "~" | "null" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        _ if may_be_typed(text) => Value::Number(text.into()),
        _ => document::open(text, depth),
    }
}

/// `30d` and `5f3a` start as numbers do, but no YAML reader takes them for one.
pub fn is_text_to_every_reader(bare: &str) -> bool {
    bare.starts_with(|c: char| c.is_ascii_digit())
        && !bare.contains(['x', 'X'])
        && bare.contains(['a', 'c', 'd', 'f', 'A', 'C', 'D', 'F'])
}

/// Whether this plain scalar looks like a boolean, a number or a date of YAML 1.1 or 1.2. Stored
/// digests spell such a value without quotes, so this must not narrow.
fn may_be_typed(text: &str) -> bool {
    const WORDS: [&str; 11] =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan"];
    let unsigned = text.trim_start_matches(['+', '-']);
    let numeric = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && unsigned.matches('.').count() <= 1
        && unsigned.chars().all(|c| c.is_ascii_hexdigit() || "xXoO._:+-tTZ ".contains(c));
    numeric || WORDS.iter().any(|word| unsigned.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(text: &str) -> Value {
        parse(text, Depth::default()).unwrap().1
    }

    #[test]
    fn quoting_matters_only_where_it_changes_the_type() {
        assert_eq!(tree("a: web\nb: 10.0.0.1\n"), tree("\"b\": '10.0.0.1'\n\"a\": \"web\"\n"));
        assert_ne!(tree("a: yes\n"), tree("a: \"yes\"\n"));
        assert_ne!(tree("a: 0644\n"), tree("a: 644\n"));
    }

    #[test]
    fn a_block_that_ends_the_text_has_only_the_line_break_that_is_there() {
        assert_eq!(tree("é: |\n  x\nb: |\n  x"), tree("é: \"x\\n\"\nb: x\n"));
        assert_eq!(tree("é: |\n  x\nb: x"), tree("b: x\né: |\n  x\n"));
    }

    #[test]
    fn a_comment_belongs_to_the_file_its_line_or_the_next() {
        assert_eq!(comment_places("# top\na: 1 # own\n# next\n\n  b: 2\n# end\n"), ["#", "a", "b"]);
    }

    #[test]
    fn finds_comments_but_not_fragments() {
        let found: Vec<_> = comments("#cloud-config\nurl: a#b # why\n").collect();
        assert_eq!(found, ["#cloud-config", "# why"]);
    }
}
