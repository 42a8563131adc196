//! What the catalogue and the project's `[[risk]]` rules say of a resource.

use std::cmp::Ordering;
use std::sync::Arc;

use super::context::RiskContext;
use super::detectors::Setting;
use super::transition::{Fate, Transition};
use super::{Risk, RiskKind, destroy, wording};
use crate::grammar::amount;
use crate::names::Phrase;
use crate::names::alarm::Alarm;
use crate::rules::risk::{Direction, RiskEffect, RiskRule, StepTest, Values, Wording};
use crate::value::{Path, Value};

pub fn find(resource: &RiskContext) -> Vec<Risk> {
    let mut risks = Vec::new();
    for rule in &resource.rules {
        let RiskEffect::Flags(kind, words) = &rule.effect else { continue };
        if rule.holds().is_some() && destroy::only_leaves_state(resource) {
            continue;
        }
        for place in places(resource, rule) {
            let what = match (words, place) {
                (Wording::Says(text) | Wording::Holds(text), _) => text.to_string(),
                (Wording::Edit, Some(transition)) => describe(resource, &rule.step, transition),
                (Wording::Edit, None) => continue,
            };
            let risk = by_rule(rule, *kind, what, place);
            // Two rules may say one thing of one value. The project's comes first.
            let is_said = |earlier: &Risk| earlier.kind == risk.kind && earlier.paths == risk.paths;
            if place.is_none() || !risks.iter().any(is_said) {
                risks.push(risk);
            }
        }
    }
    risks
}

/// The risks that a general detector would be wrong to find.
pub fn harmless(resource: &RiskContext) -> Vec<Risk> {
    let mut risks = Vec::new();
    for rule in &resource.rules {
        let RiskEffect::Harmless(kinds) = &rule.effect else { continue };
        for place in places(resource, rule) {
            risks.extend(kinds.iter().map(|kind| by_rule(rule, *kind, String::new(), place)));
        }
    }
    risks
}

/// The places at which the step undoes a cited weakening, and so goes the safe way.
pub fn undone<'a>(resource: &'a RiskContext) -> Vec<&'a Path> {
    let undoes = |rule: &RiskRule, transition: &Transition| {
        let weakens =
            matches!(rule.effect, RiskEffect::Flags(kind, _) if kind.has_a_safe_direction());
        weakens && rule.names(&transition.path) && is_step(resource, rule, &transition.reversed())
    };
    let is_undone =
        |transition: &&Transition| resource.rules.iter().any(|rule| undoes(rule, transition));
    resource.transitions.iter().filter(is_undone).map(|transition| &transition.path).collect()
}

/// Whether a cited rule says how to read the amount at this place, as when 0 means for ever.
pub fn measures(resource: &RiskContext, transition: &Transition) -> bool {
    citing(resource, transition)
        .any(|rule| rule.step.unlimited.is_some() || rule.step.order.is_some())
}

/// Whether a cited rule says anything of this place.
pub fn names(resource: &RiskContext, transition: &Transition) -> bool {
    citing(resource, transition).next().is_some()
}

fn citing<'a>(
    resource: &'a RiskContext,
    transition: &'a Transition,
) -> impl Iterator<Item = &'a Arc<RiskRule>> {
    let is_cited = |rule: &RiskRule| rule.source(&resource.entry.address.resource_type).is_some();
    resource.rules.iter().filter(move |rule| rule.names(&transition.path) && is_cited(rule))
}

fn by_rule(rule: &Arc<RiskRule>, kind: RiskKind, what: String, place: Option<&Transition>) -> Risk {
    Risk {
        kind,
        paths: place.map(|transition| transition.path.clone()).into_iter().collect(),
        what: what.into(),
        why: rule.reason.clone(),
        rule: Some(rule.clone()),
    }
}

/// Where the rule applies. `None` stands for the whole resource.
fn places<'a>(resource: &'a RiskContext, rule: &RiskRule) -> Vec<Option<&'a Transition>> {
    if rule.paths.is_empty() {
        return vec![None];
    }
    let named = resource.transitions.iter().filter(|transition| rule.names(&transition.path));
    named.filter(|transition| is_step(resource, rule, transition)).map(Some).collect()
}

