//! Judges what changed outside. Each change is taken as the update that would undo it, so that the
//! same detectors and rules apply.

use super::detectors::is_bookkeeping;
use super::{Finding, Judge, Judged, Kind};
use crate::diff::{Change, Diff, Edit};
use crate::names::{Support, Veto};
use crate::plan::{Action, Entry};
use crate::secrets::mask;
use crate::value::{Text, Value};

const READ_AS_EMPTY: Finding = Finding::likely(
    Kind::NullEmpty,
    "The state had null where the refresh reads an empty value, or the other way round.",
    "An empty value can be a switch, and somebody may have set it.",
);
const BOOKKEEPING: Finding = Finding::likely(
    Kind::ServerOnly,
    "Its name and both its values look like the server's bookkeeping.",
    "Something wrote to the object, perhaps in a place that the provider does not read.",
);
const MAY_BE_ROTATED: &str = "A secret that somebody changed outside would look the same.";

impl Judge<'_> {
    /// Gives one [`Judged`] for each change from the stored object to the live one.
    pub fn judge_drift(&self, drift: &Entry) -> Vec<Judged> {
        let Diff { changes, has_unpaired } = Diff::between(&drift.before, &drift.after);
        if drift.action != Action::Update {
            return changes.into_iter().map(Judged::real).collect();
        }
        let (before, after) = (drift.after.clone(), drift.before.clone());
        let undoing = Entry { before, after, ..drift.clone() };
        let inverse = Diff { changes: changes.iter().map(Change::inverse).collect(), has_unpaired };
        let undone = self.judge(&undoing, inverse);
        let turn_back = |(undone, change)| self.turned_back(drift, undone, change);
        undone.iter().zip(changes).map(turn_back).collect()
    }

    /// The same, where the plan has the update that undoes it, and that is judged already.
    pub fn judge_undone_drift(&self, drift: &Entry, undone: &[Judged]) -> Vec<Judged> {
        undone
            .iter()
            .map(|undone| self.turned_back(drift, undone, undone.change.inverse()))
            .collect()
    }

    fn turned_back(&self, drift: &Entry, undone: &Judged, change: Change) -> Judged {
        let finding = match undone.finding.clone() {
            // Here the stored secret is always "the one last written", which proves nothing.
            Some(finding) if finding.kind == Kind::SecretRoundTrip => {
                let was_clear = !change.edit.before().is_some_and(mask::reads_as_mask);
                was_clear.then(|| finding.doubted(MAY_BE_ROTATED))
            }
            None if undone.overruled_by.is_none() => self.of_refresh(drift, &change),
            finding => finding,
        };
        let hint = undone.hint.filter(|hint| finding.is_none() && hint.is_symmetric());
        Judged { change, finding, hint, overruled_by: undone.overruled_by.clone(), ..*undone }
    }

    /// What no plan would undo, so that no detector looks for it.
    fn of_refresh(&self, drift: &Entry, Change { path, edit }: &Change) -> Option<Finding> {
        let Edit::Replaced(old, new) = edit else { return None };
        if old.is_empty() && new.is_empty() {
            return Some(READ_AS_EMPTY);
        }
        let block = self.index.plan.info.block(&drift.address);
        let is_entry = |key: &Text| Veto::Labels.is_in(key) || Veto::Entries.is_in(key);
        let is_users = block.is_some_and(|block| block.sets(path)) || path.keys().any(is_entry);
        let (key, texts) = (path.last()?.key()?, [old, new].map(Value::as_scalar));
        let counts = texts.map(|text| text?.parse::<u64>().ok());
        let counts_up =
            Support::WriteCounter.is_in(key) && counts[0].is_some() && counts[0] < counts[1];
        let is_stamp = texts.iter().all(|text| text.is_some_and(|text| is_bookkeeping(key, text)));
        (!is_users && (counts_up || is_stamp)).then_some(BOOKKEEPING)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Address, Plan};
    use crate::rules::Rules;
    use crate::value::sample;

    fn verdict(stored: &str, live: &str) -> &'static str {
        let address = Address::parse("box.a").unwrap();
        let drift = Entry::new(address, Action::Update, sample(stored), sample(live));
        let (plan, rules) = (Plan { drift: vec![drift], ..Plan::default() }, Rules::default());
        let judged =
            Judge::new(&crate::noise::PlanIndex::new(&plan, &rules)).judge_drift(&plan.drift[0]);
        judged.iter().map(Judged::verdict).min().unwrap().name()
    }

    #[test]
    fn what_a_refresh_does_by_itself_is_noise_and_its_twin_is_real() {
        let (clear, masked) = (r#"{"p":{"!":"hunter2"}}"#, r#"{"p":{"!":"********"}}"#);
        for (stored, live, expected) in [
            (r#"{"id":"a1","d":"{}"}"#, r#"{"id":"a1","d":"{\"_id\":\"a1\"}"}"#, "noise"),
            (r#"{"id":"a1","d":"{\"_id\":\"a1\"}"}"#, r#"{"id":"a1","d":"{}"}"#, "real"),
            (r#"{"m":[{"labels":null}]}"#, r#"{"m":[{"labels":{}}]}"#, "likely noise"),
            (r#"{"m":[{"labels":null}]}"#, r#"{"m":[{"labels":{"a":"b"}}]}"#, "real"),
            (r#"{"generation":4}"#, r#"{"generation":5}"#, "likely noise"),
            (r#"{"generation":5}"#, r#"{"generation":1}"#, "real"),
            (r#"{"engine_version":14}"#, r#"{"engine_version":15}"#, "real"),
            (r#"{"etag":"a1"}"#, r#"{"etag":"b2"}"#, "likely noise"),
            (r#"{"tags":{"etag":"a1"}}"#, r#"{"tags":{"etag":"b2"}}"#, "real"),
            (clear, masked, "likely noise"),
            (r#"{"p":{"!":"$6$a$first"}}"#, r#"{"p":{"!":"$6$b$second"}}"#, "real"),
        ] {
            assert_eq!(verdict(stored, live), expected, "{live}");
        }
    }
}
