//! Finds the text that gives a planned value. Position cannot tell, since a plan sorts a set its
//! own way, and the file may have been edited since. So the literals are compared.

use std::cmp::Reverse;
use std::iter::Sum;

use super::Obstacle;
use super::syntax::{Form, Kind, Node};
use crate::value::Value;

/// Each element is compared with each.
const MAX_PAIRS: usize = 250_000;

/// How many literals in some text have the planned value, and how many have another.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Fit {
    agreeing: usize,
    differing: usize,
}

impl Fit {
    pub fn of(node: &Node, value: &Value) -> Self {
        if value.is_secret() {
            return value.inspect(|value| Self::of(node, value));
        }
        let value_of = |name: &str| value.get(name).unwrap_or(&Value::Null);
        match &node.kind {
            _ if value.is_unknown() || matches!(value, Value::Elided(_)) => Self::default(),
            Kind::Literal(literal) => Self::when(is_same(literal, value)),
            Kind::Array(nodes) => Self::of_elements(&Vec::from_iter(nodes), value),
            Kind::Object(items) | Kind::Body(items) => {
                let is_partial = value.opened().as_map().is_some_and(|map| map.elided().is_some());
                let fits = items.iter().filter_map(|item| {
                    let name = item.name.as_deref()?;
                    match (item.form, value_of(name)) {
                        (_, Value::Null) if is_partial => None,
                        (Form::Argument, field) | (Form::Block, field @ Value::Map(_)) => {
                            Some(Self::of(&item.value, field))
                        }
                        (Form::Block, blocks) => Some(Self::of_best(&item.value, blocks)),
                        (Form::Dynamic, _) => None,
                    }
                });
                fits.sum()
            }
            Kind::Call(..) => node.wrapped().map_or(Self::default(), |inner| {
                match (node.call_of("base64encode"), value) {
                    (None, _) => Self::of(inner, value),
                    (Some(_), Value::Document(document)) => Self::of(inner, document.tree()),
                    (Some(_), _) => Self::default(),
                }
            }),
            Kind::Opaque => Self::default(),
        }
    }

    pub fn differs(self) -> bool {
        self.differing > 0
    }

    fn when(agrees: bool) -> Self {
        Self { agreeing: agrees.into(), differing: (!agrees).into() }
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

impl Sum for Fit {
    fn sum<I: Iterator<Item = Self>>(fits: I) -> Self {
        fits.fold(Self::default(), |a, b| Self {
            agreeing: a.agreeing + b.agreeing,
            differing: a.differing + b.differing,
        })
    }
}

/// The engine converts between strings, numbers and booleans.
fn is_same(literal: &Value, value: &Value) -> bool {
    let is_converted = literal.as_scalar().is_some_and(|text| value.as_scalar() == Some(text));
    let is_its_tree =
        matches!(value, Value::Document(it) if it.is_elided() && it.tree() == literal.opened());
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
        let free = (0..self.nodes.len()).filter(|&node| !self.is_taken[node]);
        let mut ranked: Vec<_> =
            free.map(|node| (Fit::of(self.nodes[node], value).rank(), node)).collect();
        ranked.sort_unstable();
        let &(rank, best) = ranked.first().ok_or(Obstacle::Stale)?;
        let text = |node: usize| self.nodes[node].text(self.text);
        let has_rival =
            ranked.iter().any(|&(other, node)| other == rank && text(node) != text(best));
        let fits_another_better =
            self.planned.iter().any(|other| Fit::of(self.nodes[best], other).rank() < rank);
        if has_rival || fits_another_better {
            return Err(Obstacle::Ambiguous);
        }
        self.is_taken[best] = true;
        Ok(best)
    }
}

/// The index of the one of `elements` that `node` fits best, or the first among very many.
pub fn likeliest(node: &Node, elements: &[Value]) -> usize {
    let tried = 0..elements.len().min(MAX_PAIRS.isqrt());
    tried.min_by_key(|&index| Fit::of(node, &elements[index]).rank()).unwrap_or(0)
}
