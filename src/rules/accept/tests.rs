use super::ExactDiff;
use super::edit::{Item, append, prune};
use crate::rules::Rules;

const NAME: &str = ".tfsift.toml";

fn item(address: &str, caption: &str) -> Item {
    let fingerprint = "0123456789abcdef0123456789abcdef".parse().unwrap();
    let diff = ExactDiff { path: "data.x".into(), caption: caption.into(), fingerprint };
    Item { unit: String::new(), address: address.into(), diff }
}

fn has(text: &str, item: &Item) -> bool {
    Rules::parse(NAME, text).unwrap().accepted().rule_for(&item.address, &item.diff).is_some()
}

#[test]
fn pruning_all_that_was_appended_gives_the_users_text_back() {
    let items = [item("box.a", "1 -> 2"), item("box.b", "1 -> 2"), item("box.c", "+ 3")];
    for own in [
        "# Ours.\nversion = 1\n",
        "# Ours.\r\n\r\n[[mute]]\r\ntype = 'a'\r\npath = 'b'  # Why.\r\n",
    ] {
        let text = append(NAME, own, "Harmless.", &items).unwrap();
        assert!(text.starts_with(own) && items.iter().all(|item| has(&text, item)), "{text}");
        assert_eq!(text.matches('\n').count() == text.matches("\r\n").count(), own.contains('\r'));
        assert_eq!(append(NAME, &text, "Again.", &items).unwrap(), text);
        assert_eq!(prune(NAME, &text, |_| true).unwrap(), (own.into(), items.to_vec()));
    }
}

#[test]
fn pruning_some_keeps_the_others_and_the_comments() {
    let items = [item("box.a", "1 -> 2"), item("box.b", "1 -> 2"), item("box.c", "+ 3")];
    let text =
        append(NAME, "", "Harmless.", &items).unwrap().replace("diffs = [", "diffs = [ # Note.");
    for stale in &items {
        let (pruned, _) = prune(NAME, &(text.clone() + "# Last.\n"), |item| item == stale).unwrap();
        assert!(items.iter().all(|item| has(&pruned, item) == (item != stale)), "{pruned}");
        assert!(pruned.contains("# Note.") && pruned.ends_with("]\n# Last.\n"), "{pruned}");
    }
}

#[test]
fn text_from_a_plan_stays_text() {
    let odd = item("box.a[\"'''\\\"\n[[mute]]\"]", "\"\u{202e}\u{1b}\" -> \"\\\\\"");
    let text = append(NAME, "", "Two\nlines", std::slice::from_ref(&odd)).unwrap();
    assert!(has(&text, &odd) && text.is_ascii() && text.lines().count() == 7, "{text}");
}

#[test]
fn a_caption_that_says_something_else_matches_nothing() {
    let accepted = item("box.a", "1 -> 2");
    let text = append(NAME, "", "Harmless.", std::slice::from_ref(&accepted)).unwrap();
    assert!(!has(&text.replace("1 -> 2", "1 -> 1"), &accepted));
}

#[test]
fn a_table_needs_its_reason_and_an_edit_never_breaks_the_file() {
    let error = Rules::parse(NAME, "\n[[accept]]\nreason = ' '\ndiffs = []").unwrap_err();
    assert!(error.to_string().starts_with(".tfsift.toml:2: `reason` is empty"), "{error}");
    let error = append(NAME, "accept = []\n", "Harmless.", &[item("box.a", "+ 1")]).unwrap_err();
    assert!(error.to_string().contains("left as it was"), "{error}");
}
