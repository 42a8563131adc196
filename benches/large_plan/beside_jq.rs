//! A whole review, with risks and fingerprints, beside jq listing the changed addresses.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::cost::{Cost, tfsift};
use crate::generate;

const RUNS: usize = 21;
/// How many resources, and the share of them that changes.
const PLANS: [(usize, f64); 4] = [(10, 1.0), (1_000, 0.1), (10_000, 0.1), (10_000, 1.0)];
const CHANGED_ADDRESSES: &str =
    r#".resource_changes[] | select(.change.actions != ["no-op"]) | .address"#;
const HEADING: &str = "| Plan | Size | tfsift | jq | Faster than jq | Peak memory |\n\
    |---|---|---|---|---|---|";

pub fn print_for(plans: &[String]) -> Result<()> {
    println!("{HEADING}");
    plans.iter().try_for_each(|plan| print_row(plan, Path::new(plan)))
}

pub fn print_for_generated() -> Result<()> {
    println!("{HEADING}");
    for (count, changed) in PLANS {
        let file = tempfile::NamedTempFile::new()?;
        let mut out = BufWriter::new(File::create(&file)?);
        generate::write(&mut out, count, changed)?;
        out.flush()?;
        print_row(&format!("{count} resources, {:.0}% changed", changed * 100.0), file.path())?;
    }
    Ok(())
}

fn print_row(name: &str, plan: &Path) -> Result<()> {
    let mut review = tfsift();
    review.args(["--format", "json", "--no-config", "--no-history"]).arg(plan);
    let mut listing = Command::new("jq");
    listing.args(["-r", CHANGED_ADDRESSES]).arg(plan);

    let (ours, jq) = (Cost::of_fastest(&mut review, RUNS)?, Cost::of_fastest(&mut listing, RUNS)?);
    let size = plan.metadata()?.len() as f64 / 1e6;
    println!(
        "| {name} | {size:.1} MB | {:.0} ms | {:.0} ms | {:.1}x | {:.0} MB, {:.2}x the file |",
        ours.milliseconds,
        jq.milliseconds,
        jq.milliseconds / ours.milliseconds,
        ours.megabytes,
        ours.megabytes / size,
    );
    Ok(())
}
