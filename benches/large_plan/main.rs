//! A whole review, beside jq and beside the floor: reading the file and scanning it once.
//!
//! `cargo bench` measures generated plans, and `cargo bench -- PLAN...` measures yours.

mod generate;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{array, env};

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use wait4::Wait4;

const RUNS: usize = 7;
/// How many resources, and the share of them that changes.
const PLANS: [(usize, f64); 4] = [(10, 1.0), (1_000, 0.1), (10_000, 0.1), (10_000, 1.0)];
const CHANGED_ADDRESSES: &str =
    r#".resource_changes[] | select(.change.actions != ["no-op"]) | .address"#;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).filter(|it| it != "--bench").collect();
    if let [flag, plan] = &arguments[..]
        && flag == "--floor"
    {
        return Ok(serde_json::from_slice::<IgnoredAny>(&fs::read(plan)?).map(drop)?);
    }
    println!(
        "| Plan | Size | tfsift | jq | Floor | Faster than jq | Against the floor | Peak memory |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for plan in &arguments {
        compare(plan, Path::new(plan))?;
    }
    for (count, changed) in PLANS.into_iter().filter(|_| arguments.is_empty()) {
        let file = tempfile::NamedTempFile::new()?;
        let mut out = BufWriter::new(File::create(&file)?);
        generate::write(&mut out, count, changed)?;
        out.flush()?;
        compare(&format!("{count} resources, {:.0}% changed", changed * 100.0), file.path())?;
    }
    Ok(())
}

/// Prints one row of median CPU times. The three take turns, so a busy moment slows them alike.
fn compare(name: &str, plan: &Path) -> Result<()> {
    let mut commands =
        [env!("CARGO_BIN_EXE_tfsift").into(), "jq".into(), env::current_exe()?].map(Command::new);
    commands[0].args(["--format", "json", "--no-config", "--no-history"]);
    commands[1].args(["-r", CHANGED_ADDRESSES]);
    commands[2].arg("--floor");
    commands.iter_mut().for_each(|command| _ = command.arg(plan).stdout(Stdio::null()));

    let mut runs: [Vec<Cost>; 3] = array::from_fn(|_| Vec::new());
    for _ in 0..RUNS {
        for (command, costs) in commands.iter_mut().zip(&mut runs) {
            costs.push(Cost::of(command)?);
        }
    }
    let [ours, jq, floor] = runs.map(|mut costs| {
        costs.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
        costs[RUNS / 2]
    });
    let size = plan.metadata()?.len() as f64 / 1e6;
    println!(
        "| {name} | {size:.1} MB | {:.0} ms | {:.0} ms | {:.0} ms | {:.1}x | {:.1}x | {:.0} MB, {:.2}x the file |",
        ours.milliseconds,
        jq.milliseconds,
        floor.milliseconds,
        jq.milliseconds / ours.milliseconds,
        ours.milliseconds / floor.milliseconds,
        ours.megabytes,
        ours.megabytes / size,
    );
    Ok(())
}

/// CPU time, user and system, and peak resident memory.
#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

impl Cost {
    fn of(command: &mut Command) -> Result<Self> {
        let ended = command.spawn().with_context(|| format!("cannot run {command:?}"))?.wait4()?;
        ensure!(ended.status.success(), "{command:?} failed");
        let used = ended.rusage;
        let milliseconds = (used.utime + used.stime).as_secs_f64() * 1e3;
        Ok(Self { milliseconds, megabytes: used.maxrss as f64 / 1e6 })
    }
}
