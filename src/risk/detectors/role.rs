//! One role that rises, or that goes to somebody else.

use super::setting::{Naming, Setting, words_of};
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Level, Thing};
use crate::risk::{Risk, RiskKind};
use crate::value::Value;

const RISES: &str = "By their names, the new role allows more than the old one.";
const OTHER_ROLE: &str = "It is another role, and its name does not show that it allows less.";
const ADMINISTERS: &str = "By its name, this role is an administrator's.";
const OTHER_GRANTEE: &str =
    "The same access goes to somebody who did not have it by this resource.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    if setting.is_element() || setting.naming == Naming::Type || setting.after.as_str().is_none() {
        return None;
    }
    if setting.resource.is_created() && !setting.resource.is(Thing::Grant) {
        return None;
    }
    let (old, new) = (role_in(&setting.before), role_in(&setting.after)?);
    let why = if is_grantee(setting) {
        (old.is_some() && setting.resource.is(Thing::Grant)).then_some(OTHER_GRANTEE)?
    } else {
        match old {
            Some(old) => compare(setting, &old, &new)?,
            None => first_role(setting, &new)?,
        }
    };
    (!setting.is_refusal()).then(|| setting.risk(RiskKind::Grants, why))
}

/// The last part of an id or an ARN is the role's own name.
pub fn role_in(value: &Value) -> Option<Phrase> {
    words_of(value)?;
    value.as_str()?.rsplit('/').next().map(Phrase::of)
}

/// Beside a policy or a list of privileges, a `role` is who gets them.
fn is_grantee(setting: &Setting) -> bool {
    let is_what_it_gets = |name: Phrase| {
        name.has("policy, privilege*, permission*") && !name.has("boundary, deletion")
    };
    setting.is(Alarm::Grantee)
        || setting.name.without("id, name").ends_in("role")
            && setting.siblings().any(|(name, _)| is_what_it_gets(name))
}

fn names_a_role(setting: &Setting) -> bool {
    setting.is(Alarm::Role) && !setting.name.has("key, token, secret, log*, description, path")
}

fn compare(setting: &Setting, old: &Phrase, new: &Phrase) -> Option<&'static str> {
    let is_plain =
        Level::is_plain(new) && (Level::is_plain(old) || Level::of(old) == Some(Level::Nothing));
    if !is_plain && !names_a_role(setting) {
        return None;
    }
    let is_other = match (Level::of(old), Level::of(new)) {
        (Some(old), Some(new)) if old != new => return (old < new).then_some(RISES),
        (Some(Level::Maintain | Level::Admin | Level::Owner), None)
        | (None, Some(Level::Nothing | Level::Guest | Level::Read)) => false,
        _ => old != new && !old.is_less_specific_than(new),
    };
    let is_bound = setting.resource.is(Thing::Grant) && !setting.name.has("access");
    (is_other && is_bound).then_some(OTHER_ROLE)
}

fn first_role(setting: &Setting, role: &Phrase) -> Option<&'static str> {
    let level = Level::of(role)?;
    if setting.resource.is_created() {
        return (names_a_role(setting) && level >= Level::Admin).then_some(ADMINISTERS);
    }
    let is_about_access = names_a_role(setting) || Alarm::AccessContext.is_in(&setting.context());
    (Level::is_plain(role) && is_about_access).then_some(RISES)
}
