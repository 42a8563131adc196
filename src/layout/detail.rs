//! All that there is to say of one resource, which may stand for others like it.

use foldhash::HashSet;

use super::change::{self, Shown};
use super::row::name_of;
use super::value::{self, MAX_CHARACTERS};
use super::{Line, Role, counted, explanation, fix, some_of};
use crate::diff::{Change, Edit};
use crate::noise::rules::Paste;
use crate::noise::{Hint, Judged, Kind, Verdict};
use crate::plan::{Action, Entry};
use crate::review::fix::{Body, Fix};
use crate::review::{Observed, Resource, Review};
use crate::value::secret::Reveal;
use crate::value::{Path, Side, Value};

/// A row that destroys lists its members below it, up to this many. Past that its detail does.
pub const MAX_LISTED_MEMBERS: usize = 8;
/// Paths up to this wide share a column.
const MAX_PATH_COLUMN: usize = 44;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// Noise inside a real resource is folded to one line.
    #[default]
    Changes,
    /// Nothing is folded, and unchanged values are shown.
    Context,
    /// The whole object, before and after.
    Raw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub depth: Depth,
    /// The fix that the user has asked for, if any.
    pub fix: Option<usize>,
    /// The one change whose secrets are shown.
    pub reveal: Option<(usize, Reveal)>,
    /// A report cannot walk the members of a row, so it lists each one's own values.
    pub is_report: bool,
}

/// `shown` is one of `members`, which are of one group.
pub fn lines(review: &Review, members: &[usize], shown: usize, options: Options) -> Vec<Line> {
    let resource = &review.resources[shown];
    if options.depth == Depth::Raw {
        return raw(&resource.entry);
    }
    let has_cause = resource.changes.iter().any(|judged| judged.kind() != Some(Kind::Computed));
    let dropped_blocks = resource.changes.iter().filter(|judged| is_dropped_block(judged)).count();
    let folds_blocks =
        resource.entry.action.is_replace() && dropped_blocks > 3 && !options.is_report;
    let detail = Detail { review, resource, members, options, has_cause, folds_blocks };
    let mut lines = explanation::action(review, resource);
    lines.extend(detail.triggers());
    lines.extend(explanation::relations(review, resource));
    lines.extend(detail.members());
    lines.extend(detail.changes());
    let explained = resource
        .changes
        .iter()
        .enumerate()
        .filter(|(index, judged)| !detail.is_folded(*index, judged));
    let evidence = explanation::evidence(explained.map(|(_, judged)| judged), members.len());
    let mut fixes = detail.fixes(review.fixes(shown));
    fixes.extend(detail.owner_of(review.fixes(shown)).filter(|_| !fixes.is_empty()));
    for part in [evidence, fixes] {
        lines.extend((!part.is_empty() && !options.is_report).then(Line::default));
        lines.extend(part);
    }
    lines
}

pub fn observed(observed: &Observed, options: Options) -> Vec<Line> {
    if options.depth == Depth::Raw {
        return raw(&observed.entry);
    }
    let column = column(observed.changes.iter().map(|change| &change.path));
    let lines = observed.changes.iter().enumerate().flat_map(|(index, Change { path, edit })| {
        edit_lines(Line::plain("  "), path, edit, column, Some(index), options, Line::default())
    });
    lines.collect()
}

struct Detail<'a> {
    review: &'a Review,
    resource: &'a Resource,
    members: &'a [usize],
    options: Options,
    /// Whether some change is more than an unknown that follows.
    has_cause: bool,
    /// A stub drops so many blocks that they would push its fix off the screen.
    folds_blocks: bool,
}

fn is_dropped_block(judged: &Judged) -> bool {
    let Change { path, edit } = &judged.change;
    judged.hint == Some(Hint::NotConfigured)
        && path.len() == 2
        && matches!(edit, Edit::Removed(Value::Map(_)))
}

