//! Lists what expressions refer to, in the engine's spelling.

use foldhash::HashSet;
use hcl_edit::expr::{Expression, ForExpr, Traversal, TraversalOperator};
use hcl_edit::structure::{Attribute, Block};
use hcl_edit::template::ForTemplateExpr;
use hcl_edit::visit::{self, Visit};
use hcl_edit::{Decorated, Ident};

use crate::value::{Text, hcl};

#[derive(Default)]
struct Collector {
    found: Vec<Text>,
    /// Names that an enclosing `for` or `dynamic` binds.
    iterators: Vec<Text>,
}

pub fn in_expression(expression: &Expression) -> Vec<Text> {
    let mut collector = Collector::default();
    collector.visit_expr(expression);
    collector.finish()
}

/// `None` where neither `block` nor any block below it is `dynamic`.
pub fn in_dynamic_blocks(block: &Block) -> Option<Vec<Text>> {
    if dynamic_name(block).is_none() {
        let below: Vec<_> = block.body.blocks().filter_map(in_dynamic_blocks).collect();
        return (!below.is_empty()).then(|| below.concat());
    }
    let mut collector = Collector::default();
    collector.visit_block(block);
    Some(collector.finish())
}

/// The name of the blocks that a `dynamic` block generates.
pub fn dynamic_name(block: &Block) -> Option<&str> {
    if !block.has_ident("dynamic") {
        return None;
    }
    block.labels.first().map(|label| label.as_str())
}

impl Collector {
    fn finish(mut self) -> Vec<Text> {
        let mut seen = HashSet::default();
        self.found.retain(|reference| seen.insert(reference.clone()));
        self.found
    }

    fn binding(&mut self, names: Vec<Text>, visit: impl FnOnce(&mut Self)) {
        let outer = self.iterators.len();
        self.iterators.extend(names);
        visit(self);
        self.iterators.truncate(outer);
    }
}

impl Visit for Collector {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        if let Some(root) = traversal.expr.as_variable()
            && !self.iterators.iter().any(|name| name == root.as_str())
        {
            let steps: String =
                traversal.operators.iter().map_while(|operator| fixed_step(operator)).collect();
            self.found.push(format!("{}{steps}", root.as_str()).into());
        }
        visit::visit_traversal(self, traversal);
    }

    fn visit_for_expr(&mut self, node: &ForExpr) {
        self.visit_expr(&node.intro.collection_expr);
        self.binding(names(node.intro.key_var.as_ref(), &node.intro.value_var), |this| {
            let condition = node.cond.as_ref().map(|clause| &clause.expr);
            let parts = [node.key_expr.as_ref(), Some(&node.value_expr), condition];
            for part in parts.into_iter().flatten() {
                this.visit_expr(part);
            }
        });
    }

    fn visit_for_template_expr(&mut self, node: &ForTemplateExpr) {
        self.visit_expr(&node.collection_expr);
        let names = names(node.key_var.as_ref(), &node.value_var);
        self.binding(names, |this| this.visit_template(&node.template));
    }

    fn visit_block(&mut self, block: &Block) {
        let Some(name) = dynamic_name(block) else { return self.visit_body(&block.body) };
        let (for_each, others): (Vec<&Attribute>, _) =
            block.body.attributes().partition(|attribute| attribute.has_key("for_each"));
        for attribute in for_each {
            self.visit_attr(attribute);
        }
        let renamed = block
            .body
            .get_attribute("iterator")
            .and_then(|attribute| attribute.value.as_variable());
        let iterator = renamed.map_or(name, |variable| variable.as_str());
        self.binding(vec![iterator.into()], |this| {
            for attribute in others {
                this.visit_attr(attribute);
            }
            for nested in block.body.blocks() {
                this.visit_block(nested);
            }
        });
    }
}

fn names(key: Option<&Decorated<Ident>>, value: &Decorated<Ident>) -> Vec<Text> {
    key.into_iter().chain([value]).map(|name| name.as_str().into()).collect()
}

/// A reference ends at a splat, or at an index that has to be worked out.
fn fixed_step(operator: &TraversalOperator) -> Option<String> {
    Some(match operator {
        TraversalOperator::GetAttr(name) => format!(".{}", name.as_str()),
        TraversalOperator::LegacyIndex(index) => format!("[{}]", index.value()),
        TraversalOperator::Index(Expression::Number(index)) => format!("[{}]", index.as_u64()?),
        TraversalOperator::Index(Expression::String(key)) => format!("[{}]", hcl::quote(key)),
        _ => return None,
    })
}
