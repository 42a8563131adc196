//! The lines of each part of the screen.

use super::keys::{BINDINGS, Binding, Command};
use super::marks::with_box;
use super::panes::Focus;
use super::state::State;
use super::tree::{self, Aside, MAX_BANNERS, Node};
use super::{Purpose, copy};
use crate::layout::row::{Row, name_of};
use crate::layout::{Line, Role, counted, detail, summary};
use crate::noise::Verdict;
use crate::plan::Action;
use crate::review::Severity;

/// `right` at the right edge, if there is room for both.
pub fn spread(left: Line, right: Line, width: usize) -> Line {
    match width.checked_sub(right.width()).filter(|room| left.width() + 2 <= *room) {
        Some(room) => left.padded(room).then(right),
        None => left.clipped(width),
    }
}

pub fn header(state: &State) -> Vec<Line> {
    let (review, width) = (state.review, usize::from(state.screen.width).saturating_sub(2));
    let totals = summary::totals(review);
    let (title, room) = (summary::title(review), width.saturating_sub(totals.width() + 2));
    let dated = title.clone().and(age(state).unwrap_or_default());
    let name = title.spans().next().map(|(role, name)| Line::of(role, name).shortened(room));
    let title =
        [dated, title].into_iter().find(|it| it.width() <= room).or(name).unwrap_or_default();
    let mut lines = vec![spread(title, totals, width)];

    let banners =
        review.warnings.iter().filter(|it| it.severity != Severity::FailedCheck).take(MAX_BANNERS);
    lines.extend(
        banners.flat_map(|it| {
            summary::banner(it).clipped(3 * width.saturating_sub(20)).wrapped(width)
        }),
    );
    let progress = if state.is_narrow() { Line::default() } else { progress(state) };
    lines.push(spread(summary::headline(review), progress, width));
    lines.extend(summary::all_clear(review).into_iter().flat_map(|line| line.wrapped(width)));
    lines
}

/// On a narrow screen it goes in the header's rule.
pub fn progress(state: &State) -> Line {
    let (review, rows) = (state.review, with_box(state.review).count());
    Line::plain(match &state.found {
        Some(found) => format!("showing {} of {}", found.count(review), review.resources.len()),
        None if rows == 0 => String::new(),
        None => format!("reviewed {} of {rows}", rows - state.marks.open_rows(review).count()),
    })
}

fn age(state: &State) -> Option<String> {
    let [unit] = state.review.units.as_slice() else { return None };
    let minutes = u64::try_from(state.now.duration_since(unit.plan.timestamp?).as_mins()).ok()?;
    Some(match minutes {
        0 => "   planned just now".into(),
        1..120 => format!("   planned {minutes} min ago"),
        120..2880 => format!("   planned {} hours ago", minutes / 60),
        _ => format!("   planned {} days ago", minutes / 1440),
    })
}

/// A row in parts, so that the rows on the screen can share their columns.
pub struct TreeRow {
    lead: Line,
    label: Line,
    count: String,
    summary: Line,
}

pub fn tree_row(state: &State, index: usize) -> TreeRow {
    let (review, tree) = (state.review, &state.tree);
    let tree::Row { node, depth, parent, .. } = &tree.rows[index];
    let is_consequence = matches!(node, Node::Alike(_))
        && parent.is_some_and(|it| matches!(tree.rows[it].node, Node::Alike(_)));
    let indent = match is_consequence {
        true => Line::plain("  ".repeat(depth - 2) + " └"),
        false => Line::plain("  ".repeat(depth.saturating_sub(1))),
    };
    let heading = |label: Line| {
        let fold = if !tree.has_children(index) {
            "  "
        } else if tree.is_open(index) {
            "v "
        } else {
            "> "
        };
        let lead = Line::plain("  ".repeat(*depth)).and(fold);
        TreeRow { lead, label, count: String::new(), summary: Line::default() }
    };
    let from_row = |tick: &str, row: Row| {
        let positions = state.found.as_ref().map(|found| found.positions(&row.label, true));
        let label = Line::plain(row.label).highlighted(&positions.unwrap_or_default());
        let lead = Line::plain(format!(" {tick} "))
            .then(indent.clone())
            .then(Line::default().padded(3 - row.sign.width()).then(row.sign))
            .and(" ");
        TreeRow { lead, label, count: row.count, summary: highlighted(state, row.summary) }
    };
    match node {
        Node::Section(verdict) => heading(summary::section(review, *verdict)),
        Node::Branch { label, counts } => {
            heading(Line::of(Role::Heading, label).and("   ").then(summary::counts(*counts)))
        }
        Node::Aside(aside) => heading(aside_heading(state, *aside)),
        Node::Warning(warning) => heading(summary::banner(&review.warnings[*warning])),
        Node::UnchangedUnit(unit) => heading(Line::plain(&review.units[*unit].name)),
        Node::Drift(drift) => from_row("   ", Row::observed(review, &review.drift[*drift])),
        Node::Output(output) => from_row("   ", Row::observed(review, &review.outputs[*output])),
        node @ (Node::Alike(_) | Node::Member(_)) => {
            let members = node.resources();
            let tick = match review.resources[members[0]].verdict() {
                Verdict::Noise => "   ",
                _ if state.marks.are_ticked(members) => "[x]",
                _ => "[ ]",
            };
            let row = Row::of(review, members);
            match node {
                Node::Member(_) => {
                    from_row(tick, Row { sign: Line::default(), summary: Line::default(), ..row })
                }
                _ => from_row(tick, row),
            }
        }
    }
}

