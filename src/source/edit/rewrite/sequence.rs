//! Removes, restores and reorders the elements of an array, or the blocks of one name.

use super::{AllowedEdits, Rewriter, Rewritten};
use crate::source::Schema;
use crate::source::edit::Obstacle;
use crate::source::edit::container::Container;
use crate::source::edit::matching::Matcher;
use crate::source::edit::reversal::{ValueToUndo, WantedElement};
use crate::source::edit::syntax::Node;
use crate::value::{Step, Text, Value};

/// The elements of an array, or the blocks of one name in a body.
pub(super) struct WrittenElements<'a> {
    /// The position of each in its container.
    pub positions: Vec<usize>,
    pub nodes: Vec<&'a Node>,
    /// The name of the blocks. `None` for an array.
    pub name: Option<&'a Text>,
    /// The schema of the body that holds the blocks.
    pub schema: Option<&'a Schema>,
}

impl Rewriter<'_> {
    pub(super) fn sequence(
        &self,
        container: &mut Container,
        sequence: &WrittenElements,
        undo: ValueToUndo,
    ) -> Result<(), Obstacle> {
        let WrittenElements { positions, nodes, .. } = sequence;
        if self.allowed == AllowedEdits::WrapInFunction && undo.is_reordered() {
            return Err(Obstacle::Expression);
        }
        let mut matcher = Matcher::new(self.text, nodes, undo.planned_elements())?;
        let mut places = positions.clone();
        for (step, child) in undo.children().filter(|(_, child)| child.is_added()) {
            let Step::Element(element) = step else { continue };
            let node = matcher.node_of(element.index())?;
            self.check_removable(nodes[node], child)?;
            container.remove(positions[node]);
            places.retain(|&place| place != positions[node]);
        }
        let end = positions.last().map_or(0, |last| last + 1);
        let mut places = places.into_iter().peekable();
        for element in undo.elements() {
            let (index, inside) = match element {
                WantedElement::Kept(index, inside) => (index, inside),
                WantedElement::Restored(value) => {
                    let before = places.peek().copied().unwrap_or(end);
                    container.insert(before, self.element(sequence, value, undo)?);
                    continue;
                }
            };
            let place = places.next().ok_or(Obstacle::Stale)?;
            if inside.is_some() || undo.is_reordered() {
                let node = matcher.node_of(index)?;
                let place = if undo.is_reordered() { place } else { positions[node] };
                container.put(place, positions[node], self.kept(sequence, nodes[node], inside)?);
            }
        }
        Ok(())
    }

    fn kept(
        &self,
        sequence: &WrittenElements,
        node: &Node,
        inside: Option<ValueToUndo>,
    ) -> Rewritten {
        let Some(name) = sequence.name else {
            return inside.map_or(Ok(node.text(self.text).into()), |undo| self.value(node, undo));
        };
        let schema = sequence.schema.and_then(|schema| schema.block(name));
        let body = match inside {
            None => node.text(self.text).into(),
            Some(undo) if undo.is_whole() => return Err(Obstacle::Ambiguous),
            Some(undo) => self.body(node, undo, schema)?,
        };
        Ok(format!("{name} {body}"))
    }

    /// The text of an element that comes back. Its neighbours show which of a block's zeros are not
    /// the default.
    fn element(&self, sequence: &WrittenElements, value: &Value, list: ValueToUndo) -> Rewritten {
        let Some(name) = sequence.name else { return self.literal(value) };
        self.declaration(name, &Value::from_iter([value.clone()]), list.planned, sequence.schema)
    }
}
