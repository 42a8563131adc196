//! One change as lines: `~ rule[name="ssh"].port   22 -> 2222`.

use super::text_diff::{self, Reformatting, signed};
use super::value::{self, MAX_CHARACTERS, inline};
use super::{Line, Role, Sign, common_ends, counted};
use crate::diff::{Edit, Reorder, Respelling};
use crate::secrets::mask;
use crate::value::secret::Reveal;
use crate::value::{Document, Path, Value, hcl};

/// A container that is longer than this on one line is written leaf by leaf.
const MAX_INLINE: usize = 90;
const MAX_MOVES: usize = 24;

/// The first line's value, and the lines below it.
pub struct ChangeLines {
    pub value: Line,
    pub below: Vec<Line>,
}

impl From<Line> for ChangeLines {
    fn from(value: Line) -> Self {
        Self { value, below: Vec::new() }
    }
}

pub fn sign(edit: &Edit) -> Line {
    match edit {
        Edit::Added(_) => Line::added(),
        Edit::Removed(_) => Line::removed(),
        Edit::Replaced(old, new) if new.is_null() && !old.is_null() => Line::removed(),
        Edit::Replaced(old, new) if old.is_null() && !new.is_null() => Line::added(),
        _ => Line::signed(Role::Update, Sign::Updated),
    }
}

/// On one line, with each value in about `limit` characters.
pub fn brief(edit: &Edit, limit: usize) -> String {
    match edit {
        Edit::Added(value) | Edit::Removed(value) => inline(value, limit),
        Edit::Replaced(old, new)
            if [old, new].iter().all(|side| side.is_wholly_secret() && !side.is_null())
                && !new.is_unknown() =>
        {
            between_secrets(old, new).into()
        }
        Edit::Replaced(old, new) if old == new => {
            format!("{} (no change shows)", inline(old, limit))
        }
        Edit::Replaced(old, new) => match value::texts(old.opened(), new.opened()) {
            Some((a, b)) if a == b && old.is_secret() => {
                format!("{} (a sensitive part changes)", inline(new, limit))
            }
            Some((a, b)) => from_difference(a, &b, limit).join(" -> "),
            None => match retyping(old, new) {
                Some(note) => {
                    format!("{} -> {}  {note}", inline(old, limit), inline(new, limit))
                }
                None => format!("{} -> {}", inline(old, limit), inline(new, limit)),
            },
        },
        Edit::Reordered(reorder) => moves_in_brief(reorder),
        Edit::Respelled(Respelling::Comments, ..) => "comments differ".into(),
        Edit::Respelled(Respelling::Layout, Value::Document(old), _) => {
            format!("parses to the same {}", old.format)
        }
        Edit::Respelled(Respelling::Layout, ..) => "parses to the same".into(),
        Edit::Respelled(Respelling::KeyOrder, old, new) => {
            format!("order {} -> {}", inline(old, limit), inline(new, limit))
        }
        Edit::Respelled(Respelling::KeyQuotes, old, new) => {
            format!("key {} -> {}", inline(old, limit), inline(new, limit))
        }
        Edit::Remarked(_, new) => format!(
            "(sensitive, same) {} marked",
            if new.is_marked() { "now" } else { "no longer" }
        ),
    }
}

/// All that may be said of a change whose two sides are both secret.
fn between_secrets(old: &Value, new: &Value) -> &'static str {
    if old == new {
        "(sensitive, same)"
    } else if mask::reads_as_mask(old) {
        "(a mask) -> (sensitive)"
    } else if old.is_empty() {
        "(empty) -> (sensitive)"
    } else {
        "(sensitive, changed)"
    }
}

/// A note where a value turns into an encoded string, out of one, or into another format. Both
/// sides are shown parsed, so nothing else may tell them apart.
fn retyping(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Document(old), Value::Document(new)) if !old.is_comparable(new) => {
            Some(format!("(from {} to {})", old.format, new.format))
        }
        (Value::Document(old), _) if new.is_container() => {
            Some(format!("(no longer a string of {})", old.format))
        }
        (_, Value::Document(new)) if old.is_container() => {
            Some(format!("(now a string of {})", new.format))
        }
        _ => None,
    }
}

