//! Turns an event into a new state, and perhaps something for the terminal to do.

mod acting;
mod navigation;
mod refresh;
mod writing;

use std::rc::Rc;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use tui_input::backend::crossterm::EventHandler;

use super::keys::{self, Command, Direction, Motion};
use super::panes::Focus;
use super::proposal::ProposedWrite;
use super::state::{Overlay, State};
use super::{Ending, Setup, approval, content, copy};
use crate::layout::detail::Depth;
use crate::review::Review;
use crate::review::accept::Acceptance;
use crate::source::Location;

const LINES_PER_WHEEL_STEP: usize = 3;

#[derive(Debug, PartialEq)]
pub enum Effect {
    Copy { text: String, what: String },
    Edit(Location),
    Accept { acceptance: Rc<Acceptance>, reason: String },
    Write(Rc<ProposedWrite>),
    SaveMarks,
    CaptureMouse(bool),
    Suspend,
    End(Ending),
}

/// The state for the first frame.
pub fn start(review: &Review, setup: Setup, screen: Rect) -> State<'_> {
    let mut state = State::new(review, setup, screen);
    state.refresh();
    state
}

pub fn update(state: &mut State, event: &Event) -> Option<Effect> {
    let effect = match event {
        Event::Key(key) if !key.is_release() => {
            state.status = None;
            handle_key(state, *key)
        }
        Event::Mouse(mouse) => handle_mouse(state, *mouse),
        Event::Resize(width, height) => {
            state.screen = Rect::new(0, 0, *width, *height);
            None
        }
        _ => None,
    };
    state.refresh();
    effect
}

fn handle_key(state: &mut State, key: KeyEvent) -> Option<Effect> {
    if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) {
        return Some(Effect::End(Ending::Cancelled));
    }
    let command = keys::command(key);
    let motion = motion_while_typing(key, command);
    match (&mut state.overlay, key.code) {
        (None, _) => return run(state, command?),
        (Some(Overlay::Search), KeyCode::Esc) => state.clear_search(),
        (Some(_), KeyCode::Esc) | (Some(Overlay::Search), KeyCode::Enter) => state.overlay = None,
        (Some(Overlay::Search), _) => match motion {
            Some(motion) => state.move_in_tree(motion),
            None => {
                let changed = state.query.handle_event(&Event::Key(key));
                if changed.is_some_and(|changed| changed.value) {
                    state.search();
                }
            }
        },
        (Some(Overlay::Approval { typed, .. }), KeyCode::Enter) => {
            if typed.value_and_reset().trim() == approval::answer(state.review) {
                return Some(Effect::End(Ending::Approved));
            }
            state.say("That is not it.");
        }
        (Some(Overlay::Accept { acceptance, reason, .. }), KeyCode::Enter) => {
            if !reason.value().trim().is_empty() {
                let effect = Effect::Accept {
                    acceptance: acceptance.clone(),
                    reason: reason.value().into(),
                };
                state.overlay = None;
                return Some(effect);
            }
            state.say("Your teammates need a reason.");
        }
        (Some(Overlay::Approval { typed, .. } | Overlay::Accept { reason: typed, .. }), _) => {
            match motion {
                Some(motion) => scroll_page(state, motion),
                None => _ = typed.handle_event(&Event::Key(key)),
            }
        }
        (Some(Overlay::Write { proposal, .. }), KeyCode::Enter) => {
            let effect = Effect::Write(proposal.clone());
            state.overlay = None;
            return Some(effect);
        }
        (Some(Overlay::PlanAgain), KeyCode::Enter) => return Some(Effect::End(Ending::PlanAgain)),
        (Some(Overlay::PlanAgain), _) if command == Some(Command::PlanAgain) => {
            return Some(Effect::End(Ending::PlanAgain));
        }
        (Some(Overlay::PlanAgain), _) => state.overlay = None,
        (Some(Overlay::Write { .. } | Overlay::Help { .. } | Overlay::Units { .. }), _) => {
            match command {
                Some(Command::Move(motion)) => scroll_page(state, motion),
                _ => state.overlay = None,
            }
        }
        (Some(Overlay::CopyMenu), code) => {
            state.overlay = None;
            let (_, item) =
                copy::MENU.into_iter().find(|(letter, _)| code == KeyCode::Char(*letter))?;
            return state.copy(item);
        }
    }
    None
}

