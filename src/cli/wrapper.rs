//! `tfsift plan` and `tfsift apply`. The file that is applied is the very one that was reviewed.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::args::{Options, PlanArgs};
use super::load::{self, Named, Plans};
use super::memory::History;
use super::{FAILED, complain, present, progress, recheck, schemas, signalled};
use crate::host::engine::{PlanFile, PlanResult, Runner};
use crate::host::input::{self, Origin};
use crate::host::signals::Interrupted;
use crate::plan::{Draft, Failure, Problem, Provenance};
use crate::review::Review;
use crate::review::gate::{self, Outcome};
use crate::rules::Rules;
use crate::tui::{Ending, PlanOrigin, Purpose};

/// The exit code of an apply that Ctrl-C ended before it was approved.
const CANCELLED: u8 = 130;

pub struct Applying<'a> {
    pub saved: Option<&'a Path>,
    /// `None` leaves it to the project's settings.
    pub recheck: Option<bool>,
    pub planning: &'a PlanArgs,
}

/// A saved plan, and the engine that can show and apply it.
struct SavedPlan {
    runner: Runner,
    file: PlanFile,
    provenance: Provenance,
}

/// How one plan and its review end.
enum Round {
    Exit(u8),
    /// The user has asked for a new plan.
    Again,
}

fn repeat(round: impl Fn() -> Result<Round>) -> Result<u8> {
    loop {
        if let Round::Exit(code) = round()? {
            return Ok(code);
        }
    }
}

pub fn plan(planning: &PlanArgs, options: &Options) -> Result<u8> {
    repeat(|| plan_and_review(planning, options))
}

fn plan_and_review(planning: &PlanArgs, options: &Options) -> Result<Round> {
    let rules = load::rules(options)?;
    let runner = Runner::choose(options.showing().engine, options.working_folder(), None)?;
    let history = History::of(runner.folder(), &runner.workspace(), options).for_new_plan();
    let (review, has_failed) = match runner.plan(&planning.engine_args)? {
        PlanResult::Complete(file, provenance) => {
            keep(&file, planning)?;
            let saved_plan = SavedPlan { runner, file, provenance };
            let (review, _) = saved_plan.open(rules, &history, &planning.engine_args, options)?;
            (review, false)
        }
        PlanResult::Failed { failures, partial } => {
            let draft = failed(&runner, partial, failures, &planning.engine_args)?;
            let plans = conceal(draft, &runner, &planning.engine_args, options)?;
            let review = load::review(plans, rules, &history, options)?;
            ensure!(options.keeps_a_report() || !review.resources.is_empty(), "the plan failed");
            complain("the plan failed");
            (review, true)
        }
    };
    let review = schemas::add(review, options)?;
    let code = if present::opens_explorer(options) {
        match present::explore(&review, Purpose::Review, PlanOrigin::Made, options)? {
            Ending::PlanAgain => return Ok(Round::Again),
            ending => present::exit_code(ending),
        }
    } else {
        present::show(review, options)?
    };
    Ok(Round::Exit(if has_failed { FAILED } else { code }))
}

/// For a command that needs a whole plan, and applies none.
pub fn review_new_plan(rules: Rules, engine_args: &[String], options: &Options) -> Result<Review> {
    let saved_plan = SavedPlan::planned(engine_args, options)?.context("the plan failed")?;
    let runner = &saved_plan.runner;
    let history = History::of(runner.folder(), &runner.workspace(), options).for_new_plan();
    saved_plan.open(rules, &history, engine_args, options).map(|(review, _)| review)
}

pub fn apply(applying: &Applying, options: &Options) -> Result<u8> {
    repeat(|| review_and_apply(applying, options)).or_else(|error| {
        let Interrupted(number) = error.downcast()?;
        complain("interrupted, so nothing was applied");
        Ok(signalled(number))
    })
}

fn check_apply_usage(saved: Option<&Path>, options: &Options) -> Result<()> {
    if let Some(folder) = saved.filter(|path| path.is_dir()) {
        let folder = folder.to_string_lossy();
        let word = shlex::try_quote(&folder)?;
        bail!(
            "{folder} is a folder; to plan and apply there, run `tfsift apply --chdir {word}`. \
             The plans of many units can only be reviewed: `tfsift {word}`"
        );
    }
    ensure!(
        present::has_terminal(),
        "apply needs a terminal, to ask for approval; in CI, use `tfsift plan --out FILE --fail-on ...`"
    );
    ensure!(options.format.is_none(), "apply opens the explorer, so it takes no --format");
    Ok(())
}

