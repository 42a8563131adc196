//! The list that `tfsift rules` prints.

use std::io::{self, Write};

use wildmatch::WildMatch;

use super::text::paint;
use crate::layout::{Line, Role, counted};
use crate::rules::risk::{RiskExample, RiskRule};
use crate::rules::{Effect, Rule, Rules};

/// `wanted` is a resource type, a pattern such as `aws_s3_*`, or a provider's prefix.
pub fn write(rules: &Rules, wanted: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    let is_wanted = |types: &[WildMatch]| wanted.is_none_or(|wanted| is_about(types, wanted));
    let noise = rules.project().iter().chain(Rules::all_built_in());
    let noise: Vec<_> = noise.filter(|rule| is_wanted(&rule.types)).collect();
    for rule in &noise {
        paint(&describe(rule, rules.project().contains(rule), wanted.is_some()), out)?;
    }
    let own = rules.project_risks().iter().map(|rule| (rule, true));
    let risks = own.chain(Rules::all_built_in_risks().map(|rule| (rule, false)));
    let risks: Vec<_> = risks.filter(|(rule, _)| is_wanted(&rule.types)).collect();
    for (rule, is_of_project) in &risks {
        paint(&describe_risk(rule, *is_of_project, wanted), out)?;
    }
    let (noise, risks) = (counted(noise.len(), "rule"), counted(risks.len(), "risk rule"));
    let accepted = match rules.accepted().count() {
        0 => String::new(),
        count => format!(" The project has accepted {}.", counted(count, "diff")),
    };
    let total = format!("{noise} and {risks} in force, beside the general detectors.{accepted}");
    paint(&[Line::plain(total)], out)
}

fn is_about(types: &[WildMatch], wanted: &str) -> bool {
    let pattern = if wanted.contains('_') { wanted.into() } else { format!("{wanted}_*") };
    let pattern = WildMatch::new(&pattern);
    types.is_empty()
        || types.iter().any(|own| own.matches(wanted) || pattern.matches(&own.to_string()))
}

fn list<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

fn paragraph(title: Line, body: impl IntoIterator<Item = Option<String>>) -> Vec<Line> {
    let body = body.into_iter().flatten().map(|text| Line::plain(text).indented(4));
    [title].into_iter().chain(body).chain([Line::default()]).collect()
}

fn describe_risk(rule: &RiskRule, is_of_project: bool, wanted: Option<&str>) -> Vec<Line> {
    let subjects = [list(&rule.types), list(&rule.addresses)].join(" ");
    let places =
        if rule.paths.is_empty() { "(the whole resource)".into() } else { list(&rule.paths) };
    let title = Line::of(Role::Heading, subjects.trim())
        .and(format!("  {places}  "))
        .with(Role::Danger, rule.effect.to_string());
    let first_type = rule.types.first().map(WildMatch::to_string).unwrap_or_default();
    let cited_type = wanted.filter(|wanted| rule.is_for_type(wanted)).unwrap_or(&first_type);
    let place = is_of_project.then(|| rule.place.to_string());
    let shown = |label: &str, change: &Option<RiskExample>| {
        change.as_ref().filter(|_| wanted.is_some()).map(|change| format!("{label}: {change}"))
    };
    let body = [
        Some(rule.reason.to_string()),
        shown("Example", &rule.example),
        shown("Not marked with", &rule.twin),
        rule.source(cited_type),
        place,
    ];
    paragraph(title, body)
}

fn describe(rule: &Rule, is_of_project: bool, has_example: bool) -> Vec<Line> {
    let effect = match &rule.effect {
        Effect::Clears(known_noise) => known_noise.kind().name(),
        Effect::Renders => "computed",
        Effect::Ships => "any noise",
        Effect::Mutes => "mute",
        Effect::Accepts => "accept",
        Effect::AlwaysReal => "always-real",
        Effect::Advises { .. } => "advice on a fix",
    };
    let (role, likely) =
        if rule.doubt.is_some() { (Role::LikelyNoise, " (likely)") } else { (Role::Noise, "") };
    let title = Line::of(Role::Heading, list(&rule.types))
        .and("  ")
        .and(list(&rule.paths))
        .and("  ")
        .with(role, format!("{effect}{likely}"));
    let body = [
        Some(rule.reason.to_string()),
        rule.doubt.as_ref().map(|doubt| format!("Not proved: {doubt}")),
        rule.fix.as_ref().map(|fix| format!("Fix: {}", fix.title)),
        rule.example.as_ref().filter(|_| has_example).map(|example| {
            let on = example.resource_type.as_ref().map(|name| format!(" on {name}"));
            format!("Example{}: {} -> {}", on.unwrap_or_default(), example.before, example.after)
        }),
        rule.source.clone(),
        is_of_project.then(|| rule.place.to_string()),
    ];
    paragraph(title, body)
}
