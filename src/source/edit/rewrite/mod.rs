//! Walks a block's text beside its planned value, down to the leaves that a [`Reversal`] names.
//! Each function gives the new text of its node.

mod new_text;
mod sequence;

use super::Obstacle;
use super::container::Container;
use super::matching::{Fit, spells};
use super::reversal::{Reversal, Target};
use super::syntax::{self, Form, Kind, Node};
use crate::source::Schema;
use crate::value::{Step, Value, hcl};
use sequence::Sequence;

/// How far an edit may go. Each allows what the one before does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Latitude {
    /// It writes no value, so it suits instances that the plan does not show.
    Functions,
    Literals,
    /// A literal may take the place of an expression.
    OverExpressions,
}

type Rewritten = Result<String, Obstacle>;

pub fn reverse(
    text: &str,
    body: &Node,
    instances: &[Reversal],
    latitude: Latitude,
    schema: Option<&Schema>,
) -> Rewritten {
    let rewriter = Rewriter { text, latitude };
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
    latitude: Latitude,
}

impl Rewriter<'_> {
    fn body(&self, node: &Node, target: Target, schema: Option<&Schema>) -> Rewritten {
        let mut container = Container::new(self.text, node);
        for (step, child) in target.children() {
            let name = step.key().ok_or(Obstacle::Stale)?;
            let positions = node.find(name);
            let items: Vec<_> = positions.iter().map(|&at| &node.items()[at]).collect();
            match items.first().map(|item| item.form) {
                _ if items.iter().any(|item| item.form == Form::Dynamic) => {
                    return Err(Obstacle::Dynamic);
                }
                None => container.add_to_body(self.declaration(
                    name,
                    &child.wanted(),
                    &Value::Null,
                    schema,
                )?),
                Some(Form::Argument) if child.wanted().is_null() => {
                    self.check_removable(&items[0].value, child)?;
                    container.remove(positions[0]);
                }
                Some(Form::Argument) => {
                    container.set_value(positions[0], &self.value(&items[0].value, child)?);
                }
                Some(_) if child.is_whole() => return Err(Obstacle::Ambiguous),
                Some(_) if child.planned.as_map().is_some() => {
                    let schema = schema.and_then(|schema| schema.block(name));
                    container.set_value(positions[0], &self.body(&items[0].value, child, schema)?);
                }
                Some(_) => {
                    let nodes = items.iter().map(|item| &item.value).collect();
                    let blocks = Sequence { positions, nodes, name: Some(name), schema };
                    self.sequence(&mut container, &blocks, child)?;
                }
            }
        }
        Ok(container.finish())
    }

    fn value(&self, node: &Node, target: Target) -> Rewritten {
        let by_parts = self.by_parts(node, target);
        if !matches!(by_parts, Err(Obstacle::Expression | Obstacle::Ambiguous)) {
            return by_parts;
        }
        if let Some(wrapped) = self.in_function(node, target) {
            return Ok(wrapped);
        }
        match self.latitude {
            Latitude::OverExpressions => self.replaced(node, &target.wanted()),
            Latitude::Functions | Latitude::Literals => by_parts,
        }
    }

    fn by_parts(&self, node: &Node, target: Target) -> Rewritten {
        if target.is_whole() || matches!(node.kind, Kind::Literal(_)) {
            return self.constant(node, target);
        }
        // A set has an order of its own, whatever it is made from.
        let hides_order = target.is_reordered() && node.call_of("toset").is_some();
        if let Some(inner) = node.wrapped().filter(|_| !hides_order) {
            let is_encoding = matches!(&node.kind, Kind::Call(name, _) if name.ends_with("encode"));
            let target = if is_encoding { target.decoded() } else { target };
            return Ok(node.with(self.text, inner, &self.value(inner, target)?));
        }
        match &node.kind {
            Kind::Object(_) => self.object(node, target),
            Kind::Array(_) if is_done(node, target) => Ok(node.text(self.text).into()),
            Kind::Array(elements) => {
                let mut container = Container::new(self.text, node);
                let (positions, nodes) = elements.iter().enumerate().unzip();
                let sequence = Sequence { positions, nodes, name: None, schema: None };
                self.sequence(&mut container, &sequence, target)?;
                Ok(container.finish())
            }
            _ => self.merged(node, target),
        }
    }

    fn constant(&self, node: &Node, target: Target) -> Rewritten {
        self.check_removable(node, target)?;
        self.replaced(node, &target.wanted())
    }

    /// Whether the text is all there is to the planned value, so that nothing else goes with it.
    fn check_removable(&self, node: &Node, target: Target) -> Result<(), Obstacle> {
        let is_unset = matches!(node.kind, Kind::Literal(Value::Null));
        let needed =
            if node.is_constant() { Latitude::Literals } else { Latitude::OverExpressions };
        if self.latitude < needed {
            Err(Obstacle::Expression)
        } else if Fit::of(node, target.planned).differs() && !is_unset {
            Err(Obstacle::Stale)
        } else {
            Ok(())
        }
    }

    fn object(&self, node: &Node, target: Target) -> Rewritten {
        let mut container = Container::new(self.text, node);
        for (step, child) in target.children() {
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
    fn merged(&self, node: &Node, target: Target) -> Rewritten {
        let last = node.call_of("merge").and_then(<[Node]>::last);
        if let Some(last) = last.filter(|last| matches!(last.kind, Kind::Object(_))) {
            return Ok(node.with(self.text, last, &self.object(last, target)?));
        }
        if target.old.as_map().is_none() {
            return Err(Obstacle::Expression);
        }
        let entry =
            |(step, child): (&Step, Target)| self.entry(step.key().ok_or(Obstacle::Stale)?, child);
        let entries: Vec<_> = target.children().map(entry).collect::<Result<_, _>>()?;
        let merged = format!(", {{ {} }})", entries.join(", "));
        let merged = syntax::indented(&merged, syntax::indentation(self.text, node.span.start));
        Ok(format!("merge({}{merged}", node.text(self.text)))
    }

    /// For a key that the text does not have. If it is planned all the same, an expression gives it.
    fn entry(&self, key: &str, target: Target) -> Rewritten {
        if !target.planned.is_null() || !target.is_whole() || target.is_added() {
            return Err(Obstacle::Expression);
        }
        Ok(format!("{} = {}", hcl::key(key), self.literal(target.old)?))
    }
}

fn is_done(node: &Node, target: Target) -> bool {
    spells(node, &target.wanted()) && !spells(node, target.planned)
}
