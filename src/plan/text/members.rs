//! Gathers attributes, keys and nested blocks into the two sides of a map.

use std::collections::BTreeMap;

use super::line::PlanSign;
use super::sequence::Sequence;
use super::sides::Sides;
use super::token::MemberName;
use crate::value::{Elided, Map, Step, Text, Value};

/// What stands between two braces.
#[derive(Default)]
pub struct Members {
    values: BTreeMap<Text, Sides>,
    blocks: BTreeMap<Text, Sequence>,
    labelled: BTreeMap<Text, Members>,
    /// Some attributes or keys are not printed.
    pub hides: bool,
    /// Some nested blocks are not printed.
    pub hides_blocks: bool,
}

impl Members {
    pub fn steps(&self, name: &MemberName, sign: Option<PlanSign>) -> Vec<Step> {
        let key = |key: &Text| Step::Key(key.clone());
        match name {
            MemberName::Attribute(name) | MemberName::Key(name) => vec![key(name)],
            MemberName::LabelledBlock(name, label) => vec![key(name), key(label)],
            MemberName::Block(name) => {
                let first = Sequence::default();
                vec![key(name), self.blocks.get(name).unwrap_or(&first).next_step(sign)]
            }
        }
    }

    /// Whether a member of this name would overwrite another, as in a mangled excerpt.
    pub fn has(&self, name: &MemberName) -> bool {
        let is_value = |key| self.values.contains_key(key);
        let is_block = |key| self.blocks.contains_key(key);
        match name {
            MemberName::Attribute(name) | MemberName::Key(name) => {
                is_value(name) || is_block(name) || self.labelled.contains_key(name)
            }
            MemberName::Block(name) => is_value(name) || self.labelled.contains_key(name),
            MemberName::LabelledBlock(name, label) => {
                let siblings = self.labelled.get(name);
                is_value(name)
                    || is_block(name)
                    || siblings.is_some_and(|siblings| siblings.values.contains_key(label))
            }
        }
    }

    pub fn insert(&mut self, name: MemberName, sides: Sides) {
        match name {
            MemberName::Attribute(name) | MemberName::Key(name) => {
                _ = self.values.insert(name, sides)
            }
            MemberName::Block(name) => self.blocks.entry(name).or_default().push(sides),
            MemberName::LabelledBlock(name, label) => {
                self.labelled.entry(name).or_default().values.insert(label, sides);
            }
        }
    }

    pub fn finish(self) -> Sides {
        let Self { mut values, blocks, labelled, hides, hides_blocks } = self;
        for (name, blocks) in blocks {
            let mut sides = if hides_blocks { blocks.with_gaps() } else { blocks }.finish();
            if sides.after.as_ref().and_then(Value::as_list) == Some(&[Value::Unknown]) {
                sides.after = Some(Value::Unknown);
            }
            values.insert(name, sides);
        }
        for (name, blocks) in labelled {
            values.insert(name, Self { hides: hides_blocks, ..blocks }.finish());
        }
        let hides = hides || hides_blocks || values.values().any(|sides| sides.hides);
        let with_gaps = values.iter().filter(|(_, sides)| sides.has_gap);
        let rest = hides.then(|| Elided::with_gaps_in(with_gaps.map(|(name, _)| name.clone())));
        let side = |pick: fn(&Sides) -> Option<Value>| {
            let entries =
                values.iter().filter_map(|(key, sides)| Some((key.clone(), pick(sides)?)));
            Some(entries.collect::<Map>().with_elided(rest.clone()).into())
        };
        Sides {
            before: side(|sides| sides.before.clone()),
            after: side(|sides| sides.after.clone()),
            is_changed: values.values().any(|sides| sides.is_changed),
            hides,
            has_gap: false,
        }
    }
}
