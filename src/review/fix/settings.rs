//! The `.tfsift.toml` rule that would fold a change next time.

use std::collections::{BTreeMap, BTreeSet};

use super::{Body, Family, Fix};
use crate::diff::Edit;
use crate::noise::rules::Paste;
use crate::noise::{Judged, Kind, Verdict};
use crate::plan::{Action, Mode};
use crate::review::Resource;
use crate::value::{Path, Step};

/// A resource with more changes than this is being edited, not repeating itself.
const MAX_PATHS: usize = 8;

pub(super) fn fix(family: &Family) -> Option<Fix> {
    let resource = family.first;
    let text = project_rule(resource).filter(|_| unproved(resource).count() <= MAX_PATHS)?;
    let mut caveat = String::from(
        "The change is still applied, and tfsift folds any later one at this path too.",
    );
    if unproved(resource).any(|judged| judged.change.edit.values().any(|value| value.has_secret()))
    {
        caveat += " That includes rotations of the secret.";
    }
    Some(Fix::new(
        "If this is expected on every plan, have tfsift fold it",
        Body::Paste(Paste::Settings, text),
        caveat,
    ))
}

fn unproved(resource: &Resource) -> impl Iterator<Item = &Judged> {
    resource
        .changes
        .iter()
        .filter(|judged| judged.verdict() != Verdict::Noise && judged.overruled_by.is_none())
}

/// `None` for anything but an update, since no rule folds that.
pub fn project_rule(resource: &Resource) -> Option<String> {
    let address = &resource.entry.address;
    (resource.entry.action == Action::Update && address.mode != Mode::Opaque).then_some(())?;
    let mut by_kind: BTreeMap<Option<&str>, BTreeSet<String>> = BTreeMap::new();
    for judged in unproved(resource) {
        let kind = match (&judged.change.edit, judged.kind()) {
            (Edit::Reordered(_), _) => Some(Kind::Reorder),
            (_, kind @ Some(Kind::ServerOnly | Kind::NullEmpty)) => kind,
            _ => None,
        };
        by_kind
            .entry(kind.map(Kind::name))
            .or_default()
            .insert(quote(&pattern(&judged.change.path)));
    }
    let tables: Vec<_> = by_kind
        .into_iter()
        .map(|(kind, paths)| {
            let paths = Vec::from_iter(paths);
            let path = if let [only] = paths.as_slice() {
                only.clone()
            } else {
                format!("[{}]", paths.join(", "))
            };
            let scope = format!("type = {}\npath = {path}", quote(&address.resource_type));
            match kind {
                Some(kind) => format!("[[rule]]\n{scope}\nkind = \"{kind}\""),
                None => format!("[[mute]]\n{scope}"),
            }
        })
        .collect();
    (!tables.is_empty()).then(|| tables.join("\n\n"))
}

fn pattern(path: &Path) -> String {
    let spell = |(depth, step): (usize, &Step)| match (
        step,
        Path::from(std::slice::from_ref(step)).to_string(),
    ) {
        (Step::Element(_), _) => "[*]".to_owned(),
        (Step::Key(_), key) if depth > 0 && !key.starts_with('[') => format!(".{key}"),
        (Step::Key(_), key) => key,
    };
    path.iter().enumerate().map(spell).collect()
}

fn quote(text: &str) -> String {
    toml::Value::from(text).to_string()
}
