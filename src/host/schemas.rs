//! Providers' schemas, cached by the lock file: the engine takes many seconds over a large one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use super::engine::{LOCK_FILE, Runner};
use super::private;
use crate::source::Schemas;

/// A cache in another form goes in another folder.
const FOLDER: &str = "tfsift/schemas-1";

/// What is known of the providers that one folder's lock file pins.
pub struct Cache(PathBuf);

impl Cache {
    /// `None` without a lock file.
    pub fn of(folder: &Path) -> Option<Self> {
        let lock = fs::read(folder.join(LOCK_FILE)).ok()?;
        let home = etcetera::choose_base_strategy().ok()?.cache_dir();
        Some(Self(home.join(FOLDER).join(format!("{:.32x}.json", Sha256::digest(lock)))))
    }

    pub fn load(&self) -> Option<Schemas> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    pub fn fill(&self, runner: &Runner) -> Result<Schemas> {
        let schemas: Schemas = serde_json::from_slice(&runner.provider_schemas()?)
            .context("the engine printed no schema")?;
        // A cache that cannot be written costs only time.
        _ = self.save(&schemas);
        Ok(schemas)
    }

    fn save(&self, schemas: &Schemas) -> Result<()> {
        private::create_folder(self.0.parent().context("no folder")?)?;
        Ok(private::write(&self.0, serde_json::to_vec(schemas)?.as_slice())?)
    }
}
