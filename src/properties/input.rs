//! No input panics, and none reaches the terminal as anything but text.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value as Json, json};

use super::{everything_said, generate};
use crate::plan::{self, Address};
use crate::rules::Rules;
use crate::testing::{cases, fixture, review_of, seeded};
use crate::value::{Pattern, hcl, json};

/// Reviews whatever can be read of `input`.
fn check(input: &str) {
    let Ok(plans) = plan::read(input) else { return };
    let said = everything_said(&review_of(plans, Rules::default()));
    let has_control = |line: &&str| {
        let text = anstream::adapter::strip_str(line).to_string();
        text.contains(hcl::is_invisible) || line.contains("\x1b[2J")
    };
    assert_eq!(said.lines().find(has_control), None);
}

fn inputs() -> Vec<String> {
    let logs = ["terraform-shapes.log", "tofu-shapes.log", "terraform-0.12.log", "atlantis.md"];
    let cases = cases().into_iter().flat_map(|case| case.text.into_iter().chain([case.json]));
    logs.map(|name| fixture(&format!("logs/{name}"))).into_iter().chain(cases).collect()
}

#[rustfmt::skip]
const SCRAPS: [&str; 22] = [
    "", "\n", "é", "\u{a0}", "\"", "\\", "\\ud800", "{", "\n}\n", "[", "]", ",", ":", "null", "\n)",
    " -> ", "<<-EOT\n", "\nEOT\n", "\x1b[", "\n- ", "jsonencode(", " # forces replacement",
];

#[test]
fn a_replacement_with_no_planned_object() {
    let change = r#"{"actions":["delete","create"],"before":{"a":1},"replace_paths":[["a"]]}"#;
    let plan = format!(r#"{{"resource_changes":[{{"address":"box.a","change":{change}}}]}}"#);
    assert!(plan::read(&plan).is_ok());
    check(&plan);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_plan_with_any_value_in_any_place(plan in generate::any_plan(), edits in generate::edits()) {
        check(&generate::edited(&plan, &edits).to_string());
    }

    #[test]
    fn mangled_json_or_text(
        mut input in select(inputs()),
        edits in vec((any::<Index>(), 0..40_usize, select(&SCRAPS[..])), 1..8),
    ) {
        for (at, length, scrap) in edits {
            let start = input.floor_char_boundary(at.index(input.len().max(1)));
            input.replace_range(start..input.floor_char_boundary(start + length), scrap);
        }
        check(&input);
    }

    #[test]
    fn any_scraps_of_a_document_in_a_string(
        texts in [r#"(a|é|1|: |:|- |\n|\n  |#|"|'|\{|\}|\[|\]|,| = |\|\n|---\n|&|\*|<<E\n|\nE\n|/\*|\$\{|\\|a "b" \{){0,16}"#; 2],
    ) {
        let [before, after] = texts.map(|text| json!({"text": text}));
        let change = json!({"actions": ["update"], "before": before, "after": after});
        check(&json!({"resource_changes": [{"address": "box.a", "change": change}]}).to_string());
    }

    #[test]
    fn the_json_reader_agrees_with_serde(value in generate::value(), is_pretty: bool) {
        let source = if is_pretty { format!("{value:#}") } else { value.to_string() };
        let written = json::write(&json::parse(&source).unwrap()).unwrap();
        prop_assert_eq!(serde_json::from_str::<Json>(&written).unwrap(), value);
    }

    #[test]
    fn an_address_or_a_path_that_parses_keeps_its_text(
        text in r#"(module\.|data\.|[a.\[\]"\\*0é]|\["|"\]|\\u00|\$\$\{|\*\*|9{20}){0,10}"#,
    ) {
        prop_assert!(Address::parse(&text).is_none_or(|address| address.as_str() == text));
        prop_assert!(text.parse::<Pattern>().ok().is_none_or(|pattern| pattern.to_string() == text));
    }
}
