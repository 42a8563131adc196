//! A value that says who is let in, and now says anyone.

use super::setting::{Setting, words_of};
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Decision, Level, Strength};
use crate::risk::{Risk, RiskKind};

const ANYONE: &str = "The new value stands for anyone, or for anyone with an account.";
const NOT_PRIVATE: &str = "It was private, and no longer is.";
const NO_SIGN_IN: &str = "Requests are let in with no authentication.";
const DEFAULT_ALLOWS: &str = "What no rule matches was refused, and is now let in.";
const NO_LONGER_REFUSED: &str = "What this rule matches was refused, and is now let through.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    let old = words_of(&setting.before);
    // With no old value to go by, only the name can tell.
    if old.is_none() && !setting.is(Alarm::Audience) && !setting.name.has("authorization") {
        return None;
    }
    let new = words_of(&setting.after)?;
    let risk = opens_to_anyone(setting, old.as_ref(), &new)
        .or_else(|| drops_authentication(setting, old.as_ref(), &new))
        .or_else(|| stops_refusing(setting, old.as_ref()?, &new))?;
    let is_default = setting.may_be_default() && setting.resource.leaves_at_default(&setting.path);
    (!is_default).then_some(risk)
}

fn opens_to_anyone(setting: &Setting, old: Option<&Phrase>, new: &Phrase) -> Option<Risk> {
    let was_private = old.is_some_and(|old| old.is("private"));
    let why = if Level::is_anyone(new) && !old.is_some_and(Level::is_anyone) {
        ANYONE
    } else if was_private && !new.has("private, internal, none, owner") {
        NOT_PRIVATE
    } else {
        return None;
    };
    let is_audience = was_private && why == ANYONE || setting.is(Alarm::Audience);
    (is_audience && !setting.is_refusal()).then(|| setting.risk(RiskKind::Exposes, why))
}

fn drops_authentication(setting: &Setting, old: Option<&Phrase>, new: &Phrase) -> Option<Risk> {
    let is_none = |words: &Phrase| words.is("none, no auth, anonymous, allow anonymous");
    let had_some = match old {
        Some(old) => !is_none(old) && Strength::of(old) != Some(Strength::Off),
        None => setting.resource.is_created() && setting.name.has("authorization"),
    };
    (is_none(new) && had_some && setting.is(Alarm::Authentication))
        .then(|| setting.risk(RiskKind::Exposes, NO_SIGN_IN))
}

fn stops_refusing(setting: &Setting, old: &Phrase, new: &Phrase) -> Option<Risk> {
    let (old, new) = (Decision::of(old)?, Decision::of(new)?);
    if old != Decision::Deny || new == Decision::Deny || !setting.is(Alarm::Action) {
        return None;
    }
    Some(if new == Decision::Allow && setting.is(Alarm::DefaultAction) {
        setting.risk(RiskKind::Exposes, DEFAULT_ALLOWS)
    } else {
        setting.risk(RiskKind::Unprotects, NO_LONGER_REFUSED)
    })
}
