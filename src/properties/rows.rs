//! Folding and layout lose nothing, and the totals are the engine's.

use proptest::prelude::*;

use super::generate;
use crate::layout::detail::{self, Depth, Options};
use crate::plan::Action;
use crate::review::Resource;
use crate::testing::{cases, review, seeded};

#[test]
fn totals_equal_the_engines_own_line() {
    let mut count = 0;
    for case in cases() {
        let mut lines = case.text.iter().flat_map(|text| text.lines());
        let Some(line) = lines.find(|line| line.starts_with("Plan: ")) else { continue };
        let totals = review(&[&case.json]).totals();
        let ours = format!(
            " {} to add, {} to change, {} to destroy",
            totals.add, totals.change, totals.destroy
        );
        assert!(line.contains(&ours), "{case:?}:{ours} against {line}");
        count += 1;
    }
    assert!(count > 0);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_change_has_a_line(plan in generate::any_plan()) {
        let review = review(&[&plan.to_string()]);
        for (index, resource) in review.resources.iter().enumerate() {
            let options = Options { depth: Depth::Context, ..Options::default() };
            let lines = detail::lines(&review, &[index], index, options);
            for change in 0..resource.changes.len() {
                prop_assert!(lines.iter().any(|line| line.change == Some(change)));
            }
        }
    }

    #[test]
    fn groups_partition_the_resources_and_agree_on_what_is_real(plan in generate::any_plan()) {
        let review = review(&[&plan.to_string()]);
        let mut members: Vec<_> = review.groups.iter().flat_map(|it| it.members.clone()).collect();
        members.sort_unstable();
        prop_assert_eq!(members, Vec::from_iter(0..review.resources.len()));

        // Only in an update must the values agree too: any other row names each of its members.
        let real = |resource: &Resource| -> Vec<_> {
            let is_update = resource.entry.action == Action::Update;
            let changes = resource.changes.iter().filter(|it| it.is_real()).map(|it| it.change.clone());
            changes.map(|it| (it.path, is_update.then_some(it.edit))).collect()
        };
        for resource in &review.resources {
            let group = &review.groups[resource.group];
            let first = review.first_of(group);
            prop_assert_eq!((resource.verdict(), &resource.entry.action), (group.verdict, &first.entry.action));
            prop_assert_eq!(real(resource), real(first));
        }
    }
}
