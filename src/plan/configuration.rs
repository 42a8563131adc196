//! The plan's `configuration`: which arguments are set, and what they refer to.
//!
//! It omits locals, `dynamic` blocks and `lifecycle`. Its constants can be secrets that nothing
//! marks, so they are compared and never printed.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use super::by_name::ByName;
use super::{Address, Call};
use crate::value::json::{self, Raw};
use crate::value::{Secret, Step, Text, Value};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Configuration {
    root_module: Module,
    provider_config: ByName<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Module {
    #[serde(deserialize_with = "by_address")]
    resources: ByName<Block>,
    pub module_calls: ByName<Block>,
    pub outputs: ByName<Output>,
    variables: ByName<Variable>,
}

/// A resource, a data source or a module call. Expressions are parsed when asked for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    address: Text,
    expressions: ByName<Unparsed>,
    for_each_expression: Option<Unparsed>,
    pub depends_on: Vec<Text>,
    /// Of a resource: `name` or `name.alias`, after the module that configures it if that is not the root.
    pub provider_config_key: Option<Text>,
    /// Of a module call. It can hold credentials, so it is compared and never printed.
    pub source: Option<Text>,
    module: Option<Box<Module>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Output {
    expression: Option<Unparsed>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Variable {
    sensitive: bool,
    ephemeral: bool,
    default: Option<Unparsed>,
}

/// JSON that is parsed when it is first asked for, since most of a configuration never is.
struct Unparsed {
    text: Box<str>,
    expression: OnceCell<Box<Option<Expression>>>,
}

impl Unparsed {
    fn expression(&self) -> Option<&Expression> {
        let parse = || match json::parse(&self.text) {
            Ok(value) => Expression::from_value(&value),
            // What cannot be read counts as set, which is the cautious reading.
            Err(_) => Some(Expression::Computed(Vec::new())),
        };
        self.expression.get_or_init(|| Box::new(parse())).as_ref().as_ref()
    }
}

impl<'de> Deserialize<'de> for Unparsed {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self { text: Raw::deserialize(from)?.text().into(), expression: OnceCell::new() })
    }
}

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Value),
    /// Anything else, with its references. A function of constants has none.
    Computed(Vec<Text>),
    /// Nested blocks, each with its arguments.
    Blocks(Vec<BTreeMap<Text, Expression>>),
}

fn by_address<'de, D: serde::Deserializer<'de>>(from: D) -> Result<ByName<Block>, D::Error> {
    let blocks = Option::<Vec<Block>>::deserialize(from)?.unwrap_or_default();
    let named = blocks.into_iter().map(|block| (block.address.clone(), block));
    Ok(BTreeMap::from_iter(named).into())
}

impl Configuration {
    pub fn block(&self, address: &Address) -> Option<&Block> {
        self.module(&address.module)?.resources.get(&address.block())
    }

    /// The innermost of `calls`.
    pub fn call(&self, calls: &[Call]) -> Option<&Block> {
        let (last, outer) = calls.split_last()?;
        self.module(outer)?.module_calls.get(&last.name)
    }

    pub(super) fn module(&self, calls: &[Call]) -> Option<&Module> {
        calls.iter().try_fold(&self.root_module, |module, call| {
            module.module_calls.get(&call.name)?.module.as_deref()
        })
    }

    pub(super) fn is_sensitive(&self, variable: &str) -> bool {
        self.root_module.variables.get(variable).is_some_and(Variable::is_secret)
    }

    /// The constants that may be secret, by name: the defaults of sensitive variables in every
    /// module and what is passed to those, which come marked, and the providers' arguments.
    pub(super) fn constants(&self) -> Vec<(Text, Value)> {
        let mut constants = Vec::new();
        let mut pending = vec![(&self.root_module, None::<&Block>)];
        while let Some((module, call)) = pending.pop() {
            for (name, variable) in
                module.variables.iter().filter(|(_, variable)| variable.is_secret())
            {
                let default =
                    variable.default.as_ref().and_then(|default| json::parse(&default.text).ok());
                let given = call.and_then(|call| call.constant(name));
                constants.extend(
                    default.iter().chain(&given).map(|value| (name.clone(), Secret::marked(value))),
                );
            }
            let calls = module.module_calls.values();
            pending.extend(calls.filter_map(|call| Some((call.module.as_deref()?, Some(call)))));
        }
        for provider in self.provider_config.values() {
            let names = provider.argument_names();
            constants
                .extend(names.filter_map(|name| Some((name.clone(), provider.constant(name)?))));
        }
        constants
    }
}

