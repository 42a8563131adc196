//! What tfsift remembers between runs: lists of digests, in the user's state folder.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::private;

const VERSION: u64 = 1;
const MAX_DIGESTS: usize = 50_000;
const MAX_FILES: usize = 200;
/// Over twice what the most digests take, at 64 characters each.
const MAX_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreKind {
    /// Diffs that were applied.
    History,
    /// Diffs that a recheck saw come back.
    Perpetual,
    /// Rows that were marked as reviewed.
    Marks,
}

#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    file: PathBuf,
}

#[derive(Deserialize, Serialize)]
struct StoredDigests<Digests> {
    version: u64,
    digests: Digests,
}

/// All that every version has in common.
#[derive(Deserialize)]
struct VersionOnly {
    version: u64,
}

impl Store {
    /// `scope`, such as a folder and a workspace, tells the files of one kind apart.
    pub fn new(kind: StoreKind, scope: &[&str]) -> Result<Self> {
        Ok(Self::under(&state_home()?.join("tfsift"), kind, scope))
    }

    fn under(base: &Path, kind: StoreKind, scope: &[&str]) -> Self {
        let folder = base.join(match kind {
            StoreKind::History => "history",
            StoreKind::Perpetual => "perpetual",
            StoreKind::Marks => "marks",
        });
        let mut hash = Sha256::new();
        for part in scope {
            hash.update(format!("{}:{part}", part.len()));
        }
        Self { file: folder.join(format!("{:.32x}.json", hash.finalize())), folder }
    }

    /// Oldest first. A store that was never saved is empty.
    pub fn load(&self) -> Result<Vec<String>> {
        let name = self.file.display();
        let bytes = match self.read() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(|error| anyhow!("cannot read {name}: {error}"))?,
        };
        self.refuse_newer(&bytes)?;
        if bytes.len() as u64 > MAX_BYTES {
            bail!("{name} is too large; delete it to start afresh");
        }
        match serde_json::from_slice(&bytes) {
            Ok(StoredDigests { version: VERSION, digests }) => Ok(digests),
            _ => bail!("{name} is damaged; delete it to start afresh"),
        }
    }

    /// Replaces what is stored with the last of `digests`.
    pub fn save(&self, digests: &[String]) -> Result<()> {
        self.refuse_newer(&self.read().unwrap_or_default())?;
        let digests = &digests[digests.len().saturating_sub(MAX_DIGESTS)..];
        let json = serde_json::to_vec(&StoredDigests { version: VERSION, digests })?;
        private::create_folder(&self.folder)
            .and_then(|()| private::write(&self.file, json.as_slice()))
            .and_then(|()| self.prune())
            .map_err(|error| anyhow!("cannot write {}: {error}", self.file.display()))
    }

    /// At most one byte more than is allowed.
    fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(&self.file)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn refuse_newer(&self, bytes: &[u8]) -> Result<()> {
        if serde_json::from_slice(bytes).is_ok_and(|header: VersionOnly| header.version > VERSION) {
            bail!("{} was written by a newer tfsift", self.file.display());
        }
        Ok(())
    }

    fn prune(&self) -> io::Result<()> {
        let mut others: Vec<_> = fs::read_dir(&self.folder)?
            .filter_map(|entry| Some(entry.ok()?.path()))
            .filter(|path| {
                *path != self.file && path.extension().is_some_and(|extension| extension == "json")
            })
            .filter_map(|path| Some((Reverse(path.metadata().ok()?.modified().ok()?), path)))
            .collect();
        others.sort();
        for (_, path) in others.iter().skip(MAX_FILES - 1) {
            // Another run may have been quicker.
            _ = fs::remove_file(path);
        }
        Ok(())
    }
}

fn state_home() -> Result<PathBuf> {
    let chosen = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    if let Some(home) = chosen.filter(|home| home.is_absolute()) {
        return Ok(home);
    }
    let platform = etcetera::choose_base_strategy().context("cannot find the state folder")?;
    Ok(platform.state_dir().unwrap_or_else(|| platform.data_dir()))
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    fn holding(base: &Path, content: &str) -> Store {
        let store = Store::under(base, StoreKind::History, &["a"]);
        fs::create_dir_all(&store.folder).unwrap();
        fs::write(&store.file, content).unwrap();
        store
    }

    #[test]
    fn each_kind_and_scope_has_its_own_file() {
        let base = tempfile::tempdir().unwrap();
        let store = |kind, scope: &[&str]| Store::under(base.path(), kind, scope);
        let saved = store(StoreKind::History, &["a", "bc"]);
        saved.save(&["x".into()]).unwrap();
        assert_eq!(fs::read_to_string(saved.file).unwrap(), r#"{"version":1,"digests":["x"]}"#);
        assert_eq!(store(StoreKind::History, &["a", "bc"]).load().unwrap(), ["x"]);
        assert!(store(StoreKind::History, &["ab", "c"]).load().unwrap().is_empty());
        assert!(store(StoreKind::Marks, &["a", "bc"]).load().unwrap().is_empty());
    }

    #[cfg(unix)]
    #[test]
    fn only_the_owner_can_read_it() {
        let home = tempfile::tempdir().unwrap();
        let base = home.path().join("tfsift");
        let store = Store::under(&base, StoreKind::Marks, &[]);
        store.save(&[]).unwrap();
        assert_eq!(
            [&base, &store.folder, &store.file].map(|path| private::mode(path)),
            [0o700, 0o700, 0o600]
        );
    }

    #[test]
    fn a_bad_file_is_named_but_not_quoted_and_can_be_replaced() {
        let base = tempfile::tempdir().unwrap();
        let huge = " ".repeat(MAX_BYTES as usize + 1);
        let wrong = r#"{"version":1,"digests":"canary"}"#;
        for (content, why) in [("", "damaged"), (wrong, "damaged"), (&huge, "too large")] {
            let store = holding(base.path(), content);
            let error = format!("{:#}", store.load().unwrap_err());
            assert!(error.starts_with(&format!("{} is {why}", store.file.display())), "{error}");
            assert!(!error.contains("canary"));
            store.save(&["x".into()]).unwrap();
            assert_eq!(store.load().unwrap(), ["x"]);
        }
    }

    #[test]
    fn a_newer_file_is_neither_read_nor_replaced() {
        let base = tempfile::tempdir().unwrap();
        let content = r#"{"version":2,"other":{}}"#;
        let store = holding(base.path(), content);
        assert!(store.load().unwrap_err().to_string().contains("newer"));
        assert!(store.save(&[]).is_err());
        assert_eq!(fs::read_to_string(&store.file).unwrap(), content);
    }

    #[test]
    fn the_last_digests_are_kept() {
        let base = tempfile::tempdir().unwrap();
        let store = Store::under(base.path(), StoreKind::History, &[]);
        let digests: Vec<_> = (0..MAX_DIGESTS + 2).map(|n| format!("{n:064}")).collect();
        store.save(&digests).unwrap();
        assert!(store.load().unwrap() == digests[2..]);
    }

    #[test]
    fn the_oldest_file_makes_room() {
        let base = tempfile::tempdir().unwrap();
        let store = holding(base.path(), "");
        let other = |n| store.folder.join(format!("{n}.json"));
        for n in 0..MAX_FILES as u64 {
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(n * 10);
            File::create(other(n)).unwrap().set_modified(written).unwrap();
        }
        store.save(&[]).unwrap();
        assert_eq!(fs::read_dir(&store.folder).unwrap().count(), MAX_FILES);
        assert!(!other(0).exists() && store.file.exists());
    }
}
