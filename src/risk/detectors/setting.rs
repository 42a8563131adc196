//! A changed value under the name that a person would give it.

use std::ops::Deref;

use smol_str::format_smolstr;

use crate::names::Phrase;
use crate::names::alarm::{Alarm, Decision};
use crate::risk::context::RiskContext;
use crate::risk::transition::{Fate, Transition};
use crate::risk::{Risk, RiskKind, wording};
use crate::value::{Text, Value};

/// More than any block has. Reading all of a large map for each of its keys would be quadratic.
const MAX_SIBLINGS: usize = 128;

pub struct Setting<'a> {
    pub resource: &'a RiskContext<'a>,
    transition: &'a Transition,
    /// Its key, after that of its block where the key says nothing alone: `versioning.enabled`.
    /// The `value` of a pair goes by the pair's name.
    pub label: Text,
    /// The words of the label. At the top, a key that says nothing alone has the type's too.
    pub name: Phrase,
    pub naming: Naming,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Key,
    Pair,
    Type,
}

impl<'a> Setting<'a> {
    pub fn of(resource: &'a RiskContext, transition: &'a Transition) -> Self {
        let named = |label: Text, name, naming| Self { resource, transition, label, name, naming };
        if let Some(label) = pair_name(transition) {
            return named(label.into(), Phrase::of(label), Naming::Pair);
        }
        let mut label = Text::default();
        for key in transition.path.keys().rev() {
            label = if label.is_empty() { key.clone() } else { format_smolstr!("{key}.{label}") };
            let name = Phrase::of(&label);
            if !Alarm::Bare.is_in(&name) {
                return named(label, name, Naming::Key);
            }
        }
        let name = Phrase::of(&label).after(&resource.noun);
        named(label, name, Naming::Type)
    }

    pub fn is(&self, alarm: Alarm) -> bool {
        alarm.is_in(&self.name)
    }

    /// The words of its type, and of every key on the way to it.
    pub fn context(&self) -> Phrase {
        self.keys().after(&self.resource.noun)
    }

    pub fn keys(&self) -> Phrase {
        self.path.keys().rev().fold(Phrase::default(), |rest, key| rest.after(&Phrase::of(key)))
    }

    /// Whether a provider may have filled it in: it is part of a new object or block, and not of a
    /// document or a pair, where every value is written by somebody.
    pub fn may_be_default(&self) -> bool {
        self.resource.is_created() || self.parent_fate == Fate::Added && !self.is_written()
    }

    pub fn is_written(&self) -> bool {
        self.is_in_document || self.naming == Naming::Pair
    }

    /// Whether it goes only because the block around it does, which is judged by its own name.
    pub fn goes_with_block(&self) -> bool {
        matches!(self.parent_fate, Fate::Removed | Fate::Thinned) && self.naming != Naming::Pair
    }

    /// The other attributes of its block that have a value.
    pub fn siblings(&self) -> impl Iterator<Item = (Phrase, &Value)> {
        let entries = self.parent.opened().as_map().into_iter().flat_map(|map| map.iter());
        let others = entries
            .take(MAX_SIBLINGS)
            .filter(|(key, value)| *key != self.path.name() && !value.is_zero());
        others.map(|(key, value)| (Phrase::of(key), value))
    }

    /// Whether what it names is kept out, by its own name or by its block's decision.
    pub fn is_refusal(&self) -> bool {
        let decision = |value: &Value| Decision::of(&words_of(value)?);
        Alarm::Exclusion.is_in(&self.keys())
            || self.siblings().any(|(_, value)| decision(value) == Some(Decision::Deny))
    }

    pub fn risk(&self, kind: RiskKind, why: &'static str) -> Risk {
        self.risk_saying(kind, wording::edit(&self.label, self.transition), why)
    }

    pub fn risk_saying(&self, kind: RiskKind, what: String, why: &'static str) -> Risk {
        Risk::new(kind, what, why).at(&self.path)
    }
}

impl Deref for Setting<'_> {
    type Target = Transition;

    fn deref(&self) -> &Transition {
        self.transition
    }
}

fn pair_name(transition: &Transition) -> Option<&str> {
    if transition.is_element() || !Phrase::of(transition.path.name()).ends_in("value") {
        return None;
    }
    let mut fields = transition.parent.opened().as_map()?.iter().take(MAX_SIBLINGS);
    fields.find(|(key, _)| Alarm::SettingName.is_in(&Phrase::of(key)))?.1.as_str()
}

/// The words of a string, a number or a boolean that is short enough to be a name or an enum.
pub fn words_of(value: &Value) -> Option<Phrase> {
    const MAX_BYTES: usize = 256;
    let text = value.as_scalar().filter(|text| !text.is_empty() && text.len() <= MAX_BYTES)?;
    (!value.opened().is_container()).then(|| Phrase::of(text))
}
