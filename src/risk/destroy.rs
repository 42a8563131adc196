//! What goes with an object that is destroyed, and what stops it from going.

use super::context::RiskContext;
use super::{Risk, RiskKind};
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Strength, Thing};
use crate::plan::Action;
use crate::rules::Rules;
use crate::value::{Path, Step, Value};

const GUARDED: &str = "The old object is guarded against deletion, and the engine destroys it as \
    it is. Turn the guard off in an apply of its own first.";
const STORE: &str = "By its names it keeps data, which an apply does not bring back.";
const SAFEGUARD: &str = "By the name of its type, it protects or watches something else.";

/// A guard is an attribute, or one inside a single block of settings.
const MAX_GUARD_DEPTH: usize = 3;

pub fn find(resource: &RiskContext) -> Vec<Risk> {
    if !resource.entry.action.destroys() || only_leaves_state(resource) {
        return Vec::new();
    }
    let resource_type = &resource.entry.address.resource_type;
    let has_data =
        resource.is(Thing::Store) || resource.is(Thing::Machine) || is_bought_database(resource);
    let is_store = has_data && !Rules::knows_provider(resource_type);
    let is_safeguard = resource.entry.action == Action::Delete
        && (resource.is(Thing::Safeguard) || resource.is(Thing::Alert))
        && !is_switched_off(&resource.entry.before);
    let mut risks = Vec::from_iter(guard(resource));
    risks.extend(is_store.then(|| Risk::new(RiskKind::LosesData, "what it stores", STORE)));
    risks.extend(
        is_safeguard
            .then(|| Risk::new(RiskKind::Unprotects, "a safeguard is destroyed", SAFEGUARD)),
    );
    risks
}

/// Whether the old object stays where it is, because the engine or its provider only forgets it.
pub fn only_leaves_state(resource: &RiskContext) -> bool {
    let mut attributes = resource.entry.before.as_map().into_iter().flat_map(|map| map.iter());
    resource.entry.action.forgets()
        || resource.entry.action.destroys()
            && attributes.any(|(name, value)| match value {
                Value::Bool(true) => Alarm::KeepOnDestroy.is_in(&Phrase::of(name)),
                _ => value.as_str().is_some_and(|text| is_deletion_policy(name, text, "abandon")),
            })
}

/// A general type, whose plan or engine names a database.
fn is_bought_database(resource: &RiskContext) -> bool {
    let names_database = |key| {
        let product = resource.entry.before.get(key).and_then(Value::as_str);
        product.is_some_and(|product| Thing::Replicated.is_in(&Phrase::of(product)))
    };
    resource.noun.ends_in("addon, add on, service, cluster")
        && ["plan", "engine"].into_iter().any(names_database)
}

/// Whether it has a switch of its own, and none that is on.
fn is_switched_off(object: &Value) -> bool {
    let mut strongest = None;
    for_each_setting(object, |steps, text| {
        if Phrase::of(last_key(steps)).is("enabled, status, state") {
            strongest = strongest.max(Strength::of(&Phrase::of(text)));
        }
    });
    strongest == Some(Strength::Off)
}

fn is_deletion_policy(name: &str, text: &str, policy: &str) -> bool {
    text.eq_ignore_ascii_case(policy) && Phrase::of(name).is("deletion policy")
}

fn guard(resource: &RiskContext) -> Option<Risk> {
    let is_guard = |steps: &[Step]| {
        let name = Phrase::of(last_key(steps));
        let is_locked =
            steps.len() == 1 && name.is("protected, locked") && resource.is(Thing::Machine);
        let attribute = steps.first().and_then(Step::key).map_or("", |key| key);
        (is_locked || Alarm::DeletionProtection.is_in(&name))
            && !Alarm::Labels.is_in(&Phrase::of(attribute))
    };
    let is_on =
        |text: &str| text.len() <= 40 && Strength::of(&Phrase::of(text)) == Some(Strength::On);
    let mut found = None;
    for_each_setting(&resource.entry.before, |steps, text| {
        let name = last_key(steps);
        if found.is_some() || matches!(text, "" | "false") {
            return;
        }
        if is_guard(steps) && is_on(text) || is_deletion_policy(name, text, "prevent") {
            let what = format!("{name} is on");
            found = Some(Risk::new(RiskKind::WillFail, what, GUARDED).at(&Path::from(steps)));
        }
    });
    found
}

/// Each scalar that is near enough to the top to be about the whole object.
fn for_each_setting(object: &Value, mut visit: impl FnMut(&[Step], &str)) {
    object.for_each_leaf(&mut |steps, value| {
        if let Some(text) = value.as_scalar().filter(|_| steps.len() <= MAX_GUARD_DEPTH) {
            visit(steps, text);
        }
    });
}

fn last_key(steps: &[Step]) -> &str {
    steps.iter().rev().find_map(Step::key).map_or("", |key| key)
}
