//! Recognises the plan format of Terraform 0.11, which is refused rather than misread.

use crate::plan::Address;
use crate::plan::text::line::{PlanLine, PlanLines};
use crate::plan::text::printed_plan::Stage;

/// Terraform 0.11 put the address itself after the sign, with `name: "old" => "new"` below.
pub fn is_legacy(line: &PlanLine, below: &PlanLines, stage: Option<Stage>) -> bool {
    let (word, rest) = line.body.split_once(' ').unwrap_or((line.body, ""));
    let is_address =
        || Address::parse(word).is_some_and(|address| address.resource_type.contains('_'));
    let is_attribute = |line: PlanLine| {
        line.body
            .split_once(": ")
            .is_some_and(|(_, value)| value.trim_start().starts_with(['"', '<']))
    };
    line.sign.is_some()
        && (rest.is_empty() || rest.starts_with('('))
        && is_address()
        && (stage == Some(Stage::Actions) || below.clone().next().is_some_and(is_attribute))
}
