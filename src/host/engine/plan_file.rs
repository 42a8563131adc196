//! A saved plan holds every secret, so it lives in a private folder that does not outlast tfsift.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::host::private;
use crate::host::signals::TempFolder;

#[derive(Debug)]
pub struct PlanFile {
    path: PathBuf,
    _folder: TempFolder,
}

impl PlanFile {
    /// A copy that cannot change between the review and the apply.
    pub fn copy_of(plan: &Path) -> Result<Self> {
        Self::holding(File::open(plan).with_context(|| format!("cannot read {}", plan.display()))?)
    }

    /// The engine keeps the mode of a file that is already there.
    pub(super) fn empty() -> Result<Self> {
        Self::holding(io::empty())
    }

    fn holding(content: impl Read) -> Result<Self> {
        let folder = TempFolder::new().context("cannot create a temporary folder")?;
        let path = folder.path().join("plan.tfplan");
        private::write(&path, content).context("cannot store the plan in a temporary folder")?;
        Ok(Self { path, _folder: folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn keep_as(&self, destination: &Path) -> Result<()> {
        File::open(&self.path)
            .and_then(|plan| private::write(destination, plan))
            .with_context(|| format!("cannot write {}", destination.display()))
    }

    /// `None` where the engine left the file empty.
    pub(super) fn written(self) -> Option<Self> {
        self.path.metadata().is_ok_and(|file| file.len() > 0).then_some(self)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_copy_is_private_and_goes_with_its_folder() {
        let home = tempfile::tempdir().unwrap();
        let original = home.path().join("plan.bin");
        fs::write(&original, "reviewed").unwrap();
        let copy = PlanFile::copy_of(&original).unwrap();
        let folder = copy.path().parent().unwrap().to_owned();

        fs::write(&original, "changed since the review").unwrap();
        copy.keep_as(&original).unwrap();
        assert_eq!(fs::read_to_string(&original).unwrap(), "reviewed");
        assert!(copy.keep_as(home.path()).is_err());
        #[cfg(unix)]
        assert_eq!([&folder, copy.path(), &original].map(private::mode), [0o700, 0o600, 0o600]);

        drop(copy);
        assert!(!folder.exists());
    }
}
