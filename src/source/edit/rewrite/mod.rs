//! Walks a block's text beside its planned value, down to the leaves that a [`Reversal`] names.
//! Each function gives the new text of its node.

mod new_text;
mod sequence;

use super::Obstacle;
use super::container::Container;
use super::matching::{LiteralFit, spells};
use super::reversal::{Reversal, ValueToUndo};
use super::syntax::{self, ItemForm, Node, NodeKind};
use crate::source::Schema;
use crate::value::{Step, Value, hcl};
use sequence::WrittenElements;

/// How far an edit may go. Each allows what the one before does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AllowedEdits {
    /// Only a call such as `sort(...)` around what is there. It writes no value, so it suits
    /// instances that the plan does not show.
    WrapInFunction,
    ChangeLiterals,
    /// A literal may take the place of an expression.
    ReplaceExpressions,
}

type Rewritten = Result<String, Obstacle>;

pub fn reverse(
    text: &str,
    body: &Node,
    instances: &[Reversal],
    allowed: AllowedEdits,
    schema: Option<&Schema>,
) -> Rewritten {
    let rewriter = Rewriter { text, allowed };
    let mut texts = instances.iter().map(|instance| rewriter.body(body, instance.root(), schema));
    let first = texts.next().ok_or(Obstacle::Stale)??;
    for other in texts {
        if other? != first {
            return Err(Obstacle::Varies);
        }
    }
    Ok(first)
}

struct Rewriter<'a> {
    text: &'a str,
    allowed: AllowedEdits,
}

