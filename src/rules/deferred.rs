//! Data sources that are read only at apply, and whose output follows from their own blocks.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Effect, Rule, Rules};
use crate::grammar::{acl, policy};
use crate::plan::{Action, Configuration, Entry, NoSource, Plan, Reason};
use crate::value::{Step, Value};

pub struct DeferredDocument<'a> {
    pub read: &'a Entry,
    /// Says which of its outputs is the document.
    pub rule: Arc<Rule>,
}

pub struct DeferredDocuments<'a> {
    configuration: Option<&'a Configuration>,
    by_name: HashMap<&'a str, Vec<DeferredDocument<'a>>>,
}

impl<'a> DeferredDocuments<'a> {
    pub fn of(plan: &'a Plan, rules: &Rules) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for read in &plan.entries {
            if read.action != Action::Read || read.reason == Some(Reason::InCheck) {
                continue;
            }
            let mut rules = rules.built_in(read).into_iter();
            if let Some(rule) = rules.find(|rule| matches!(rule.effect, Effect::Renders)) {
                let name = read.address.name.as_str();
                by_name.entry(name).or_default().push(DeferredDocument { read, rule });
            }
        }
        Self { configuration: plan.info.configuration.as_ref(), by_name }
    }

    /// The one document that the configuration puts at `path`, with nothing else.
    pub fn behind(&self, entry: &Entry, path: &[Step]) -> Option<&DeferredDocument<'a>> {
        if self.by_name.is_empty() {
            return None;
        }
        let trace = self.configuration?.trace(&entry.address, path, &NoSource);
        let ([target], []) = (trace.targets.as_slice(), trace.dead_ends.as_slice()) else {
            return None;
        };
        let mut named = self.by_name.get(target.name.as_str())?.iter();
        let document = named.find(|document| target.names(&document.read.address))?;
        let is_alone = !named.any(|other| target.names(&other.read.address));
        let output = [Step::Key(target.attribute.clone()?)];
        (is_alone && document.rule.names(&output)).then_some(document)
    }

    /// The data source behind the unknown value at `path`, and the document that it will give.
    pub fn rebuild(&self, entry: &Entry, path: &[Step], old: &Value) -> Option<(&'a Entry, Value)> {
        let rendered = |document: &DeferredDocument<'a>| {
            let arguments = &document.read.after;
            let policy = policy::outline(arguments).or_else(|| acl::from_blocks(arguments))?;
            Some((document.read, policy))
        };
        let is_of_old_kind = |(_, new): &(_, Value)| {
            new.as_map().is_some_and(|parts| parts.keys().all(|key| old.get(key).is_some()))
        };
        match self.behind(entry, path) {
            Some(document) => rendered(document),
            None => rendered(self.namesake(entry)?).filter(is_of_old_kind),
        }
    }

    /// Where the plan has no configuration: the document with the entry's own name, module and key.
    fn namesake(&self, entry: &Entry) -> Option<&DeferredDocument<'a>> {
        let address = &entry.address;
        let named =
            self.by_name.get(address.name.as_str()).filter(|_| self.configuration.is_none())?;
        named.iter().find(|document| {
            let read = &document.read.address;
            read.module == address.module && read.key == address.key
        })
    }
}
