//! Something that ran, and is scaled to nothing or switched off.

use super::setting::{Naming, Setting, words_of};
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Strength, Switch, Thing};
use crate::risk::{Risk, RiskKind};

const NONE_LEFT: &str = "By its name, this says how many run. None will.";
const NO_COPY: &str = "No second copy is left to take over.";
const STOPS: &str = "By its name, this says whether it runs.";
const SILENCED: &str = "By the name of its type, it protects or watches something else.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    if setting.may_be_default() || setting.is_element() {
        return None;
    }
    let (old, new) = (words_of(&setting.before), words_of(&setting.after)?);
    if new.is("0") && setting.is(Alarm::Capacity) {
        return scales_to_zero(setting);
    }
    if is_last_copy(setting, &new) {
        return Some(setting.risk(RiskKind::Unprotects, NO_COPY));
    }
    let (old, new) = (old.and_then(|old| Strength::of_running(&old)), Strength::of_running(&new)?);
    let is_turned_off = old == Some(Strength::On) && new == Strength::Off;
    let is_turned_on = old != Some(Strength::On) && new == Strength::On;
    if is_turned_off && setting.is(Alarm::Running) || is_turned_on && setting.is(Alarm::Stopped) {
        return Some(stopped(setting));
    }
    let key = Phrase::of(setting.path.name());
    let is_main_switch = setting.naming == Naming::Type
        && (is_turned_off && key.has("enable*, active, status, state")
            || is_turned_on && key.has("disable*"));
    // Turning off a way in is the safe direction, and a safeguard's switch has its own detector.
    let is_other = setting.resource.is(Thing::Credential) || Switch::named(&setting.name).is_some();
    (is_main_switch && !is_other).then(|| stopped(setting))
}

fn is_last_copy(setting: &Setting, new: &Phrase) -> bool {
    let had = setting.before.as_scalar().and_then(|count| count.parse::<u32>().ok());
    let is_standby = setting.name.has("standby, standbys") && new.is("0");
    let is_only_node = new.is("1")
        && setting.name.is("node count, nodes, cluster size, num nodes")
        && setting.resource.is(Thing::Replicated);
    is_standby && had > Some(0) || is_only_node && had > Some(1)
}

fn scales_to_zero(setting: &Setting) -> Option<Risk> {
    let had_some = setting.before.as_scalar().is_some() || setting.is_written();
    let is_copy = setting.name.has("replica*") && setting.resource.is(Thing::Replicated);
    had_some.then(|| {
        if is_copy {
            setting.risk(RiskKind::Unprotects, NO_COPY)
        } else {
            setting.risk(RiskKind::Interrupts, NONE_LEFT)
        }
    })
}

fn stopped(setting: &Setting) -> Risk {
    if setting.resource.is(Thing::Alert) || setting.resource.is(Thing::Safeguard) {
        setting.risk(RiskKind::Unprotects, SILENCED)
    } else {
        setting.risk(RiskKind::Interrupts, STOPS)
    }
}
