//! A plan repeats itself, and what it repeats is parsed once and shared: attributes from one side or
//! instance to the next, and whole objects in its drift.

use super::parser::{Parser, WrittenKeys};
use super::{Error, Raw};
use crate::value::document::Depth;
use crate::value::{Map, Value};

/// Room for the attributes of most resources.
const MEMBERS: usize = 64;

/// Parses objects one after another.
#[derive(Default)]
pub struct Series<'a> {
    parser: Parser<'a>,
    /// The last two objects with their texts, the newer first. Drift often has a change's two sides.
    recent: [(&'a str, Value); 2],
    /// One for each value of the newer object, or none.
    members: Vec<Member<'a>>,
}

/// As it is written.
#[derive(Clone, Copy)]
struct Member<'a> {
    key: &'a str,
    key_and_value: &'a str,
}

impl<'a> Series<'a> {
    pub fn parse(&mut self, raw: Raw<'a>) -> Result<Value, Error> {
        if !raw.text().starts_with('{') {
            return raw.parse();
        }
        let is_same = |text: &str| std::ptr::eq(text, raw.text()) || text == raw.text();
        if let Some((_, object)) = self.recent.iter().find(|(text, _)| is_same(text)) {
            return Ok(object.clone());
        }
        let object = Value::from(self.parse_object(raw.text())?);
        self.recent.swap(0, 1);
        self.recent[0] = (raw.text(), object.clone());
        Ok(object)
    }

    fn parse_object(&mut self, text: &'a str) -> Result<Map, Error> {
        let earlier_members = std::mem::take(&mut self.members);
        let earlier_values = self.recent[0].1.as_map().map_or(&[][..], Map::as_values);
        let mut members = Vec::with_capacity(earlier_members.len().max(MEMBERS));
        let mut next = 0;
        // The value that was parsed last and its text, since `tags_all` repeats `tags`.
        let mut above: Option<(&str, Value)> = None;

        self.parser.restart(text);
        let (keys, values) = self.parser.members(Depth::default(), |parser, depth| {
            parser.scanner.peek()?;
            if let Some(&member) = earlier_members.get(next)
                && parser.scanner.skip_if_next(member.key_and_value)
            {
                members.push(member);
                next += 1;
                return Ok((member.key, earlier_values[next - 1].clone()));
            }
            let start = parser.scanner.position();
            let key = parser.scanner.key()?.written();
            next += earlier_members[next..].iter().take_while(|member| member.key <= key).count();

            let value_start = parser.scanner.position();
            let value = match above.take() {
                Some((text, value)) if parser.scanner.skip_if_next(text) => value,
                _ => parser.value(depth)?,
            };
            if value.is_container() {
                above = Some((parser.scanner.read_since(value_start), value.clone()));
            }
            members.push(Member { key, key_and_value: parser.scanner.read_since(start) });
            Ok((key, value))
        })?;
        // Engines sort the keys. Where a file does not, its members and the map's do not line up.
        if matches!(keys, WrittenKeys::Sorted(_)) {
            self.members = members;
        }
        Ok(keys.with(values))
    }
}
