//! Reads the JSON of `show -json`, in one typed pass.
//!
//! Most of a large plan is sections that tfsift does not need and resources that do not change.
//! Those are skipped or kept as raw slices, and only what acts or holds a secret is parsed.

mod draft;
mod entry;
mod masks;
mod schema;
mod status;

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{anyhow, bail};
use memchr::memmem;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::Draft;
use schema::Document;

const SHOW: &str = "run `tofu plan -out=FILE`, then `tofu show -json FILE | tfsift`";

/// Where a plan may begin.
#[derive(Clone, Copy)]
pub enum Start {
    OfLine,
    /// Behind a log's timestamp or prefix.
    AfterPrefix,
}

#[derive(Default)]
pub struct Found<'a> {
    pub(super) plans: Vec<Draft>,
    /// The input without those plans.
    pub around: Cow<'a, str>,
    /// What the first JSON that is not a plan is, and what to run instead.
    pub other: Option<String>,
}

/// Finds every plan among log lines. A broken one is an error, and is never skipped.
pub fn find(input: &str, start: Start) -> anyhow::Result<Found<'_>> {
    let mut found = Found::default();
    let (mut position, mut end_of_plan) = (0, 0);
    while let Some(begin) = next_start(input, position, start) {
        let rest = &input[begin..];
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Document>();
        match stream.next() {
            Some(Ok(document)) => {
                let source = &rest[..stream.byte_offset()];
                position = begin + source.len();
                if document.is_plan() {
                    found.plans.push(draft::build(document)?);
                    found.around += &input[end_of_plan..begin];
                    end_of_plan = position;
                } else if document.is_state() {
                    // Among plans too: it stands for a unit whose changes are missing.
                    bail!("this is a state, not a plan; {SHOW}");
                } else if found.other.is_none() {
                    found.other = Some(describe(&document, source));
                }
            }
            Some(Err(error)) => {
                let lines = rest.split_inclusive('\n').take(error.line().max(1));
                let read = &rest[..lines.map(str::len).sum()];
                position = begin + read.len();
                let problem = || broken(&error, input[..begin].lines().count());
                if schema::mentions_plan(read) || error.is_eof() && !found.plans.is_empty() {
                    return Err(problem());
                }
                found.other.get_or_insert_with(|| problem().to_string());
            }
            None => break,
        }
    }
    found.around += &input[end_of_plan..];
    Ok(found)
}

fn next_start(input: &str, position: usize, start: Start) -> Option<usize> {
    let rest = &input[position..];
    match start {
        Start::OfLine => {
            let blank = rest.len() - rest.trim_start().len();
            let at_once = rest[blank..].starts_with('{') && (position == 0 || blank == 0);
            let at = if at_once { blank } else { memmem::find(rest.as_bytes(), b"\n{")? + 1 };
            Some(position + at)
        }
        Start::AfterPrefix => {
            let starts = memmem::find_iter(rest.as_bytes(), b"{\"format_version\"");
            // The `setup-terraform` wrapper repeats the plan in `::debug::` lines.
            starts.map(|at| position + at).find(|&at| {
                let line_start = input[..at].rfind('\n').map_or(0, |newline| newline + 1);
                !input[line_start..at].contains("::")
            })
        }
    }
}

/// Gives the position only: serde's own message quotes the input, which may be a secret.
fn broken(error: &serde_json::Error, lines_above: usize) -> anyhow::Error {
    let place = format!("line {}, column {}", lines_above + error.line(), error.column());
    match error.classify() {
        Category::Eof => anyhow!("the JSON is cut short at {place}; save it again: {SHOW}"),
        Category::Data => anyhow!("the JSON is not shaped like a plan at {place}; {SHOW}"),
        Category::Syntax | Category::Io => anyhow!("the JSON is not valid at {place}; {SHOW}"),
    }
}

fn describe(document: &Document, source: &str) -> String {
    if document.level.is_some() {
        format!("this is the message stream of `plan -json`, which has no values; {SHOW}")
    } else if document.encrypted_data.is_some() {
        "this plan is encrypted; run `tofu show -json FILE | tfsift` in its directory".into()
    } else if document.remote_plan_format.is_some() {
        "this is a bookmark of an HCP Terraform run; run `terraform show -json FILE | tfsift`"
            .into()
    } else if let Some(key) = nested_plan(source) {
        format!("the plan is nested under the key `{key}`; run `jq .{key} FILE | tfsift`")
    } else {
        format!("this JSON is not a plan; {SHOW}")
    }
}

fn nested_plan(source: &str) -> Option<String> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(source).ok()?;
    let is_plan =
        |raw: &RawValue| serde_json::from_str(raw.get()).is_ok_and(|it: Document| it.is_plan());
    let (key, _) = members.into_iter().find(|(_, raw)| is_plan(raw))?;
    crate::value::hcl::is_identifier(&key).then_some(key)
}
