//! The fix that writes down what the live object has: a block that the configuration leaves out,
//! the server's spelling or order, or the old value of an edited trigger.

use super::hcl::{Instance, Writer};
use super::{Body, Family, Fix};
use crate::noise::{Hint, Judged, Kind};
use crate::plan::{Action, Entry, Expression, Form};
use crate::review::Resource;
use crate::rules::Paste;
use crate::value::Value;

/// To quiet an update, nobody would paste a lookup of more text than this.
const MAX_LOOKUP: usize = 1200;

/// Why an attribute is worth writing down, the most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Edited,
    Undeclared,
    Order,
    Spelling,
}

impl Cause {
    fn of(judged: &Judged) -> Option<Self> {
        let is_vacated = judged.change.edit.vacated().is_some();
        match (judged.kind_to_fix(), judged.hint) {
            (Some(Kind::Reorder), _) | (_, Some(Hint::NewOrder | Hint::NewOrderOfWhatShows)) => {
                Some(Self::Order)
            }
            (Some(Kind::Equivalent | Kind::NullEmpty), _)
            | (_, Some(Hint::Whitespace | Hint::Case | Hint::Payload | Hint::Quotes))
            | (_, Some(Hint::Respelt | Hint::Empty | Hint::ReadsBackOtherwise)) => {
                Some(Self::Spelling)
            }
            (Some(Kind::ServerOnly), _)
            | (_, Some(Hint::NotConfigured | Hint::UndoesDrift | Hint::MayUndoDrift)) => {
                Some(Self::Undeclared)
            }
            (_, Some(Hint::CameBack)) if is_vacated => Some(Self::Undeclared),
            (_, Some(Hint::CameBack)) => Some(Self::Spelling),
            _ => None,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Edited => "Put back the old value",
            Self::Undeclared => "Declare what the live object has",
            Self::Order => "Write the elements in the order that the live object has",
            Self::Spelling => "Write the value as the server does",
        }
    }
}

pub(super) fn fix(family: &Family) -> Option<Fix> {
    let first = family.first;
    let mut attributes = match first.entry.action {
        Action::Replace(_) if first.shift.is_none() => of_replacement(first),
        Action::Update => of_update(first),
        _ => return None,
    };
    attributes.retain(|(name, _)| can_be_written(family, name));
    let cause = attributes.iter().map(|(_, cause)| *cause).min()?;
    let mut names: Vec<&str> = attributes.into_iter().map(|(name, _)| name).collect();
    names.sort_unstable();
    names.dedup();

    let (instances, is_whole) = instances(family);
    let is_bulky = |name: &&str| {
        let texts = instances.iter().filter_map(|instance| instance.wanted.get(name)?.as_str());
        let size: usize = texts.clone().map(str::len).sum();
        size > MAX_LOOKUP && texts.clone().min() != texts.max()
    };
    if first.entry.action == Action::Update && names.iter().all(is_bulky) {
        let caveat = format!(
            "Each instance has its own long {}, so edit the expression that builds it.",
            names.join(" and ")
        );
        return Some(Fix::new(cause.title(), Body::Advice, caveat));
    }
    let mut writer = Writer::new(&instances);
    let is_written = |name: &&str| {
        writer.argument(name, family.block().and_then(|block| block.argument(name)).as_ref())
    };
    let (written, left_out): (Vec<&str>, Vec<&str>) = names.into_iter().partition(is_written);

    let mut caveat = String::new();
    for name in left_out {
        let mut wanted = instances.iter().filter_map(|instance| instance.wanted.get(name));
        let why = if wanted.clone().any(Value::has_secret) {
            "it holds a secret"
        } else if family.unit.plan.form == Form::Text {
            "the text hides parts of it, so pass the plan's JSON"
        } else if wanted.all(Value::is_empty) {
            "its blocks must go"
        } else {
            "its shape cannot be written as one block"
        };
        caveat += &format!("Edit {name} by hand: {why}. ");
    }
    if written.is_empty() {
        return Some(Fix::new(cause.title(), Body::Advice, caveat));
    }
    caveat += &costs(family, cause, &written);
    if !writer.guessed_blocks.is_empty() {
        caveat += &format!(
            "The plan has no schema, so block syntax is a guess for {}, and state may lack or add arguments. ",
            writer.guessed_blocks.join(", ")
        );
    }
    if !is_whole {
        caveat += "The block may have other instances: keep their own values. ";
    }
    Some(Fix::new(cause.title(), Body::Paste(Paste::Resource, writer.finish()), caveat))
}

