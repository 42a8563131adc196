//! Writes text that the source does not have yet: a literal, a declaration, or a function call.

use super::{AllowedEdits, Rewriter, Rewritten};
use crate::source::declaration::{self, InstanceValues, SyntaxHints};
use crate::source::edit::Obstacle;
use crate::source::edit::function::Function;
use crate::source::edit::reversal::ValueToUndo;
use crate::source::edit::syntax::{self, Node};
use crate::source::{Schema, literal};
use crate::value::Value;

impl Rewriter<'_> {
    pub(super) fn replaced(&self, node: &Node, wanted: &Value) -> Rewritten {
        let ends_line = self.text[node.span.end..].starts_with('\n');
        let heredoc = if ends_line { literal::heredoc(wanted) } else { None };
        let new = heredoc.map_or_else(|| self.literal(wanted), Ok)?;
        Ok(syntax::indented(&new, syntax::indentation(self.text, node.span.start)))
    }

    pub(super) fn in_function(&self, node: &Node, undo: ValueToUndo) -> Option<String> {
        let function = if !undo.is_reordered() {
            Function::between(undo.planned, &undo.wanted())?
        } else if undo.children().next().is_none() {
            Function::for_order(undo.planned, undo.old)?
        } else {
            // An element that is new takes its place among the others.
            return None;
        };
        let written = node.text(self.text);
        if node.call_of(function.name()).is_some() {
            return Some(written.into());
        }
        // What a document's text is made by cannot be sorted, and a heredoc ends its line.
        let is_text = matches!(undo.planned, Value::Document(_)) && undo.is_reordered();
        (!is_text && !written.starts_with("<<")).then(|| function.around(written))
    }

    pub(super) fn declaration(
        &self,
        name: &str,
        wanted: &Value,
        planned: &Value,
        schema: Option<&Schema>,
    ) -> Rewritten {
        if wanted.is_null() || wanted.as_list().is_some_and(<[Value]>::is_empty) {
            return Err(Obstacle::ProvidersOwn);
        }
        let instance = InstanceValues { key: None, wanted, planned };
        let syntax = SyntaxHints { schema, ..SyntaxHints::default() };
        self.written(wanted, declaration::write(name, &[instance], syntax))
    }

    pub(super) fn literal(&self, value: &Value) -> Rewritten {
        self.written(value, literal::expression(value))
    }

    fn written(&self, value: &Value, text: Option<String>) -> Rewritten {
        match (self.allowed, text) {
            (AllowedEdits::WrapInFunction, _) => Err(Obstacle::Expression),
            (_, Some(text)) => Ok(text),
            (_, None) if value.has_secret() => Err(Obstacle::Secret),
            (_, None) => Err(Obstacle::Hidden),
        }
    }
}
