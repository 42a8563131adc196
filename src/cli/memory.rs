//! What tfsift remembers between runs: the last apply and recheck in a folder, review marks,
//! and accepted diffs.

use std::path::Path;

use anyhow::{Result, ensure};

use super::args::Options;
use crate::fingerprint::Fingerprint;
use crate::host::engine;
use crate::host::settings::Settings;
use crate::host::state::{Store, StoreKind};
use crate::noise::{Applied, Perpetual};
use crate::plan::Plan;

/// The diffs of the last successful apply in one folder and workspace, and those that a recheck saw come back.
pub struct History {
    store: Option<Store>,
    perpetual: Option<Store>,
    usage: HistoryUse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum HistoryUse {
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

    /// No history, for a review of many units: a history belongs to one folder.
    pub fn none() -> Self {
        Self { store: None, perpetual: None, usage: HistoryUse::RecordOnly }
    }

    pub fn of(folder: &Path, workspace: &str, options: &Options) -> Self {
        let folder = if options.no_history { None } else { scope(folder) };
        let store = |kind| Store::new(kind, &[folder.as_ref()?, workspace]).ok();
        let usage =
            if options.fail_on.is_empty() { HistoryUse::IfNewer } else { HistoryUse::RecordOnly };
        Self { store: store(StoreKind::History), perpetual: store(StoreKind::Perpetual), usage }
    }

    /// A plan that was made just now is surely later than the remembered apply.
    pub fn for_new_plan(self) -> Self {
        Self {
            usage: if self.usage == HistoryUse::IfNewer { HistoryUse::Always } else { self.usage },
            ..self
        }
    }

    /// What the last apply changed, where that may count as evidence for `plan`.
    pub fn recall(&self, plan: &Plan) -> Result<Option<Applied>> {
        let Some(store) = &self.store else { return Ok(None) };
        if self.usage == HistoryUse::RecordOnly {
            return Ok(None);
        }
        let digests = store.load()?;
        let then = digests
            .iter()
            .find_map(|digest| digest.strip_prefix(PLANNED_AT)?.parse::<jiff::Timestamp>().ok());
        let is_later = then.zip(plan.info.timestamp).is_some_and(|(then, now)| then < now);
        Ok((is_later || self.usage == HistoryUse::Always).then(|| Applied::from_history(digests)))
    }

    pub fn remember(&self, digests: &[String]) -> Result<()> {
        self.store.as_ref().map_or(Ok(()), |store| store.save(digests))
    }

    /// Each record is of an exact diff, so it holds for a plan of any age.
    pub fn perpetual(&self) -> Result<Perpetual> {
        match &self.perpetual {
            Some(store) if self.usage != HistoryUse::RecordOnly => {
                Ok(store.load()?.iter().filter_map(|record| record.parse().ok()).collect())
            }
            _ => Ok(Perpetual::default()),
        }
    }

    /// After a whole plan: what did not come back this time is perpetual no longer.
    pub fn replace_perpetual(&self, records: &[Fingerprint]) -> Result<()> {
        let records: Vec<String> = records.iter().map(Fingerprint::to_string).collect();
        self.perpetual.as_ref().map_or(Ok(()), |store| store.save(&records))
    }

    pub fn add_perpetual(&self, records: &[Fingerprint]) -> Result<()> {
        let Some(store) = &self.perpetual else { return Ok(()) };
        let mut all = store.load().unwrap_or_default();
        all.extend(records.iter().map(Fingerprint::to_string));
        all.sort_unstable();
        all.dedup();
        store.save(&all)
    }

    /// What to remember of a plan if its apply succeeds.
    pub fn digests_of(plan: &Plan) -> Vec<String> {
        Applied::digests_of(plan)
            .chain(plan.info.timestamp.map(|time| format!("{PLANNED_AT}{time}")))
            .collect()
    }
}

pub fn marks(options: &Options) -> Option<Store> {
    Store::new(StoreKind::Marks, &[&scope(options.working_folder())?]).ok()
}

pub fn settings(options: &Options) -> Result<Settings> {
    ensure!(!options.no_config, "with --no-config there are no settings to accept diffs in");
    Ok(Settings::new(options.config.clone(), options.working_folder()))
}

/// The text that names a folder's stored files, however the folder was spelt.
fn scope(folder: &Path) -> Option<String> {
    Some(folder.canonicalize().ok()?.to_string_lossy().into_owned())
}
