//! Runs OpenTofu, Terraform or Terragrunt.

mod arguments;
mod folder;
mod plan_file;
mod progress;
mod saved;
mod signals;
mod stderr;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, thread};

use anyhow::{Context, Result, anyhow, bail};

use crate::plan::Engine;
pub use plan_file::PlanFile;
use signals::Running;

const TERRAGRUNT: &str = "terragrunt";

#[derive(Debug)]
pub struct Runner {
    program: PathBuf,
    kind: Kind,
    engine: Option<Engine>,
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// An engine, or a script that takes the same arguments.
    Direct,
    Terragrunt,
}

#[derive(Debug)]
pub enum Planned {
    Complete(PlanFile),
    /// With the partial plan, where the engine wrote one.
    Failed(Option<PlanFile>),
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
        let program = which::which(name).map_err(|_| {
            anyhow!("cannot find {name}; install it, or choose another with --engine")
        })?;
        let file_name = program.file_name().unwrap_or_default().to_string_lossy();
        let kind = if file_name.contains(TERRAGRUNT) { Kind::Terragrunt } else { Kind::Direct };
        let engine = engine_named_in(&file_name).or(expected);
        Ok(Self { program: path::absolute(program)?, kind, engine, folder: folder.into() })
    }

    /// `None` where a wrapper hides it.
    pub fn engine(&self) -> Option<Engine> {
        self.engine
    }

    pub fn workspace(&self) -> String {
        workspace_of(&self.folder, self.kind)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The JSON of a saved plan.
    pub fn show(&self, plan_file: &Path) -> Result<Vec<u8>> {
        let mut command = self.captured("show");
        // These are meant for `plan` and `apply`, and `show` rejects most of them.
        command.env_remove("TF_CLI_ARGS").arg(path::absolute(plan_file)?);
        let running = Running::start()?;
        let output = command.output().with_context(|| self.cannot_run())?;
        running.finish()?;
        if !output.status.success() {
            let reason = stderr::reason(&String::from_utf8_lossy(&output.stderr));
            let reason = reason.unwrap_or_else(|| output.status.to_string());
            bail!("`{} show` failed: {reason}", self.name());
        }
        Ok(output.stdout)
    }

    /// Shows progress and diagnostics on stderr. The engine cannot ask for a missing variable.
    pub fn plan(&self, engine_args: &[String]) -> Result<Planned> {
        arguments::check(engine_args, self.kind)?;
        let file = PlanFile::empty()?;
        let mut command = self.captured("plan");
        command.arg(format!("-out={}", file.path().display())).args(engine_args);
        let running = Running::start()?;
        let status = run_filtered(command).with_context(|| self.cannot_run())?;
        running.finish()?;
        // With `-detailed-exitcode`, 2 means that there are changes.
        match (status.code(), file.written()) {
            (Some(0 | 2), Some(file)) => Ok(Planned::Complete(file)),
            (Some(0), None) => bail!("`{} plan` saved no plan", self.name()),
            (_, partial) => Ok(Planned::Failed(partial)),
        }
    }

    /// Applies `file` without asking, given the arguments that it was planned with.
    /// Returns the engine's exit code.
    pub fn apply(&self, file: &PlanFile, engine_args: &[String]) -> Result<u8> {
        arguments::check(engine_args, self.kind)?;
        let mut command = self.command("apply");
        command.args(arguments::for_apply(engine_args, || saved::lacks_variables(file.path())));
        let _running = Running::start()?;
        Ok(exit_code(command.arg(file.path()).status().with_context(|| self.cannot_run())?))
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        // One plan file cannot stand for all of Terragrunt's units.
        command.current_dir(&self.folder).env_remove("TG_ALL").arg(subcommand);
        command
    }

    /// A command whose output comes to tfsift, in the forms that it can filter.
    fn captured(&self, subcommand: &str) -> Command {
        let mut command = self.command(subcommand);
        command.args(["-json", "-no-color"]);
        command.env_remove("TG_LOG_FORMAT").env_remove("TG_LOG_CUSTOM_FORMAT");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn name(&self) -> impl std::fmt::Display {
        self.program.file_name().unwrap_or_default().display()
    }

    fn cannot_run(&self) -> String {
        format!("cannot run {}", self.program.display())
    }
}

/// The workspace that is selected in a folder, found without running anything.
pub fn workspace(folder: &Path) -> String {
    workspace_of(
        folder,
        if folder::is_terragrunt_unit(folder) { Kind::Terragrunt } else { Kind::Direct },
    )
}

fn workspace_of(folder: &Path, kind: Kind) -> String {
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

fn run_filtered(mut command: Command) -> io::Result<ExitStatus> {
    let mut child = command.spawn()?;
    let (out, err) = (child.stdout.take(), child.stderr.take());
    let mut filter = stderr::Filter::default();
    thread::scope(|scope| {
        scope.spawn(|| err.map(|err| relay(err, |line| filter.pass(line))));
        out.map(|out| relay(out, progress::describe))
    });
    child.wait()
}

/// Reads to the end even where stderr is closed, so that the engine never meets a broken pipe.
fn relay(from: impl Read, mut describe: impl FnMut(&str) -> Option<String>) {
    for line in BufReader::new(from).split(b'\n').map_while(Result::ok) {
        if let Some(text) = describe(&String::from_utf8_lossy(&line)) {
            _ = writeln!(io::stderr(), "{}", stderr::printable(&text));
        }
    }
}

/// As a shell reports it.
fn exit_code(status: ExitStatus) -> u8 {
    let code = status.code();
    #[cfg(unix)]
    let code = code.or(std::os::unix::process::ExitStatusExt::signal(&status).map(|it| 128 + it));
    code.and_then(|code| code.try_into().ok()).unwrap_or(1)
}
