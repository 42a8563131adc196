//! Finds the text that gives a planned value. Position cannot tell, since a plan sorts a set its
//! own way, and the file may have been edited since. So the literals are compared.

use std::cmp::Reverse;
use std::iter::Sum;

use super::Obstacle;
use super::syntax::{Item, ItemForm, Node, NodeKind};
use crate::value::Value;

/// Each element is compared with each.
const MAX_PAIRS: usize = 250_000;

/// How many literals in some text have the planned value, and how many have another.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LiteralFit {
    agreeing: usize,
    differing: usize,
}

impl LiteralFit {
    pub fn of(node: &Node, value: &Value) -> Self {
        if value.is_secret() {
            return value.inspect(|value| Self::of(node, value));
        }
        match &node.kind {
            _ if value.is_unknown() || matches!(value, Value::Elided(_)) => Self::default(),
            NodeKind::Literal(literal) => Self::when(is_same(literal, value)),
            NodeKind::Array(_) | NodeKind::Object(_) if is_of_another_type(node, value) => {
                Self::when(false)
            }
            NodeKind::Array(nodes) => Self::of_elements(&Vec::from_iter(nodes), value),
            NodeKind::Object(items) | NodeKind::Body(items) => Self::of_items(items, value),
            NodeKind::Call(..) => node.wrapped().map_or(Self::default(), |inner| {
                match (node.call_of("base64encode"), value) {
                    (None, _) => Self::of(inner, value),
                    (Some(_), Value::Document(document)) => Self::of(inner, document.tree()),
                    (Some(_), _) => Self::default(),
                }
            }),
            NodeKind::Opaque => Self::default(),
        }
    }

    pub fn differs(self) -> bool {
        self.differing > 0
    }

    fn when(agrees: bool) -> Self {
        Self { agreeing: agrees.into(), differing: (!agrees).into() }
    }

    fn of_items(items: &[Item], value: &Value) -> Self {
        let is_partial = value.opened().as_map().is_some_and(|map| map.elided().is_some());
        let fit = |item: &Item| {
            let field = value.get(item.name.as_deref()?);
            match (item.form, field.unwrap_or(&Value::Null)) {
                (_, Value::Null) if is_partial => None,
                (ItemForm::Argument, _) if field.is_none() => Some(Self::when(false)),
                (ItemForm::Argument, field) | (ItemForm::Block, field @ Value::Map(_)) => {
                    Some(Self::of(&item.value, field))
                }
                (ItemForm::Block, blocks) => Some(Self::of_best(&item.value, blocks)),
                (ItemForm::Dynamic, _) => None,
            }
        };
        items.iter().filter_map(fit).sum()
    }

    fn of_elements(nodes: &[&Node], list: &Value) -> Self {
        let count = list.children().count();
        if list.is_partial() || nodes.len() * count > MAX_PAIRS {
            return Self::default();
        }
        let fits = nodes.iter().map(|node| Self::of_best(node, list));
        fits.chain((nodes.len() != count).then(|| Self::when(false))).sum()
    }

    fn of_best(node: &Node, list: &Value) -> Self {
        let fits = list.children().map(|element| Self::of(node, element));
        fits.min_by_key(|fit| fit.rank()).unwrap_or_default()
    }

    /// The best sorts first.
    fn rank(self) -> (usize, Reverse<usize>) {
        (self.differing, Reverse(self.agreeing))
    }
}

impl Sum for LiteralFit {
    fn sum<I: Iterator<Item = Self>>(fits: I) -> Self {
        fits.fold(Self::default(), |a, b| Self {
            agreeing: a.agreeing + b.agreeing,
            differing: a.differing + b.differing,
        })
    }
}

/// Whether the text is that very value, written out in full.
pub fn spells(node: &Node, value: &Value) -> bool {
    match (&node.kind, value.opened()) {
        (NodeKind::Literal(literal), _) => literal == value,
        (NodeKind::Array(nodes), Value::List(elements)) => {
            nodes.len() == elements.len()
                && nodes.iter().zip(&**elements).all(|(a, b)| spells(a, b))
        }
        (NodeKind::Object(items), Value::Map(map)) => {
            let has = |item: &Item| {
                let value = item.name.as_ref().and_then(|name| map.get(name));
                value.is_some_and(|value| spells(&item.value, value))
            };
            items.len() == map.len() && items.iter().all(has)
        }
        _ => node.wrapped().is_some_and(|inner| spells(inner, value)),
    }
}

fn is_of_another_type(container: &Node, value: &Value) -> bool {
    let is_array = matches!(container.kind, NodeKind::Array(_));
    match value.opened() {
        Value::List(_) => !is_array,
        Value::Map(_) => is_array,
        _ => true,
    }
}

/// The engine converts between strings, numbers and booleans.
fn is_same(literal: &Value, value: &Value) -> bool {
    let is_converted = literal.as_scalar().is_some_and(|text| value.as_scalar() == Some(text));
    let is_its_tree = match value {
        Value::Document(document) => document.is_elided() && document.tree() == literal.opened(),
        _ => false,
    };
    literal == value || is_converted || is_its_tree
}

/// Gives each planned element that is asked about a node of its own.
pub struct Matcher<'a> {
    text: &'a str,
    nodes: &'a [&'a Node],
    planned: &'a [Value],
    is_taken: Vec<bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        text: &'a str,
        nodes: &'a [&'a Node],
        planned: &'a [Value],
    ) -> Result<Self, Obstacle> {
        if planned.iter().any(|element| matches!(element, Value::Elided(_))) {
            return Err(Obstacle::Hidden);
        }
        if nodes.len() != planned.len() {
            return Err(Obstacle::Stale);
        }
        if nodes.len() * nodes.len() > MAX_PAIRS {
            return Err(Obstacle::Ambiguous);
        }
        Ok(Self { text, nodes, planned, is_taken: vec![false; nodes.len()] })
    }

    pub fn node_of(&mut self, element: usize) -> Result<usize, Obstacle> {
        let value = &self.planned[element];
        let fits: Vec<LiteralFit> =
            self.nodes.iter().map(|node| LiteralFit::of(node, value)).collect();
        let fit = fits.iter().copied().min_by_key(|fit| fit.rank()).unwrap_or_default();
        let best: Vec<usize> = (0..fits.len()).filter(|&node| fits[node] == fit).collect();
        let text = |node: usize| self.nodes[node].text(self.text);
        let fits_another_better = self
            .planned
            .iter()
            .any(|other| LiteralFit::of(self.nodes[best[0]], other).rank() < fit.rank());
        if fits_another_better || best.iter().any(|&node| text(node) != text(best[0])) {
            return Err(Obstacle::Ambiguous);
        }
        let copies = self.planned.iter().filter(|other| *other == value).count();
        if best.len() < copies || fit.differs() && !value.opened().is_container() {
            return Err(Obstacle::Stale);
        }
        // Among copies, each element has the text at its own position.
        let free = best.into_iter().filter(|&node| !self.is_taken[node]);
        let node = free.min_by_key(|&node| node != element).ok_or(Obstacle::Ambiguous)?;
        self.is_taken[node] = true;
        Ok(node)
    }
}

/// The index of the one of `elements` that `node` fits best, or the first among very many.
pub fn likeliest(node: &Node, elements: &[Value]) -> usize {
    let tried = 0..elements.len().min(MAX_PAIRS.isqrt());
    tried.min_by_key(|&index| LiteralFit::of(node, &elements[index]).rank()).unwrap_or(0)
}