impl Rewriter<'_> {
    fn body(&self, node: &Node, undo: ValueToUndo, schema: Option<&Schema>) -> Rewritten {
        let mut container = Container::new(self.text, node);
        for (step, child) in undo.children() {
            let name = step.key().ok_or(Obstacle::Stale)?;
            let positions = node.find(name);
            let items: Vec<_> = positions.iter().map(|&at| &node.items()[at]).collect();
            match items.first().map(|item| item.form) {
                _ if items.iter().any(|item| item.form == ItemForm::Dynamic) => {
                    return Err(Obstacle::Dynamic);
                }
                None => container.add_to_body(self.declaration(
                    name,
                    &child.wanted(),
                    &Value::Null,
                    schema,
                )?),
                Some(ItemForm::Argument) if child.wanted().is_null() => {
                    self.check_removable(&items[0].value, child)?;
                    container.remove(positions[0]);
                }
                Some(ItemForm::Argument) => {
                    container.set_value(positions[0], &self.value(&items[0].value, child)?);
                }
                Some(_) if child.is_whole() => return Err(Obstacle::Ambiguous),
                Some(_) if child.planned.as_map().is_some() => {
                    let schema = schema.and_then(|schema| schema.block(name));
                    container.set_value(positions[0], &self.body(&items[0].value, child, schema)?);
                }
                Some(_) => {
                    let nodes = items.iter().map(|item| &item.value).collect();
                    let blocks = WrittenElements { positions, nodes, name: Some(name), schema };
                    self.sequence(&mut container, &blocks, child)?;
                }
            }
        }
        Ok(container.finish())
    }

    /// Tries the narrowest edit first: some parts of the value, then a function around it, then a
    /// literal in its place.
    fn value(&self, node: &Node, undo: ValueToUndo) -> Rewritten {
        let by_parts = self.by_parts(node, undo);
        if !matches!(by_parts, Err(Obstacle::Expression | Obstacle::Ambiguous)) {
            return by_parts;
        }
        if let Some(wrapped) = self.in_function(node, undo) {
            return Ok(wrapped);
        }
        match self.allowed {
            AllowedEdits::ReplaceExpressions => self.replaced(node, &undo.wanted()),
            AllowedEdits::WrapInFunction | AllowedEdits::ChangeLiterals => by_parts,
        }
    }

    fn by_parts(&self, node: &Node, undo: ValueToUndo) -> Rewritten {
        if undo.is_whole() || matches!(node.kind, NodeKind::Literal(_)) {
            return self.constant(node, undo);
        }
        // A set has an order of its own, whatever it is made from.
        let hides_order = undo.is_reordered() && node.call_of("toset").is_some();
        if !hides_order && let Some(inner) = node.wrapped() {
            let is_encoding =
                matches!(&node.kind, NodeKind::Call(name, _) if name.ends_with("encode"));
            let undo = if is_encoding { undo.decoded() } else { undo };
            return Ok(node.with(self.text, inner, &self.value(inner, undo)?));
        }
        match &node.kind {
            NodeKind::Object(_) => self.object(node, undo),
            NodeKind::Array(_) if is_done(node, undo) => Ok(node.text(self.text).into()),
            NodeKind::Array(elements) => {
                let mut container = Container::new(self.text, node);
                let (positions, nodes) = elements.iter().enumerate().unzip();
                let sequence = WrittenElements { positions, nodes, name: None, schema: None };
                self.sequence(&mut container, &sequence, undo)?;
                Ok(container.finish())
            }
            _ => self.merged(node, undo),
        }
    }

    fn constant(&self, node: &Node, undo: ValueToUndo) -> Rewritten {
        self.check_removable(node, undo)?;
        self.replaced(node, &undo.wanted())
    }

    /// Whether the text is all there is to the planned value, so that nothing else goes with it.
    fn check_removable(&self, node: &Node, undo: ValueToUndo) -> Result<(), Obstacle> {
        let is_unset = matches!(node.kind, NodeKind::Literal(Value::Null));
        let needed = if node.is_constant() {
            AllowedEdits::ChangeLiterals
        } else {
            AllowedEdits::ReplaceExpressions
        };
        if self.allowed < needed {
            Err(Obstacle::Expression)
        } else if LiteralFit::of(node, undo.planned).differs() && !is_unset {
            Err(Obstacle::Stale)
        } else {
            Ok(())
        }
    }

    fn object(&self, node: &Node, undo: ValueToUndo) -> Rewritten {
        let mut container = Container::new(self.text, node);
        for (step, child) in undo.children() {
            let key = step.key().ok_or(Obstacle::Stale)?;
            let Some(&position) = node.find(key).last() else {
                container.push(self.entry(key, child)?);
                continue;
            };
            let value = &node.items()[position].value;
            if child.is_added() {
                self.check_removable(value, child)?;
                container.remove(position);
            } else {
                container.set_value(position, &self.value(value, child)?);
            }
        }
        Ok(container.finish())
    }

    /// Keys are added to a map that an expression gives with `merge`, whose last argument wins.
    fn merged(&self, node: &Node, undo: ValueToUndo) -> Rewritten {
        let last = node.call_of("merge").and_then(<[Node]>::last);
        if let Some(last) = last.filter(|last| matches!(last.kind, NodeKind::Object(_))) {
            return Ok(node.with(self.text, last, &self.object(last, undo)?));
        }
        if undo.old.as_map().is_none() {
            return Err(Obstacle::Expression);
        }
        let entry = |(step, child): (&Step, ValueToUndo)| {
            self.entry(step.key().ok_or(Obstacle::Stale)?, child)
        };
        let entries: Vec<_> = undo.children().map(entry).collect::<Result<_, _>>()?;
        let merged = format!(", {{ {} }})", entries.join(", "));
        let merged = syntax::indented(&merged, syntax::indentation(self.text, node.span.start));
        Ok(format!("merge({}{merged}", node.text(self.text)))
    }

    /// For a key that the text does not have. If it is planned all the same, an expression gives it.
    fn entry(&self, key: &str, undo: ValueToUndo) -> Rewritten {
        if !undo.planned.is_null() || !undo.is_whole() || undo.is_added() {
            return Err(Obstacle::Expression);
        }
        Ok(format!("{} = {}", hcl::key(key), self.literal(undo.old)?))
    }
}

/// Whether the text already has the wanted value, and not the planned one.
fn is_done(node: &Node, undo: ValueToUndo) -> bool {
    spells(node, &undo.wanted()) && !spells(node, undo.planned)
}
