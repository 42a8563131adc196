//! Removes, restores and reorders the elements of an array, or the blocks of one name.

use super::{Latitude, Rewriter, Rewritten};
use crate::source::Schema;
use crate::source::edit::Obstacle;
use crate::source::edit::container::Container;
use crate::source::edit::matching::Matcher;
use crate::source::edit::reversal::{Element, Target};
use crate::source::edit::syntax::Node;
use crate::value::{Step, Text, Value};

/// The elements of an array, or the blocks of one name in a body.
pub(super) struct Sequence<'a> {
    /// Of each in its container.
    pub positions: Vec<usize>,
    pub nodes: Vec<&'a Node>,
    /// What is written before a block's body.
    pub name: Option<&'a Text>,
    /// Of the body that holds the blocks.
    pub schema: Option<&'a Schema>,
}

impl Rewriter<'_> {
    pub(super) fn sequence(
        &self,
        container: &mut Container,
        sequence: &Sequence,
        target: Target,
    ) -> Result<(), Obstacle> {
        let Sequence { positions, nodes, .. } = sequence;
        if self.latitude == Latitude::Functions && target.is_reordered() {
            return Err(Obstacle::Expression);
        }
        let mut matcher = Matcher::new(self.text, nodes, target.planned_elements())?;
        let mut places = positions.clone();
        for (step, child) in target.children().filter(|(_, child)| child.is_added()) {
            let Step::Element(element) = step else { continue };
            let node = matcher.node_of(element.index())?;
            self.check_removable(nodes[node], child)?;
            container.remove(positions[node]);
            places.retain(|&place| place != positions[node]);
        }
        let end = positions.last().map_or(0, |last| last + 1);
        let mut places = places.into_iter().peekable();
        for element in target.elements() {
            let (index, inside) = match element {
                Element::Kept(index, inside) => (index, inside),
                Element::Restored(value) => {
                    let before = places.peek().copied().unwrap_or(end);
                    container.insert(before, self.element(sequence, value, target)?);
                    continue;
                }
            };
            let place = places.next().ok_or(Obstacle::Stale)?;
            if inside.is_some() || target.is_reordered() {
                let node = matcher.node_of(index)?;
                let place = if target.is_reordered() { place } else { positions[node] };
                container.put(place, positions[node], self.kept(sequence, nodes[node], inside)?);
            }
        }
        Ok(())
    }

    fn kept(&self, sequence: &Sequence, node: &Node, inside: Option<Target>) -> Rewritten {
        let Some(name) = sequence.name else {
            return inside
                .map_or(Ok(node.text(self.text).into()), |target| self.value(node, target));
        };
        let schema = sequence.schema.and_then(|schema| schema.block(name));
        let body = match inside {
            None => node.text(self.text).into(),
            Some(target) if target.is_whole() => return Err(Obstacle::Ambiguous),
            Some(target) => self.body(node, target, schema)?,
        };
        Ok(format!("{name} {body}"))
    }

    /// A neighbour shows which of a block's zeros are not the default.
    fn element(&self, sequence: &Sequence, value: &Value, list: Target) -> Rewritten {
        let Some(name) = sequence.name else { return self.literal(value) };
        self.declaration(name, &Value::from_iter([value.clone()]), list.planned, sequence.schema)
    }
}
