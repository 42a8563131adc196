//! A marked value appears nowhere, and neither does an unmarked copy of it.

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value as Json, json};

use super::{everything_said, generate};
use crate::testing::{review, seeded};
use crate::{plan, tui};

const CANARY: &str = "c4nary9x7Qz2m5";

/// The canary, in one of the shapes that a secret or a copy of it takes.
fn holder() -> impl Strategy<Value = Json> {
    select(vec![
        json!(CANARY),
        json!([1, CANARY]),
        json!({"inner": CANARY}),
        json!({CANARY: "as a key"}),
        json!(json!({"inner": CANARY}).to_string()),
        json!(format!("inner: {CANARY}\nother: 1\n")),
    ])
}

fn copy() -> impl Strategy<Value = Json> {
    let within_text = select(vec![
        json!(format!("https://example.com/?at={CANARY}&b")),
        json!(format!("#!/bin/sh\nrun {CANARY}\n")),
        json!(format!("a: 1 # {CANARY}\n")),
        json!(BASE64_STANDARD.encode(format!("#!/bin/sh\nrun {CANARY}\n"))),
    ]);
    prop_oneof![holder(), within_text]
}

/// Puts `planted` somewhere in `object`. Gives the mask that marks that place.
fn plant(object: &mut Json, at: Index, planted: Json) -> Json {
    object["slot"] = Json::Null;
    let pointer = at.get(&generate::pointers(object)).clone();
    *object.pointer_mut(&pointer).unwrap() = planted;
    let mut mask = object.clone();
    for place in generate::pointers(object) {
        if let Some(leaf) =
            mask.pointer_mut(&place).filter(|leaf| !leaf.is_object() && !leaf.is_array())
        {
            *leaf = false.into();
        }
    }
    *mask.pointer_mut(&pointer).unwrap() = true.into();
    mask
}

#[test]
fn opening_a_string_of_hcl_shows_no_secret_in_it() {
    let escaped = format!("{CANARY}\\tA1");
    let key = format!("-----BEGIN PRIVATE KEY-----\n{CANARY}\n-----END PRIVATE KEY-----");
    for job in [
        format!("env {{ PROXY_PASSWORD = \"{CANARY}\" }}"),
        format!("auth \"https://me:{CANARY}@example.com\" {{ n = 1 }}"),
        format!("/* {key} */\njob {{ n = 1 }}"),
        format!("job {{ x = \"{escaped}\" }}"),
    ] {
        let change = json!({"actions": ["update"], "before": {"job": "job { n = 0 }"}, "after": {"job": job}});
        let marked =
            json!({"actions": ["create"], "after": {"a": escaped}, "after_sensitive": {"a": true}});
        let entries = [("box.a", change), ("box.b", marked)];
        let plan = generate::plan_of(
            entries.map(|(at, change)| json!({"address": at, "change": change})).into(),
        );
        let said = everything_said(&review(&[&plan.to_string()]));
        assert!(!said.contains(CANARY), "{said}");
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_canary_is_in_no_report_frame_fix_copy_or_error(
        (mut plan, mut object) in (generate::plan(), generate::object()),
        (secret, copy) in (holder(), copy()),
        [marked_at, copied_at, cut_at]: [Index; 3],
        action in select(&["no-op", "update", "create", "delete"][..]),
        side in select(&["before", "after"][..]),
    ) {
        plant(&mut plan["resource_changes"][0]["change"][side], copied_at, copy.clone());
        let is_document = secret.is_string() && secret != CANARY;
        let key = if is_document { "plain" } else { CANARY };
        let mask = plant(&mut object, marked_at, secret);
        let change = json!({"actions": [action], "before": object, "after": object,
            "before_sensitive": mask, "after_sensitive": mask});
        let others = [
            json!({"address": "box.marked", "change": change}),
            json!({"address": format!("box.keyed[\"{key}\"]"), "change": {"actions": ["delete"]}}),
            json!({"address": "box.imported", "change": {"actions": ["no-op"], "importing": {"id": CANARY}}}),
        ];
        plan["resource_changes"].as_array_mut().unwrap().extend(others);
        plan["resource_drift"] = json!([plan["resource_changes"][0]]);
        plan["output_changes"] = json!({"out": {"actions": ["create"], "after": copy}});
        plan["checks"] = json!([{"status": "fail", "instances": [{"problems": [{"message": CANARY}]}]}]);

        let input = plan.to_string();
        let review = review(&[&input]);
        let error = plan::read(&input[..input.floor_char_boundary(cut_at.index(input.len()))]);
        let said = format!("{}{}{:?}", everything_said(&review), tui::tests::walk(&review), error.err());
        let leaks: Vec<_> = said.lines().filter(|line| line.contains(CANARY)).collect();
        prop_assert!(leaks.is_empty(), "{leaks:#?}");
    }
}
