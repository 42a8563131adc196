//! A value that turns unknown only because something else changes. It would be wrong for an
//! argument that the user sets, and for a lone unknown, which is how some providers report drift.

use crate::noise::grammar::policy;
use crate::noise::rules::Effect;
use crate::noise::site::Site;
use crate::noise::{Finding, Kind};
use crate::plan::{NoSource, Reason};
use crate::value::{Side, Step, Value};

const UNSET: Finding = Finding::proved(
    Kind::Computed,
    "The configuration does not set it, and it turns unknown only because of another change.",
);
const UNSET_IN_BLOCK: Finding = Finding::likely(
    Kind::Computed,
    "No block in the configuration sets it, and it turns unknown only because of another change.",
    "A dynamic block could set it without showing in the plan. The .tf file would settle it.",
);

pub fn detect(site: &Site) -> Option<Finding> {
    if !site.edit.turns_unknown() {
        return None;
    }
    if site.subject.block?.sets(site.path) {
        return renders_the_same(site);
    }
    let may_be_block = site.path.len() > 1 || site.edit.before().is_some_and(Value::is_blocks);
    let finding = if may_be_block { UNSET_IN_BLOCK } else { UNSET };
    (is_effect(site) && !is_in_dynamic_block(site)).then_some(finding)
}

/// Whether something else explains the unknown. What forces a replacement is a cause.
pub fn is_effect(site: &Site) -> bool {
    let subject = site.subject;
    let mut triggers =
        subject.entry.replace_paths.iter().filter(|trigger| trigger.overlaps(site.path));
    let has_cause = subject.entry.action.is_replace() || !subject.causes.is_empty();
    has_cause
        && triggers.all(|trigger| {
            trigger.len() < site.path.len()
                && subject.causes.iter().any(|cause| trigger.overlaps(&cause.path))
        })
}

/// Blocks that the configuration does not show, and whose known values change, are written by
/// `dynamic`. There silence does not mean unset.
fn is_in_dynamic_block(site: &Site) -> bool {
    let subject = site.subject;
    let is_new_with_values = matches!(site.path.get(1), Some(Step::Element(_)))
        && site.ancestor(2, Side::After).is_some_and(|block| {
            block.any(&|leaf| !leaf.is_container() && !leaf.is_unknown() && !leaf.is_zero())
        });
    !subject.entry.action.is_replace()
        && is_new_with_values
        && subject.block.is_some_and(|block| !block.sets(&site.path[..1]))
}

/// A deferred data source whose inputs are all known and, by a cited rule, give the old value.
fn renders_the_same(site: &Site) -> Option<Finding> {
    let (judge, entry) = (site.subject.judge, site.subject.entry);
    let old = site.edit.before().filter(|old| old.get(policy::STATEMENT).is_some())?;
    let trace = judge.plan.configuration.as_ref()?.trace(&entry.address, site.path, &NoSource);
    let ([target], []) = (trace.targets.as_slice(), trace.dead_ends.as_slice()) else {
        return None;
    };
    let named =
        judge.reads.get(target.name.as_str())?.iter().filter(|read| target.names(&read.address));
    let [read] = named.take(2).collect::<Vec<_>>()[..] else { return None };
    let output = [Step::Key(target.attribute.clone()?)];
    let rule = judge
        .rules
        .built_in(read)
        .into_iter()
        .find(|rule| matches!(rule.effect, Effect::Renders) && rule.names(&output))?;
    let is_same = read.reason != Some(Reason::InCheck)
        && policy::are_equal(old, &policy::from_blocks(&read.after)?);
    is_same.then(|| Finding::cited(Kind::Computed, &rule))
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::update;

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
    fn an_unknown_that_forces_the_replacement_is_real() {
        let replaced = update(BEFORE, r#"{"a":"?","out":"?"}"#).configured("{}").replaced_by("a");
        assert_eq!(replaced.judged(), ["a: real", "out: noise computed"]);
    }
}
