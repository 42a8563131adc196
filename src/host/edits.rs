//! Writes edits to the user's `.tf` files, all of them or none, and names those files for git.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};

use super::project_file;
use crate::source::edit::FileChange;

/// Refuses a file that is not as it was read.
pub fn write(changes: &[FileChange]) -> Result<()> {
    for FileChange { path, old, .. } in changes {
        ensure_reads(path, old.as_deref())?;
    }
    for (done, FileChange { path, old, new, .. }) in changes.iter().enumerate() {
        // Two of the paths may be links to one file.
        if let Err(error) = replace(path, old.as_deref(), Some(new)) {
            undo(&changes[..done]).with_context(|| format!("{error:#}, and then"))?;
            return Err(error);
        }
    }
    Ok(())
}

/// Puts back all that it can. A file that has been edited again is left as it is.
pub fn undo(changes: &[FileChange]) -> Result<()> {
    let mut outcome = Ok(());
    for FileChange { path, old, new, .. } in changes {
        let undone = replace(path, Some(new), old.as_deref());
        outcome = outcome.and(undone);
    }
    outcome.context("cannot put a file back")
}

/// `None` is a file that does not exist.
fn replace(path: &Path, expected: Option<&str>, text: Option<&str>) -> Result<()> {
    ensure_reads(path, expected)?;
    let written = match text {
        Some(text) => project_file::replace(path, text.as_bytes()),
        None => fs::remove_file(path),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn ensure_reads(path: &Path, expected: Option<&str>) -> Result<()> {
    let found = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.with_context(|| format!("cannot read {}", path.display()))?),
    };
    if found.as_deref() != expected {
        bail!("{} has changed since it was read", path.display());
    }
    Ok(())
}

/// How a patch names some files.
pub struct PatchNames {
    /// One for each file, with `/` between its parts.
    pub names: Vec<String>,
    /// Where `git apply` must be run, if the working folder will not do: it skips what is outside.
    pub apply_in: Option<PathBuf>,
}

/// Paths from the top of the repository, as git names files, or else from a folder that holds them
/// all.
pub fn names(changes: &[FileChange]) -> Result<PatchNames> {
    let working = Path::new(".").canonicalize()?;
    let real = |change: &FileChange| {
        change.path.canonicalize().unwrap_or_else(|_| working.join(&change.path))
    };
    let paths: Vec<PathBuf> = changes.iter().map(real).collect();
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let nearest = if holds_all(&working.as_path()) {
        working.as_path()
    } else {
        paths[0].ancestors().skip(1).find(holds_all).context("the files share no folder")?
    };
    let top = nearest.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(nearest);
    let name = |path: &PathBuf| {
        let parts =
            path.strip_prefix(top).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    };
    let apply_in = (nearest != working).then(|| top.to_owned());
    Ok(PatchNames { names: paths.iter().map(name).collect(), apply_in })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(folder: &Path, name: &str, old: Option<&str>) -> FileChange {
        let path = folder.join(name);
        if let Some(old) = old {
            fs::write(&path, old).unwrap();
        }
        FileChange { path, old: old.map(String::from), new: "new".into(), patch: None }
    }

    fn texts(changes: &[FileChange]) -> Vec<Option<String>> {
        changes.iter().map(|change| fs::read_to_string(&change.path).ok()).collect()
    }

    #[test]
    fn one_file_that_changed_stops_them_all() {
        let folder = tempfile::tempdir().unwrap();
        let changes = [("a.tf", Some("a")), ("b.tf", Some("b"))];
        let changes = changes.map(|(name, old)| change(folder.path(), name, old));
        fs::write(&changes[1].path, "edited").unwrap();
        assert!(
            write(&changes)
                .unwrap_err()
                .to_string()
                .ends_with("b.tf has changed since it was read")
        );
        assert_eq!(texts(&changes), [Some("a".into()), Some("edited".into())]);
    }

    #[test]
    fn a_write_that_fails_puts_the_others_back() {
        let folder = tempfile::tempdir().unwrap();
        let changes = [("a.tf", Some("a")), ("new.tf", None), ("missing/c.tf", None)];
        let changes = changes.map(|(name, old)| change(folder.path(), name, old));
        assert!(write(&changes).unwrap_err().to_string().starts_with("cannot write"));
        assert_eq!(texts(&changes), [Some("a".into()), None, None]);
    }
}
