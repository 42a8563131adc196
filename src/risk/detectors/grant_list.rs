//! A list of who or what is allowed, which gains an element.

use wildmatch::WildMatch;

use super::role::role_in;
use super::setting::Setting;
use crate::names::alarm::{Alarm, Level, Thing};
use crate::risk::{Risk, RiskKind, wording};
use crate::value::Value;

const GAINS: &str =
    "By its name, each element of this list is somebody or something that is allowed.";
const BROAD: &str = "It is a wildcard, or an administrator's access.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    if setting.is_element() || setting.after.opened().as_list().is_none() || !is_grant_list(setting)
    {
        return None;
    }
    let (granted, why) = if setting.resource.is_created() {
        (broad(setting), BROAD)
    } else {
        (beyond_the_old(setting), GAINS)
    };
    let what = format!("{} + {}", setting.label, wording::list(&granted));
    (!granted.is_empty()).then(|| setting.risk_saying(RiskKind::Grants, what, why))
}

fn is_grant_list(setting: &Setting) -> bool {
    let is_named = setting.is(Alarm::Grants)
        || setting.is(Alarm::GrantsInContext) && Alarm::AccessContext.is_in(&setting.context());
    is_named && !setting.is_refusal()
}

/// A person may be called `admin`, so only a list of rights is read for that word.
fn broad(setting: &Setting) -> Vec<Value> {
    let lists_rights =
        setting.is(Alarm::Role) || setting.name.has("actions, scopes, policies, add");
    let is_whom =
        setting.name.is("roles") && setting.siblings().any(|(name, _)| name.has("policy"));
    let is_administrator = |right: &Value| {
        setting.resource.is(Thing::Grant) && !is_whom && level(right) >= Some(Level::Admin)
    };
    let is_broad = |right: &&Value| {
        right.as_str().is_some() && (is_everything(right) || is_administrator(right))
    };
    setting.after.children().filter(|_| lists_rights).filter(is_broad).cloned().collect()
}

fn beyond_the_old(setting: &Setting) -> Vec<Value> {
    let is_first_restriction = setting.before.is_empty() && setting.keys().has("restrict*");
    if is_first_restriction || setting.before.children().any(is_everything) {
        return Vec::new();
    }
    let lost = setting.lost();
    let patterns =
        setting.before.children().filter_map(Value::as_str).filter(|right| right.contains('*'));
    let patterns: Vec<_> = patterns.map(WildMatch::new_case_insensitive).collect();
    let highest_lost = lost.iter().filter_map(level).max();
    let is_covered = |element: &Value| {
        let is_lower = match (level(element), highest_lost) {
            (Some(new), Some(old)) => new < old,
            (None, old) => old >= Some(Level::Admin),
            (Some(_), None) => false,
        };
        is_lower
            || element.is_unknown() && !lost.is_empty()
            || element
                .as_str()
                .is_some_and(|text| patterns.iter().any(|pattern| pattern.matches(text)))
    };
    setting.gained().into_iter().filter(|element| !is_covered(element)).collect()
}

fn is_everything(right: &Value) -> bool {
    right.as_str() == Some("*") || role_in(right).is_some_and(|role| role.is("all, all privileges"))
}

/// Of a block, the highest that any of its values names.
fn level(element: &Value) -> Option<Level> {
    if element.is_container() {
        element.children().filter_map(level).max()
    } else {
        Level::of(&role_in(element)?)
    }
}
