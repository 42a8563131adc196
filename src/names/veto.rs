//! Names that keep a change real. A name that is missing here clears nothing by itself.

use super::memo::Answers;
use super::words::{self, ends_in, has_any, is_one_of};

#[derive(Clone, Copy)]
pub enum Veto {
    /// A string that is run or passed on byte for byte.
    Payload,
    /// Tags, labels, selectors, variables and claims: they select things, or a program reads them.
    Labels,
    /// Other entries that are stored or compared as they are written.
    Entries,
    /// A map whose keys are the user's own, so that their words say nothing of their values.
    UserKeys,
    /// An attribute that takes any value, with no schema.
    FreeForm,
    /// A scalar that is matched against others.
    Expression,
    /// A number that is not in seconds.
    OtherUnit,
    /// A value that is a name, a path, a file, a key or the start of one.
    Identifier,
    /// `SESSION_TTL`
    EnvironmentVariable,
    /// A document whose values are matched against others as text.
    Pattern,
    /// A list in which order counts.
    OrderedList,
    /// A map or a list whose fields make up an index or a sort.
    Index,
    /// The option of such a field that gives its direction.
    Direction,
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
        thread_local!(static ANSWERS: Answers = Answers::default());
        ANSWERS.with(|answers| answers[self as usize].get_or(name, || self.fits(name)))
    }

    fn fits(self, name: &str) -> bool {
        match self {
            Self::Payload => {
                has_any(name, "script scripts userdata cloudinit ignition plaintext")
                    || ends_in(
                        name.trim_end_matches("_base64"),
                        "content contents code command commands cmd args entrypoint run inline format",
                    )
                    || has_any(name, "message response") && ends_in(name, "body")
                    || has_any(name, "user custom") && has_any(name, "data")
            }
            Self::Labels => {
                const WORDS: &str = "tag tags label labels selector selectors claim claims env envs \
                    environment variable variables vars envvars";
                // `environment_id` only points at something.
                has_any(name, WORDS) && !ends_in(name, "id arn")
                    || has_any(name, "app") && ends_in(name, "settings")
            }
            Self::Entries => ends_in(
                name,
                "annotation annotations condition conditions headers triggers keepers",
            ),
            Self::UserKeys => ends_in(name, "data metadata parameters subkeys"),
            Self::FreeForm => is_one_of(name, "body manifest object input output values"),
            Self::Expression => ends_in(name, "pattern regex expression"),
            Self::OtherUnit => ends_in(name, "ms millis milliseconds mins minutes hours days"),
            Self::Identifier => is_identifier(name),
            Self::EnvironmentVariable => {
                name.contains('_')
                    && name.starts_with(|c: char| c.is_ascii_uppercase())
                    && !name.contains(|c: char| c.is_ascii_lowercase())
            }
            Self::Pattern => has_any(name, "pattern patterns filter filters"),
            Self::OrderedList => {
                has_any(
                    name,
                    "ordered order command commands cmd args arguments argv entrypoint step steps \
                    stage stages script scripts exec run pipeline processors middlewares chain \
                    transforms transformations rewrites redirects layers boot fallback failover \
                    search searches classpath hierarchy precedence",
                ) || ends_in(name, "path paths")
                    || Self::Index.is_in(name)
            }
            Self::Index => {
                has_any(name, "sort sorts sorting orderby index indexes indices columns")
                    || ends_in(name, "by key order")
                    || is_one_of(name, "keys fields hint")
            }
            Self::Direction => ends_in(name, "order direction dir"),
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

/// `domain_name` is a host and `address_prefix` a range, whatever their last word.
fn is_identifier(name: &str) -> bool {
    let is_qualified_by = |list| {
        let words: Vec<_> = words::split(name).collect();
        matches!(words[..], [.., qualifier, _] if is_one_of(qualifier, list))
    };
    if ends_in(name, "name names") {
        !is_qualified_by("host domain dns")
    } else if ends_in(name, "prefix prefixes") {
        !is_qualified_by("address ip ipv4 ipv6 cidr network route advertised allowed")
    } else {
        ends_in(
            name,
            "path paths file files filename filenames dir directory folder key keys suffix \
            suffixes version",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_says_what_a_value_is() {
        for name in ["name", "bucket_name", "HOST_KEY_FILE", "filter_prefix", "objectKey"] {
            assert!(Veto::Identifier.is_in(name), "{name}");
        }
        for name in ["domain_name", "address_prefixes", "key_ttl", "name_servers"] {
            assert!(!Veto::Identifier.is_in(name), "{name}");
        }
    }
}
