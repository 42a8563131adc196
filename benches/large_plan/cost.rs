//! What a run of a program costs.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// CPU time, user and system, and peak resident memory.
#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

impl Cost {
    pub fn of(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn();
        let ended = child.with_context(|| format!("cannot run {command:?}"))?.wait4()?;
        ensure!(ended.status.success(), "{command:?} failed");
        let used = ended.rusage;
        let milliseconds = (used.utime + used.stime).as_secs_f64() * 1e3;
        Ok(Self { milliseconds, megabytes: used.maxrss as f64 / 1e6 })
    }

    /// The least time of any run, since a busy machine only ever adds some, and the most memory.
    pub fn of_fastest(command: &mut Command, runs: usize) -> Result<Self> {
        let mut best = Self::of(command)?;
        for _ in 1..runs {
            let Self { milliseconds, megabytes } = Self::of(command)?;
            best.milliseconds = best.milliseconds.min(milliseconds);
            best.megabytes = best.megabytes.max(megabytes);
        }
        Ok(best)
    }
}

pub fn tfsift() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tfsift"))
}
