//! Doing something with the selected row: its fix, its tick, its source, its secret.

use foldhash::HashSet;
use tui_input::Input;

use super::Effect;
use crate::layout::detail::Depth;
use crate::layout::{accept, counted, units};
use crate::review::accept::Acceptance;
use crate::tui::panes::Focus;
use crate::tui::state::{Overlay, State};
use crate::tui::tree::Node;
use crate::tui::{Purpose, copy, marks};
use crate::value::Value;

impl<'a> State<'a> {
    fn say<T>(&mut self, status: &str) -> Option<T> {
        self.status = Some(status.into());
        None
    }

    /// The chosen fix's number and text.
    fn fix_text(&mut self) -> Option<(usize, &'a str)> {
        match self.fix() {
            Some((number, fix)) => {
                let text = fix.text().or_else(|| {
                    self.say("This fix is advice, with no text to paste. f shows the next.")
                });
                Some((number, text?))
            }
            None => self.say("This row has no fix. Y copies other things."),
        }
    }

    /// Goes on to the next fix only once this one has been seen.
    pub(super) fn next_fix(&mut self) {
        let Some((number, fix)) = self.fix() else {
            self.say::<()>("This row has no fix.");
            return;
        };
        let first_line = fix.text().and_then(|text| text.lines().next()).unwrap_or(&fix.title);
        let mut on_screen =
            self.detail.lines.iter().skip(self.detail.top).take(self.panes.detail_height());
        let is_seen = self.detail.fix.is_some()
            || on_screen.any(|line| line.to_string().contains(first_line));
        self.detail.fix = Some(if is_seen { number % self.fixes().len() } else { number - 1 });
        self.depth = if self.depth == Depth::Raw { Depth::Changes } else { self.depth };
        self.show_detail();
        self.settle();
        if let Some(line) =
            self.detail.lines.iter().position(|line| line.to_string().starts_with("FIX "))
        {
            (self.detail.top, self.detail.cursor) = (line, line);
        }
    }

    pub(super) fn copy_fix(&mut self) -> Option<Effect> {
        let (number, text) = self.fix_text()?;
        let what = format!("fix {number} ({})", counted(text.lines().count(), "line"));
        Some(Effect::Copy { text: text.into(), what })
    }

    pub(super) fn print_fix(&mut self) {
        if let Some((number, text)) = self.fix_text() {
            self.to_print = Some(text.into());
            self.status = Some(format!("Fix {number} will be printed when you quit."));
        }
    }

    pub(super) fn open_copy_menu(&mut self) {
        self.overlay = self
            .members()
            .first()
            .map(|_| Overlay::CopyMenu)
            .or_else(|| self.say("Select a resource to copy from."));
    }

    pub(super) fn open_units(&mut self) {
        self.overlay = if units::has_table(self.review) {
            Some(Overlay::Units { top: 0 })
        } else {
            self.say("No real change is to a resource that several units have.")
        };
    }

    pub(super) fn copy(&mut self, item: copy::Item) -> Option<Effect> {
        match item.text(self) {
            Some(text) => {
                let what = format!("{} ({})", item.name(), counted(text.lines().count(), "line"));
                Some(Effect::Copy { text, what })
            }
            None => self.say("There is none for this row."),
        }
    }

    pub(super) fn edit(&mut self) -> Option<Effect> {
        let location = self
            .resource()
            .and_then(|resource| self.review.location(&self.review.resources[resource]));
        location.map(Effect::Edit).or_else(|| {
            self.say("No .tf file for this row was found. --source DIR says where they are.")
        })
    }

