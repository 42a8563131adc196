//! Names that say what part a field plays in its block.

use super::memo::Answers;
use super::words;

/// Keys that tend to say which element this is, the most telling first.
pub const IDENTITY_KEYS: [&str; 14] = [
    "name",
    "Name",
    "Sid",
    "key",
    "Key",
    "id",
    "arn",
    "ref",
    "uid",
    "device_name",
    "path_pattern",
    "title",
    "description",
    "path",
];

#[derive(Clone, Copy)]
pub enum Role {
    /// What an object is called: `name`, `bucket_name`.
    Name,
    /// What some providers have in place of `name`.
    OwnName,
    /// The two fields of a name/value pair.
    PairName,
    PairValue,
    /// What says which entry of a store a `value` is.
    EntryName,
    /// What a rule applies to, and so what a person would call it by.
    RuleTarget,
    /// What a rule does.
    RuleEffect,
    /// A block that is a rule even where it is the only one.
    Rule,
    /// What nearly every object has, and says nothing of this one.
    Surroundings,
    Labels,
}

impl Role {
    pub fn is_in(self, name: &str) -> bool {
        thread_local!(static ANSWERS: Answers = Answers::default());
        ANSWERS.with(|answers| answers[self as usize].get_or(name, || self.fits(name)))
    }

    fn fits(self, name: &str) -> bool {
        match self {
            Self::Name => words::ends_in(name, "name"),
            Self::OwnName => words::ends_in(name, "name display identifier family title alias"),
            Self::PairName => {
                words::is_one_of(name, "name key ParameterKey parameter_name attribute")
            }
            Self::PairValue => {
                words::is_one_of(name, "value valueFrom value_from ParameterValue parameter_value")
            }
            Self::EntryName => {
                Self::PairName.is_in(name) || words::is_one_of(name, "path filename")
            }
            Self::RuleTarget => {
                words::has_any(name, "port ports")
                    || words::is_one_of(name, "resources Resource host hosts hostname path prefix")
            }
            Self::RuleEffect => {
                words::is_one_of(name, "effect action actions rule_action access verbs direction")
            }
            Self::Rule => words::ends_in(name, "rule rules ingress egress statement allow deny"),
            Self::Surroundings => {
                Self::Labels.is_in(name)
                    || words::has_any(name, "region location project account timeouts")
            }
            Self::Labels => words::has_any(name, "tags labels annotations"),
        }
    }
}

/// How many milliseconds one of a key's numbers is, where its name ends in a unit of time.
pub fn time_unit(name: &str) -> Option<i128> {
    const UNITS: [(&str, i128); 4] = [
        ("ms millis milliseconds", 1),
        ("sec secs seconds", 1_000),
        ("minutes mins", 60_000),
        ("hours", 3_600_000),
    ];
    UNITS.into_iter().find(|(words, _)| words::ends_in(name, words)).map(|(_, length)| length)
}
