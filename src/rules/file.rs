//! The syntax of a rule file. It is strict, because a misspelt key must not widen a rule.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{anyhow, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::accept::{self, Accepted};
use super::one_or_many::Strings;
use super::risk::RiskRule;
use super::risk::file::RiskTable;
use super::{
    Advice, Condition, Effect, Example, Ignore, Kind, KnownNoise, Place, Rule, Shape, Spelling,
};
use crate::value::{Pattern, Side, Text, hcl};

pub(super) const VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    version: Option<Spanned<u32>>,
    recheck: bool,
    accept: Vec<Spanned<accept::AcceptTable>>,
    rule: Vec<Spanned<NoiseTable>>,
    mute: Vec<Spanned<NoiseTable>>,
    always_real: Vec<Spanned<NoiseTable>>,
    remedy: Vec<Spanned<NoiseTable>>,
    renders: Vec<Spanned<NoiseTable>>,
    ships: Vec<Spanned<NoiseTable>>,
    risk: Vec<Spanned<RiskTable>>,
    harmless: Vec<Spanned<RiskTable>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NoiseTable {
    #[serde(rename = "type")]
    types: Strings,
    address: Strings,
    path: Option<Spanned<Strings>>,
    when: BTreeMap<String, Strings>,
    unless: BTreeMap<String, Strings>,
    reason: Option<Text>,
    doubt: Option<Text>,
    source: Option<String>,
    fix: Option<Advice>,
    example: Option<Example>,

    // Each of these belongs to some kinds only. What is left after one is built is an error.
    kind: Option<Kind>,
    separator: Option<String>,
    values: Option<Vec<toml::Value>>,
    same: Option<Vec<Vec<String>>>,
    same_sets: Option<Vec<BTreeSet<String>>>,
    held_in: Option<Text>,
    overwritten: Option<bool>,
    ignore: Option<Vec<Ignore>>,
    prefixes: Option<Vec<String>>,
    alone: Option<bool>,
    ignore_changes: Option<bool>,
    controller: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub struct RuleFile {
    pub noise: Vec<Arc<Rule>>,
    pub risks: Vec<Arc<RiskRule>>,
    pub accepted: Accepted,
    /// Whether every apply plans again.
    pub recheck: bool,
}

type ReadEffect = fn(&mut NoiseTable) -> anyhow::Result<Effect>;
type ReadRisk = fn(RiskTable, Place) -> anyhow::Result<RiskRule>;

pub fn parse(name: &str, text: &str) -> anyhow::Result<RuleFile> {
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let place = |offset: usize| Place {
        file: name.into(),
        line: 1 + newlines.partition_point(|&at| at < offset),
    };
    let file: File = toml::from_str(text).map_err(|error| {
        anyhow!("{}: {}", place(error.span().unwrap_or_default().start), error.message())
    })?;
    if let Some(version) = file.version.filter(|version| *version.get_ref() != VERSION) {
        bail!(
            "{}: this tfsift reads version {VERSION} only; upgrade tfsift",
            place(version.span().start)
        );
    }
    let sections: [(_, ReadEffect); 6] = [
        (file.rule, |table| table.known_noise().map(Effect::Clears)),
        (file.mute, |_| Ok(Effect::Mutes)),
        (file.always_real, |_| Ok(Effect::AlwaysReal)),
        (file.remedy, |table| {
            let allows_ignore_changes = table.ignore_changes.take().unwrap_or(true);
            let (kind, controller) = (table.kind.take(), table.controller.take());
            Ok(Effect::Advises { kind, allows_ignore_changes, controller })
        }),
        (file.renders, |_| Ok(Effect::Renders)),
        (file.ships, |table| {
            ensure!(table.doubt.is_some(), "`doubt` is missing: say what the plan cannot show");
            Ok(Effect::Ships)
        }),
    ];
    let mut rules = Vec::new();
    for (tables, read_effect) in sections {
        for table in tables {
            let start = table.span().start;
            let table = table.into_inner();
            let paths = table.path.iter().flat_map(|paths| {
                let parse = |path: &String| {
                    path.parse().map_err(|error| anyhow!("{}: {error}", place(paths.span().start)))
                };
                paths.get_ref().as_slice().iter().map(parse)
            });
            let paths = paths.collect::<anyhow::Result<_>>()?;
            let rule = table.into_rule(read_effect, paths, place(start));
            rules.push(rule.map_err(|error| anyhow!("{}: {error}", place(start)))?);
        }
    }
    rules.sort_by_key(|rule| rule.place.line);

    let sections: [(_, ReadRisk); 2] =
        [(file.risk, RiskTable::into_risk), (file.harmless, RiskTable::into_harmless)];
    let mut risks = Vec::new();
    for (tables, read) in sections {
        for table in tables {
            let start = table.span().start;
            let rule = read(table.into_inner(), place(start));
            risks.push(Arc::new(rule.map_err(|error| anyhow!("{}: {error}", place(start)))?));
        }
    }

    let mut accepted = Accepted::default();
    for table in file.accept {
        let start = table.span().start;
        accepted
            .add(table.into_inner(), place(start))
            .map_err(|error| anyhow!("{}: {error}", place(start)))?;
    }
    let noise = rules.into_iter().map(Arc::new).collect();
    Ok(RuleFile { noise, risks, accepted, recheck: file.recheck })
}

impl NoiseTable {
    fn into_rule(
        mut self,
        read_effect: ReadEffect,
        paths: Vec<Pattern>,
        place: Place,
    ) -> anyhow::Result<Rule> {
        let effect = read_effect(&mut self)?;
        if let Some(key) = self.unused_key() {
            bail!("`{key}` has no meaning for this kind of rule");
        }
        let is_veto = matches!(effect, Effect::AlwaysReal | Effect::Ships);
        ensure!(!self.types.is_empty(), "`type` is missing; \"*\" means every type");
        let types = self.types.resource_types()?;
        ensure!(is_veto || !paths.is_empty(), "`path` is missing");
        ensure!(
            is_veto || paths.iter().all(Pattern::names_a_key),
            "`path` must name a key, not a whole resource"
        );
        ensure!(
            self.fix.as_ref().is_none_or(|fix| fix.hcl.is_some() == fix.paste.is_some()),
            "`fix` needs both `hcl` and `paste`, or neither"
        );
        let renamed = self.fix.as_ref().and_then(|fix| fix.rename.as_deref());
        ensure!(renamed.is_none_or(hcl::is_identifier), "`rename` must be an argument's name");
        Ok(Rule {
            effect,
            types,
            addresses: self.address.wildcards(),
            paths,
            when: conditions(self.when)?,
            unless: conditions(self.unless)?,
            reason: self.reason.unwrap_or_else(|| "The project's settings say so.".into()),
            doubt: self.doubt,
            source: self.source,
            fix: self.fix,
            example: self.example,
            place,
        })
    }

    fn known_noise(&mut self) -> anyhow::Result<KnownNoise> {
        let mut values =
            || self.values.take().into_iter().flatten().map(Shape::from).collect::<Vec<_>>();
        let known_noise = match self.kind.take() {
            Some(Kind::Reorder) => KnownNoise::Reorder { separator: self.separator.take() },
            Some(Kind::ServerOnly) if self.overwritten.take() == Some(true) => {
                KnownNoise::Overwritten
            }
            Some(Kind::ServerOnly) => match self.held_in.take() {
                Some(twin) => KnownNoise::HeldIn { side: Side::Before, twin },
                None => KnownNoise::ServerOnly(values()),
            },
            Some(Kind::NullEmpty) => KnownNoise::NullEmpty(values()),
            Some(Kind::SecretRoundTrip) => KnownNoise::SecretRoundTrip(values()),
            Some(Kind::Computed) => {
                KnownNoise::Computed { alone: self.alone.take().unwrap_or(false) }
            }
            Some(Kind::Equivalent) => match self.held_in.take() {
                Some(twin) => KnownNoise::HeldIn { side: Side::After, twin },
                None => KnownNoise::Equivalent(Spelling {
                    same: self.same.take().unwrap_or_default(),
                    same_sets: self.same_sets.take().unwrap_or_default(),
                    ignore: self.ignore.take().unwrap_or_default(),
                    prefixes: self.prefixes.take().unwrap_or_default(),
                }),
            },
            Some(Kind::Marking | Kind::Muted | Kind::Perpetual | Kind::Accepted) | None => {
                bail!("`kind` is missing")
            }
        };
        match &known_noise {
            KnownNoise::Reorder { separator: Some(text) } if text.is_empty() => {
                bail!("`separator` is empty")
            }
            KnownNoise::Equivalent(spelling) if spelling.is_empty() => {
                bail!("this kind needs `same`, `same_sets`, `ignore`, `prefixes` or `held_in`")
            }
            KnownNoise::SecretRoundTrip(values) if values.is_empty() || self.doubt.is_none() => {
                bail!("this kind needs `values`, and a `doubt`: a rotation would look the same")
            }
            _ => Ok(known_noise),
        }
    }

    fn unused_key(&self) -> Option<&'static str> {
        let keys = [
            ("kind", self.kind.is_some()),
            ("separator", self.separator.is_some()),
            ("values", self.values.is_some()),
            ("same", self.same.is_some()),
            ("same_sets", self.same_sets.is_some()),
            ("held_in", self.held_in.is_some()),
            ("overwritten", self.overwritten.is_some()),
            ("ignore", self.ignore.is_some()),
            ("prefixes", self.prefixes.is_some()),
            ("alone", self.alone.is_some()),
            ("ignore_changes", self.ignore_changes.is_some()),
            ("controller", self.controller.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_left)| is_left.then_some(key))
    }
}

fn conditions(table: BTreeMap<String, Strings>) -> anyhow::Result<Vec<Condition>> {
    let condition = |(path, values): (String, Strings)| {
        Ok(Condition {
            path: path.parse().map_err(anyhow::Error::msg)?,
            values: values.wildcards(),
        })
    };
    table.into_iter().map(condition).collect()
}
