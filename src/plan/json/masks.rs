//! Folds the unknown and sensitive masks into the values that they mirror.

use super::schema::Change;
use crate::plan::Form;
use crate::value::json::{self, Raw};
use crate::value::{Elided, Secret, Value};

/// Both sides of a change, with nothing left to look up in a mask.
pub fn sides<'a>(
    change: &Change<'a>,
    form: Form,
    objects: &mut json::Objects<'a>,
) -> Result<(Value, Value), json::Error> {
    let parse = |raw: Option<Raw>| raw.map_or(Ok(Value::Null), Raw::parse);
    let mut side = |raw: Option<_>| raw.map_or(Ok(Value::Null), |raw| objects.parse(raw));
    let (before, mut after) = (side(change.before)?, side(change.after)?);
    if marks_anything(change.after_unknown) {
        after = with_unknowns(&after, &parse(change.after_unknown)?);
    }
    Ok((
        marked(before, change.before_sensitive, form)?,
        marked(after, change.after_sensitive, form)?,
    ))
}

pub fn marked(value: Value, mask: Option<Raw>, form: Form) -> Result<Value, json::Error> {
    let Some(mask) = mask.filter(|_| marks_anything(mask)) else { return Ok(value) };
    Ok(with_marks(&value, &mask.parse()?, form).unwrap_or(value))
}

/// Most masks are all `false`, and need not be parsed. A key that holds "true" only costs time.
pub fn marks_anything(mask: Option<Raw>) -> bool {
    mask.is_some_and(|mask| mask.text().contains("true"))
}

fn is_set(mask: &Value) -> bool {
    mask.any(&|flag| matches!(flag, Value::Bool(true)))
}

/// An unknown key is missing from `after`, so this walks the union of value and mask.
fn with_unknowns(value: &Value, mask: &Value) -> Value {
    match (value, mask) {
        _ if !is_set(mask) => value.clone(),
        (Value::Map(_) | Value::Null, Value::Map(flags)) => {
            let unknown = flags.iter().filter(|(_, flag)| is_set(flag)).map(|(key, flag)| {
                (key.clone(), with_unknowns(value.get(key).unwrap_or(&Value::Null), flag))
            });
            let known = value.as_map().into_iter().flat_map(|map| map.iter());
            Value::map(known.map(|(key, value)| (key.clone(), value.clone())).chain(unknown))
        }
        (Value::List(_) | Value::Null, Value::List(flags)) => {
            let items = value.as_list().unwrap_or_default();
            let length = items.len().max(flags.iter().rposition(is_set).map_or(0, |last| last + 1));
            let nth = |list: &[Value], index| list.get(index).cloned().unwrap_or_default();
            (0..length).map(|index| with_unknowns(&nth(items, index), &nth(flags, index))).collect()
        }
        _ => Value::Unknown,
    }
}

fn with_marks(value: &Value, mask: &Value, form: Form) -> Option<Value> {
    match (value, mask) {
        (Value::Map(_), Value::Map(flags)) => {
            value.edit_children(|key, _, child| with_marks(child, flags.get(key?)?, form))
        }
        (Value::List(_), Value::List(flags)) => {
            value.edit_children(|_, index, child| with_marks(child, flags.get(index)?, form))
        }
        _ if !is_set(mask) => None,
        // What stands in for a redacted value says nothing of the value.
        _ if form == Form::Redacted => Some(Secret::marked(&Value::Elided(Elided::default()))),
        // Also where the mask has another shape than the value: then all of it is hidden.
        _ => Some(Secret::marked(value)),
    }
}
