//! `tfsift fix`: prints the fixes as one patch, or writes them and checks them with a new plan.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::args::{FixArgs, Options};
use super::replan::Replanned;
use super::{complain, load, present, progress, schemas, wrapper};
use crate::host::engine::Runner;
use crate::host::{edits, input};
use crate::layout::{self, Line};
use crate::report;
use crate::review::fix::Applicability;
use crate::review::fix::batch::{self, Batch, FixOutcome};
use crate::review::{Input, Review};
use crate::source::edit::{FileChange, PendingEdits};

pub fn run(args: &FixArgs, options: &Options) -> Result<u8> {
    ensure!(
        options.format.is_none() && options.fail_on.is_empty(),
        "fix makes no report, so it takes no --format or --fail-on"
    );
    let review = schemas::add(review(args, options)?, options)?;
    let limit = if args.all { Applicability::Unsafe } else { Applicability::Safe };
    let batch = Batch::up_to(limit, &review);
    let changes = batch.pending.changes_since(&PendingEdits::default());
    let notes = layout::batch::notes(&review, &batch);
    if changes.is_empty() {
        return say(&[vec![Line::plain("There is nothing to write.")], notes].concat());
    }

    let patch = if args.write { None } else { Some(patch(&changes)?) };
    let runner = if args.check { Some(runner(&review, options)?) } else { None };
    if args.write || args.check {
        edits::write(&changes).context("nothing is written")?;
    }
    let checked = runner.map(|runner| check(&review, &batch, &runner, &args.engine_args));
    let outcomes = match checked {
        None => None,
        Some(Ok(outcomes)) => Some(outcomes),
        Some(Err(error)) => {
            edits::undo(&changes).with_context(|| format!("{error:#}, and then"))?;
            bail!("{error:#}, so the files are put back");
        }
    };
    if args.check && !args.write {
        edits::undo(&changes)?;
    }

    let mut lines = layout::batch::taken(&review, &batch, outcomes.as_deref());
    match patch {
        Some(patch) => {
            present::print(|out| out.write_all(patch.as_bytes()))?;
            say(&lines)?;
        }
        None => {
            lines.push(Line::plain(layout::batch::written(&changes)));
            present::print_styled(|out| report::text::paint(&lines, out))?;
        }
    }
    say(&notes)
}

fn review(
    FixArgs { plans, check, engine_args, .. }: &FixArgs,
    options: &Options,
) -> Result<Review> {
    let rules = load::rules(options)?;
    if plans.is_empty() && !input::has_piped_input() {
        return wrapper::review_new_plan(rules, engine_args, options);
    }
    ensure!(
        engine_args.is_empty() || *check,
        "a plan was given, so the arguments after `--` have no use without --check"
    );
    let review = progress::during(|| load::files(plans, rules, options))?;
    ensure!(!review.is_partial(), "the plan errored or is cut off, so no fix is taken from it");
    Ok(review)
}

fn patch(changes: &[FileChange]) -> Result<String> {
    let edits::PatchNames { names, apply_in } = edits::names(changes)?;
    let of_file = |(change, name): (&FileChange, &String)| {
        let patch = change.patch.as_ref().ok_or_else(|| {
            anyhow!("a patch for {name} would print what may be a secret; use --write")
        })?;
        Ok(patch.unified(name, change.old.is_none()))
    };
    let patch = changes.iter().zip(&names).map(of_file).collect::<Result<String>>()?;
    if let Some(folder) = apply_in {
        complain(&format!("run `git apply` in {}", folder.display()));
    }
    Ok(patch)
}

fn runner(review: &Review, options: &Options) -> Result<Runner> {
    let [unit] = review.units.as_slice() else { bail!("--check plans one unit, not several") };
    let folder: &Path = unit.folder().unwrap_or(options.working_folder());
    Runner::choose(options.showing().engine, folder, None).context("--check")
}

/// Plans again, and says what each fix did. Fails if that plan errors or destroys more.
fn check(
    review: &Review,
    batch: &Batch,
    runner: &Runner,
    engine_args: &[String],
) -> Result<Vec<FixOutcome>> {
    complain("planning again, to check the fixes");
    let input = Input::alone(String::new(), Replanned::by(runner, engine_args)?.read()?);
    let next = Review::new(vec![input], review.rules().clone(), Vec::new());
    ensure!(!next.is_partial(), "the plan errored");
    let destroyed = batch::newly_destroyed(review, &next);
    let addresses = destroyed.iter().map(|resource| resource.entry.address.as_str());
    ensure!(destroyed.is_empty(), "the plan would also destroy {}", layout::some_of(addresses, 1));
    Ok(batch.outcomes(review, &next))
}

/// On stderr, since stdout may be the patch.
fn say(lines: &[Line]) -> Result<u8> {
    _ = report::text::paint(lines, &mut anstream::stderr());
    Ok(0)
}
