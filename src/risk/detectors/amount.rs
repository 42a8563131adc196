//! A retention, a minimum or a version of TLS that goes the wrong way.

use std::cmp::Ordering;

use super::setting::Setting;
use crate::grammar::amount;
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Thing};
use crate::risk::{Risk, RiskKind, cited, wording};

const FEWER_BACKUPS: &str = "By its name, this says how far back it can be restored.";
const EXPIRES: &str = "By its name, this says how much is kept. What is past the new limit goes.";
const LOWER_MINIMUM: &str = "By its name, this is a minimum that protects less as it falls.";
const RARER_ROTATION: &str = "The key or secret is rotated less often.";
const OLDER_TLS: &str = "An older version of TLS is accepted.";
const FEWER_CHECKS: &str = "By its name, each element of this list checks or records something.";

pub fn detect(setting: &Setting) -> Option<Risk> {
    if setting.resource.is_created() || setting.goes_with_block() {
        return None;
    }
    if setting.is_list() {
        return loses_checks(setting);
    }
    let (old, new) = setting.scalars()?;
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    if !has_digit(old) || !has_digit(new) || cited::measures(setting.resource, setting) {
        return None;
    }
    let falls = || amount::compare(old, new) == Some(Ordering::Greater);
    let rises = || amount::compare(old, new) == Some(Ordering::Less);
    if setting.is(Alarm::Retention) {
        let is_shorter = new != FOR_EVER && (old == FOR_EVER || falls());
        is_shorter.then(|| shorter_retention(setting))
    } else if setting.is(Alarm::Minimum) && falls() {
        Some(setting.risk(RiskKind::Unprotects, LOWER_MINIMUM))
    } else if setting.is(Alarm::RotationPeriod) && (new == "0" || old != "0" && rises()) {
        Some(setting.risk(RiskKind::Unprotects, RARER_ROTATION))
    } else if is_tls_version(setting, old) && amount::tls_minor(new)? < amount::tls_minor(old)? {
        Some(setting.risk(RiskKind::Unprotects, OLDER_TLS))
    } else {
        None
    }
}

/// As a retention, wherever it is allowed at all.
const FOR_EVER: &str = "-1";

fn shorter_retention(setting: &Setting) -> Risk {
    let is_way_back =
        Alarm::Backup.is_in(&setting.context()) || setting.resource.is(Thing::Safeguard);
    if is_way_back {
        setting.risk(RiskKind::Unprotects, FEWER_BACKUPS)
    } else {
        setting.risk(RiskKind::LosesData, EXPIRES)
    }
}

fn is_tls_version(setting: &Setting, old: &str) -> bool {
    let says_so = setting.name.has("version, min*, protocol") || Phrase::of(old).has("tls*");
    says_so && Alarm::TlsVersion.is_in(&setting.context().after(&setting.name))
}

/// One that is swapped for another is taken as renamed.
fn loses_checks(setting: &Setting) -> Option<Risk> {
    let is_shorter = setting.after.children().count() < setting.before.children().count();
    let keys = setting.keys();
    let is_reversed = Alarm::Exclusion.is_in(&keys) || Alarm::Exemption.is_in(&keys);
    if !is_shorter || !Alarm::Checks.is_in(&keys) || is_reversed {
        return None;
    }
    let lost = setting.lost();
    let what = format!("{} - {}", setting.label, wording::list(&lost));
    let are_names = !lost.is_empty() && lost.iter().all(|element| element.as_str().is_some());
    are_names.then(|| setting.risk_saying(RiskKind::Unprotects, what, FEWER_CHECKS))
}
