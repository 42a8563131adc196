//! Walks a block's text beside its planned value, down to the leaves that a [`Reversal`] names.
//! Each function gives the new text of its node.

use super::Obstacle;
use super::container::Container;
use super::function::Function;
use super::matching::{Fit, Matcher, spells};
use super::reversal::{Element, Reversal, Target};
use super::syntax::{self, Form, Kind, Node};
use crate::source::declaration::{self, Instance, Syntax};
use crate::source::{Schema, literal};
use crate::value::{Step, Text, Value, hcl};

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

/// The elements of an array, or the blocks of one name in a body.
struct Sequence<'a> {
    /// Of each in its container.
    positions: Vec<usize>,
    nodes: Vec<&'a Node>,
    /// What is written before a block's body.
    name: Option<&'a Text>,
    /// Of the body that holds the blocks.
    schema: Option<&'a Schema>,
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

    fn replaced(&self, node: &Node, wanted: &Value) -> Rewritten {
        let ends_line = self.text[node.span.end..].starts_with('\n');
        let heredoc = literal::heredoc(wanted).filter(|_| ends_line);
        let new = heredoc.map_or_else(|| self.literal(wanted), Ok)?;
        Ok(syntax::indented(&new, syntax::indentation(self.text, node.span.start)))
    }

    fn in_function(&self, node: &Node, target: Target) -> Option<String> {
        let function = if !target.is_reordered() {
            Function::between(target.planned, &target.wanted())?
        } else if target.children().next().is_none() {
            Function::for_order(target.planned, target.old)?
        } else {
            // An element that is new takes its place among the others.
            return None;
        };
        let written = node.text(self.text);
        if node.call_of(function.name()).is_some() {
            return Some(written.into());
        }
        // What a document's text is made by cannot be sorted, and a heredoc ends its line.
        let is_text = matches!(target.planned, Value::Document(_)) && target.is_reordered();
        (!is_text && !written.starts_with("<<")).then(|| function.around(written))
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

    fn sequence(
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

    fn declaration(
        &self,
        name: &str,
        wanted: &Value,
        planned: &Value,
        schema: Option<&Schema>,
    ) -> Rewritten {
        if wanted.is_null() || wanted.as_list().is_some_and(<[Value]>::is_empty) {
            return Err(Obstacle::ProvidersOwn);
        }
        let instance = Instance { key: None, wanted, planned };
        let syntax = Syntax { schema, ..Syntax::default() };
        self.written(wanted, declaration::write(name, &[instance], syntax))
    }

    fn literal(&self, value: &Value) -> Rewritten {
        self.written(value, literal::expression(value))
    }

    fn written(&self, value: &Value, text: Option<String>) -> Rewritten {
        match (self.latitude, text) {
            (Latitude::Functions, _) => Err(Obstacle::Expression),
            (_, Some(text)) => Ok(text),
            (_, None) if value.has_secret() => Err(Obstacle::Secret),
            (_, None) => Err(Obstacle::Hidden),
        }
    }
}

fn is_done(node: &Node, target: Target) -> bool {
    spells(node, &target.wanted()) && !spells(node, target.planned)
}
