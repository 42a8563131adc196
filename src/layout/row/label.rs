//! What a row calls its resources.

use foldhash::HashSet;

use super::full_name;
use crate::layout::{Line, counted};
use crate::plan::{Call, Entry, Key, Mode};
use crate::review::Review;

#[derive(Clone, Debug, Default)]
pub struct Label {
    /// The full one first, then some that still name the module's keys, the type and the name.
    wordings: Vec<String>,
    /// How many resources it stands for. 1 where its text already says so.
    count: usize,
}

impl Label {
    pub fn plain(text: String) -> Self {
        Self { wordings: vec![text], count: 1 }
    }

    pub fn of_resources(review: &Review, members: &[usize]) -> Self {
        let object =
            |&member: &usize| (review.resources[member].unit, &review.resources[member].entry);
        Self::of(review, &Vec::from_iter(members.iter().map(object)))
    }

    pub(super) fn of(review: &Review, objects: &[(usize, &Entry)]) -> Self {
        let units = objects.chunk_by(|a, b| a.0 == b.0).count();
        let name = review.unit_name(objects[0].0);
        let unit = name.map(|name| if units == 1 { name.into() } else { counted(units, "unit") });
        let entries: Vec<&Entry> = objects.iter().map(|(_, entry)| *entry).collect();
        Self::of_addresses(unit.as_deref(), &entries)
    }

    /// The address that they share, with `*` for each part in which they differ.
    pub(super) fn of_addresses(unit: Option<&str>, objects: &[&Entry]) -> Self {
        let (first, address) = (objects[0], &objects[0].address);
        let types: HashSet<_> = objects.iter().map(|entry| &entry.address.resource_type).collect();
        if types.len() > 1 {
            let size = format!("{} of {} types", counted(objects.len(), "resource"), types.len());
            return Self::plain(full_name(unit, &size, None));
        }
        let deposed = first.deposed.as_deref().filter(|_| objects.len() == 1);
        if address.mode == Mode::Opaque && objects.len() == 1 {
            return Self::plain(full_name(unit, address.as_str(), deposed));
        }
        let kind = &address.resource_type;
        let name = shared_name(objects);
        let mode = address.mode.prefix();
        let calls = shared_calls(objects);
        let modules = |keyword: &str| match &calls {
            Some(calls) => calls.iter().map(|call| format!("{keyword}{call}.")).collect(),
            None => String::from("*."),
        };
        let without_provider = kind.split_once('_').map_or(kind.as_str(), |(_, rest)| rest);
        let wordings = [
            format!("{}{mode}{kind}.{name}", modules("module.")),
            format!("{}{mode}{kind}.{name}", modules("")),
            format!("{}{mode}{without_provider}.{name}", modules("")),
            format!("{}{mode}{without_provider}.{name}", only_keys(&modules(""))),
        ];
        let wordings = wordings.iter().map(|address| full_name(unit, address, deposed)).collect();
        Self { wordings, count: objects.len() }
    }

    pub(super) fn uncounted(self) -> Self {
        Self { count: 1, ..self }
    }

    pub fn full(&self) -> &str {
        self.wordings.first().map_or("", String::as_str)
    }

    pub fn shortest(&self) -> &str {
        self.wordings.last().map_or("", String::as_str)
    }

    /// The longest wording that fits, or else the shortest.
    pub fn near(&self, room: usize) -> &str {
        let fitting = self.wordings.iter().find(|text| Line::plain(text).width() <= room);
        fitting.map_or(self.shortest(), String::as_str)
    }

    /// `x60`.
    pub fn count(&self) -> Option<String> {
        (self.count > 1).then(|| format!("x{}", self.count))
    }
}

/// `["web"].` for `platform.service["web"].`
fn only_keys(modules: &str) -> &str {
    modules.find('[').map_or(modules, |key| &modules[key..])
}

/// `None` where they are in different modules.
fn shared_calls(objects: &[&Entry]) -> Option<Vec<String>> {
    let first = &objects[0].address;
    let addresses = || objects.iter().map(|entry| &entry.address);
    if !addresses().all(|address| address.module.len() == first.module.len()) {
        return None;
    }
    let call = |(depth, call): (usize, &Call)| {
        if addresses().all(|address| address.module[depth] == *call) {
            call.to_string()
        } else if addresses().all(|address| address.module[depth].name == call.name) {
            format!("{}[*]", call.name)
        } else {
            "*".into()
        }
    };
    Some(first.module.iter().enumerate().map(call).collect())
}

fn shared_name(objects: &[&Entry]) -> String {
    let first = &objects[0].address;
    let addresses = || objects.iter().map(|entry| &entry.address);
    match &first.key {
        _ if !addresses().all(|address| address.name == first.name) => "*".into(),
        key if !addresses().all(|address| address.key == *key) => format!("{}[*]", first.name),
        Some(key) => format!("{}[{key}]", first.name),
        None => first.name.to_string(),
    }
}

/// What tells each of these resources from the others: the parts of its address that their label
/// shows as `*`.
pub fn keys(review: &Review, members: &[usize]) -> Vec<String> {
    let key = |key: &Option<Key>| match key {
        Some(Key::Name(name)) => name.to_string(),
        Some(Key::Index(index)) => format!("[{index}]"),
        None => String::new(),
    };
    let parts = |&member: &usize| -> Vec<String> {
        let resource = &review.resources[member];
        let address = &resource.entry.address;
        let unit = review.unit_name(resource.unit).unwrap_or_default();
        let calls = address.module.iter().flat_map(|call| [call.name.to_string(), key(&call.key)]);
        let own = [address.name.to_string(), key(&address.key)];
        [unit.into()].into_iter().chain(calls).chain(own).collect()
    };
    let all: Vec<Vec<String>> = members.iter().map(parts).collect();
    let longest = all.iter().map(Vec::len).max().unwrap_or(0);
    let differs: Vec<bool> =
        (0..longest).map(|at| all.iter().any(|parts| parts.get(at) != all[0].get(at))).collect();
    let distinguishing = |parts: Vec<String>| {
        let own =
            parts.into_iter().zip(&differs).filter(|(part, differs)| **differs && !part.is_empty());
        own.map(|(part, _)| part).collect::<Vec<_>>().join(" ")
    };
    all.into_iter().map(distinguishing).collect()
}
