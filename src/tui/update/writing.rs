//! Writing a fix to the source, and what then becomes of the plan.

use std::rc::Rc;

use super::Effect;
use crate::layout::{self, counted};
use crate::review::fix::batch::Batch;
use crate::tui::proposal::ProposedWrite;
use crate::tui::state::{Overlay, State};
use crate::tui::{PlanOrigin, Purpose};

impl State<'_> {
    pub(super) fn propose_fix(&mut self) {
        match self.proposal() {
            Ok(proposal) => {
                self.overlay = Some(Overlay::Write { top: 0, proposal: Rc::new(proposal) })
            }
            Err(why) => self.say(why),
        }
    }

    fn proposal(&self) -> Result<ProposedWrite, String> {
        let (_, fix) = self.fix().ok_or("This row has no fix.")?;
        if fix.edits.is_none() {
            return Err("This fix is for you to make or run. f shows the next.".into());
        }
        let earlier = self.written.clone().unwrap_or_default();
        let batch = Batch::of_row(self.review, self.members(), fix, earlier.clone());
        let changes = batch.pending.changes_since(&earlier);
        if changes.is_empty() {
            return Err(match batch.refused.first() {
                Some((_, obstacle)) => format!("This fix cannot be written: {obstacle}."),
                None => "This fix is written already.".into(),
            });
        }
        let mut lines = layout::batch::taken(self.review, &batch, None);
        lines.extend(layout::batch::notes(self.review, &batch));
        lines.extend(layout::batch::patch(&changes));
        Ok(ProposedWrite { pending: batch.pending, changes, lines })
    }

    pub fn show_written(&mut self, proposal: &ProposedWrite) {
        self.written = Some(proposal.pending.clone());
        let written = layout::batch::written(&proposal.changes);
        self.say(format!("{written} This plan is now out of date."));
        self.overlay = (self.origin == PlanOrigin::Made).then_some(Overlay::PlanAgain);
    }

    /// What `a` and `P` do once the source is no longer the one that was planned.
    pub(super) fn offer_new_plan(&mut self) {
        match (self.origin, self.purpose) {
            (PlanOrigin::Made, _) => self.overlay = Some(Overlay::PlanAgain),
            (PlanOrigin::Given, Purpose::Approve) if self.written.is_some() => {
                self.say(
                    "A fix was written, so this plan cannot be applied. Quit, and plan again.",
                );
            }
            (PlanOrigin::Given, _) => {
                self.say("This plan was given to tfsift. `tfsift plan` makes its own.");
            }
        }
    }

    /// Copies the `moved` blocks of the selected row's unit, since each unit has a root module of
    /// its own.
    pub(super) fn copy_moves(&mut self) -> Option<Effect> {
        let unit = self.members().first().map_or(0, |&member| self.review.resources[member].unit);
        let blocks = self.review.moved_blocks(unit);
        if blocks.is_empty() {
            self.say("No rename was found, so there is no moved block.");
            return None;
        }
        Some(Effect::Copy { text: blocks.join("\n\n"), what: counted(blocks.len(), "moved block") })
    }
}
