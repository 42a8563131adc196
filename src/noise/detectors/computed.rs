//! A value that turns unknown only because something else changes. It would be wrong for an
//! argument that the user sets, and for a lone unknown, which is how some providers report drift.

use crate::grammar::{acl, policy};
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind, author};
use crate::value::{Path, Side, Step, Value};

const UNSET: Finding = Finding::proved(
    Kind::Computed,
    "The configuration does not set it, and it turns unknown only because of another change.",
);
const UNSET_IN_BLOCK: Finding = Finding::likely(
    Kind::Computed,
    "No block in the configuration sets it, and it turns unknown only because of another change.",
    "A dynamic block could set it without showing in the plan. The .tf file would settle it.",
);
const CAME_BACK: Finding = Finding::likely(
    Kind::Computed,
    "The configuration does not set it, and the last applied plan also had nothing but unknowns here.",
    "Some providers report drift this way, and the object may have drifted again. Planning straight after an apply would settle it.",
);

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    if !context.edit.turns_unknown() {
        return None;
    }
    if context.resource.block?.sets(context.path) {
        return renders_the_same(context);
    }
    if may_be_dynamic_blocks(context) || is_in_dynamic_block(context) {
        return None;
    }
    if !is_effect(context) {
        return author::is_back_after_apply(context).then_some(CAME_BACK);
    }
    let may_be_block =
        context.path.len() > 1 || context.edit.before().is_some_and(Value::is_blocks);
    Some(if may_be_block { UNSET_IN_BLOCK } else { UNSET })
}

/// Whether something else explains the unknown. What forces a replacement is a cause.
pub fn is_effect(context: &ChangeContext) -> bool {
    let resource = context.resource;
    let has_cause = resource.entry.action.is_replace() || !resource.causes.is_empty();
    let is_explained =
        |trigger: &Path| trigger.len() < context.path.len() && resource.has_cause_at(trigger);
    has_cause && resource.replace_paths_at(context.path).all(is_explained)
}

/// How a `dynamic` block looks when its `for_each` or its content is not known yet.
fn may_be_dynamic_blocks(context: &ChangeContext) -> bool {
    let resource = context.resource;
    let is_update = !resource.entry.action.is_replace();
    match context.edit.before() {
        Some(Value::List(blocks)) if blocks.is_empty() => true,
        // Its `for_each` would have to come from something in this plan that is not known either.
        Some(old) if old.is_blocks() => is_update && resource.judge.index.has_source_of_unknowns,
        Some(_) => false,
        // Only inside another block does a provider add one of its own.
        None => is_update && matches!(context.path[..], [_, Step::Element(_)]),
    }
}

/// Blocks that the configuration does not show, and that hold known values, are written by
/// `dynamic`. There silence does not mean unset.
fn is_in_dynamic_block(context: &ChangeContext) -> bool {
    let resource = context.resource;
    let is_value = |leaf: &Value| !leaf.is_container() && !leaf.is_unknown() && !leaf.is_zero();
    let is_dynamic = |position: usize| {
        matches!(context.path[position], Step::Element(_))
            && resource.block.is_some_and(|block| !block.sets(&context.path[..position]))
            && context.ancestor(position + 1, Side::After).is_some_and(|block| block.any(&is_value))
    };
    !resource.entry.action.is_replace() && (0..context.path.len()).any(is_dynamic)
}

/// A deferred data source whose inputs are all known and, by a cited rule, give the old value.
fn renders_the_same(context: &ChangeContext) -> Option<Finding> {
    let (judge, entry) = (context.resource.judge, context.resource.entry);
    let old = context.edit.before().filter(|old| matches!(old, Value::Document(_)))?;
    let document = judge.index.deferred.behind(entry, context.path)?;
    let arguments = &document.read.after;
    let is_same = policy::from_blocks(arguments).is_some_and(|new| policy::are_equal(old, &new))
        || acl::is_described_by(old, arguments);
    is_same.then(|| Finding::cited(Kind::Computed, &document.rule))
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{Case, update};

    const BEFORE: &str = r#"{"a":1,"out":"x"}"#;

    #[test]
    fn an_unknown_needs_a_cause_and_no_argument() {
        let beside_edit = || update(BEFORE, r#"{"a":2,"out":"?"}"#);
        assert_eq!(beside_edit().configured("{}").judged(), ["a: real", "out: noise computed"]);
        let set = beside_edit().configured(r#"{"out":{"references":["x.y.id"]}}"#);
        assert_eq!(set.judged(), ["a: real", "out: real"]);
        assert_eq!(update(BEFORE, r#"{"a":1,"out":"?"}"#).configured("{}").judged(), ["out: real"]);
    }

    #[test]
    fn without_a_configuration_silence_is_not_unset() {
        assert_eq!(update(BEFORE, r#"{"a":2,"out":"?"}"#).judged(), ["a: real", "out: real"]);
    }

    #[test]
    fn inside_a_block_it_is_only_likely_and_inside_a_dynamic_one_real() {
        let edit = || update(r#"{"b":[{"n":1,"out":"x"}]}"#, r#"{"b":[{"n":2,"out":"?"}]}"#);
        let written = edit().configured(r#"{"b":[{"n":{"constant_value":2}}]}"#);
        assert_eq!(written.verdicts(), ["real", "likely computed"]);
        assert_eq!(edit().configured("{}").verdicts(), ["real", "real"]);
    }

    #[test]
    fn blocks_that_turn_unknown_may_be_dynamic() {
        let edit = |old: &str, new: &str| {
            update(&format!(r#"{{"a":1,"b":{old}}}"#), &format!(r#"{{"a":2,"b":{new}}}"#))
        };
        let of_blocks = |case: Case| case.configured("{}").run()[1].verdict().name();
        assert_eq!(of_blocks(edit("[]", r#""?""#)), "real");
        assert_eq!(of_blocks(edit("[]", r#"[{"arn":"?"}]"#)), "real");
        assert_eq!(of_blocks(edit(r#"[{"n":1}]"#, r#""?""#)), "likely noise");
        assert_eq!(of_blocks(edit(r#"[{"n":1}]"#, r#""?""#).beside_a_create()), "real");
        let nested = edit(r#"[{"env":[{"n":1,"v":"x"}]}]"#, r#"[{"env":[{"n":1,"v":"?"}]}]"#);
        assert_eq!(nested.configured(r#"{"b":[{}]}"#).verdicts(), ["real", "real"]);
    }

    #[test]
    fn a_lone_unknown_must_have_been_alone_last_time_too() {
        let lone = |old: &str| {
            update(&format!(r#"{{"a":1,"out":"{old}"}}"#), r#"{"a":1,"out":"?"}"#).configured("{}")
        };
        assert_eq!(lone("y").since(lone("x")).verdicts(), ["likely computed"]);
        assert_eq!(lone("x").since(update(BEFORE, r#"{"a":2,"out":"?"}"#)).verdicts(), ["real"]);
        let set = lone("x").configured(r#"{"out":{}}"#);
        assert_eq!(set.again().verdict(), "real");
    }

    #[test]
    fn an_unknown_that_forces_the_replacement_is_real() {
        let replaced = update(BEFORE, r#"{"a":"?","out":"?"}"#).configured("{}").replaced_by("a");
        assert_eq!(replaced.judged(), ["a: real", "out: noise computed"]);
    }
}
