//! Fixes that come from a rule, or that point at the cause in another resource.

use std::sync::Arc;

use super::{Body, Family, Fix};
use crate::noise::{Judged, Kind};
use crate::plan::{Action, Reason};
use crate::rules::{Advice, Effect, Rule};
use crate::value::{Step, Text, hcl};

pub(super) fn from_cause(family: &Family) -> Option<Fix> {
    let first = family.first;
    let advice = |title: String, caveat: &str| Some(Fix::new(title, Body::Advice, caveat));
    if first.entry.reason == Some(Reason::Requested) {
        let caveat = if first.triggers.is_empty() {
            ""
        } else {
            "An attribute forces the replacement as well."
        };
        return advice("Plan again without -replace".into(), caveat);
    }
    if first.changes.iter().all(|it| it.kind() == Some(Kind::Marking)) && !first.changes.is_empty()
    {
        let caveat = "If it comes back, the provider loses the mark when it reads the object.";
        return advice("Apply once: only the state changes".into(), caveat);
    }
    let origin = &family.review.resources[first.origin()?].entry;
    if origin.action != Action::Read {
        return advice(format!("Fix {}, where this starts: the rest follow", origin.address), "");
    }
    let module = &origin.address.module;
    let configuration = family.unit.plan.configuration.as_ref()?;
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
    advice(title, "The order of creation must then come from references.")
}

/// The provider's own switch or version.
pub(super) fn from_rules(family: &Family) -> Vec<Fix> {
    let first = family.first;
    let mut fixes: Vec<Fix> = Vec::new();
    if !first.is_edited() {
        return fixes;
    }
    let mut cited: Vec<&Rule> = first.changes.iter().filter_map(Judged::rule).collect();
    cited.dedup();
    let fitting = family.review.rules.for_entry(&first.entry);
    let remedies =
        fitting.iter().map(Arc::as_ref).filter(|rule| matches!(rule.effect, Effect::Remedy { .. }));
    for rule in remedies.chain(cited) {
        let Some(advice) = &rule.fix else { continue };
        let concerned: Vec<_> =
            first.changes.iter().filter(|judged| concerns(rule, judged)).collect();
        if let Some(fix) =
            build(advice, &concerned).filter(|fix| !concerned.is_empty() && !fixes.contains(fix))
        {
            fixes.push(fix);
        }
    }
    fixes
}

fn concerns(rule: &Rule, judged: &Judged) -> bool {
    match rule.effect {
        Effect::Remedy { kind, .. } => {
            rule.names(&judged.change.path) && kind.is_none_or(|_| kind == judged.kind_to_fix())
        }
        _ => judged.rule() == Some(rule),
    }
}

fn build(advice: &Advice, concerned: &[&Judged]) -> Option<Fix> {
    let body = match (&advice.hcl, advice.paste) {
        (Some(text), Some(paste)) if text.contains("{keys}") => {
            let keys: Option<Vec<_>> =
                concerned.iter().map(|judged| dotted(judged.change.path.get(1..)?)).collect();
            Body::Paste(paste, text.replace("{keys}", &format!("[{}]", keys?.join(", "))))
        }
        (Some(text), Some(paste)) => Body::Paste(paste, text.clone()),
        _ => Body::Advice,
    };
    Some(Fix::new(&advice.title, body, advice.caveat.as_deref().unwrap_or_default()))
}

/// `"a.b"`. A list index, or a key with a dot of its own, cannot be spelt that way.
fn dotted(steps: &[Step]) -> Option<String> {
    let keys =
        steps.iter().map(|step| step.key().map(Text::as_str).filter(|key| !key.contains('.')));
    Some(hcl::quote(&keys.collect::<Option<Vec<_>>>()?.join(".")))
}
