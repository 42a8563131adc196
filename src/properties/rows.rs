//! Folding and layout lose nothing, and the totals are the engine's.

use proptest::prelude::*;

use super::generate;
use crate::layout::Line;
use crate::layout::detail::{self, Depth, Options};
use crate::layout::row::name_of;
use crate::noise::{Judged, Verdict};
use crate::plan::Action;
use crate::review::Resource;
use crate::review::outline::Scope;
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
    fn every_real_edit_is_in_one_row_that_is_true_of_all_its_members(plan in generate::any_plan()) {
        let review = review(&[&plan.to_string()]);
        let told = |resource: usize, item: usize| -> Vec<_> {
            let copies = review.copies(&review.resources[resource]);
            let changes = review.changes_in(Scope::Item(item), resource);
            let real = changes.filter(|(index, judged)| judged.is_real() && !copies.has(*index));
            let shown = |(index, judged): (usize, &Judged)| match review.resources[resource].rebuilt_at(index) {
                Some(rebuilt) => rebuilt.changes.clone(),
                None => vec![judged.change.clone()],
            };
            real.flat_map(shown).collect()
        };
        for (index, resource) in review.resources.iter().enumerate() {
            let items = review.outline().items_of(index);
            prop_assert!(!items.is_empty());
            let covered = items.iter().map(|&item| review.changes_in(Scope::Item(item), index).count());
            prop_assert_eq!(covered.sum::<usize>(), resource.changes.len());
            for item in items.iter().map(|&item| &review.outline().items[item]) {
                let first = &review.resources[item.members[0]];
                prop_assert_eq!((resource.verdict(), &resource.entry.action), (item.verdict, &first.entry.action));
                if resource.entry.action == Action::Update {
                    prop_assert_eq!(told(index, item.index), told(item.members[0], item.index));
                }
            }
        }
    }

    #[test]
    fn the_text_report_names_every_real_resource(plan in generate::any_plan()) {
        let review = review(&[&plan.to_string()]);
        let report = super::written(|out| crate::report::text::write(&review, None, out));
        for index in (0..review.resources.len()).filter(|&index| review.resources[index].verdict() == Verdict::Real) {
            let name = Line::plain(name_of(&review, index)).to_string();
            prop_assert!(report.contains(&name), "{name}");
        }
    }

    #[test]
    fn groups_partition_the_resources_and_agree_on_what_is_real(plan in generate::any_plan()) {
        let review = review(&[&plan.to_string()]);
        let mut members: Vec<_> = review.groups.iter().flatten().copied().collect();
        members.sort_unstable();
        prop_assert_eq!(members, Vec::from_iter(0..review.resources.len()));

        // Only in an update must the values agree too: any other row names each of its members.
        let real = |resource: &Resource| -> Vec<_> {
            let is_update = resource.entry.action == Action::Update;
            let changes = resource.changes.iter().filter(|judged| judged.is_real()).map(|judged| judged.change.clone());
            changes.map(|change| (change.path, is_update.then_some(change.edit))).collect()
        };
        for resource in &review.resources {
            let first = &review.resources[review.groups[resource.group][0]];
            prop_assert_eq!((resource.verdict(), &resource.entry.action), (first.verdict(), &first.entry.action));
            prop_assert_eq!(real(resource), real(first));
        }
    }
}
