//! What the engine does to an object, why, and how it counts that.

use std::fmt;
use std::iter::Sum;

use super::Entry;
use crate::value::Text;

/// In the order in which a reviewer should read them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Delete,
    Replace(Replacement),
    /// From a newer engine. Nothing is known of it, so it is real and trips every gate.
    Other(Text),
    Forget,
    Update,
    Invoke,
    Create,
    Import,
    Move,
    Read,
    /// Only in [`super::Unchanged`], never among the entries of a plan.
    NoOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Replacement {
    DestroyFirst,
    CreateFirst,
    /// An excerpt does not say which comes first.
    InSomeOrder,
    /// Under `destroy = false`: the old object leaves the state, and stays.
    ForgetOld,
}

impl Action {
    pub fn name(&self) -> &str {
        match self {
            Self::Delete => "delete",
            Self::Replace(_) => "replace",
            Self::Other(name) => name,
            Self::Forget => "forget",
            Self::Update => "update",
            Self::Invoke => "invoke",
            Self::Create => "create",
            Self::Import => "import",
            Self::Move => "move",
            Self::Read => "read",
            Self::NoOp => "no-op",
        }
    }

    pub fn is_replace(&self) -> bool {
        matches!(self, Self::Replace(_))
    }

    pub fn destroys(&self) -> bool {
        *self == Self::Delete || self.is_replace() && !self.forgets()
    }

    pub fn forgets(&self) -> bool {
        matches!(self, Self::Forget | Self::Replace(Replacement::ForgetOld))
    }

    /// A delete or any replacement: what a reviewer must see by name.
    pub fn is_destructive(&self) -> bool {
        matches!(self, Self::Delete | Self::Replace(_))
    }
}

/// The engine's `action_reason`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    CannotUpdate,
    Tainted,
    Requested,
    Triggered,
    NoResource,
    NoModule,
    WrongRepetition,
    CountIndex,
    EachKey,
    NoMoveTarget,
    Disabled,
    ConfigUnknown,
    DependencyPending,
    InCheck,
    DestroyIsFalse,
    Other(Text),
}

impl Reason {
    pub fn from_code(code: &str) -> Self {
        match code {
            "replace_because_cannot_update" => Self::CannotUpdate,
            "replace_because_tainted" => Self::Tainted,
            "replace_by_request" => Self::Requested,
            "replace_by_triggers" => Self::Triggered,
            "delete_because_no_resource_config" => Self::NoResource,
            "delete_because_no_module" => Self::NoModule,
            "delete_because_wrong_repetition" => Self::WrongRepetition,
            "delete_because_count_index" => Self::CountIndex,
            "delete_because_each_key" => Self::EachKey,
            "delete_because_no_move_target" => Self::NoMoveTarget,
            "delete_because_enabled_false" => Self::Disabled,
            "read_because_config_unknown" => Self::ConfigUnknown,
            "read_because_dependency_pending" => Self::DependencyPending,
            "read_because_check_nested" => Self::InCheck,
            _ if code.starts_with("forgot_because_lifecycle_destroy") => Self::DestroyIsFalse,
            _ => Self::Other(code.into()),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::CannotUpdate => "the provider cannot make the change in place",
            Self::Tainted => "it is tainted: its creation failed, or someone ran `taint`",
            Self::Requested => "it was named in -replace",
            Self::Triggered => "something in its replace_triggered_by changes",
            Self::NoResource => "its block is no longer in the configuration",
            Self::NoModule => "its module is no longer in the configuration",
            Self::WrongRepetition => "its block gained, lost or swapped count or for_each",
            Self::CountIndex => "its index is past the end of count",
            Self::EachKey => "its key is no longer in for_each",
            Self::NoMoveTarget => "it was moved to an address that is not in the configuration",
            Self::Disabled => "its lifecycle has enabled = false",
            Self::ConfigUnknown => "one of its arguments is known only after apply",
            Self::DependencyPending => "it depends on something that has a change pending",
            Self::InCheck => "it is inside a check block",
            Self::DestroyIsFalse => "its lifecycle has destroy = false",
            Self::Other(code) => code,
        })
    }
}

/// The engine's "Plan:" line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Totals {
    pub import: usize,
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    pub forget: usize,
    pub invoke: usize,
}

impl<'a> Sum<&'a Entry> for Totals {
    fn sum<I: Iterator<Item = &'a Entry>>(entries: I) -> Self {
        entries.fold(Self::default(), |sum, Entry { action, import, .. }| Self {
            import: sum.import + usize::from(import.is_some()),
            add: sum.add + usize::from(*action == Action::Create || action.is_replace()),
            change: sum.change + usize::from(*action == Action::Update),
            destroy: sum.destroy + usize::from(action.destroys()),
            forget: sum.forget + usize::from(action.forgets()),
            invoke: sum.invoke + usize::from(*action == Action::Invoke),
        })
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.import > 0 {
            write!(f, "{} to import, ", self.import)?;
        }
        write!(f, "{} to add, {} to change, {} to destroy", self.add, self.change, self.destroy)?;
        for (count, verb) in [(self.forget, "forget"), (self.invoke, "invoke")] {
            if count > 0 {
                write!(f, ", {count} to {verb}")?;
            }
        }
        Ok(())
    }
}
