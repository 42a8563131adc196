//! The equal forms of an IAM policy. Its statements and their lists are sets.

use crate::diff::Edit;
use crate::grammar::policy;
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind, reader};
use crate::value::{Side, Value};

/// Longer lists are not searched for each of their changed elements.
const MAX_SEARCHED: usize = 200;

const ORDER: Finding = Finding::proved(
    Kind::Reorder,
    "In the policy grammar this list is a set, so its order means nothing.",
);
const FORM: Finding =
    Finding::proved(Kind::Equivalent, "In the policy grammar the two forms mean the same.");
const BLANK: Finding = Finding::proved(
    Kind::NullEmpty,
    "In the policy grammar this key means the same empty or missing.",
);

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    let keys = reader::keys_below_statement(context)?;
    let is_blank = |value: &Value| {
        keys.split_last().is_some_and(|(key, above)| policy::is_blank(above, key, value))
    };
    match context.edit {
        edit if context.key().is_some() && edit.values().all(is_blank) => Some(BLANK),
        Edit::Reordered(_) => (policy::is_set(&keys) && context.key().is_some()).then_some(ORDER),
        Edit::Replaced(..) if context.key().is_some() => {
            let (old, new) = context.plain_pair()?;
            (policy::canonical(old, &keys) == policy::canonical(new, &keys)).then_some(FORM)
        }
        Edit::Added(_) | Edit::Removed(_) | Edit::Replaced(..) if context.key().is_none() => {
            let is_also_on = |side, member: &Value| {
                let set = context
                    .parent(side)
                    .and_then(Value::as_list)
                    .filter(|text| text.len() <= MAX_SEARCHED);
                let member = policy::element(member, &keys);
                set.is_some_and(|set| {
                    set.iter().any(|other| policy::element(other, &keys) == member)
                })
            };
            let stays = context.edit.before().is_none_or(|old| is_also_on(Side::After, old));
            let was_there = context.edit.after().is_none_or(|new| is_also_on(Side::Before, new));
            (policy::is_set(&keys) && stays && was_there).then_some(FORM)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{document, update};

    fn judged(before: &str, after: &str) -> Vec<String> {
        let policy = |body: &str| {
            document("p", &format!(r#"{{"Statement":[{{"Effect":"Allow",{body}}}]}}"#))
        };
        update(&policy(before), &policy(after)).verdicts()
    }

    #[test]
    fn one_element_is_a_bare_string_unless_the_key_differs() {
        assert_eq!(judged(r#""Action":"s3:Get""#, r#""Action":["s3:get"]"#), ["noise equivalent"]);
        assert_eq!(judged(r#""Action":"a""#, r#""NotAction":["a"]"#), ["real", "real"]);
        assert_eq!(judged(r#""Resource":"arn:A""#, r#""Resource":["arn:a"]"#), ["real"]);
    }

    #[test]
    fn a_shuffle_does_not_excuse_a_new_member() {
        let after = r#""Resource":["b","a","c"]"#;
        assert_eq!(judged(r#""Resource":["a","b"]"#, after), ["noise reorder", "real"]);
    }

    #[test]
    fn an_account_is_its_root_user() {
        let principal = |id: &str| format!(r#""Principal":{{"AWS":["x","{id}"]}}"#);
        let root = principal("arn:aws:iam::111122223333:root");
        assert_eq!(judged(&root, &principal("111122223333")), ["noise equivalent"]);
        assert_eq!(judged(&root, &principal("111122224444")), ["real"]);
        assert_eq!(judged(&principal("arn:aws:iam::*:root"), &principal("*")), ["real"]);
    }

    #[test]
    fn a_condition_is_compared_as_its_operator_compares() {
        let under = |operator: &str, old: &str, new: &str| {
            let condition = |values: &str| format!(r#""Condition":{{"{operator}":{{{values}}}}}"#);
            judged(&condition(old), &condition(new)).concat()
        };
        let (bare, range) = (r#""ip":"10.0.0.1""#, r#""ip":"10.0.0.1/32""#);
        assert_eq!(under("IpAddress", bare, range), "noise equivalent");
        assert!(under("StringEquals", bare, range).starts_with("real"));
        assert!(under("StringEquals", r#""a":"x","prefix":"""#, r#""a":"x""#).starts_with("real"));
        assert_eq!(judged(r#""Sid":"","Action":"a""#, r#""Action":"a""#), ["noise null-empty"]);
    }
}