impl Variable {
    fn is_secret(&self) -> bool {
        self.sensitive || self.ephemeral
    }
}

impl Block {
    /// `None` where the argument is not written, or is written as `null`.
    pub fn argument(&self, name: &str) -> Option<&Expression> {
        self.expressions.get(name)?.expression()
    }

    fn constant(&self, name: &str) -> Option<Value> {
        match self.argument(name)? {
            Expression::Constant(value) => Some(value.clone()),
            Expression::Computed(_) | Expression::Blocks(_) => None,
        }
    }

    pub fn argument_names(&self) -> impl Iterator<Item = &Text> {
        self.expressions.keys()
    }

    /// Whether the configuration may give a value at `path`.
    pub fn sets(&self, path: &[Step]) -> bool {
        let Some((Step::Key(name), below)) = path.split_first() else { return true };
        self.argument(name).is_some_and(|expression| expression.sets(below))
    }

    pub(super) fn for_each(&self) -> Option<&Expression> {
        self.for_each_expression.as_ref()?.expression()
    }
}

impl Output {
    pub fn expression(&self) -> Option<&Expression> {
        self.expression.as_ref()?.expression()
    }
}

impl Expression {
    fn from_value(value: &Value) -> Option<Self> {
        let body = |block: &Value| {
            let arguments = block.as_map().into_iter().flat_map(|map| map.iter());
            arguments
                .filter_map(|(name, value)| Some((name.clone(), Self::from_value(value)?)))
                .collect()
        };
        let references = value.get("references").and_then(Value::as_list);
        Some(match (value, value.get("constant_value"), references) {
            (_, Some(Value::Null), _) => return None,
            (_, Some(constant), _) => Self::Constant(constant.clone()),
            (_, _, Some(names)) => {
                Self::Computed(names.iter().filter_map(Value::as_str).map(Text::from).collect())
            }
            (Value::List(blocks), ..) => Self::Blocks(blocks.iter().map(body).collect()),
            (Value::Map(map), ..) if !map.is_empty() => Self::Blocks(vec![body(value)]),
            _ => Self::Computed(Vec::new()),
        })
    }

    /// The elements of a set come in another order here, so any one of them counts.
    pub fn sets(&self, path: &[Step]) -> bool {
        fn holds(value: &Value, path: &[Step]) -> bool {
            match path.split_first() {
                None => !value.is_null(),
                Some((Step::Key(key), below)) => {
                    value.get(key).is_some_and(|child| holds(child, below))
                }
                Some((Step::Element(_), below)) => {
                    value.children().any(|child| holds(child, below))
                }
            }
        }
        match (self, path.split_first()) {
            (Self::Constant(value), _) => holds(value, path),
            (Self::Computed(_), _) | (Self::Blocks(_), None) => true,
            (Self::Blocks(_), Some((Step::Element(_), below))) => self.sets(below),
            (Self::Blocks(blocks), Some((Step::Key(key), below))) => blocks
                .iter()
                .filter_map(|block| block.get(key))
                .any(|argument| argument.sets(below)),
        }
    }

    /// The references of the part of this expression that `path` names.
    pub fn references(&self, path: &[Step]) -> Vec<Text> {
        match (self, path.split_first()) {
            (Self::Constant(_), _) => Vec::new(),
            (Self::Computed(references), _) => references.clone(),
            (Self::Blocks(_), Some((Step::Element(_), below))) => self.references(below),
            (Self::Blocks(blocks), Some((Step::Key(key), below))) => {
                let arguments = blocks.iter().filter_map(|block| block.get(key));
                arguments.flat_map(|argument| argument.references(below)).collect()
            }
            (Self::Blocks(blocks), None) => blocks
                .iter()
                .flat_map(BTreeMap::values)
                .flat_map(|argument| argument.references(&[]))
                .collect(),
        }
    }
}

impl fmt::Debug for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Configuration")
    }
}
