//! What a working folder says about its engine and workspace.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{ProgramKind, engine_named_in};
use crate::host::source::{configuration_files, data_folder};
use crate::plan::Engine;

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

pub fn is_terragrunt_unit(folder: &Path) -> bool {
    ["terragrunt.hcl", "terragrunt.hcl.json"].iter().any(|name| folder.join(name).is_file())
}

pub fn engine(folder: &Path) -> Option<Engine> {
    // Terraform would skip these files, and plan to destroy what they declare.
    if configuration_files(folder)
        .any(|path| path.extension().is_some_and(|extension| extension == "tofu"))
    {
        return Some(Engine::OpenTofu);
    }
    let lock = fs::read_to_string(folder.join(LOCK_FILE)).unwrap_or_default();
    lock_writer(&lock).or_else(|| std::path::absolute(folder).ok()?.ancestors().find_map(pinned))
}

/// A lock file names the registry of each provider, and in its heading the `init` that began it.
pub fn lock_writer(lock: &str) -> Option<Engine> {
    if lock.contains("\"registry.opentofu.org/") {
        return Some(Engine::OpenTofu);
    }
    engine_named_in(lock.lines().next()?)
}

/// The engine whose version a version manager's file fixes.
fn pinned(folder: &Path) -> Option<Engine> {
    let tools = fs::read_to_string(folder.join(".tool-versions")).unwrap_or_default();
    let pins = |tool: &str| {
        folder.join(format!(".{tool}-version")).is_file()
            || tools.lines().any(|line| line.split_whitespace().next() == Some(tool))
    };
    let engines = [("opentofu", Engine::OpenTofu), ("terraform", Engine::Terraform)];
    engines.into_iter().find_map(|(tool, engine)| pins(tool).then_some(engine))
}

pub fn workspace(folder: &Path, kind: ProgramKind) -> String {
    let cached = (kind == ProgramKind::Terragrunt).then(|| cached_selection(folder)).flatten();
    let name = fs::read_to_string(cached.unwrap_or_else(|| selection(folder))).unwrap_or_default();
    match name.trim() {
        "" => "default".into(),
        name => name.into(),
    }
}

fn selection(folder: &Path) -> PathBuf {
    data_folder(folder).join("environment")
}

/// Terragrunt runs the engine in a copy of the module. Copies of earlier sources may remain.
fn cached_selection(folder: &Path) -> Option<PathBuf> {
    let walk = WalkDir::new(folder.join(".terragrunt-cache")).min_depth(1).into_iter();
    let copies = walk.filter_entry(|entry| {
        entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let files = copies.flatten().map(|copy| selection(copy.path()));
    let dated = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
    dated.max().map(|(_, file)| file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(folder: &Path, name: &str, text: &str) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[test]
    fn each_stronger_sign_overrules_the_last() {
        let root = tempfile::tempdir().unwrap();
        let heading = "# This file is maintained automatically by \"terraform init\".\n";
        for (name, text, expected) in [
            (".tool-versions", "terraform 1.9.0\nopentofu-ls 1\n", Engine::Terraform),
            ("unit/.opentofu-version", "1.9.0", Engine::OpenTofu),
            ("unit/.terraform.lock.hcl", heading, Engine::Terraform),
            ("unit/main.tofu", "", Engine::OpenTofu),
        ] {
            write(root.path(), name, text);
            assert_eq!(engine(&root.path().join("unit")), Some(expected), "{name}");
        }
    }

    #[test]
    fn the_workspace_is_read_where_the_engine_runs() {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(workspace(root.path(), ProgramKind::Direct), "default");
        write(root.path(), ".terraform/environment", "here\n");
        assert_eq!(workspace(root.path(), ProgramKind::Terragrunt), "here");
        write(root.path(), ".terragrunt-cache/a/b/.terraform/environment", "cached");
        assert_eq!(workspace(root.path(), ProgramKind::Terragrunt), "cached");
        assert_eq!(workspace(root.path(), ProgramKind::Direct), "here");
    }
}
