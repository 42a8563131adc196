//! Values that must not be printed.
//!
//! Code may judge a [`Secret`] through [`Value::inspect`], from which no text can be returned, or
//! show it with a [`Reveal`]. The `exposed` methods are for the scanner, and clippy forbids them elsewhere.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use super::{Text, Value};

/// What stands in for a secret wherever one would be printed.
pub const PLACEHOLDER: &str = "(sensitive)";
/// For a part of a string that its old version did not have.
const CHANGED_PART: &str = "(sensitive, changed)";

#[derive(Clone)]
pub struct Secret(Rc<Hidden>);

struct Hidden {
    value: Value,
    cause: Cause,
}

enum Cause {
    /// The engine marks it on this side of the change.
    Marked,
    /// Found by its name or shape, as a copy, or opposite another secret.
    Found,
    /// Only these spans of a string are secret. They are in order, and do not touch.
    Parts { spans: Vec<Range<usize>>, redacted: Text },
}

/// Permission to show a secret, which only `--show-sensitive` gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reveal(());

impl Reveal {
    pub fn from_flag(show_sensitive: bool) -> Option<Self> {
        show_sensitive.then_some(Self(()))
    }
}

impl Secret {
    pub fn marked(value: &Value) -> Value {
        Self::wrap(value, Cause::Marked)
    }

    /// Hides a value whole, unless it is hidden already.
    pub fn found(value: &Value) -> Value {
        if value.is_wholly_secret() { value.clone() } else { Self::wrap(value, Cause::Found) }
    }

    /// Hides `spans` of a string too, and leaves the rest readable. `None` where that is no change.
    pub fn in_parts(value: &Value, mut spans: Vec<Range<usize>>) -> Option<Value> {
        spans.retain(|span| !span.is_empty());
        if spans.is_empty() || value.is_wholly_secret() {
            return None;
        }
        let (text, known) = (value.peeled().as_scalar()?, value.spans());
        spans.extend_from_slice(known);
        let spans = merged(spans);
        if spans == known {
            return None;
        }
        let redacted = Text::from(replace(text, &spans, |_| PLACEHOLDER));
        let is_whole = redacted.trim() == PLACEHOLDER;
        Some(Self::wrap(
            value,
            if is_whole { Cause::Found } else { Cause::Parts { spans, redacted } },
        ))
    }

    fn wrap(value: &Value, cause: Cause) -> Value {
        Value::Secret(Self(Rc::new(Hidden { value: value.peeled().clone(), cause })))
    }

    /// The text around the secret parts, where only parts are secret.
    pub fn redacted(&self) -> Option<&str> {
        match &self.0.cause {
            Cause::Parts { redacted, .. } => Some(redacted),
            Cause::Marked | Cause::Found => None,
        }
    }

    pub fn reveal(&self, _: Reveal) -> &Value {
        &self.0.value
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(PLACEHOLDER)
    }
}

/// `text` with a placeholder for each of `spans`.
pub fn redact(text: &str, spans: Vec<Range<usize>>) -> String {
    replace(text, &merged(spans), |_| PLACEHOLDER)
}

fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}

fn replace(text: &str, spans: &[Range<usize>], stand_in: impl Fn(&str) -> &'static str) -> String {
    let (mut replaced, mut end) = (String::new(), 0);
    for span in spans {
        replaced.extend([&text[end..span.start], stand_in(&text[span.clone()])]);
        end = span.end;
    }
    replaced + &text[end..]
}

impl Value {
    /// Without its wrapper, if it has one.
    pub fn exposed(&self) -> &Value {
        self.peeled()
    }

    /// The text of a string, a number or a document.
    pub fn exposed_text(&self) -> Option<&str> {
        match self.peeled() {
            Self::String(text) | Self::Number(text) => Some(text),
            Self::Document(document) => Some(&document.source),
            _ => None,
        }
    }

    /// The secret parts of a string that has others.
    pub fn exposed_parts(&self) -> impl Iterator<Item = &str> {
        self.parts()
    }

