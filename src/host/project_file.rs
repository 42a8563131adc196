//! Writes one of the user's own files, which others read and version control tracks.

use std::fs;
use std::io::{self, Write};
use std::path::{self, Path};

/// Puts a new file in place by renaming it, so it is never half written. A link stays a link, and
/// the file keeps its mode.
pub fn replace(file: &Path, content: &[u8]) -> io::Result<()> {
    let target = file.canonicalize().or_else(|_| path::absolute(file))?;
    let existing = fs::metadata(&target).ok();
    // Renaming would replace a device, and override a file's protection.
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file() || metadata.permissions().readonly())
    {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    #[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix has a mode to set"))]
    let mut builder = tempfile::Builder::new();
    // As for any new file, the umask narrows it.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut new = builder.tempfile_in(target.parent().unwrap_or(&target))?;
    if let Some(existing) = existing {
        new.as_file().set_permissions(existing.permissions())?;
    }
    new.write_all(content)?;
    new.as_file().sync_all()?;
    new.persist(target)?;
    Ok(())
}
