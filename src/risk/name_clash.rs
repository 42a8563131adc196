//! A new object that is created while the old one still has its name.

use super::context::RiskContext;
use super::{Risk, RiskKind, wording};
use crate::names::Phrase;
use crate::names::alarm::Alarm;
use crate::plan::{Action, Replacement};
use crate::value::{Path, Side, Step, Value};

const WHY: &str = "The new object is created first, under the name that the old one still has. \
    That fails where names are unique.";

pub fn find(resource: &RiskContext) -> Option<Risk> {
    let entry = resource.entry;
    if entry.action != Action::Replace(Replacement::CreateFirst) {
        return None;
    }
    let (path, name) = kept_name(&entry.before, &entry.after)?;
    let moves = |trigger: &Path| Alarm::Scope.is_in(&Phrase::of(trigger.name()));
    let what = format!("the name {} is still taken", wording::spell(name));
    let is_elsewhere = entry.replace_paths.iter().any(moves);
    (!is_elsewhere).then(|| Risk::new(RiskKind::WillFail, what, WHY).at(&path))
}

fn kept_name<'a>(before: &'a Value, after: &Value) -> Option<(Path, &'a Value)> {
    let key = |name: &str| Step::Key(name.into());
    let places = [vec![key("name")], vec![key("metadata"), Step::index(0), key("name")]];
    places.into_iter().find_map(|steps| {
        let name = before.at(&steps, Side::Before).filter(|name| !name.is_empty())?;
        (after.at(&steps, Side::After) == Some(name)).then(|| (Path::from_iter(steps), name))
    })
}
