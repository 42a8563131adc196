//! Finds the plans that the user names, and gets their text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::engine::Runner;
use crate::plan::{self, Draft};
use crate::report;
use crate::review::against::Snapshot;

/// The largest real plans are half of this.
pub(super) const MAX_BYTES: u64 = 1 << 30;
const ZIP: &[u8] = b"PK\x03\x04";
/// What `terragrunt run --all --json-out-dir` writes for each unit.
const UNIT_FILE: &str = "tfplan.json";
/// Other hidden folders are searched: the units of a Terragrunt stack are in one.
const CACHES: [&str; 3] = [".git", ".terraform", ".terragrunt-cache"];

/// One file or stream, which may hold several plans.
pub struct Origin {
    pub name: String,
    /// `None` for standard input.
    pub file: Option<PathBuf>,
}

pub enum Content {
    Plans(Vec<Draft>),
    Report(Snapshot),
}

/// How to have a saved plan shown.
pub struct Showing<'a> {
    pub engine: Option<&'a str>,
    /// The initialised folder, where it is not the plan's own or the working one.
    pub folder: Option<&'a Path>,
}

impl Origin {
    pub fn of(argument: &Path) -> Self {
        if argument.as_os_str() == "-" {
            Self { name: "stdin".into(), file: None }
        } else {
            Self { name: argument.display().to_string(), file: Some(argument.into()) }
        }
    }

    /// A folder stands for each unit's plan below it.
    pub fn expand(argument: &Path) -> Result<Vec<Self>> {
        if !argument.is_dir() {
            return Ok(vec![Self::of(argument)]);
        }
        let walk = WalkDir::new(argument).follow_links(true).sort_by_file_name().into_iter();
        let may_hold_units = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !CACHES.iter().any(|cache| entry.file_name() == *cache)
        };
        let mut units = Vec::new();
        for entry in walk.filter_entry(may_hold_units) {
            let file = entry
                .map_err(io::Error::from)
                .with_context(|| format!("cannot search {}", argument.display()))?
                .into_path();
            if file.ends_with(UNIT_FILE) {
                let unit = file.parent().and_then(|folder| folder.strip_prefix(argument).ok());
                let unit = unit.filter(|unit| !unit.as_os_str().is_empty()).unwrap_or(argument);
                units.push(Self {
                    name: unit.to_string_lossy().replace('\\', "/"),
                    file: Some(file),
                });
            }
        }
        ensure!(
            !units.is_empty(),
            "{} holds no {UNIT_FILE}; pass plan files, or the folder of `terragrunt run --all --json-out-dir`",
            argument.display()
        );
        Ok(units)
    }

    pub fn folder(&self) -> Option<&Path> {
        let parent = self.file.as_ref()?.parent()?;
        Some(if parent.as_os_str().is_empty() { Path::new(".") } else { parent })
    }

    pub fn read(&self, showing: &Showing) -> Result<Vec<Draft>> {
        let read = || self.plans_in(&self.bytes()?, showing);
        read().with_context(|| self.name.clone())
    }

    /// For `--against`, which takes tfsift's own reports too.
    pub fn read_plans_or_report(&self, showing: &Showing) -> Result<Content> {
        let read = || {
            let bytes = self.bytes()?;
            if !is_saved_plan(&bytes)
                && let Some(snapshot) = report::earlier::read(&text(&bytes)?)?
            {
                return Ok(Content::Report(snapshot));
            }
            self.plans_in(&bytes, showing).map(Content::Plans)
        };
        read().with_context(|| self.name.clone())
    }

    fn plans_in(&self, bytes: &[u8], showing: &Showing) -> Result<Vec<Draft>> {
        match &self.file {
            Some(file) if is_saved_plan(bytes) => {
                let runner = self.runner(file, showing)?;
                let mut draft = parse_shown(&runner.show(file, &[])?)?;
                draft.set_provenance(&runner.provenance(file));
                Ok(vec![draft])
            }
            None if is_saved_plan(bytes) => {
                bail!("a saved plan cannot be piped; run `tfsift PLANFILE`")
            }
            _ => parse(bytes),
        }
    }

    /// The engine needs the initialised folder: usually the working one, and else the plan's own.
    pub fn runner(&self, file: &Path, showing: &Showing) -> Result<Runner> {
        let is_initialised = |folder: &&Path| {
            [".terraform", ".terraform.lock.hcl", "terragrunt.hcl"]
                .iter()
                .any(|name| folder.join(name).exists())
        };
        let found = || self.folder().into_iter().chain([Path::new(".")]).find(is_initialised);
        Runner::choose(
            showing.engine,
            showing.folder.or_else(found).unwrap_or(Path::new(".")),
            Some(file),
        )
    }

    pub fn is_saved_plan(&self) -> Result<bool> {
        Ok(is_saved_plan(&self.bytes().with_context(|| self.name.clone())?))
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let too_large = || format!("it is over the limit of {} GiB", MAX_BYTES >> 30);
        let mut bytes = Vec::new();
        match &self.file {
            Some(path) => {
                let file = File::open(path).context("cannot open it")?;
                let size = file.metadata()?.len();
                ensure!(size <= MAX_BYTES, too_large());
                bytes.try_reserve_exact(usize::try_from(size)? + 1)?;
                file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?
            }
            None => io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes)?,
        };
        ensure!(bytes.len() as u64 <= MAX_BYTES, too_large());
        Ok(bytes)
    }
}

/// Whether standard input is a pipe or a file, and not a terminal or the null device.
pub fn has_piped_input() -> bool {
    #[cfg(unix)]
    if let Ok(status) = rustix::fs::fstat(io::stdin()) {
        use rustix::fs::FileType;
        return matches!(
            FileType::from_raw_mode(status.st_mode),
            FileType::Fifo | FileType::RegularFile
        );
    }
    !io::stdin().is_terminal()
}

/// A zip file, or OpenTofu's encryption of one.
fn is_saved_plan(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(4096)];
    bytes.starts_with(ZIP)
        || bytes.starts_with(b"{\"meta\":")
            && memchr::memmem::find(start, b"\"encrypted_data\"").is_some()
}

/// The output of `show -json` for one saved plan.
pub fn parse_shown(bytes: &[u8]) -> Result<Draft> {
    let mut plans = parse(bytes)?;
    ensure!(plans.len() == 1, "the engine showed {} plans for one file", plans.len());
    Ok(plans.remove(0))
}

fn parse(bytes: &[u8]) -> Result<Vec<Draft>> {
    plan::parse(&text(bytes)?)
}

/// Replacement characters could make two different values equal, so bad bytes are refused.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !had_errors,
        "it is not text in UTF-8, or in UTF-16 with a byte order mark; save it again as UTF-8"
    );
    Ok(text)
}
