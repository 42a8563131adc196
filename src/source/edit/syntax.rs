//! Where each part of a block is in its text. An edit needs far less than HCL's whole grammar:
//! literals, containers and calls. Anything else is opaque.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body, Structure};

use crate::source::references::dynamic_name;
use crate::value::{Text, Value};

/// Functions whose result has the parts of their argument. Parentheses have no name.
const TRANSPARENT: [&str; 7] =
    ["", "base64encode", "jsonencode", "yamlencode", "tolist", "tomap", "toset"];

pub struct Node {
    /// With any brackets.
    pub span: Range<usize>,
    pub kind: NodeKind,
}

pub enum NodeKind {
    Literal(Value),
    Array(Vec<Node>),
    Object(Vec<Item>),
    Body(Vec<Item>),
    Call(Text, Vec<Node>),
    Opaque,
}

/// An entry of an object, or an argument or a block of a body.
pub struct Item {
    /// `None` where an expression gives it.
    pub name: Option<Text>,
    pub key: Range<usize>,
    pub value: Node,
    pub form: ItemForm,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemForm {
    Argument,
    Block,
    Dynamic,
}

/// The body of the one block that `text` is.
pub fn parse_block(text: &str) -> Option<Node> {
    parse_items(text)?.pop().map(|block| block.value)
}

pub fn parse_items(text: &str) -> Option<Vec<Item>> {
    items(text, &hcl_edit::parser::parse_body(text).ok()?)
}

fn items(text: &str, body: &Body) -> Option<Vec<Item>> {
    let item = |structure: &Structure| match structure {
        Structure::Attribute(attribute) => Some(Item {
            name: Some(attribute.key.as_str().into()),
            key: attribute.key.span()?,
            value: node(text, &attribute.value)?,
            form: ItemForm::Argument,
        }),
        Structure::Block(block) => block_item(text, block),
    };
    body.iter().map(item).collect()
}

fn block_item(text: &str, block: &Block) -> Option<Item> {
    let key = block.ident.span()?;
    let header_end = block.labels.last().map_or(Some(key.clone()), Span::span)?.end;
    let span = header_end + text[header_end..].find('{')?..block.span()?.end;
    let (name, form) = match dynamic_name(block) {
        Some(name) => (name, ItemForm::Dynamic),
        None => (block.ident.as_str(), ItemForm::Block),
    };
    let value = Node { span, kind: NodeKind::Body(items(text, &block.body)?) };
    Some(Item { name: Some(name.into()), key, value, form })
}

fn node(text: &str, expression: &Expression) -> Option<Node> {
    let span = expression.span()?;
    let kind = match expression {
        Expression::Null(_) => NodeKind::Literal(Value::Null),
        Expression::Bool(flag) => NodeKind::Literal(Value::Bool(**flag)),
        Expression::Number(_) => NodeKind::Literal(Value::Number(text.get(span.clone())?.into())),
        Expression::String(string) => NodeKind::Literal(Value::string(string)),
        Expression::HeredocTemplate(heredoc) => {
            let parts = heredoc.template.iter().map(|part| Some(part.as_literal()?.as_str()));
            let string: Option<String> = parts.collect();
            string.map_or(NodeKind::Opaque, |string| NodeKind::Literal(Value::string(&string)))
        }
        Expression::Array(elements) => NodeKind::Array(nodes(text, elements.iter())?),
        Expression::Object(object) => {
            let entry = |(key, value): (&ObjectKey, &hcl_edit::expr::ObjectValue)| {
                let name = match key {
                    ObjectKey::Ident(name) => Some(name.as_str().into()),
                    ObjectKey::Expression(key) => key.as_str().map(Text::from),
                };
                let value = node(text, value.expr())?;
                Some(Item { name, key: key.span()?, value, form: ItemForm::Argument })
            };
            NodeKind::Object(object.iter().map(entry).collect::<Option<_>>()?)
        }
        Expression::Parenthesis(inner) => {
            NodeKind::Call("".into(), vec![node(text, inner.inner())?])
        }
        Expression::FuncCall(call)
            if call.name.namespace.is_empty() && !call.args.expand_final() =>
        {
            NodeKind::Call(call.name.name.as_str().into(), nodes(text, call.args.iter())?)
        }
        _ => NodeKind::Opaque,
    };
    Some(Node { span, kind })
}

fn nodes<'a>(text: &str, expressions: impl Iterator<Item = &'a Expression>) -> Option<Vec<Node>> {
    expressions.map(|expression| node(text, expression)).collect()
}

