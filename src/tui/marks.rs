//! Review marks: which rows of which resources are ticked, and what of that is kept for the next
//! plan. A resource is reviewed once it is ticked in each row that it is in.

use foldhash::HashSet;

use crate::noise::Verdict;
use crate::review::outline::{Item, Scope};
use crate::review::{Resource, Review};

pub struct Marks<'a> {
    review: &'a Review,
    /// Each a resource and an item.
    ticked: HashSet<(usize, usize)>,
    /// Those of earlier plans too, the oldest first.
    stored: Vec<String>,
}

impl<'a> Marks<'a> {
    pub fn new(review: &'a Review, stored: Vec<String>) -> Self {
        let known: HashSet<&String> = stored.iter().collect();
        let mut ticked = HashSet::default();
        if known.is_empty() {
            return Self { review, ticked, stored };
        }
        for resource in 0..review.resources.len() {
            let was_ticked = |scope| {
                review.review_mark(resource, scope).is_some_and(|mark| known.contains(&mark))
            };
            for scope in scopes(review, resource).filter(|scope| was_ticked(*scope)) {
                ticked.extend(review.outline().parts(&[resource], scope));
            }
        }
        Self { review, ticked, stored }
    }

    pub fn are_ticked(&self, resources: &[usize], scope: Scope) -> bool {
        self.review.outline().parts(resources, scope).all(|part| self.ticked.contains(&part))
    }

    /// Returns whether all of them will be remembered.
    pub fn set(&mut self, resources: &[usize], scope: Scope, is_ticked: bool) -> bool {
        let review = self.review;
        for part in review.outline().parts(resources, scope) {
            if is_ticked {
                self.ticked.insert(part);
            } else {
                self.ticked.remove(&part);
            }
        }
        let (mut touched, mut kept) = (HashSet::default(), Vec::new());
        for &resource in resources {
            for scope in scopes(review, resource) {
                let Some(mark) = review.review_mark(resource, scope) else { continue };
                if self.are_ticked(&[resource], scope) {
                    kept.push(mark.clone());
                }
                touched.insert(mark);
            }
        }
        self.stored.retain(|mark| !touched.contains(mark));
        self.stored.extend(kept);
        resources.iter().all(|&resource| review.review_mark(resource, scope).is_some())
    }

    /// Ticks rows until the explorer closes, and stores nothing.
    pub fn tick_for_now(&mut self, resources: &[usize], scope: Scope) {
        self.ticked.extend(self.review.outline().parts(resources, scope));
    }

    pub fn stored(&self) -> &[String] {
        &self.stored
    }

    /// The rows that have a box and no tick.
    pub fn unreviewed_rows(&self) -> impl Iterator<Item = &Item> {
        items_to_review(self.review)
            .filter(|item| !self.are_ticked(&item.members, Scope::Item(item.index)))
    }
}

/// The scopes that a resource's marks are stored for: the whole resource, and each row that it is
/// in where there are several.
fn scopes(review: &Review, resource: usize) -> impl Iterator<Item = Scope> {
    let items = review.outline().items_of(resource);
    let parts = if items.len() > 1 { items } else { &[] };
    parts.iter().map(|&item| Scope::Item(item)).chain([Scope::Whole])
}

pub fn items_to_review(review: &Review) -> impl Iterator<Item = &Item> {
    review.outline().items.iter().filter(|item| needs_review(&review.resources[item.members[0]]))
}

/// Whether its row has a box to tick. Noise, and what an earlier plan had just so, need no reading.
pub fn needs_review(resource: &Resource) -> bool {
    resource.verdict() != Verdict::Noise && !resource.is_seen()
}