/// Two strings, without a common start that would leave no room for their difference.
fn from_difference(old: &str, new: &str, limit: usize) -> [String; 2] {
    let common = common_ends::prefix_length(old.as_bytes(), new.as_bytes());
    let is_cut = common >= limit && old.len().max(new.len()) > limit + value::SLACK;
    let start = if is_cut { old.floor_char_boundary(common - limit / 2) } else { 0 };
    let lead = if is_cut { "..." } else { "" };
    [old, new].map(|text| hcl::quote(&format!("{lead}{}", value::cut(&text[start..], limit))))
}

/// The whole of an edit, for a detail.
pub fn full(edit: &Edit, reformatting: Reformatting) -> ChangeLines {
    let texts = edit.before().zip(edit.after()).and_then(|(old, new)| value::texts(old, new));
    match (edit, texts) {
        (Edit::Added(value) | Edit::Removed(value), _) => whole(value, &sign(edit)),
        (Edit::Reordered(reorder), _) => {
            ChangeLines { value: Line::plain(moves_in_brief(reorder)), below: moves(reorder) }
        }
        (Edit::Replaced(..), Some((old, new))) if old != new => strings(old, &new, reformatting),
        (Edit::Respelled(Respelling::Comments, ..), Some((old, new))) => {
            match changed_comments(edit) {
                Some([old, new]) if reformatting == Reformatting::Folded => ChangeLines {
                    value: Line::plain("comments differ"),
                    below: text_diff::items(&old, &new),
                },
                _ => strings(old, &new, reformatting),
            }
        }
        (Edit::Replaced(old, new), _)
            if !new.is_unknown() && [old, new].into_iter().any(is_long) =>
        {
            let sides = [(old, Line::removed()), (new, Line::added())];
            let sides = sides.into_iter().filter(|(value, _)| !value.is_null());
            ChangeLines {
                value: Line::plain(retyping(old, new).unwrap_or_default()),
                below: sides.flat_map(|(value, sign)| leaves(value, &sign)).collect(),
            }
        }
        (Edit::Replaced(_, new), _) if new.is_unknown() => {
            Line::plain(brief(edit, MAX_INLINE)).into()
        }
        _ => Line::plain(brief(edit, MAX_CHARACTERS)).into(),
    }
}

/// The comments of both versions of a document, unless they have only moved.
pub fn changed_comments(edit: &Edit) -> Option<[Vec<&str>; 2]> {
    fn comments(document: &Document) -> Option<Vec<&str>> {
        Some(document.format.comments(document.text()?))
    }
    let Edit::Respelled(Respelling::Comments, Value::Document(old), Value::Document(new)) = edit
    else {
        return None;
    };
    Some([comments(old)?, comments(new)?]).filter(|[old, new]| old != new)
}

/// The same edit with its secrets in clear.
pub fn revealed(edit: &Edit, permission: Reveal) -> Edit {
    fn open(value: &Value, permission: Reveal) -> Value {
        match value.opened() {
            Value::Secret(secret) => open(secret.reveal(permission), permission),
            tree => tree
                .edit_children(|_, _, child| Some(open(child, permission)))
                .unwrap_or_else(|| tree.clone()),
        }
    }
    match (edit.before(), edit.after()) {
        (Some(old), Some(new)) => Edit::Replaced(open(old, permission), open(new, permission)),
        (Some(old), None) => Edit::Removed(open(old, permission)),
        (None, new) => Edit::Added(open(new.unwrap_or(&Value::Null), permission)),
    }
}

fn is_long(value: &Value) -> bool {
    match value::text(value.opened()) {
        Some(text) => text.trim_end().contains('\n'),
        None => value.opened().is_container() && inline(value, MAX_INLINE).len() >= MAX_INLINE,
    }
}

fn whole(value: &Value, sign: &Line) -> ChangeLines {
    if is_long(value) {
        ChangeLines { value: Line::default(), below: leaves(value, sign) }
    } else {
        Line::plain(inline(value, MAX_CHARACTERS)).into()
    }
}

