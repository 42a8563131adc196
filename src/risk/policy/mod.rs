//! Policies, compared by what they allow and not by their text.

mod iam;
mod rbac;
mod statement;
#[cfg(test)]
mod tests;
mod vault;

use super::context::RiskContext;
use super::transition::Transition;
use super::{Risk, RiskKind};
use crate::value::Value;

const UNKNOWN: &str = "The new policy is known only after apply, and the plan holds no document \
    to rebuild it from. It may allow anything.";
const UNDECIDED: &str = "The two policies are too large to compare, so the new one may allow more.";

/// `None` where the value is no policy.
pub fn compare(resource: &RiskContext, transition: &Transition) -> Option<Vec<Risk>> {
    let Transition { before, after, path, .. } = transition;
    let rebuilt = after
        .is_unknown()
        .then(|| resource.assessor.deferred.rebuild(resource.entry, path, before));
    let rebuilt = rebuilt.flatten();
    let after = rebuilt.as_ref().map_or(after, |(_, document)| document);
    let grammar = Grammar::of(after)
        .or_else(|| Grammar::of(before))
        .or_else(|| rbac::is_hidden_in(resource, transition).then_some(Grammar::Rbac))?;
    let may_allow_more = |what: &str, why| {
        vec![Risk::new(RiskKind::Grants, format!("{} is {what}", path.name()), why)]
    };
    let risks = if after.is_unknown() {
        may_allow_more("unknown until apply", UNKNOWN)
    } else if after.is_secret() || before.is_secret() {
        Vec::new()
    } else {
        let old = (!resource.is_created()).then_some(before);
        grammar
            .compare(old, after)
            .unwrap_or_else(|| may_allow_more("too large to compare", UNDECIDED))
    };
    Some(risks.into_iter().map(|risk| risk.at(path)).collect())
}

#[derive(Clone, Copy)]
enum Grammar {
    Iam,
    Rbac,
    Vault,
}

impl Grammar {
    fn of(value: &Value) -> Option<Self> {
        if iam::is_policy(value) {
            Some(Self::Iam)
        } else if rbac::are_rules(value) {
            Some(Self::Rbac)
        } else {
            vault::is_policy(value).then_some(Self::Vault)
        }
    }

    /// A new object has no `old` policy. `None` where the work is past its budget.
    fn compare(self, old: Option<&Value>, new: &Value) -> Option<Vec<Risk>> {
        match (self, old) {
            (Self::Iam, Some(old)) => iam::compare(old, new),
            (Self::Iam, None) => Some(iam::of_new(new)),
            (Self::Rbac, Some(old)) => rbac::compare(old, new),
            (Self::Rbac, None) => Some(rbac::of_new(new)),
            (Self::Vault, Some(old)) => vault::compare(old, new),
            (Self::Vault, None) => Some(vault::of_new(new)),
        }
    }
}
