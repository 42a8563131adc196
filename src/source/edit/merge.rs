//! Edits that need no planned value: adding given text to a body, and renaming an argument.
//! Each function gives the new text of its node.

use super::Obstacle;
use super::container::Container;
use super::syntax::{self, Item, ItemForm, Node, NodeKind};

pub fn declare(text: &str, body: &Node, hcl: &str) -> Result<String, Obstacle> {
    let mut container = Container::new(text, body);
    for item in syntax::parse_items(hcl).ok_or(Obstacle::Layout)? {
        if !body.find(name(&item)).is_empty() {
            return Err(Obstacle::Stale);
        }
        container.add_to_body(item.standalone(hcl));
    }
    Ok(container.finish())
}

pub fn merge(text: &str, body: &Node, hcl: &str) -> Result<String, Obstacle> {
    merge_items(text, body, hcl, &syntax::parse_items(hcl).ok_or(Obstacle::Layout)?)
}

pub fn rename(text: &str, body: &Node, from: &str, to: &str) -> Result<String, Obstacle> {
    let (&[position], []) = (body.find(from).as_slice(), body.find(to).as_slice()) else {
        return Err(Obstacle::Stale);
    };
    let item = &body.items()[position];
    let mut container = Container::new(text, body);
    container.put(position, position, format!("{to}{}", &text[item.key.end..item.span().end]));
    Ok(container.finish())
}

fn name(item: &Item) -> &str {
    item.name.as_deref().unwrap_or_default()
}

/// `new` are items of `hcl`.
fn merge_items(text: &str, body: &Node, hcl: &str, new: &[Item]) -> Result<String, Obstacle> {
    let mut container = Container::new(text, body);
    for item in new {
        let Some(&position) = body.find(name(item)).first() else {
            container.add_to_body(item.standalone(hcl));
            continue;
        };
        let there = &body.items()[position];
        let value = match (there.form, &item.value.kind) {
            (ItemForm::Block, NodeKind::Body(items)) => {
                merge_items(text, &there.value, hcl, items)?
            }
            (ItemForm::Argument, NodeKind::Array(elements)) => {
                let elements: Vec<_> = elements.iter().map(|element| element.text(hcl)).collect();
                merge_elements(text, &there.value, &elements)?
            }
            (ItemForm::Argument, NodeKind::Literal(_)) if there.value.is_constant() => {
                item.value.text(hcl).into()
            }
            _ => return Err(Obstacle::Expression),
        };
        container.set_value(position, &value);
    }
    Ok(container.finish())
}

fn merge_elements(text: &str, list: &Node, new: &[&str]) -> Result<String, Obstacle> {
    let last = list.call_of("concat").and_then(<[Node]>::last);
    if let Some(inner) =
        last.filter(|last| matches!(last.kind, NodeKind::Array(_))).or(list.wrapped())
    {
        return Ok(list.with(text, inner, &merge_elements(text, inner, new)?));
    }
    let written = list.text(text);
    match &list.kind {
        NodeKind::Array(elements) => {
            let mut container = Container::new(text, list);
            let is_missing = |new: &&&str| elements.iter().all(|there| there.text(text) != **new);
            for new in new.iter().filter(is_missing) {
                container.push((*new).into());
            }
            Ok(container.finish())
        }
        NodeKind::Literal(value) if value.is_null() => Ok(format!("[{}]", new.join(", "))),
        // `ignore_changes = all`
        NodeKind::Opaque if written == "all" => Ok(written.into()),
        // `concat` refuses null, which is the usual default of such a variable.
        NodeKind::Opaque | NodeKind::Call(..) => {
            Ok(format!("concat(coalesce({written}, []), [{}])", new.join(", ")))
        }
        NodeKind::Literal(_) | NodeKind::Object(_) | NodeKind::Body(_) => Err(Obstacle::Stale),
    }
}
