//! Adds and removes the accepted diffs in a project's `.tfsift.toml`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config;
use crate::review::Review;
use crate::review::accept::Acceptance;
use crate::rules::accept::edit::{self, Item};

/// The project's settings, which need not exist yet.
pub struct Settings {
    file: PathBuf,
    /// The working folder, relative to the file's folder.
    folder: PathBuf,
}

impl Settings {
    /// The `chosen` file, or else the nearest one from `working` upward, or else a new one there.
    pub fn new(chosen: Option<PathBuf>, working: &Path) -> Self {
        let file = chosen.unwrap_or_else(|| config::nearest_or_new(working));
        Self { folder: config::path_from(&file, working), file }
    }

    pub fn name(&self) -> String {
        self.file.display().to_string()
    }

    pub fn accept(&self, review: &Review, acceptance: &Acceptance, reason: &str) -> Result<()> {
        let items = acceptance.taken.iter().map(|(index, diff)| {
            let resource = &review.resources[*index];
            let unit = self.unit(review, resource.unit);
            let address = resource.entry.address.to_string();
            Item { unit, address, diff: diff.clone() }
        });
        let text =
            edit::append(&self.name(), &self.text()?, reason.trim(), &Vec::from_iter(items))?;
        config::write(&self.file, &text)
    }

    /// Removes the accepted diffs that the plan lacks, among the addresses that `is_chosen` takes.
    /// Entries of other units are left alone: this plan says nothing of them.
    pub fn prune(&self, review: &Review, is_chosen: impl Fn(&str) -> bool) -> Result<Vec<Item>> {
        let units: Vec<String> =
            (0..review.units.len()).map(|unit| self.unit(review, unit)).collect();
        let live = review.exact_diffs();
        let (text, removed) = edit::prune(&self.name(), &self.text()?, |item| {
            units.contains(&item.unit)
                && is_chosen(&item.address)
                && !live.contains(&(item.address.as_str(), item.diff.clone()))
        })?;
        if !removed.is_empty() {
            config::write(&self.file, &text)?;
        }
        Ok(removed)
    }

    pub fn text(&self) -> Result<String> {
        if self.file.exists() { config::read(&self.file) } else { Ok(String::new()) }
    }

    fn unit(&self, review: &Review, unit: usize) -> String {
        let folder = self.folder.join(review.unit_name(unit).map_or(Path::new(""), Path::new));
        folder.to_string_lossy().replace('\\', "/").trim_end_matches('/').into()
    }
}
