//! A list that let in anyone, and now names somebody: the safe direction.

use super::context::RiskContext;
use super::transition::Transition;
use super::{Risk, RiskKind};
use crate::names::Phrase;
use crate::names::alarm::Level;
use crate::value::{Path, Step, Value};

pub struct WereOpen(Vec<Path>);

impl WereOpen {
    pub fn of(resource: &RiskContext) -> Self {
        Self(resource.transitions.iter().filter_map(open_list).collect())
    }

    pub fn covers(&self, risk: &Risk) -> bool {
        let is_inside = |path: &Path| self.0.iter().any(|list| path.starts_with(list));
        risk.kind == RiskKind::Grants && risk.paths.first().is_some_and(is_inside)
    }
}

fn open_list(transition: &Transition) -> Option<Path> {
    let Transition { before, path, .. } = transition;
    let is_anyone = |name: &str| name == "*" || Level::is_anyone(&Phrase::of(name));
    if let Some(elements) = before.as_list() {
        return elements.iter().filter_map(Value::as_str).any(is_anyone).then(|| path.clone());
    }
    // Such as `include { everyone = true }`.
    let was_set = matches!(before, Value::Bool(true) | Value::Map(_));
    let [list @ .., Step::Element(_), Step::Key(key)] = &path[..] else { return None };
    (was_set && Phrase::of(key).is("everyone, anyone")).then(|| list.into())
}
