//! A key that the server adds. Its absence from the configuration proves nothing, and neither
//! does drift: a deleted argument and an outside tag look the same, and the apply removes them.

use crate::names::Support;
use crate::noise::grammar::time;
use crate::noise::site::Site;
use crate::noise::{Finding, Kind};
use crate::value::Value;

/// A shorter id, such as `1`, can equal another object's by chance.
const MIN_UNIQUE_ID: usize = 8;

pub const OWN_ID: Finding =
    Finding::proved(Kind::ServerOnly, "The removed value is the resource's own id.");
const BOOKKEEPING: Finding = Finding::likely(
    Kind::ServerOnly,
    "The removed key's name and value both look like the server's bookkeeping.",
    "The configuration may have set it until now. If it is back after an apply, the server owns it: see --since.",
);
const CAME_BACK: Finding = Finding::likely(
    Kind::ServerOnly,
    "The last applied plan removed this key too, and it came back.",
    "Someone may have added it again by hand, or that apply may have failed. Planning straight after an apply would settle it.",
);

pub fn detect(site: &Site) -> Option<Finding> {
    let (key, old) = (site.key()?, site.edit.vacated()?);
    let depth_in_body = site.innermost_document().map(|(depth, _)| site.path.len() - depth);
    let is_in_body = depth_in_body.is_some()
        || site.path.len() > 1 && site.path.iter().all(|it| it.key().is_some());
    let is_bookkeeping = || old.as_scalar().is_some_and(|value| is_bookkeeping(key, value));
    if !site.is_label() && is_own_id(site, key, old, depth_in_body == Some(1)) {
        Some(OWN_ID)
    } else if is_in_body && !site.is_label() && is_bookkeeping() {
        Some(BOOKKEEPING)
    } else {
        (site.came_back() && !holds_another_id(site, old)).then_some(CAME_BACK)
    }
}

/// The key must be about ids: many an id is just the name that the user also gives to `name`.
pub fn is_own_id(site: &Site, key: &str, old: &Value, is_at_top_of_body: bool) -> bool {
    let entry = site.subject.entry;
    let Some(id) = entry.id() else { return false };
    let is_equal = id.inspect(|id| {
        id.as_scalar().is_some_and(|id| old.inspect(|old| old.as_scalar() == Some(id)))
    });
    if !is_equal {
        return false;
    }
    let is_named_by_argument = entry.before.as_map().is_some_and(|arguments| {
        arguments
            .iter()
            .any(|(name, value)| Support::IdArgument.is_in(name) && value.as_str() == Some(key))
    });
    let is_plain_id = Support::BareId.is_in(key);
    let is_unique = id.inspect(|id| id.as_scalar().is_some_and(|id| id.len() >= MIN_UNIQUE_ID));
    is_at_top_of_body && (is_named_by_argument || is_plain_id)
        || is_unique && Support::Id.is_in(key)
}

fn is_bookkeeping(key: &str, value: &str) -> bool {
    let is_event_time = Support::EventTime.is_in(key);
    let is_version_tag = Support::VersionTag.is_in(key);
    is_event_time && (time::is_timestamp(value) || time::is_epoch(value))
        || is_version_tag && !value.contains(' ') && value.contains(|c: char| c.is_ascii_digit())
        || key == "_ts" && time::is_epoch(value)
}

/// A link to another managed object was somebody's choice.
fn holds_another_id(site: &Site, old: &Value) -> bool {
    let judge = site.subject.judge;
    old.any(&|part| {
        judge.ids.contains(part) && site.subject.entry.id() != Some(part)
            || part.as_str().is_some_and(|id| judge.plan.unchanged.has_id(id))
    })
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{Case, update};

    fn dropped(member: &str) -> Case {
        let body = |text: String| format!(r#"{{"id":"64b0c1d2e3","data":{text:?}}}"#);
        update(&body(format!(r#"{{{member},"port":1}}"#)), &body(r#"{"port":1}"#.into()))
    }

    #[test]
    fn the_own_id_is_noise_but_another_id_is_real() {
        assert_eq!(dropped(r#""_id":"64b0c1d2e3""#).judged(), ["data._id: noise server-only"]);
        assert_eq!(dropped(r#""_id":"64b0c1d2e4""#).verdicts(), ["real"]);
        assert_eq!(dropped(r#""name":"64b0c1d2e3""#).verdicts(), ["real"]);
    }

    #[test]
    fn bookkeeping_needs_both_its_name_and_its_value() {
        assert_eq!(
            dropped(r#""createdAt":"2026-01-02T03:04:05Z""#).verdicts(),
            ["likely server-only"]
        );
        assert_eq!(dropped(r#""expires_at":"2026-01-02T03:04:05Z""#).verdicts(), ["real"]);
        assert_eq!(dropped(r#""updated":true"#).verdicts(), ["real"]);
        assert_eq!(dropped(r#""version":3"#).verdicts(), ["real"]);
    }

    #[test]
    fn a_removal_that_came_back_needs_the_same_value_or_a_counter() {
        let again = |now: &str, then: &str| dropped(now).since(dropped(then)).verdicts();
        assert_eq!(again(r#""mode":"a""#, r#""mode":"a""#), ["likely server-only"]);
        assert_eq!(again(r#""mode":"a""#, r#""mode":"b""#), ["real"]);
        assert_eq!(again(r#""revision":3"#, r#""revision":2"#), ["likely server-only"]);
        assert_eq!(again(r#""limit":3"#, r#""limit":2"#), ["real"]);
    }
}
