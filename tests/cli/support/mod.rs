//! What the tests share.

#[cfg(unix)]
pub mod pty;

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const TFSIFT: &str = env!("CARGO_BIN_EXE_tfsift");
pub const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo.json");

/// All that a test takes from the caller's environment: what programs need to start, and what
/// `.ci/engines` sets. Anything else could change a result (`CI`, `TF_WORKSPACE`) or reach the
/// desktop's clipboard (`DISPLAY`, `TMUX`).
const INHERITED: [&str; 5] =
    ["PATH", "HOME", "SYSTEMROOT", "TF_CLI_CONFIG_FILE", "CHECKPOINT_DISABLE"];

pub fn fixtures() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures"].iter().collect()
}

/// The name and the folder of each case in `tests/fixtures/cases`.
pub fn case_folders() -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(fixtures().join("cases")).unwrap().map(Result::unwrap);
    let mut cases: Vec<_> =
        entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path())).collect();
    cases.sort();
    assert!(!cases.is_empty());
    cases
}

/// The path of a file under `tests/fixtures/cases`.
pub fn case(file: &str) -> String {
    format!("{}/tests/fixtures/cases/{file}", env!("CARGO_MANIFEST_DIR"))
}

/// Empty working, state and temporary folders, so that no test sees the user's or another test's.
pub struct Sandbox {
    folder: TempDir,
    state: TempDir,
    temporary: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let [folder, state, temporary] = [(); 3].map(|()| TempDir::new().unwrap());
        Self { folder, state, temporary }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn state(&self) -> &Path {
        self.state.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes a shell script, and gives its path.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> String {
        // A file that this process has had open for writing can be too busy to run.
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        succeed(self.program("install").args(["-m", "700", "script", name]));
        self.path().join(name).display().to_string()
    }

    /// How many of tfsift's temporary folders are left.
    #[cfg(unix)]
    pub fn temporary_files(&self) -> usize {
        let names = fs::read_dir(&self.temporary).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with("tfsift")).count()
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env_clear();
        command.envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("XDG_STATE_HOME", self.state.path()).env("TMPDIR", self.temporary.path());
        command.env("XDG_CACHE_HOME", self.temporary.path().join("cache"));
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(TFSIFT);
        command.args(arguments);
        command
    }

    /// A shell script, with the binary as `$0` and the demo plan as `$1`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = self.program("sh");
        shell.args(["-c", script, TFSIFT, DEMO]);
        shell
    }

    /// The JSON report of a run that must succeed.
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&succeed(self.command(arguments).args(["--format", "json"]))).unwrap()
    }
}

/// The standard output of a run that must succeed.
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{command:?} failed:\n{out}{err}");
    out
}

/// The one line of a run that must exit 1, and print nothing else.
pub fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        (output.status.code(), message.lines().count()),
        (Some(1), 1),
        "{command:?}: {message}"
    );
    assert!(output.stdout.is_empty(), "{command:?}");
    message
}

pub fn resource<'a>(report: &'a Value, address: &str) -> &'a Value {
    let found = report["resources"]
        .as_array()
        .unwrap()
        .iter()
        .find(|resource| resource["address"] == address);
    found.unwrap_or_else(|| panic!("no {address} in {report:#}"))
}
