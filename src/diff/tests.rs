use super::*;
use crate::value::sample;

fn changes(before: &str, after: &str) -> Vec<String> {
    let sign = |edit: &Edit| match edit {
        Edit::Added(_) => "+",
        Edit::Removed(_) => "-",
        Edit::Replaced(..) => "~",
        Edit::Reordered(_) => "order",
        Edit::Respelled(Respelling::Layout, ..) => "layout",
        Edit::Respelled(Respelling::Comments, ..) => "comments",
        Edit::Respelled(Respelling::KeyOrder, ..) => "keys",
        Edit::Respelled(Respelling::KeyQuotes, ..) => "quotes",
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
    assert_eq!(
        changes(r#"{"d": "p: 1 # a\n"}"#, r#"{"d": "p: 2 # b\n"}"#),
        ["~ d.p", "comments d"]
    );
}

fn in_text(before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|text| serde_json::json!({"d": text}).to_string());
    changes(&before, &after)
}

#[test]
fn the_order_of_a_sort_is_a_change_even_beside_another() {
    let before = r#"{"by":[{"a":1,"b":-1}],"n":1}"#;
    assert_eq!(in_text(before, r#"{"n":2,"by":[{"b":-1,"a":1}]}"#), ["keys d.by[0]", "~ d.n"]);
    assert_eq!(in_text(before, r#"{"n":1,"by":[{"a":1,"b":-1}]}"#), ["layout d"]);
    assert_eq!(in_text(before, r#"{"by":[{"c":1,"a":1,"b":-1}],"n":1}"#), ["+ d.by[0].c"]);
}

#[test]
fn quotes_on_a_yaml_key_are_a_change_only_where_they_change_its_type() {
    assert_eq!(in_text("on: 1\nb: 2\n", "\"on\": 1\n\"b\": 3\n"), ["quotes d.on", "~ d.b"]);
    assert_eq!(in_text("7d: 1\nb: 2\n", "\"7d\": 1\n\"b\": 2\n"), ["layout d"]);
}

#[test]
fn goes_inside_hcl_and_keeps_the_order_of_its_blocks() {
    let (a, b) = ("path \"a\" { can = [1] }\n", "path \"b\" {\n  can = [1]\n  n = 2\n}\n");
    let both = format!("{a}{b}");
    assert_eq!(in_text(&both, &format!("{a}path \"b\" {{\nn=2\ncan=[1,]\n}}")), ["layout d"]);
    assert_eq!(in_text(&both, &both.replacen("[1]", "[1, 2]", 1)), ["+ d.path.a.can[1]"]);
    assert_eq!(in_text(&both, &format!("{b}{a}")), ["keys d"]);
    assert_eq!(in_text(&both, b), ["- d.path.a"]);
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
