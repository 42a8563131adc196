//! The hash under which the explorer stores that some changes were reviewed. What goes into it must
//! not change without a new version of the file of review marks.

use sha2::{Digest, Sha256};

use super::outline::Scope;
use super::{Resource, Review};
use crate::noise::{self, Kind};
use crate::plan::Action;
use crate::value::Value;

impl Review {
    /// `None` where the changes must be looked at anew in every plan:
    /// they destroy, or hold a secret or an argument that is not known yet.
    pub fn review_mark(&self, index: usize, scope: Scope) -> Option<String> {
        let resource = &self.resources[index];
        let Resource { entry, unit, .. } = resource;
        let is_invisible = entry.action == Action::Update && resource.changes.is_empty();
        if entry.action.is_destructive() || is_invisible || !entry.is_all_read() {
            return None;
        }
        let block = self.block(resource);
        let import =
            entry.import.as_ref().map_or(Some(String::new()), crate::value::json::write)?;
        let moved_from = entry.moved_from.as_ref().map_or("", |from| from.as_str());
        let object = [
            self.unit_name(*unit).unwrap_or_default(),
            entry.address.as_str(),
            entry.action.name(),
            moved_from,
            &import,
        ];
        let mut mark = Sha256::new_with_prefix(serde_json::to_vec(&object).ok()?);
        let changes = self.changes_in(scope, index).map(|(_, judged)| judged);
        let causes = changes.filter(|judged| judged.kind() != Some(Kind::Computed));
        for stored in noise::as_stored(entry, causes.map(|judged| &judged.change)) {
            let change = &stored.change;
            let may_be_set =
                resource.is_edited() || block.is_none_or(|block| block.sets(&change.path));
            if may_be_set && change.edit.after().is_some_and(Value::has_unknown) {
                return None;
            }
            mark.update(noise::digest(entry, change)?);
        }
        Some(format!("{:.32x}", mark.finalize()))
    }
}
