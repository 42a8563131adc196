//! IAM-style documents. Several clouds use the grammar, and some write its keys in lower case.

use super::statement::{Budget, Field, Request, Statement, Terms, Test, anything};
use crate::grammar::policy::{self, STATEMENT};
use crate::names::Phrase;
use crate::risk::firewall::Reach;
use crate::risk::{Risk, RiskKind, wording};
use crate::value::Value;

const ALLOWS_MORE: &str = "The new policy allows this, and the old one did not.";
const CONDITION_GOES: &str =
    "The old policy allowed this only under a condition that is now wider, or gone.";
const DENY_GOES: &str = "The old policy denied this, and the new one does not.";
const ANYONE: &str =
    "The principal is anyone, and no condition names where a request must come from.";
const ANY_TOKEN: &str =
    "No condition names the token's subject, so whoever has one from this issuer may use it.";
const WILDCARD: &str = "It allows every action, or every action of a service.";

/// Stands for a request that lacks a condition's key.
const ABSENT: &str = "(absent)";

pub fn is_policy(value: &Value) -> bool {
    let is_statement = |block: &Value| {
        block.is_partial() || ["Effect", "Action"].iter().any(|key| get(block, key).is_some())
    };
    let is_written = matches!(value, Value::Document(_)) || value.get(STATEMENT).is_some();
    is_written && get(value, STATEMENT).is_some_and(|all| members(all).iter().all(is_statement))
}

pub fn compare(old: &Value, new: &Value) -> Option<Vec<Risk>> {
    let (old, new, mut budget) = (Policy::of(old), Policy::of(new), Budget::default());
    let mut risks = Vec::new();
    let not_new: Vec<_> = old.allows.iter().chain(&new.denies).collect();
    for statement in &new.allows {
        let requests = statement.beyond(&not_new, &mut budget)?;
        risks.extend((!requests.is_empty()).then(|| widened(statement, &requests, &old)));
    }
    let still_denied: Vec<_> = new.denies.iter().collect();
    for statement in &old.denies {
        let mut requests = statement.beyond(&still_denied, &mut budget)?;
        // A deny may go together with the allow that it cut a hole in.
        requests.retain(|request| new.would_allow(request) || !old.would_allow(request));
        let what = || format!("{}, no longer denied", describe(statement, &requests));
        risks
            .extend((!requests.is_empty()).then(|| Risk::new(RiskKind::Grants, what(), DENY_GOES)));
    }
    Some(risks)
}

pub fn of_new(policy: &Value) -> Vec<Risk> {
    let risk = |statement: &Statement| {
        let mut requests = statement.beyond(&[], &mut Budget::default())?;
        if is_open_to_anyone(statement) {
            return Some(Risk::new(RiskKind::Exposes, describe_open(&requests), ANYONE));
        }
        if trusts_any_token(statement) {
            return Some(Risk::new(RiskKind::Grants, describe(statement, &requests), ANY_TOKEN));
        }
        let is_wildcard = |action: &str| action == "*" || action.ends_with(":*");
        requests.retain(|request| request[&Field::Action].as_str().is_some_and(is_wildcard));
        // A resource's own policy usually gives all of its actions to its owner.
        let is_of_identity = !statement.0.contains_key(&Field::Principal);
        (is_of_identity && !requests.is_empty())
            .then(|| Risk::new(RiskKind::Grants, describe(statement, &requests), WILDCARD))
    };
    Policy::of(policy).allows.iter().filter_map(risk).collect()
}

fn widened(statement: &Statement, requests: &[Request], old: &Policy) -> Risk {
    let is_for_anyone = requests[0].get(&Field::Principal) == Some(&anything());
    if is_for_anyone && is_open_to_anyone(statement) {
        return Risk::new(RiskKind::Exposes, describe_open(requests), ANYONE);
    }
    let failed_condition = |earlier: &Statement| match earlier.misfits(&requests[0]).next()? {
        Field::Other(key, _) if !key.is_empty() => Some(key.clone()),
        _ => None,
    };
    let condition = old.allows.iter().find_map(failed_condition);
    let Some(key) = condition else {
        return Risk::new(RiskKind::Grants, describe(statement, requests), ALLOWS_MORE);
    };
    let is_kept =
        statement.0.keys().any(|field| matches!(field, Field::Other(it, _) if *it == key));
    let actions = wording::list(requests.iter().map(|request| &request[&Field::Action]));
    let what = format!("{actions} {} {key}", if is_kept { "for more of" } else { "without" });
    Risk::new(RiskKind::Grants, what, CONDITION_GOES)
}

/// `s3:* on *`, `sts:AssumeRole to arn:...`.
fn describe(statement: &Statement, requests: &[Request]) -> String {
    let actions = match statement.0.get(&Field::Action) {
        Some(Terms::Except(left_out)) => format!("all but {}", wording::list(left_out)),
        _ => wording::list(requests.iter().map(|request| &request[&Field::Action])),
    };
    let part = |field, word| {
        let value = requests.first()?.get(&field)?;
        Some(format!(" {word} {}", wording::spell(value)))
    };
    let object = part(Field::Principal, "to")
        .filter(|words| words != " to *")
        .or_else(|| part(Field::Resource, "on"));
    actions + &object.unwrap_or_default()
}

