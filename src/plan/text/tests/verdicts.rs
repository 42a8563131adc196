//! What text hides is no evidence.

use crate::noise::Verdict;
use crate::testing::review;

fn verdict(body: &str) -> Verdict {
    let text = format!(
        "  # box.a will be updated in-place\n  ~ resource \"box\" \"a\" {{\n{body}\n    }}\n\n\
        Plan: 0 to add, 1 to change, 0 to destroy.\n"
    );
    let resource = &review(&[&text]).resources[0];
    assert!(resource.entry.unread.is_empty(), "{body}");
    resource.verdict()
}

#[test]
fn whitespace_changes_may_hide_a_second_value_or_the_order_of_a_sort() {
    let respaced = |members: &str| {
        verdict(&format!("~ body = jsonencode( # whitespace changes\n{{\n{members}\n}}\n)"))
    };
    assert_eq!(respaced("a = 2\nb = 3"), Verdict::LikelyNoise);
    assert_eq!(respaced("a = 1\nb = -1"), Verdict::Real);
}

#[test]
fn swapped_pairs_are_real_beside_anything_hidden_or_a_reference() {
    let swapped = |value: &str, inside: &str, beside: &str| {
        let pair = |name: &str, value: &str| {
            format!("~ env {{\n~ name = {name}\n~ value = {value}\n{inside}}}\n")
        };
        let first = pair(r#""A" -> "B""#, &format!(r#""1" -> "{value}""#));
        let second = pair(r#""B" -> "A""#, &format!(r#""{value}" -> "1""#));
        verdict(&format!("{first}{second}{beside}"))
    };
    assert_eq!(swapped("2", "", ""), Verdict::LikelyNoise);
    assert_eq!(swapped("$(C)", "", ""), Verdict::Real);
    assert_eq!(swapped("2", "# (1 unchanged attribute hidden)\n", ""), Verdict::Real);
    assert_eq!(swapped("2", "", "# (1 unchanged block hidden)"), Verdict::Real);
}

#[test]
fn an_object_whose_names_are_hidden_may_be_free_form() {
    let emptied = "- from = [] -> null\n# (2 unchanged attributes hidden)\n}";
    assert_eq!(verdict(&format!("~ spec {{\n{emptied}")), Verdict::LikelyNoise);
    assert_eq!(verdict(&format!("~ manifest = {{\n{emptied}")), Verdict::Real);
}
