//! What plan JSON says of the run as a whole: which engine made it, and what went wrong.

use super::schema::{Check, Document};
use crate::plan::{Engine, PlanningMode, Problem};
use crate::value::Value;

/// No field names the engine. Only Terraform writes `applyable`, and it has since 1.8.
pub fn engine(document: &Document) -> Option<Engine> {
    let minor = document
        .terraform_version
        .as_ref()
        .and_then(|version| version.strip_prefix("1.")?.split('.').next()?.parse::<u32>().ok());
    let mut providers =
        document.resource_changes.iter().flatten().filter_map(|change| change.provider_name);
    if document.applyable.is_some() || document.plan_format_version.is_some() {
        Some(Engine::Terraform)
    } else if minor >= Some(8) || providers.any(|name| name.text().contains("opentofu")) {
        Some(Engine::OpenTofu)
    } else {
        (document.terraform_version.is_some() && minor < Some(6)).then_some(Engine::Terraform)
    }
}

/// No field names the mode. Any other plan lists each resource that drifted, if only as a no-op.
pub fn mode(document: &Document) -> PlanningMode {
    let lists_resources = document.resource_changes.as_ref().is_some_and(|all| !all.is_empty());
    match &document.resource_drift {
        Some(drift) if !drift.is_empty() && !lists_resources => PlanningMode::RefreshOnly,
        _ => PlanningMode::Normal,
    }
}

pub fn problems(document: &Document) -> Vec<Problem> {
    let deferred = document.deferred_changes.as_ref().map_or(0, Vec::len);
    let status = if document.errored == Some(true) {
        Some(Problem::Errored(Vec::new()))
    } else if deferred > 0 {
        Some(Problem::Deferred(deferred))
    } else {
        (document.complete == Some(false)).then_some(Problem::Incomplete)
    };
    status.into_iter().chain(document.checks.iter().flatten().filter_map(failure)).collect()
}

fn failure(check: &Check) -> Option<Problem> {
    let problems =
        check.instances.iter().flatten().flat_map(|instance| instance.problems.iter().flatten());
    matches!(check.status.as_str(), "fail" | "error").then(|| Problem::FailedCheck {
        name: check.address.to_display.clone(),
        messages: problems.map(|problem| Value::String(problem.message.clone())).collect(),
    })
}
