//! Holds each fixture to every label in its `expect.json`. A label that is not read is an error.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::support::{Sandbox, case_folders, succeed};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Labels {
    #[serde(rename = "about")]
    _about: IgnoredAny,
    #[serde(rename = "origin")]
    _origin: IgnoredAny,
    resources: BTreeMap<String, Label>,
    max_groups: Option<usize>,
    #[serde(default)]
    secrets: Vec<String>,
    /// Only a rule or a previous plan can find its noise.
    #[serde(default)]
    needs_rule: bool,
}

/// `real`, `noise` and `triggers` name top-level attributes; `leaves` and `quiet` name keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Label {
    verdict: Expected,
    kinds: Vec<String>,
    real: Vec<String>,
    noise: Vec<String>,
    /// The diff is narrowed as far as these.
    leaves: Vec<String>,
    /// These do not change.
    quiet: Vec<String>,
    triggers: Option<BTreeSet<String>>,
    root_cause: Option<String>,
    /// One of these kinds is marked, or nothing where there are none.
    risks: Option<Vec<String>>,
    #[serde(rename = "note")]
    _note: IgnoredAny,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Expected {
    #[default]
    Real,
    Noise,
    /// Noise in truth, though no plan could show it.
    Either,
}

#[derive(Deserialize)]
struct Report {
    resources: Vec<Resource>,
}

#[derive(Debug, Deserialize)]
struct Resource {
    address: String,
    deposed: Option<String>,
    verdict: String,
    group: usize,
    triggers: Vec<Trigger>,
    changes: Vec<Change>,
    risks: Vec<Risk>,
}

#[derive(Debug, Deserialize)]
struct Risk {
    kind: String,
}

#[derive(Debug, Deserialize)]
struct Trigger {
    path: String,
    origin: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Change {
    path: String,
    kind: Option<String>,
}

/// The attribute names and map keys along a path.
fn keys(path: &str) -> Vec<&str> {
    let mut keys = Vec::new();
    for (position, part) in path.split('"').enumerate() {
        if position % 2 == 1 {
            keys.push(part);
        } else {
            let names = part.split(['.', '[', ']']);
            keys.extend(names.filter(|name| !name.chars().all(|c| c.is_ascii_digit())));
        }
    }
    keys
}

impl Report {
    fn resource(&self, address: &str) -> &Resource {
        let mut live = self.resources.iter().filter(|resource| resource.deposed.is_none());
        live.find(|resource| resource.address == address).unwrap_or_else(|| panic!("no {address}"))
    }
}

impl Resource {
    fn changes_under(&self, attribute: &str) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| keys(&change.path)[0] == attribute)
    }

    fn has_real(&self, attribute: &str) -> bool {
        self.changes_under(attribute).any(|change| change.kind.is_none())
    }
}

struct Case<'a> {
    name: &'a str,
    folder: &'a Path,
    labels: Labels,
}

impl Case<'_> {
    /// Also checks that no form of the report holds a secret.
    fn report(&self, arguments: &[&str]) -> Report {
        let sandbox = Sandbox::new();
        let [json, text, markdown] = ["json", "text", "markdown"].map(|format| {
            let mut command = sandbox.command(arguments);
            succeed(command.args(["--no-config", "--format", format]).current_dir(self.folder))
        });
        for secret in &self.labels.secrets {
            let is_printed = [&json, &text, &markdown].iter().any(|said| said.contains(secret));
            assert!(!is_printed, "{}: {arguments:?} prints {secret}", self.name);
        }
        serde_json::from_str(&json).unwrap()
    }

    fn check(&self, report: &Report, holds: impl Fn(&Label, &Resource) -> Result<(), String>) {
        for (address, label) in &self.labels.resources {
            let resource = report.resource(address);
            if let Err(fault) = holds(label, resource) {
                panic!("{}: {fault}: {resource:#?}", self.name);
            }
        }
    }
}

