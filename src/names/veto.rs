//! Names that keep a change real. A name that is missing here clears nothing by itself.

use super::words::{ends_in, has_any, is_one_of};

#[derive(Clone, Copy)]
pub enum Veto {
    /// A string that is passed on byte for byte.
    Payload,
    /// A command or its arguments.
    Command,
    /// A map whose keys are the user's.
    Labels,
    /// The start or the end of some other text.
    Affix,
    /// A list in which order counts.
    OrderedList,
    /// A field that makes its element act, match or run.
    Action,
    /// A value that makes its element act.
    Verb,
    /// A field that says how its element compares, and a value there that makes it a pattern.
    Operator,
    PatternOperator,
}

impl Veto {
    pub fn is_in(self, name: &str) -> bool {
        match self {
            Self::Payload => {
                has_any(name, "script userdata cloudinit ignition plaintext")
                    || ends_in(name.trim_end_matches("_base64"), "content contents code")
                    || has_any(name, "user custom") && has_any(name, "data")
            }
            Self::Command => has_any(name, "command commands cmd args"),
            Self::Labels => {
                ends_in(name, "tags all labels annotations selector variables env environment")
            }
            Self::Affix => has_any(name, "prefix suffix pattern key"),
            Self::OrderedList => has_any(
                name,
                "ordered order command commands cmd args arguments argv entrypoint step steps \
                stage stages script scripts exec run pipeline processors middlewares chain \
                rewrites redirects layers boot fallback failover",
            ),
            Self::Action => ends_in(
                name,
                "action actions effect allow deny skip pattern patterns expression expr regex \
                regexp match matcher command commands cmd args script run exec step steps",
            ),
            Self::Verb => is_one_of(name, "allow deny skip block drop accept reject permit forbid"),
            Self::Operator => has_any(name, "operator op"),
            Self::PatternOperator => has_any(name, "match matches like regex regexp glob wildcard"),
        }
    }
}
