//! A value that named some, and now stands for all.

use super::setting::Setting;
use crate::names::alarm::{Alarm, Thing};
use crate::risk::{Risk, RiskKind};
use crate::value::Value;

const ANY_CALLER: &str = "It named where requests may come from or return to, and now any will do.";
const ANY_RIGHT: &str = "It named what is allowed, and now stands for all.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    let has_wildcard = |value: &Value| value.as_map().is_none() && value.any(&is_wildcard);
    let is_widened = has_wildcard(&setting.after) && !has_wildcard(&setting.before);
    if !is_widened || setting.is_element() || setting.may_be_default() || setting.is_refusal() {
        return None;
    }
    if setting.is(Alarm::Callers) && !setting.after.is_blocks() {
        return (!setting.before.is_empty()).then(|| setting.risk(RiskKind::Exposes, ANY_CALLER));
    }
    let is_right = setting.name.is("operation, operations, verb, read, write, configure");
    let is_allow_list = setting.name.ends_in("allowlist, whitelist");
    (is_allow_list || is_right && setting.resource.is(Thing::Grant))
        .then(|| setting.risk(RiskKind::Grants, ANY_RIGHT))
}

fn is_wildcard(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| matches!(text, "*" | ".*") || text.eq_ignore_ascii_case("all"))
}
