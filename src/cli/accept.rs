//! `tfsift accept`: records exact diffs as harmless, and prunes those that are gone.

use anyhow::{Context, Result, bail, ensure};
use wildmatch::WildMatch;

use super::args::{AcceptArgs, Options};
use super::{load, memory, present, progress, wrapper};
use crate::host::input;
use crate::host::settings::Settings;
use crate::layout::{self, Line, Role, counted};
use crate::plan::{Action, Form, PlanningMode};
use crate::report;
use crate::review::outline::Scope;
use crate::review::{Resource, Review, Unit};
use crate::rules::Rules;
use crate::rules::accept::edit::Item;

/// `--address`. As with the engine's `-target`, a block stands for its instances and a module for all in it.
struct Addresses(Vec<WildMatch>);

impl Addresses {
    fn new(patterns: &[String]) -> Self {
        let forms = patterns
            .iter()
            .flat_map(|pattern| [pattern.clone(), format!("{pattern}[*"), format!("{pattern}.*")]);
        Self(forms.map(|form| WildMatch::new(&form)).collect())
    }

    fn has(&self, address: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| pattern.matches(address))
    }
}

pub fn run(args: &AcceptArgs, options: &Options) -> Result<u8> {
    let AcceptArgs { reason, address: patterns, prune, .. } = args;
    ensure!(
        options.format.is_none() && options.fail_on.is_empty(),
        "accept makes no report, so it takes no --format or --fail-on"
    );
    ensure!(
        reason.as_ref().is_none_or(|reason| !reason.trim().is_empty()),
        "--reason is empty: say why these diffs are harmless"
    );
    let settings = memory::settings(options)?;
    let rules = Rules::parse(&settings.name(), &settings.text()?)?;
    let review = review(args, rules, options)?;
    let addresses = Addresses::new(patterns);
    let chosen: Vec<usize> = (0..review.resources.len())
        .filter(|&index| addresses.has(review.resources[index].entry.address.as_str()))
        .collect();
    ensure!(
        patterns.is_empty() || reason.is_none() || !chosen.is_empty(),
        "--address matches nothing that this plan changes"
    );

    let mut lines = Vec::new();
    if *prune {
        for unit in &review.units {
            ensure_whole(&review, unit).context("--prune takes a whole plan")?;
        }
        let removed = settings.prune(&review, |address| addresses.has(address))?;
        lines.extend(pruned(&removed, &settings));
    }
    if let Some(reason) = reason {
        lines.extend(accept(&review, chosen, reason, &settings)?);
    }
    present::print_styled(|out| report::text::paint(&lines, out)).map(|()| 0)
}

/// Of the plans that were given, or else of a new one.
fn review(args: &AcceptArgs, rules: Rules, options: &Options) -> Result<Review> {
    let AcceptArgs { plans, engine_args, .. } = args;
    if plans.is_empty() && !input::has_piped_input() {
        return wrapper::review_new_plan(rules, engine_args, options);
    }
    ensure!(engine_args.is_empty(), "a plan was given, so the arguments after `--` have no use");
    progress::during(|| load::files(plans, rules, options))
}

/// Records the diffs of the `chosen` resources, and says which were taken and which refused.
fn accept(
    review: &Review,
    chosen: Vec<usize>,
    reason: &str,
    settings: &Settings,
) -> Result<Vec<Line>> {
    let acceptance = review.acceptance(chosen, Scope::Whole);
    let mut lines = Vec::new();
    if acceptance.taken.is_empty() && acceptance.refused.is_empty() {
        lines.push(Line::plain("Nothing was accepted: no diff is left that is not noise."));
    } else if acceptance.taken.is_empty() {
        lines.push(Line::plain("Nothing was accepted."));
    } else {
        settings.accept(review, &acceptance, reason)?;
        let text = format!("{}, in {}", layout::accept::size(&acceptance), settings.name());
        lines.push(Line::labelled(Role::Noise, "ACCEPTED", text));
        lines.extend(layout::accept::taken(review, &acceptance));
    }
    lines.extend(layout::accept::refused(review, &acceptance));
    Ok(lines)
}

/// A diff that a plan cannot show is not thereby gone.
fn ensure_whole(review: &Review, unit: &Unit) -> Result<()> {
    let resources = &review.resources[unit.resources.clone()];
    let is_destroy_plan = |resource: &Resource| {
        let entry = &resource.entry;
        entry.action == Action::Delete && entry.reason.is_none() && entry.deposed.is_none()
    };
    let flaw = if !unit.plan.is_whole() {
        "is partial: it errored, is cut off, or was made with -target"
    } else if unit.plan.form != Form::Json {
        "hides values; pass the output of `show -json`"
    } else if unit.plan.mode == PlanningMode::RefreshOnly {
        "is refresh-only, and so has no updates"
    } else if !resources.is_empty() && resources.iter().all(is_destroy_plan) {
        "only destroys, and so has no updates"
    } else {
        return Ok(());
    };
    bail!("{} {flaw}", unit.name)
}

fn pruned(removed: &[Item], settings: &Settings) -> Vec<Line> {
    if removed.is_empty() {
        return vec![Line::plain(
            "Nothing was pruned: this plan has every diff that was accepted for it.",
        )];
    }
    let text = format!(
        "{} that this plan lacks, from {}",
        counted(removed.len(), "diff"),
        settings.name()
    );
    let diffs = removed.iter().map(|item| layout::accept::diff(&item.address, &item.diff));
    [Line::labelled(Role::Heading, "PRUNED", text)].into_iter().chain(diffs).collect()
}