impl Detail<'_> {
    fn others(&self) -> impl Iterator<Item = (usize, &Resource)> {
        let all = self.members.iter().map(|&member| (member, &self.review.resources[member]));
        all.filter(|(_, other)| !std::ptr::eq(*other, self.resource))
    }

    /// A real update is most often meant, so nothing long is pressed on its reviewer unasked.
    fn fixes(&self, fixes: &[Fix]) -> Vec<Line> {
        let Some(first) = fixes.first() else { return Vec::new() };
        let is_meant = self.resource.entry.action == Action::Update
            && self.resource.verdict() == Verdict::Real;
        let only_mutes = is_meant && matches!(first.body, Body::Paste(Paste::Settings, _));
        let is_long = first.text().is_some_and(|text| text.lines().count() > fix::SHORT);
        match self.options {
            Options { fix: chosen @ Some(_), .. } => fix::lines(fixes, chosen),
            Options { is_report: true, .. } if only_mutes => Vec::new(),
            Options { is_report, .. } if only_mutes || is_meant && is_long && is_report => {
                fix::lines(fixes, None)
            }
            _ => fix::lines(fixes, Some(0)),
        }
    }

    /// A row can span several blocks, and a fix holds the values of one.
    fn owner_of(&self, fixes: &[Fix]) -> Option<Line> {
        let texts = |fixes: &[Fix]| fixes.first().and_then(Fix::text).map(String::from);
        let (last, _) = self.others().last()?;
        let whose = || {
            format!(
                "  These are for {}. Others in this row have their own.",
                self.resource.entry.address
            )
        };
        (texts(self.review.fixes(last)) != texts(fixes)).then(|| Line::plain(whose()))
    }

    fn triggers(&self) -> Vec<Line> {
        let triggers = &self.resource.triggers;
        let column = column(triggers.iter().map(|trigger| &trigger.path));
        let mut lines = Vec::new();
        for (position, trigger) in triggers.iter().enumerate() {
            let (varies, values) =
                self.variation(&trigger.edit, |other| Some(&other.triggers.get(position)?.edit));
            let noise = trigger.change.and_then(|change| self.resource.changes[change].kind());
            let notes = varies.with(Role::Danger, "   forces replacement").and(
                noise.map(|kind| format!(", though noise ({})", kind.name())).unwrap_or_default(),
            );
            lines.extend(edit_lines(
                Line::of(Role::Danger, "! "),
                &trigger.path,
                &trigger.edit,
                column,
                trigger.change,
                self.options,
                notes,
            ));
            lines.extend(values);
        }
        lines
    }

    /// A note where other members have another value, and for a report each one's value.
    fn variation<'r>(
        &'r self,
        edit: &Edit,
        theirs: impl Fn(&'r Resource) -> Option<&'r Edit>,
    ) -> (Line, Vec<Line>) {
        let mut differing = self
            .others()
            .filter_map(|(member, other)| Some((member, theirs(other).filter(|it| *it != edit)?)))
            .peekable();
        let note = Line::plain(if differing.peek().is_some() { "   varies" } else { "" });
        if !self.options.is_report || self.resource.verdict() != Verdict::Real {
            return (note, Vec::new());
        }
        let value = |(member, edit)| {
            Line::plain(format!("{}: ", name_of(self.review, member)))
                .and(change::brief(edit, MAX_CHARACTERS))
                .indented(6)
        };
        (note, differing.map(value).collect())
    }

    /// A row that destroys names every member, and a report does so for every real row.
    fn members(&self) -> Vec<Line> {
        const MAX_NOISE_NAMED: usize = 5;
        let is_real = self.resource.verdict() == Verdict::Real;
        let is_in_tree = self.members.len() <= MAX_LISTED_MEMBERS
            || !self.resource.entry.action.is_destructive();
        if self.members.len() == 1 || !self.options.is_report && is_in_tree {
            return Vec::new();
        }
        let name = |&member: &usize| match &self.review.resources[member].entry.moved_from {
            Some(from) => format!("{} (from {from})", name_of(self.review, member)),
            None => name_of(self.review, member),
        };
        let names = some_of(
            self.members.iter().map(name),
            if is_real { usize::MAX } else { MAX_NOISE_NAMED },
        );
        vec![Line::labelled(Role::Heading, &format!("ALL {}", self.members.len()), names)]
    }

    /// Whether a change is already shown whole as a trigger.
    fn is_trigger(&self, index: usize) -> bool {
        let path = &self.resource.changes[index].change.path;
        self.resource
            .triggers
            .iter()
            .any(|trigger| trigger.change == Some(index) && trigger.path == *path)
    }

    /// Noise beside something real, and unknowns that only follow, are counted on one line.
    fn is_folded(&self, index: usize, judged: &Judged) -> bool {
        let resource = self.resource;
        let is_aside = match judged.kind() {
            Some(_) if resource.verdict() == Verdict::Real => !self.is_trigger(index),
            Some(Kind::Computed) => self.has_cause && judged.verdict() == Verdict::Noise,
            Some(_) => false,
            None if self.folds_blocks && is_dropped_block(judged) => true,
            None => {
                !resource.is_edited() && judged.change.edit.after().is_some_and(Value::is_unknown)
            }
        };
        is_aside && self.options.depth == Depth::Changes
    }

    fn changes(&self) -> Vec<Line> {
        let Resource { entry, changes, triggers, .. } = self.resource;
        let trigger_paths: HashSet<&Path> = triggers.iter().map(|trigger| &trigger.path).collect();
        let rest = changes
            .iter()
            .enumerate()
            .filter(|(_, judged)| !trigger_paths.contains(&judged.change.path));
        let (folded, mut shown): (Vec<_>, Vec<_>) =
            rest.partition(|(index, judged)| self.is_folded(*index, judged));
        shown.sort_by_key(|(_, judged)| (judged.verdict(), judged.change.edit.turns_unknown()));

        let mut lines = Vec::new();
        if entry.action.is_replace() && !shown.is_empty() {
            lines.push(Line::of(Role::Heading, "ALSO CHANGES"));
        }
        let column = column(shown.iter().map(|(_, judged)| &judged.change.path));
        let mut last_document = None;
        for (index, judged) in shown {
            let Change { path, edit } = &judged.change;
            let (varies, values) =
                self.variation(edit, |other| Some(&other.changes.get(index)?.change.edit));
            let document = document_around(entry, path)
                .filter(|it| last_document.replace(it.clone()).as_ref() != Some(it));
            let notes = Line::plain(
                document.map(|(_, format)| format!("   (in {format})")).unwrap_or_default(),
            )
            .then(varies)
            .then(self.opinion(judged));
            lines.extend(edit_lines(
                Line::plain("  "),
                path,
                edit,
                column,
                Some(index),
                self.options,
                notes,
            ));
            lines.extend(values.into_iter().filter(|_| judged.is_real()));
        }
        let unread = |line: &Value| {
            Line::of(Role::Danger, "  not understood: ")
                .hanging()
                .and(value::inline(line, MAX_CHARACTERS))
        };
        lines.extend(entry.unread.iter().map(unread));
        if self.resource.has_unpaired {
            lines.push(Line::plain(
                "  A list is too large to pair, so its changed elements read as removed and added.",
            ));
        }
        lines.extend(fold_lines(folded));
        if self.options.depth == Depth::Context && entry.action != Action::Forget {
            lines.extend(unchanged(self.resource));
        }
        lines
    }

    fn opinion(&self, judged: &Judged) -> Line {
        let role = super::row::verdict_role(judged.verdict());
        match (judged.kind(), judged.hint, judged.overruled_by) {
            (Some(Kind::Muted), _, Some(rule)) => {
                Line::of(role, format!("   muted by {}", rule.place))
            }
            (Some(kind), ..) => Line::of(role, format!("   {}", kind.name())),
            (None, _, Some(rule)) => Line::plain(format!("   (kept real by {})", rule.place)),
            (None, Some(hint), None) => Line::plain(format!("   ({})", hint.text())),
            (None, None, None) => Line::default(),
        }
    }
}

