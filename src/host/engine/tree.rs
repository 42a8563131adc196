//! Has Terragrunt plan every unit below a folder, into a private one.

use std::path::{self, Path};

use anyhow::{Context, Result, ensure};

use super::output::relay_progress;
use super::terragrunt::{self, Run, RunReport, RunResult};
use super::{ProgramKind, Runner, TERRAGRUNT, arguments, find_program, kind_of};
use crate::host::signals::{Ended, TempFolder};
use crate::plan::Failure;

/// The result of `plan --all`. The plans hold every secret, so they are deleted when this is
/// dropped.
pub struct PlannedTree {
    folder: TempFolder,
    runs: Vec<Run>,
    pub is_targeted: bool,
    /// The errors of all the units.
    pub failures: Vec<Failure>,
}

/// A unit that has no plan.
pub struct Unplanned {
    pub unit: String,
    pub why: UnplannedReason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnplannedReason {
    Failed,
    /// Another unit failed.
    Skipped,
    NotSaved,
}

const PLANS: &str = "json";

/// `choice` names Terragrunt itself, or the engine that it is to run.
pub fn plan(choice: Option<&str>, folder: &Path, engine_args: &[String]) -> Result<PlannedTree> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    arguments::check(engine_args, ProgramKind::Terragrunt)?;
    terragrunt::check_working_folder(folder)?;
    let chosen = choice.map(find_program).transpose()?;
    let (program, engine) = match chosen {
        Some(program) if kind_of(&program) == ProgramKind::Terragrunt => (program, None),
        engine => (find_program(TERRAGRUNT)?, engine),
    };
    let runner =
        Runner { program, kind: ProgramKind::Terragrunt, engine: None, folder: folder.into() };
    let temporary = TempFolder::new().context("cannot create a temporary folder")?;
    let inside = |name: &str| path::absolute(temporary.path().join(name));

    let mut command = runner.command("run");
    command.arg("--all").arg("--out-dir").arg(inside("plans")?);
    command.arg("--json-out-dir").arg(inside(PLANS)?);
    command.envs(engine.map(|engine| ("TG_TF_PATH", engine)));
    let report = RunReport::demand(&mut command, inside("report.json")?);
    command.args(["--", "plan"]);
    super::capture_json(&mut command).args(engine_args);
    let Ended { status, output: progress, .. } =
        runner.run_unless_interrupted(&mut command, relay_progress)?;

    let (runs, is_targeted) = (report.runs(), progress.is_targeted);
    let tree =
        PlannedTree { runs, folder: temporary, is_targeted, failures: progress.into_failures() };
    // With `-detailed-exitcode`, 2 means that there are changes.
    let has_failed = !matches!(status.code(), Some(0 | 2));
    let names_a_failure = tree.runs.iter().any(|run| run.outcome == RunResult::Failed);
    ensure!(!has_failed || names_a_failure, "Terragrunt failed, and names no unit that did");
    ensure!(
        tree.runs.iter().any(|run| run.outcome != RunResult::Excluded),
        "Terragrunt ran no unit in {}",
        folder.display()
    );
    Ok(tree)
}

impl PlannedTree {
    /// A folder of units. `None` where no unit was planned.
    pub fn plans(&self) -> Option<path::PathBuf> {
        Some(self.folder.path().join(PLANS)).filter(|folder| folder.is_dir())
    }

    /// `planned` are the names of the plans that were found.
    pub fn unplanned(&self, planned: &[&str]) -> Vec<Unplanned> {
        let succeeded = self.runs.iter().filter(|run| run.outcome == RunResult::Succeeded).count();
        let unplanned = |run: &Run| {
            let unit = run.unit.to_string_lossy().replace('\\', "/");
            let why = match run.outcome {
                RunResult::Excluded => return None,
                // Through a link, the report may call a unit otherwise than its plan's folder is.
                RunResult::Succeeded if succeeded <= planned.len() => return None,
                RunResult::Succeeded if planned.contains(&unit.as_str()) => return None,
                RunResult::Succeeded => UnplannedReason::NotSaved,
                RunResult::Skipped => UnplannedReason::Skipped,
                RunResult::Failed => UnplannedReason::Failed,
            };
            Some(Unplanned { unit, why })
        };
        self.runs.iter().filter_map(unplanned).collect()
    }
}