/// While text is typed, only keys that are not characters, and do not move in the text, still scroll.
fn motion_while_typing(key: KeyEvent, command: Option<Command>) -> Option<Motion> {
    let edits_text = matches!(key.code, KeyCode::Char(_) | KeyCode::Home | KeyCode::End);
    match command {
        Some(Command::Move(motion)) if !edits_text => Some(motion),
        _ => None,
    }
}

fn run(state: &mut State, command: Command) -> Option<Effect> {
    if command != Command::Reveal {
        state.detail.revealed = None;
    }
    let toggled = |depth| if state.depth == depth { Depth::Changes } else { depth };
    match command {
        Command::Move(motion) if state.focus == Focus::Tree => state.move_in_tree(motion),
        Command::Move(motion) => state.move_in_detail(motion),
        Command::Unfold => state.unfold(),
        Command::Fold => state.fold(),
        Command::UnfoldAll => state.set_all_open(true),
        Command::FoldAll => state.set_all_open(false),
        Command::Open => state.open(),
        Command::Back if state.focus == Focus::Tree => state.clear_search(),
        Command::OtherPane if state.focus == Focus::Tree => state.focus = Focus::Detail,
        Command::Back | Command::OtherPane => state.focus = Focus::Tree,
        Command::Section(verdict) => state.go_to_section(verdict),
        Command::NextAtStake => state.go_to_next_at_stake(),
        Command::Member(direction) => state.go_to_member(direction),
        Command::Origin => state.go_to_origin(),
        Command::Search => (state.overlay, state.focus) = (Some(Overlay::Search), Focus::Tree),
        Command::Hit(direction) => state.go_to_hit(direction),
        Command::ByModule => state.switch_tree(),
        Command::ByUnit => state.open_units(),
        Command::Context => state.set_depth(toggled(Depth::Context)),
        Command::Raw => state.set_depth(toggled(Depth::Raw)),
        Command::Reveal => state.reveal(),
        Command::Edit => return state.edit(),
        Command::Tick => return state.tick(),
        Command::NextFix => state.next_fix(),
        Command::CopyFix => return state.copy_fix(),
        Command::PrintFix => state.print_fix(),
        Command::WriteFix => state.propose_fix(),
        Command::CopyMoves => return state.copy_moves(),
        Command::PlanAgain => state.offer_new_plan(),
        Command::CopyMenu => state.open_copy_menu(),
        Command::Accept => state.ask_reason(),
        Command::Approve => state.ask_approval(),
        Command::Mouse => return Some(state.toggle_mouse()),
        Command::Help => state.overlay = Some(Overlay::Help { top: 0 }),
        Command::Suspend => return Some(Effect::Suspend),
        Command::Quit => return Some(Effect::End(Ending::Quit)),
    }
    None
}

fn scroll_page(state: &mut State, motion: Motion) {
    let height = usize::from(state.panes.body.height);
    let tops = content::page_lines(state).len().saturating_sub(height) + 1;
    if let Some(top) = state.overlay.as_mut().and_then(Overlay::top_mut) {
        *top = motion.from(*top, tops, height);
    }
}

fn handle_mouse(state: &mut State, mouse: MouseEvent) -> Option<Effect> {
    let (at, panes) = (Position::new(mouse.column, mouse.row), state.panes);
    let wheel = match mouse.kind {
        MouseEventKind::ScrollDown => Some(Motion::Line(Direction::Forward)),
        MouseEventKind::ScrollUp => Some(Motion::Line(Direction::Back)),
        MouseEventKind::Down(MouseButton::Left) => None,
        _ => return None,
    };
    state.detail.revealed = None;
    let is_covered = !matches!(state.overlay, None | Some(Overlay::Search));
    match (wheel, is_covered) {
        (Some(motion), true) => scroll_page(state, motion),
        (None, true) => {}
        (Some(motion), _) if panes.detail.contains(at) => {
            for _ in 0..LINES_PER_WHEEL_STEP {
                state.scroll_detail(motion);
            }
        }
        (Some(motion), _) => state.move_in_tree(motion),
        (None, _) if panes.tree.contains(at) => {
            return state.click(usize::from(at.y - panes.tree.y), at.x - panes.tree.x);
        }
        (None, _) if panes.detail.contains(at) => {
            state.focus_detail();
            state.detail.cursor =
                state.detail.top + usize::from(at.y - panes.detail.y).saturating_sub(1);
        }
        (None, _) => {}
    }
    None
}