    /// Ticks the row and goes on to the next one that has no tick.
    pub(super) fn tick(&mut self) -> Option<Effect> {
        let review = self.review;
        let has_box = |members: &[usize]| {
            members.first().is_some_and(|&first| marks::has_box(&review.resources[first]))
        };
        let (members, scope) = (self.members().to_vec(), self.scope());
        if !has_box(&members) {
            return self.say("Only rows with a box are marked reviewed.");
        }
        let is_ticked = !self.marks.are_ticked(&members, scope);
        if !self.marks.set(&members, scope, is_ticked) && is_ticked {
            self.say::<()>("Marked for now only: it destroys, or holds a secret or an unknown.");
        }
        let is_open = |row: &&usize| {
            let node = &self.tree.rows[**row].node;
            let members = node.resources();
            **row > self.cursor && has_box(members) && !self.marks.are_ticked(members, node.scope())
        };
        if let Some(&next) = self.tree.visible.iter().find(is_open).filter(|_| is_ticked) {
            self.select(next);
        }
        // The query may ask for `is:unreviewed`.
        self.find();
        Some(Effect::SaveMarks)
    }

    /// Shows the secret under the detail's cursor, or else the next one, until the cursor moves.
    pub(super) fn reveal(&mut self) {
        if self.leave.is_none() {
            self.say::<()>("Start tfsift with --show-sensitive to reveal a secret.");
            return;
        }
        if self.detail.revealed.take().is_some() {
            return;
        }
        let review = self.review;
        let changes = match (self.node(), self.members().get(self.detail.member)) {
            (Some(Node::Drift(members)), _) => review.drift[members[0]].changes.as_slice(),
            (Some(Node::Output(output)), _) => &review.outputs[*output].changes,
            (_, Some(&resource)) => &review.resources[resource].changes,
            _ => &[],
        };
        let edit = |change: usize| Some(&changes.get(change)?.change.edit);
        let mut lines = self.detail.lines.iter().enumerate().skip(self.detail.cursor);
        let secret = lines.find_map(|(at, line)| {
            Some((
                at,
                line.change.filter(|&change| {
                    edit(change).is_some_and(|edit| edit.values().any(Value::has_secret))
                })?,
            ))
        });
        match secret {
            Some((line, change)) => {
                (self.detail.cursor, self.detail.revealed) = (line, Some(change));
                self.focus = if self.focus == Focus::Tree { Focus::Detail } else { self.focus };
            }
            None => _ = self.say::<()>("No change at or below the cursor holds a secret."),
        }
    }

    pub(super) fn ask_reason(&mut self) {
        let acceptance = self.review.acceptance(self.members().iter().copied(), self.scope());
        self.overlay = match (acceptance.taken.is_empty(), acceptance.refused.first()) {
            (false, _) => Some(Overlay::Accept {
                top: 0,
                acceptance: acceptance.into(),
                reason: Input::default(),
            }),
            (true, Some(refused)) => self
                .say(&format!("This cannot be accepted: {}.", accept::why(self.review, refused))),
            (true, None) => self.say("Select a real or likely-noise update to accept."),
        };
    }

    /// A review never changes, so its rows fold only in the next one. Until then they are ticked.
    pub fn show_accepted(&mut self, acceptance: &Acceptance, file: &str) {
        let refused: HashSet<usize> =
            acceptance.refused.iter().map(|refused| refused.resource).collect();
        let taken = acceptance.taken.iter().map(|(resource, _)| *resource);
        let whole: Vec<usize> = taken.filter(|resource| !refused.contains(resource)).collect();
        self.marks.tick_for_now(&whole, self.scope());
        let size = accept::size(acceptance);
        self.status = Some(format!("Accepted {size} in {file}. Noise from the next run on."));
    }

    pub(super) fn ask_approval(&mut self) {
        if self.purpose == Purpose::Approve && self.written.is_some() {
            return self.offer_new_plan();
        }
        self.overlay = match self.purpose {
            Purpose::Approve => Some(Overlay::Approval { top: 0, typed: Input::default() }),
            Purpose::Review | Purpose::Demo => {
                self.say("This is only a review. `tfsift apply` plans, reviews and applies.")
            }
        };
    }

    pub(super) fn toggle_mouse(&mut self) -> Effect {
        self.has_mouse = !self.has_mouse;
        self.say::<()>(if self.has_mouse {
            "The mouse selects rows again."
        } else {
            "The mouse now selects text. M takes it back."
        });
        Effect::CaptureMouse(self.has_mouse)
    }
}
