//! The sentences of a detail: what happens, why, what it starts from, and on what evidence.

use super::row::{name_of, verdict_role};
use super::value::inline;
use super::{Line, Role, counted, noise_kind_names, risk, some_of};
use crate::noise::{Finding, Hint, Judged, Kind, Verdict};
use crate::plan::{Action, Completeness, Form, Replacement};
use crate::review::{Chain, Needless, Rename, Resource, Review, TrailEnd};
use crate::value::hcl;

/// Links of a chain that are spelt out.
const MAX_LINKS: usize = 8;

fn sentence(label: &str, text: impl AsRef<str>) -> Line {
    Line::aligned_label(Role::Heading, label, text)
}

/// The role, the label and the sentence for what the engine does.
fn action_in_words(resource: &Resource) -> (Role, &'static str, &'static str) {
    let entry = &resource.entry;
    let replace = if resource.is_needless() { "NEEDLESS REPLACEMENT" } else { "REPLACE" };
    match &entry.action {
        Action::Delete => (Role::Danger, "DESTROY", "the object is deleted"),
        Action::Replace(Replacement::DestroyFirst) => (
            Role::Danger,
            replace,
            "the old object is destroyed first, then the new one is created",
        ),
        Action::Replace(Replacement::CreateFirst) => (
            Role::Danger,
            replace,
            "the new object is created first, then the old one is destroyed",
        ),
        Action::Replace(Replacement::InSomeOrder) => {
            (Role::Danger, replace, "the text does not say whether the old object goes first")
        }
        Action::Replace(Replacement::ForgetOld) => (
            Role::Danger,
            replace,
            "a new object is created; the old one leaves the state, and stays",
        ),
        Action::Other(_) => (
            Role::Danger,
            "UNKNOWN ACTION",
            "tfsift does not know what it does, so it counts as real",
        ),
        Action::Forget => {
            (Role::Heading, "FORGET", "the object leaves the state, and is not destroyed")
        }
        Action::Update if entry.completeness == Completeness::Fragment => (
            Role::Heading,
            "CHANGE",
            "the text does not say whether it is created, updated or destroyed",
        ),
        Action::Update if resource.changes.is_empty() && entry.is_all_read() => (
            Role::Heading,
            "UPDATE",
            "in place, with no change to show, as when a write-only argument changes",
        ),
        Action::Update => (Role::Heading, "UPDATE", "in place"),
        Action::Invoke => (Role::Heading, "INVOKE", "the action runs during apply"),
        Action::Create => (Role::Heading, "CREATE", "a new object"),
        Action::Import => {
            (Role::Heading, "IMPORT", "an existing object enters the state, unchanged")
        }
        Action::Move => (Role::Heading, "MOVE", "only its address in the state changes"),
        Action::Read => (Role::Heading, "READ", "the data source is read only during apply"),
        Action::NoOp => (Role::Heading, "NO-OP", "nothing changes"),
    }
}

/// What the engine does, and what that risks.
pub fn action(review: &Review, resource: &Resource) -> Vec<Line> {
    let entry = &resource.entry;
    let (role, label, text) = action_in_words(resource);
    let opening = match resource.verdict() {
        Verdict::Real => Line::aligned_label(role, label, text),
        verdict => Line::aligned_label(
            verdict_role(verdict),
            &verdict.name().to_uppercase(),
            noise_kind_names(&resource.changes),
        ),
    };
    let place = review.location(resource).map(|place| format!("   at {place}")).unwrap_or_default();
    let import = entry.import.as_ref().and_then(|id| match review.units[resource.unit].plan.form {
        _ if !id.is_null() => Some(format!("from {}", inline(id, 200))),
        Form::Text => (entry.action != Action::Import).then(|| "first".into()),
        Form::Json | Form::Redacted => Some("by its identity".into()),
    });
    let completeness = match entry.completeness {
        Completeness::Whole => None,
        Completeness::Abridged => Some("the text is abridged, so it may lack some changes"),
        Completeness::Cut => Some("the text ends before the resource does"),
        Completeness::Fragment => Some("these lines may be nested in blocks that the text lacks"),
    };
    let lines = [
        completeness.map(|text| sentence("EXCERPT", text)),
        import.map(|text| sentence("IMPORTED", text)),
        entry.moved_from.as_ref().map(|from| sentence("MOVED", format!("from {from}"))),
        review.reason(resource).or_else(|| forced(resource)).map(|reason| sentence("WHY", reason)),
    ];
    let opening = [opening.and(place)].into_iter().chain(risk::explained(resource));
    opening.chain(lines.into_iter().flatten()).collect()
}

/// Why the resource is replaced, where the plan gives no reason of its own.
fn forced(resource: &Resource) -> Option<String> {
    if resource.triggers.is_empty() {
        return None;
    }
    let triggers = || resource.triggers.iter();
    let is_undeclared = |change: usize| resource.changes[change].hint == Some(Hint::NotConfigured);
    Some(if resource.needless() == Some(Needless::Noise) {
        "only noise forces it: the two values mean the same".into()
    } else if resource.needless() == Some(Needless::CameBack) {
        "the last apply replaced it for this same difference, and the difference came back".into()
    } else if triggers().all(|trigger| trigger.change.is_some_and(is_undeclared)) {
        "the live object has what the configuration leaves out".into()
    } else if triggers().all(|trigger| trigger.edit.turns_unknown()) {
        "a value that cannot change in place is known only after apply".into()
    } else {
        "the provider cannot make this change in place".into()
    })
}

/// Where it starts, what it forces, and which other resource it seems to be.
pub fn relations(review: &Review, index: usize) -> Vec<Line> {
    let resource = &review.resources[index];
    let lines = [
        chain(review, index).map(|text| sentence("CHAIN", text)),
        rename(review, resource),
        shift(resource),
    ];
    lines.into_iter().flatten().collect()
}

