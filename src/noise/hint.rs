//! What a real change resembles. A hint saves the reviewer a moment, lowers no verdict, and must
//! be true.

use super::context::ChangeContext;
use super::detectors::{is_zero_against_nothing, moves_partial_blocks};
use super::likeness::{self, Likeness};
use super::reader::Reader;
use crate::diff::{Edit, Respelling};
use crate::secrets::mask;
use crate::value::{Side, Step, Value};

/// Lists longer than this are not searched for each of their changed elements.
const MAX_SEARCHED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    NewOrder,
    /// In a text plan, blocks move and their hidden parts do not.
    NewOrderOfWhatShows,
    CameBack,
    UndoesDrift,
    /// One word for another, which a person or the server may have chosen.
    MayUndoDrift,
    /// The drift is inverted, but it looks like the server's own way to write the value.
    ReadsBackOtherwise,
    NotConfigured,
    MayBeDynamic,
    WasMasked,
    Payload,
    Whitespace,
    Case,
    Quotes,
    Respelt,
    Empty,
}

impl Hint {
    /// Whether it says how the two sides are alike, and not how the difference came about.
    pub fn is_symmetric(self) -> bool {
        match self {
            Self::NewOrder
            | Self::NewOrderOfWhatShows
            | Self::Payload
            | Self::Whitespace
            | Self::Case
            | Self::Quotes
            | Self::Respelt
            | Self::Empty => true,
            Self::CameBack
            | Self::UndoesDrift
            | Self::MayUndoDrift
            | Self::ReadsBackOtherwise
            | Self::NotConfigured
            | Self::MayBeDynamic
            | Self::WasMasked => false,
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::NewOrder => "same elements, new order",
            Self::NewOrderOfWhatShows => "a new order, if the hidden parts are alike",
            Self::CameBack => "came back after the last apply",
            Self::UndoesDrift => "undoes a change made outside",
            Self::MayUndoDrift => "may undo a change made outside",
            Self::ReadsBackOtherwise => "reads back differently from what was applied",
            Self::NotConfigured => "not in the configuration",
            Self::MayBeDynamic => "an output, unless a dynamic block sets it",
            Self::WasMasked => "the old value is a mask",
            Self::Payload => "may be read byte for byte",
            Self::Whitespace => "only white space differs",
            Self::Case => "only the case differs",
            Self::Quotes => "only the quotes differ, and so the type",
            Self::Respelt => "the same only to a reader that parses it",
            Self::Empty => "an empty value can be a switch",
        }
    }
}

pub fn find(context: &ChangeContext) -> Option<Hint> {
    if context.edit.turns_unknown() {
        let is_unset = context.resource.block.is_some_and(|block| !block.sets(context.path));
        let was_list = context.edit.before().and_then(Value::as_list).is_some();
        let came_back = context.came_back.then_some(Hint::CameBack);
        return came_back.or((is_unset && was_list).then_some(Hint::MayBeDynamic));
    }
    let resemblance = resemblance(context);
    if resemblance == Some(Hint::NewOrder) {
        resemblance
    } else if context.came_back {
        Some(Hint::CameBack)
    } else if resemblance.is_some() {
        resemblance
    } else if inverts_drift(context).unwrap_or(false) {
        Some(of_inverted_drift(context))
    } else {
        is_unconfigured(context).then_some(Hint::NotConfigured)
    }
}

fn resemblance(context: &ChangeContext) -> Option<Hint> {
    match context.edit {
        Edit::Reordered(reorder) if moves_partial_blocks(reorder) => {
            Some(Hint::NewOrderOfWhatShows)
        }
        Edit::Reordered(reorder) => reorder.is_permutation().then_some(Hint::NewOrder),
        Edit::Respelled(Respelling::KeyOrder, old, new) => {
            (old.children().count() == new.children().count()).then_some(Hint::NewOrder)
        }
        Edit::Respelled(Respelling::KeyQuotes, ..) => Some(Hint::Quotes),
        Edit::Respelled(Respelling::Layout, ..) => Some(Hint::Payload),
        Edit::Respelled(Respelling::Comments, ..) => {
            (Reader::of(context) == Reader::Bytes).then_some(Hint::Payload)
        }
        _ if context.resource.is_from_text() && was_masked(context) => Some(Hint::WasMasked),
        _ if is_zero_against_nothing(context) && context.edit.values().all(is_blank) => {
            Some(Hint::Empty)
        }
        _ => {
            let (old, new) = context.texts()?;
            Some(match Likeness::of(context)? {
                Likeness::Quotes => Hint::Quotes,
                Likeness::WhiteSpace => Hint::Whitespace,
                _ if likeness::differ_only_in_case(old, new) => Hint::Case,
                _ => Hint::Respelt,
            })
        }
    }
}

/// Empty, or a container of nothing else: `0` and `false` speak for themselves.
fn is_blank(value: &Value) -> bool {
    !value.any(&|part| !part.is_container() && !part.is_empty())
}

fn was_masked(context: &ChangeContext) -> bool {
    context.edit.before().is_some_and(mask::reads_as_mask)
}

