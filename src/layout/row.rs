//! The one line that stands for some resources that are alike.

use super::change::{brief, sign};
use super::value::inline;
use super::{Line, Role, against, counted, risk, some_of};
use crate::diff::Change;
use crate::names;
use crate::noise::{Hint, Judged, Verdict};
use crate::plan::{Action, Entry, Reason, Replacement};
use crate::review::against::Gone;
use crate::review::{Observed, Rename, Resource, Review};
use crate::value::Value;

/// Characters of a value, and changes, in a summary. The detail has the rest.
pub(super) const MAX_VALUE: usize = 32;
pub(super) const MAX_CHANGES: usize = 3;

pub struct Row {
    pub sign: Line,
    pub label: String,
    /// `x60`, or nothing.
    pub count: String,
    pub summary: Line,
}

impl Row {
    /// `members` are of one group.
    pub fn of(review: &Review, members: &[usize]) -> Self {
        let first = &review.resources[members[0]];
        Self {
            sign: action_sign(&first.entry.action),
            label: label(review, members),
            count: if members.len() > 1 { format!("x{}", members.len()) } else { String::new() },
            summary: summary(review, first, members),
        }
    }

    pub fn observed(review: &Review, observed: &Observed) -> Self {
        let Observed { unit, entry, changes, compared } = observed;
        let tag = compared.as_deref().and_then(against::tag);
        let tag = tag.map(|tag| Line::of(Role::Heading, tag).and("  ")).unwrap_or_default();
        let summary = match changes.as_slice() {
            _ if entry.after.is_null() => "deleted outside".into(),
            [only] if only.path.len() == 1 && only.path.attribute() == entry.address.as_str() => {
                brief(&only.edit, MAX_VALUE)
            }
            _ => some_of(changes.iter().map(in_brief), MAX_CHANGES),
        };
        Self {
            sign: action_sign(&entry.action),
            label: name(review, *unit, entry),
            count: String::new(),
            summary: tag.and(summary),
        }
    }

    pub fn gone(gone: &Gone) -> Self {
        let (label, summary) = (against::gone_name(gone), against::gone_summary(gone));
        Self { sign: Line::default(), label, count: String::new(), summary }
    }

    /// As an item of a list that has no columns.
    pub fn listed(self) -> Line {
        self.title().and("  ").then(self.summary).indented(2)
    }

    /// Without its summary.
    pub fn title(&self) -> Line {
        let count = if self.count.is_empty() { String::new() } else { format!("  {}", self.count) };
        self.sign.clone().and(" ").hanging().with(Role::Heading, &self.label).and(count)
    }
}

pub fn action_sign(action: &Action) -> Line {
    let (role, sign) = match action {
        Action::Delete => (Role::Danger, "-"),
        Action::Replace(Replacement::DestroyFirst) => (Role::Danger, "-/+"),
        Action::Replace(Replacement::CreateFirst) => (Role::Danger, "+/-"),
        Action::Replace(Replacement::ForgetOld) => (Role::Danger, "+/."),
        Action::Other(_) => (Role::Danger, "?"),
        Action::Forget => (Role::Update, "."),
        Action::Update => (Role::Update, "~"),
        Action::Invoke => (Role::Update, "*"),
        Action::Create => (Role::Add, "+"),
        Action::Import => (Role::Add, "<-"),
        Action::Move => (Role::Plain, "->"),
        Action::Read => (Role::Plain, "<="),
    };
    Line::of(role, sign)
}

/// An object's full name: its unit, its address and which deposed one it is.
pub fn name(review: &Review, unit: usize, entry: &Entry) -> String {
    full_name(review.unit_name(unit), entry.address.as_str(), entry.deposed.as_deref())
}

pub(super) fn full_name(unit: Option<&str>, address: &str, deposed: Option<&str>) -> String {
    let unit = unit.map(|name| format!("{name}: ")).unwrap_or_default();
    let deposed = deposed.map(|key| format!(" (deposed {key})")).unwrap_or_default();
    format!("{unit}{address}{deposed}")
}

pub fn name_of(review: &Review, resource: usize) -> String {
    let resource = &review.resources[resource];
    name(review, resource.unit, &resource.entry)
}

