//! `tfsift plan --all`: every unit of a Terragrunt tree in one review.

use std::path::Path;

use anyhow::{Result, bail};

use super::args::Options;
use super::load::{self, Named, Plans};
use super::memory::History;
use super::{FAILED, present, progress};
use crate::host::engine::tree::{self, PlannedTree, Unplanned, UnplannedReason};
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

/// Every unit's plan, by name. One that failed gets a placeholder, so that it is named and no gate
/// passes.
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
    for placeholder in placeholders(unplanned, &tree.failures) {
        units.retain(|planned| planned.name != placeholder.name);
        units.push(placeholder);
    }
    units.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
    for unit in &mut units {
        unit.plan.set_name(&unit.name);
    }
    Ok(units)
}

/// A failed plan for each unit that has none. The engine's errors name no unit, so a unit gets them
/// only if no other has failed.
fn placeholders(unplanned: Vec<Unplanned>, failures: &[Failure]) -> Vec<Named<Draft>> {
    let failed = unplanned.iter().filter(|missing| missing.why == UnplannedReason::Failed).count();
    let mut placeholders = Vec::new();
    for Unplanned { unit, why } in unplanned {
        let own = match why {
            UnplannedReason::Failed if failed == 1 => failures.to_vec(),
            UnplannedReason::Failed => Vec::new(),
            UnplannedReason::Skipped => {
                vec![Failure::of("It was not planned, since another unit failed.")]
            }
            UnplannedReason::NotSaved => vec![Failure::of("Terragrunt saved no plan for it.")],
        };
        placeholders.push(Named { name: unit, plan: Draft::failed(own), folder: None });
    }
    let last = placeholders.iter_mut().max_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
    if failed > 1
        && let Some(last) = last
    {
        last.plan.add_errors_of_run(failures.to_vec());
    }
    placeholders
}

/// The plans that Terragrunt saved, each with the name and the folder of its unit.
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
