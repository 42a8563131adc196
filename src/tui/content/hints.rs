//! What tells the user of keys: the footer, the help and the copy menu.

use crate::layout::{Line, Role, units};
use crate::review::Resource;
use crate::tui::keys::{BINDINGS, Binding, Command};
use crate::tui::panes::Focus;
use crate::tui::state::State;
use crate::tui::{PlanOrigin, Purpose, copy, marks};

/// Whether a command would do something in this state.
fn is_useful(state: &State, command: Command) -> bool {
    match command {
        Command::Approve => state.purpose == Purpose::Approve && state.written.is_none(),
        Command::PlanAgain => state.origin == PlanOrigin::Made && state.written.is_some(),
        Command::WriteFix => state.fix().is_some_and(|(_, fix)| fix.writable().is_some()),
        Command::NextAtStake => state.review.resources.iter().any(Resource::is_at_stake),
        Command::Member(_) => state.members().len() > 1,
        Command::Origin => {
            state.resource().is_some_and(|index| state.review.resources[index].origin().is_some())
        }
        Command::ByUnit => units::has_table(state.review),
        Command::Hit(_) => state.found.is_some(),
        Command::Back => state.found.is_some() || state.focus != Focus::Tree,
        Command::Open => state.focus != Focus::Zoomed,
        Command::Unfold => {
            state.focus == Focus::Tree
                && state.node().is_some()
                && state.tree.has_children(state.cursor)
        }
        Command::Tick => state
            .members()
            .first()
            .is_some_and(|&first| marks::needs_review(&state.review.resources[first])),
        Command::NextFix => !state.fixes().is_empty(),
        Command::CopyFix => state.fix().is_some_and(|(_, fix)| fix.text().is_some()),
        Command::Context => state.resource().is_some() && !state.panes.detail.is_empty(),
        _ => true,
    }
}

/// The keys that do something here, as many as fit.
pub fn footer(state: &State, width: usize) -> Line {
    let hint = |binding: &Binding| {
        binding.footer.map(|(word, rank)| {
            (rank, Line::of(Role::Heading, binding.main_keys()).and(format!(" {word}")))
        })
    };
    let useful = BINDINGS.iter().filter(|binding| is_useful(state, binding.keys[0].1));
    let mut hints: Vec<_> = useful.filter_map(hint).collect();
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
        .map(|binding| {
            Line::of(Role::Heading, binding.all_keys()).and(" ").padded(16).and(binding.help)
        })
        .collect();
    let column = entries.iter().map(Line::width).max().unwrap_or(0) + 2;
    let height = if width >= 2 * column { entries.len().div_ceil(2) } else { entries.len() };
    let (left, right) = entries.split_at(height);
    let mut right = right.iter().cloned();
    let mut lines: Vec<Line> = left
        .iter()
        .map(|entry| entry.clone().padded(column).then(right.next().unwrap_or_default()))
        .collect();
    let notes = [
        ("Mouse", "a click selects or folds, and the wheel scrolls the pane beneath it"),
        (
            "Signs",
            "+ create   ~ update   - destroy   -/+ destroy, then create   +/- create, then destroy   ! forces replacement   . forget   <- import   -> move   <= read   * invoke",
        ),
    ];
    lines.push(Line::default());
    for (label, text) in notes {
        lines.extend(Line::labelled(Role::Heading, label, text).wrapped(width));
    }
    lines
}

pub fn copy_menu() -> Vec<Line> {
    copy::MENU
        .iter()
        .map(|(key, item)| Line::of(Role::Heading, format!("{key}  ")).and(item.name()))
        .collect()
}

pub fn plan_again(state: &State) -> Vec<Line> {
    let why = match (&state.written, state.purpose) {
        (Some(_), Purpose::Approve) => "A fix was written, so this plan can no longer be approved.",
        (Some(_), _) => "A fix was written, so this plan is out of date.",
        (None, _) => "This plan is then discarded.",
    };
    let keys = Line::of(Role::Heading, "Enter").and(" plan again   ").with(Role::Heading, "Esc");
    vec![Line::plain(why), keys.and(" keep looking")]
}
