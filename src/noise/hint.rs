//! What a real change resembles. A hint saves the reviewer a moment, and lowers no verdict.

use super::site::Site;
use crate::diff::Edit;
use crate::value::secret::signs;
use crate::value::{Side, Value};

/// Lists longer than this are not searched for each of their changed elements.
const MAX_SEARCHED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    NewOrder,
    UndoesDrift,
    CameBack,
    NotConfigured,
    WasMasked,
    Payload,
    Whitespace,
    Case,
}

impl Hint {
    pub fn text(self) -> &'static str {
        match self {
            Self::NewOrder => "same elements, new order",
            Self::UndoesDrift => "undoes a change made outside",
            Self::CameBack => "came back after the last apply",
            Self::NotConfigured => "not in the configuration",
            Self::WasMasked => "the old value is a mask",
            Self::Payload => "passed on byte for byte",
            Self::Whitespace => "only white space differs",
            Self::Case => "only the case differs",
        }
    }
}

pub fn find(site: &Site) -> Option<Hint> {
    let texts = site.plain_pair().and_then(|(old, new)| old.as_str().zip(new.as_str()));
    let is_mask = |old: &Value| old.inspect(|old| old.as_str().is_some_and(signs::is_mask));
    if matches!(site.edit, Edit::Reordered(reorder) if reorder.is_permutation()) {
        Some(Hint::NewOrder)
    } else if undoes_drift(site).unwrap_or(false) {
        Some(Hint::UndoesDrift)
    } else if site.came_back() {
        Some(Hint::CameBack)
    } else if site.edit.vacated().is_some()
        && site.subject.block.is_some_and(|it| !it.sets(site.path))
    {
        Some(Hint::NotConfigured)
    } else if site.subject.is_from_text() && site.edit.before().is_some_and(is_mask) {
        Some(Hint::WasMasked)
    } else if matches!(site.edit, Edit::Respelled(..)) && site.is_in_payload() {
        Some(Hint::Payload)
    } else if texts.is_some_and(|(old, new)| old.split_whitespace().eq(new.split_whitespace())) {
        Some(Hint::Whitespace)
    } else {
        texts.is_some_and(|(old, new)| old.eq_ignore_ascii_case(new)).then_some(Hint::Case)
    }
}

/// Whether the plan puts back what the last apply stored, which the refresh found changed.
fn undoes_drift(site: &Site) -> Option<bool> {
    let drift = site.subject.drift?;
    let attribute = site.path.attribute();
    if drift.before.get(attribute) == drift.after.get(attribute) {
        return None;
    }
    let (step, above) = site.path.split_last()?;
    let stored = drift.before.counterpart(above, Side::Before)?;
    if step.key().is_some() {
        let stored =
            stored.counterpart(std::slice::from_ref(step), Side::Before).unwrap_or_default();
        let planned = site.edit.after().unwrap_or(&Value::Null);
        return Some(stored == *planned || stored.is_empty() && planned.is_empty());
    }
    let stored = stored.opened().as_list().filter(|list| list.len() <= MAX_SEARCHED)?;
    let was_stored = |value: &Value| stored.contains(value);
    Some(!site.edit.before().is_some_and(was_stored) && site.edit.after().is_none_or(was_stored))
}
