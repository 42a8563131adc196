use super::*;
use crate::value::sample;

fn changes(before: &str, after: &str) -> Vec<String> {
    let sign = |edit: &Edit| match edit {
        Edit::Added(_) => "+",
        Edit::Removed(_) => "-",
        Edit::Replaced(..) => "~",
        Edit::Reordered(_) => "order",
        Edit::Respelled(..) => "layout",
        Edit::Remarked(..) => "mark",
    };
    let diff = Diff::between(&sample(before), &sample(after));
    diff.changes.iter().map(|change| format!("{} {:#}", sign(&change.edit), change.path)).collect()
}

#[test]
fn a_shuffle_with_an_edit_is_two_changes() {
    let before = r#"{"env": [{"name":"a","value":"1"}, {"name":"b","value":"2"}]}"#;
    let after = r#"{"env": [{"name":"b","value":"3"}, {"name":"a","value":"1"}]}"#;
    assert_eq!(changes(before, after), ["order env", r#"~ env[name="b"].value"#]);
}

#[test]
fn blocks_without_a_name_pair_by_likeness() {
    let before = r#"{"in": [{"from":22,"to":22,"net":"a"}, {"from":80,"to":80,"net":"a"}]}"#;
    let after = r#"{"in": [{"from":80,"to":80,"net":"b"}]}"#;
    assert_eq!(changes(before, after), ["- in[0]", "~ in[0].net"]);
}

#[test]
fn repeated_elements_are_counted() {
    assert_eq!(changes(r#"{"a": [1,1,1]}"#, r#"{"a": [1]}"#), ["- a[1]", "- a[2]"]);
}

#[test]
fn goes_inside_documents() {
    assert_eq!(changes(r#"{"d": "{\"p\":80}"}"#, r#"{"d": "{\"p\":81}"}"#), ["~ d.p"]);
    assert_eq!(changes(r#"{"d": "{\"p\":80}"}"#, r#"{"d": "{ \"p\": 80 }"}"#), ["layout d"]);
    assert_eq!(changes(r#"{"d": "p: 1 # a\n"}"#, r#"{"d": "p: 2 # b\n"}"#), ["~ d.p", "layout d"]);
}

#[test]
fn a_path_stops_at_a_mark() {
    assert_eq!(changes(r#"{"s": {"k":1}}"#, r#"{"s": {"!": {"k":2}}}"#), ["~ s"]);
    assert_eq!(changes(r#"{"s": {"k":1}}"#, r#"{"s": {"!": {"k":1}}}"#), ["mark s"]);
}

#[test]
fn only_a_map_of_labels_is_split_against_null() {
    assert_eq!(changes(r#"{"tags": null}"#, r#"{"tags": {"a":"b"}}"#), ["+ tags.a"]);
    assert_eq!(changes(r#"{"on": null}"#, r#"{"on": {"a":null}}"#), ["~ on"]);
}

#[test]
fn past_the_budget_blocks_read_as_removed_and_added() {
    let list = |ttl: u32| {
        let blocks: Vec<_> =
            (0..1500).map(|n| format!(r#"{{"a":{n},"b":{n},"ttl":{ttl}}}"#)).collect();
        sample(&format!(r#"{{"list":[{}]}}"#, blocks.join(",")))
    };
    let diff = Diff::between(&list(1), &list(2));
    assert!(diff.has_unpaired);
    assert_eq!(diff.changes.len(), 3000);
}
