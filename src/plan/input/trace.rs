//! What gives away a plan, or an engine's error, in a line that was not read.
//!
//! The line may be cut, behind any prefix, or escaped inside JSON, so each pattern is searched for
//! anywhere in it. A script that only speaks of a plan, as in `jq .resource_changes`, matches none.

use std::fmt;
use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

use crate::plan::Totals;
use crate::plan::text::{self, Leftover, LeftoverKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trace {
    Json,
    /// An encrypted plan, or the bookmark of a remote one.
    SavedPlan,
    /// An event of `plan -json`.
    Stream,
    /// A line that opens a plan or a resource.
    Heading,
    /// A line from inside a resource.
    Fragment,
    Summary(Totals),
    /// An apply destroys something.
    Destruction,
    Error,
}

/// `Q` stands for a quote, however often it is escaped.
#[rustfmt::skip]
const PATTERNS: [(Trace, &str); 23] = [
    (Trace::Json, r"Q(resource_(changes|drift)|planned_values|output_changes|prior_state)Q\s*:"),
    (Trace::Json, r"Q(root_module|after_unknown|(before|after)_sensitive|errored|applyable)Q\s*:"),
    (Trace::Json, r"format_versionQ\s*:\s*Q|^\s*resource_changes:\s*$"),
    (Trace::Json, r"actionsQ\s*:\s*\[\s*($|\\n|%0A|(QcreateQ,\s*)?Q(delete|forget)Q)"),
    // `{"format_version"` in base64, and any word in UTF-16.
    (Trace::Json, r"eyJmb3JtYXRfdmVyc2lvbi|(\w\x00){6}"),
    (Trace::SavedPlan, r"Q(encrypted_data|encryption_version|remote_plan_format)Q\s*:"),
    (Trace::Stream, r"Q(planned_change|change_summary|resource_drift|refresh_start)Q"),
    (Trace::Stream, r"\S: Plan to (create|update|replace|delete)|actionQ:Q(delete|replace)Q"),
    (Trace::Heading, r"(Terraform|OpenTofu) (used the sel|will perform the f|planned the f)"),
    (Trace::Heading, r"Changes to Outputs:|Objects have changed outside of"),
    (Trace::Heading, r"# ?\S+\.\S.* (will (be|no longer be) [a-z]+ed|must be replaced|has moved to)"),
    (Trace::Heading, r"(will be destroyed|must be replaced)\s*($|\\[nu]|%0A)"),
    (Trace::Heading, r"[-+~] resource Q[\w-]+Q Q[\w-]+Q \{"),
    (Trace::Fragment, r"\(known after apply\)|# forces replacement|\(\d+ unchanged \w+ hidden\)"),
    (Trace::Fragment, r" -> null\s*$|^\s{4,}[-+~] \S+ += |\S: Refreshing state\.\.\."),
    (Trace::Fragment, r"Plan: \d+ to (import|add)|\b[1-9]\d* to destroy"),
    (Trace::Destruction, r"\S: Destroying\.\.\.|complete! Resources: .*\b[1-9]\d* destroyed"),
    (Trace::Error, r"((│|\\u2502)(\s|\\u001b\[\d+m)+|Q(log|line|msg|@?message)Q:\s*Q|\\n|\[\d+m)Error: "),
    (Trace::Error, r"QseverityQ\s*:\s*QerrorQ.*QsummaryQ|Planning failed\. |ERRO\[\d+\] "),
    (Trace::Error, r"levelQ\s*:\s*QerrorQ.*(Qdiagnostic|Qprefix|Qworking-dir|(?i:terra(form|grunt)|tofu))"),
    (Trace::Error, r"(TERRAFORM|OPENTOFU) CRASH|Stack trace from the \S+ plugin|^panic: "),
    (Trace::Error, r"(Terraform|OpenTofu) (exited with code [13]|has no command)|Error handling -chdir"),
    (Trace::Error, r"Interrupt received\.|Two interrupts received"),
];

/// A line that only uses a plan's words: a command, or a commit's subject.
const MENTION: &str = r"\b(echo|e?grep|printf|sed|awk|jq) |HEAD is now at ";
/// A diagnostic's quote of the source, or a short string in a list of outputs.
const QUOTE: &str = r#"^(\s|│)*\d+: |^\s*"[^"\\]*",?$"#;
/// A longer line may be a whole plan that holds a script.
const MAX_MENTION: usize = 200;

static SEARCH: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = PATTERNS.iter().map(|(_, pattern)| pattern.replace('Q', r#"(\\*["']|&quot;)"#));
    RegexSetBuilder::new(patterns.chain([MENTION.into(), QUOTE.into()]))
        .unicode(false)
        .build()
        .expect("the tests compile these")
});

pub fn is_mention(text: &str) -> bool {
    text.len() <= MAX_MENTION && SEARCH.matches(text.as_bytes()).matched(PATTERNS.len())
}

pub fn find(leftover: &Leftover) -> Vec<Trace> {
    let Leftover { text, kind, .. } = *leftover;
    let matches = SEARCH.matches(text.as_bytes());
    let is_mention =
        matches.iter().any(|pattern| pattern >= PATTERNS.len()) && text.len() <= MAX_MENTION;
    let mut traces: Vec<Trace> =
        matches.iter().filter_map(|pattern| Some(PATTERNS.get(pattern)?.0)).collect();
    let summary = text.rfind("Plan: ").and_then(|at| text::summary(&text[at..]));
    if has_error_layout(leftover) {
        traces.push(Trace::Error);
    }
    traces.retain(|trace| match trace {
        Trace::Heading | Trace::Fragment | Trace::Error
            if is_mention && kind != LeftoverKind::Failure =>
        {
            false
        }
        // A landmark matches for what it is, but other output may be glued to its end.
        Trace::Heading => kind != LeftoverKind::Landmark || text.contains("  # "),
        Trace::Fragment => kind == LeftoverKind::Outside && summary.is_none(),
        _ => true,
    });
    traces.extend(summary.map(Trace::Summary));
    traces
}

/// Other programs print "Error:" too. An engine leaves the next line blank behind any prefix, and
/// then says where the error is.
fn has_error_layout(Leftover { text, kind, below }: &Leftover) -> bool {
    let Some((prefix, summary)) = text.split_once("Error: ") else { return false };
    let is_word = prefix.is_empty() || prefix.ends_with([' ', '\t']);
    let follows = |below: &str| {
        below.trim().len() <= prefix.trim().len()
            || below.contains("  on ")
            || below.contains("  with ")
    };
    *kind == LeftoverKind::Failure
        || is_word && !text::is_exit_code_2(summary) && below.is_none_or(follows)
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Json => f.write_str("a plan's JSON"),
            Self::SavedPlan => f.write_str("an encrypted or remote plan"),
            Self::Stream => f.write_str("the `plan -json` stream of another plan"),
            Self::Heading | Self::Fragment => f.write_str("a plan's text"),
            Self::Summary(totals) => write!(f, "a plan with {totals}"),
            Self::Destruction => f.write_str("the apply of a plan that destroys"),
            Self::Error => f.write_str("an engine's error"),
        }
    }
}
