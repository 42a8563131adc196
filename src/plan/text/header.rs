//! The comments above a resource, and the line that opens it.

use super::line::{PlanLine, PlanLines, PlanSign};
use super::token;
use crate::plan::{Action, Address, Entry, Mode, Reason, Replacement};
use crate::value::{Text, Value};

/// The part of a plan that a resource belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanSection {
    Planned,
    Drift,
    Deferred,
}

/// How many lines, blank ones too, may stand between a header and its resource.
const MAX_NOTES: usize = 8;
const REPLACE: Action = Action::Replace(Replacement::DestroyFirst);

/// What a header means, by how the phrase after its address starts.
const PHRASES: [(&str, Action, PlanSection); 17] = [
    ("will be created", Action::Create, PlanSection::Planned),
    ("will be updated", Action::Update, PlanSection::Planned),
    ("will be destroyed", Action::Delete, PlanSection::Planned),
    ("must be replaced", REPLACE, PlanSection::Planned),
    ("will be replaced", REPLACE, PlanSection::Planned),
    ("is tainted, so", REPLACE, PlanSection::Planned),
    ("will be read", Action::Read, PlanSection::Planned),
    ("will be imported", Action::Import, PlanSection::Planned),
    ("will be invoked", Action::Invoke, PlanSection::Planned),
    ("will be removed from", Action::Forget, PlanSection::Planned),
    ("will no longer be managed", Action::Forget, PlanSection::Planned),
    ("has moved to ", Action::Move, PlanSection::Planned),
    ("has changed", Action::Update, PlanSection::Drift),
    ("has been changed", Action::Update, PlanSection::Drift),
    ("has been deleted", Action::Delete, PlanSection::Drift),
    ("has been removed", Action::Delete, PlanSection::Drift),
    ("was deferred", Action::Update, PlanSection::Deferred),
];

/// The reason for an action, by what the phrase or a note below it holds. The first match counts.
const REASONS: [(&str, Reason); 15] = [
    ("is not in for_each map", Reason::EachKey),
    ("is out of range for count", Reason::CountIndex),
    (", which is not in configuration", Reason::NoMoveTarget),
    ("(because module.", Reason::NoModule),
    ("is not in configuration", Reason::NoResource),
    ("(because resource ", Reason::WrongRepetition),
    ("enabled is false", Reason::Disabled),
    ("values not yet known", Reason::ConfigUnknown),
    ("with changes pending", Reason::DependencyPending),
    ("to verify a check block", Reason::InCheck),
    ("(because lifecycle.destroy", Reason::DestroyIsFalse),
    ("is tainted", Reason::Tainted),
    ("as requested", Reason::Requested),
    ("replace_triggered_by", Reason::Triggered),
    ("must be replaced", Reason::CannotUpdate),
];

/// `# ADDRESS will be created`
#[derive(Debug)]
pub struct Header<'a> {
    address: &'a str,
    deposed: Option<&'a str>,
    phrase: &'a str,
    pub has_hash: bool,
    /// `None` for a phrase from a newer engine, or a comment that is no header.
    meaning: Option<(Action, PlanSection)>,
}

impl<'a> Header<'a> {
    pub fn parse(line: &PlanLine<'a>) -> Option<Self> {
        Self::of(line.comment()?.trim_start_matches(['#', ' ']))
    }

    /// Rendered Markdown drops the `#`. Only the resource below can then tell a header from prose.
    pub fn without_hash(line: &PlanLine<'a>, mut below: PlanLines) -> Option<Self> {
        let header = Self::of(line.body).filter(|header| header.meaning.is_some())?;
        let is_note = |line: &PlanLine| line.is_blank() || line.body.starts_with(['(', '#']);
        let opening = below.by_ref().take(MAX_NOTES).find(|line| !is_note(line))?;
        let opener = Opener::parse(&opening.as_opening())?;
        header.describes(&opener).then_some(Self { has_hash: false, ..header })
    }

    fn of(text: &'a str) -> Option<Self> {
        let (address, rest) = split_address(text)?;
        let deposed =
            rest.strip_prefix("(deposed object ").and_then(|inside| inside.split_once(") "));
        // A wrapper may add its own name for the resource in brackets, too.
        let bracketed = rest.strip_prefix('(').and_then(|inside| inside.split_once(") "));
        let phrase = bracketed.map_or(rest, |(_, phrase)| phrase);
        let known = PHRASES.iter().find(|(start, ..)| phrase.starts_with(start));
        let meaning = known.map(|(_, action, section)| (action.clone(), *section));
        Some(Self {
            address,
            deposed: deposed.map(|(key, _)| key),
            phrase,
            has_hash: true,
            meaning,
        })
    }

    pub fn section(&self) -> Option<PlanSection> {
        self.meaning.as_ref().map(|(_, section)| *section)
    }

    pub fn describes(&self, opener: &Opener) -> bool {
        let address = self.phrase.strip_prefix("has moved to ").unwrap_or(self.address);
        Address::parse(address).is_some_and(|parsed| parsed.block() == opener.address.block())
    }