pub fn highlighted(state: &State, line: Line) -> Line {
    let positions = state.found.as_ref().map(|found| found.positions(&line.to_string(), false));
    line.highlighted(&positions.unwrap_or_default())
}

impl TreeRow {
    /// The columns that it wants before its summary.
    pub fn title_width(&self) -> Option<usize> {
        (!self.summary.is_empty())
            .then(|| self.lead.width() + self.label.width() + self.suffix().width())
    }

    fn suffix(&self) -> Line {
        Line::plain(if self.count.is_empty() { String::new() } else { format!(" {}", self.count) })
    }

    /// Only the address is ever cut in the title: never the action or the count.
    pub fn lines(self, column: usize, width: usize, height: usize) -> Vec<Line> {
        let (suffix, margin) = (self.suffix(), self.lead.width());
        let limit = if height > 1 || self.summary.is_empty() { width } else { column };
        let room = limit.saturating_sub(margin + suffix.width());
        let is_address = self.lead.to_string().starts_with(' ') && margin > 6;
        let label = if is_address { self.label.shortened(room) } else { self.label.clipped(room) };
        let title = self.lead.then(label).then(suffix);
        match height {
            1 if self.summary.is_empty() => vec![title],
            1 => vec![title.padded(column).and("  ").then(self.summary).clipped(width)],
            _ => vec![title, self.summary.indented(margin + 2).clipped(width)],
        }
    }
}

fn aside_heading(state: &State, aside: Aside) -> Line {
    let review = state.review;
    let failed = review.warnings.iter().filter(|it| it.severity == Severity::FailedCheck).count();
    let (label, size) = match aside {
        Aside::Warnings if failed == review.warnings.len() => ("FAILED CHECKS", failed.to_string()),
        Aside::Warnings => ("WARNINGS", review.warnings.len().to_string()),
        Aside::Outputs => ("OUTPUTS", format!("{} changed", review.outputs.len())),
        Aside::Drift => (
            "DRIFT",
            format!(
                "{} changed outside since the last apply",
                counted(review.drift.len(), "resource")
            ),
        ),
        Aside::UnchangedUnits => ("UNCHANGED", counted(review.unchanged_units().count(), "unit")),
    };
    Line::labelled(Role::Heading, label, size)
}

pub fn detail_title(state: &State) -> Line {
    let review = state.review;
    match (state.resource(), state.node()) {
        (Some(resource), _) => {
            let sign = crate::layout::row::action_sign(&review.resources[resource].entry.action);
            sign.and(" ").with(Role::Heading, name_of(review, resource))
        }
        (_, Some(Node::Drift(drift))) => Row::observed(review, &review.drift[*drift]).title(),
        (_, Some(Node::Output(output))) => Row::observed(review, &review.outputs[*output]).title(),
        _ => Line::default(),
    }
}

