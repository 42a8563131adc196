//! A key that the server adds. Its absence from the configuration proves nothing, and neither
//! does drift: a deleted argument and an outside tag look the same, and the apply removes them.

use super::reorder;
use crate::grammar::{address, time};
use crate::names::{Support, Veto, words};
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind, author, reader};
use crate::value::{Side, Step, Value};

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
    author::REDONE_BY_HAND,
);

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    let old = context.edit.removed_value()?;
    if reader::is_label(context) {
        return None;
    }
    let on_sight = context.key().and_then(|key| {
        let depth_in_body =
            context.innermost_document().map(|body| context.path.len() - body.depth);
        if is_own_id(context, key, old, depth_in_body == Some(1)) {
            return Some(OWN_ID);
        }
        let is_in_body = depth_in_body.is_some() || is_in_free_form_object(context);
        let is_users_key = context.path.keys().any(|key| Veto::Entries.is_in(key));
        (is_in_body && !is_users_key && is_bookkeeping(key, old.as_scalar()?))
            .then_some(BOOKKEEPING)
    });
    on_sight.or_else(|| {
        let came_back = author::is_back_after_apply(context)
            && (context.key().is_some() || is_sole_block(context, old))
            && !holds_another_id(context, old);
        came_back.then_some(CAME_BACK)
    })
}

fn is_in_free_form_object(context: &ChangeContext) -> bool {
    match &context.path[..] {
        [_] => false,
        [Step::Key(map), Step::Key(_)] => !Veto::UserKeys.is_in(map),
        steps => steps.iter().all(|step| step.key().is_some()),
    }
}

/// A block that goes is a removed key, unless it is a rule that somebody keeps adding.
fn is_sole_block(context: &ChangeContext, old: &Value) -> bool {
    let was_alone = matches!(context.parent(Side::Before).and_then(Value::as_list), Some([_]));
    let is_setting =
        !old.any(&|part| part.as_str().is_some_and(|text| address::ip(text).is_some()));
    was_alone
        && context.parent(Side::After).is_some_and(Value::is_empty)
        && old.as_map().is_some()
        && is_setting
        && !reorder::acts_matches_or_runs(old)
}

/// The key must be about ids, and the server must have made the id: many an id is just a name.
pub fn is_own_id(context: &ChangeContext, key: &str, old: &Value, is_at_top_of_body: bool) -> bool {
    let entry = context.resource.entry;
    let Some(id) = entry.id().filter(|id| is_same_scalar(id, old)) else { return false };
    let is_named_by_argument = entry.before.as_map().is_some_and(|arguments| {
        arguments
            .iter()
            .any(|(name, value)| Support::IdArgument.is_in(name) && value.as_str() == Some(key))
    });
    let is_echo = is_at_top_of_body && (is_named_by_argument || Support::BareId.is_in(key))
        || Support::Id.is_in(key)
            && id.inspect(looks_generated)
            && !may_be_its_parent(context, key, id);
    is_echo && !stays_under_another_key(&entry.after, id, key)
}

/// Many a resource takes the id of the one that it belongs to, such as its network or its account.
fn may_be_its_parent(context: &ChangeContext, key: &str, id: &Value) -> bool {
    let resource = context.resource;
    let is_shared = resource.judge.index.ids.get(id).is_some_and(|count| *count > 1)
        || id.as_str().is_some_and(|id| resource.judge.index.plan.info.unchanged.has_id(id));
    let is_argument = context.path.len() == 1 && context.key().is_some_and(|own| own == key);
    let noun = words::split(&resource.entry.address.resource_type).last().unwrap_or_default();
    let is_about_itself = Support::BareId.is_in(key) || words::has_any(key, noun);
    is_shared || is_argument && !is_about_itself
}

fn is_same_scalar(a: &Value, b: &Value) -> bool {
    a.inspect(|a| b.inspect(|b| a.as_scalar().is_some() && a.as_scalar() == b.as_scalar()))
}

