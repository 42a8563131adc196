//! Reads the JSON of `show -json`, in one typed pass.
//!
//! Most of a large plan is sections that tfsift does not need and resources that do not change.
//! Those are skipped or kept as raw slices, and only what acts or holds a secret is parsed.

mod diagnostic;
mod draft;
mod entry;
mod events;
mod masks;
mod schema;
mod status;
mod unshown;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Error, anyhow, ensure};
use memchr::memmem;

use super::Draft;
use crate::value::json::{self, Raw};
pub use diagnostic::Diagnostic;
pub use events::Events;
use schema::Document;

const SHOW: &str = "run `tofu plan -out=FILE`, then `tofu show -json FILE | tfsift`";

/// Where a plan may begin.
#[derive(Clone, Copy)]
pub enum Start {
    OfLine,
    /// Behind any prefix, on one line.
    AfterPrefix,
}

#[derive(Default)]
pub struct Found {
    pub plans: Vec<Draft>,
    /// Where those are, and any JSON that is known to be harmless.
    pub read: Vec<Range<usize>>,
    /// The search ended at a plan that cannot be read.
    pub flaw: Option<Error>,
    /// What the first JSON that is not a plan is, and what to run instead.
    pub other: Option<Error>,
}

/// Gives the line that a position in the text has in the user's file.
type LineAt<'a> = &'a dyn Fn(usize) -> usize;

/// Finds the plans among log lines.
pub fn find(input: &str, start: Start, line_at: LineAt) -> Found {
    let mut found = Found::default();
    found.flaw = found.search(input, start, line_at).err();
    found
}

impl Found {
    fn search(&mut self, input: &str, start: Start, line_at: LineAt) -> anyhow::Result<()> {
        let mut position = 0;
        while let Some(begin) = next_start(input, position, start) {
            let rest = &input[begin..];
            let (document, length) = json::read_first::<Document>(rest);
            match document {
                Ok(document) => {
                    position = begin + length;
                    self.add(document, input, begin..position)?;
                }
                Err(error) => {
                    let line_end = memchr::memchr(b'\n', &rest.as_bytes()[length..]);
                    let read = &rest[..line_end.map_or(rest.len(), |end| length + end + 1)];
                    position = begin + read.len();
                    let problem = || broken(error, &rest.as_bytes()[..length], line_at(begin));
                    let is_cut_short = error == json::Error::CutShort;
                    if schema::mentions_plan(read) || is_cut_short && !self.plans.is_empty() {
                        return Err(problem());
                    }
                    self.other.get_or_insert_with(problem);
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, document: Document, input: &str, span: Range<usize>) -> anyhow::Result<()> {
        if document.is_plan() {
            self.plans.push(draft::build(document)?);
            self.read.push(span);
            return Ok(());
        }
        // Among plans too: it stands for a unit whose changes are missing.
        ensure!(!document.is_state(), "this is a state, not a plan; {SHOW}");
        self.other.get_or_insert_with(|| Error::msg(describe(&document, &input[span.clone()])));
        self.read.extend(document.is_harmless().then_some(span));
        Ok(())
    }
}

fn next_start(input: &str, position: usize, start: Start) -> Option<usize> {
    let rest = &input[position..];
    let at = match start {
        Start::OfLine => {
            let blank = rest.len() - rest.trim_start().len();
            let at_once = rest[blank..].starts_with('{') && (position == 0 || blank == 0);
            if at_once { blank } else { memmem::find(rest.as_bytes(), b"\n{")? + 1 }
        }
        Start::AfterPrefix => rest.find("{\"format_version\"")?,
    };
    Some(position + at)
}

/// `sound` is the text up to the flaw. The message quotes none of it, since it may be a secret.
fn broken(error: json::Error, sound: &[u8], first_line: usize) -> Error {
    let line = first_line + memchr::memchr_iter(b'\n', sound).count();
    let line_start = memchr::memrchr(b'\n', sound).map_or(0, |end| end + 1);
    let column = sound.len() - line_start + usize::from(error != json::Error::CutShort);
    let place = format!("line {line}, column {column}");
    match error {
        json::Error::CutShort => anyhow!("the JSON is cut short at {place}; save it again: {SHOW}"),
        json::Error::Invalid => anyhow!("the JSON is not valid at {place}; {SHOW}"),
        json::Error::Misshapen | json::Error::TooDeep => {
            anyhow!("the JSON is not shaped like a plan at {place}; {SHOW}")
        }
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
    let members: BTreeMap<String, Raw> = json::read_first(source).0.ok()?;
    let is_plan = |raw: &Raw| raw.read().is_ok_and(|document: Document| document.is_plan());
    let (key, _) = members.into_iter().find(|(_, raw)| is_plan(raw))?;
    crate::value::hcl::is_identifier(&key).then_some(key)
}
