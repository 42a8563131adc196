//! A string of HCL, such as a policy, as a [`Value`].
//!
//! A block's labels are keys, so a path reads `path["kv/*"].capabilities`. Blocks with no label, or
//! with the same labels twice, are lists. An expression is kept as `"${...}"`, as in HCL's JSON.

use std::collections::BTreeMap;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body};

use super::lenient;
use crate::value::document::{self, Depth};
use crate::value::{KeyForm, Map, Text, Value};

/// Without a block, `A=1` could as well be a shell's, an INI file's or TOML's.
pub fn parse(text: &str, depth: Depth) -> Option<Value> {
    if !text.contains('{') || !text.contains('=') || text.starts_with("#!") {
        return None;
    }
    let text = &lenient::as_hcl_2(text);
    let body = hcl_edit::parser::parse_body(text).ok()?;
    body.blocks().next()?;
    BodyReader { text }.body(&body, depth)
}

struct BodyReader<'a> {
    text: &'a str,
}

/// A block's type and labels.
fn header(block: &Block) -> Vec<Text> {
    let labels = block.labels.iter().map(|label| label.as_str().into());
    [block.ident.as_str().into()].into_iter().chain(labels).collect()
}

impl BodyReader<'_> {
    fn body(&self, body: &Body, depth: Depth) -> Option<Value> {
        let depth = depth.deeper()?;
        let headers: Vec<Vec<Text>> = body.blocks().map(header).collect();
        let blocks = headers.iter().map(Vec::as_slice).zip(body.blocks()).collect();
        let mut entries = self.blocks_by_key(blocks, 0, depth)?;
        for attribute in body.attributes() {
            let value = self.expression(&attribute.value, depth)?;
            entries.push((attribute.key.as_str().into(), value));
        }
        let form = KeyForm { order: Some(headers), ..KeyForm::default() };
        Some(Map::from_distinct(entries)?.with_key_form(form).into())
    }

    /// Sorts blocks under the part of their header that is at `level`.
    fn blocks_by_key(
        &self,
        blocks: Vec<(&[Text], &Block)>,
        level: usize,
        depth: Depth,
    ) -> Option<Vec<(Text, Value)>> {
        let mut by_key: BTreeMap<&Text, Vec<_>> = BTreeMap::new();
        for (header, block) in blocks {
            by_key.entry(header.get(level)?).or_default().push((header, block));
        }
        let entry =
            |(key, blocks): (&Text, _)| Some((key.clone(), self.blocks(blocks, level, depth)?));
        by_key.into_iter().map(entry).collect()
    }

    /// Blocks whose headers agree up to and including `level`.
    fn blocks(&self, blocks: Vec<(&[Text], &Block)>, level: usize, depth: Depth) -> Option<Value> {
        let depth = depth.deeper()?;
        if blocks.iter().any(|(header, _)| header.len() > level + 1) {
            return self.blocks_by_key(blocks, level + 1, depth).map(Value::map);
        }
        match blocks.as_slice() {
            [(_, labelled)] if level > 0 => self.body(&labelled.body, depth),
            _ => blocks.iter().map(|(_, block)| self.body(&block.body, depth)).collect(),
        }
    }

    fn expression(&self, expression: &Expression, depth: Depth) -> Option<Value> {
        let written = || self.text.get(expression.span()?);
        match expression {
            Expression::Null(_) => Some(Value::Null),
            Expression::Bool(flag) => Some(Value::Bool(**flag)),
            Expression::Number(_) => Some(Value::Number(written()?.into())),
            Expression::String(literal) => Some(document::open(&as_template(literal), depth)),
            Expression::StringTemplate(_) => {
                Some(written()?.strip_prefix('"')?.strip_suffix('"')?.into())
            }
            Expression::HeredocTemplate(heredoc) => {
                Some(document::open(&heredoc.template.to_string(), depth))
            }
            Expression::Array(items) => {
                let depth = depth.deeper()?;
                items.iter().map(|item| self.expression(item, depth)).collect()
            }
            Expression::Object(object) => {
                let depth = depth.deeper()?;
                let mut entries = Vec::new();
                for (key, value) in object {
                    entries.push((object_key(key)?, self.expression(value.expr(), depth)?));
                }
                Map::from_distinct(entries).map(Value::from)
            }
            _ => Some(format!("${{{}}}", written()?).as_str().into()),
        }
    }
}

/// Escapes what would open a template, so that a literal never equals an expression.
fn as_template(literal: &str) -> String {
    literal.replace("${", "$${").replace("%{", "%%{")
}

fn object_key(key: &ObjectKey) -> Option<Text> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str().into()),
        ObjectKey::Expression(expression) => expression.as_str().map(Text::from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json;

    fn tree(text: &str) -> Option<String> {
        json::write(&parse(text, Depth::default())?)
    }

    #[test]
    fn labels_are_keys_and_other_blocks_are_lists() {
        let text = "ttl = -1.50\npath \"kv/*\" { can = [\"read\"] }\nnode { on = true }\n";
        let expected = r#"{"node":[{"on":true}],"path":{"kv/*":{"can":["read"]}},"ttl":-1.50}"#;
        assert_eq!(tree(text).unwrap(), expected);
        let twice = "rule \"a\" { n = 1 }\nrule \"a\" { n = 2 }";
        assert_eq!(tree(twice).unwrap(), r#"{"rule":{"a":[{"n":1},{"n":2}]}}"#);
    }

    #[test]
    fn an_expression_never_equals_the_text_that_spells_it() {
        let with = |value: &str| tree(&format!("job {{\n  a = {value}\n}}")).unwrap();
        assert_eq!(with("var.b"), with("\"${var.b}\""));
        assert_ne!(with("var.b"), with("\"$${var.b}\""));
        assert_ne!(with("var.b"), with("\"var.b\""));
        assert_ne!(with("<<EOT\n${b}\nEOT"), with("<<EOT\n$${b}\nEOT"));
        assert_ne!(with("<<EOT\n  b\nEOT"), with("<<-EOT\n  b\n  EOT"));
    }

    #[test]
    fn anything_doubtful_is_no_hcl() {
        for text in [
            "A=1\nB={c=2}\n",
            "server { listen 80; a = 1 }",
            "a = 1\na { b = 2 }",
            "a { b = 1 }\na \"c\" { b = 2 }",
            "a { b = { c = 1, \"c\" = 2 } }",
        ] {
            assert_eq!(tree(text), None, "{text}");
        }
    }

    #[test]
    fn reads_the_looser_layout_of_hcl_1() {
        let strict = tree("path \"a, {b}\" {\n  can = [1, 2]\n  with = { c = 1, d = [] }\n}\n");
        assert_eq!(
            strict.as_deref(),
            Some(r#"{"path":{"a, {b}":{"can":[1,2],"with":{"c":1,"d":[]}}}}"#)
        );
        for loose in [
            "path \"a, {b}\"\r\n{\r\n  can = [1, 2],\r\n  with = { c = 1, d = [], }\r\n}\r\n",
            "path \"a, {b}\" { can = [1, 2] # why\nwith = {c = 1\nd = []} }",
        ] {
            assert_eq!(tree(loose), strict, "{loose}");
        }
    }
}
