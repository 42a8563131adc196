//! Rows as a reader gets them, from plans that are written in a line. Values are as for [`sample`].

use crate::layout::detail::{self, Options};
use crate::layout::row::Row;
use crate::layout::units;
use crate::plan::{Action, Address, Entry, Plan};
use crate::review::Review;
use crate::rules::Rules;
use crate::testing::review_of;
use crate::value::sample;

fn entry(address: &str, action: Action, before: &str, after: &str) -> Entry {
    Entry::new(Address::parse(address).unwrap(), action, sample(before), sample(after))
}

fn update(address: &str, before: &str, after: &str) -> Entry {
    entry(address, Action::Update, before, after)
}

fn create(address: &str, after: &str) -> Entry {
    entry(address, Action::Create, "null", after)
}

fn plan(entries: impl IntoIterator<Item = Entry>) -> Plan {
    Plan { entries: entries.into_iter().collect(), ..Plan::default() }
}

fn review(entries: impl IntoIterator<Item = Entry>) -> Review {
    review_of([plan(entries)], Rules::default())
}

fn rows(review: &Review) -> Vec<String> {
    let row = |item| Row::of_item(review, item).on_one_line(0).to_string();
    review.outline().items.iter().map(row).collect()
}

/// The row of one update, without its address.
fn summary(before: &str, after: &str) -> String {
    rows(&review([update("box.a", before, after)]))[0].replace("~ box.a  ", "")
}

fn detail_of(review: &Review, item: usize) -> String {
    let members = &review.outline().items[item].members;
    let options = Options { is_report: true, ..Options::default() };
    let lines = detail::lines(review, members, members[0], options);
    lines.iter().map(|line| format!("{}\n", line.to_string().trim_end())).collect()
}

