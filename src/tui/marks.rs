//! Review marks: which resources are ticked, and what of that is kept for the next plan.

use foldhash::HashSet;

use crate::noise::Verdict;
use crate::review::{Group, Resource, Review};

pub struct Marks {
    ticked: Vec<bool>,
    /// Those of earlier plans too, the oldest first.
    stored: Vec<String>,
}

impl Marks {
    pub fn new(review: &Review, stored: Vec<String>) -> Self {
        let known: HashSet<&String> = stored.iter().collect();
        let was_ticked = |resource| {
            !known.is_empty() && review.mark_of(resource).is_some_and(|it| known.contains(&it))
        };
        Self { ticked: review.resources.iter().map(was_ticked).collect(), stored }
    }

    pub fn are_ticked(&self, resources: &[usize]) -> bool {
        resources.iter().all(|&resource| self.ticked[resource])
    }

    /// Returns whether all of them will be remembered.
    pub fn set(&mut self, review: &Review, resources: &[usize], is_ticked: bool) -> bool {
        resources.iter().for_each(|&resource| self.ticked[resource] = is_ticked);
        let marks: Vec<String> =
            resources.iter().filter_map(|&it| review.mark_of(&review.resources[it])).collect();
        let changed: HashSet<&String> = marks.iter().collect();
        self.stored.retain(|mark| !changed.contains(mark));
        let is_remembered = marks.len() == resources.len();
        self.stored.extend(marks.into_iter().filter(|_| is_ticked));
        is_remembered
    }

    pub fn tick_for_now(&mut self, resources: impl Iterator<Item = usize>) {
        resources.for_each(|resource| self.ticked[resource] = true);
    }

    pub fn stored(&self) -> &[String] {
        &self.stored
    }

    /// The rows that have a box and no tick.
    pub fn open_rows<'a>(&'a self, review: &'a Review) -> impl Iterator<Item = &'a Group> {
        with_box(review).filter(|group| !self.are_ticked(&group.members))
    }
}

pub fn with_box(review: &Review) -> impl Iterator<Item = &Group> {
    review.groups.iter().filter(|group| has_box(review.first_of(group)))
}

/// Noise, and what an earlier plan had just so, need no reading.
pub fn has_box(resource: &Resource) -> bool {
    resource.verdict() != Verdict::Noise && !resource.is_seen()
}