/// Unique, and with more digits than a name has. A text plan may hide the name that it equals.
fn looks_generated(id: &Value) -> bool {
    let text = id.as_scalar().unwrap_or_default();
    text.len() >= MIN_UNIQUE_ID && text.bytes().filter(u8::is_ascii_digit).count() >= 4
}

/// Providers keep copies of the server's answer, where the id stays under `id` or the removed key.
fn stays_under_another_key(planned: &Value, id: &Value, removed_key: &str) -> bool {
    planned.any(&|part| {
        let fields = part.as_map().into_iter().flat_map(|map| map.iter());
        let mut others = fields.filter(|(key, _)| *key != "id" && *key != removed_key);
        others.any(|(_, value)| value.as_str().is_some() && is_same_scalar(value, id))
    })
}

pub fn is_bookkeeping(key: &str, value: &str) -> bool {
    let is_event_time = Support::EventTime.is_in(key);
    let is_version_tag = Support::VersionTag.is_in(key);
    is_event_time && (time::is_timestamp(value) || time::is_epoch(value))
        || is_version_tag && !value.contains(' ') && value.contains(|c: char| c.is_ascii_digit())
        || key == "_ts" && time::is_epoch(value)
}

/// A link to another managed object was somebody's choice.
fn holds_another_id(context: &ChangeContext, old: &Value) -> bool {
    let judge = context.resource.judge;
    old.any(&|part| {
        judge.index.ids.contains_key(part) && context.resource.entry.id() != Some(part)
            || part.as_str().is_some_and(|id| judge.index.plan.info.unchanged.has_id(id))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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
    fn an_id_that_is_also_a_name_is_the_users() {
        let owner = |id: &str, name: &str| {
            let object = |body: &str| json!({"id": id, "name": name, "data": body}).to_string();
            update(&object(&json!({"owner_id": id}).to_string()), &object("{}")).verdict()
        };
        assert_eq!(owner("64b0c1d2e3", "web"), "noise");
        assert_eq!(owner("64b0c1d2e3", "64b0c1d2e3"), "real");
        assert_eq!(owner("external-dns", "hidden"), "real");
    }

    #[test]
    fn an_argument_that_holds_the_id_must_be_named_for_the_resource() {
        let unset = |key: &str| {
            let object = |value| json!({"id": "123456789012", key: value}).to_string();
            update(&object(json!("123456789012")), &object(json!(null))).verdict()
        };
        assert_eq!(unset("thing_id"), "noise");
        assert_eq!(unset("account_id"), "real");
    }

    #[test]
    fn an_id_that_another_resource_has_too_is_a_link() {
        let link = dropped(r#""vpc_id":"64b0c1d2e3""#);
        assert_eq!(link.verdict(), "noise");
        assert_eq!(link.beside_a_create().beside_a_create().verdict(), "real");
    }

    #[test]
    fn a_label_a_variable_or_a_rule_that_came_back_is_real() {
        let again = |before: &str, after: &str| update(before, after).again().verdict();
        assert_eq!(again(r#"{"annotations":{"a":"b"}}"#, r#"{"annotations":{}}"#), "likely");
        assert_eq!(again(r#"{"encryption":[{"kind":"aes"}]}"#, r#"{"encryption":[]}"#), "likely");
        for name in ["tags", "tags_all", "tag_list", "matchLabels", "node_selector", "variables"] {
            for (old, new) in
                [(r#"{"a":"b"}"#, "{}"), (r#"["a"]"#, "null"), (r#"[{"key":"a"}]"#, "[]")]
            {
                let object = |value| format!(r#"{{"{name}":{value}}}"#);
                assert_eq!(again(&object(old), &object(new)), "real", "{name} {old}");
            }
        }
        assert_eq!(again(r#"{"ingress":[{"from":"10.0.0.0/8"}]}"#, r#"{"ingress":[]}"#), "real");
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