fn column<'a>(paths: impl Iterator<Item = &'a Path>) -> usize {
    paths
        .map(|path| format!("{path:#}").len())
        .filter(|width| *width <= MAX_PATH_COLUMN)
        .max()
        .unwrap_or(0)
}

fn edit_lines(
    margin: Line,
    path: &Path,
    edit: &Edit,
    column: usize,
    index: Option<usize>,
    options: Options,
    notes: Line,
) -> Vec<Line> {
    let leave = options.reveal.filter(|(change, _)| Some(*change) == index).map(|(_, leave)| leave);
    let Shown { value, below } = match leave {
        Some(leave) => change::full(&change::revealed(edit, leave)),
        None => change::full(edit),
    };
    let head = margin
        .then(change::sign(edit))
        .and(" ")
        .then(Line::plain(format!("{path:#}")).padded(column));
    let head = if value.is_empty() { head.hanging() } else { head.and("  ").hanging().then(value) };
    let mut lines: Vec<_> = [head.then(notes)]
        .into_iter()
        .chain(below.into_iter().map(|line| line.indented(6)))
        .collect();
    lines.iter_mut().for_each(|line| line.change = index);
    lines
}

/// The outermost string that a path goes into, and its format.
fn document_around(entry: &Entry, path: &Path) -> Option<(Path, crate::value::Format)> {
    (1..path.len()).find_map(|depth| match entry.before.at(&path[..depth], Side::Before)? {
        Value::Document(document) => Some((path.prefix(depth), document.format)),
        _ => None,
    })
}