fn chain(review: &Review, index: usize) -> Option<String> {
    match &review.resources[index].chain {
        Some(Chain::From { upstream, origin, .. }) => Some(links(review, *origin, *upstream)),
        Some(Chain::Ends { path, end, same_id }) => {
            let end = trail_end(end);
            let clue = same_id.map(|at| {
                format!(". Its old value is the id of {}, which is replaced", name_of(review, at))
            });
            Some(format!("the trail ends at {path:#}: {end}{}", clue.unwrap_or_default()))
        }
        None => match review.outline().own_item(index)?.consequences {
            0 => None,
            count => Some(format!("starts here, and forces {}", counted(count, "more change"))),
        },
    }
}

/// `a > b > here`, from `origin` down to the resource that `upstream` forces.
fn links(review: &Review, origin: usize, upstream: usize) -> String {
    let next = |&at: &usize| match review.resources[at].chain {
        Some(Chain::From { upstream, .. }) if at != origin => Some(upstream),
        _ => None,
    };
    let mut walked: Vec<usize> =
        std::iter::successors(Some(upstream), next).take(MAX_LINKS).collect();
    let reaches_origin = walked.pop_if(|last| *last == origin).is_some();
    let gap = if reaches_origin { "" } else { "... > " };
    let middle: String =
        walked.iter().rev().map(|&at| format!("{} > ", link(review, at))).collect();
    format!("{} > {gap}{middle}here", link(review, origin))
}

fn trail_end(end: &TrailEnd) -> String {
    match end {
        TrailEnd::NoConfiguration => "this plan has no configuration to follow".into(),
        TrailEnd::At(reference) => {
            format!("it comes from {reference}, which only the .tf files can explain: see --source")
        }
        TrailEnd::Unexplained => {
            let text = "the plan shows no changing resource behind it, \
                        as with a dynamic block or a function like timestamp()";
            text.into()
        }
    }
}

fn link(review: &Review, at: usize) -> String {
    let resource = &review.resources[at];
    let how = match (resource.triggers.first(), &resource.entry.action) {
        (Some(trigger), _) => format!("! {:#}", trigger.path),
        (None, Action::Read) => "(read during apply)".into(),
        (None, action) => format!("({})", action.name()),
    };
    format!("{} {how}", resource.entry.address)
}

fn rename(review: &Review, resource: &Resource) -> Option<Line> {
    let address = |at: &usize| &review.resources[*at].entry.address;
    let ambiguous = |why: &str| format!("it is ambiguous: {why}, so no moved block is offered");
    let text = match resource.rename.as_ref()? {
        Rename::To { create, differs } if differs.is_empty() => {
            format!("{} is created with the same arguments", address(create))
        }
        Rename::To { create, differs } => {
            let differs = differs.join(", ");
            format!("{} is created with the same name, and differs in {differs}", address(create))
        }
        Rename::From { delete } => {
            format!("{} is destroyed, and seems to be this same object", address(delete))
        }
        Rename::Ambiguous(1) => ambiguous("another destroyed object fits the new one as well"),
        Rename::Ambiguous(count) => ambiguous(&format!("{count} new objects fit it equally")),
        Rename::TooManyToPair => {
            "not looked for: too many of this type are both created and destroyed".into()
        }
    };
    Some(sentence("RENAME?", text))
}

fn shift(resource: &Resource) -> Option<Line> {
    let shift = resource.shift.as_ref()?;
    let dropped = match some_of(shift.dropped().map(|name| hcl::quote(name)), 5) {
        none if none.is_empty() => "nothing really goes".into(),
        names => format!("all that really goes is {names}"),
    };
    Some(sentence(
        "COUNT SHIFT",
        format!(
            "the list behind count changed, so instances take a neighbour's {}; {dropped}",
            shift.path
        ),
    ))
}

/// Each distinct finding once, with its source and what it leaves open.
pub fn evidence<'a>(changes: impl Iterator<Item = &'a Judged>, members: usize) -> Vec<Line> {
    let mut findings: Vec<(&Finding, bool)> = Vec::new();
    for judged in changes {
        let Some(finding) = &judged.finding else { continue };
        let finding = (finding, judged.overruled_by.is_some());
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    if findings.is_empty() {
        return Vec::new();
    }
    findings.sort_by_key(|(finding, _)| finding.kind == Kind::Computed);
    let checked =
        if members > 1 { format!("checked on each of the {members}") } else { String::new() };
    let mut lines = vec![sentence("EVIDENCE", checked)];
    for (finding, is_of_project) in findings {
        add_finding(finding, is_of_project, &mut lines);
    }
    lines
}

/// `is_of_project` where the project's own settings gave the verdict.
fn add_finding(finding: &Finding, is_of_project: bool, lines: &mut Vec<Line>) {
    let rule = finding.rule.as_ref();
    let mut evidence = Line::plain("  * ").hanging().and(&finding.evidence);
    if let Some(rule) = rule
        && is_of_project
    {
        evidence = evidence.and(format!(" ({} by {})", finding.kind.name(), rule.place));
    }
    lines.push(evidence);
    if let Some(source) = rule.and_then(|rule| rule.source.as_ref()) {
        lines.push(Line::plain(source).indented(4));
    }
    if let Some(doubt) = &finding.doubt {
        let mut line = Line::of(Role::LikelyNoise, "NOT PROVED: ").and(doubt);
        if rule.is_some_and(|rule| rule.doubt == finding.doubt) {
            line = line.and(" Checking this object against the source would settle it.");
        }
        lines.push(line.indented(4));
    }
}
