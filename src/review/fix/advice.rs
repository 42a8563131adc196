//! Fixes that come from a rule, or that point at the cause in another resource.

use std::sync::Arc;

use super::cause;
use super::fix_group::FixGroup;
use super::{Applicability, Body, Cures, Fix};
use crate::noise::{Hint, Judged, Kind};
use crate::plan::{Action, Entry, Reason};
use crate::rules::{Advice, Effect, Paste, Rule};
use crate::source::edit::{Obstacle, Operation, SourceEdit};
use crate::value::{Step, Text, hcl};

pub(super) fn from_cause(group: &FixGroup) -> Option<Fix> {
    let first = group.first;
    let advice = |title: String, caveat: &str| Some(Fix::new(title, Body::Advice, caveat));
    if first.entry.reason == Some(Reason::Requested) {
        let caveat = if first.triggers.is_empty() {
            ""
        } else {
            "An attribute forces the replacement as well."
        };
        return advice("Plan again without -replace".into(), caveat);
    }
    if first.changes.iter().all(|judged| judged.kind() == Some(Kind::Marking))
        && !first.changes.is_empty()
    {
        let caveat = "If it comes back, the provider loses the mark when it reads the object.";
        return advice("Apply once: only the state changes".into(), caveat);
    }
    let origin = &group.review.resources[first.origin()?].entry;
    if origin.action != Action::Read {
        return advice(format!("Fix {}, where this starts: the rest follow", origin.address), "");
    }
    // The document that will be read is seen to differ, so the update is meant.
    if first.rebuilt.iter().any(|rebuilt| !rebuilt.changes.is_empty()) {
        return None;
    }
    let title = read_while_planning(group, origin)?;
    advice(title, "The order of creation must then come from references.")
}

/// How to have the data source `origin` read during the plan, and not during the apply.
fn read_while_planning(group: &FixGroup, origin: &Entry) -> Option<String> {
    let module = &origin.address.module;
    let configuration = group.unit.plan.configuration.as_ref()?;
    let waits = |depth: &usize| {
        configuration.call(&module[..*depth]).is_some_and(|call| !call.depends_on.is_empty())
    };
    let title = match (1..=module.len()).find(waits) {
        Some(depth) => format!(
            "Drop depends_on from module.{}, or look {} up outside it",
            module[depth - 1].name,
            origin.address.block()
        ),
        None => format!(
            "Let {} be read while planning: drop its depends_on, or pass what it refers to through a local",
            origin.address
        ),
    };
    Some(title)
}

/// The fixes that rules give, such as a provider's setting or a newer version.
pub(super) fn from_rules(group: &FixGroup) -> Vec<Fix> {
    let first = group.first;
    let mut fixes: Vec<Fix> = Vec::new();
    if !first.is_edited() {
        return fixes;
    }
    let mut cited: Vec<&Rule> = first.changes.iter().filter_map(Judged::rule).collect();
    cited.dedup();
    let fitting = group.review.rules.for_entry(&first.entry);
    let remedies = fitting
        .iter()
        .map(Arc::as_ref)
        .filter(|rule| matches!(rule.effect, Effect::Advises { .. }));
    for rule in cited.into_iter().chain(remedies) {
        let Some(advice) = &rule.fix else { continue };
        let concerned: Vec<_> =
            first.changes.iter().filter(|judged| concerns(group, rule, judged)).collect();
        if !concerned.is_empty() && fixes.iter().all(|fix| fix.title != advice.title) {
            fixes.extend(build(group, advice, &concerned));
        }
    }
    fixes
}

/// Whether a rule's fix is about this change.
pub(super) fn concerns(group: &FixGroup, rule: &Rule, judged: &Judged) -> bool {
    match &rule.effect {
        Effect::Advises { kind, controller, .. } => {
            let path = &judged.change.path;
            let is_named = match controller {
                Some(_) if judged.hint == Some(Hint::NotConfigured) => rule.touches(path),
                Some(_) => rule.touches(path) && cause::was_applied(group, group.first, judged),
                None => rule.names(path),
            };
            is_named && kind.is_none_or(|_| *kind == judged.kind_to_fix())
        }
        _ => judged.rule() == Some(rule),
    }
}

fn build(group: &FixGroup, advice: &Advice, concerned: &[&Judged]) -> Option<Fix> {
    let hcl = match &advice.hcl {
        Some(text) if text.contains("{keys}") => {
            let keys = concerned.iter().map(|judged| dotted(judged.change.path.get(1..)?));
            let keys: Vec<_> = keys.collect::<Option<_>>()?;
            Some(text.replace("{keys}", &format!("[{}]", keys.join(", "))))
        }
        text => text.clone(),
    };
    let (destination, operation) = match (&hcl, advice.paste, &advice.rename) {
        (Some(hcl), Some(Paste::Resource), _) => {
            (group.destination(), Operation::Merge(hcl.clone()))
        }
        (Some(hcl), Some(Paste::Provider), _) => {
            let key = group.block().and_then(|block| block.provider_config_key.as_ref());
            let destination = key.map_or(Err(Obstacle::NoSource), |key| {
                group.unit.sources.provider_destination(key)
            });
            (destination, Operation::Merge(hcl.clone()))
        }
        (_, _, Some(to)) => {
            let from = concerned.first()?.change.path.attribute().into();
            (group.destination(), Operation::RenameArgument { from, to: to.clone() })
        }
        _ => return Some(with_text(advice, hcl)),
    };
    let is_noise = concerned.iter().all(|judged| !judged.is_real());
    let was_applied = concerned.iter().all(|judged| cause::was_applied(group, group.first, judged));
    let applicability = match advice.paste {
        Some(Paste::Resource) if is_noise => Applicability::Safe,
        _ if is_noise || was_applied => Applicability::Unsafe,
        _ => Applicability::Manual,
    };
    // The source may have a list of that name, which a paste must keep.
    let (edit, merged) = SourceEdit::tried(destination, operation);
    let paths = concerned.iter().map(|judged| judged.change.path.clone()).collect();
    let (edits, cures) = (edit.map(|edit| vec![edit]), Cures::Changes(paths, advice.clears));
    Some(with_text(advice, merged.or(hcl)).with_edits(applicability, edits, cures))
}

fn with_text(advice: &Advice, hcl: Option<String>) -> Fix {
    let paste = advice.paste.unwrap_or(Paste::Resource);
    let body = hcl.map_or(Body::Advice, |hcl| Body::Paste(paste, hcl));
    Fix::new(&advice.title, body, advice.caveat.as_deref().unwrap_or_default())
}

/// `"a.b"`. A list index, or a key with a dot of its own, cannot be spelt that way.
fn dotted(steps: &[Step]) -> Option<String> {
    let keys =
        steps.iter().map(|step| step.key().map(Text::as_str).filter(|key| !key.contains('.')));
    Some(hcl::quote(&keys.collect::<Option<Vec<_>>>()?.join(".")))
}