fn tagged(address: &str, owner: &str, size: u8) -> Entry {
    update(address, r#"{"n":1,"tags":{}}"#, &format!(r#"{{"n":{size},"tags":{{"by":"{owner}"}}}}"#))
}

#[test]
fn a_shared_edit_is_one_row_and_the_rest_keeps_its_own() {
    let review = review([
        tagged("box.a", "ops", 1),
        tagged("can.a", "ops", 2),
        tagged("jar.a", "ops", 1),
        tagged("tin.a", "dev", 1),
    ]);
    let expected = [
        "~ can.a  n 1 -> 2",
        r#"~ tin.a  + tags.by "dev""#,
        r#"~ 3 resources of 3 types  + tags.by "ops""#,
    ];
    assert_eq!(rows(&review), expected);
    assert_eq!(review.groups.len(), 4);
    assert!(detail_of(&review, 0).contains(r#"+ tags.by  "ops""#));
}

#[test]
fn two_unknowns_are_not_known_to_be_one_edit() {
    let unknown = |address| update(address, r#"{"key":"k"}"#, r#"{"key":"?"}"#);
    assert_eq!(rows(&review(["box.a", "can.a", "jar.a"].map(unknown))).len(), 3);
}

fn service(key: &str, name: &str, days: u16) -> Entry {
    create(&format!(r#"box.a["{key}"]"#), &format!(r#"{{"days":{days},"name":"{name}"}}"#))
}

#[test]
fn the_odd_create_has_its_own_row_wherever_it_sorts() {
    for odd in ["a", "b", "d"] {
        let days = |key| if key == odd { 1 } else { 30 };
        let review =
            review(["a", "b", "c", "d"].map(|key| service(key, &format!("{key}-log"), days(key))));
        let expected = format!(r#"+ box.a["{odd}"]  1 of 4 differs:  days 1 (others 30)"#);
        assert_eq!(rows(&review).len(), 2);
        assert!(rows(&review).contains(&expected), "{:?}", rows(&review));
    }
}

#[test]
fn a_value_that_follows_the_key_is_no_difference_and_one_that_stops_is() {
    let named = |names: [&str; 4]| {
        let keys = ["my_a", "my_b", "my_c", "my_d"].into_iter().zip(names);
        review(keys.map(|(key, name)| service(key, name, 30)))
    };
    let keyed = named(["/my-a", "/my-b", "/my-c", "/my-d"]);
    assert_eq!(rows(&keyed), ["+ box.a[*]  x4  my_a, my_b, my_c, my_d"]);
    assert!(!detail_of(&keyed, 0).contains("VARIES"));
    let odd = named(["/my-b", "/my-b", "/my-c", "/my-d"]);
    assert_eq!(rows(&odd)[0], r#"+ box.a["my_a"]  1 of 4 differs:  name "/my-b""#);
}

#[test]
fn a_number_in_a_value_follows_an_index_only_in_every_instance() {
    let subnet =
        |(index, range)| create(&format!("box.a[{index}]"), &format!(r#"{{"r":"{range}"}}"#));
    let rows_of =
        |ranges: [&'static str; 3]| rows(&review(ranges.into_iter().enumerate().map(subnet)));
    assert_eq!(rows_of(["10.0.0.0", "10.0.1.0", "10.0.2.0"]), ["+ box.a[*]  x3  [0], [1], [2]"]);
    assert!(rows_of(["30", "31", "30"]).concat().contains(r#"r "31" (others "30")"#));
}

#[test]
fn the_table_has_only_the_values_that_vary() {
    let review = review([("a", 1), ("b", 2), ("c", 3)].map(|(key, days)| service(key, key, days)));
    assert_eq!(rows(&review), ["+ box.a[*]  x3  a, b, c  (days varies)"]);
    let table = "VARIES      among the 3\n        days\n    a   1\n    b   2\n    c   3\nVALUES      of a\n";
    assert!(detail_of(&review, 0).contains(table), "{}", detail_of(&review, 0));
}

#[test]
fn the_odd_destroy_stands_out_and_each_id_is_shown() {
    let disk = |(index, size)| {
        let before =
            format!(r#"{{"id":"d-{index}x{size}","link":"/d-{index}x{size}","size":{size}}}"#);
        entry(&format!("box.a[{index}]"), Action::Delete, &before, "null")
    };
    let review = review([8, 8, 500].into_iter().enumerate().map(disk));
    assert!(rows(&review)[0].starts_with("- box.a[2]  1 of 3 differs:  size 500 (others 8)"));
    let detail = detail_of(&review, 1);
    assert!(detail.contains(r#""d-1x8""#) && !detail.contains(r#""/d-1x8""#), "{detail}");
}

#[test]
fn a_single_create_is_called_by_its_name() {
    for (resource_type, object, expected) in [
        ("acme_role", r#"{"path":"/","region":"eu","role_name":"ci"}"#, r#"role_name "ci""#),
        ("acme_bucket", r#"{"acl":"x","bucket":"logs","region":"eu"}"#, r#"bucket "logs""#),
        ("acme_pod", r#"{"a":"x","metadata":[{"name":"web"}]}"#, r#"metadata[0].name "web""#),
        ("acme_flag", r#"{"id":"?","path":"/","region":"eu","state":"on"}"#, r#"state "on""#),
    ] {
        let row = rows(&review([create(&format!("{resource_type}.a"), object)])).concat();
        assert_eq!(row, format!("+ {resource_type}.a  {expected}"));
    }
}

#[test]
fn values_lead_reorders_and_a_hint_must_be_true_of_all() {
    let (before, after) = (r#"{"a":["x","y"],"z":1}"#, r#"{"a":["y","x"],"z":2}"#);
    assert_eq!(summary(before, after), "z 1 -> 2, a 2 of 2 elements swapped");
    assert!(summary(before, &after.replace('2', "1")).ends_with("(same elements, new order)"));
}

#[test]
fn an_element_is_identified_only_by_what_every_member_has() {
    let rule = |address, port: u16| {
        let side = |from| format!(r#"{{"rule":[{{"from":"{from}","port":{port}}}]}}"#);
        update(address, &side("a"), &side("b"))
    };
    let said = |ports: [u16; 2]| rows(&review([rule("box.a", ports[0]), rule("box.b", ports[1])]));
    assert_eq!(said([22, 22]), [r#"~ box.*  x2  rule[0].from "a" -> "b" (port 22)"#]);
    assert_eq!(said([22, 80]), [r#"~ box.*  x2  rule[0].from "a" -> "b""#]);
}

#[test]
fn a_copy_is_shown_once_and_named_unless_it_is_surely_the_providers() {
    let both = |one: &str, other: &str| {
        let side = |value| format!(r#"{{"{one}":{{"k":{value}}},"{other}":{{"k":{value}}}}}"#);
        summary(&side(1), &side(2))
    };
    assert_eq!(both("tags", "tags_all"), "tags.k 1 -> 2");
    assert_eq!(both("most", "least"), "most.k 1 -> 2 (also in least)");
    assert_eq!(summary(r#"{"a":1,"a_all":1}"#, r#"{"a":2,"a_all":2}"#), "a 1 -> 2, a_all 1 -> 2");
}

#[test]
fn a_text_gives_its_changed_words_and_a_document_its_changed_comments() {
    let text = |old: &str, new: &str| {
        let side = |text| serde_json::json!({"t": text}).to_string();
        review([update("box.a", &side(old), &side(new))])
    };
    let query = "SELECT id, total, email FROM orders WHERE total > 100 ORDER BY total";
    let edited = text(query, &query.replace("100", "1000").replace(' ', "\n  "));
    assert_eq!(rows(&edited), [r#"~ box.a  t "> 100 ORDER" -> "> 1000 ORDER""#]);

    let keys = |indent: &str| (0..50).map(|key| format!("{indent}k{key}: 1\n")).collect::<String>();
    let commented =
        text(&format!("# old\na:\n{}", keys("  ")), &format!("# new\na:\n{}", keys("    ")));
    assert_eq!(rows(&commented), [r##"~ box.a  t comment "# old" -> "# new""##]);
    assert_eq!(detail_of(&commented, 0).lines().count(), 4);
}

#[test]
fn a_row_names_the_units_that_lack_or_vary_its_change() {
    let image = |new| plan([update("box.a", r#"{"v":1}"#, &format!(r#"{{"v":{new}}}"#))]);
    let mut untouched = Plan::default();
    untouched.info.unchanged.addresses.insert("box.a".into());
    let other_edit = plan([update("box.a", r#"{"w":1}"#, r#"{"w":2}"#)]);
    let plans = [image(2), image(2), image(3), untouched, other_edit, Plan::default()];
    let review = review_of(plans, Rules::default());
    let expected = "~ 2 units: box.a  x2  v 1 -> 2  not in unit3, unit4; differs in unit2";
    assert_eq!(rows(&review)[0], expected);
    let table = units::table(&review, None);
    assert_eq!(table[0].to_string().trim_end(), "unit0  unit1  unit2  unit3  unit4");
    assert_eq!(table[1].to_string(), "yes    yes    diff   NO     NO     ~ box.a  v 1 -> 2");
}

#[test]
fn a_log_tells_by_its_refreshes_which_unit_has_a_resource() {
    let refresh = "box.a: Refreshing state... [id=1]\n\n";
    let changed = "  # box.a will be updated in-place\n  ~ resource \"box\" \"a\" {\n      ~ v = 1 -> 2\n    }\n\n";
    let changed = format!("{refresh}{changed}Plan: 0 to add, 1 to change, 0 to destroy.\n");
    let same = format!("{refresh}No changes. Your infrastructure matches the configuration.\n");
    let review = crate::testing::review(&[&changed, &same]);
    assert_eq!(rows(&review), ["~ unit0: box.a  v 1 -> 2  not in unit1"]);
}
