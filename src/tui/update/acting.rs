//! Doing something with the selected row: its fix, its tick, its source, its secret.

use foldhash::HashSet;
use tui_input::Input;

use super::Effect;
use crate::layout::detail::Depth;
use crate::layout::{accept, counted, units};
use crate::review::accept::Acceptance;

use crate::tui::state::{Overlay, State};
use crate::tui::tree::Node;
use crate::tui::{Purpose, copy, marks};
use crate::value::Value;

impl<'a> State<'a> {
    /// The chosen fix's number and text. Without one, the status says why.
    fn fix_text(&mut self) -> Option<(usize, &'a str)> {
        let Some((number, fix)) = self.fix() else {
            self.say("This row has no fix. Y copies other things.");
            return None;
        };
        let Some(text) = fix.text() else {
            self.say("This fix is advice, with no text to paste. f shows the next.");
            return None;
        };
        Some((number, text))
    }

    /// Goes on to the next fix only once this one has been seen.
    pub(super) fn next_fix(&mut self) {
        let Some((number, fix)) = self.fix() else {
            self.say("This row has no fix.");
            return;
        };
        let first_line = fix.text().and_then(|text| text.lines().next()).unwrap_or(&fix.title);
        let mut on_screen =
            self.detail.lines.iter().skip(self.detail.top).take(self.panes.detail_height());
        let is_seen = self.detail.fix.is_some()
            || on_screen.any(|line| line.to_string().contains(first_line));
        self.detail.fix = Some(if is_seen { number % self.fixes().len() } else { number - 1 });
        if self.depth == Depth::Raw {
            self.depth = Depth::Changes;
        }
        self.show_detail();
        self.refresh();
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
            self.say(format!("Fix {number} will be printed when you quit."));
        }
    }

    pub(super) fn open_copy_menu(&mut self) {
        if self.members().is_empty() {
            self.say("Select a resource to copy from.");
        } else {
            self.overlay = Some(Overlay::CopyMenu);
        }
    }

    pub(super) fn open_units(&mut self) {
        if units::has_table(self.review) {
            self.overlay = Some(Overlay::Units { top: 0 });
        } else {
            self.say("No real change is to a resource that several units have.");
        }
    }

    pub(super) fn copy(&mut self, item: copy::CopyItem) -> Option<Effect> {
        let Some(text) = item.text(self) else {
            self.say("There is none for this row.");
            return None;
        };
        let what = format!("{} ({})", item.name(), counted(text.lines().count(), "line"));
        Some(Effect::Copy { text, what })
    }

    pub(super) fn edit(&mut self) -> Option<Effect> {
        let location = self
            .resource()
            .and_then(|resource| self.review.location(&self.review.resources[resource]));
        if location.is_none() {
            self.say("No .tf file for this row was found. --source DIR says where they are.");
        }
        location.map(Effect::Edit)
    }

    /// Ticks the row and goes on to the next one that has no tick.
    pub(super) fn tick(&mut self) -> Option<Effect> {
        let review = self.review;
        let needs_review = |members: &[usize]| {
            members.first().is_some_and(|&first| marks::needs_review(&review.resources[first]))
        };
        let (members, scope) = (self.members().to_vec(), self.scope());
        if !needs_review(&members) {
            self.say("Only rows with a box are marked reviewed.");
            return None;
        }
        let is_ticked = !self.marks.are_ticked(&members, scope);
        if !self.marks.set(&members, scope, is_ticked) && is_ticked {
            self.say("Marked for now only: it destroys, or holds a secret or an unknown.");
        }
        let is_open = |row: &&usize| {
            let node = &self.tree.rows[**row].node;
            let members = node.resources();
            **row > self.cursor
                && needs_review(members)
                && !self.marks.are_ticked(members, node.scope())
        };
        if is_ticked && let Some(&next) = self.tree.visible.iter().find(is_open) {
            self.select(next);
        }
        // The query may ask for `is:unreviewed`.
        self.find();
        Some(Effect::SaveMarks)
    }

    /// Shows the secret under the detail's cursor, or else the next one, until the cursor moves.
    pub(super) fn reveal(&mut self) {
        if self.reveal_permission.is_none() {
            self.say("Start tfsift with --show-sensitive to reveal a secret.");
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
        let holds_secret = |change: &usize| {
            changes
                .get(*change)
                .is_some_and(|judged| judged.change.edit.values().any(Value::has_secret))
        };
        let mut lines = self.detail.lines.iter().enumerate().skip(self.detail.cursor);
        let secret = lines.find_map(|(at, line)| Some((at, line.change.filter(holds_secret)?)));
        let Some((line, change)) = secret else {
            return self.say("No change at or below the cursor holds a secret.");
        };
        self.detail.cursor = line;
        self.detail.revealed = Some(change);
        self.focus_detail();
    }

    pub(super) fn ask_reason(&mut self) {
        let acceptance = self.review.acceptance(self.members().iter().copied(), self.scope());
        if !acceptance.taken.is_empty() {
            let acceptance = acceptance.into();
            self.overlay = Some(Overlay::Accept { top: 0, acceptance, reason: Input::default() });
        } else if let Some(refused) = acceptance.refused.first() {
            self.say(format!("This cannot be accepted: {}.", accept::why(self.review, refused)));
        } else {
            self.say("Select a real or likely-noise update to accept.");
        }
    }

    /// A review never changes, so its rows fold only in the next one. Until then they are ticked.
    pub fn show_accepted(&mut self, acceptance: &Acceptance, file: &str) {
        let refused: HashSet<usize> =
            acceptance.refused.iter().map(|refused| refused.resource).collect();
        let taken = acceptance.taken.iter().map(|(resource, _)| *resource);
        let whole: Vec<usize> = taken.filter(|resource| !refused.contains(resource)).collect();
        self.marks.tick_for_now(&whole, self.scope());
        let size = accept::size(acceptance);
        self.say(format!("Accepted {size} in {file}. Noise from the next run on."));
    }

    pub(super) fn ask_approval(&mut self) {
        match self.purpose {
            Purpose::Approve if self.written.is_some() => self.offer_new_plan(),
            Purpose::Approve => {
                self.overlay = Some(Overlay::Approval { top: 0, typed: Input::default() });
            }
            Purpose::Review | Purpose::Demo => {
                self.say("This is only a review. `tfsift apply` plans, reviews and applies.");
            }
        }
    }

    pub(super) fn toggle_mouse(&mut self) -> Effect {
        self.has_mouse = !self.has_mouse;
        self.say(if self.has_mouse {
            "The mouse selects rows again."
        } else {
            "The mouse now selects text. M takes it back."
        });
        Effect::CaptureMouse(self.has_mouse)
    }
}
