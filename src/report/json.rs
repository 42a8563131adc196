//! The JSON report. It has its own types, so that no rename inside tfsift can change it.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::diff::Edit;
use crate::fingerprint::{self, Fingerprint};
use crate::noise::{Judged, Verdict};
use crate::plan::Entry;
use crate::review::against::{self, Compared, Record, Recorder, UnitRecord};
use crate::review::fix::{Applicability, Body, Fix};
use crate::review::gate::Outcome;
use crate::review::{Observed, Rename, Review};
use crate::risk::{Risk, RiskKind, Waived};
use crate::rules::Paste;
use crate::value::{Path, hcl};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    format_version: u32,
    errored: bool,
    warnings: Vec<&'a str>,
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<JsonGate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    units: Vec<&'a str>,
    fingerprints: Fingerprints<'a>,
    resources: JsonResources<'a>,
    gone: Vec<JsonGone<'a>>,
    outputs: Vec<JsonObserved<'a>>,
    drift: Vec<JsonObserved<'a>>,
}

#[derive(Serialize)]
struct Fingerprints<'a> {
    version: u32,
    units: &'a [UnitRecord],
}

/// Written one at a time, so that a large report is never in memory whole.
struct JsonResources<'a> {
    review: &'a Review,
    recorder: &'a Recorder<'a>,
}

/// What a later plan is compared by, and how this one compares with an earlier one.
#[derive(Serialize)]
struct Comparable {
    fingerprint: Fingerprint,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint_without_noise: Option<Fingerprint>,
    against: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uncompared: Vec<String>,
}

#[derive(Serialize)]
struct JsonGone<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    address: &'a str,
    deposed: Option<&'a str>,
    action: &'a str,
    noise: bool,
}

#[derive(Serialize)]
struct Summary {
    add: usize,
    change: usize,
    destroy: usize,
    import: usize,
    forget: usize,
    invoke: usize,
    real: usize,
    likely_noise: usize,
    noise: usize,
    risks: usize,
}

#[derive(Serialize)]
struct JsonGate {
    passed: bool,
    tripped: Vec<&'static str>,
}

#[derive(Serialize)]
struct JsonResource<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    address: &'a str,
    deposed: Option<&'a str>,
    action: &'a str,
    verdict: Verdict,
    group: usize,
    reason: Option<String>,
    needless: bool,
    holds: Option<&'a str>,
    risks: Vec<JsonRisk<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    waived_risks: Vec<JsonWaivedRisk<'a>>,
    moved_from: Option<&'a str>,
    renamed_to: Option<&'a str>,
    location: Option<String>,
    new: Option<bool>,
    #[serde(flatten)]
    comparable: Comparable,
    triggers: Vec<JsonTrigger<'a>>,
    changes: Vec<JsonChange<'a>>,
    fixes: Vec<JsonFix<'a>>,
}

#[derive(Serialize)]
struct JsonRisk<'a> {
    kind: RiskKind,
    path: Option<String>,
    what: &'a str,
    why: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

#[derive(Serialize)]
struct JsonWaivedRisk<'a> {
    #[serde(flatten)]
    risk: JsonRisk<'a>,
    reason: &'a str,
    project_rule: String,
}

#[derive(Serialize)]
struct JsonTrigger<'a> {
    #[serde(serialize_with = "printed")]
    path: &'a Path,
    origin: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonChange<'a> {
    #[serde(serialize_with = "printed")]
    path: &'a Path,
    edit: &'static str,
    verdict: Verdict,
    kind: Option<&'static str>,
    why: Option<&'a str>,
    hint: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    project_rule: Option<String>,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    title: &'a str,
    hcl: Option<&'a str>,
    paste: Option<Paste>,
    command: Option<&'a str>,
    caveat: Option<&'a str>,
    applicability: Option<Applicability>,
}

#[derive(Serialize)]
struct JsonObserved<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    address: &'a str,
    action: &'a str,
    verdict: Verdict,
    #[serde(flatten)]
    comparable: Option<Comparable>,
    changes: Vec<JsonChange<'a>>,
}

