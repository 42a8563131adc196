//! A grant that keeps its role, and applies to more.

use wildmatch::WildMatch;

use super::setting::Setting;
use crate::names::alarm::{Alarm, Thing};
use crate::risk::{Risk, RiskKind};

const WIDER: &str = "The same access now applies to all that it did, and to more.";
const UNBOUNDED: &str = "By its name, this limited where or for how long the access applies.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    let is_bounded = !setting.before.is_empty() && !setting.is_element();
    if !is_bounded || !setting.resource.is(Thing::Grant) || setting.goes_with_block() {
        return None;
    }
    let why = if setting.after.is_empty() {
        (setting.is(Alarm::Bound) && setting.path.len() == 1).then_some(UNBOUNDED)?
    } else {
        let (old, new) = setting.scalars()?;
        (setting.is(Alarm::Target) && contains(new, old)).then_some(WIDER)?
    };
    (!refuses(setting)).then(|| setting.risk(RiskKind::Grants, why))
}

/// As a wildcard does, or a parent in a hierarchy of ids.
fn contains(wide: &str, narrow: &str) -> bool {
    let below = narrow.strip_prefix(wide.trim_end_matches('/'));
    below.is_some_and(|rest| rest.len() > 1 && rest.starts_with('/'))
        || wide.contains(['*', '%']) && WildMatch::new(&wide.replace('%', "*")).matches(narrow)
}

/// A policy that is assigned more widely restricts more.
fn refuses(setting: &Setting) -> bool {
    setting.is_refusal() || setting.resource.noun.has("policy assignment")
}
