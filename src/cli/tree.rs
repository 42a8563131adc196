//! `tfsift plan --all`: every unit of a Terragrunt tree in one review.

use std::path::Path;

use anyhow::{Result, bail};

use super::args::Options;
use super::load::{self, Named, Plans};
use super::memory::History;
use super::{FAILED, present, progress};
use crate::host::engine::tree::{self, PlannedTree, Unplanned, Why};
use crate::host::input::Origin;
use crate::plan::{Draft, Failure, Provenance};

pub fn plan(engine_args: &[String], options: &Options) -> Result<u8> {
    let rules = load::rules(options)?;
    let tree = tree::plan(options.showing().engine, options.working_folder(), engine_args)?;
    let review = progress::during(|| {
        let plans = Plans::conceal(units(&tree, options)?, engine_args, options)?;
        load::review(plans, rules, &History::none(), options)
    })?;
    drop(tree);
    let has_failed = review.is_partial();
    let code = present::show(review, options)?;
    Ok(if has_failed { FAILED } else { code })
}

/// A unit that failed is among them, so that it is named and no gate passes.
fn units(tree: &PlannedTree, options: &Options) -> Result<Vec<Named<Draft>>> {
    let mut units = tree.plans().map_or(Ok(Vec::new()), |folder| planned(&folder, options))?;
    let unplanned = tree.unplanned(&Vec::from_iter(units.iter().map(|unit| unit.name.as_str())));
    if units.is_empty() && !options.keeps_a_report() {
        let names: Vec<&str> = unplanned.iter().map(|missing| missing.unit.as_str()).collect();
        bail!("the plan failed in every unit: {}", names.join(", "));
    }
    let provenance = Provenance { is_targeted: tree.is_targeted, ..Provenance::default() };
    for unit in &mut units {
        unit.plan.set_provenance(&provenance);
    }
    for stand_in in stand_ins(unplanned, &tree.failures) {
        units.retain(|planned| planned.name != stand_in.name);
        units.push(stand_in);
    }
    units.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
    for unit in &mut units {
        unit.plan.set_name(&unit.name);
    }
    Ok(units)
}

/// The engine's errors name no unit, so they are one's own only if no other has failed.
fn stand_ins(unplanned: Vec<Unplanned>, failures: &[Failure]) -> Vec<Named<Draft>> {
    let failed = unplanned.iter().filter(|missing| missing.why == Why::Failed).count();
    let mut stand_ins = Vec::new();
    for Unplanned { unit, why } in unplanned {
        let own = match why {
            Why::Failed if failed == 1 => failures.to_vec(),
            Why::Failed => Vec::new(),
            Why::Skipped => vec![Failure::of("It was not planned, since another unit failed.")],
            Why::NotSaved => vec![Failure::of("Terragrunt saved no plan for it.")],
        };
        stand_ins.push(Named { name: unit, plan: Draft::failed(own), folder: None });
    }
    let last = stand_ins.iter_mut().max_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
    if let Some(last) = last.filter(|_| failed > 1) {
        last.plan.add_errors_of_run(failures.to_vec());
    }
    stand_ins
}

/// Each with the name and the folder that it has in the tree.
fn planned(plans: &Path, options: &Options) -> Result<Vec<Named<Draft>>> {
    let mut units = Vec::new();
    for mut origin in Origin::expand(plans)? {
        if origin.folder() == Some(plans) {
            origin.name = ".".into();
        }
        let folder = options.working_folder().join(&origin.name);
        for plan in origin.read(&options.showing())? {
            units.push(Named { name: origin.name.clone(), plan, folder: Some(folder.clone()) });
        }
    }
    Ok(units)
}
