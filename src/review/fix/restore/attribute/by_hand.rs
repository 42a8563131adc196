//! Tells the user what to edit, where tfsift can offer neither an edit nor text to paste.

use crate::diff::{Change, Edit};
use crate::source::edit::{Function, Obstacle, Reversal};
use crate::source::literal;
use crate::value::Value;

/// Advice spells out this many leaves, and values of this length.
const MAX_SPELT: usize = 3;
const MAX_VALUE: usize = 60;

pub fn advice(name: &str, obstacle: &Obstacle, reversals: &[Reversal]) -> String {
    let changes = &reversals[0].changes;
    let old = || changes.iter().filter_map(|change| change.edit.before());
    let why = match obstacle {
        _ if old().any(Value::has_secret) => format!(", since {}", Obstacle::Secret),
        _ if old().any(Value::is_inexact) => ", since the text hides parts of it".into(),
        Obstacle::NoSource | Obstacle::Downloaded(_) => String::new(),
        obstacle => format!(", since {obstacle}"),
    };
    let name = match changes.as_slice() {
        [only] if !why.is_empty() => &format!("{:#}", only.path),
        _ => name,
    };
    let steps: Option<Vec<String>> = if changes.len() <= MAX_SPELT {
        (0..changes.len()).map(|index| step(reversals, index)).collect()
    } else {
        None
    };
    match steps {
        Some(steps) => format!("Edit {name} by hand{why}: {}.", steps.join(", and ")),
        None => format!("Edit {name} by hand{why}."),
    }
}

/// How to undo the change at `index`. `None` where no one short instruction suits every instance.
fn step(reversals: &[Reversal], index: usize) -> Option<String> {
    let Change { path, edit } = &reversals[0].changes[index];
    let mut edits = reversals.iter().map(|reversal| Some(&reversal.changes.get(index)?.edit));
    let function = |edit: &Edit| match edit {
        Edit::Reordered(order) => Function::for_order(&order.after, &order.before),
        _ => Function::between(edit.after()?, edit.before()?),
    };
    match function(edit) {
        Some(own) if edits.clone().all(|other| other.and_then(function) == Some(own)) => {
            Some(format!("give {path:#} as {}", own.around("...")))
        }
        _ if !edits.all(|other| other == Some(edit)) => None,
        _ => {
            let value = literal::expression(edit.before()?)?;
            let is_short = value.len() <= MAX_VALUE && !value.contains('\n');
            is_short.then(|| format!("make {path:#} {value}"))
        }
    }
}
