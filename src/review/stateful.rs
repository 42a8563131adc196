//! Which resource types hold data, from `assets/stateful.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use wildmatch::WildMatch;

/// Finishes the sentence "It holds ...".
pub fn holds(resource_type: &str) -> Option<&'static str> {
    static TYPES: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
        toml::from_str(include_str!("../../assets/stateful.toml")).unwrap_or_default()
    });
    let is_match = |pattern: &String| match pattern.split_once('*') {
        Some((start, _)) => {
            resource_type.starts_with(start) && WildMatch::new(pattern).matches(resource_type)
        }
        None => pattern == resource_type,
    };
    TYPES.iter().find(|(_, types)| types.iter().any(is_match)).map(|(what, _)| what.as_str())
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn a_bucket_holds_data_and_its_policy_does_not() {
        assert_eq!(holds("aws_s3_bucket"), Some("stored objects"));
        assert_eq!(holds("azurerm_postgresql_flexible_server"), Some("a database"));
        assert_eq!(holds("aws_s3_bucket_policy"), None);
    }
}
