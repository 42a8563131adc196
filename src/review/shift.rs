//! Recognises a `count` whose list gained or lost an element, so that later instances each take
//! a neighbour's values.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Resource;
use crate::names::Role;
use crate::plan::{Action, Call, Entry, Key, Mode};
use crate::value::{Path, Side, Text};

/// Changes tried as the one that names an instance.
const MAX_TRIED: usize = 8;

#[derive(Debug)]
pub struct Shift {
    /// The value that tells the instances apart.
    pub path: Path,
    /// Each object that exists: its index, its name, and the index that the name is planned at.
    pub objects: Vec<(usize, Text, Option<usize>)>,
    pub planned: Vec<Text>,
    /// A text plan leaves out the instances that do not change.
    pub is_whole: bool,
}

impl Shift {
    /// The names that really go.
    pub fn dropped(&self) -> impl Iterator<Item = &Text> {
        self.objects.iter().filter(|(.., to)| to.is_none()).map(|(_, name, _)| name)
    }
}

/// `resources` are sorted by address, so the instances of a block are adjacent.
pub fn find(resources: &mut [Resource], siblings: &[Entry]) {
    let mut siblings_by_block: HashMap<_, Vec<&Entry>> = HashMap::default();
    for sibling in siblings {
        siblings_by_block.entry(block_of(sibling)).or_default().push(sibling);
    }
    for block in resources.chunk_by_mut(|a, b| block_of(&a.entry) == block_of(&b.entry)) {
        let is_counted =
            |resource: &Resource| matches!(resource.entry.address.key, Some(Key::Index(_)));
        let Some(edited) =
            block.iter().find(|resource| resource.is_edited()).filter(|_| block.len() > 1)
        else {
            continue;
        };
        if !block.iter().all(is_counted) {
            continue;
        }
        let unchanged =
            siblings_by_block.get(&block_of(&edited.entry)).into_iter().flatten().copied();
        let live =
            block.iter().map(|resource| &resource.entry).filter(|entry| entry.deposed.is_none());
        let mut entries: Vec<&Entry> = live.chain(unchanged).collect();
        entries.sort_by_key(|entry| &entry.address.key);
        let changed = edited.changes.iter().map(|judged| &judged.change.path);
        let mut paths: Vec<&Path> =
            edited.triggers.iter().map(|trigger| &trigger.path).chain(changed).collect();
        paths.sort_by_key(|path| !Role::Name.is_in(path.name()));
        let shift =
            paths.into_iter().take(MAX_TRIED).find_map(|path| by(path, &entries)).map(Rc::new);
        for resource in block.iter_mut().filter(|resource| {
            resource.entry.deposed.is_none() && resource.entry.action != Action::Read
        }) {
            resource.shift = shift.clone();
        }
    }
}

/// Its block in one instance of a module.
fn block_of(Entry { address, .. }: &Entry) -> (&[Call], Mode, &Text, &Text) {
    (&address.module, address.mode, &address.resource_type, &address.name)
}

fn by(path: &Path, entries: &[&Entry]) -> Option<Shift> {
    let names = |side| -> Option<Vec<(usize, Text)>> {
        let mut seen = HashSet::default();
        let mut named = Vec::new();
        for entry in entries {
            let object = if side == Side::Before { &entry.before } else { &entry.after };
            if let (Some(Key::Index(index)), false) = (&entry.address.key, object.is_null()) {
                let name = object.at(path, side)?.as_scalar().filter(|name| seen.insert(*name))?;
                named.push((*index, name.into()));
            }
        }
        Some(named)
    };
    let (old, new) = (names(Side::Before)?, names(Side::After)?);
    let planned_at: HashMap<&Text, usize> =
        new.iter().map(|(index, name)| (name, *index)).collect();
    let objects: Vec<_> = old
        .into_iter()
        .map(|(index, name)| (index, name.clone(), planned_at.get(&name).copied()))
        .collect();
    let is_whole = entries.iter().any(|entry| entry.instances == Some(entries.len()));
    let moves = objects.iter().any(|(from, _, to)| to.is_some_and(|to| to != *from));
    moves.then(|| Shift {
        path: path.clone(),
        objects,
        planned: new.iter().map(|(_, name)| name.clone()).collect(),
        is_whole,
    })
}
