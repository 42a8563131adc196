//! Whether some statements cover all that another is about.
//!
//! A statement restricts some fields of a request to lists of patterns. Each pattern stands for a
//! value that fits it and nothing narrower, so few requests need to be tried.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use ipnet::IpNet;
use wildmatch::WildMatch;

use crate::grammar::amount;
use crate::value::{Text, Value};

/// Patterns left to try for one policy. It is a count, so that no result depends on the clock.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(2_000_000)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Action,
    Resource,
    Principal,
    /// A condition's key, or anything else that narrows a statement.
    Other(Text, Test),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    Like,
    InRange,
    AtMost,
    AtLeast,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terms {
    Only(Vec<Value>),
    Except(Vec<Value>),
}

/// A field that it lacks may have any value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statement(pub BTreeMap<Field, Terms>);

pub type Request = BTreeMap<Field, Value>;

pub fn anything() -> Value {
    "*".into()
}

impl Statement {
    /// What a text plan hides is the same on both sides, and may narrow it in any way.
    pub fn of_block(block: &Value) -> Self {
        let hidden = block.as_map().and_then(|map| map.elided()).cloned().map(Value::Elided);
        let field = Field::Other(Text::default(), Test::Like);
        Self(hidden.map(|rest| (field, Terms::Only(vec![rest]))).into_iter().collect())
    }

    pub fn only(&self, field: &Field) -> &[Value] {
        match self.0.get(field) {
            Some(Terms::Only(patterns)) => patterns,
            _ => &[],
        }
    }

    fn accepts(&self, field: &Field, value: &Value) -> bool {
        let is_covered =
            |patterns: &[Value]| patterns.iter().any(|pattern| covers(field, pattern, value));
        match self.0.get(field) {
            None => true,
            Some(Terms::Only(patterns)) => is_covered(patterns),
            Some(Terms::Except(patterns)) => !is_covered(patterns),
        }
    }

    /// The fields in which `request` does not fit.
    pub fn misfits<'a>(&'a self, request: &'a Request) -> impl Iterator<Item = &'a Field> {
        let value = |field| request.get(field).cloned().unwrap_or_else(anything);
        self.0.keys().filter(move |field| !self.accepts(field, &value(field)))
    }

    pub fn matches(&self, request: &Request) -> bool {
        self.misfits(request).next().is_none()
    }

    fn size(&self, field: &Field) -> usize {
        self.0.get(field).map_or(0, |(Terms::Only(all) | Terms::Except(all))| all.len()) + 1
    }

    /// For each of its actions, one request that it matches and none of `others` does, if there
    /// is one. `None` where the budget runs out.
    pub fn beyond(&self, others: &[&Self], budget: &mut Budget) -> Option<Vec<Request>> {
        if others.contains(&self) && !self.has_unknown() {
            return Some(Vec::new());
        }
        let mut fields: Vec<&Field> =
            others.iter().chain([&self]).flat_map(|statement| statement.0.keys()).collect();
        fields.sort();
        fields.dedup();
        fields.retain(|field| **field != Field::Action);
        let mut requests = Vec::new();
        for action in self.samples(&Field::Action, others) {
            let mut request = Request::new();
            let rivals = accepting(others, &Field::Action, &action, budget)?;
            if self.escapes(&fields, &rivals, &mut request, budget)? {
                request.insert(Field::Action, action);
                requests.push(request);
            }
        }
        Some(requests)
    }

    fn has_unknown(&self) -> bool {
        self.0
            .values()
            .any(|(Terms::Only(all) | Terms::Except(all))| all.iter().any(Value::is_unknown))
    }

    /// Fills in `fields` of the request so that none of `rivals` matches it, if that can be done.
    fn escapes(
        &self,
        fields: &[&Field],
        rivals: &[&Self],
        request: &mut Request,
        budget: &mut Budget,
    ) -> Option<bool> {
        let Some((field, rest)) = fields.split_first() else { return Some(rivals.is_empty()) };
        let mut tried: Vec<Vec<&Self>> = Vec::new();
        for value in self.samples(field, rivals) {
            let left = accepting(rivals, field, &value, budget)?;
            let is_same = |earlier: &Vec<&Self>| {
                earlier.len() == left.len()
                    && earlier.iter().zip(&left).all(|(a, b)| std::ptr::eq(*a, *b))
            };
            if tried.iter().any(is_same) {
                continue;
            }
            if self.escapes(rest, &left, request, budget)? {
                request.insert((*field).clone(), value);
                return Some(true);
            }
            tried.push(left);
        }
        Some(false)
    }

    /// Its own patterns, and those of them that a rival leaves out.
    fn samples(&self, field: &Field, rivals: &[&Self]) -> Vec<Value> {
        let mut samples = match self.0.get(field) {
            Some(Terms::Only(patterns)) => patterns.clone(),
            _ => vec![anything()],
        };
        for rival in rivals {
            if let Some(Terms::Except(left_out)) = rival.0.get(field) {
                samples
                    .extend(left_out.iter().filter(|sample| self.accepts(field, sample)).cloned());
            }
        }
        samples
    }
}

fn accepting<'a>(
    statements: &[&'a Statement],
    field: &Field,
    value: &Value,
    budget: &mut Budget,
) -> Option<Vec<&'a Statement>> {
    budget.0 =
        budget.0.checked_sub(statements.iter().map(|statement| statement.size(field)).sum())?;
    Some(statements.iter().copied().filter(|statement| statement.accepts(field, value)).collect())
}

/// Whether `pattern` matches all that `value` does.
fn covers(field: &Field, pattern: &Value, value: &Value) -> bool {
    let (Some(pattern), Some(value)) = (pattern.as_scalar(), value.as_scalar()) else {
        return *pattern == anything() || pattern == value && !value.is_unknown();
    };
    let order = || amount::compare(value, pattern);
    match field {
        _ if pattern == value || pattern == "*" => true,
        Field::Other(_, Test::InRange) => {
            range(pattern).zip(range(value)).is_some_and(|(a, b)| a.contains(&b))
        }
        Field::Other(_, Test::AtMost) => order().is_some_and(Ordering::is_le),
        Field::Other(_, Test::AtLeast) => order().is_some_and(Ordering::is_ge),
        _ if !pattern.contains(['*', '?']) => {
            *field == Field::Action && pattern.eq_ignore_ascii_case(value)
        }
        Field::Action => WildMatch::new_case_insensitive(pattern).matches(value),
        _ => WildMatch::new(pattern).matches(value),
    }
}

fn range(text: &str) -> Option<IpNet> {
    text.parse().ok().or_else(|| text.parse::<std::net::IpAddr>().ok().map(IpNet::from))
}