/// The address that they share, with `*` for each part in which they differ.
fn label(review: &Review, members: &[usize]) -> String {
    let first = &review.resources[members[0]];
    if members.len() == 1 {
        return name_of(review, members[0]);
    }
    let all = || members.iter().map(|&member| &review.resources[member]);
    let address = &first.entry.address;
    let unit = match review.unit_name(first.unit) {
        Some(name) if all().all(|it| it.unit == first.unit) => format!("{name}: "),
        Some(_) => format!(
            "{}: ",
            counted(
                members
                    .chunk_by(|a, b| review.resources[*a].unit == review.resources[*b].unit)
                    .count(),
                "unit"
            )
        ),
        None => String::new(),
    };
    let module: String = if all()
        .all(|it| it.entry.address.module_names().eq(address.module_names()))
    {
        let call = |(depth, call): (usize, &crate::plan::Call)| {
            let is_shared = all().all(|it| it.entry.address.module[depth] == *call);
            if is_shared { format!("module.{call}.") } else { format!("module.{}[*].", call.name) }
        };
        address.module.iter().enumerate().map(call).collect()
    } else {
        "*.".into()
    };
    let name = match &address.key {
        _ if !all().all(|it| it.entry.address.name == address.name) => "*".into(),
        key if !all().all(|it| it.entry.address.key == *key) => format!("{}[*]", address.name),
        Some(key) => format!("{}[{key}]", address.name),
        None => address.name.to_string(),
    };
    format!("{unit}{module}{}{}.{name}", address.mode.prefix(), address.resource_type)
}

fn summary(review: &Review, first: &Resource, members: &[usize]) -> Line {
    let (entry, group) = (&first.entry, &review.groups[first.group]);
    let mut parts: Vec<Line> = Vec::new();
    let mut say = |role, text: String| parts.push(Line::of(role, text));
    let compared = first.compared.as_deref();
    let tag = compared.map_or(first.is_new.then_some("NEW"), against::tag);
    if let Some(tag) = tag {
        say(Role::Heading, tag.into());
    }
    let then_and_now = compared.and_then(against::in_row);
    if let Some(among) = group.outlier_among.filter(|_| first.risks().is_empty()) {
        let verb = if group.members.len() == 1 { "differs" } else { "differ" };
        say(Role::Heading, format!("{} of {among} {verb}:", group.members.len()));
    }
    // The rest of an update or a create has been read, but a destroy always gives its cause.
    let is_rest_read = then_and_now.is_some()
        && !entry.action.is_destructive()
        && compared.is_some_and(|compared| compared.earlier_action.is_none());
    if let Some(text) = then_and_now {
        say(Role::Plain, text);
    }
    match &entry.action {
        Action::Update if first.verdict() != Verdict::Real => parts.push(noise(first)),
        _ if is_rest_read => {}
        Action::Update => say(Role::Plain, edits(first)),
        Action::Replace(_) if !first.triggers.is_empty() => {
            let mut names: Vec<_> = first.triggers.iter().map(|it| it.path.attribute()).collect();
            names.dedup();
            let forced = match (first.triggers.as_slice(), members) {
                ([only], [_]) if !only.edit.turns_unknown() => {
                    in_brief(&Change { path: only.path.clone(), edit: only.edit.clone() })
                }
                _ => names.join(", "),
            };
            let needless = if first.is_needless() { "NEEDLESS " } else { "" };
            parts.push(Line::of(Role::Danger, format!("! {needless}")).and(forced));
        }
        Action::Create if !first.risks().is_empty() && first.rename.is_none() => {}
        Action::Create | Action::Invoke if members.len() == 1 && first.rename.is_none() => {
            say(Role::Plain, naming(&entry.after))
        }
        Action::Other(name) => say(Role::Danger, format!("unknown action {name}")),
        _ => say(Role::Plain, circumstance(review, first, members)),
    }
    // A long summary is cut at its end, and a risk must not go with it.
    let is_short_trigger =
        entry.action.is_replace() && parts.iter().map(Line::width).sum::<usize>() <= MAX_VALUE + 8;
    let place = if is_short_trigger { parts.len() } else { usize::from(tag.is_some()) };
    parts.splice(place..place, risk::in_row(first));
    let notes = [
        (first.shift.is_some(), Role::Plain, "(count shifted)".to_owned()),
        (group.consequences > 0, Role::Heading, format!("forces {} more", group.consequences)),
        (
            entry.import.is_some() && entry.action != Action::Import,
            Role::Plain,
            "(imported)".into(),
        ),
        (entry.moved_from.is_some() && entry.action != Action::Move, Role::Plain, "(moved)".into()),
    ];
    parts.extend(
        notes
            .into_iter()
            .filter(|(applies, ..)| *applies)
            .map(|(_, role, text)| Line::of(role, text)),
    );
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .reduce(|line, part| line.and("  ").then(part))
        .unwrap_or_default()
}

