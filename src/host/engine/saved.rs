//! What a saved plan says without an engine to read it. It is a zip, unless it is encrypted.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use prost::Message;
use zip::ZipArchive;

use super::folder::{LOCK_FILE, lock_writer};
use crate::host::input::MAX_BYTES;
use crate::host::source::MAX_FILE_BYTES;
use crate::plan::{Engine, Provenance};
use crate::source;

const ROOT_MODULE: &str = "tfconfig/m-/";

/// The fields of the engines' `planfile.proto` that are needed.
#[derive(Message)]
struct PlanFileHeader {
    #[prost(bytes, repeated, tag = 5)]
    targets: Vec<Vec<u8>>,
    #[prost(bytes, repeated, tag = 6)]
    exclusions: Vec<Vec<u8>>,
    #[prost(message, tag = 13)]
    backend: Option<Backend>,
}

#[derive(Message)]
struct Backend {
    #[prost(string, tag = 3)]
    workspace: String,
}

/// The workspace and the targeting of a plan, unless it is encrypted. The caller fills in the
/// engine.
pub fn provenance(plan: &Path) -> Provenance {
    let PlanFileHeader { targets, exclusions, backend } = header(plan).unwrap_or_default();
    Provenance {
        engine: None,
        workspace: backend.map(|backend| backend.workspace).filter(|name| !name.is_empty()),
        is_targeted: !targets.is_empty() || !exclusions.is_empty(),
    }
}

fn header(plan: &Path) -> Option<PlanFileHeader> {
    let mut bytes = Vec::new();
    open(plan)?.by_name("tfplan").ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    PlanFileHeader::decode(bytes.as_slice()).ok()
}

/// The engine writes the lock file into the plan anew, under its own name.
pub fn engine(plan: &Path) -> Option<Engine> {
    match open(plan) {
        Some(mut archive) => lock_writer(&text(archive.by_name(LOCK_FILE).ok()?)),
        None => is_encrypted(plan).then_some(Engine::OpenTofu),
    }
}

/// Whether applying it may take variables that it does not hold: ephemeral ones, or its key.
pub fn lacks_variables(plan: &Path) -> bool {
    let Some(mut archive) = open(plan) else { return is_encrypted(plan) };
    let files = (0..archive.len()).filter_map(|index| {
        let member = archive.by_index(index).ok()?;
        let path = member.enclosed_name()?.strip_prefix(ROOT_MODULE).ok()?.into();
        Some(source::File { path, text: text(member) })
    });
    source::has_ephemeral_variable(files.collect())
}

fn open(plan: &Path) -> Option<ZipArchive<File>> {
    ZipArchive::new(File::open(plan).ok()?).ok()
}

fn is_encrypted(plan: &Path) -> bool {
    File::open(plan).is_ok_and(|file| text(file).contains("\"encrypted_data\""))
}

/// As much as can be read, within the limit.
fn text(from: impl Read) -> String {
    let mut bytes = Vec::new();
    _ = from.take(MAX_FILE_BYTES).read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use tempfile::NamedTempFile;
    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    fn zipped(name: &str, content: &str) -> NamedTempFile {
        let mut zip = ZipWriter::new(NamedTempFile::new().unwrap());
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
        zip.finish().unwrap()
    }

    #[test]
    fn the_lock_file_or_encryption_names_the_engine() {
        for expected in [Engine::OpenTofu, Engine::Terraform] {
            let lock = format!(
                "# This file is maintained automatically by \"{} init\".",
                expected.program()
            );
            assert_eq!(engine(zipped(LOCK_FILE, &lock).path()), Some(expected));
        }
        let mut other = NamedTempFile::new().unwrap();
        assert_eq!(engine(other.path()), None);
        other.write_all(br#"{"meta":{},"encrypted_data":"AA=="}"#).unwrap();
        assert_eq!(engine(other.path()), Some(Engine::OpenTofu));
    }

    #[test]
    fn the_header_names_the_workspace_and_the_targets() {
        // As OpenTofu writes them: a version, then perhaps an excluded address, then the backend.
        let backend = "\x6a\x0e\x0a\x05local\x1a\x05stage";
        for (excluded, is_targeted) in [("", false), ("\x32\x03a.b", true)] {
            let plan = zipped("tfplan", &format!("\x08\x03{excluded}{backend}"));
            let expected =
                Provenance { engine: None, workspace: Some("stage".into()), is_targeted };
            assert_eq!(provenance(plan.path()), expected);
        }
    }

    #[test]
    fn only_the_root_module_takes_variables() {
        let variable = "variable \"token\" { ephemeral = true }";
        assert!(lacks_variables(zipped("tfconfig/m-/main.tf", variable).path()));
        let in_json = r#"{"variable": {"token": {"ephemeral": true}}}"#;
        assert!(lacks_variables(zipped("tfconfig/m-/main.tf.json", in_json).path()));
        assert!(!lacks_variables(zipped("tfconfig/m-child/main.tf", variable).path()));
    }
}
