//! The detail pane, for whatever is selected.

use crate::layout::row::{Row, action_sign, name_of};
use crate::layout::{Line, Role, detail, summary};
use crate::noise::Verdict;
use crate::tui::state::State;
use crate::tui::tree::{ExtraSection, Node};

pub fn detail_title(state: &State) -> Line {
    let review = state.review;
    match (state.resource(), state.node()) {
        (Some(resource), _) => {
            let sign = action_sign(&review.resources[resource].entry.action);
            sign.and(" ").with(Role::Heading, name_of(review, resource))
        }
        (_, Some(Node::Gone(gone))) => Row::gone(&review.gone()[*gone]).title(),
        (_, Some(Node::Resources(members, _))) => Row::title_of(review, members),
        (_, Some(Node::Drift(members))) => {
            Row::observed(review, &review.drift, &members[..1]).title()
        }
        (_, Some(Node::Output(index))) => Row::observed(review, &review.outputs, &[*index]).title(),
        _ => Line::default(),
    }
}

pub fn detail(state: &State) -> Vec<Line> {
    const DRIFT: &str = "What changed outside the engine: from the stored state to the live object. It is no part of the apply.";
    let review = state.review;
    if let Some(item) = state.shared_edits() {
        return detail::shared::lines(review, item, state.options());
    }
    let text = match state.node() {
        Some(Node::Resources(..) | Node::Member(..)) => {
            let shown = state.resource().unwrap_or_default();
            return detail::lines(review, state.members(), shown, state.options());
        }
        Some(Node::Drift(members)) => {
            let changes = detail::observed(review, &review.drift[members[0]], state.options());
            return [Line::labelled(Role::Heading, "DRIFT", DRIFT)]
                .into_iter()
                .chain(changes)
                .collect();
        }
        Some(Node::Gone(gone)) => {
            let gone = &review.gone()[*gone];
            let text = format!("The earlier plan had this {}, and this one does not.", gone.action);
            let changes = detail::unjudged(&gone.changes, detail::Options::default());
            return [vec![Line::labelled(Role::Heading, "GONE", text)], changes].concat();
        }
        Some(Node::Output(output)) => {
            return detail::observed(review, &review.outputs[*output], state.options());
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
            "Noise: proved from the plan or by a cited rule, or muted or accepted by this project."
        }
        Some(Node::ExtraSection(ExtraSection::Gone)) => {
            "Only the earlier plan had these. They were applied since, or taken back."
        }
        Some(Node::ExtraSection(ExtraSection::Seen)) => {
            "The earlier plan had these just so. Their verdicts stand, and an apply still makes them."
        }
        Some(Node::ExtraSection(ExtraSection::Drift)) => DRIFT,
        Some(Node::ExtraSection(ExtraSection::Outputs)) => {
            "The root module's outputs that change. Other stacks may read them."
        }
        Some(Node::ExtraSection(ExtraSection::Warnings)) => {
            "What is wrong with the plan as a whole. A failed check does not stop an apply."
        }
        Some(Node::ExtraSection(ExtraSection::UnchangedUnits) | Node::UnchangedUnit(_)) => {
            "No resource and no output changes here."
        }
        None => "Nothing matches. Esc clears the search.",
    };
    vec![Line::plain(text)]
}
