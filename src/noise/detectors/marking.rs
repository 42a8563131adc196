//! Only the sensitive mark changes. The plan proves it, and applying touches nothing but state.

use crate::diff::Edit;
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind};

const MARK: Finding =
    Finding::proved(Kind::Marking, "The value is the same, and only its sensitive mark changes.");

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    matches!(context.edit, Edit::Remarked(..)).then_some(MARK)
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::update;

    #[test]
    fn a_new_mark_is_noise_unless_the_value_changes_too() {
        assert_eq!(update(r#"{"a":"x"}"#, r#"{"a":{"!":"x"}}"#).judged(), ["a: noise marking"]);
        assert_eq!(update(r#"{"a":"x"}"#, r#"{"a":{"!":"y"}}"#).judged(), ["a: real"]);
    }
}
