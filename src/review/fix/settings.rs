//! The `.tfsift.toml` rule that would fold a change, or waive a risk, next time.

use std::collections::{BTreeMap, BTreeSet};

use crate::diff::Edit;
use crate::noise::{Judged, Kind, Verdict};
use crate::plan::{Action, Mode};
use crate::review::Resource;
use crate::value::{Path, Pattern, Step};

/// The changes that a rule could fold. An ordinary edit is left out: a rule that folded it would
/// hide the next one too.
fn unproved(resource: &Resource) -> impl Iterator<Item = &Judged> {
    resource.changes.iter().filter(|judged| {
        judged.verdict() != Verdict::Noise
            && judged.overruled_by.is_none()
            && !resource.assessment.involves(&judged.change.path)
            && (judged.hint.is_some() || !judged.is_real())
    })
}

/// `None` for anything but an update, since no rule folds that, and where no rule is narrow enough.
pub fn project_rule(resource: &Resource) -> Option<String> {
    let address = &resource.entry.address;
    if resource.entry.action != Action::Update || address.mode == Mode::Opaque {
        return None;
    }
    let mut by_kind: BTreeMap<Option<&str>, BTreeSet<String>> = BTreeMap::new();
    for judged in unproved(resource) {
        let path = quote(&pattern(&judged.change.path)?);
        by_kind.entry(rule_kind(judged).map(Kind::name)).or_default().insert(path);
    }
    let table = |(kind, paths)| rule_table(&address.resource_type, kind, Vec::from_iter(paths));
    let tables: Vec<String> = by_kind.into_iter().map(table).collect();
    (!tables.is_empty()).then(|| tables.join("\n\n"))
}

/// A `[[rule]]` of that kind, or without one a `[[mute]]`. `paths` are already quoted.
fn rule_table(resource_type: &str, kind: Option<&str>, paths: Vec<String>) -> String {
    let path = match paths.as_slice() {
        [only] => only.clone(),
        _ => format!("[{}]", paths.join(", ")),
    };
    let scope = format!("type = {}\npath = {path}", quote(resource_type));
    match kind {
        Some(kind) => format!("[[rule]]\n{scope}\nkind = \"{kind}\""),
        None => format!("[[mute]]\n{scope}"),
    }
}

/// Its reason is left empty, so the file is refused until somebody gives one.
pub fn waiver(resource: &Resource) -> Option<String> {
    let address = resource.entry.address.as_str();
    let mut kinds: Vec<_> = resource.risks().iter().map(|risk| quote(risk.kind.name())).collect();
    kinds.dedup();
    (!kinds.is_empty() && !address.contains(Pattern::WILDCARDS)).then(|| {
        let (address, kinds) = (quote(address), kinds.join(", "));
        format!("[[risk]]\nwaive = true\naddress = {address}\nkind = [{kinds}]\nreason = \"\"")
    })
}

/// `None` where only a mute would fold it.
fn rule_kind(judged: &Judged) -> Option<Kind> {
    match (&judged.change.edit, judged.kind_to_fix()) {
        (Edit::Reordered(_), _) => Some(Kind::Reorder),
        (_, kind @ Some(Kind::ServerOnly | Kind::NullEmpty)) => kind,
        _ => None,
    }
}

/// `None` where a key such as `*.example.com` would act as a wildcard, and fold its siblings too.
fn pattern(path: &Path) -> Option<String> {
    let mut pattern = String::new();
    for (depth, step) in path.iter().enumerate() {
        match step {
            Step::Element(_) => pattern += "[*]",
            Step::Key(key) if key.contains(Pattern::WILDCARDS) => return None,
            Step::Key(_) => {
                let key = Path::from(std::slice::from_ref(step)).to_string();
                if depth > 0 && !key.starts_with('[') {
                    pattern.push('.');
                }
                pattern += &key;
            }
        }
    }
    Some(pattern)
}

fn quote(text: &str) -> String {
    toml::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::project_rule;
    use crate::testing::review;

    #[test]
    fn no_rule_is_offered_for_a_key_that_would_match_its_siblings() {
        let rule_for = |key: &str| {
            let change = json!({
                "actions": ["update"],
                "before": {"hosts": {key: "blue"}},
                "after": {"hosts": {key: "BLUE"}},
            });
            let entry = json!({"address": "a_b.c", "mode": "managed", "type": "a_b", "name": "c", "change": change});
            let plan = json!({"format_version": "1.2", "resource_changes": [entry]});
            project_rule(&review(&[&plan.to_string()]).resources[0])
        };
        assert_eq!(rule_for("www").unwrap(), "[[mute]]\ntype = \"a_b\"\npath = \"hosts.www\"");
        assert_eq!(rule_for("*.example.com"), None);
        assert_eq!(rule_for("a?"), None);
    }
}