pub(super) fn in_brief(Change { path, edit }: &Change) -> String {
    let sign = if edit.before().is_some() && edit.after().is_some() {
        String::new()
    } else {
        format!("{} ", sign(edit))
    };
    let is_text = edit.values().any(|value| {
        value
            .opened()
            .as_str()
            .is_some_and(|text| text.len() > 4 * MAX_VALUE || text.contains('\n'))
    });
    format!("{sign}{path:#} {}", if is_text { "(text)".into() } else { brief(edit, MAX_VALUE) })
}

fn edits(resource: &Resource) -> String {
    if !resource.entry.unread.is_empty() {
        return format!("{} not understood", counted(resource.entry.unread.len(), "line"));
    }
    let is_unsaid = |judged: &&Judged| !resource.assessment.involves(&judged.change.path);
    let leading: Vec<&Judged> = resource.leading_changes().filter(is_unsaid).collect();
    let is_risky = !resource.risks().is_empty();
    let hint =
        common_hint(resource).filter(|_| !is_risky).map(|hint| format!("  ({})", hint.text()));
    match some_of(
        leading.iter().take(MAX_CHANGES).map(|judged| in_brief(&judged.change)),
        MAX_CHANGES,
    ) {
        none if none.is_empty() && !is_risky => {
            "no change shows: perhaps a write-only argument".into()
        }
        some if leading.len() > MAX_CHANGES => {
            format!("{some} and {} more{}", leading.len() - MAX_CHANGES, hint.unwrap_or_default())
        }
        all => all + &hint.unwrap_or_default(),
    }
}

/// A hint can reassure, so a row has one only if it is true of every real change in it.
fn common_hint(resource: &Resource) -> Option<Hint> {
    let mut hints = resource.changes.iter().filter(|it| it.is_real()).map(|judged| judged.hint);
    let first = hints.next()?;
    first.filter(|_| hints.all(|hint| hint == first))
}

fn noise(resource: &Resource) -> Line {
    let Some((judged, finding)) =
        resource.leading_changes().find_map(|it| Some((it, it.finding.as_ref()?)))
    else {
        return Line::default();
    };
    let more = match resource.leading_changes().count() - 1 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let why = match &finding.rule {
        Some(rule) if judged.overruled_by.is_some() => format!(" by {}", rule.place),
        _ => format!(": {}", finding.evidence),
    };
    let change = &judged.change;
    sign(&change.edit)
        .and(format!(" {:#}{more}  ", change.path))
        .with(verdict_role(resource.verdict()), finding.kind.name())
        .and(why)
}

pub fn verdict_role(verdict: Verdict) -> Role {
    match verdict {
        Verdict::Real => Role::Heading,
        Verdict::LikelyNoise => Role::LikelyNoise,
        Verdict::Noise => Role::Noise,
    }
}

/// What best says which new object this is.
fn naming(object: &Value) -> String {
    let attributes = || object.as_map().into_iter().flat_map(|map| map.iter());
    let shown = || {
        attributes()
            .filter(|(_, value)| !value.is_zero() && !value.is_unknown() && !value.is_secret())
    };
    let best = shown().min_by_key(|(key, value)| {
        (*key != "name", !names::Role::Name.is_in(key), value.as_str().is_none())
    });
    best.map(|(key, value)| format!("{key} {}", inline(value, 2 * MAX_VALUE))).unwrap_or_default()
}

fn circumstance(review: &Review, first: &Resource, members: &[usize]) -> String {
    let other = |resource: usize| match members {
        [_] => review.resources[resource].entry.address.to_string(),
        _ => "other addresses".into(),
    };
    match (&first.rename, &first.entry) {
        (Some(Rename::To { create, .. }), _) => format!("looks renamed to {}", other(*create)),
        (Some(Rename::From { delete }), _) => format!("looks renamed from {}", other(*delete)),
        (_, Entry { action: Action::Move, moved_from: Some(from), .. }) if members.len() == 1 => {
            format!("moved from {from}")
        }
        (_, Entry { action: Action::Move, .. }) => "moved".into(),
        (_, Entry { action: Action::Import, .. }) => "imported, with no change".into(),
        (_, Entry { action: Action::Forget, .. }) => {
            "forgotten: it leaves the state, and stays".into()
        }
        (_, Entry { action: Action::Read, .. }) => "read during apply".into(),
        (_, Entry { reason: Some(Reason::Tainted), .. }) => "tainted".into(),
        (_, Entry { deposed: Some(_), .. }) => "left over from a replacement".into(),
        _ => review.reason(first).unwrap_or_default(),
    }
}
