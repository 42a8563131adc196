//! Paths with wildcards, as rules write them: `rule[*].tags["team:*"]`, `**.etag`.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use wildmatch::WildMatch;

use super::{Step, Text, Value, hcl};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    source: String,
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    Name(Text),
    /// With wildcards.
    Key(WildMatch),
    Index(usize),
    AnyIndex,
    AnySteps,
}

impl Part {
    fn key(pattern: &str) -> Self {
        if pattern.contains(Pattern::WILDCARDS) {
            Self::Key(WildMatch::new(pattern))
        } else {
            Self::Name(pattern.into())
        }
    }

    fn accepts(&self, step: &Step) -> bool {
        match (self, step) {
            (Self::Name(name), Step::Key(key)) => name == key,
            (Self::Key(pattern), Step::Key(key)) => pattern.matches(key),
            (Self::Index(index), Step::Element(element)) => element.index() == *index,
            (Self::AnyIndex, Step::Element(_)) | (Self::AnySteps, _) => true,
            _ => false,
        }
    }
}

impl Pattern {
    /// In a key, these are always wildcards: there is no escape.
    pub const WILDCARDS: [char; 2] = ['*', '?'];

    pub fn matches(&self, steps: &[Step]) -> bool {
        if self.has_fixed_length() {
            return steps.len() == self.parts.len() && self.agrees_with(steps);
        }
        self.advance(steps).contains(&self.parts.len())
    }

    /// Whether `steps` lead to a match, are one, or lie below one.
    pub fn overlaps(&self, steps: &[Step]) -> bool {
        if self.has_fixed_length() {
            return self.agrees_with(steps);
        }
        !self.advance(steps).is_empty() || (1..steps.len()).any(|end| self.matches(&steps[..end]))
    }

    /// Whether it names at least one key, rather than matching whatever there is.
    pub fn names_a_key(&self) -> bool {
        let is_name =
            |key: &WildMatch| key.pattern_chars().iter().any(|c| !Self::WILDCARDS.contains(c));
        self.parts.iter().any(|part| match part {
            Part::Name(name) => !name.is_empty(),
            Part::Key(key) => is_name(key),
            Part::Index(_) | Part::AnyIndex | Part::AnySteps => false,
        })
    }

    /// The values that it matches below `root`.
    pub fn select<'a>(&self, root: &'a Value) -> Vec<&'a Value> {
        let mut found = Vec::new();
        let (mut start, mut steps) = (root, Vec::new());
        // Plain names lead straight to where the search begins.
        for part in &self.parts {
            let Part::Name(name) = part else { break };
            let Some(child) = start.get(name) else { return found };
            steps.push(Step::Key(name.clone()));
            start = child;
        }
        self.collect(start, &mut steps, &mut found);
        found
    }

    fn has_fixed_length(&self) -> bool {
        !self.parts.iter().any(|part| matches!(part, Part::AnySteps))
    }

    /// Whether each step fits its part, as far as both go.
    fn agrees_with(&self, steps: &[Step]) -> bool {
        self.parts.iter().zip(steps).all(|(part, step)| part.accepts(step))
    }

    fn collect<'a>(&self, value: &'a Value, steps: &mut Vec<Step>, found: &mut Vec<&'a Value>) {
        let states = self.advance(steps);
        if states.contains(&self.parts.len()) {
            found.push(value);
        } else if !states.is_empty() {
            let mut keys = value.opened().as_map().into_iter().flat_map(|map| map.keys());
            for (index, child) in value.children().enumerate() {
                steps.push(keys.next().map_or(Step::index(index), |key| Step::Key(key.clone())));
                self.collect(child, steps, found);
                steps.pop();
            }
        }
    }

    /// Each number of parts that `steps` can use up. Tracking them all avoids backtracking.
    fn advance(&self, steps: &[Step]) -> Vec<usize> {
        if let (Some(part), Some(step)) = (self.parts.first(), steps.first())
            && !part.accepts(step)
        {
            return Vec::new();
        }
        let enter = |states: &mut Vec<usize>, mut state: usize| {
            while !states.contains(&state) {
                states.push(state);
                state += usize::from(matches!(self.parts.get(state), Some(Part::AnySteps)));
            }
        };
        let mut states = Vec::new();
        enter(&mut states, 0);
        for step in steps {
            for state in std::mem::take(&mut states) {
                match self.parts.get(state) {
                    Some(Part::AnySteps) => enter(&mut states, state),
                    Some(part) if part.accepts(step) => enter(&mut states, state + 1),
                    _ => {}
                }
            }
        }
        states
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(source: &str) -> Result<Self, String> {
        let mut parts = Vec::new();
        let mut rest = source;
        while !rest.is_empty() || parts.is_empty() {
            let (part, tail) = next_part(rest, parts.is_empty()).ok_or_else(|| {
                format!("bad path `{source}`: write it as in rule[*].port or tags[\"a.b\"]")
            })?;
            parts.push(part);
            rest = tail;
        }
        Ok(Self { source: source.into(), parts })
    }
}

fn next_part(text: &str, is_first: bool) -> Option<(Part, &str)> {
    if let Some(inside) = text.strip_prefix('[') {
        if let Some((key, rest)) = hcl::unquote(inside) {
            return Some((Part::key(&key), rest.strip_prefix(']')?));
        }
        let (index, rest) = inside.split_once(']')?;
        let part = if index == "*" { Part::AnyIndex } else { Part::Index(index.parse().ok()?) };
        return Some((part, rest));
    }
    let text = if is_first { text } else { text.strip_prefix('.')? };
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_-*?".contains(c));
    match text.split_at(end.unwrap_or(text.len())) {
        ("", _) => None,
        ("**", rest) => Some((Part::AnySteps, rest)),
        (key, rest) => Some((Part::key(key), rest)),
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        source.parse()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.source)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(source: &str) -> Pattern {
        source.parse().unwrap()
    }

    #[test]
    fn matches_whole_paths() {
        let steps = [Step::Key("rule".into()), Step::index(2), Step::Key("a.b:c".into())];
        for source in [r#"rule[*]["a.b:*"]"#, "rule[2].*", r#"**["a.b:c"]"#, "rule.**"] {
            assert!(pattern(source).matches(&steps), "{source}");
        }
        for source in ["rule", "rule[*]", "rule[1].*", "rule.*.*", "**.c"] {
            assert!(!pattern(source).matches(&steps), "{source}");
        }
        assert!(pattern("rule").overlaps(&steps));
        assert!(pattern("rule[*].*.deeper").overlaps(&steps));
        assert!(!pattern("rules").overlaps(&steps));
    }

    #[test]
    fn refuses_what_is_not_a_path() {
        for source in ["", "a..b", "a[", "a[x]", "a[\"b]", ".a", "a b", "a[0]b"] {
            assert!(source.parse::<Pattern>().is_err(), "{source}");
        }
    }
}
