//! The changed leaves of a resource, each with its notes.

use foldhash::{HashMap, HashSet};

use super::{Depth, Options, ResourceDetail, context, folding, variation};
use crate::diff::{Change, Edit, Respelling};
use crate::layout::change::{self, ChangeLines};
use crate::layout::row::{name_of, verdict_role};
use crate::layout::value::{self, MAX_CHARACTERS};
use crate::layout::{Line, Role, Sign, amounts, some_of};
use crate::noise::{Judged, Kind};
use crate::plan::{Action, Entry};
use crate::review::{Copies, Rebuilt, Resource};
use crate::value::{Format, Path, Side, Value};

/// Paths up to this wide share a column.
const MAX_PATH_COLUMN: usize = 44;

impl ResourceDetail<'_> {
    pub fn triggers(&self) -> Vec<Line> {
        let triggers = &self.resource.triggers;
        let column = column(triggers.iter().map(|trigger| &trigger.path));
        let mut lines = Vec::new();
        for (position, trigger) in triggers.iter().enumerate() {
            let (varies, values) =
                self.variation(&trigger.edit, |other| Some(&other.triggers.get(position)?.edit));
            let noise = trigger.change.and_then(|change| self.resource.changes[change].kind());
            let mut notes = varies.with(Role::Danger, "   forces replacement");
            if let Some(kind) = noise {
                notes = notes.and(format!(", though noise ({})", kind.name()));
            }
            let margin =
                Line::signed(Role::Danger, Sign::ForcesReplacement).with(Role::Danger, " ");
            lines.extend(edit_lines(
                margin,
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
            .filter(|(_, other)| other.group == self.resource.group)
            .filter_map(|(member, other)| {
                Some((member, theirs(other).filter(|their_edit| *their_edit != edit)?))
            })
            .peekable();
        let note = Line::plain(if differing.peek().is_some() { "   varies" } else { "" });
        if !self.options.is_report || !self.folding.is_real {
            return (note, Vec::new());
        }
        let value = |(member, edit)| {
            Line::plain(format!("{}: ", name_of(self.review, member)))
                .and(change::brief(edit, MAX_CHARACTERS))
                .indented(6)
        };
        (note, differing.map(value).collect())
    }

    /// Every change that is not shown as a trigger.
    pub fn changes(&self) -> Vec<Line> {
        let Resource { entry, changes, .. } = self.resource;
        let copies = match self.options.depth {
            Depth::Changes => self.review.copies(self.resource),
            Depth::Context | Depth::Raw => Copies::default(),
        };
        let (folded, mut shown): (Vec<_>, Vec<_>) = self
            .own_changes(&copies)
            .partition(|(index, judged)| self.folding.is_folded(*index, judged));
        shown.sort_by_key(|(_, judged)| (judged.verdict(), judged.change.edit.turns_unknown()));

        let mut lines = Vec::new();
        if entry.action.is_replace() && !shown.is_empty() {
            lines.push(Line::of(Role::Heading, "ALSO CHANGES"));
        }
        lines.extend(self.listed(&shown, &also_in(changes, &copies)));
        lines.extend(self.limits());
        lines.extend(folding::lines(folded.into_iter().map(|(_, judged)| judged).collect()));
        if self.options.depth == Depth::Context && entry.action != Action::Forget {
            lines.extend(context::unchanged(self.resource));
        }
        lines
    }

    /// The changes that are neither triggers nor copies that another line names.
    fn own_changes(&self, copies: &Copies) -> impl Iterator<Item = (usize, &Judged)> {
        let Resource { changes, triggers, .. } = self.resource;
        let trigger_paths: HashSet<&Path> = triggers.iter().map(|trigger| &trigger.path).collect();
        changes.iter().enumerate().filter(move |&(index, _)| {
            let is_trigger = |index: usize| trigger_paths.contains(&changes[index].change.path);
            // The copy of a trigger has no other line to be named on.
            !is_trigger(index) && copies.original_of(index).is_none_or(is_trigger)
        })
    }

    /// `also` has a note for each change that has copies.
    fn listed(&self, shown: &[(usize, &Judged)], also: &HashMap<usize, Line>) -> Vec<Line> {
        let entry = &self.resource.entry;
        let listing = Listing::of(shown, self.options);
        let mut lines = Vec::new();
        let (mut last_document, mut last_text) = (None, None);
        for &(index, judged) in shown {
            let Change { path, edit } = &judged.change;
            if let Some(rebuilt) = self.resource.rebuilt_at(index) {
                lines.extend(of_rebuilt(rebuilt, path, self.options));
                continue;
            }
            let (varies, values) = match self.review.outline().variation_of(self.index) {
                Some(all) => (variation::note(all, &entry.action, path.attribute()), Vec::new()),
                None => self.variation(edit, |other| Some(&other.changes.get(index)?.change.edit)),
            };
            let mut notes = Line::default();
            if let Some(document) = document_around(entry, path)
                && last_document.as_ref() != Some(&document)
            {
                let (_, format) = document;
                notes = Line::plain(format!("   (in {format})"));
                last_document = Some(document);
            }
            let notes = notes.then(also.get(&index).cloned().unwrap_or_default()).then(varies);
            lines.extend(listing.change(index, judged, notes));
            if judged.is_real() {
                lines.extend(values);
            }
            if let Some(text) = self.string_to_diff(judged)
                && last_text.as_ref() != Some(&text)
            {
                lines.extend(as_text(entry, &text, self.options));
                last_text = Some(text);
            }
        }
        lines
    }

    /// The path of the string around a change, where its line-by-line diff is to be shown as well.
    fn string_to_diff(&self, judged: &Judged) -> Option<Path> {
        let Change { path, edit } = &judged.change;
        let depth = judged.text_depth?;
        let is_already_shown = matches!(edit, Edit::Respelled(Respelling::Comments, ..))
            && (self.options.depth == Depth::Context || change::changed_comments(edit).is_none());
        (judged.is_real() && !is_already_shown).then(|| path.prefix(depth))
    }

    /// What could not be read, or not paired.
    fn limits(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for unread in &self.resource.entry.unread {
            let label = Line::of(Role::Danger, "  not understood: ").hanging();
            lines.push(label.and(value::inline(unread, MAX_CHARACTERS)));
        }
        if self.resource.has_unpaired {
            lines.push(Line::plain(
                "  A list is too large to pair, so its changed elements read as removed and added.",
            ));
        }
        lines
    }
}

/// Some changes of one object, whose values start in one column.
pub struct Listing {
    column: usize,
    options: Options,
}

impl Listing {
    pub fn of(changes: &[(usize, &Judged)], options: Options) -> Self {
        Self { column: column(changes.iter().map(|(_, judged)| &judged.change.path)), options }
    }

    pub fn change(&self, index: usize, judged: &Judged, notes: Line) -> Vec<Line> {
        let (Change { path, edit }, notes) = (&judged.change, notes.then(verdict_note(judged)));
        edit_lines(Line::plain("  "), path, edit, self.column, Some(index), self.options, notes)
    }
}

fn verdict_note(judged: &Judged) -> Line {
    let role = verdict_role(judged.verdict());
    match (judged.kind(), judged.hint, &judged.overruled_by) {
        (Some(kind @ (Kind::Muted | Kind::Accepted)), _, Some(rule)) => {
            Line::of(role, format!("   {} by {}", kind.name(), rule.place))
        }
        (Some(kind), ..) => Line::of(role, format!("   {}", kind.name())),
        (None, _, Some(rule)) => Line::plain(format!("   (kept real by {})", rule.place)),
        (None, Some(hint), None) => Line::plain(format!("   ({})", hint.text())),
        (None, None, None) => Line::default(),
    }
}

/// For each change that has copies, a note of where they are.
pub fn also_in(changes: &[Judged], copies: &Copies) -> HashMap<usize, Line> {
    let notes = copies.by_original().into_iter().map(|(original, repeats)| {
        let names = repeats.iter().map(|repeat| changes[repeat.change].change.path.attribute());
        (original, Line::plain(format!("   (also in {})", some_of(names, usize::MAX))))
    });
    notes.collect()
}

fn of_rebuilt(rebuilt: &Rebuilt, path: &Path, options: Options) -> Vec<Line> {
    let outcome = if rebuilt.changes.is_empty() { "it says the same" } else { "it changes so:" };
    let text = format!("  known after apply; as rebuilt from {}, {outcome}", rebuilt.source);
    let head = Line::signed(Role::Update, Sign::Updated).and(format!(" {path:#}")).indented(2);
    let head = head.hanging().and(text);
    let inside = super::unjudged(&rebuilt.changes, Options { reveal: None, ..options });
    let mut lines: Vec<Line> =
        [head].into_iter().chain(inside.into_iter().map(|line| line.indented(4))).collect();
    for line in &mut lines {
        line.change = Some(rebuilt.change);
    }
    lines
}

pub fn column<'a>(paths: impl Iterator<Item = &'a Path>) -> usize {
    paths
        .map(|path| format!("{path:#}").len())
        .filter(|width| *width <= MAX_PATH_COLUMN)
        .max()
        .unwrap_or(0)
}

pub fn edit_lines(
    margin: Line,
    path: &Path,
    edit: &Edit,
    column: usize,
    index: Option<usize>,
    options: Options,
    notes: Line,
) -> Vec<Line> {
    let permission = options
        .reveal
        .filter(|(change, _)| Some(*change) == index)
        .map(|(_, permission)| permission);
    let ChangeLines { value, below } = match permission {
        Some(permission) => {
            change::full(&change::revealed(edit, permission), options.reformatting())
        }
        None => change::full(edit, options.reformatting()),
    };
    let in_one_unit = amounts::in_one_unit(path, edit).map(|text| format!("   ({text})"));
    let notes = Line::plain(in_one_unit.unwrap_or_default()).then(notes);
    let head = margin
        .then(change::sign(edit))
        .and(" ")
        .then(Line::plain(format!("{path:#}")).padded(column));
    let head = if value.is_empty() { head.hanging() } else { head.and("  ").hanging().then(value) };
    let mut lines: Vec<_> = [head.then(notes)]
        .into_iter()
        .chain(below.into_iter().map(|line| line.indented(6)))
        .collect();
    for line in &mut lines {
        line.change = index;
    }
    lines
}

/// How a string differs line by line, unless it holds a secret or a text plan does not print it.
fn as_text(entry: &Entry, path: &Path, options: Options) -> Vec<Line> {
    let old = entry.before.at(path, Side::Before).and_then(Value::as_str);
    let new = entry.after.at(path, Side::After).and_then(Value::as_str);
    let Some((old, new)) = old.zip(new) else { return Vec::new() };
    let ChangeLines { value, below } = change::strings(old, new, options.reformatting());
    let lines = [value].into_iter().filter(|line| !line.is_empty()).chain(below);
    lines.map(|line| line.indented(6)).collect()
}

/// The outermost string that a path goes into, and its format.
fn document_around(entry: &Entry, path: &Path) -> Option<(Path, Format)> {
    (1..path.len()).find_map(|depth| match entry.before.at(&path[..depth], Side::Before)? {
        Value::Document(document) => Some((path.prefix(depth), document.format)),
        _ => None,
    })
}
