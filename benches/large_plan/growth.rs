//! How much longer ten times the input takes, for each shape of plan and each command.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::cost::{Cost, tfsift};
use crate::shapes::{self, Shape};

const RUNS: usize = 5;

/// Readies a folder that holds `plan.json` of some size, and gives the arguments to time in it.
type Prepare = fn(&Path, usize) -> Result<&'static [&'static str]>;

pub fn print() -> Result<()> {
    println!("| Shape | Run | Size | Time | Ten times the size | Growth |");
    println!("|---|---|---|---|---|---|");
    for shape in shapes::ALL {
        print_row(shape, "text", |_, _| Ok(&["plan.json", "--format", "text"]))?;
        print_row(shape, "JSON", |_, _| Ok(&["plan.json", "--format", "json"]))?;
    }
    print_row(&shapes::OWN_EDITS, "`--against`", against)?;
    print_row(&shapes::OWN_EDITS, "all accepted", accepted)?;
    print_row(&shapes::RENAMED_BLOCKS, "`fix`", fix)?;
    print_row(&shapes::RESPELT_ARGUMENTS, "`fix --all`", fix_all)
}

fn against(folder: &Path, size: usize) -> Result<&'static [&'static str]> {
    // Half of the edits are new since.
    fs::write(folder.join("earlier.json"), (shapes::OWN_EDITS.make)(size / 2).to_string())?;
    Ok(&["plan.json", "--format", "text", "--against", "earlier.json"])
}

fn accepted(folder: &Path, _: usize) -> Result<&'static [&'static str]> {
    Cost::of(&mut in_folder(folder, &["accept", "plan.json", "--reason", "A benchmark."]))?;
    Ok(&["plan.json", "--format", "text"])
}

fn fix(folder: &Path, size: usize) -> Result<&'static [&'static str]> {
    fs::write(folder.join("main.tf"), shapes::source(size))?;
    Ok(&["fix", "plan.json"])
}

fn fix_all(folder: &Path, size: usize) -> Result<&'static [&'static str]> {
    fix(folder, size)?;
    Ok(&["fix", "--all", "plan.json"])
}

fn print_row(shape: &Shape, run: &str, prepare: Prepare) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let command_for = |size: usize| -> Result<Command> {
        let folder = scratch.path().join(size.to_string());
        fs::create_dir(&folder)?;
        fs::write(folder.join("plan.json"), (shape.make)(size).to_string())?;
        Ok(in_folder(&folder, prepare(&folder, size)?))
    };
    let small = Cost::of_fastest(&mut command_for(shape.size)?, RUNS)?.milliseconds;
    let large = Cost::of_fastest(&mut command_for(10 * shape.size)?, RUNS)?.milliseconds;
    let Shape { name, size, .. } = shape;
    println!("| {name} | {run} | {size} | {small:.0} ms | {large:.0} ms | {:.1}x |", large / small);
    Ok(())
}

fn in_folder(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = tfsift();
    command.current_dir(folder).args(arguments).arg("--no-history");
    command.stderr(std::process::Stdio::null());
    command
}
