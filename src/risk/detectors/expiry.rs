//! A rule about old data that starts to delete it, or does so sooner.

use std::cmp::Ordering;

use super::setting::{Setting, words_of};
use crate::grammar::amount;
use crate::names::Phrase;
use crate::names::alarm::Alarm;
use crate::risk::{Risk, RiskKind};
use crate::value::{Side, Value};

const DELETES: &str = "What this rule matches was kept, and is now deleted.";
const SOONER: &str = "By its name, this says when data is deleted. What is older goes.";
const COVERS_MORE: &str = "A rule that deletes data now matches more of it.";
const GOES_ALONG: &str = "What was left in place when this goes is now deleted with it.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    if setting.resource.is_created() || setting.is_element() {
        return None;
    }
    let is_lifecycle = || Alarm::Lifecycle.is_in(&setting.context());
    if is_shorter_prefix(setting) && is_lifecycle() && is_in_deleting_rule(setting) {
        return Some(setting.risk(RiskKind::LosesData, COVERS_MORE));
    }
    let (old, new) = (words_of(&setting.before), words_of(&setting.after)?);
    if !new.is("delete, expire, purge") {
        let is_limit = is_age_limit(setting) && is_lifecycle() || is_time_to_live(setting);
        let is_sooner = is_limit && !new.is("0, false") && is_lower(setting);
        return is_sooner.then(|| setting.risk(RiskKind::LosesData, SOONER));
    }
    if setting.is(Alarm::Action) && is_lifecycle() {
        return Some(setting.risk(RiskKind::LosesData, DELETES));
    }
    let was_kept = old?.is("retain, keep, abandon, orphan, prevent, detach, snapshot");
    was_kept.then(|| setting.risk(RiskKind::Unprotects, GOES_ALONG))
}

fn is_shorter_prefix(setting: &Setting) -> bool {
    let (old, new) = (setting.before.as_str(), setting.after.as_str().unwrap_or_default());
    setting.name.is("prefix")
        && old.is_some_and(|old| old.len() > new.len() && old.starts_with(new))
}

/// The rule is the outermost block on the way.
fn is_in_deleting_rule(setting: &Setting) -> bool {
    let rule = setting.resource.entry.after.at(&setting.path.prefix(2), Side::After);
    let mut fields = rule.and_then(Value::as_map).into_iter().flat_map(|map| map.iter());
    fields.any(|(key, value)| !value.is_zero() && Phrase::of(key).has("expir*, delete"))
}

/// An upload that was never finished is nobody's data.
fn is_age_limit(setting: &Setting) -> bool {
    let keys = setting.keys();
    let is_amount =
        setting.after.as_scalar().is_some_and(|text| text.starts_with(char::is_numeric));
    is_amount && keys.has("expir*, delete") && !keys.has("abort, incomplete, multipart, marker")
}

fn is_time_to_live(setting: &Setting) -> bool {
    let is_of_data = setting.name.without("default, message, enabled, seconds, ms").is("ttl");
    let is_for_ever = setting.after.as_scalar() == Some("-1");
    is_of_data && !is_for_ever && setting.resource.noun.ends_in("table, queue, topic, collection")
}

/// With no limit, or one of 0 or -1, data stays for ever.
fn is_lower(setting: &Setting) -> bool {
    match setting.scalars() {
        None | Some(("" | "0" | "-1" | "false", _)) => true,
        Some((old, new)) => amount::compare(old, new) == Some(Ordering::Greater),
    }
}
