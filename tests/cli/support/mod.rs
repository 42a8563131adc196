//! What the tests share.

#[cfg(unix)]
pub mod pty;

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// An empty working folder and state folder, so that no test sees the user's or another test's.
pub struct Sandbox {
    folder: TempDir,
    state: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), state: TempDir::new().unwrap() }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsift"));
        command.args(arguments).current_dir(self.path()).env("XDG_STATE_HOME", self.state.path());
        for name in ["TFSIFT_ENGINE", "TF_WORKSPACE", "NO_COLOR", "CLICOLOR_FORCE", "TMUX"] {
            command.env_remove(name);
        }
        command
    }

    /// The JSON report of a run that must succeed.
    pub fn json(&self, arguments: &[&str]) -> serde_json::Value {
        let output = self.command(arguments).args(["--format", "json"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}
