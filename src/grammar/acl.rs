//! Vault's policy grammar: HCL in which each `path` block gives capabilities.

use crate::value::{Map, Text, Value};

/// Whether a data source's `rule` blocks describe this policy. It is false where a rule has any
/// input but its path, its capabilities and the description that becomes a comment.
pub fn is_described_by(policy: &Value, arguments: &Value) -> bool {
    let rules = arguments.get("rule").and_then(Value::as_list).unwrap_or_default();
    let described =
        rules.iter().map(path_block).collect::<Option<_>>().and_then(Map::from_distinct);
    let only_paths = policy.opened().as_map().filter(|body| body.len() == 1);
    let (Some(described), Some(paths)) = (described, only_paths.and_then(|body| body.get("path")))
    else {
        return false;
    };
    let has_capabilities = |(path, capabilities): (&Text, &Value)| {
        let block = paths.get(path).and_then(Value::as_map);
        block.is_some_and(|block| {
            block.len() == 1 && block.get("capabilities") == Some(capabilities)
        })
    };
    paths.children().count() == described.len() && described.iter().all(has_capabilities)
}

/// The policy that such `rule` blocks describe, as far as its paths and capabilities go.
pub fn from_blocks(arguments: &Value) -> Option<Value> {
    let rules = arguments.get("rule")?.as_list()?.iter().map(path_block);
    let block = |(path, list)| (path, Value::map([("capabilities".into(), list)]));
    let paths = Map::from_distinct(rules.map(|rule| rule.map(block)).collect::<Option<_>>()?)?;
    Some(Value::map([("path".into(), paths.into())]))
}

fn path_block(rule: &Value) -> Option<(Text, Value)> {
    let mut inputs = rule.as_map()?.iter().filter(|(_, value)| !value.is_empty());
    let is_known =
        inputs.all(|(key, _)| matches!(key.as_str(), "path" | "capabilities" | "description"));
    if !is_known || rule.has_unknown() {
        return None;
    }
    let path = rule.get("path")?.as_str()?;
    Some((path.into(), rule.get("capabilities")?.clone()))
}
