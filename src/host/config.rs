//! Finds, reads and writes a project's `.tfsift.toml`.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{input, project_file};
use crate::rules::Rules;

const FILE_NAME: &str = ".tfsift.toml";
const MAX_BYTES: u64 = 4 << 20;

/// The nearest settings file, from `folder` upward, as a path from the working directory.
pub fn find(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let found = folder.ancestors().map(|above| above.join(FILE_NAME)).find(|file| file.exists())?;
    let working = env::current_dir().ok()?.canonicalize().ok()?;
    let mut way_up = PathBuf::new();
    for above in working.ancestors() {
        if let Ok(way_down) = found.strip_prefix(above) {
            return Some(way_up.join(way_down));
        }
        way_up.push("..");
    }
    Some(found)
}

pub fn nearest_or_new(folder: &Path) -> PathBuf {
    let here = if folder == Path::new(".") { FILE_NAME.into() } else { folder.join(FILE_NAME) };
    find(folder).unwrap_or(here)
}

/// `folder`, relative to the folder that `file` is in. Empty where it is not below that.
pub fn path_from(file: &Path, folder: &Path) -> PathBuf {
    let below = || {
        let base = path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.canonicalize().ok()?.strip_prefix(base).ok()?.to_path_buf())
    };
    below().unwrap_or_default()
}

pub fn load(file: &Path) -> Result<Rules> {
    Rules::parse(&file.display().to_string(), &read(file)?)
}

pub fn read(file: &Path) -> Result<String> {
    let read = || -> Result<String> {
        ensure_within_limit(fs::metadata(file)?.len())?;
        Ok(input::text(&fs::read(file)?)?.into_owned())
    };
    read().with_context(|| format!("cannot read {}", file.display()))
}

pub fn write(file: &Path, text: &str) -> Result<()> {
    let write = || -> Result<()> {
        ensure_within_limit(text.len() as u64)?;
        Ok(project_file::replace(file, text.as_bytes())?)
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

fn ensure_within_limit(size: u64) -> Result<()> {
    ensure!(size <= MAX_BYTES, "it is over the limit of {} MiB", MAX_BYTES >> 20);
    Ok(())
}
