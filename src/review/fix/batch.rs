//! Several fixes written together, and what the next plan shows of each.

use foldhash::{HashMap, HashSet};

use super::{Aim, Applicability, Cures, Fix};
use crate::noise::Kind;
use crate::plan::{Action, Entry};
use crate::review::{Rename, Resource, Review};
use crate::rules::Clears;
use crate::source::edit::{Obstacle, PendingEdits};
use crate::value::Path;

/// One fix, and the resources that it is for.
pub struct ChosenFix<'a> {
    pub fix: &'a Fix,
    pub members: Vec<usize>,
}

#[derive(Default)]
pub struct Batch<'a> {
    pub pending: PendingEdits,
    pub taken: Vec<ChosenFix<'a>>,
    pub refused: Vec<(ChosenFix<'a>, Obstacle)>,
    /// How many fixes only `--all` would add, and how many rows are left to a person.
    pub unsafe_left: usize,
    pub manual_left: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixOutcome {
    Cleared,
    ClearsAfterApply,
    DidNotHelp,
}

impl<'a> Batch<'a> {
    /// Every safe fix. With [`Applicability::Unsafe`], also the best other one of each row.
    pub fn up_to(limit: Applicability, review: &'a Review) -> Self {
        let mut batch = Self::default();
        // The create of a rename has the same fix as its delete.
        let is_own =
            |&index: &usize| !matches!(review.resources[index].rename, Some(Rename::From { .. }));
        for members in fix_groups(review, review.in_reading_order().filter(is_own)) {
            let fixes = review.fixes(members[0]);
            let of = |applicability| {
                // Any other cure would fight the controller that owns the value.
                let cures = fixes.iter().take_while(|fix| fix.aim != Aim::LeaveToController);
                cures.filter(move |fix| {
                    fix.edits.as_ref().is_some_and(|edits| edits.applicability == applicability)
                })
            };
            let mut chosen: Vec<&Fix> = of(Applicability::Safe).collect();
            let best = of(Applicability::Unsafe).next();
            if limit >= Applicability::Unsafe {
                chosen.extend(best);
            } else if best.is_some_and(|fix| fix.writable().is_some()) {
                batch.unsafe_left += 1;
            }
            let is_manual = |fix: &Fix| fix.writable().is_some();
            if chosen.is_empty() && best.is_none() && fixes.iter().any(is_manual) {
                batch.manual_left += 1;
            }
            for fix in chosen {
                batch.add(ChosenFix { fix, members: members.to_vec() });
            }
        }
        batch
    }

    /// `fix` is of one resource in a row, whose other blocks each get their own fix of that title.
    pub fn of_row(review: &'a Review, row: &[usize], fix: &Fix, pending: PendingEdits) -> Self {
        let mut batch = Self { pending, ..Self::default() };
        for members in fix_groups(review, row.iter().copied()) {
            let fixes = review.fixes(members[0]);
            let same = fixes.iter().find(|own| std::ptr::eq(*own, fix));
            if let Some(own) = same.or_else(|| fixes.iter().find(|own| own.title == fix.title)) {
                batch.add(ChosenFix { fix: own, members: members.to_vec() });
            }
        }
        batch
    }

    fn add(&mut self, chosen: ChosenFix<'a>) {
        let Some(edits) = &chosen.fix.edits else { return };
        let is_same = |other: &ChosenFix| {
            chosen.fix.text().is_some()
                && (&other.fix.title, &other.fix.body) == (&chosen.fix.title, &chosen.fix.body)
        };
        let applied = match &edits.list {
            Ok(list) => self.pending.apply(list),
            Err(obstacle) => Err(obstacle.clone()),
        };
        match (applied, self.taken.last_mut()) {
            (Err(obstacle), _) => self.refused.push((chosen, obstacle)),
            (Ok(()), Some(last)) if is_same(last) => last.members.extend(chosen.members),
            (Ok(()), _) => self.taken.push(chosen),
        }
    }

    /// One for each fix that was taken. `next` is of one plan, made after they were written.
    pub fn outcomes(&self, review: &Review, next: &Review) -> Vec<FixOutcome> {
        let by_address: HashMap<_, _> =
            next.resources.iter().map(|resource| (object(&resource.entry), resource)).collect();
        let outcome = |ChosenFix { fix, members }: &ChosenFix| {
            let Some(edits) = &fix.edits else { return FixOutcome::DidNotHelp };
            let entries = members.iter().map(|&member| &review.resources[member].entry);
            let mut now = entries.filter_map(|entry| by_address.get(&object(entry)));
            match (now.any(|resource| still_has(resource, &edits.cures)), &edits.cures) {
                (false, _) => FixOutcome::Cleared,
                (true, Cures::Changes(_, Clears::AfterApply)) => FixOutcome::ClearsAfterApply,
                (true, _) => FixOutcome::DidNotHelp,
            }
        };
        self.taken.iter().map(outcome).collect()
    }
}

fn fix_groups(review: &Review, resources: impl Iterator<Item = usize>) -> Vec<&[usize]> {
    let mut seen = HashSet::default();
    let fix_groups = resources.map(|resource| review.fix_groups.members_of(resource));
    fix_groups.filter(|members| seen.insert(members[0])).collect()
}

/// What the state calls it before the apply.
fn object(entry: &Entry) -> (&str, Option<&str>) {
    (entry.moved_from.as_deref().unwrap_or(&entry.address).as_str(), entry.deposed.as_deref())
}

fn still_has(resource: &Resource, cures: &Cures) -> bool {
    let Cures::Changes(paths, _) = cures else { return resource.entry.action == Action::Delete };
    // Elements have other indexes in each instance and each plan.
    let meets = |a: &Path, b: &Path| a.keys().zip(b.keys()).all(|(a, b)| a == b);
    let mut causes = resource.changes.iter().filter(|judged| judged.kind() != Some(Kind::Computed));
    causes.any(|judged| paths.iter().any(|path| meets(path, &judged.change.path)))
}

/// The resources that `next` destroys or replaces, and `review` did not.
pub fn newly_destroyed<'a>(review: &Review, next: &'a Review) -> Vec<&'a Resource> {
    let is_destroyed = |resource: &&Resource| resource.entry.action.is_destructive();
    let before: HashSet<_> = review
        .resources
        .iter()
        .filter(is_destroyed)
        .map(|resource| object(&resource.entry))
        .collect();
    next.resources
        .iter()
        .filter(is_destroyed)
        .filter(|resource| !before.contains(&object(&resource.entry)))
        .collect()
}
