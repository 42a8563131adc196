//! Which object of one plan is which of another.

use std::mem::{Discriminant, discriminant};

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet};

use super::snapshot::{ObjectIndex, Record, Snapshot};

pub struct Pairs<'a> {
    /// Two single plans are of one unit, whatever their files are called.
    pub has_units: bool,
    pub shares_a_unit: bool,
    /// The earlier self of each object of the later plan that has one.
    pub earlier: HashMap<ObjectIndex, (ObjectIndex, &'a Record)>,
    pub gone: Vec<(ObjectIndex, &'a Record)>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    unit: Option<&'a str>,
    kind: Discriminant<ObjectIndex>,
    address: &'a str,
    deposed: Option<&'a str>,
}

impl<'a> Pairs<'a> {
    pub fn of(then: &'a Snapshot, now: &'a Snapshot) -> Result<Self> {
        let has_units = then.units.len() > 1 || now.units.len() > 1;
        let shares_a_unit = !unit_names(then)?.is_disjoint(&unit_names(now)?) || !has_units;
        let key = |snapshot: &'a Snapshot, object: ObjectIndex, record: &'a Record| Key {
            unit: has_units.then(|| snapshot.units[record.unit].name.as_str()),
            kind: discriminant(&object),
            address: &record.address,
            deposed: record.deposed.as_deref(),
        };
        // An action can be invoked several times under one address.
        let mut waiting: HashMap<Key, Vec<_>> = HashMap::default();
        for (object, record) in then.records() {
            waiting.entry(key(then, object, record)).or_default().push((object, record));
        }
        for objects in waiting.values_mut() {
            objects.reverse();
        }
        let mut earlier = HashMap::default();
        for (object, record) in now.records() {
            if let Some(counterpart) = waiting.get_mut(&key(now, object, record)).and_then(Vec::pop)
            {
                earlier.insert(object, counterpart);
            }
        }
        let met: HashSet<ObjectIndex> = earlier.values().map(|(object, _)| *object).collect();
        let gone = then.records().filter(|(object, _)| !met.contains(object)).collect();
        Ok(Self { has_units, shares_a_unit, earlier, gone })
    }
}

fn unit_names(snapshot: &Snapshot) -> Result<HashSet<&str>> {
    let mut names = HashSet::default();
    for unit in &snapshot.units {
        ensure!(names.insert(unit.name.as_str()), "two units are called {}", unit.name);
    }
    Ok(names)
}
