//! What must hold however a log is cut or mangled.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{case, changes, log, loses_changes};
use crate::plan::{self, Entry, Plan};
use crate::testing::seeded;

/// Logs of one plan each.
fn singles() -> Vec<String> {
    let logs = [
        "terraform-shapes.log",
        "terraform-0.12.log",
        "terraform-actions.log",
        "tofu-apply-target.log",
    ];
    let cases = [
        "rec-aws-manual-drift",
        "rec-aws-moved-import-forget",
        "rec-aws-secrets",
        "rec-deposed",
        "rec-errored",
    ];
    logs.map(log).into_iter().chain(cases.map(case)).collect()
}

fn head(text: &str, lines: usize) -> String {
    text.split_inclusive('\n').take(lines).collect()
}

/// Outputs are left out: nothing marks their end, so a cut between two of them cannot be seen.
fn resources(plans: &[Plan]) -> Vec<(String, Vec<String>)> {
    let row = |entry: &Entry| (format!("{} {:?}", entry.address, entry.action), changes(entry));
    plans.iter().flat_map(|plan| &plan.entries).map(row).collect()
}

fn is_noticed_or_harmless(cut: &str, whole: &[Plan]) -> bool {
    let is_harmless =
        |plans: &[Plan]| resources(plans) == resources(whole) && !loses_changes(whole);
    plan::read(cut).ok().is_none_or(|plans| loses_changes(&plans) || is_harmless(&plans))
}

#[test]
fn a_cut_at_any_line_is_noticed_or_loses_no_resource() {
    let several = ["atlantis.md", "terragrunt-one-failed.log"].map(log);
    let outputs = case("rec-outputs-and-failed-check");
    for text in singles().into_iter().chain(several).chain([outputs]) {
        let whole = plan::read(&text).unwrap();
        for lines in 0..text.lines().count() {
            let cut = head(&text, lines);
            assert!(is_noticed_or_harmless(&cut, &whole), "{cut}");
        }
    }
}

#[test]
fn a_cut_in_a_plan_of_only_outputs_is_noticed() {
    let text = case("rec-outputs-and-failed-check");
    let end = text.lines().position(|line| line.starts_with("You can apply")).unwrap();
    for lines in 0..=end {
        assert!(plan::read(&head(&text, lines)).ok().is_none_or(|plans| loses_changes(&plans)));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_cut_plan_is_noticed_beside_a_whole_one(
        (cut, other) in (select(singles()), select(singles())),
        at: Index,
        layout in 0..3,
    ) {
        // With no line of its own yet, a plan leaves nothing to notice.
        let blank = cut.lines().take_while(|line| line.is_empty()).count();
        let lines = blank + 1 + at.index(cut.lines().count() - blank);
        let unit = |name: &str, text: &str| -> String {
            text.lines().map(|line| format!("03:04:05 STDOUT [{name}] tofu: {line}\n")).collect()
        };
        let join = |text: &str| match layout {
            0 => format!("{other}{text}"),
            1 => format!("{text}$ tofu plan\n{other}"),
            _ => unit("a", text) + &unit("b", &other),
        };
        let whole = plan::read(&join(&cut)).unwrap();
        prop_assert!(is_noticed_or_harmless(&join(&head(&cut, lines)), &whole));
    }
}
