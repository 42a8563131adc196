//! Writes an argument, or the blocks of one name, from values alone. A value that varies between
//! the instances of a block becomes a lookup by key.

use std::collections::{BTreeMap, BTreeSet};

use super::literal::{assignments, enclosed, expression, heredoc, object};
use super::schema::Schema;
use crate::plan::{Expression, Key};
use crate::value::{Text, Value, hcl};

/// The value that one instance should have for an attribute or a block, and the one that is
/// planned.
#[derive(Clone, Copy)]
pub struct InstanceValues<'a> {
    pub key: Option<&'a Key>,
    pub wanted: &'a Value,
    pub planned: &'a Value,
}

type Arguments = BTreeMap<Text, Expression>;

/// What is known of how one body is written.
#[derive(Clone, Copy, Default)]
pub struct SyntaxHints<'a> {
    pub schema: Option<&'a Schema>,
    /// The bodies that the configuration has in this place.
    pub configured: &'a [Arguments],
}

impl<'a> InstanceValues<'a> {
    fn field(self, name: &str) -> Self {
        let get = |object: &'a Value| object.get(name).unwrap_or(&Value::Null);
        Self { wanted: get(self.wanted), planned: get(self.planned), ..self }
    }

    /// A block that is not in a list is its own first element.
    fn block(self, index: usize) -> Self {
        let get = |blocks: &'a Value| {
            blocks.as_list().map_or(Some(blocks), |list| list.get(index)).unwrap_or(&Value::Null)
        };
        Self { wanted: get(self.wanted), planned: get(self.planned), ..self }
    }

    fn block_count(&self) -> usize {
        self.wanted.as_list().map_or(usize::from(!self.wanted.is_null()), <[Value]>::len)
    }
}

impl SyntaxHints<'_> {
    /// Without a schema or a configuration, a list of maps is taken for blocks.
    fn is_block(&self, name: &str, instances: &[InstanceValues]) -> bool {
        match (self.expressions(name).next(), self.schema) {
            (Some(written), _) => matches!(written, Expression::Blocks(_)),
            (None, Some(schema)) => schema.block(name).is_some(),
            (None, None) => instances.iter().any(|instance| instance.wanted.is_blocks()),
        }
    }

    fn expressions(&self, name: &str) -> impl Iterator<Item = &Expression> {
        self.configured.iter().filter_map(move |body| body.get(name))
    }

    /// Leaves out what the provider sets by itself, and each zero that nobody wrote.
    fn needs(&self, name: &str, instance: &InstanceValues) -> bool {
        let InstanceValues { wanted, planned, .. } = instance;
        if self.schema.is_some_and(|schema| schema.is_read_only(name)) || wanted.is_null() {
            false
        } else if self.schema.is_some_and(|schema| schema.is_required(name)) {
            true
        } else if wanted.is_empty() {
            false
        } else if self.expressions(name).next().is_some() {
            true
        } else if planned.is_unknown() {
            false
        } else if wanted.is_blocks() {
            true
        } else if wanted.is_zero() {
            !planned.is_zero()
        } else {
            wanted != planned || self.configured.is_empty()
        }
    }
}

/// `instances` hold the values of `name` itself.
pub fn write(name: &str, instances: &[InstanceValues], syntax: SyntaxHints) -> Option<String> {
    if !hcl::is_identifier(name) {
        return None;
    }
    if syntax.is_block(name, instances) {
        return blocks(name, instances, syntax).filter(|text| !text.is_empty());
    }
    let value = shared_value(instances).and_then(heredoc).or_else(|| lookup(instances))?;
    Some(format!("{name} = {value}"))
}

fn blocks(name: &str, instances: &[InstanceValues], around: SyntaxHints) -> Option<String> {
    let count = instances.first()?.block_count();
    if instances.iter().any(|instance| instance.block_count() != count) {
        return None;
    }
    let configured: Vec<Arguments> = (around.expressions(name))
        .flat_map(|written| match written {
            Expression::Blocks(bodies) => bodies.clone(),
            Expression::Constant(_) | Expression::Computed(_) => Vec::new(),
        })
        .collect();
    let schema = around.schema.and_then(|schema| schema.block(name));
    let block = |index| {
        let instances: Vec<_> = instances.iter().map(|instance| instance.block(index)).collect();
        let lines = body(&instances, SyntaxHints { schema, configured: &configured })?;
        Some(enclosed(&format!("{name} {{"), &lines, "}"))
    };
    Some((0..count).map(block).collect::<Option<Vec<_>>>()?.join("\n"))
}

fn body(instances: &[InstanceValues], syntax: SyntaxHints) -> Option<Vec<String>> {
    let mut names: BTreeSet<&Text> = BTreeSet::new();
    for instance in instances {
        names.extend(instance.wanted.as_map().filter(|map| map.elided().is_none())?.keys());
    }
    let (mut arguments, mut nested) = (Vec::new(), Vec::new());
    for name in names {
        let fields: Vec<_> = instances.iter().map(|instance| instance.field(name)).collect();
        if !fields.iter().any(|field| syntax.needs(name, field)) {
            continue;
        }
        if !hcl::is_identifier(name) {
            return None;
        }
        if syntax.is_block(name, &fields) {
            nested.push(blocks(name, &fields, syntax)?);
        } else {
            arguments.push((name.to_string(), lookup(&fields)?));
        }
    }
    Some(assignments(&arguments).into_iter().chain(nested).collect())
}

fn lookup(instances: &[InstanceValues]) -> Option<String> {
    if let Some(value) = shared_value(instances) {
        return expression(value);
    }
    let entry = |instance: &InstanceValues| {
        let key = match instance.key? {
            Key::Index(index) => format!("\"{index}\""),
            Key::Name(name) => hcl::key(name),
        };
        Some((key, expression(instance.wanted)?))
    };
    let entries: Vec<_> = instances.iter().map(entry).collect::<Option<_>>()?;
    let selector = match instances.first()?.key? {
        Key::Index(_) => "count.index",
        Key::Name(_) => "each.key",
    };
    Some(format!("{}[{selector}]", object(&entries)))
}

fn shared_value<'a>(instances: &[InstanceValues<'a>]) -> Option<&'a Value> {
    let first = instances.first()?.wanted;
    instances.iter().all(|instance| instance.wanted == first).then_some(first)
}
