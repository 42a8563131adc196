//! The fingerprints that a report carries: hiding them in Markdown, and reading them back.

use std::io::{self, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::fingerprint::{Fingerprint, VERSION};
use crate::review::against::{Record, Snapshot, UnitRecord};
use crate::value::Text;

/// Starts a Markdown report. Text from a plan never starts a line there, so it can forge neither.
pub(super) const HEADING: &str = "### tfsift: ";
const MARKER: &str = "<!-- tfsift-fingerprints ";
const MARKER_END: &str = " -->";
/// Stands in the marker where the fingerprints did not fit.
const NO_ROOM: &str = "omitted";
/// Enough for 300,000 resources.
const MAX_UNPACKED: u64 = 64 << 20;

const LACKS_FINGERPRINTS: &str =
    "this report has no fingerprints; make it again with this tfsift, or pass the plan itself";
const DAMAGED: &str = "this report's fingerprints are damaged";

/// An HTML comment, on a line of its own. Base64 cannot close it early.
pub(super) fn marker(snapshot: &Snapshot) -> io::Result<String> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(&serde_json::to_vec(snapshot)?)?;
    Ok(marker_of(&BASE64_STANDARD.encode(packer.finish()?)))
}

pub(super) fn marker_without_room() -> String {
    marker_of(NO_ROOM)
}

fn marker_of(content: &str) -> String {
    format!("\n{MARKER}{VERSION} {content}{MARKER_END}\n")
}

/// `None` where the text is no report of tfsift's.
pub fn read(text: &str) -> Result<Option<Snapshot>> {
    let snapshot = match from_markdown(text)? {
        Some(snapshot) => Some(snapshot),
        None => from_json(text)?,
    };
    ensure!(snapshot.as_ref().is_none_or(Snapshot::is_sound), DAMAGED);
    Ok(snapshot)
}

fn from_markdown(text: &str) -> Result<Option<Snapshot>> {
    let markers: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix(MARKER)).collect();
    let marker = match markers.as_slice() {
        [] if text.lines().any(|line| line.starts_with(HEADING)) => bail!(LACKS_FINGERPRINTS),
        [] => return Ok(None),
        [only] => only.trim_end().strip_suffix(MARKER_END).context(DAMAGED)?,
        several => bail!("it holds {} reports; pass one", several.len()),
    };
    let (version, content) = marker.split_once(' ').context(DAMAGED)?;
    check_version(version.parse().ok().context(DAMAGED)?)?;
    ensure!(
        content != NO_ROOM,
        "this report had no room for its fingerprints; raise --max-size, or keep the JSON report"
    );
    unpack(content).map(Some).context(DAMAGED)
}

fn unpack(content: &str) -> Option<Snapshot> {
    let (packed, mut json) = (BASE64_STANDARD.decode(content).ok()?, Vec::new());
    GzDecoder::new(packed.as_slice()).take(MAX_UNPACKED).read_to_end(&mut json).ok()?;
    serde_json::from_slice(&json).ok()
}

fn check_version(version: u32) -> Result<()> {
    ensure!(
        version == VERSION,
        "this report's fingerprints are of version {version}; upgrade tfsift"
    );
    Ok(())
}

/// What tells a JSON report of any release from a plan, whose `format_version` is a string.
#[derive(Deserialize)]
struct AnyReport {
    #[serde(rename = "format_version")]
    _version: u32,
    #[serde(rename = "summary")]
    _summary: IgnoredAny,
    fingerprints: Option<Versioned>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Report {
    fingerprints: Fingerprints,
    resources: Vec<Object>,
    outputs: Vec<Object>,
    drift: Vec<Object>,
}

#[derive(Deserialize)]
struct Fingerprints {
    units: Vec<UnitRecord>,
}

#[derive(Deserialize)]
struct Object {
    unit: Option<String>,
    address: Text,
    deposed: Option<Text>,
    action: Text,
    verdict: Option<Text>,
    fingerprint: Option<Fingerprint>,
    fingerprint_without_noise: Option<Fingerprint>,
}

fn from_json(text: &str) -> Result<Option<Snapshot>> {
    let line_starts = [0].into_iter().chain(text.match_indices("\n{").map(|(at, _)| at + 1));
    let mut reports = line_starts.filter_map(|start| {
        let report: AnyReport = leading_json(&text[start..])?;
        Some((report, &text[start..]))
    });
    let Some((report, json)) = reports.next() else { return Ok(None) };
    ensure!(reports.next().is_none(), "it holds several reports; pass one");
    check_version(report.fingerprints.context(LACKS_FINGERPRINTS)?.version)?;
    leading_json::<Report>(json).context(DAMAGED)?.into_snapshot().map(Some)
}

fn leading_json<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    T::deserialize(&mut serde_json::Deserializer::from_str(text)).ok()
}

impl Report {
    fn into_snapshot(self) -> Result<Snapshot> {
        let units = self.fingerprints.units;
        let positions: HashMap<&String, usize> =
            units.iter().enumerate().map(|(position, unit)| (&unit.name, position)).collect();
        let record = |object: Object| -> Result<Record> {
            let fingerprint = object.fingerprint.context(LACKS_FINGERPRINTS)?;
            let is_noise = object.verdict.is_some_and(|verdict| verdict == "noise");
            Ok(Record {
                unit: object
                    .unit
                    .map_or(Some(0), |name| positions.get(&name).copied())
                    .context(DAMAGED)?,
                address: object.address,
                deposed: object.deposed,
                action: object.action,
                fingerprint,
                without_noise: (!is_noise)
                    .then(|| object.fingerprint_without_noise.unwrap_or(fingerprint)),
                secrets: Vec::new(),
            })
        };
        let recorded = self.drift.into_iter().filter(|drift| drift.fingerprint.is_some());
        Ok(Snapshot {
            resources: self.resources.into_iter().map(record).collect::<Result<_>>()?,
            outputs: self.outputs.into_iter().map(record).collect::<Result<_>>()?,
            drift: recorded.map(|drift| record(drift).map(Some)).collect::<Result<_>>()?,
            units,
        })
    }
}
