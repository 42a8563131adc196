//! `tfsift apply --recheck`: plans again at once, and records what came back.

use anyhow::{Result, ensure};

use super::memory::History;
use super::replan::Replanned;
use super::{complain, present, progress};
use crate::host::engine::{self, Runner};
use crate::host::source;
use crate::noise::{Applied, Perpetual};
use crate::review::recheck::Recheck;
use crate::review::{Input, Review};
use crate::{layout, report};

/// `digests` are those that the history has of the applied plan.
pub fn run(
    applied: &Review,
    digests: &[String],
    runner: &Runner,
    engine_args: &[String],
    history: &History,
) -> Result<()> {
    complain("planning again, to see what comes back");
    let replanned = Replanned::by(runner, &engine::for_recheck(engine_args))?;
    let review = |perpetual: Perpetual| -> Result<Review> {
        let plan = replanned.read()?;
        let input = Input {
            sources: source::find(&[runner.folder()], &plan),
            applied: Some(Applied::from_history(digests.to_vec())),
            perpetual,
            ..Input::alone(String::new(), plan)
        };
        Ok(Review::new(vec![input], applied.rules().clone(), Vec::new()))
    };

    let after = progress::during(|| review(Perpetual::default()))?;
    ensure!(!after.is_partial(), "the plan errored");
    let Recheck { outcomes, records } = Recheck::of(applied, &after);
    // Judged again, so that each row has the verdict that it will have from now on.
    let recorded = progress::during(|| review(records.iter().copied().collect()))?;
    present::print_styled(|out| {
        report::text::paint(&layout::recheck::lines(&recorded, &outcomes), out)
    })?;

    if after.units.iter().all(|unit| unit.plan.is_whole()) {
        history.replace_perpetual(&records)
    } else {
        history.add_perpetual(&records)
    }
}