pub fn detail(state: &State) -> Vec<Line> {
    const DRIFT: &str = "What changed outside the engine: from the stored state to the live object. It is no part of the apply.";
    let review = state.review;
    let text = match state.node() {
        Some(Node::Alike(_) | Node::Member(_)) => {
            let shown = state.resource().unwrap_or_default();
            return detail::lines(review, state.members(), shown, state.options());
        }
        Some(Node::Drift(drift)) => {
            let changes = detail::observed(&review.drift[*drift], state.options());
            return [Line::labelled(Role::Heading, "DRIFT", DRIFT)]
                .into_iter()
                .chain(changes)
                .collect();
        }
        Some(Node::Output(output)) => {
            return detail::observed(&review.outputs[*output], state.options());
        }
        Some(Node::Warning(warning)) => return vec![summary::banner(&review.warnings[*warning])],
        Some(Node::Branch { counts, .. }) => return vec![summary::counts(*counts)],
        Some(Node::Section(Verdict::Real)) => {
            "Real: nothing shows that these changes are harmless. Read them all."
        }
        Some(Node::Section(Verdict::LikelyNoise)) => {
            "Likely noise: there is evidence, short of proof. Each detail says what is not proved."
        }
        Some(Node::Section(Verdict::Noise)) => {
            "Noise: proved from the plan or by a cited rule, or muted by this project."
        }
        Some(Node::Aside(Aside::Drift)) => DRIFT,
        Some(Node::Aside(Aside::Outputs)) => {
            "The root module's outputs that change. Other stacks may read them."
        }
        Some(Node::Aside(Aside::Warnings)) => {
            "What is wrong with the plan as a whole. A failed check does not stop an apply."
        }
        Some(Node::Aside(Aside::UnchangedUnits) | Node::UnchangedUnit(_)) => {
            "No resource and no output changes here."
        }
        None => "Nothing matches. Esc clears the search.",
    };
    vec![Line::plain(text)]
}

/// The keys that do something here, as many as fit.
pub fn footer(state: &State, width: usize) -> Line {
    let is_useful = |binding: &&Binding| match binding.keys[0].1 {
        Command::Approve => state.purpose == Purpose::Approve,
        Command::NextDestroy => state.review.count(Action::is_destructive) > 0,
        Command::Member(_) => state.members().len() > 1,
        Command::Origin => {
            state.resource().is_some_and(|it| state.review.resources[it].origin().is_some())
        }
        Command::Hit(_) => state.found.is_some(),
        Command::Back => state.found.is_some() || state.focus != Focus::Tree,
        Command::Open => state.focus != Focus::Zoomed,
        Command::Unfold => {
            state.focus == Focus::Tree
                && state.node().is_some()
                && state.tree.has_children(state.cursor)
        }
        Command::Tick => state
            .resource()
            .is_some_and(|it| state.review.resources[it].verdict() != Verdict::Noise),
        Command::NextFix => !state.fixes().is_empty(),
        Command::CopyFix => state.fix().is_some_and(|(_, fix)| fix.text().is_some()),
        Command::Context => state.resource().is_some() && !state.panes.detail.is_empty(),
        _ => true,
    };
    let hint = |binding: &Binding| {
        binding.footer.map(|(word, rank)| {
            (rank, Line::of(Role::Heading, binding.main_keys()).and(format!(" {word}")))
        })
    };
    let mut hints: Vec<_> = BINDINGS.iter().filter(is_useful).filter_map(hint).collect();
    let gap = if state.is_narrow() { "  " } else { "   " };
    while hints.iter().map(|(_, hint)| hint.width() + gap.len()).sum::<usize>() > width + gap.len()
    {
        let last = (0..hints.len()).max_by_key(|&at| hints[at].0).unwrap_or(0);
        hints.remove(last);
    }
    hints
        .into_iter()
        .map(|(_, hint)| hint)
        .reduce(|line, hint| line.and(gap).then(hint))
        .unwrap_or_default()
}

/// In two columns where there is room.
pub fn help(width: usize) -> Vec<Line> {
    let entries: Vec<Line> = BINDINGS
        .iter()
        .map(|it| Line::of(Role::Heading, it.all_keys()).and(" ").padded(16).and(it.help))
        .collect();
    let column = entries.iter().map(Line::width).max().unwrap_or(0) + 2;
    let (left, right) = entries.split_at(if width >= 2 * column {
        entries.len().div_ceil(2)
    } else {
        entries.len()
    });
    let mut right = right.iter().cloned();
    let mut lines: Vec<Line> = left
        .iter()
        .map(|it| it.clone().padded(column).then(right.next().unwrap_or_default()))
        .collect();
    let notes = [
        ("Mouse", "a click selects or folds, and the wheel scrolls the pane beneath it"),
        (
            "Signs",
            "+ create   ~ update   - destroy   -/+ destroy, then create   +/- create, then destroy   ! forces replacement   . forget   <- import   -> move   <= read   * invoke",
        ),
    ];
    lines.push(Line::default());
    lines.extend(
        notes
            .into_iter()
            .flat_map(|(label, text)| Line::labelled(Role::Heading, label, text).wrapped(width)),
    );
    lines
}

pub fn copy_menu() -> Vec<Line> {
    copy::MENU
        .iter()
        .map(|(key, item)| Line::of(Role::Heading, format!("{key}  ")).and(item.name()))
        .collect()
}