fn describe_open(requests: &[Request]) -> String {
    format!("{} to anyone", wording::list(requests.iter().map(|request| &request[&Field::Action])))
}

fn is_open_to_anyone(statement: &Statement) -> bool {
    let is_anyone = match statement.0.get(&Field::Principal) {
        Some(Terms::Only(principals)) => principals.contains(&anything()),
        Some(Terms::Except(_)) => true,
        None => false,
    };
    let sources =
        ["source", "principal", "caller", "userid", "account", "viaservice", "accesspoint"];
    is_anyone
        && !narrows(statement, |key| {
            key.is_empty() || sources.iter().any(|source| key.contains(source))
        })
}

fn trusts_any_token(statement: &Statement) -> bool {
    let is_issuer =
        |principal: &Value| principal.as_str().is_some_and(|arn| arn.contains(":oidc-provider/"));
    statement.only(&Field::Principal).iter().any(is_issuer)
        && !narrows(statement, |key| !key.ends_with(":aud"))
}

/// Whether a condition on such a key lets in only the values that it lists.
fn narrows(statement: &Statement, is_key: impl Fn(&str) -> bool) -> bool {
    statement.0.iter().any(|condition| match condition {
        (Field::Other(key, _), Terms::Only(values)) => is_key(key) && !values.contains(&anything()),
        _ => false,
    })
}

#[derive(Default)]
struct Policy {
    allows: Vec<Statement>,
    denies: Vec<Statement>,
}

impl Policy {
    /// Where a text plan hides a statement's effect, it is taken to allow.
    fn of(document: &Value) -> Self {
        let mut policy = Self::default();
        let blocks = get(document, STATEMENT).map(members).unwrap_or_default();
        for block in blocks.iter().filter(|block| !matches!(block, Value::Elided(_))) {
            let effect = get(block, "Effect").and_then(Value::as_str);
            if effect.is_some_and(|effect| effect.eq_ignore_ascii_case("deny")) {
                policy.denies.push(statement(block))
            } else {
                policy.allows.push(statement(block))
            }
        }
        policy
    }

    /// Whatever it denies.
    fn would_allow(&self, request: &Request) -> bool {
        self.allows.iter().any(|statement| statement.matches(request))
    }
}

fn get<'a>(block: &'a Value, key: &str) -> Option<&'a Value> {
    let mut entries = block.opened().as_map()?.iter();
    entries.find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

fn members(set: &Value) -> &[Value] {
    set.as_list().unwrap_or(std::slice::from_ref(set))
}

fn statement(block: &Value) -> Statement {
    let mut statement = Statement::of_block(block);
    for (field, key) in
        [(Field::Action, "Action"), (Field::Resource, "Resource"), (Field::Principal, "Principal")]
    {
        let patterns = |set: &Value| match field {
            Field::Principal => principals(set),
            _ => members(set).to_vec(),
        };
        let only = get(block, key).map(patterns).map(Terms::Only);
        let except = || get(block, &format!("Not{key}")).map(patterns).map(Terms::Except);
        statement.0.extend(only.or_else(except).map(|terms| (field.clone(), terms)));
    }
    let tests =
        get(block, "Condition").and_then(Value::as_map).into_iter().flat_map(|map| map.iter());
    for (operator, keys) in tests {
        let keys = keys.as_map().into_iter().flat_map(|map| map.iter());
        statement.0.extend(keys.map(|(key, values)| condition(operator, key, values)));
    }
    statement
}

/// An account stands for all of its users and roles.
fn principals(set: &Value) -> Vec<Value> {
    let widen = |principal: &Value| match principal.as_str().and_then(policy::account_of) {
        Some(account) => format!("arn:aws:iam::{account}:*").as_str().into(),
        None => principal.clone(),
    };
    match set.as_map() {
        Some(by_type) => by_type.values().flat_map(members).map(widen).collect(),
        None => members(set).iter().map(widen).collect(),
    }
}

fn condition(operator: &str, key: &str, values: &Value) -> (Field, Terms) {
    let operator = Phrase::of(operator);
    let test = match operator {
        _ if operator.has("ip") => Test::InRange,
        _ if operator.has("less") => Test::AtMost,
        _ if operator.has("greater") => Test::AtLeast,
        _ => Test::Like,
    };
    let pattern = |value: &Value| match value.as_scalar() {
        Some(text) if test == Test::InRange && Reach::of(text) == Some(Reach::World) => anything(),
        Some(text) => text.into(),
        None => value.clone(),
    };
    let mut patterns: Vec<Value> = members(values).iter().map(pattern).collect();
    let key = key.to_ascii_lowercase();
    let key = if operator.is("null") { format!("{key} being set") } else { key };
    let terms = if operator.has("not") {
        Terms::Except(patterns)
    } else {
        patterns.extend(operator.has("if exists, all values").then(|| ABSENT.into()));
        Terms::Only(patterns)
    };
    (Field::Other(key.into(), test), terms)
}
