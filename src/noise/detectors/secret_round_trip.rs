//! A secret that the API reads back masked, hashed or not at all. A rotation gives the very
//! same change, so only a record of what was last written proves anything.

use sha2::{Digest, Sha256};

use super::server_only;
use crate::diff::{Change, Diff, Edit};
use crate::noise::context::ChangeContext;
use crate::noise::{Finding, Kind};
use crate::rules::Shape;
use crate::secrets::mask::{self, reads_as_mask};
use crate::value::{Side, Step, Value};

const AS_WRITTEN: Finding = Finding::proved(
    Kind::SecretRoundTrip,
    "The API does not read this secret back, and the planned value is the one that was last written.",
);
const DIGEST: Finding =
    Finding::proved(Kind::SecretRoundTrip, "The old value is the SHA-256 of the planned one.");
const MASKED: Finding = Finding::likely(
    Kind::SecretRoundTrip,
    "The old value is a mask or a hash, as an API gives back in place of a secret.",
    "A rotation would look the same. The plan that was applied last would settle it: see --since.",
);

/// The old values that a rule knows to stand in for a secret.
pub struct Placeholders<'a> {
    pub values: &'a [Shape],
    pub finding: Finding,
}

/// What a look inside the secret shows, the weakest first. It holds no text of the secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Placeholder,
    Mask,
    AsWritten,
    Digest,
    OwnId,
}

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    context.edit.after().filter(|new| new.is_secret())?;
    judge(context, None)
}

pub fn judge(context: &ChangeContext, known: Option<Placeholders>) -> Option<Finding> {
    let (old, new) = match context.edit {
        Edit::Added(new) => (&Value::Null, new),
        Edit::Replaced(old, new) => (old, new),
        _ => return None,
    };
    let resource = context.resource;
    let recorded = |object, side| resource.counterpart(object, context.path, side);
    let records = [
        resource.drift.and_then(|drift| recorded(&drift.before, Side::Before)),
        resource.previous.and_then(|previous| recorded(&previous.after, Side::After)),
    ];
    let placeholders = known.as_ref().map_or(&[][..], |known| known.values);
    let round_trip = RoundTrip { context, records, placeholders };
    let finding = match old.inspect(|old| new.inspect(|new| round_trip.whole(old, new)))? {
        Sign::Placeholder => known?.finding,
        Sign::Mask => MASKED,
        Sign::AsWritten => AS_WRITTEN,
        Sign::Digest => DIGEST,
        Sign::OwnId => server_only::OWN_ID,
    };
    // Text hides most drift, so the record that shows a rotation may only be missing.
    (finding.doubt.is_none() || !resource.is_from_text()).then_some(finding)
}

struct RoundTrip<'a> {
    context: &'a ChangeContext<'a>,
    /// What the last apply stored, and what the previous plan set.
    records: [Option<Value>; 2],
    placeholders: &'a [Shape],
}

impl RoundTrip<'_> {
    /// A mark can cover a whole document or block. Then every difference inside must be noise.
    fn whole(&self, old: &Value, new: &Value) -> Option<Sign> {
        if !(old.opened().is_container() && new.opened().is_container()) {
            return self.leaf(old, new, &[]);
        }
        // `None`, for a difference that is real, sorts before every sign.
        Diff::between(old, new).changes.iter().map(|change| self.part(change)).min()?
    }

    fn part(&self, Change { path, edit }: &Change) -> Option<Sign> {
        match edit {
            Edit::Added(new) => self.leaf(&Value::Null, new, path),
            Edit::Replaced(old, new) => self.leaf(old, new, path),
            Edit::Removed(old) => {
                server_only::is_own_id(self.context, path.last()?.key()?, old, path.len() == 1)
                    .then_some(Sign::OwnId)
            }
            _ => None,
        }
    }

    fn leaf(&self, old: &Value, new: &Value, inner: &[Step]) -> Option<Sign> {
        if reads_as_mask(new) || new.is_empty() || new.has_unknown() || new.is_partial() {
            return None;
        }
        let (old_text, new_text) =
            (old.as_str().unwrap_or_default(), new.as_str().unwrap_or_default());
        if old_text.len() == 64 && old_text == format!("{:x}", Sha256::digest(new_text)) {
            return Some(Sign::Digest);
        }
        let unproved = if Shape::any_admits(self.placeholders, old) {
            Some(Sign::Placeholder)
        } else if reads_as_mask(old)
            || mask::is_hash(old_text)
            || is_partly_masked(old_text, new_text)
        {
            Some(Sign::Mask)
        } else if old.is_empty() {
            None
        } else {
            return None;
        };
        let sides = self.records.iter().zip([Side::Before, Side::After]);
        let written: Vec<Value> = sides
            .filter_map(|(record, side)| {
                self.context.resource.counterpart(record.as_ref()?, inner, side)
            })
            .filter(|record| record != old && !record.is_empty() && !reads_as_mask(record))
            .collect();
        match written.as_slice() {
            // One hash in place of another is how a hashed password is rotated.
            [] => unproved.filter(|_| !mask::is_hash(new_text)),
            _ => written.iter().all(|record| record == new).then_some(Sign::AsWritten),
        }
    }
}

/// `sk_****1234`, where the ends that show are those of the planned value. Also a run of `x` or
/// `-`, which elsewhere would be no sign of a secret.
fn is_partly_masked(old: &str, new: &str) -> bool {
    let ends = old.split_once("***").map(|(head, tail)| (head, tail.trim_start_matches('*')));
    ends.is_some_and(|(head, tail)| new.starts_with(head) && new.ends_with(tail))
        || old.len() >= 6 && old.bytes().all(|byte| b"xX-".contains(&byte))
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{Case, update};

    fn secret(value: &str) -> String {
        format!(r#"{{"s":{{"!":{value:?}}}}}"#)
    }

    fn written(old: &str, new: &str) -> Case {
        update(&secret(old), &secret(new))
    }

    #[test]
    fn a_mask_is_likely_noise_only_on_the_old_side() {
        assert_eq!(written("****", "pw").verdicts(), ["likely secret-round-trip"]);
        assert_eq!(written("pw", "****").verdicts(), ["real"]);
        assert_eq!(written("pw1", "pw2").verdicts(), ["real"]);
        assert_eq!(written("***34", "1234").verdicts(), ["likely secret-round-trip"]);
        assert_eq!(written("***34", "1235").verdicts(), ["real"]);
    }

    #[test]
    fn a_record_tells_a_round_trip_from_a_rotation() {
        let stored = |value| written("****", "pw").drifted_from(&secret(value)).verdicts();
        assert_eq!(stored("pw"), ["noise secret-round-trip"]);
        assert_eq!(stored("old"), ["real"]);
        assert_eq!(written("****", "pw").again().verdicts(), ["noise secret-round-trip"]);
        assert_eq!(written("****", "pw").since(written("****", "old")).verdicts(), ["real"]);
    }

    #[test]
    fn an_empty_value_needs_a_record() {
        assert_eq!(written("", "pw").verdicts(), ["real"]);
        assert_eq!(
            written("", "pw").drifted_from(&secret("pw")).verdicts(),
            ["noise secret-round-trip"]
        );
    }

    #[test]
    fn an_edit_beside_the_mask_inside_a_marked_document_is_real() {
        let old = r#"{"k":"****","port":1}"#;
        assert_eq!(written(old, r#"{"k":"pw","port":1}"#).verdicts(), ["likely secret-round-trip"]);
        assert_eq!(written(old, r#"{"k":"pw","port":2}"#).verdicts(), ["real"]);
    }
}
