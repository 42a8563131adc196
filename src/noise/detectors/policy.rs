//! The equal forms of an IAM policy. Its statements and their lists are sets.

use crate::diff::Edit;
use crate::noise::grammar::policy::{self, STATEMENT};
use crate::noise::site::Site;
use crate::noise::{Finding, Kind};
use crate::value::{Side, Step, Value};

/// Longer lists are not searched for each of their changed elements.
const MAX_SEARCHED: usize = 200;

const ORDER: Finding = Finding::proved(
    Kind::Reorder,
    "In the policy grammar this list is a set, so its order means nothing.",
);
const FORM: Finding =
    Finding::proved(Kind::Equivalent, "In the policy grammar the two forms mean the same.");

pub fn detect(site: &Site) -> Option<Finding> {
    let keys = keys_below_statement(site)?;
    match site.edit {
        Edit::Reordered(_) => (policy::is_set(&keys) && site.key().is_some()).then_some(ORDER),
        Edit::Replaced(..) if site.key().is_some() => {
            let (old, new) = site.plain_pair()?;
            (policy::canonical(old, &keys) == policy::canonical(new, &keys)).then_some(FORM)
        }
        Edit::Added(_) | Edit::Removed(_) | Edit::Replaced(..) if site.key().is_none() => {
            let is_also_on = |side, member: &Value| {
                let set = site
                    .parent(side)
                    .and_then(Value::as_list)
                    .filter(|it| it.len() <= MAX_SEARCHED);
                let member = policy::element(member, &keys);
                set.is_some_and(|set| {
                    set.iter().any(|other| policy::element(other, &keys) == member)
                })
            };
            let stays = site.edit.before().is_none_or(|old| is_also_on(Side::After, old));
            let was_there = site.edit.after().is_none_or(|new| is_also_on(Side::Before, new));
            (policy::is_set(&keys) && stays && was_there).then_some(FORM)
        }
        _ => None,
    }
}

/// Other grammars have a `Statement` too, but without an `Effect` in each.
fn keys_below_statement<'a>(site: &Site<'a>) -> Option<Vec<&'a str>> {
    site.innermost_document()?;
    let at = site.path.iter().rposition(|step| step.key().is_some_and(|key| key == STATEMENT))?;
    let statements = site.ancestor(at + 1, Side::Before)?;
    let first = statements.as_list().map_or(Some(statements), <[Value]>::first)?;
    let keys = site.path[at + 1..].iter().filter_map(Step::key).map(|key| key.as_str());
    (first.get("Effect").is_some() || first.is_partial()).then(|| keys.collect())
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
    }
}