    /// The entry, as yet without its values.
    pub fn entry(&self, notes: &[&str], opener: Option<&Opener>) -> Entry {
        // A bug report can have anything in place of a name.
        let resource_type = opener.map_or("unknown", |opener| &opener.address.resource_type);
        let address =
            |text| Address::parse(text).unwrap_or_else(|| Address::opaque(text, resource_type));
        let mut entry =
            Entry::new(address(self.address), self.action(opener), Value::Null, Value::Null);
        entry.deposed = self.deposed.map(Text::from);
        if let Some(target) = self.phrase.strip_prefix("has moved to ") {
            entry.moved_from = Some(std::mem::replace(&mut entry.address, address(target)).into());
        } else {
            entry.reason = reason(self.phrase);
        }
        for note in notes {
            let inside = |start| note.strip_prefix(start)?.strip_suffix(')');
            if let Some(source) = inside("(moved from ") {
                entry.moved_from = Some(address(source).into());
            } else if let Some(id) = inside("(imported from ") {
                entry.import = Some(id.trim_matches('"').into());
            } else if note.starts_with("imported using") || *note == "(will be imported first)" {
                entry.import = Some(Value::Null);
            } else if entry.reason.is_none() {
                entry.reason = reason(note);
            }
        }
        if entry.action == Action::Import || entry.action == Action::Move && entry.import.is_some()
        {
            entry.action = Action::Import;
            entry.import.get_or_insert_default();
        }
        entry
    }

    /// Only the sign gives the order of a replacement, and one that destroys is never overruled.
    fn action(&self, opener: Option<&Opener>) -> Action {
        let Some((action, _)) = &self.meaning else { return Action::Other(self.phrase.into()) };
        match opener.and_then(Opener::action) {
            None if *action == REPLACE && !self.phrase.contains("not be destroyed") => {
                Action::Replace(Replacement::InSomeOrder)
            }
            _ if action.is_replace() && self.phrase.contains("not be destroyed") => {
                Action::Replace(Replacement::ForgetOld)
            }
            Some(signed) if signed.is_destructive() && !action.forgets() => signed,
            _ => action.clone(),
        }
    }
}

fn reason(text: &str) -> Option<Reason> {
    REASONS.iter().find(|(words, _)| text.contains(words)).map(|(_, reason)| reason.clone())
}

/// Splits at the first space outside quotes, where what comes before it has a dot.
pub fn split_address(text: &str) -> Option<(&str, &str)> {
    let mut rest = text;
    loop {
        rest = &rest[rest.find([' ', '"'])?..];
        if let Some(tail) = rest.strip_prefix(' ') {
            let address = &text[..text.len() - rest.len()];
            return address.contains('.').then_some((address, tail.trim_start()));
        }
        (_, rest) = token::quoted(rest)?;
    }
}

/// `~ resource "TYPE" "NAME" {`
#[derive(Debug)]
pub struct Opener<'a> {
    sign: Option<PlanSign>,
    /// Without its module or key, which only the header gives.
    pub address: Address,
    /// From the brace on.
    pub rest: &'a str,
}

impl<'a> Opener<'a> {
    pub fn parse(line: &PlanLine<'a>) -> Option<Self> {
        let (keyword, rest) = line.body.split_once(' ')?;
        let mode = if keyword == "resource" { Mode::Managed } else { Mode::from_keyword(keyword)? };
        let (resource_type, rest) = token::quoted(rest)?;
        let (name, rest) = token::quoted(rest.trim_start())?;
        let rest = rest.trim_start();
        if !rest.starts_with('{') && !rest.starts_with(token::MASK) {
            return None;
        }
        let text = format!("{}{resource_type}.{name}", mode.prefix());
        let address =
            Address::parse(&text).unwrap_or_else(|| Address::opaque(&text, &resource_type));
        Some(Self { sign: line.sign, address, rest })
    }

    pub fn action(&self) -> Option<Action> {
        Some(match self.sign? {
            PlanSign::Add => Action::Create,
            PlanSign::Remove => Action::Delete,
            PlanSign::Update => Action::Update,
            PlanSign::DestroyThenCreate => REPLACE,
            PlanSign::CreateThenDestroy => Action::Replace(Replacement::CreateFirst),
            PlanSign::ForgetAndCreate => Action::Replace(Replacement::ForgetOld),
            PlanSign::Forget => Action::Forget,
            PlanSign::Read => Action::Read,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(header: &str, notes: &[&str]) -> Entry {
        Header::parse(&PlanLine::of(header)).unwrap().entry(notes, None)
    }

    #[test]
    fn a_key_cannot_pose_as_the_phrase() {
        let entry =
            entry(r#"# a.b["\" will be created"] (deposed object 1f) will be destroyed"#, &[]);
        assert_eq!(entry.address.as_str(), r#"a.b["\" will be created"]"#);
        assert_eq!((entry.action, entry.deposed), (Action::Delete, Some("1f".into())));
    }

    #[test]
    fn notes_give_the_reason_the_move_and_the_import() {
        let notes = ["(because module.m is not in configuration)", "(moved from a.c)"];
        let destroyed = entry("# module.m.a.b will be destroyed", &notes);
        assert_eq!(destroyed.reason, Some(Reason::NoModule));
        assert_eq!(destroyed.moved_from, Address::parse("a.c").map(Box::new));
        let imported = entry("# a.b must be replaced", &["(imported from \"is tainted\")"]);
        assert_eq!(imported.reason, Some(Reason::CannotUpdate));
        assert_eq!(imported.import, Some("is tainted".into()));
    }

    #[test]
    fn a_replacement_can_keep_the_old_object() {
        for phrase in [
            "must be replaced, but the existing object will not be destroyed",
            "must be replaced - older instance will not be destroyed (lifecycle.destroy = false)",
        ] {
            let action = entry(&format!("# a.b {phrase}"), &[]).action;
            assert_eq!(action, Action::Replace(Replacement::ForgetOld));
        }
    }
}
