//! The general detectors, which read a value by its name and need no provider's.

mod allow_list;
mod amount;
mod audience;
mod capacity;
mod downgrade;
mod expiry;
mod grant_list;
mod parts;
mod resize;
mod role;
mod scope;
mod setting;
mod switch;
#[cfg(test)]
mod tests;
mod wildcard;

pub use setting::Setting;

use super::context::RiskContext;
use super::transition::Transition;
use super::{Risk, policy};
use crate::names::Phrase;
use crate::names::alarm::Alarm;
use crate::value::Path;

/// The more specific first: the first to answer says all that there is to say of a value.
const DETECTORS: &[fn(&Setting) -> Option<Risk>] = &[
    allow_list::detect,
    audience::detect,
    amount::detect,
    expiry::detect,
    capacity::detect,
    resize::detect,
    scope::detect,
    role::detect,
    grant_list::detect,
    wildcard::detect,
    parts::detect,
    switch::detect,
    downgrade::detect,
];

pub fn find(resource: &RiskContext) -> Vec<Risk> {
    let mut risks = Vec::new();
    let mut transitions = resource.transitions.iter().peekable();
    while let Some(transition) = transitions.next() {
        let is_settled = if is_label(transition) {
            true
        } else if let Some(found) = policy::compare(resource, transition) {
            risks.extend(found);
            true
        } else {
            let found = detect(resource, transition);
            // One element may be both new to a list and open to anyone.
            let is_settled = found.is_some() && !transition.is_list();
            risks.extend(found);
            is_settled
        };
        let is_inside = |next: &&Transition| next.path.starts_with(&transition.path);
        while is_settled && transitions.next_if(is_inside).is_some() {}
    }
    without_echoes(risks)
}

fn detect(resource: &RiskContext, transition: &Transition) -> Option<Risk> {
    if transition.after.is_unknown() && !transition.is_element() {
        return None;
    }
    let setting = Setting::of(resource, transition);
    DETECTORS.iter().find_map(|detect| detect(&setting))
}

fn is_label(transition: &Transition) -> bool {
    !transition.is_element() && Alarm::Labels.is_in(&Phrase::of(transition.path.name()))
}

/// What is said of a list is not said again of its elements.
fn without_echoes(mut risks: Vec<Risk>) -> Vec<Risk> {
    let is_inside =
        |inner: &Path, outer: &Path| inner.len() > outer.len() && inner.starts_with(outer);
    risks
        .dedup_by(|next, kept| next.kind == kept.kind && is_inside(&next.paths[0], &kept.paths[0]));
    risks
}
