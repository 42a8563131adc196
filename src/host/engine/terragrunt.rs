//! Which units Terragrunt runs. Outside `plan --all` it must be the folder's own: each unit of a
//! wider run would overwrite the plan file, and only the last would be reviewed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

/// Each also goes by its older name, after `TERRAGRUNT_`.
const MANY_UNITS: [&str; 4] = ["ALL", "GRAPH", "FILTER", "FILTER_AFFECTED"];
const REPORT_FILE: &str = "TG_REPORT_FILE";

pub const FOR_MANY_UNITS: &str = "to review many, run `tfsift plan --all`";

pub fn check_environment(folder: &Path) -> Result<()> {
    if let Some((name, _)) = MANY_UNITS.into_iter().find_map(setting) {
        bail!(
            "{name} makes Terragrunt run many units into one plan file; unset it, or {FOR_MANY_UNITS}"
        );
    }
    check_working_folder(folder)
}

pub fn check_working_folder(folder: &Path) -> Result<()> {
    if let Some((name, elsewhere)) = setting("WORKING_DIR") {
        ensure!(
            folder.join(elsewhere).canonicalize().ok() == folder.canonicalize().ok(),
            "{name} makes Terragrunt run in another folder; unset it, and pass --chdir DIR"
        );
    }
    Ok(())
}

/// The variable that turns a flag on, and its value.
fn setting(flag: &str) -> Option<(String, String)> {
    let is_off = |value: &str| ["", "0", "f", "false"].contains(&&*value.to_lowercase());
    ["TG_", "TERRAGRUNT_"].into_iter().find_map(|prefix| {
        let name = format!("{prefix}{flag}");
        let value = env::var(&name).ok().filter(|value| !is_off(value))?;
        Some((name, value))
    })
}

/// Terragrunt's own list of the units that it ran. It also shows a setting that is new, or that a
/// script around Terragrunt adds.
pub struct RunReport(PathBuf);

#[derive(Deserialize)]
pub struct Run {
    #[serde(rename = "Name")]
    pub unit: PathBuf,
    #[serde(rename = "Result", default)]
    pub outcome: RunResult,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunResult {
    Succeeded,
    Excluded,
    #[serde(rename = "early exit")]
    Skipped,
    #[default]
    #[serde(other)]
    Failed,
}

impl RunReport {
    /// Asks for the report, unless the user already has: Terragrunt writes only one.
    pub fn request(command: &mut Command, file: PathBuf) -> Option<Self> {
        env::var_os(REPORT_FILE).is_none().then(|| Self::demand(command, file))
    }

    /// Asks for the report, in place of any that the user asked for.
    pub fn demand(command: &mut Command, file: PathBuf) -> Self {
        command.env(REPORT_FILE, &file).env_remove("TG_REPORT_FORMAT");
        Self(file)
    }

    /// Older releases write no report.
    pub fn runs(&self) -> Vec<Run> {
        serde_json::from_slice(&fs::read(&self.0).unwrap_or_default()).unwrap_or_default()
    }

    /// Fails if Terragrunt ran any unit but the one in `folder`.
    pub fn check(&self, folder: &Path) -> Result<()> {
        let runs = self.runs();
        // Through a link, Terragrunt names the unit as the shell does.
        let real = folder.canonicalize()?;
        let as_typed = env::var_os("PWD").map(PathBuf::from);
        let as_typed = as_typed.filter(|typed| typed.canonicalize().is_ok_and(|path| path == real));
        let is_this_unit = |run: &&Run| {
            let mut paths = as_typed.iter().chain([&real]);
            run.unit == Path::new(".") || paths.any(|path| path.ends_with(&run.unit))
        };
        match runs.iter().find(|run| !is_this_unit(run)) {
            Some(Run { unit, .. }) => bail!(
                "Terragrunt ran the unit {}, so the plan is not this folder's; {FOR_MANY_UNITS}",
                unit.display()
            ),
            None => Ok(()),
        }
    }
}