    /// Like [`Secret::redacted`], and says which parts take the place of one of `old`'s. So an edit
    /// elsewhere in the string does not hide a rotation.
    pub fn redacted_after(&self, old: &Value) -> Option<String> {
        let text = self.peeled().as_scalar().filter(|_| !self.spans().is_empty())?;
        let (olds, news): (HashSet<_>, HashSet<_>) =
            (old.parts().collect(), self.parts().collect());
        let has_lost_one = !olds.is_subset(&news);
        let stand_in = |part: &str| {
            if has_lost_one && !olds.contains(part) { CHANGED_PART } else { PLACEHOLDER }
        };
        Some(replace(text, self.spans(), stand_in))
    }

    fn spans(&self) -> &[Range<usize>] {
        match self {
            Self::Secret(Secret(hidden)) => match &hidden.cause {
                Cause::Parts { spans, .. } => spans,
                Cause::Marked | Cause::Found => &[],
            },
            _ => &[],
        }
    }

    fn parts(&self) -> impl Iterator<Item = &str> {
        let text = self.peeled().as_scalar().unwrap_or_default();
        self.spans().iter().map(|span| &text[span.clone()])
    }

    /// Looks at a value, secret or not. The bounds keep any text from coming out.
    pub fn inspect<T: Copy + 'static>(&self, look: impl Fn(&Value) -> T) -> T {
        look(self.peeled())
    }

    /// Like [`Value::inspect`], through the secrets at any depth. A document that holds one is
    /// given as its tree.
    pub fn inspect_deeply<T: Copy + 'static>(&self, look: impl Fn(&Value) -> T) -> T {
        fn unwrapped(value: &Value) -> Option<Value> {
            let inner = match value {
                Value::Secret(secret) => &secret.0.value,
                Value::Document(document) if document.holds_secret() => document.tree(),
                _ => return value.edit_children(|_, _, child| unwrapped(child)),
            };
            Some(unwrapped(inner).unwrap_or_else(|| inner.clone()))
        }
        look(unwrapped(self).as_ref().unwrap_or(self))
    }

    pub fn is_secret(&self) -> bool {
        matches!(self, Self::Secret(_))
    }

    pub fn is_wholly_secret(&self) -> bool {
        matches!(self, Self::Secret(secret) if secret.redacted().is_none())
    }

    pub fn is_marked(&self) -> bool {
        matches!(self, Self::Secret(secret) if matches!(secret.0.cause, Cause::Marked))
    }

    pub fn has_secret(&self) -> bool {
        self.any(&|value| match value {
            Self::Document(document) => document.holds_secret(),
            other => other.is_secret(),
        })
    }

    /// Hides what `other` marks at the same position: a mark on either side covers both.
    pub fn covered_by(&self, other: &Value) -> Option<Value> {
        if let Self::Secret(secret) = other {
            let is_open = !self.is_secret() && secret.redacted().is_none();
            return is_open.then(|| Secret::found(self));
        }
        self.edit_children(|key, index, child| match key {
            Some(key) => child.covered_by(other.as_map()?.get(key)?),
            None => child.covered_by(other.as_list()?.get(index)?),
        })
    }

    pub(super) fn peeled(&self) -> &Value {
        match self {
            Self::Secret(secret) => &secret.0.value,
            other => other,
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self.peeled(), other.peeled()) {
            (Self::Null, Self::Null) | (Self::Unknown, Self::Unknown) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) | (Self::String(a), Self::String(b)) => a == b,
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Document(a), Self::Document(b)) => a.source == b.source && a.elided == b.elided,
            (Self::Elided(a), Self::Elided(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(self.peeled()).hash(state);
        match self.peeled() {
            Self::Bool(flag) => flag.hash(state),
            Self::Number(text) | Self::String(text) => text.hash(state),
            Self::List(items) => items.hash(state),
            Self::Map(map) => map.hash(state),
            Self::Document(document) => (&document.source, &document.elided).hash(state),
            Self::Elided(elided) => elided.hash(state),
            Self::Null | Self::Unknown | Self::Secret(_) => {}
        }
    }
}