/// Whether the plan puts back what the last apply stored, which the refresh found changed.
fn inverts_drift(context: &ChangeContext) -> Option<bool> {
    let resource = context.resource;
    let drift = resource.drift.filter(|_| resource.has_drifted(context.path.attribute()))?;
    let (step, above) = context.path.split_last()?;
    let stored = resource.counterpart(&drift.before, above, Side::Before)?;
    if step.key().is_some() {
        let stored = resource
            .counterpart(&stored, std::slice::from_ref(step), Side::Before)
            .unwrap_or_default();
        let planned = context.edit.after().unwrap_or(&Value::Null);
        return Some(stored == *planned || stored.is_empty() && planned.is_empty());
    }
    let stored = stored.opened().as_list().filter(|list| list.len() <= MAX_SEARCHED)?;
    let was_stored = |value: &Value| stored.contains(value);
    Some(
        !context.edit.before().is_some_and(was_stored)
            && context.edit.after().is_none_or(was_stored),
    )
}

/// A server masks a secret, expands a shorthand, qualifies a name or has a synonym of its own.
fn of_inverted_drift(context: &ChangeContext) -> Hint {
    if was_masked(context) || is_expanded_shorthand(context) {
        return Hint::ReadsBackOtherwise;
    }
    let is_word = |value: &Value| {
        value.inspect(|value| value.as_str().is_some_and(|text| text.parse::<f64>().is_err()))
    };
    let values: Vec<&Value> = context.edit.values().filter(|value| !value.is_empty()).collect();
    match context.texts() {
        _ if values.len() < 2 || !values.into_iter().any(is_word) => Hint::UndoesDrift,
        Some((old, new)) if is_qualified(old, new) || is_qualified(new, old) => {
            Hint::ReadsBackOtherwise
        }
        _ => Hint::MayUndoDrift,
    }
}

/// `zones/a/disks/data` for `data`.
fn is_qualified(long: &str, short: &str) -> bool {
    long.strip_suffix(short).is_some_and(|qualifier| qualifier.ends_with(['/', ':']))
}

/// One word that is planned, and several others that are read back: `["ALL"]`.
fn is_expanded_shorthand(context: &ChangeContext) -> bool {
    let lists =
        [Side::Before, Side::After].map(|side| context.parent(side).and_then(Value::as_list));
    let [Some(old @ [_, _, ..]), Some([word])] = lists else { return false };
    let is_shorthand =
        word.as_str().is_some_and(|word| word == "*" || word.eq_ignore_ascii_case("all"));
    is_shorthand && !old.contains(word)
}

/// Whether a value goes, and the configuration is seen to have no line for it. One that says
/// `= []` has a line, and a `dynamic` block may have one without showing it.
fn is_unconfigured(context: &ChangeContext) -> bool {
    let Some(block) = context.resource.block.filter(|_| context.edit.removed_value().is_some())
    else {
        return false;
    };
    let depth = context.depth_of_name();
    let is_all_gone = context.ancestor(depth, Side::After).is_none_or(Value::is_empty);
    let innermost_block =
        context.path[..depth].iter().rposition(|step| matches!(step, Step::Element(_)));
    let is_block_shown =
        innermost_block.is_none_or(|position| block.sets(&context.path[..position]));
    is_all_gone && is_block_shown && !block.sets(&context.path[..depth])
}

#[cfg(test)]
mod tests {
    use super::Hint;
    use crate::noise::testing::{Case, update};

    fn hints(case: Case) -> Vec<Option<Hint>> {
        let mut hints: Vec<_> = case.run().iter().map(|judged| judged.hint).collect();
        hints.dedup();
        hints
    }

    #[test]
    fn only_what_no_server_would_respell_is_said_to_be_made_outside() {
        let inverted = |name: &str, old: &str, new: &str| {
            let planned = format!(r#"{{"{name}":{new}}}"#);
            hints(update(&format!(r#"{{"{name}":{old}}}"#), &planned).drifted_from(&planned))
        };
        assert_eq!(inverted("max", "40", "4"), [Some(Hint::UndoesDrift)]);
        assert_eq!(inverted("protocol", r#""6""#, r#""tcp""#), [Some(Hint::MayUndoDrift)]);
        assert_eq!(inverted("state", r#""INACTIVE""#, r#""ACTIVE""#), [Some(Hint::MayUndoDrift)]);
        assert_eq!(inverted("name", r#""WEB""#, r#""web""#), [Some(Hint::Case)]);
        for (old, new) in
            [(r#""zones/a/disks/data""#, r#""data""#), (r#"["INSERT","SELECT"]"#, r#"["ALL"]"#)]
        {
            assert_eq!(inverted("a", old, new), [Some(Hint::ReadsBackOtherwise)], "{new}");
        }
    }

    #[test]
    fn an_argument_that_is_written_empty_is_in_the_configuration() {
        let emptied = || update(r#"{"cidrs":["10.0.0.0/8"]}"#, r#"{"cidrs":[]}"#);
        assert_eq!(hints(emptied().configured("{}")), [Some(Hint::NotConfigured)]);
        assert_eq!(hints(emptied().configured(r#"{"cidrs":{"constant_value":[]}}"#)), [None]);
    }

    #[test]
    fn a_dynamic_block_may_be_in_the_configuration() {
        let (two, one) =
            (r#"{"rule":[{"n":1,"note":"a"},{"n":2}]}"#, r#"{"rule":[{"n":1,"note":null}]}"#);
        assert_eq!(hints(update(two, one).configured("{}")), [None]);
    }

    #[test]
    fn a_unit_in_another_case_is_not_only_the_case() {
        assert_eq!(hints(update(r#"{"memory":"512M"}"#, r#"{"memory":"512m"}"#)), [None]);
    }
}
