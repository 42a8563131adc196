//! Folds the unknown and sensitive masks into the values that they mirror.

use super::schema::Change;
use crate::plan::Form;
use crate::value::json::{self, Raw, Series};
use crate::value::{Elided, Secret, Value};

/// Reads the changes of one plan, and shares what each repeats of the one before.
#[derive(Default)]
pub struct SideReader<'a> {
    objects: Series<'a>,
    unknown_masks: Series<'a>,
}

impl<'a> SideReader<'a> {
    /// Before and after, with nothing left to look up in a mask.
    pub fn sides(
        &mut self,
        change: &Change<'a>,
        form: Form,
    ) -> Result<(Value, Value), json::Error> {
        let mut side = |raw: Option<_>| raw.map_or(Ok(Value::Null), |raw| self.objects.parse(raw));
        let (before, mut after) = (side(change.before)?, side(change.after)?);
        if let Some(mask) = change.after_unknown.filter(|_| marks_anything(change.after_unknown)) {
            after = with_unknowns(&after, &self.unknown_masks.parse(mask)?);
        }
        Ok((
            marked(before, change.before_sensitive, form)?,
            marked(after, change.after_sensitive, form)?,
        ))
    }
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
            match value.as_map() {
                Some(known) => known.overlaid(unknown).into(),
                None => Value::map(unknown),
            }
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
