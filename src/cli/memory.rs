//! What tfsift remembers between runs: the last apply in a folder, and review marks.

use std::path::Path;

use anyhow::Result;

use super::args::Options;
use crate::host::engine;
use crate::host::state::{Kind, Store};
use crate::noise::Applied;
use crate::plan::Plan;

/// The diffs of the last successful apply in one folder and workspace.
pub struct History {
    store: Option<Store>,
    usage: Usage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    /// A gate must give the same answer on a laptop and in CI.
    RecordOnly,
    /// The plan comes from a file, which may be the applied one itself, or older.
    IfNewer,
    /// The plan was made just now.
    Always,
}

/// Starts the entry that holds when the remembered plan was made. No digest has a colon.
const PLANNED_AT: &str = "planned:";

impl History {
    pub fn here(options: &Options) -> Self {
        Self::of(options.working_folder(), &engine::workspace(options.working_folder()), options)
    }

    pub fn of(folder: &Path, workspace: &str, options: &Options) -> Self {
        let store =
            scope(folder).and_then(|folder| Store::new(Kind::History, &[&folder, workspace]).ok());
        let usage = if options.fail_on.is_empty() { Usage::IfNewer } else { Usage::RecordOnly };
        Self { store: store.filter(|_| !options.no_history), usage }
    }

    pub fn for_new_plan(self) -> Self {
        Self {
            usage: if self.usage == Usage::IfNewer { Usage::Always } else { self.usage },
            ..self
        }
    }

    pub fn recall(&self, plan: &Plan) -> Result<Option<Applied>> {
        let Some(store) = self.store.as_ref().filter(|_| self.usage != Usage::RecordOnly) else {
            return Ok(None);
        };
        let digests = store.load()?;
        let then = digests
            .iter()
            .find_map(|it| it.strip_prefix(PLANNED_AT)?.parse::<jiff::Timestamp>().ok());
        let is_later = then.zip(plan.timestamp).is_some_and(|(then, now)| then < now);
        Ok((is_later || self.usage == Usage::Always).then(|| Applied::from_history(digests)))
    }

    pub fn remember(&self, digests: Vec<String>) -> Result<()> {
        self.store.as_ref().map_or(Ok(()), |store| store.save(&digests))
    }

    /// What to remember of a plan if its apply succeeds.
    pub fn digests_of(plan: &Plan) -> Vec<String> {
        Applied::digests_of(plan)
            .chain(plan.timestamp.map(|time| format!("{PLANNED_AT}{time}")))
            .collect()
    }
}

pub fn marks(options: &Options) -> Option<Store> {
    Store::new(Kind::Marks, &[&scope(options.working_folder())?]).ok()
}

fn scope(folder: &Path) -> Option<String> {
    Some(folder.canonicalize().ok()?.to_string_lossy().into_owned())
}
