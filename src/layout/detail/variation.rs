//! A small table of only the values in which instances of one block differ.

use super::{Depth, Options};
use crate::layout::row::{gist, keys};
use crate::layout::value::{self, MAX_CHARACTERS};
use crate::layout::{Line, Role, counted, some_of, table};
use crate::plan::Action;
use crate::review::Review;
use crate::review::group::partition;
use crate::review::outline::{Column, Variation};
use crate::value::{Path, Value};

/// A table holds these many. Any further value gets a line of its own.
const MAX_COLUMNS: usize = 8;
/// On the screen, unless all is asked for.
const MAX_ROWS: usize = 12;
const MAX_NAMED: usize = 3;
const MAX_CELL: usize = 48;

/// Some instances of a block, beside the others.
struct InstanceTable<'a> {
    variation: &'a Variation,
    members: &'a [usize],
    /// One for each member, and then for one of the others.
    keys: Vec<String>,
    is_whole: bool,
}

/// Each of `members` is named. The other instances share one row.
pub fn lines(review: &Review, members: &[usize], shown: usize, options: Options) -> Vec<Line> {
    let Some(variation) = review.outline().variation_of(members[0]) else { return Vec::new() };
    let Variation { columns, rearranged, .. } = variation;
    if columns.is_empty() && rearranged.is_empty() {
        return Vec::new();
    }
    let named = Vec::from_iter(members.iter().copied().chain(variation.all_but(members).take(1)));
    let is_whole = options.is_report || options.depth != Depth::Changes;
    let instances = InstanceTable { variation, members, keys: keys(review, &named), is_whole };

    let (tabled, rest) = columns.split_at(columns.len().min(MAX_COLUMNS));
    let within = enclosing(tabled);
    let mut body = instances.table(tabled, within.len());
    body.extend(rest.iter().map(|column| instances.on_one_line(column)));
    if !rearranged.is_empty() {
        let paths = some_of(rearranged.iter().map(Path::to_string), MAX_NAMED);
        body.push(Line::plain(format!("The order or layout of {paths} differs.")));
    }
    let place = if within.is_empty() { String::new() } else { format!(", in {within:#}") };
    let heading = format!("among the {}{place}", variation.members.len());
    let whose = members.iter().position(|&member| member == shown).unwrap_or(0);
    let mut lines = vec![Line::aligned_label(Role::Heading, "VARIES", heading)];
    lines.extend(body.into_iter().map(|line| line.indented(4)));
    lines.push(Line::aligned_label(
        Role::Heading,
        "VALUES",
        format!("of {}", instances.keys[whose]),
    ));
    lines
}

/// The longest path that holds every column, and leaves each a key for its heading.
fn enclosing(columns: &[Column]) -> Path {
    let Some(Column { path: first, .. }) = columns.first() else { return Path::default() };
    let is_shared = |length: &usize| {
        columns.iter().all(|Column { path, .. }| {
            path.starts_with(&first[..*length])
                && path.get(*length).is_some_and(|step| step.key().is_some())
        })
    };
    first.prefix((0..first.len()).rfind(is_shared).unwrap_or(0))
}

impl InstanceTable<'_> {
    /// Its headings leave out the first `depth` steps of each path.
    fn table(&self, columns: &[Column], depth: usize) -> Vec<Line> {
        let Self { variation, members, keys, .. } = self;
        let cells =
            |at: usize| Vec::from_iter(columns.iter().map(|column| column.value_of(members[at])));
        let mut rows = partition(0..members.len(), cells);
        rows.sort_by_key(Vec::len);
        let limit = if self.is_whole { rows.len() } else { rows.len().min(MAX_ROWS) };
        let hidden = rows.split_off(limit).len();
        let others = match variation.members.len() - members.len() {
            0 => None,
            1 => keys.last().cloned(),
            count => Some(format!("the other {count}")),
        };
        let column = |column: &Column| {
            let own = rows.iter().map(|row| self.cell(column, members[row[0]]));
            let theirs = variation.all_but(members).next().map(|first| {
                let is_common = column.common_to(variation.all_but(members)).is_some();
                self.cell(column, first).and(if is_common { "" } else { ", ..." })
            });
            let heading = format!("{:#}", Path::from(&column.path[depth..]));
            table::Column { heading, cells: own.chain(theirs).collect() }
        };
        let names: Vec<String> = rows.iter().map(|row| self.name(row)).chain(others).collect();
        let mut lines = table::lines(&names, columns.iter().map(column).collect());
        if hidden > 0 {
            lines.push(Line::plain(format!("({}: u shows them)", counted(hidden, "more row"))));
        }
        lines
    }

    fn on_one_line(&self, column: &Column) -> Line {
        let Self { members, .. } = self;
        let exceptions = column.exceptions_among(members);
        let are_few = 2 * exceptions.len() < members.len();
        let named = if are_few { &exceptions[..] } else { members };
        let positions = named.iter().filter_map(|member| members.binary_search(member).ok());
        let alike = partition(positions, |at| column.value_of(members[at]));
        let mut said: Vec<String> = alike
            .iter()
            .map(|row| format!("{} for {}", self.cell(column, members[row[0]]), self.name(row)))
            .collect();
        if are_few {
            let whom = if exceptions.is_empty() { "" } else { " for the others" };
            said.push(format!("{}{whom}", self.shown(column.baseline())));
        }
        let each = some_of(said, if self.is_whole { usize::MAX } else { MAX_NAMED });
        Line::of(Role::Heading, format!("{:#}", column.path)).and("  ").hanging().and(each)
    }

    /// `row` holds positions among the members.
    fn name(&self, row: &[usize]) -> String {
        let keys = row.iter().map(|&at| &self.keys[at]);
        // Those that are not named are then the rest.
        let is_most = 2 * row.len() > self.members.len();
        some_of(keys, if self.is_whole && !is_most { usize::MAX } else { MAX_NAMED })
    }

    fn cell(&self, column: &Column, member: usize) -> Line {
        let role = if column.is_odd_in(member) { Role::Changed } else { Role::Plain };
        Line::of(role, self.shown(column.value_of(member)))
    }

    fn shown(&self, value: &Value) -> String {
        match value {
            Value::Null => "not set".into(),
            value if self.is_whole => value::inline(value, MAX_CHARACTERS),
            value => gist(value, MAX_CELL),
        }
    }
}

/// What to say beside an attribute of one instance.
pub fn note(variation: &Variation, action: &Action, attribute: &str) -> Line {
    let is_in = |path: &Path| path.attribute() == attribute;
    let mut varying =
        variation.columns.iter().map(|column| &column.path).chain(&variation.rearranged);
    Line::plain(match (varying.any(is_in), variation.keyed.iter().any(is_in)) {
        (true, _) => "   varies",
        (false, true) if *action == Action::Delete => "   follows the key or the id",
        (false, true) => "   follows the key",
        (false, false) => "",
    })
}
