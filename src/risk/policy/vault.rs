//! Vault's policies. Of the paths that match a request, only the most specific one counts.

use crate::risk::{Risk, RiskKind, wording};
use crate::value::Value;

const ALLOWS_MORE: &str = "The new policy gives these capabilities here, and the old one did not.";
const DENY_GOES: &str = "The old policy denied this path, and the new one does not.";
const BROAD: &str = "It gives `sudo`, or more than reading on every path.";

/// Each path is tried against each other one.
const MAX_PATHS: usize = 2000;

pub fn is_policy(value: &Value) -> bool {
    let blocks = value.get("path").and_then(Value::as_map).into_iter().flat_map(|map| map.values());
    blocks.flat_map(repeats).any(|block| block.get("capabilities").is_some())
}

pub fn compare(old: &Value, new: &Value) -> Option<Vec<Risk>> {
    let (old, new) = (rules(old), rules(new));
    if old.len() + new.len() > MAX_PATHS {
        return None;
    }
    let risk = |path: &str| {
        let (had, has) = (in_force(&old, path), in_force(&new, path));
        if is_denied(&has) {
            return None;
        }
        let gained: Vec<_> =
            has.iter().filter(|capability| is_denied(&had) || !had.contains(capability)).collect();
        if gained.is_empty() {
            let stays_closed = has.is_empty()
                && old.iter().any(|rule| !is_denied(&rule.capabilities) && covers(rule.path, path));
            let what = format!("{path}, no longer denied");
            return (is_denied(&had) && !stays_closed)
                .then(|| Risk::new(RiskKind::Grants, what, DENY_GOES));
        }
        Some(Risk::new(
            RiskKind::Grants,
            format!("{} on {path}", wording::list(gained)),
            ALLOWS_MORE,
        ))
    };
    let mut risks: Vec<Risk> = new.iter().filter_map(|rule| risk(rule.path)).collect();
    // A path that goes falls under a wider one, which may give more.
    if risks.is_empty() {
        risks.extend(old.iter().filter_map(|rule| risk(rule.path)));
    }
    Some(risks)
}

pub fn of_new(policy: &Value) -> Vec<Risk> {
    let is_broad = |rule: &Rule| {
        let is_reading =
            |capability: &Value| matches!(capability.as_str(), Some("read" | "list" | "deny"));
        rule.capabilities.contains(&"sudo".into())
            || matches!(rule.path, "*" | "sys/*") && !rule.capabilities.iter().all(is_reading)
    };
    let risk = |rule: Rule| {
        let what = format!("{} on {}", wording::list(&rule.capabilities), rule.path);
        Risk::new(RiskKind::Grants, what, BROAD)
    };
    rules(policy).into_iter().filter(is_broad).map(risk).collect()
}

struct Rule<'a> {
    path: &'a str,
    capabilities: Vec<Value>,
}

/// A path that is written twice has the capabilities of both blocks.
fn repeats(blocks: &Value) -> &[Value] {
    blocks.as_list().unwrap_or(std::slice::from_ref(blocks))
}

fn rules(policy: &Value) -> Vec<Rule<'_>> {
    let paths = policy.get("path").and_then(Value::as_map).into_iter().flat_map(|map| map.iter());
    let capabilities = |blocks: &Value| {
        let lists = repeats(blocks).iter().filter_map(|block| block.get("capabilities"));
        lists.flat_map(Value::children).cloned().collect()
    };
    paths.map(|(path, blocks)| Rule { path, capabilities: capabilities(blocks) }).collect()
}

fn is_denied(capabilities: &[Value]) -> bool {
    capabilities.contains(&"deny".into())
}

/// By Vault's order: a later first wildcard, then no final `*`, fewer `+`, and a longer path.
fn in_force(rules: &[Rule], path: &str) -> Vec<Value> {
    let priority = |rule: &&Rule| {
        let first_wildcard = rule.path.find(['+', '*']).unwrap_or(usize::MAX);
        let segments = std::cmp::Reverse(rule.path.matches('+').count());
        (first_wildcard, !rule.path.ends_with('*'), segments, rule.path.len())
    };
    let matching = rules.iter().filter(|rule| covers(rule.path, path));
    matching.max_by_key(priority).map(|rule| rule.capabilities.clone()).unwrap_or_default()
}

/// `+` stands for one segment, and a final `*` for any rest.
fn covers(pattern: &str, path: &str) -> bool {
    let mut segments = path.split('/');
    for wanted in pattern.split('/') {
        let Some(segment) = segments.next() else { return false };
        if let Some(start) = wanted.strip_suffix('*') {
            return start == "+" || segment.starts_with(start);
        }
        if wanted != segment && (wanted != "+" || segment.ends_with('*')) {
            return false;
        }
    }
    segments.next().is_none()
}
