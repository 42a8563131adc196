//! Who reads it? Two texts are the same only to a reader that parses them, and a value's shape
//! does not say who that is. Its place can say that nobody does.

use super::context::{ChangeContext, Enclosing, MAX_SIBLINGS};
use crate::grammar::policy::STATEMENT;
use crate::names::{FileKind, Role, Veto};
use crate::value::{Format, Side, Step, Text, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// The string around it is run, stored or compared as bytes, whatever it parses as.
    Bytes,
    /// The policy grammar, which alone says what is equal inside a statement.
    Policy,
    /// Something that takes this value as it is written: a label, a variable, a name.
    Verbatim,
    Unknown,
}

impl Reader {
    pub fn of(context: &ChangeContext) -> Self {
        if context.documents.iter().any(|enclosing| is_read_as_bytes(context, enclosing)) {
            Self::Bytes
        } else if keys_below_statement(context).is_some() {
            Self::Policy
        } else if is_verbatim(context, context.path.len()) || is_users_value(context) {
            Self::Verbatim
        } else {
            Self::Unknown
        }
    }
}

/// Whether it is a tag, a label, a selector, a variable or a claim, or a part of one.
pub fn is_label(context: &ChangeContext) -> bool {
    places(context, context.path.len()).any(|name| Veto::Labels.is_in(name))
}

/// Whether the string at `depth` is a script or a file's content.
pub fn is_payload(context: &ChangeContext, depth: usize) -> bool {
    let is_script = |side| {
        let text = context.ancestor(depth, side).and_then(Value::as_str);
        text.is_some_and(|text| {
            ["#!", "#cloud-config"].iter().any(|start| text.trim_start().starts_with(start))
        })
    };
    keys(&context.path[..depth]).any(|key| Veto::Payload.is_in(key))
        || declared_kind(context, depth) == Some(FileKind::Other)
        || is_script(Side::Before)
        || is_script(Side::After)
}

/// The kind of file that the string at `depth` is said to be, by its key or by a name beside it.
pub fn declared_kind(context: &ChangeContext, depth: usize) -> Option<FileKind> {
    let key = keys(&context.path[..depth]).next_back()?;
    FileKind::of(key).or_else(|| names_beside(context, depth).find_map(FileKind::of))
}

/// The keys from a policy's `Statement` down. Other grammars have one too, but with no `Effect`.
pub fn keys_below_statement<'a>(context: &ChangeContext<'a>) -> Option<Vec<&'a str>> {
    let is_statement = |step: &Step| step.key().is_some_and(|key| key == STATEMENT);
    let depth = context.path.iter().rposition(is_statement)? + 1;
    let statements = context.ancestor(depth, Side::Before)?;
    let first = statements.as_list().map_or(Some(statements), <[Value]>::first)?;
    let is_policy = first.get("Effect").is_some() || first.is_partial();
    is_policy.then(|| keys(&context.path[depth..]).collect())
}

fn keys(steps: &[Step]) -> impl DoubleEndedIterator<Item = &str> {
    steps.iter().filter_map(Step::key).map(Text::as_str)
}

/// The names of what the value at `depth` is in. The `value` of a resource is in its type.
fn places<'a>(context: &ChangeContext<'a>, depth: usize) -> impl Iterator<Item = &'a str> {
    let is_value_of_resource = Role::PairValue.is_in(context.path.attribute());
    let resource_type = context.resource.entry.address.resource_type.as_str();
    keys(&context.path[..depth]).chain(is_value_of_resource.then_some(resource_type))
}

/// What the block calls the value at `depth`, where that is the `value` of a name/value pair.
fn names_beside<'a>(context: &ChangeContext<'a>, depth: usize) -> impl Iterator<Item = &'a str> {
    let is_pair_value = context.path[depth - 1].key().is_some_and(|key| Role::PairValue.is_in(key));
    let block = context.ancestor(depth - 1, Side::After).filter(|_| is_pair_value);
    let fields =
        block.and_then(|block| block.opened().as_map()).into_iter().flat_map(|map| map.iter());
    fields.filter(|(key, _)| Role::EntryName.is_in(key)).filter_map(|(_, name)| name.as_str())
}

fn is_verbatim(context: &ChangeContext, depth: usize) -> bool {
    let Some(key) = keys(&context.path[..depth]).next_back() else { return true };
    let mut names = names_beside(context, depth).chain([key]);
    places(context, depth).any(|name| Veto::Labels.is_in(name) || Veto::Entries.is_in(name))
        || Veto::Identifier.is_in(key)
        || names.any(|name| Veto::EnvironmentVariable.is_in(name))
}

/// A scalar of a free-form map or of a pattern. A whole document there may still be laid out anew.
fn is_users_value(context: &ChangeContext) -> bool {
    match context.innermost_document() {
        Some(Enclosing { depth, .. }) => {
            depth < context.path.len()
                && keys(&context.path[..depth])
                    .next_back()
                    .is_some_and(|name| Veto::Pattern.is_in(name))
        }
        None => {
            let parent = context.path.iter().nth_back(1).and_then(Step::key);
            context.key().is_some() && parent.is_some_and(|parent| Veto::UserKeys.is_in(parent))
                || Veto::Expression.is_in(context.path.name())
        }
    }
}

fn is_read_as_bytes(context: &ChangeContext, enclosing: &Enclosing) -> bool {
    // A string inside HCL is a template or a file that a job is given.
    let is_in_hcl = context.hcl_depth().is_some_and(|depth| depth < enclosing.depth);
    is_in_hcl
        || only_parses_by_chance(context, enclosing)
        || is_payload(context, enclosing.depth)
        || is_verbatim(context, enclosing.depth)
}

/// Whether it is a script or a properties file that was taken for YAML or HCL.
pub fn only_parses_by_chance(context: &ChangeContext, enclosing: &Enclosing) -> bool {
    let Enclosing { depth, document } = *enclosing;
    match document.format {
        Format::Yaml | Format::YamlStream => match declared_kind(context, depth) {
            Some(kind) => kind != FileKind::Yaml,
            None => has_words_for_keys(document.tree()),
        },
        Format::Hcl => declared_kind(context, depth).is_some_and(|kind| kind != FileKind::Hcl),
        Format::Json | Format::Base64 => false,
    }
}

/// Nearly any text parses as YAML. `echo step: migrate` gives itself away by its key.
fn has_words_for_keys(tree: &Value) -> bool {
    let keys = tree.as_map().into_iter().flat_map(|map| map.keys());
    keys.take(MAX_SIBLINGS).any(|key| key.contains([' ', '\t', '=', '(', '$']))
}