impl Node {
    pub fn text<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.clone()]
    }

    pub fn items(&self) -> &[Item] {
        match &self.kind {
            NodeKind::Object(items) | NodeKind::Body(items) => items,
            _ => &[],
        }
    }

    /// The positions of the items of that name.
    pub fn find(&self, name: &str) -> Vec<usize> {
        let named = self.items().iter().enumerate();
        named.filter(|(_, item)| item.name.as_deref() == Some(name)).map(|(at, _)| at).collect()
    }

    /// The arguments of a call of `function`.
    pub fn call_of(&self, function: &str) -> Option<&[Node]> {
        match &self.kind {
            NodeKind::Call(name, arguments) if name == function => Some(arguments),
            _ => None,
        }
    }

    /// The argument of a call that only encodes or converts it.
    pub fn wrapped(&self) -> Option<&Node> {
        match TRANSPARENT.iter().find_map(|function| self.call_of(function))? {
            [inner] => Some(inner),
            _ => None,
        }
    }

    /// Whether it is written out in full, so that a literal in its place loses nothing.
    pub fn is_constant(&self) -> bool {
        match &self.kind {
            NodeKind::Literal(_) => true,
            NodeKind::Array(elements) => elements.iter().all(Self::is_constant),
            NodeKind::Object(items) | NodeKind::Body(items) => items.iter().all(|item| {
                item.name.is_some() && item.form != ItemForm::Dynamic && item.value.is_constant()
            }),
            NodeKind::Call(..) => self.wrapped().is_some_and(Self::is_constant),
            NodeKind::Opaque => false,
        }
    }

    /// Its text, with `new` in place of that of `inner`.
    pub fn with(&self, text: &str, inner: &Node, new: &str) -> String {
        let (before, after) = (self.span.start..inner.span.start, inner.span.end..self.span.end);
        format!("{}{new}{}", &text[before], &text[after])
    }
}

impl Item {
    pub fn span(&self) -> Range<usize> {
        self.key.start..self.value.span.end
    }

    /// Its text, with another value.
    pub fn with_value(&self, text: &str, value: &str) -> String {
        format!("{}{value}", &text[self.key.start..self.value.span.start])
    }

    /// Its text at the left margin. A heredoc's own indentation is part of its value, and stays.
    pub fn standalone(&self, text: &str) -> String {
        let value = self.value.text(text).replace("\r\n", "\n");
        let has_exact_heredoc = value.matches("<<").count() > value.matches("<<-").count();
        let margin = if has_exact_heredoc { "" } else { indentation(text, self.key.start) };
        let value = value.replace(&format!("\n{margin}"), "\n");
        match self.form {
            ItemForm::Argument => format!("{} = {value}", &text[self.key.clone()]),
            ItemForm::Block | ItemForm::Dynamic => self.with_value(text, &value),
        }
    }
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Just past the line break, if there is one.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

/// Of the line that `offset` is on.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn starts_line(text: &str, offset: usize) -> bool {
    text[..offset].trim_end_matches([' ', '\t']).ends_with('\n')
}

/// With `margin` before each line but the first, which goes on from wherever it is put.
pub fn indented(new: &str, margin: &str) -> String {
    let mut lines = new.split('\n');
    let mut all = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        all.extend(["\n", if line.is_empty() { "" } else { margin }, line]);
    }
    all
}

/// `replacements` do not overlap.
pub fn spliced(text: &str, mut replacements: Vec<(Range<usize>, String)>) -> String {
    replacements.sort_by_key(|(span, _)| span.start);
    let (mut result, mut end) = (String::with_capacity(text.len()), 0);
    for (span, new) in &replacements {
        result.extend([&text[end..span.start], new]);
        end = span.end;
    }
    result + &text[end..]
}
