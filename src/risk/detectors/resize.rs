//! An update in place that restarts a machine or a database, or asks what it cannot do.

use std::cmp::Ordering;

use super::setting::{Naming, Setting};
use crate::grammar::amount;
use crate::names::alarm::{Alarm, Thing};
use crate::risk::{Risk, RiskKind, cited};

const RESTARTS: &str = "A machine is usually stopped to be given another size.";
const BOOTS_ANEW: &str = "A machine is usually restarted to be given other user data.";
const REBUILDS: &str = "A machine that takes another image in place is usually reinstalled.";
const UPGRADES: &str = "A database is usually restarted to run another version.";
const DOWNGRADES: &str = "An upgrade in place can rarely be undone in place.";
const SHRINKS: &str = "By its name, this is an amount that can usually only grow.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    let resource = setting.resource;
    let (old, new) = setting.scalars().filter(|(old, new)| !old.is_empty() && !new.is_empty())?;
    if !resource.is_updated() || setting.is_element() {
        return None;
    }
    let risk = if is_engine_version(setting) {
        match amount::compare_versions(old, new)? {
            Ordering::Greater => setting.risk(RiskKind::WillFail, DOWNGRADES),
            Ordering::Less
                if resource.is(Thing::Replicated) || setting.is(Alarm::EngineVersion) =>
            {
                setting.risk(RiskKind::Interrupts, UPGRADES)
            }
            _ => return None,
        }
    } else if is_storage(setting) {
        let shrinks = new != "0" && amount::compare(old, new)? == Ordering::Greater;
        shrinks.then(|| setting.risk(RiskKind::WillFail, SHRINKS))?
    } else if is_size(setting, new) {
        setting.risk(RiskKind::Interrupts, RESTARTS)
    } else if is_of_machine(setting, Alarm::BootData) {
        setting.risk(RiskKind::Interrupts, BOOTS_ANEW)
    } else if is_of_machine(setting, Alarm::Image) && !cited::names(resource, setting) {
        setting.risk(RiskKind::LosesData, REBUILDS)
    } else {
        return None;
    };
    (!resource.is(Thing::Template) && !setting.is_in_document).then_some(risk)
}

fn is_of_machine(setting: &Setting, alarm: Alarm) -> bool {
    setting.path.len() == 1 && setting.is(alarm) && setting.resource.is(Thing::Machine)
}

fn is_size(setting: &Setting, new: &str) -> bool {
    let resource = setting.resource;
    let is_class = || {
        // A `size` may be that of its storage.
        let is_amount = setting.name.is("size") && new.starts_with(char::is_numeric);
        let is_named_size = !is_amount && setting.path.len() == 1;
        let runs = resource.is(Thing::Machine) || resource.is(Thing::Replicated);
        is_named_size && runs && setting.is(Alarm::ServiceClass) && !cited::names(resource, setting)
    };
    setting.is(Alarm::MachineSize)
        || resource.is(Thing::Machine)
            && setting.is(Alarm::Hardware)
            && Alarm::Hardware.is_in(&setting.keys())
        || is_class()
}

fn is_engine_version(setting: &Setting) -> bool {
    let is_own_version = setting.path.len() == 1
        && setting.name.ends_in("version")
        && setting.resource.is(Thing::Versioned);
    (is_own_version || setting.is(Alarm::EngineVersion))
        && !setting.name.has("tls*, ssl*, key, secret, password, wo, api, schema, client, protocol")
}

fn is_storage(setting: &Setting) -> bool {
    setting.is(Alarm::Storage)
        || setting.resource.is(Thing::Volume)
            && (setting.naming == Naming::Type || setting.path.len() == 1)
            && setting.name.has("size, capacity")
}
