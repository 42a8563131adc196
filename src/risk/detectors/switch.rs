//! A safeguard that goes off or down, or a hazard that comes on.

use super::setting::{Naming, Setting, words_of};
use crate::names::alarm::{Alarm, Strength, Switch, Topic};
use crate::names::{Memo, Phrase};
use crate::risk::{Risk, RiskKind};
use crate::value::Value;

const OPENS: &str = "By its name, this makes it reachable by anyone.";
const EMPOWERS: &str = "By its name, this allows more than before.";
const WEAKENS: &str = "By its name, this turns a safeguard off, or down.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Unset,
    At(Strength),
    /// A key, a policy or a block, whose presence may be the switch.
    Present,
}

pub fn detect(setting: &Setting) -> Option<Risk> {
    if setting.is_element() || setting.goes_with_block() {
        return None;
    }
    let switch = switch_of(setting)?;
    let (old, new) = (position(&setting.before)?, position(&setting.after)?);
    if old == new {
        return None;
    }
    let is_risky = if switch.is_risky_when_on {
        comes_on(setting, old, new)
    } else {
        goes_down(setting, old, new)
    };
    is_risky.then(|| match switch.topic {
        Topic::Opening => setting.risk(RiskKind::Exposes, OPENS),
        Topic::Privilege => setting.risk(RiskKind::Grants, EMPOWERS),
        Topic::Safeguard => setting.risk(RiskKind::Unprotects, WEAKENS),
    })
}

fn switch_of(setting: &Setting) -> Option<Switch> {
    thread_local!(static BY_LABEL: Memo<Option<Switch>> = Memo::default());
    let named = || Switch::named(&setting.name);
    match setting.naming {
        Naming::Key | Naming::Pair => BY_LABEL.with(|known| known.get_or(&setting.label, named)),
        Naming::Type => named(),
    }
}

/// `None` where the plan does not show it.
fn position(value: &Value) -> Option<Position> {
    match value.opened() {
        Value::Unknown | Value::Secret(_) | Value::Elided(_) => None,
        Value::Map(_) => Some(of_block(value)),
        _ if value.is_empty() => Some(Position::Unset),
        Value::List(blocks) if value.opened().is_blocks() => Some(of_block(&blocks[0])),
        _ => Some(strength(value).map_or(Position::Present, Position::At)),
    }
}

fn strength(value: &Value) -> Option<Strength> {
    Strength::of(&words_of(value)?)
}

/// A block that says that it is off protects no more than a missing one.
fn of_block(block: &Value) -> Position {
    let mut fields = block.opened().as_map().into_iter().flat_map(|map| map.iter());
    let is_off = fields.any(|(key, value)| {
        let key = Phrase::of(key);
        Alarm::Bare.is_in(&key)
            && key.has("enable*, status, state")
            && strength(value) == Some(Strength::Off)
    });
    let is_all_off = block.children().any(|field| !field.is_empty()) && block.is_zero();
    if is_off || is_all_off { Position::Unset } else { Position::Present }
}

fn comes_on(setting: &Setting, old: Position, new: Position) -> bool {
    let is_deliberate = || setting.naming != Naming::Type && Switch::is_deliberate(&setting.name);
    match new {
        Position::At(Strength::On) if setting.may_be_default() => {
            is_deliberate() && !setting.resource.leaves_at_default(&setting.path)
        }
        Position::At(Strength::On) => old != Position::Present,
        // An empty block such as `everyone {}`.
        Position::Present => {
            old == Position::Unset
                && setting.after.is_container()
                && setting.after.is_zero()
                && is_deliberate()
        }
        _ => false,
    }
}

fn goes_down(setting: &Setting, old: Position, new: Position) -> bool {
    match (old, new) {
        (Position::At(old), Position::At(new)) => new < old,
        (Position::At(old), Position::Unset) => old > Strength::Off,
        (Position::Present, Position::At(Strength::Off)) => !is_count(&setting.after),
        // A block that stays and is switched off is judged by its own switch.
        (Position::Present, Position::Unset) => {
            setting.after.is_empty() && Switch::is_whole_safeguard(&setting.name)
        }
        (Position::Unset, Position::At(Strength::Off)) => {
            setting.is_written() && !setting.resource.is_created()
        }
        _ => false,
    }
}

/// A backup's hour may be 0 too.
fn is_count(value: &Value) -> bool {
    value.as_scalar() == Some("0")
}