fn each_case(test: impl Fn(&Case)) {
    for (name, folder) in case_folders() {
        let labels = fs::read_to_string(folder.join("expect.json")).unwrap();
        let labels =
            serde_json::from_str(&labels).unwrap_or_else(|error| panic!("{name}: {error}"));
        test(&Case { name: &name, folder: &folder, labels });
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn every(names: &[String], holds: impl Fn(&str) -> bool, fault: &str) -> Result<(), String> {
    names.iter().try_for_each(|name| require(holds(name), &format!("{fault} {name}")))
}

fn shows_what_is_real(label: &Label, resource: &Resource) -> Result<(), String> {
    require(label.verdict != Expected::Real || resource.verdict == "real", "called noise")?;
    every(&label.real, |attribute| resource.has_real(attribute), "no real change under")
}

fn finds_the_noise(label: &Label, resource: &Resource) -> Result<(), String> {
    require(label.verdict != Expected::Noise || resource.verdict != "real", "called real")?;
    let is_noise = |attribute: &str| {
        resource.changes_under(attribute).next().is_some() && !resource.has_real(attribute)
    };
    every(&label.noise, is_noise, "not all noise under")?;
    let is_found =
        |kind: &str| resource.changes.iter().any(|change| change.kind.as_deref() == Some(kind));
    every(&label.kinds, is_found, "no noise of kind")
}

fn narrows_the_diff(label: &Label, resource: &Resource) -> Result<(), String> {
    let paths: Vec<_> = resource.changes.iter().map(|change| keys(&change.path)).collect();
    every(&label.leaves, |key| paths.iter().any(|path| path.contains(&key)), "no path reaches")?;
    every(&label.quiet, |key| paths.iter().all(|path| path.last() != Some(&key)), "a path ends in")
}

fn names_the_cause(label: &Label, resource: &Resource) -> Result<(), String> {
    let triggers = &resource.triggers;
    let forcing = triggers.iter().map(|trigger| keys(&trigger.path)[0].to_owned()).collect();
    require(label.triggers.as_ref().is_none_or(|wanted| *wanted == forcing), "other triggers")?;
    let is_traced = triggers.iter().any(|trigger| trigger.origin == label.root_cause);
    require(label.root_cause.is_none() || is_traced, "another root cause")
}

fn marks_the_risk(label: &Label, resource: &Resource) -> Result<(), String> {
    match label.risks.as_deref() {
        None => Ok(()),
        Some([]) => require(resource.risks.is_empty(), "a false risk"),
        Some(kinds) => {
            require(resource.risks.iter().any(|risk| kinds.contains(&risk.kind)), "a missed risk")
        }
    }
}

#[test]
fn every_plan_is_judged_as_labelled() {
    each_case(|case| {
        let report = case.report(&["plan.json"]);
        case.check(&report, shows_what_is_real);
        case.check(&report, narrows_the_diff);
        case.check(&report, names_the_cause);
        case.check(&report, marks_the_risk);
        // Where a previous plan is what shows the noise, the next test finds it.
        if !(case.labels.needs_rule && case.folder.join("previous.json").exists()) {
            case.check(&report, finds_the_noise);
        }
        let groups: BTreeSet<_> = report.resources.iter().map(|resource| resource.group).collect();
        assert!(case.labels.max_groups.is_none_or(|most| groups.len() <= most), "{}", case.name);
    });
}

#[test]
fn a_previous_plan_hides_nothing_and_finds_the_noise() {
    each_case(|case| {
        if case.folder.join("previous.json").exists() {
            let report = case.report(&["plan.json", "--since", "previous.json"]);
            case.check(&report, shows_what_is_real);
            case.check(&report, finds_the_noise);
        }
    });
}

#[test]
fn the_text_of_a_plan_hides_no_real_change_that_it_prints() {
    each_case(|case| {
        if case.folder.join("plan.txt").exists() {
            case.check(&case.report(&["plan.txt"]), |label, resource| {
                let is_printed = |name: &&String| resource.changes_under(name).next().is_some();
                let real = label.real.iter().filter(is_printed).cloned().collect();
                let printed = Label { verdict: label.verdict, real, ..Label::default() };
                shows_what_is_real(&printed, resource)
            });
        }
    });
}