fn of_replacement(resource: &Resource) -> Vec<(&str, Cause)> {
    let known =
        resource.triggers.iter().filter(|it| it.origin.is_none() && !it.edit.turns_unknown());
    let mut attributes: Vec<_> = known
        .filter_map(|trigger| {
            let unhinted =
                if trigger.edit.vacated().is_some() { Cause::Undeclared } else { Cause::Edited };
            Some((
                trigger.path.attribute(),
                Cause::of(&resource.changes[trigger.change?]).unwrap_or(unhinted),
            ))
        })
        .collect();
    // A stub that leaves out a forcing block leaves out others, and those would go too.
    let is_left_out = |name: &str| resource.entry.after.get(name).is_none_or(Value::is_empty);
    if attributes.iter().any(|(name, cause)| *cause == Cause::Undeclared && is_left_out(name)) {
        let dropped = resource.changes.iter().map(|judged| &judged.change).filter(|change| {
            change.edit.vacated().is_some_and(|old| !old.is_zero())
                && is_left_out(change.path.attribute())
        });
        attributes.extend(dropped.map(|change| (change.path.attribute(), Cause::Undeclared)));
    }
    attributes
}

/// Only attributes with no intended edit in them, since the old value would undo that too.
fn of_update(resource: &Resource) -> Vec<(&str, Cause)> {
    let by_attribute =
        resource.changes.chunk_by(|a, b| a.change.path.attribute() == b.change.path.attribute());
    by_attribute
        .filter_map(|changes| {
            let causes =
                changes.iter().filter(|it| it.kind() != Some(Kind::Computed)).map(Cause::of);
            Some((changes[0].change.path.attribute(), causes.min()??))
        })
        .collect()
}

/// Not what the provider works out by itself: a default, or a merge such as `tags_all`.
fn can_be_written(family: &Family, name: &str) -> bool {
    let Entry { before, after, .. } = &family.first.entry;
    let is_merge = name.strip_suffix("_all").is_some_and(|own| after.get(own).is_some());
    let is_unset = family.block().is_some_and(|block| block.argument(name).is_none());
    let is_default = is_unset && before.get(name).is_none_or(Value::is_null);
    !is_merge && !is_default
}

/// Members get their old values, and the block's other instances keep their planned ones.
fn instances<'a>(family: &Family<'a>) -> (Vec<Instance<'a>>, bool) {
    let first = &family.first.entry;
    let instance = |entry: &'a Entry, wanted: &'a Value| Instance {
        key: entry.address.key.as_ref(),
        wanted,
        planned: &entry.after,
    };
    let acting = family
        .acting_siblings()
        .filter(|it| it.entry.deposed.is_none() && !it.entry.after.is_null());
    let acting = acting.map(|it| {
        let is_restored = it.group == family.first.group || it.entry.action.is_replace();
        instance(&it.entry, if is_restored { &it.entry.before } else { &it.entry.after })
    });
    let unchanged = family.unit.plan.unchanged.siblings.iter().filter(|it| {
        it.address.module == first.address.module && it.address.is_same_block(&first.address)
    });
    let going = family
        .acting_siblings()
        .filter(|it| it.entry.deposed.is_none() && it.entry.after.is_null())
        .count();
    let mut all: Vec<_> =
        acting.chain(unchanged.map(|entry| instance(entry, &entry.after))).collect();
    all.sort_by_key(|instance| instance.key);
    let is_whole = first.address.key.is_none() || first.instances == Some(all.len() + going);
    (all, is_whole && first.address.module.iter().all(|call| call.key.is_none()))
}

fn costs(family: &Family, cause: Cause, written: &[&str]) -> String {
    let mut costs = String::from(match cause {
        Cause::Edited => "The edit is given up. ",
        Cause::Undeclared => "The values are those in state. ",
        Cause::Order => "If the API's order varies, no fixed order helps. ",
        Cause::Spelling => "The API may change its spelling again. ",
    });
    let reference = written.iter().find_map(|name| match family.block()?.argument(name)? {
        Expression::Computed(references) => references.into_iter().next(),
        _ => None,
    });
    if let Some(reference) = reference {
        costs += &format!("It takes the place of an expression that uses {reference}. ");
    }
    let is_list = |value: &Value| value.as_list().is_some();
    let mut old = written.iter().filter_map(|name| family.first.entry.before.get(name));
    if old.any(|value| value.as_map().is_some() && value.any(&is_list)) {
        costs += "The plan shows no types, so keep any tolist or toset that you had. ";
    }
    costs
}