fn is_step(resource: &RiskContext, rule: &RiskRule, transition: &Transition) -> bool {
    let Transition { before, after, parent, .. } = transition;
    let test = &rule.step;
    let is_any_change = test.direction.is_none() && test.from.is_none() && test.to.is_none();
    let is_change = !(before.is_empty() && after.is_empty()) && before != after;
    if !is_change || !test.beside.iter().all(|condition| condition.holds(parent)) {
        return false;
    }
    if is_any_change {
        return true;
    }
    if after.is_unknown() || after.is_secret() || before.is_secret() {
        return false;
    }
    // A value that goes with one of many blocks does not become anything.
    if test.to.is_some() && transition.parent_fate == Fate::Thinned {
        return false;
    }
    let entry = resource.entry;
    let goes_the_way = match test.direction {
        None => true,
        Some(Direction::Falls) => compare(test, transition) == Some(Ordering::Greater),
        Some(Direction::Rises) => compare(test, transition) == Some(Ordering::Less),
        Some(Direction::Gains) if is_collection(transition) => !transition.gained().is_empty(),
        Some(Direction::Loses) if is_collection(transition) => !transition.lost().is_empty(),
        Some(Direction::Gains) => is_nowhere_in(after, &entry.before, rule),
        Some(Direction::Loses) => is_nowhere_in(before, &entry.after, rule),
    };
    goes_the_way
        && test.from.as_ref().is_none_or(|from| is_only_in(from, before, after))
        && test.to.as_ref().is_none_or(|to| is_only_in(to, after, before))
}

fn is_collection(transition: &Transition) -> bool {
    transition.before.opened().is_container() || transition.after.opened().is_container()
}

/// A name in one of many blocks may only have moved to another.
fn is_nowhere_in(value: &Value, object: &Value, rule: &RiskRule) -> bool {
    !value.is_empty() && !rule.paths.iter().any(|path| path.select(object).contains(&value))
}

/// Whether `one` is among the values and `other` is not; or, of lists, has such an element.
fn is_only_in(values: &Values, one: &Value, other: &Value) -> bool {
    let elements = one.opened().as_list().unwrap_or_default();
    let is_alone = |element: &Value| !other.children().any(|known| known == element);
    values.admits(one) && !values.admits(other)
        || elements.iter().any(|element| values.admits(element) && is_alone(element))
}

/// The old amount against the new one.
fn compare(test: &StepTest, transition: &Transition) -> Option<Ordering> {
    let Transition { before, after, path, .. } = transition;
    if let Some(order) = &test.order {
        return Some(order.position(before)?.cmp(&order.position(after)?));
    }
    let is_unlimited = |value| test.unlimited.as_ref().is_some_and(|values| values.admits(value));
    match (is_unlimited(before), is_unlimited(after)) {
        (false, false) => {
            let (old, new) = transition.scalars()?;
            if Alarm::Version.is_in(&Phrase::of(path.name())) {
                amount::compare_versions(old, new)
            } else {
                amount::compare(old, new)
            }
        }
        (true, false) if after.is_empty() => None,
        (false, true) if before.is_empty() => None,
        (old, new) => Some(old.cmp(&new)),
    }
}

fn describe(resource: &RiskContext, test: &StepTest, transition: &Transition) -> String {
    let name = Setting::of(resource, transition).label;
    if !is_collection(transition) || transition.after.is_empty() {
        return wording::edit(&name, transition);
    }
    let admitted = |elements: Vec<Value>, values: &Option<Values>| -> Vec<Value> {
        let is_admitted =
            |element: &Value| values.as_ref().is_none_or(|values| values.admits(element));
        elements.into_iter().filter(is_admitted).collect()
    };
    let gained = admitted(transition.gained(), &test.to);
    let lost = admitted(transition.lost(), &test.from);
    let is_about_gain = test.direction == Some(Direction::Gains) || test.to.is_some();
    let is_about_loss = test.direction == Some(Direction::Loses) || test.from.is_some();
    if is_about_gain && !gained.is_empty() {
        format!("{name} + {}", wording::list(gained))
    } else if is_about_loss && !lost.is_empty() {
        format!("{name} - {}", wording::list(lost))
    } else {
        wording::edit(&name, transition)
    }
}
