//! What changed outside the engine, with the real edits first.

use super::detail::{self, Options};
use super::row::{Row, name, verdict_role};
use super::{Line, Role, counted, noise_kind_names, some_of};
use crate::noise::Verdict;
use crate::plan::PlanningMode;
use crate::review::{Counts, Observed, Review};

const MAX_NAMED: usize = 5;

/// `DRIFT   7 resources changed outside: 1 real, 6 noise`.
pub fn heading(review: &Review) -> Line {
    let counts: Counts = review.drift.iter().map(Observed::verdict).collect();
    let present = Verdict::ALL.into_iter().filter(|verdict| counts.of(*verdict) > 0);
    let parts = present.map(|verdict| format!("{} {}", counts.of(verdict), verdict.name()));
    let (size, parts) = (counted(review.drift.len(), "resource"), some_of(parts, usize::MAX));
    Line::labelled(Role::Heading, "DRIFT", format!("{size} changed outside: {parts}"))
}

/// For a report: a row for each real edit, and a line for each verdict of noise.
pub fn lines(review: &Review) -> Vec<Line> {
    let rows = review.outline().drift.iter();
    let real = rows.filter(|members| review.drift[members[0]].verdict() == Verdict::Real);
    let mut lines: Vec<Line> = real.flat_map(|members| of_real(review, members)).collect();
    for verdict in [Verdict::LikelyNoise, Verdict::Noise] {
        let objects = || review.drift.iter().filter(|observed| observed.verdict() == verdict);
        let changes = || objects().flat_map(|observed| &observed.changes);
        let mut places: Vec<&str> = changes().map(|judged| judged.change.path.name()).collect();
        places.sort_unstable();
        places.dedup();
        if !places.is_empty() {
            let size = counted(objects().count(), "resource");
            let kinds = noise_kind_names(changes());
            let line =
                Line::plain(format!("> {size} of ")).with(verdict_role(verdict), verdict.name());
            lines.push(line.and(format!(" ({kinds}): {}", some_of(places, MAX_NAMED))));
        }
    }
    lines
}

/// A refresh-only plan has nothing else to review, so there it is given whole.
fn of_real(review: &Review, members: &[usize]) -> Vec<Line> {
    let first = &review.drift[members[0]];
    let is_applied = review.units[first.unit].plan.mode == PlanningMode::RefreshOnly;
    let mut lines = vec![Row::observed(review, &review.drift, members).on_one_line(0)];
    if members.len() > 1 {
        let names =
            members.iter().map(|&at| name(review, review.drift[at].unit, &review.drift[at].entry));
        let names = some_of(names, if is_applied { usize::MAX } else { MAX_NAMED });
        lines.push(Line::plain(names).indented(4));
    }
    if is_applied && !first.is_deleted() {
        let options = Options { is_report: true, ..Options::default() };
        lines.extend(
            detail::observed(review, first, options).into_iter().map(|line| line.indented(2)),
        );
    }
    lines
}
