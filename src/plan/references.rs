//! Follows an argument's references, through variables and outputs, to resources.

use foldhash::HashSet;

use super::address::leading_steps;
use super::{Address, Block, Call, Configuration, Key, Mode};
use crate::value::{Step, Text};

/// References followed for one argument. Real trails take a handful.
const MAX_REFERENCES: usize = 500;

/// What the `.tf` files add to `configuration`. References are spelt as the engine spells them.
pub trait Source {
    /// The references in a local value of the module that `module` leads to.
    fn local(&self, module: &[Call], name: &str) -> Option<Vec<Text>>;
    /// The references in a resource's `dynamic` blocks of this name, at any depth below it.
    fn dynamic(&self, address: &Address, attribute: &str) -> Option<Vec<Text>>;
}

/// For verdicts, which must not depend on the files that happen to be at hand.
pub struct NoSource;

impl Source for NoSource {
    fn local(&self, _: &[Call], _: &str) -> Option<Vec<Text>> {
        None
    }

    fn dynamic(&self, _: &Address, _: &str) -> Option<Vec<Text>> {
        None
    }
}

/// A resource that a reference names. A key that is `None` may be any.
#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    pub module: Vec<Call>,
    pub mode: Mode,
    pub resource_type: Text,
    pub name: Text,
    pub key: Option<Key>,
    pub attribute: Option<Text>,
}

impl Target {
    pub fn names(&self, address: &Address) -> bool {
        let admits = |wanted: &Option<Key>, key: &Option<Key>| wanted.is_none() || wanted == key;
        (self.mode, &self.resource_type, &self.name)
            == (address.mode, &address.resource_type, &address.name)
            && admits(&self.key, &address.key)
            && self.module.len() == address.module.len()
            && (self.module.iter().zip(&address.module))
                .all(|(wanted, call)| wanted.name == call.name && admits(&wanted.key, &call.key))
    }
}

#[derive(Debug, Default)]
pub struct Trace {
    pub targets: Vec<Target>,
    /// References that could not be followed, such as `local.name`.
    pub dead_ends: Vec<Text>,
}

/// Where a reference is written: in which module, and in which block for the sake of `each`.
#[derive(Clone)]
struct Scope<'a> {
    module: Vec<Call>,
    block: Option<&'a Block>,
}

struct Tracer<'a> {
    configuration: &'a Configuration,
    source: &'a dyn Source,
    pending: Vec<(Scope<'a>, Text)>,
    trace: Trace,
}

impl Configuration {
    /// What feeds the value at `path` of a resource.
    pub fn trace(&self, address: &Address, path: &[Step], source: &dyn Source) -> Trace {
        let (Some(block), Some((Step::Key(attribute), below))) =
            (self.block(address), path.split_first())
        else {
            return Trace::default();
        };
        let mut tracer =
            Tracer { configuration: self, source, pending: Vec::new(), trace: Trace::default() };
        let scope = Scope { module: address.module.clone(), block: Some(block) };
        let written = block.argument(attribute).map(|argument| argument.references(below));
        let dynamic = source.dynamic(address, attribute);
        tracer.add(&scope, written.into_iter().chain(dynamic).flatten().collect());
        tracer.run()
    }
}

impl<'a> Tracer<'a> {
    /// The engine lists `a.b` beside `a.b.id`. Only the longer one says what is used.
    fn add(&mut self, scope: &Scope<'a>, mut references: Vec<Text>) {
        references.truncate(MAX_REFERENCES);
        let extends = |long: &Text, short: &Text| {
            long.strip_prefix(short.as_str()).is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        let longest = references
            .iter()
            .filter(|reference| !references.iter().any(|other| extends(other, reference)));
        self.pending.extend(longest.rev().map(|reference| (scope.clone(), reference.clone())));
    }

    fn run(mut self) -> Trace {
        let mut seen = HashSet::default();
        while let Some((scope, reference)) = self.pending.pop() {
            if seen.len() >= MAX_REFERENCES {
                self.trace.dead_ends.push(reference);
                break;
            }
            let block = scope.block.map(std::ptr::from_ref);
            if seen.insert((scope.module.clone(), block, reference.clone()))
                && self.follow(&scope, &reference).is_none()
            {
                self.trace.dead_ends.push(reference);
            }
        }
        self.trace
    }

    fn follow(&mut self, scope: &Scope<'a>, reference: &str) -> Option<()> {
        let (steps, _) = leading_steps(reference);
        let [first, second, rest @ ..] = steps.as_slice() else { return None };
        match first.name.as_str() {
            "var" => self.variable(scope, &second.name),
            "module" => self.outputs(scope, second, rest.first())?,
            "local" => {
                let references = self.source.local(&scope.module, &second.name)?;
                self.add(&Scope { block: None, ..scope.clone() }, references);
            }
            "each" if second.name == "value" => {
                self.add(scope, scope.block?.for_each()?.references(&[]));
            }
            "each" | "count" | "path" | "terraform" | "tofu" | "self" => {}
            word => {
                let mode = Mode::from_keyword(word);
                let parts = &steps[usize::from(mode.is_some())..];
                let [resource_type, name, attributes @ ..] = parts else { return None };
                self.trace.targets.push(Target {
                    module: scope.module.clone(),
                    mode: mode.unwrap_or(Mode::Managed),
                    resource_type: resource_type.name.clone(),
                    name: name.name.clone(),
                    key: name.key.clone(),
                    attribute: attributes.first().map(|attribute| attribute.name.clone()),
                });
            }
        }
        Some(())
    }

    /// A root variable, or one left at its default, leads nowhere: it is an input.
    fn variable(&mut self, scope: &Scope<'a>, name: &str) {
        if let Some(call) = self.configuration.call(&scope.module)
            && let Some(argument) = call.argument(name)
        {
            let module = scope.module[..scope.module.len() - 1].to_vec();
            self.add(&Scope { module, block: Some(call) }, argument.references(&[]));
        }
    }

    fn outputs(&mut self, scope: &Scope<'a>, call: &Call, wanted: Option<&Call>) -> Option<()> {
        let module: Vec<Call> = scope.module.iter().chain([call]).cloned().collect();
        let outputs = self.configuration.module(&module)?.outputs.iter();
        let references = outputs
            .filter(|(name, _)| wanted.is_none_or(|wanted| wanted.name == **name))
            .filter_map(|(_, output)| output.expression())
            .flat_map(|expression| expression.references(&[]));
        self.add(&Scope { module, block: None }, references.collect());
        Some(())
    }
}
