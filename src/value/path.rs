//! Where a value is inside a resource.

use std::fmt::{self, Write};
use std::ops::Deref;
use std::rc::Rc;

use super::{Text, Value, hcl};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(Text),
    Element(Element),
}

/// An element of a list or set. It can have another index on each side, or be on one only.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// The key and value that tell it from its neighbours, such as `name` and `"ssh"`.
    pub identity: Option<Rc<(Text, Text)>>,
    pub placing: Placing,
}

/// Whether an element's index is its place in the list. A text plan may leave others out uncounted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Placing {
    Known,
    /// No other is shown. Most such blocks have none beside them.
    OnlyOneShown,
    Unknown,
}

impl Element {
    pub fn at(before: Option<usize>, after: Option<usize>) -> Self {
        Self { before, after, identity: None, placing: Placing::Known }
    }

    pub fn on(&self, side: Side) -> Option<usize> {
        match side {
            Side::Before => self.before,
            Side::After => self.after,
        }
    }

    /// The planned index, or the old one of an element that goes.
    pub fn index(&self) -> usize {
        self.after.or(self.before).unwrap_or_default()
    }
}

impl Step {
    pub fn index(index: usize) -> Self {
        Self::Element(Element::at(Some(index), Some(index)))
    }

    pub fn key(&self) -> Option<&Text> {
        match self {
            Self::Key(key) => Some(key),
            Self::Element(_) => None,
        }
    }

    /// The child of `parent` that this step names on one side. Documents are entered.
    pub fn follow<'a>(&self, parent: &'a Value, side: Side) -> Option<&'a Value> {
        match self {
            Self::Key(key) => parent.get(key),
            Self::Element(element) => parent.opened().as_list()?.get(element.on(side)?),
        }
    }

    /// Whether the two can name one place. The engine's own paths do not say of which side.
    fn meets(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Element(a), Self::Element(b)) => {
                a.before.is_some() && a.before == b.before
                    || a.after.is_some() && a.after == b.after
            }
            _ => self == other,
        }
    }
}

/// Prints as HCL reads: `rule[0].port`, `tags["a.b"]`. The alternate form `{:#}` names
/// elements by their identity, as in `rule[name="ssh"].port`, and gives no index that is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(Rc<[Step]>);

impl Path {
    /// The top-level attribute.
    pub fn attribute(&self) -> &str {
        self.0.first().and_then(Step::key).map_or("", Text::as_str)
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Text> {
        self.0.iter().filter_map(Step::key)
    }

    /// The last key, which for a list element is the list's name.
    pub fn name(&self) -> &str {
        self.keys().next_back().map_or("", Text::as_str)
    }

    pub fn prefix(&self, length: usize) -> Self {
        self.0[..length.min(self.0.len())].into()
    }

    pub fn join(&self, step: Step) -> Self {
        (0..=self.len()).map(|index| self.0.get(index).unwrap_or(&step).clone()).collect()
    }

    /// Whether one of the two lies at or below the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.iter().zip(other.iter()).all(|(a, b)| a.meets(b))
    }
}

impl Value {
    /// The value at `steps` on one side. A secret stops the walk.
    pub fn at(&self, steps: &[Step], side: Side) -> Option<&Value> {
        steps.iter().try_fold(self, |value, step| step.follow(value, side))
    }

    /// Calls `visit` with every scalar and empty container below this value, in order.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(&[Step], &Value)) {
        self.visit_leaves(&mut Vec::new(), visit);
    }

    fn visit_leaves(&self, steps: &mut Vec<Step>, visit: &mut impl FnMut(&[Step], &Value)) {
        let mut descend = |step, child: &Value| {
            steps.push(step);
            child.visit_leaves(steps, visit);
            steps.pop();
        };
        match self.opened() {
            Self::Map(map) if map.keys().next().is_some() => {
                for (key, value) in map.iter() {
                    descend(Step::Key(key.clone()), value);
                }
            }
            Self::List(items) if items.iter().any(|item| item.opened().is_container()) => {
                for (index, item) in items.iter().enumerate() {
                    descend(Step::index(index), item);
                }
            }
            leaf => visit(steps, leaf),
        }
    }
}

impl Deref for Path {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl From<&[Step]> for Path {
    fn from(steps: &[Step]) -> Self {
        Self(steps.into())
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    /// Stored digests and acceptances hold this one, so it may not change.
    Indexed,
    ForScripts,
    ForPeople,
}

impl Path {
    /// As it is displayed, but with `[*]` for an index that is not known.
    pub fn for_scripts(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write(Spelling::ForScripts, f))
    }

    fn write(&self, spelling: Spelling, out: &mut impl Write) -> fmt::Result {
        for (position, step) in self.iter().enumerate() {
            match step {
                Step::Key(key) if position == 0 && hcl::is_identifier(key) => out.write_str(key)?,
                Step::Key(key) if hcl::is_identifier(key) => {
                    out.write_char('.')?;
                    out.write_str(key)?;
                }
                Step::Key(key) => write!(out, "[{}]", hcl::quote(key))?,
                Step::Element(element) => match (spelling, &element.identity, element.placing) {
                    (Spelling::ForPeople, Some(identity), _) => {
                        write!(out, "[{}={}]", identity.0, hcl::quote(&identity.1))?;
                    }
                    (Spelling::ForPeople, None, Placing::OnlyOneShown) => {}
                    (Spelling::ForPeople | Spelling::ForScripts, _, Placing::Unknown) => {
                        out.write_str("[*]")?;
                    }
                    _ => write!(out, "[{}]", element.index())?,
                },
            }
        }
        Ok(())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(if f.alternate() { Spelling::ForPeople } else { Spelling::Indexed }, f)
    }
}
