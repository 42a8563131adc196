//! `tfsift plan` and `tfsift apply`. The file that is applied is the very one that was reviewed.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::args::{Options, Planning};
use super::load::{self, Named};
use super::memory::History;
use super::{FAILED, complain, present, progress};
use crate::host::engine::{PlanFile, Planned, Runner};
use crate::host::input::{self, Origin};
use crate::noise::rules::Rules;
use crate::review::Review;
use crate::review::gate::{self, Outcome};
use crate::tui::{Ending, Purpose};

pub fn plan(planning: &Planning, options: &Options) -> Result<u8> {
    let rules = load::rules(options)?;
    let runner = Runner::choose(options.showing().engine, options.working_folder(), None)?;
    let history = History::of(runner.folder(), &runner.workspace(), options).for_new_plan();
    let (file, has_failed) = match runner.plan(&planning.engine_args)? {
        Planned::Complete(file) => (keep(file, planning)?, false),
        Planned::Failed(Some(partial)) => (partial, true),
        Planned::Failed(None) => bail!("the plan failed"),
    };
    let (review, _) = open(&runner, &file, rules, &history, options)?;
    drop(file);
    ensure!(!has_failed || !review.resources.is_empty(), "the plan failed");
    let code = present::show(review, options)?;
    Ok(if has_failed { FAILED } else { code })
}

pub fn apply(saved: Option<&Path>, planning: &Planning, options: &Options) -> Result<u8> {
    ensure!(
        present::has_terminal(),
        "apply needs a terminal, to ask for approval; in CI, use `tfsift plan --out FILE --fail-on ...`"
    );
    ensure!(options.format.is_none(), "apply opens the explorer, so it takes no --format");
    let rules = load::rules(options)?;
    let (runner, file) = match saved {
        Some(saved) => {
            let origin = Origin::of(saved);
            ensure!(
                origin.file.is_some() && origin.is_saved_plan()?,
                "{} is not a saved plan; apply takes the file of `plan -out`",
                origin.name
            );
            let copy = PlanFile::copy_of(saved)?;
            (origin.runner(copy.path(), &options.showing())?, copy)
        }
        None => {
            let runner = Runner::choose(options.showing().engine, options.working_folder(), None)?;
            let Planned::Complete(file) = runner.plan(&planning.engine_args)? else {
                bail!("the plan failed, so nothing is applied")
            };
            (runner, file)
        }
    };
    let file = keep(file, planning)?;
    let history = History::of(runner.folder(), &runner.workspace(), options);
    let history = if saved.is_none() { history.for_new_plan() } else { history };
    let (review, digests) = open(&runner, &file, rules, &history, options)?;
    ensure!(!review.is_partial(), "the plan errored, so nothing is applied");
    if matches!(gate::check(&review, &options.fail_on), Outcome::Tripped(_)) {
        return present::show(review, options);
    }

    let ending = present::explore(&review, Purpose::Approve, options)?;
    if ending != Ending::Approved {
        complain("nothing was applied");
        return Ok(ending.exit_code());
    }
    let code = runner.apply(&file, &planning.engine_args)?;
    if code == 0
        && let Err(error) = history.remember(digests)
    {
        complain(&format!("warning: this apply is not remembered: {error:#}"));
    }
    Ok(code)
}

fn keep(file: PlanFile, planning: &Planning) -> Result<PlanFile> {
    planning.out.as_deref().map(|out| file.keep_as(out)).transpose()?;
    Ok(file)
}

/// The review, and what to remember if it is applied.
fn open(
    runner: &Runner,
    file: &PlanFile,
    rules: Rules,
    history: &History,
    options: &Options,
) -> Result<(Review, Vec<String>)> {
    progress::during(|| {
        let mut plan =
            input::parse(&runner.show(file.path())?)?.pop().context("the engine showed no plan")?;
        plan.engine = runner.engine().or(plan.engine);
        let digests = History::digests_of(&plan);
        let folder = runner.folder().canonicalize()?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let named = Named {
            name: format!("{name} ({})", runner.workspace()),
            plan,
            folder: Some(runner.folder().into()),
        };
        Ok((load::review(vec![named], rules, history, options)?, digests))
    })
}
