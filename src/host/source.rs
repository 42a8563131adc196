//! Reads the `.tf` files that a plan was made from.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::plan::{Address, Plan};
use crate::source::{File, Sources};

/// The syntax tree of a file takes many times its size.
pub(super) const MAX_FILE_BYTES: u64 = 4 << 20;

/// The source in whichever of `folders` declares the most of the plan's resources. The first wins a
/// tie. Empty where none declares any.
pub fn find(folders: &[&Path], plan: &Plan) -> Sources {
    // The block of what is deleted is often gone.
    let staying = plan.entries.iter().filter(|entry| !entry.after.is_null());
    // A resource that is left unchanged tells the folder of a plan that only deletes.
    let unchanged = if staying.clone().next().is_none() {
        plan.info.unchanged.addresses.iter().min().and_then(|address| Address::parse(address))
    } else {
        None
    };
    let (mut best, mut most_declared) = (Sources::default(), 0);
    for root in folders.iter().filter_map(|folder| std::path::absolute(folder).ok()) {
        let sources = Sources::new(root.clone(), read_module);
        let addresses = plan.entries.iter().map(|entry| &entry.address).chain(&unchanged);
        let declared = addresses.filter(|address| sources.declares(address)).count();
        if declared > most_declared {
            let manifest = read(&data_folder(&root).join("modules/modules.json"));
            best = sources.with_manifest(&manifest.unwrap_or_default());
            most_declared = declared;
            if staying.clone().all(|entry| best.declares(&entry.address)) {
                break;
            }
        }
    }
    best
}

/// Where `init` keeps what it knows of the root module in `folder`.
pub(super) fn data_folder(folder: &Path) -> PathBuf {
    let chosen = env::var_os("TF_DATA_DIR").filter(|name| !name.is_empty());
    folder.join(chosen.unwrap_or_else(|| ".terraform".into()))
}

/// The files that an engine would load from `folder`.
pub(super) fn configuration_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| {
        path.extension().is_some_and(|extension| extension == "tf" || extension == "tofu")
            && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    })
}

fn read_module(folder: &Path) -> Vec<File> {
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let here = real(Path::new("."));
    let file = |path: PathBuf| {
        let text = read(&path)?;
        // With `/` on Windows too, so that a report is the same wherever it is made.
        let below =
            path.strip_prefix(&here).map(|relative| Vec::from_iter(relative).join(OsStr::new("/")));
        Some(File { text, path: below.map_or(path, PathBuf::from) })
    };
    configuration_files(&real(folder)).filter_map(file).collect()
}

/// Only a regular file is opened, since a pipe could block for ever.
fn read(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return None;
    }
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Action, Entry};
    use crate::testing::folder;
    use crate::value::Value;

    /// The name of the file in which each address is found.
    fn files<const N: usize>(folders: &[&Path], addresses: [&str; N]) -> [Option<String>; N] {
        let addresses = addresses.map(|text| Address::parse(text).unwrap());
        let entry = |address| Entry::new(address, Action::Create, Value::Null, Value::map([]));
        let plan = Plan { entries: addresses.clone().map(entry).into(), ..Plan::default() };
        let sources = find(folders, &plan);
        addresses
            .map(|address| Some(sources.locate(&address, None)?.file.file_name()?.to_str()?.into()))
    }

    #[test]
    fn takes_the_folder_that_declares_the_plan() {
        let empty = folder(&[]);
        let similar = folder(&[("similar.tf", "resource box a {}")]);
        let right = folder(&[
            ("main.tf", "resource box a {}\nmodule m { source = \"x/y/z\" }"),
            (".terraform/modules/modules.json", r#"{"Modules":[{"Key":"m","Dir":"got"}]}"#),
            ("got/inner.tofu", "resource box b {}"),
        ]);
        let folders = [empty.path(), similar.path(), right.path()];
        assert_eq!(files(&folders, ["box.a"]), [Some("similar.tf".into())]);
        let both = files(&folders, ["box.a", "module.m.box.b"]);
        assert_eq!(both, [Some("main.tf".into()), Some("inner.tofu".into())]);
        assert_eq!(files(&folders, ["box.other"]), [None]);
    }

    #[test]
    fn a_huge_or_hidden_file_costs_only_its_locations() {
        let huge = "resource box b {}".to_owned() + &"\n".repeat(MAX_FILE_BYTES as usize);
        let root = folder(&[
            ("a.tf", "resource box a {}"),
            ("b.tf", &huge),
            (".c.tf", "resource box c {}"),
        ]);
        let found = files(&[root.path()], ["box.a", "box.b", "box.c"]);
        assert_eq!(found, [Some("a.tf".into()), None, None]);
    }
}