/// A long value as one line for each leaf. Nulls are only counted.
fn leaves(value: &Value, sign: &Line) -> Vec<Line> {
    let (mut lines, mut empty) = (Vec::new(), 0);
    let start = || sign.clone().and(" ").hanging();
    value.for_each_leaf(&mut |steps, leaf| {
        let path = Path::from(steps);
        let label = if path.is_empty() { start() } else { start().and(format!("{path} = ")) };
        match value::text(leaf).filter(|_| is_long(leaf)) {
            _ if leaf.is_null() && !path.is_empty() => empty += 1,
            Some(text) => {
                if !path.is_empty() {
                    lines.push(label);
                }
                for line in text.lines() {
                    lines.push(start().and("| ").and(value::cut(line, MAX_CHARACTERS)));
                }
            }
            None if leaf.as_list().is_some() && is_long(leaf) => {
                if !path.is_empty() {
                    lines.push(label);
                }
                for item in leaf.children() {
                    lines.push(start().and("  ").and(inline(item, MAX_CHARACTERS)));
                }
            }
            None => lines.push(label.and(inline(leaf, MAX_CHARACTERS))),
        }
    });
    if empty > 0 {
        lines.push(Line::plain(format!("  ({empty} null)")));
    }
    lines
}

pub fn strings(old: &str, new: &str, reformatting: Reformatting) -> ChangeLines {
    if old.trim_end().contains('\n') || new.trim_end().contains('\n') {
        return ChangeLines {
            value: Line::default(),
            below: text_diff::texts(old, new, reformatting),
        };
    }
    let [old, new] = text_diff::spans(&hcl::quote(old), &hcl::quote(new));
    if old.width() + new.width() <= MAX_INLINE {
        return old.and(" -> ").then(new).into();
    }
    ChangeLines {
        value: Line::default(),
        below: vec![signed(Role::Remove, old), signed(Role::Add, new)],
    }
}

/// The elements that move: the two of a swap, or else the fewest that explain the new order.
fn moved(reorder: &Reorder) -> Vec<(usize, usize)> {
    let pairs = &reorder.pairs;
    let mut old_order = pairs.clone();
    old_order.sort_unstable();
    let displaced: Vec<_> = pairs
        .iter()
        .zip(old_order)
        .filter(|(now, then)| *now != then)
        .map(|(now, _)| *now)
        .collect();
    if displaced.len() == 2 {
        return displaced;
    }
    let stays = longest_increasing(pairs);
    pairs.iter().zip(stays).filter(|(_, stays)| !stays).map(|(pair, _)| *pair).collect()
}

/// For each pair, whether it is in a longest increasing run of old indexes. Patience sorting finds it.
fn longest_increasing(pairs: &[(usize, usize)]) -> Vec<bool> {
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (at, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end] < *pair);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() { ends.push(at) } else { ends[length] = at }
    }
    let mut stays = vec![false; pairs.len()];
    for at in std::iter::successors(ends.last().copied(), |&at| previous[at]) {
        stays[at] = true;
    }
    stays
}

fn moves_in_brief(reorder: &Reorder) -> String {
    let noun = if reorder.after.is_blocks() { "block" } else { "element" };
    let (moved, all) = (moved(reorder), counted(reorder.after.children().count(), noun));
    let is_swap = matches!(moved[..], [(a, b), (c, d)] if (a, b) == (d, c));
    format!("{} of {all} {}", moved.len(), if is_swap { "swapped" } else { "moved" })
}

fn moves(reorder: &Reorder) -> Vec<Line> {
    let (moved, elements) = (moved(reorder), reorder.after.as_list().unwrap_or_default());
    let line = |(from, to): &(usize, usize)| {
        Line::plain(format!("[{from}] -> [{to}]  "))
            .hanging()
            .and(inline(&distinguishing_fields(&elements[*to], elements), MAX_INLINE))
    };
    let mut lines: Vec<Line> = moved.iter().take(MAX_MOVES).map(line).collect();
    if moved.len() > MAX_MOVES {
        lines.push(Line::plain(format!("and {} more", moved.len() - MAX_MOVES)));
    }
    lines
}

/// Blocks are told apart by the fields that not all of them share, and best by scalars.
fn distinguishing_fields(element: &Value, elements: &[Value]) -> Value {
    let Some(block) = element.as_map() else { return element.clone() };
    let is_shared = |key: &str, field| {
        elements.iter().take(MAX_MOVES).all(|other| other.get(key) == Some(field))
    };
    let own = block.iter().filter(|(key, field)| !field.is_empty() && !is_shared(key, field));
    let has_scalar = own.clone().any(|(_, field)| !field.is_container());
    let shown = own.filter(|(_, field)| !has_scalar || !field.is_container());
    Value::map(shown.map(|(key, field)| (key.clone(), field.clone())))
}