pub fn write(review: &Review, gate: Option<&Outcome>, out: &mut dyn Write) -> io::Result<()> {
    let (totals, counts) = (review.totals(), review.counts());
    let (recorder, units) = (review.recorder(), review.unit_records());
    let output = |(index, output)| json_observed(review, output, Some(&recorder.output(index)));
    let drift = |(index, drift)| json_observed(review, drift, recorder.drift(index).as_ref());
    let report = Report {
        format_version: FORMAT_VERSION,
        errored: review.has_errored(),
        warnings: review.warnings.iter().map(|warning| warning.text.as_str()).collect(),
        summary: Summary {
            add: totals.add,
            change: totals.change,
            destroy: totals.destroy,
            import: totals.import,
            forget: totals.forget,
            invoke: totals.invoke,
            real: counts.of(Verdict::Real),
            likely_noise: counts.of(Verdict::LikelyNoise),
            noise: counts.of(Verdict::Noise),
            risks: review.risk_count(),
        },
        gate: gate.map(|outcome| JsonGate {
            passed: matches!(outcome, Outcome::Passed { .. }),
            tripped: match outcome {
                Outcome::Tripped(trips) => trips.iter().map(|trip| trip.gate.name()).collect(),
                _ => Vec::new(),
            },
        }),
        units: (0..review.units.len()).filter_map(|unit| review.unit_name(unit)).collect(),
        fingerprints: Fingerprints { version: fingerprint::VERSION, units: &units },
        resources: JsonResources { review, recorder: &recorder },
        gone: review.gone().iter().map(gone).collect(),
        outputs: review.outputs.iter().enumerate().map(output).collect(),
        drift: review.drift.iter().enumerate().map(drift).collect(),
    };
    let mut buffered = io::BufWriter::with_capacity(1 << 16, Inert(out));
    serde_json::to_writer(&mut buffered, &report)?;
    writeln!(buffered)?;
    buffered.flush()
}

/// Escapes what JSON allows in a string but a terminal would act on. Writes hold whole characters.
struct Inert<'a>(&'a mut dyn Write);

impl Write for Inert<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const DELETE: u8 = 0x7f;
        if bytes.iter().copied().fold(0, u8::max) < DELETE {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let mut escaped = String::new();
        for c in str::from_utf8(bytes).map_err(io::Error::other)?.chars() {
            if c != '\n' && hcl::is_invisible(c) {
                escaped += &format!("\\u{:04x}", u32::from(c))
            } else {
                escaped.push(c)
            }
        }
        self.0.write_all(escaped.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn printed<S: Serializer>(path: &&Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.for_scripts())
}

impl Serialize for JsonResources<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let members = self.review.in_reading_order();
        to.collect_seq(
            members
                .map(|member| json_resource(self.review, member, &self.recorder.resource(member))),
        )
    }
}

fn comparable(record: &Record, compared: Option<&Compared>) -> Comparable {
    let uncompared = compared.into_iter().flat_map(|compared| &compared.uncompared);
    Comparable {
        fingerprint: record.fingerprint,
        fingerprint_without_noise: record
            .without_noise
            .filter(|other| *other != record.fingerprint),
        against: compared.map(|compared| compared.novelty.name()),
        uncompared: uncompared.map(|path| path.for_scripts().to_string()).collect(),
    }
}

fn gone(gone: &against::Gone) -> JsonGone<'_> {
    JsonGone {
        unit: gone.unit.as_deref(),
        address: &gone.address,
        deposed: gone.deposed.as_deref(),
        action: &gone.action,
        noise: gone.is_noise,
    }
}

