//! Runs OpenTofu, Terraform or Terragrunt.

mod arguments;
mod folder;
mod output;
mod plan_file;
mod progress;
mod saved;
mod stderr;
mod terragrunt;
pub mod tree;

use std::borrow::Cow;
use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::signals::{self, Ended};
use crate::plan::{Engine, Failure, Provenance};
pub use arguments::{for_recheck, variable_values};
pub use folder::LOCK_FILE;
use output::{Captured, capture, relay_progress};
pub use plan_file::PlanFile;
use terragrunt::RunReport;

const TERRAGRUNT: &str = "terragrunt";

/// The program to run, and the folder to run it in.
#[derive(Debug)]
pub struct Runner {
    program: PathBuf,
    kind: ProgramKind,
    /// `None` where a wrapper hides it.
    engine: Option<Engine>,
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ProgramKind {
    /// An engine, or a script that takes the same arguments.
    Direct,
    Terragrunt,
}

#[derive(Debug)]
pub enum PlanResult {
    Complete(PlanFile, Provenance),
    Failed {
        failures: Vec<Failure>,
        /// Where the engine wrote what it had planned so far.
        partial: Option<(PlanFile, Provenance)>,
    },
}

impl Runner {
    /// `choice` is a program's name or path. Every command runs in `folder`.
    pub fn choose(choice: Option<&str>, folder: &Path, saved_plan: Option<&Path>) -> Result<Self> {
        if !folder.is_dir() {
            bail!("{} is not a folder", folder.display());
        }
        let expected = saved_plan.and_then(saved::engine).or_else(|| folder::engine(folder));
        let name = match choice {
            Some(choice) => choice,
            None if folder::is_terragrunt_unit(folder) => TERRAGRUNT,
            None => expected.map_or_else(installed, Ok)?.program(),
        };
        let program = find_program(name)?;
        let kind = kind_of(&program);
        if kind == ProgramKind::Terragrunt {
            terragrunt::check_environment(folder)?;
        }
        let engine = engine_named_in(&file_name(&program)).or(expected);
        Ok(Self { program, kind, engine, folder: folder.into() })
    }

    pub fn provenance(&self, plan_file: &Path) -> Provenance {
        Provenance { engine: self.engine, ..saved::provenance(plan_file) }
    }

    pub fn workspace(&self) -> String {
        workspace_of(&self.folder, self.kind)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The JSON of a saved plan, given the arguments that it was planned with.
    pub fn show(&self, plan_file: &Path, engine_args: &[String]) -> Result<Vec<u8>> {
        // A plan holds neither the key that encrypts it nor its `const` variables.
        let variables = arguments::variables(engine_args);
        let mut ended = self.show_with(plan_file, &variables)?;
        // An engine that has neither feature takes no variables here.
        if !variables.is_empty() && ended.output.stderr.contains("flag provided but not defined") {
            ended = self.show_with(plan_file, &[])?;
        }
        self.output_of("show", ended)
    }

    fn show_with(&self, plan_file: &Path, variables: &[String]) -> Result<Ended<Captured>> {
        let mut command = self.captured("show");
        // These are meant for `plan` and `apply`, and `show` rejects most of them.
        command.env_remove("TF_CLI_ARGS").args(variables).arg(path::absolute(plan_file)?);
        self.run_unless_interrupted(&mut command, capture)
    }

    /// The JSON of `providers schema`.
    pub fn provider_schemas(&self) -> Result<Vec<u8>> {
        let mut command = match self.kind {
            ProgramKind::Direct => self.command("providers"),
            ProgramKind::Terragrunt => {
                let mut command = self.command("run");
                command.args(["--", "providers"]);
                command
            }
        };
        capture_json(command.arg("schema")).env_remove("TF_CLI_ARGS");
        let ended = self.run_unless_interrupted(&mut command, capture)?;
        self.output_of("providers schema", ended)
    }

    fn output_of(&self, subcommand: &str, ended: Ended<Captured>) -> Result<Vec<u8>> {
        if !ended.status.success() {
            let reason = stderr::reason(&ended.output.stderr);
            let reason = reason.unwrap_or_else(|| ended.status.to_string());
            bail!("`{} {subcommand}` failed: {reason}", self.name());
        }
        Ok(ended.output.stdout)
    }

    /// Shows progress and diagnostics on stderr. The engine cannot ask for a missing variable.
    pub fn plan(&self, engine_args: &[String]) -> Result<PlanResult> {
        arguments::check(engine_args, self.kind)?;
        let file = PlanFile::empty()?;
        let mut command = self.captured("plan");
        command.arg(format!("-out={}", file.path().display())).args(engine_args);
        let report = match self.kind {
            ProgramKind::Terragrunt => {
                RunReport::request(&mut command, file.path().with_extension("json"))
            }
            ProgramKind::Direct => None,
        };
        let Ended { status, output: progress, .. } =
            self.run_unless_interrupted(&mut command, relay_progress)?;
        ensure!(
            progress.plans <= 1,
            "`{} plan` wrote {} plans over each other; {}",
            self.name(),
            progress.plans,
            terragrunt::FOR_MANY_UNITS
        );
        if let Some(report) = report {
            report.check(&self.folder)?;
        }
        ensure!(
            !progress.cannot_save,
            "this backend plans remotely and saves no plan; review its text with `{0} plan | tfsift`, \
             and apply with `{0} apply`",
            self.name()
        );
        let mut provenance = self.provenance(file.path());
        provenance.workspace.get_or_insert_with(|| self.workspace());
        provenance.is_targeted |= progress.is_targeted;
        // With `-detailed-exitcode`, 2 means that there are changes.
        match (status.code(), file.written()) {
            (Some(0 | 2), Some(file)) => Ok(PlanResult::Complete(file, provenance)),
            (Some(0), None) => bail!("`{} plan` saved no plan", self.name()),
            (_, partial) => Ok(PlanResult::Failed {
                failures: progress.into_failures(),
                partial: partial.map(|file| (file, provenance)),
            }),
        }
    }

    /// Applies `file` without asking, given the arguments that it was planned with.
    /// Returns the engine's exit code.
    pub fn apply(&self, file: &PlanFile, engine_args: &[String]) -> Result<u8> {
        arguments::check(engine_args, self.kind)?;
        let mut command = self.command("apply");
        command.args(arguments::for_apply(engine_args));
        // Engines without ephemeral variables reject any variable beside a saved plan. The others
        // need all or none, since a later one overrides an earlier one.
        let variables = arguments::variables(engine_args);
        if !variables.is_empty() && saved::lacks_variables(file.path()) {
            command.args(variables);
        }
        let ended = signals::run_engine(command.arg(file.path()), |_| ());
        Ok(exit_code(ended.with_context(|| self.cannot_run())?.status))
    }

    fn run_unless_interrupted<T>(
        &self,
        command: &mut Command,
        read: impl FnOnce(&mut Child) -> T,
    ) -> Result<Ended<T>> {
        let ended = signals::run_engine(command, read).with_context(|| self.cannot_run())?;
        match ended.interrupted {
            Some(interrupted) => Err(interrupted.into()),
            None => Ok(ended),
        }
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).arg(subcommand);
        command
    }

