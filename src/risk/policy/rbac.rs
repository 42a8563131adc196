//! The rules of a Kubernetes role, as blocks or in a manifest.

use super::statement::{Budget, Field, Request, Statement, Terms, Test, anything};
use crate::names::Phrase;
use crate::risk::context::RiskContext;
use crate::risk::transition::Transition;
use crate::risk::{Risk, RiskKind, wording};
use crate::value::Value;

const ALLOWS_MORE: &str = "The new rules allow this, and the old ones did not.";
const WILDCARD: &str = "It allows every verb, or a verb on every resource.";

pub fn are_rules(value: &Value) -> bool {
    value.as_list().is_some_and(|rules| rules.iter().any(|rule| rule.get("verbs").is_some()))
}

/// A text plan hides the verbs of a rule whose resources change.
pub fn is_hidden_in(resource: &RiskContext, transition: &Transition) -> bool {
    transition.path.name() == "rule"
        && transition.is_list()
        && resource.noun.ends_in("role")
        && transition.after.is_partial()
}

pub fn compare(old: &Value, new: &Value) -> Option<Vec<Risk>> {
    let (old, mut budget) = (statements(old), Budget::default());
    let old: Vec<_> = old.iter().collect();
    let mut risks = Vec::new();
    for statement in statements(new) {
        risks.extend(risk(&statement, &statement.beyond(&old, &mut budget)?, ALLOWS_MORE));
    }
    Some(risks)
}

pub fn of_new(rules: &Value) -> Vec<Risk> {
    let wildcard = |statement: Statement| {
        let is_wild = |field| statement.only(&field).contains(&anything());
        let requests = statement.beyond(&[], &mut Budget::default())?;
        risk(&statement, &requests, WILDCARD)
            .filter(|_| is_wild(Field::Action) || is_wild(Field::Resource))
    };
    statements(rules).into_iter().filter_map(wildcard).collect()
}

/// `delete on pods`, without what a text plan hides.
fn risk(statement: &Statement, requests: &[Request], why: &'static str) -> Option<Risk> {
    let first = requests.first()?;
    let verbs = if statement.0.contains_key(&Field::Action) {
        wording::list(requests.iter().map(|request| &request[&Field::Action]))
    } else {
        "its verbs".into()
    };
    let resource =
        first.get(&Field::Resource).filter(|_| statement.0.contains_key(&Field::Resource));
    let on = resource.map(|resource| format!(" on {}", wording::spell(resource)));
    Some(Risk::new(RiskKind::Grants, verbs + &on.unwrap_or_default(), why))
}

fn statements(rules: &Value) -> Vec<Statement> {
    rules.children().filter(|rule| rule.as_map().is_some()).map(statement).collect()
}

fn statement(rule: &Value) -> Statement {
    let mut statement = Statement::of_block(rule);
    let entries = rule.as_map().into_iter().flat_map(|map| map.iter());
    for (key, list) in entries.filter(|(_, list)| !list.is_empty()) {
        let name = Phrase::of(key);
        let field = match name {
            _ if name.is("verbs") => Field::Action,
            _ if name.is("resources") || name.has("non resource") => Field::Resource,
            _ => Field::Other(key.clone(), Test::Like),
        };
        // The core group is written as an empty string, which a provider may read back as null.
        let pattern = |field: &Value| if field.is_null() { "".into() } else { field.clone() };
        let patterns = list.as_list().unwrap_or(std::slice::from_ref(list));
        statement.0.insert(field, Terms::Only(patterns.iter().map(pattern).collect()));
    }
    statement
}
