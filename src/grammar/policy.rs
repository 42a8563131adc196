//! The IAM policy grammar: the forms that it documents as equal, and nothing else.
//!
//! Every key is kept, known or not, so `Action` never equals `NotAction`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::address;
use crate::value::{Map, Text, Value};

pub const STATEMENT: &str = "Statement";

/// Whether the value at `keys` below `Statement` is a set, which may be written as one element.
pub fn is_set(keys: &[&str]) -> bool {
    matches!(
        keys,
        [] | ["Action" | "NotAction" | "Resource" | "NotResource"]
            | ["Principal" | "NotPrincipal", _]
            | ["Condition", _, _]
    )
}

/// One spelling for all the equal forms of the value at `keys` below `Statement`.
pub fn canonical(value: &Value, keys: &[&str]) -> Value {
    if !is_set(keys) {
        return element(value, keys);
    }
    let mut members: Vec<Value> =
        as_members(value).iter().map(|member| element(member, keys)).collect();
    members.sort_by_cached_key(|member| FixedState::default().hash_one(member));
    members.dedup();
    Value::List(members.into())
}

/// The members of a set, which is either a list or its only member.
fn as_members(set: &Value) -> &[Value] {
    set.as_list().unwrap_or(std::slice::from_ref(set))
}

/// Like [`canonical`], for one member of a set.
pub fn element(value: &Value, keys: &[&str]) -> Value {
    match (value, keys) {
        (Value::Map(map), _) => {
            let written = map.iter().filter(|(key, value)| !is_blank(keys, key, value));
            let member = |(key, value): (&Text, _)| {
                (key.clone(), canonical(value, &[keys, &[key.as_str()]].concat()))
            };
            written.map(member).collect::<Map>().with_elided(map.elided().cloned()).into()
        }
        (Value::String(action), ["Action" | "NotAction"]) => {
            action.to_ascii_lowercase().as_str().into()
        }
        (Value::String(arn), ["Principal" | "NotPrincipal", "AWS"]) => {
            account_of(arn).unwrap_or(arn).into()
        }
        (Value::String(text), ["Condition", "IpAddress" | "NotIpAddress", _]) => {
            address::one_host(text)
                .map_or_else(|| value.clone(), |host| host.to_string().as_str().into())
        }
        (Value::Bool(_) | Value::Number(_), ["Condition", _, _]) => {
            value.as_scalar().unwrap_or_default().into()
        }
        _ => value.clone(),
    }
}

/// Only a policy's statements, with each set as a list. Unlike [`canonical`], it is for reading.
pub fn statements_of(policy: &Value) -> Option<Value> {
    fn with_lists(value: &Value, keys: &[&str]) -> Value {
        let member = |member: &Value| match member.as_map() {
            Some(map) => {
                let written = map.iter().filter(|(key, value)| !is_blank(keys, key, value));
                let entry = |(key, value): (&Text, &Value)| {
                    (key.clone(), with_lists(value, &[keys, &[key.as_str()]].concat()))
                };
                Value::map(written.map(entry))
            }
            None if matches!(keys, ["Action" | "NotAction"]) => member.clone(),
            None => element(member, keys),
        };
        if is_set(keys) { as_members(value).iter().map(member).collect() } else { member(value) }
    }
    Some(Value::map([(STATEMENT.into(), with_lists(policy.get(STATEMENT)?, &[]))]))
}

/// An empty `Sid` or `Condition` of a statement says what a missing one does.
pub fn is_blank(keys: &[&str], key: &str, value: &Value) -> bool {
    keys.is_empty() && matches!(key, "Sid" | "Condition") && value.is_empty()
}

/// The id of a principal that is a whole account: the id itself, or the ARN of its root user.
pub fn account_of(principal: &str) -> Option<&str> {
    let root = principal.strip_prefix("arn:aws:iam::").and_then(|rest| rest.strip_suffix(":root"));
    let id = root.unwrap_or(principal);
    (id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_digit())).then_some(id)
}