    fn captured(&self, subcommand: &str) -> Command {
        let mut command = self.command(subcommand);
        capture_json(&mut command);
        command
    }

    fn name(&self) -> impl std::fmt::Display {
        self.program.file_name().unwrap_or_default().display()
    }

    fn cannot_run(&self) -> String {
        format!("cannot run {}", self.program.display())
    }
}

/// Has a command's output come to tfsift, in the forms that it can filter.
fn capture_json(command: &mut Command) -> &mut Command {
    command.args(["-json", "-no-color"]);
    command.env_remove("TG_LOG_FORMAT").env_remove("TG_LOG_CUSTOM_FORMAT");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped())
}

fn find_program(name: &str) -> Result<PathBuf> {
    let program = which::which(name)
        .map_err(|_| anyhow!("cannot find {name}; install it, or choose another with --engine"))?;
    Ok(path::absolute(program)?)
}

fn file_name(program: &Path) -> Cow<'_, str> {
    program.file_name().unwrap_or_default().to_string_lossy()
}

fn kind_of(program: &Path) -> ProgramKind {
    if file_name(program).contains(TERRAGRUNT) {
        ProgramKind::Terragrunt
    } else {
        ProgramKind::Direct
    }
}

/// The workspace that is selected in a folder, found without running anything.
pub fn workspace(folder: &Path) -> String {
    let kind = if folder::is_terragrunt_unit(folder) {
        ProgramKind::Terragrunt
    } else {
        ProgramKind::Direct
    };
    workspace_of(folder, kind)
}

fn workspace_of(folder: &Path, kind: ProgramKind) -> String {
    let chosen = env::var("TF_WORKSPACE").ok().filter(|name| !name.is_empty());
    chosen.unwrap_or_else(|| folder::workspace(folder, kind))
}

const ENGINES: [Engine; 2] = [Engine::OpenTofu, Engine::Terraform];

fn installed() -> Result<Engine> {
    let found = ENGINES.into_iter().find(|engine| which::which(engine.program()).is_ok());
    found.context("cannot find tofu or terraform; install one, or give its path with --engine")
}

fn engine_named_in(text: &str) -> Option<Engine> {
    ENGINES.into_iter().find(|engine| text.contains(engine.program()))
}

/// The exit code as a shell reports it: 128 plus the number, after a signal.
fn exit_code(status: ExitStatus) -> u8 {
    let code = status.code();
    #[cfg(unix)]
    let code =
        code.or(std::os::unix::process::ExitStatusExt::signal(&status).map(|signal| 128 + signal));
    code.and_then(|code| code.try_into().ok()).unwrap_or(1)
}
