//! The renames of a review, one for each `moved` block.

use foldhash::HashSet;

use crate::review::outline::Item;
use crate::review::{Rename, Review};

pub struct Renaming {
    pub unit: usize,
    pub from: String,
    pub to: String,
    /// For the root module.
    pub block: String,
    /// Indexes into the review's resources. Each is paired with a create.
    pub deletes: Vec<usize>,
}

pub struct Renames {
    pub all: Vec<Renaming>,
    deletes: HashSet<usize>,
}

impl Review {
    pub fn renames(&self) -> Renames {
        let mut all = Vec::new();
        for unit in 0..self.units.len() {
            all.extend(self.fix_groups.moves(self, unit).all().map(|statement| Renaming {
                unit,
                from: statement.from.within(0),
                to: statement.to.within(0),
                block: statement.block(),
                deletes: statement.deletes.clone(),
            }));
        }
        let deletes = all.iter().flat_map(|renaming| &renaming.deletes).copied().collect();
        Renames { all, deletes }
    }
}

impl Renames {
    /// Whether the renames say all that the item's row would. A new object that has a risk, or
    /// other arguments than the old one, must still be read.
    pub fn stand_for(&self, review: &Review, item: &Item) -> bool {
        let is_exact =
            |delete: usize| review.resources[delete].rename.as_ref().is_some_and(Rename::is_exact);
        item.members.iter().all(|&member| {
            let resource = &review.resources[member];
            match resource.rename {
                Some(Rename::From { delete }) => {
                    self.deletes.contains(&delete) && is_exact(delete) && !resource.is_at_stake()
                }
                _ => self.deletes.contains(&member),
            }
        })
    }
}
