//! Whether a plan's text is the same plan as some JSON. Equal totals do not show that.
//!
//! A wrong "no" only shows a plan twice, while a wrong "yes" would hide one. So any doubt means
//! "no".

use foldhash::{HashMap, HashSet};

use crate::plan::{Action, Address, Entry, Plan};
use crate::value::{Map, Text, Value};

/// Each resource and output of a plan with its action, sorted. Only plans with equal lists can be
/// the same.
#[derive(PartialEq, Eq, Hash)]
pub struct ActionList([Vec<(Address, Option<Text>, Action)>; 2]);

impl ActionList {
    pub fn of(plan: &Plan) -> Self {
        let step =
            |entry: &Entry| (entry.address.clone(), entry.deposed.clone(), entry.action.clone());
        Self([&plan.entries, &plan.outputs].map(|entries| sorted(entries).map(step).collect()))
    }
}

fn sorted(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|entry| entry.key());
    sorted.into_iter()
}

/// For two plans with equal [`ActionList`]s. `repeat` may hide what `known` holds.
pub fn has_same_edits(known: &Plan, repeat: &Plan) -> bool {
    let entries = sorted(&known.entries).zip(sorted(&repeat.entries));
    let outputs = sorted(&known.outputs).zip(sorted(&repeat.outputs));
    let drifted: HashSet<_> = known.drift.iter().map(|entry| &entry.address).collect();
    entries.chain(outputs).all(|(known, repeat)| is_same_edit(known, repeat))
        && repeat.drift.iter().all(|entry| drifted.contains(&entry.address))
        && (repeat.drift.is_empty() || known.info.mode == repeat.info.mode)
}

fn is_same_edit(known: &Entry, repeat: &Entry) -> bool {
    // Text shows only the names of an object that is forgotten.
    if repeat.action == Action::Forget {
        return true;
    }
    let sides = [&repeat.before, &repeat.after, &known.before, &known.after];
    let attributes: HashSet<&Text> =
        sides.into_iter().filter_map(Value::as_map).flat_map(Map::keys).collect();
    let is_same_attribute = |name: &Text| {
        let [known, repeat] = [known, repeat].map(|entry| {
            [&entry.before, &entry.after].map(|object| object.get(name).unwrap_or(&Value::Null))
        });
        // OpenTofu prints a write-only argument as changed, though it is null on both sides.
        if repeat.iter().any(|side| side.is_secret()) {
            return known.iter().any(|side| side.has_secret()) || known[0] == known[1];
        }
        let only_repeat_changes = repeat[0] != repeat[1] && known[0] == known[1];
        !only_repeat_changes
            && is_view_of(repeat[0], known[0])
            && is_view_of(repeat[1], known[1])
            && net_leaf_counts(known) == net_leaf_counts(repeat)
    };
    !repeat.may_hide_changes() && attributes.into_iter().all(is_same_attribute)
}

/// Whether all that `shown` has is in `whole`, and in the same order.
fn is_view_of(shown: &Value, whole: &Value) -> bool {
    match (shown.opened(), whole.opened()) {
        (Value::Null | Value::Unknown | Value::Elided(_) | Value::Secret(_), _)
        | (_, Value::Secret(_)) => true,
        (Value::Map(members), _) => members
            .iter()
            .all(|(key, member)| is_view_of(member, whole.get(key).unwrap_or(&Value::Null))),
        (Value::List(items), whole) => {
            let mut rest = whole.children();
            let mut printed =
                items.iter().filter(|item| item.any(&|part| part.as_scalar().is_some()));
            printed.all(|item| rest.any(|other| is_view_of(item, other)))
        }
        (shown, whole) => lines(shown).eq(lines(whole)),
    }
}

/// Text does not keep the white space around a heredoc's lines.
fn lines(scalar: &Value) -> impl Iterator<Item = &str> {
    scalar
        .as_scalar()
        .into_iter()
        .flat_map(str::lines)
        .map(str::trim)
        .filter(|line| !line.is_empty())
}

/// How many more times each leaf is there after the change, by its keys and its text. What stays
/// cancels out, so it does not matter that text hides it.
fn net_leaf_counts([before, after]: [&Value; 2]) -> HashMap<(String, String), isize> {
    let mut counts = HashMap::default();
    for (side, other, weight) in [(before, after, -1), (after, before, 1)] {
        let covered = side.covered_by(other);
        tally(covered.as_ref().unwrap_or(side), "", weight, &mut counts);
    }
    counts.retain(|_, count| *count != 0);
    counts
}

fn tally(value: &Value, keys: &str, weight: isize, counts: &mut HashMap<(String, String), isize>) {
    match value.opened() {
        Value::Map(map) => {
            for (key, child) in map.iter() {
                tally(child, &format!("{keys}.{key}"), weight, counts);
            }
        }
        Value::List(items) => {
            for item in items.iter() {
                tally(item, keys, weight, counts);
            }
        }
        // Text leaves out some zero values.
        leaf if leaf.is_zero() => {}
        leaf => {
            for line in lines(leaf) {
                *counts.entry((keys.into(), line.into())).or_default() += weight;
            }
        }
    }
}
