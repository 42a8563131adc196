//! Ports that open to the world. All the rules of the old object are compared with all of the new
//! one's, so a rule that only moves, splits or merges opens nothing.

mod rule;
mod ruleset;
mod source;
#[cfg(test)]
mod tests;

pub use source::Reach;

use super::context::RiskContext;
use super::{Risk, RiskKind};
use crate::grammar::ports::Ports;
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Network};
use crate::plan::Action;
use crate::value::{Path, PathIndex};
use rule::Rule;
use ruleset::Ruleset;

const OPENS: &str = "Any address on the internet may now connect, where it could not before.";
const DENY_GOES: &str = "A rule that refused traffic goes.";

pub fn find(resource: &RiskContext) -> Vec<Risk> {
    let entry = resource.entry;
    let edited = edited_paths(resource);
    if edited.is_empty() || Network::Outward.is_in(&resource.noun) {
        return Vec::new();
    }
    let (old, new) = (Ruleset::of(&entry.before), Ruleset::of(&entry.after));
    let mut risks = openings(&old, &new, &edited);
    // A deny that is destroyed with its whole firewall leaves nothing open behind it.
    let is_gone_alone = |rule: &&Rule| entry.action != Action::Delete || rule.scope.is_empty();
    if risks.is_empty() {
        let lifted = lifted_denies(&old.denies, &new.denies).into_iter().filter(is_gone_alone);
        risks.extend(lifted.map(|rule| {
            let what = format!("no longer denies {}", rule.describe(&rule.ports));
            Risk::new(RiskKind::Unprotects, what, DENY_GOES).at(&rule.source.path)
        }));
    }
    risks
}

fn edited_paths<'a>(resource: &'a RiskContext) -> Vec<&'a Path> {
    let is_label = |path: &Path| path.keys().any(|key| Alarm::Labels.is_in(&Phrase::of(key)));
    resource.changes.iter().map(|change| &change.path).filter(|path| !is_label(path)).collect()
}

fn openings(old: &Ruleset, new: &Ruleset, edited: &[&Path]) -> Vec<Risk> {
    if new.to_world.is_empty() {
        return Vec::new();
    }
    let (were_open, edits) = (old.open_ports_by_traffic(), PathIndex::from_iter(edited.to_vec()));
    let mut risks = Vec::new();
    for rule in &new.to_world {
        let earlier = were_open.iter().filter(|(earlier, _)| earlier.includes_traffic_of(rule));
        let opened = earlier.fold(new.open_ports(rule), |opened, (_, ports)| opened.without(ports));
        if !opened.is_empty() && !is_new_web_listener(rule, &opened, new, old) {
            let risk = Risk::new(RiskKind::Exposes, rule.describe(&opened), OPENS);
            risks.push(Risk { paths: causes(rule, edited, &edits), ..risk });
        }
    }
    risks
}

/// A new way in on 80 and 443 is what a web server is for. One that was closed to the world is not.
fn is_new_web_listener(rule: &Rule, opened: &Ports, new: &Ruleset, old: &Ruleset) -> bool {
    let web = Ports::from_iter([80..=80, 443..=443]);
    let was_closed = |earlier: &Rule| {
        earlier.includes_traffic_of(rule)
            && earlier.ports.overlaps(opened)
            && !new.to_some().iter().any(|later| later.is_same(earlier))
    };
    opened.without(&web).is_empty() && !old.to_some().iter().any(was_closed)
}

/// One that is swapped for another is taken as edited.
fn lifted_denies<'a>(old: &'a [Rule], new: &[Rule]) -> Vec<&'a Rule> {
    if new.len() >= old.len() {
        return Vec::new();
    }
    let still_denies = |rule: &Rule, later: &Rule| {
        later.is_same(rule)
            || later.source.reach == Reach::World && rule.ports.without(&later.ports).is_empty()
    };
    old.iter().filter(|rule| !new.iter().any(|later| still_denies(rule, later))).collect()
}

/// Its source first, unless only its ports or its action changed.
fn causes(rule: &Rule, edited: &[&Path], edits: &PathIndex) -> Vec<Path> {
    let in_rule = edits.overlapping(&rule.scope).into_iter().map(|position| edited[position]);
    let (at_source, others): (Vec<&Path>, Vec<&Path>) =
        in_rule.partition(|path| path.overlaps(&rule.source.path));
    let source = (!at_source.is_empty() || others.is_empty()).then_some(&rule.source.path);
    let others = if others.is_empty() && at_source.is_empty() { edited } else { &others };
    source.into_iter().chain(others.iter().copied()).cloned().collect()
}