fn fold_lines(folded: Vec<(usize, &Judged)>) -> Vec<Line> {
    const MAX_NAMED: usize = 6;
    let (unknown, rest): (Vec<&Judged>, Vec<&Judged>) = folded
        .into_iter()
        .map(|(_, judged)| judged)
        .partition(|judged| judged.change.edit.turns_unknown());
    let (blocks, noise): (Vec<&Judged>, Vec<&Judged>) =
        rest.into_iter().partition(|judged| judged.is_real());
    let by = noise.iter().find_map(|it| it.overruled_by).map(|rule| format!(" by {}", rule.place));
    let kinds = explanation::kinds(noise.iter().copied()) + &by.unwrap_or_default();
    let parts = [
        (format!("{} removed, not in the configuration", counted(blocks.len(), "block")), blocks),
        (format!("{} of noise ({kinds})", counted(noise.len(), "change")), noise),
        (format!("{} known after apply", unknown.len()), unknown),
    ];
    let line = |(what, changes): (String, Vec<&Judged>)| {
        let mut seen = HashSet::default();
        let names = changes
            .iter()
            .map(|judged| judged.change.path.name())
            .filter(|name| seen.insert(*name));
        Line::plain("  > ").hanging().and(format!("{what}: {}", some_of(names, MAX_NAMED)))
    };
    parts.into_iter().filter(|(_, changes)| !changes.is_empty()).map(line).collect()
}

fn unchanged(resource: &Resource) -> Vec<Line> {
    let is_in_place = |change: &&Change| {
        !matches!(change.edit, Edit::Reordered(_) | Edit::Respelled(..))
            && (change.edit.after().is_some()
                || change.path.last().is_some_and(|it| it.key().is_some()))
    };
    let changed: HashSet<String> = resource
        .changes
        .iter()
        .map(|it| &it.change)
        .filter(is_in_place)
        .map(|it| it.path.to_string())
        .collect();
    let mut lines = vec![Line::of(Role::Heading, "UNCHANGED")];
    resource.entry.after.for_each_leaf(&Path::default(), &mut |path, leaf| {
        let is_changed =
            (1..=path.len()).any(|depth| changed.contains(&path.prefix(depth).to_string()));
        let has_changed_element = leaf.as_list().is_some()
            && resource.changes.iter().any(|it| it.change.path.overlaps(&path));
        if !is_changed && !has_changed_element && !leaf.is_null() {
            let text = if leaf.is_wholly_secret() {
                "(sensitive, same)".into()
            } else {
                value::inline(leaf, MAX_CHARACTERS)
            };
            lines.push(Line::plain(format!("    {path} = ")).hanging().and(text));
        }
    });
    if lines.len() > 1 { lines } else { Vec::new() }
}

fn raw(entry: &Entry) -> Vec<Line> {
    let mut lines = Vec::new();
    for (label, object) in [("BEFORE ", &entry.before), ("AFTER ", &entry.after)] {
        value::raw(Line::of(Role::Heading, label), object, &mut lines);
    }
    lines
}