fn review_and_apply(applying: &Applying, options: &Options) -> Result<Round> {
    let Applying { saved, recheck, planning } = *applying;
    check_apply_usage(saved, options)?;
    let rules = load::rules(options)?;
    let saved_plan = match saved {
        Some(saved) => SavedPlan::copied(saved, options)?,
        None => SavedPlan::planned(&planning.engine_args, options)?
            .context("the plan failed, so nothing is applied")?,
    };
    let SavedPlan { runner, file, .. } = &saved_plan;
    keep(file, planning)?;
    let selected = runner.workspace();
    let history = History::of(runner.folder(), &selected, options);
    let history = if saved.is_none() { history.for_new_plan() } else { history };
    let (review, digests) = saved_plan.open(rules, &history, &planning.engine_args, options)?;
    ensure!(!review.is_partial(), "the plan errored, so nothing is applied");
    if matches!(gate::check(&review, &options.fail_on), Outcome::Tripped(_)) {
        return present::show(review, options).map(Round::Exit);
    }

    let review = schemas::add(review, options)?;
    let origin = if saved.is_some() { PlanOrigin::Given } else { PlanOrigin::Made };
    let refusal = match present::explore(&review, Purpose::Approve, origin, options)? {
        Ending::PlanAgain => return Ok(Round::Again),
        Ending::Approved => None,
        Ending::Quit => Some(FAILED),
        Ending::Cancelled => Some(CANCELLED),
        Ending::Signal(number) => Some(signalled(number)),
    };
    if let Some(code) = refusal {
        complain("nothing was applied");
        return Ok(Round::Exit(code));
    }
    ensure!(
        runner.workspace() == selected,
        "another workspace was selected during the review, so nothing is applied"
    );
    let code = runner.apply(file, &planning.engine_args)?;
    if code != 0 {
        return Ok(Round::Exit(code));
    }
    if let Err(error) = history.remember(&digests) {
        complain(&format!("warning: this apply is not remembered: {error:#}"));
    }
    if recheck.unwrap_or(review.rules().wants_recheck())
        && let Err(error) = recheck::run(&review, &digests, runner, &planning.engine_args, &history)
    {
        complain(&format!("warning: the apply succeeded, but its recheck did not: {error:#}"));
    }
    Ok(Round::Exit(code))
}

/// Copies the plan to `--out`, if that was given.
fn keep(file: &PlanFile, planning: &PlanArgs) -> Result<()> {
    planning.out.as_deref().map_or(Ok(()), |out| file.keep_as(out))
}

impl SavedPlan {
    /// `None` where the plan fails.
    fn planned(engine_args: &[String], options: &Options) -> Result<Option<Self>> {
        let runner = Runner::choose(options.showing().engine, options.working_folder(), None)?;
        Ok(match runner.plan(engine_args)? {
            PlanResult::Complete(file, provenance) => Some(Self { runner, file, provenance }),
            PlanResult::Failed { .. } => None,
        })
    }

    fn copied(saved: &Path, options: &Options) -> Result<Self> {
        let origin = Origin::of(saved);
        ensure!(
            origin.file.is_some() && origin.is_saved_plan()?,
            "{} is not a saved plan; apply takes the file of `plan -out`",
            origin.name
        );
        let file = PlanFile::copy_of(saved)?;
        let runner = origin.runner(file.path(), &options.showing())?;
        let (provenance, selected) = (runner.provenance(file.path()), runner.workspace());
        // OpenTofu would apply it, and write the result to the selected workspace's state.
        if let Some(own) = provenance.workspace.as_ref().filter(|own| **own != selected) {
            bail!(
                "this plan is for the workspace `{own}`, but `{selected}` is selected; \
                 select that one, or set TF_WORKSPACE"
            );
        }
        Ok(Self { runner, file, provenance })
    }

    /// The review, and what to remember if it is applied.
    fn open(
        &self,
        rules: Rules,
        history: &History,
        engine_args: &[String],
        options: &Options,
    ) -> Result<(Review, Vec<String>)> {
        let Self { runner, file, provenance } = self;
        progress::during(|| {
            let draft = shown(runner, file, provenance, engine_args)?;
            let mut plans = conceal(draft, runner, engine_args, options)?;
            let plan = &mut plans.current[0].plan;
            if plan.info.workspace.is_none() {
                plan.info.problems.push(Problem::UnknownWorkspace { selected: runner.workspace() });
            }
            let digests = History::digests_of(plan);
            Ok((load::review(plans, rules, history, options)?, digests))
        })
    }
}

fn shown(
    runner: &Runner,
    file: &PlanFile,
    provenance: &Provenance,
    engine_args: &[String],
) -> Result<Draft> {
    let mut draft = input::parse_shown(&runner.show(file.path(), engine_args)?)?;
    draft.set_provenance(provenance);
    Ok(draft)
}

/// The errors, with what the engine had planned before them.
fn failed(
    runner: &Runner,
    partial: Option<(PlanFile, Provenance)>,
    failures: Vec<Failure>,
    engine_args: &[String],
) -> Result<Draft> {
    let mut draft = match partial {
        Some((file, provenance)) => shown(runner, &file, &provenance, engine_args)?,
        None => Draft::default(),
    };
    draft.set_failures(failures);
    Ok(draft)
}

/// Wraps the secrets of a new plan, and names it after its folder.
fn conceal(
    plan: Draft,
    runner: &Runner,
    engine_args: &[String],
    options: &Options,
) -> Result<Plans> {
    let folder = runner.folder().canonicalize()?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let named = Named { name, plan, folder: Some(runner.folder().into()) };
    Plans::conceal(vec![named], engine_args, options)
}
