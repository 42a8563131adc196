//! Which text of a block must not be printed. Source is not scanned as a plan is, so a literal
//! shows only where the plan has its value in clear. That leaves out provider blocks, provisioners
//! and write-only arguments, whatever they hold.

use std::ops::Range;

use super::syntax::{self, ItemForm, Node, NodeKind};
use crate::secrets;
use crate::value::{Text, Value};

/// `text` is a block, and `edited` names top-level items that the plan need not have.
pub fn hidden_spans(text: &str, planned: &Value, edited: &[Text]) -> Vec<Range<usize>> {
    let mut finder = SecretFinder { text, spans: Vec::new() };
    for item in syntax::parse_block(text).iter().flat_map(Node::items) {
        let name = item.name.as_deref().unwrap_or_default();
        let value = planned.get(name).unwrap_or(&Value::Null);
        if !value.is_null()
            || value.is_secret()
            || !edited.iter().any(|edited_name| edited_name == name)
        {
            finder.item(item, value);
        }
    }
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if has_literal_or_comment(line) && secrets::redact(line) != line {
            finder.spans.push(start..start + line.len());
        }
        start += line.len();
    }
    finder.spans
}

/// Whether a line outside any edited block may be printed.
pub fn is_plain(line: &str) -> bool {
    let code = line.trim_start_matches('\u{feff}').trim();
    matches!(code, "" | "}") || code.starts_with('#') && secrets::redact(line) == line
}

fn has_literal_or_comment(text: &str) -> bool {
    has_string(text) || text.contains(['#', '/'])
}

fn has_string(text: &str) -> bool {
    text.contains('"') || text.contains("<<")
}

struct SecretFinder<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
}

impl SecretFinder<'_> {
    fn item(&mut self, item: &syntax::Item, value: &Value) {
        match (item.form, value.as_list()) {
            (ItemForm::Block, Some(blocks @ [_, ..])) => self.element(&item.value, blocks),
            (ItemForm::Dynamic, _) if !value.has_secret() && !value.is_empty() => {}
            (ItemForm::Dynamic, _) => self.node(&item.value, &Value::Null),
            _ => self.node(&item.value, value),
        }
    }

    fn node(&mut self, node: &Node, value: &Value) {
        let is_secret = value.is_secret() || value.has_secret();
        let is_in_clear = !is_secret && !value.is_null() && !value.has_unknown();
        match (&node.kind, value.opened()) {
            (NodeKind::Body(items), _) | (NodeKind::Object(items), Value::Map(_))
                if !value.is_secret() =>
            {
                for item in items {
                    let field = item.name.as_ref().and_then(|name| value.get(name));
                    self.item(item, field.unwrap_or(&Value::Null));
                }
            }
            _ if is_in_clear => {}
            (NodeKind::Array(nodes), Value::List(elements)) if !elements.is_empty() => {
                for node in nodes {
                    self.element(node, elements);
                }
            }
            _ => match node.wrapped() {
                Some(inner) => self.node(inner, value),
                None => self.hide(node, is_secret),
            },
        }
    }

    /// It may be any of `elements`, so it is hidden where one has a secret or none has a value.
    fn element(&mut self, node: &Node, elements: &[Value]) {
        const MAX_TRIED: usize = 32;
        let with_secret: Vec<_> = elements.iter().filter(|element| element.has_secret()).collect();
        match with_secret.len() {
            0 => self.node(node, &elements[super::matching::likeliest(node, elements)]),
            1..=MAX_TRIED => {
                for element in with_secret {
                    self.node(node, element);
                }
            }
            _ => self.hide(node, true),
        }
    }

    /// A reference holds no secret. A number can be one, and a comment beside it can quote one.
    fn hide(&mut self, node: &Node, is_secret: bool) {
        let text = node.text(self.text);
        let is_reference =
            matches!(node.kind, NodeKind::Opaque) && !text.contains(['(', '[', '{', '?']);
        let rest_of_line = &self.text[node.span.end..syntax::line_end(self.text, node.span.end)];
        if has_string(text) || is_secret && (!is_reference || has_literal_or_comment(rest_of_line))
        {
            self.spans.push(node.span.clone());
        }
    }
}
