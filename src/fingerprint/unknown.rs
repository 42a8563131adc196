//! What stands for a value that is known only after apply: the objects that it will come from.
//! Otherwise a reference could be turned to another new object, and the plans would look the same.

use foldhash::HashMap;

use super::encoder::{self, Encoder};
use crate::plan::{Action, Call, Configuration, Entry, Key, NoSource, Target};
use crate::value::{Path, Text, Value};

type Instance<'a> = (&'a [Call], &'a Text, &'a Text, Option<&'a Key>);

pub struct Unknowns<'a> {
    configuration: Option<&'a Configuration>,
    /// The arguments of each data source that is read during apply.
    reads: HashMap<Instance<'a>, &'a Value>,
}

impl<'a> Unknowns<'a> {
    pub fn of(
        configuration: Option<&'a Configuration>,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Self {
        let mut reads = HashMap::default();
        for read in entries.into_iter().filter(|entry| entry.action == Action::Read) {
            let at = &read.address;
            reads.insert((&*at.module, &at.resource_type, &at.name, at.key.as_ref()), &read.after);
        }
        Self { configuration, reads }
    }

    pub fn encode_source(&self, entry: &Entry, path: &Path, encoder: &mut Encoder) {
        let Some(configuration) = self.configuration else { return };
        if !configuration.block(&entry.address).is_some_and(|block| block.sets(path)) {
            return;
        }
        encoder.text("configured");
        let trace = configuration.trace(&entry.address, path, &NoSource);
        for target in &trace.targets {
            encoder.text(&Call::path(&target.module));
            encoder.text(target.mode.prefix());
            encoder.text(&target.resource_type);
            encoder.text(&target.name);
            encoder.text(&target.key.as_ref().map(Key::to_string).unwrap_or_default());
            encoder.text(target.attribute.as_deref().unwrap_or_default());
            if let Some(arguments) = self.read_behind(target, entry) {
                encoder.fingerprint(encoder::of_value(arguments));
            }
        }
        for reference in &trace.dead_ends {
            encoder.text(reference);
        }
    }

    /// A reference with a computed key nearly always means the instance with the entry's own.
    /// Where it does not, the read is still compared as an object of its own.
    fn read_behind(&self, target: &Target, entry: &Entry) -> Option<&'a Value> {
        let Target { module, resource_type, name, key, .. } = target;
        let keys = [key.as_ref(), entry.address.key.as_ref()];
        keys.into_iter()
            .find_map(|key| self.reads.get(&(module.as_slice(), resource_type, name, key)).copied())
    }
}
