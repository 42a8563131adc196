//! A list of a resource's own parts, which gets shorter.

use super::setting::Setting;
use crate::names::alarm::Thing;
use crate::risk::{Risk, RiskKind, wording};

const DROPPED: &str = "By its name, this is a part that keeps data, and it goes.";
const ONE_ZONE: &str = "It ran in several zones, and now runs in one.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    let resource = setting.resource;
    let left = setting.after.opened().as_list()?.len();
    if !resource.is_updated() || left >= setting.before.children().count() {
        return None;
    }
    if left == 1 && setting.name.ends_in("zones") && !resource.noun.has("dns, token, policy") {
        return Some(setting.risk(RiskKind::Unprotects, ONE_ZONE));
    }
    let keeps_data = resource.noun.ends_in("table") && setting.name.is("column, columns")
        || resource.is(Thing::Machine) && setting.name.is("disk, disks");
    let lost = setting.lost();
    let what = format!("{} - {}", setting.label, wording::list(&lost));
    (keeps_data && setting.path.len() == 1 && !lost.is_empty())
        .then(|| setting.risk_saying(RiskKind::LosesData, what, DROPPED))
}
