//! `tfsift plan --all`: every unit of a Terragrunt tree in one review.

use std::path::Path;

use anyhow::{Result, bail};

use super::args::Options;
use super::load::{self, Named, Plans};
use super::memory::History;
use super::{FAILED, present, progress};
use crate::host::engine::tree::{self, Failure, PlannedTree};
use crate::host::input::Origin;
use crate::plan::{Draft, Provenance};

pub fn plan(engine_args: &[String], options: &Options) -> Result<u8> {
    let rules = load::rules(options)?;
    let tree = tree::plan(options.showing().engine, options.working_folder(), engine_args)?;
    let review = progress::during(|| {
        let plans = Plans::conceal(units(&tree, options)?, options)?;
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
    let failures = tree.failures(&Vec::from_iter(units.iter().map(|unit| unit.name.as_str())));
    if units.is_empty() {
        let names: Vec<&str> = failures.iter().map(|failure| failure.unit.as_str()).collect();
        bail!("the plan failed in every unit: {}", names.join(", "));
    }
    let provenance = Provenance { is_targeted: tree.is_targeted, ..Provenance::default() };
    units.iter_mut().for_each(|unit| unit.plan.set_provenance(&provenance));
    for Failure { unit, why } in failures {
        units.retain(|planned| planned.name != unit);
        units.push(Named { name: unit, plan: Draft::failed(why), folder: None });
    }
    units.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
    units.iter_mut().for_each(|unit| unit.plan.set_name(&unit.name));
    Ok(units)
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