/// The policy that a data source's `statement` blocks describe. `None` where it has any other
/// input, such as a document to merge, or where any part is unknown.
pub fn from_blocks(arguments: &Value) -> Option<Value> {
    let mut policy = Map::default();
    policy.insert("Version".into(), "2012-10-17".into());
    for (key, value) in arguments.as_map()?.iter().filter(|(_, value)| !value.is_empty()) {
        match key.as_str() {
            "id" | "json" | "minified_json" => {}
            _ if value.has_unknown() => return None,
            "version" => policy.insert("Version".into(), value.clone()),
            "policy_id" => policy.insert("Id".into(), value.clone()),
            "statement" => {
                let statements = value.children().map(statement).collect::<Option<_>>()?;
                policy.insert(STATEMENT.into(), statements);
            }
            _ => return None,
        }
    }
    Some(policy.into())
}

/// The statements of such a data source, with those of the documents that it takes in. Unlike in
/// [`from_blocks`], an action, a resource or a principal may be unknown.
pub fn outline(arguments: &Value) -> Option<Value> {
    let mut statements = Vec::new();
    for (key, value) in arguments.as_map()?.iter().filter(|(_, value)| !value.is_empty()) {
        match key.as_str() {
            "id" | "json" | "minified_json" | "version" | "policy_id" => {}
            "statement" => {
                for block in value.as_list()? {
                    statements.push(statement(block)?);
                }
            }
            "source_policy_documents" => {
                for document in value.as_list()? {
                    let taken = document.get(STATEMENT)?;
                    statements.extend_from_slice(as_members(taken));
                }
            }
            _ => return None,
        }
    }
    Some(Value::map([(STATEMENT.into(), statements.into_iter().collect())]))
}

fn statement(block: &Value) -> Option<Value> {
    let mut statement = Map::default();
    statement.insert("Effect".into(), "Allow".into());
    for (key, value) in block.as_map()?.iter().filter(|(_, value)| !value.is_empty()) {
        let (name, value) = match key.as_str() {
            "sid" => ("Sid", value.clone()),
            "effect" => ("Effect", value.clone()),
            "actions" => ("Action", value.clone()),
            "not_actions" => ("NotAction", value.clone()),
            "resources" => ("Resource", with_variables(value)),
            "not_resources" => ("NotResource", with_variables(value)),
            "principals" => ("Principal", principals(value)?),
            "not_principals" => ("NotPrincipal", principals(value)?),
            "condition" => ("Condition", conditions(value)?),
            _ => return None,
        };
        statement.insert(name.into(), value);
    }
    Some(statement.into())
}

/// The blocks spell a policy variable `&{...}`, since HCL would take `${...}` for its own.
fn with_variables(strings: &Value) -> Value {
    let spell = |item: &Value| item.as_str().map(|text| text.replace("&{", "${").as_str().into());
    as_members(strings).iter().map(|item| spell(item).unwrap_or_else(|| item.clone())).collect()
}

fn append(map: &mut Map, key: &str, values: &Value) {
    let known = map.get(key).cloned().unwrap_or_default();
    let all = known.children().chain(with_variables(values).children()).cloned().collect();
    map.insert(key.into(), all);
}

fn principals(blocks: &Value) -> Option<Value> {
    let mut by_type = Map::default();
    for block in blocks.as_list()? {
        append(&mut by_type, block.get("type")?.as_str()?, block.get("identifiers")?);
    }
    let anyone = Value::from("*");
    let is_anyone =
        by_type.len() == 1 && by_type.get("*").is_some_and(|ids| ids.children().eq([&anyone]));
    Some(if is_anyone { anyone } else { by_type.into() })
}

fn conditions(blocks: &Value) -> Option<Value> {
    let mut by_test = Map::default();
    for block in blocks.as_list()? {
        let test = block.get("test")?.as_str()?;
        let mut variables = by_test.get(test).and_then(Value::as_map).cloned().unwrap_or_default();
        append(&mut variables, block.get("variable")?.as_str()?, block.get("values")?);
        by_test.insert(test.into(), variables.into());
    }
    Some(by_test.into())
}

pub fn are_equal(a: &Value, b: &Value) -> bool {
    let whole = |policy: &Value| {
        let mut policy = policy.opened().as_map()?.clone();
        policy.insert(STATEMENT.into(), canonical(policy.get(STATEMENT)?, &[]));
        Some(policy)
    };
    whole(a).is_some_and(|a| Some(a) == whole(b))
}
