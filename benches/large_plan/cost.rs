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

    /// The least time of any run, since a busy machine only ever adds some, and the median memory.
    pub fn of_fastest(command: &mut Command, runs: usize) -> Result<Self> {
        let mut costs = (0..runs).map(|_| Self::of(command)).collect::<Result<Vec<_>>>()?;
        let milliseconds = costs.iter().map(|cost| cost.milliseconds).fold(f64::INFINITY, f64::min);
        costs.sort_by(|a, b| a.megabytes.total_cmp(&b.megabytes));
        Ok(Self { milliseconds, megabytes: costs[runs / 2].megabytes })
    }
}

pub fn tfsift() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tfsift"))
}
