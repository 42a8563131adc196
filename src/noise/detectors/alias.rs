//! Two names for one thing: `target_key_id` becomes what the old object has in `target_key_arn`.
//! It would be wrong where the two attributes share a stem and are about different things.

use crate::names::same_stem;
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind};
use crate::value::{Side, Step};

const SAME_STEM: &str = "Only the names say that the two attributes are about one thing. The provider's documentation would settle it.";

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    let (old, new) = context.plain_pair()?;
    let key = context.key()?;
    if old.as_str()?.is_empty() || new.as_str()?.is_empty() {
        return None;
    }
    let old_block = context.parent(Side::Before)?.as_map()?;
    let sibling = same_stem(key).find(|sibling| old_block.get(sibling) == Some(new))?;

    // A sibling that changes too, or that the user sets, is not the server's other name for it.
    let planned = context.parent(Side::After)?.get(&sibling)?;
    let stays = planned == new || planned.is_unknown();
    let path = context.path.prefix(context.path.len() - 1).join(Step::Key(sibling.as_str().into()));
    let is_set = context.resource.block.is_some_and(|block| block.sets(&path));
    let evidence = format!("The old object already holds the planned value, as {sibling}.");
    let finding =
        Finding { evidence: evidence.into(), ..Finding::likely(Kind::Equivalent, "", SAME_STEM) };
    (stays && !is_set).then_some(finding)
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{Case, update};

    fn becomes_its(sibling: &str) -> Case {
        let object = |id: &str| format!(r#"{{"role_id":"{id}","{sibling}":"arn:7"}}"#);
        update(&object("7"), &object("arn:7"))
    }

    #[test]
    fn the_sibling_must_have_the_same_stem_and_be_the_servers() {
        assert_eq!(becomes_its("role_arn").verdict(), "likely");
        assert_eq!(becomes_its("backup_role_arn").verdict(), "real");
        let set = becomes_its("role_arn").configured(r#"{"role_arn":{"constant_value":"arn:7"}}"#);
        assert_eq!(set.verdict(), "real");
    }
}