fn json_resource<'a>(review: &'a Review, index: usize, record: &Record) -> JsonResource<'a> {
    let resource = &review.resources[index];
    let (entry, address) =
        (&resource.entry, |at: usize| review.resources[at].entry.address.as_str());
    JsonResource {
        unit: review.unit_name(resource.unit),
        address: entry.address.as_str(),
        deposed: entry.deposed.as_deref(),
        action: entry.action.name(),
        verdict: resource.verdict(),
        group: resource.group,
        reason: review.reason(resource),
        needless: resource.is_needless(),
        holds: resource.assessment.holds().map(|what| what.as_str()),
        risks: resource.risks().iter().map(|risk| json_risk(risk, entry)).collect(),
        waived_risks: resource
            .assessment
            .waived
            .iter()
            .map(|waived| json_waived_risk(waived, entry))
            .collect(),
        moved_from: entry.moved_from.as_ref().map(|from| from.as_str()),
        renamed_to: match resource.rename {
            Some(Rename::To { create, .. }) => Some(address(create)),
            _ => None,
        },
        location: review.location(resource).map(|location| location.to_string()),
        new: review.units[resource.unit].has_previous.then_some(resource.is_new),
        comparable: comparable(record, resource.compared.as_deref()),
        triggers: resource
            .triggers
            .iter()
            .map(|trigger| JsonTrigger { path: &trigger.path, origin: trigger.origin.map(address) })
            .collect(),
        changes: resource.changes.iter().map(json_change).collect(),
        fixes: review.fixes(index).iter().map(json_fix).collect(),
    }
}

fn json_risk<'a>(risk: &'a Risk, entry: &Entry) -> JsonRisk<'a> {
    JsonRisk {
        kind: risk.kind,
        path: risk.paths.first().map(|path| path.for_scripts().to_string()),
        what: &risk.what,
        why: &risk.why,
        source: risk.source(entry),
    }
}

fn json_waived_risk<'a>(Waived { risk, waiver }: &'a Waived, entry: &Entry) -> JsonWaivedRisk<'a> {
    let (reason, project_rule) = (waiver.reason.as_str(), waiver.place.to_string());
    JsonWaivedRisk { risk: json_risk(risk, entry), reason, project_rule }
}

fn edit_name(edit: &Edit) -> &'static str {
    match edit {
        Edit::Added(_) => "added",
        Edit::Removed(_) => "removed",
        Edit::Replaced(..) => "changed",
        Edit::Reordered(_) => "reordered",
        Edit::Respelled(..) => "respelled",
        Edit::Remarked(..) => "remarked",
    }
}

fn json_change(judged: &Judged) -> JsonChange<'_> {
    let finding = judged.finding.as_ref();
    JsonChange {
        path: &judged.change.path,
        edit: edit_name(&judged.change.edit),
        verdict: judged.verdict(),
        kind: finding.map(|finding| finding.kind.name()),
        why: finding.map(|finding| finding.evidence.as_str()),
        hint: judged.hint.map(|hint| hint.text()),
        doubt: finding.and_then(|finding| finding.doubt.as_deref()),
        source: judged.rule().and_then(|rule| rule.source.as_deref()),
        project_rule: judged.overruled_by.as_ref().map(|rule| rule.place.to_string()),
    }
}

fn json_fix(fix: &Fix) -> JsonFix<'_> {
    let (hcl, paste, command) = match &fix.body {
        Body::Advice => (None, None, None),
        Body::Paste(place, text) => (Some(text.as_str()), Some(*place), None),
        Body::Command(text) => (None, None, Some(text.as_str())),
    };
    let applicability = fix.writable().and(fix.edits.as_ref()).map(|edits| edits.applicability);
    JsonFix { title: &fix.title, hcl, paste, command, caveat: fix.caveat.as_deref(), applicability }
}

fn json_observed<'a>(
    review: &'a Review,
    observed: &'a Observed,
    record: Option<&Record>,
) -> JsonObserved<'a> {
    let Observed { unit, entry, changes, compared } = observed;
    let (address, action) = (entry.address.as_str(), entry.action.name());
    JsonObserved {
        unit: review.unit_name(*unit),
        address,
        action,
        verdict: observed.verdict(),
        comparable: record.map(|record| comparable(record, compared.as_deref())),
        changes: changes.iter().map(json_change).collect(),
    }
}
