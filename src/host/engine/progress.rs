//! Turns the events of `plan -json` into progress messages. What may hold a secret is never shown:
//! a diagnostic's source lines and values, an output, and a line that is no event.

use std::fmt::Write;

use serde::Deserialize;

use crate::plan::{Diagnostic, Failure};

#[derive(Deserialize)]
struct ProgressEvent {
    #[serde(rename = "type")]
    kind: String,
    #[serde(rename = "@message")]
    message: String,
    hook: Option<Hook>,
    diagnostic: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Hook {
    resource: HookResource,
}

#[derive(Deserialize)]
struct HookResource {
    addr: String,
}

/// What the events say of the run as a whole.
#[derive(Default)]
pub struct Progress {
    /// How many plans were finished. More than one means that Terragrunt ran several units.
    pub plans: usize,
    pub is_targeted: bool,
    /// The backend refuses `-out`.
    pub cannot_save: bool,
    failures: Vec<Failure>,
    /// The error on stderr, or else its last line.
    pub stderr_reason: Option<String>,
}

impl Progress {
    /// Why the run failed. A wrapper's own error, or a crash, is no event.
    pub fn into_failures(self) -> Vec<Failure> {
        match self.stderr_reason {
            Some(words) if self.failures.is_empty() => vec![Failure::of(&words)],
            _ => self.failures,
        }
    }

    /// Takes note of one line, and gives the words to show for it.
    pub fn follow(&mut self, line: &str) -> Option<String> {
        let event: ProgressEvent = serde_json::from_str(line).ok()?;
        self.plans += usize::from(event.kind == "change_summary");
        self.is_targeted |= event.message == "Warning: Resource targeting is in effect";
        self.cannot_save |= event.message.starts_with("Error: Saving a generated plan");
        let words = describe(&event);
        self.failures.extend(event.diagnostic.and_then(Diagnostic::into_error).map(Failure::from));
        words
    }
}

fn describe(ProgressEvent { kind, message, hook, diagnostic }: &ProgressEvent) -> Option<String> {
    match kind.as_str() {
        "version" | "log" | "state_lock_acquire" | "state_lock_release" => Some(message.clone()),
        "diagnostic" => Some(describe_diagnostic(message, diagnostic.as_ref()?)),
        // While planning, the `apply` events are reads of data sources.
        "refresh_start" | "apply_start" | "apply_progress" | "ephemeral_op_start" => {
            let address = &hook.as_ref()?.resource.addr;
            // The id that follows in brackets can be a secret.
            let activity = message.strip_prefix(address)?.split(" [").next()?;
            Some(format!("{address}{activity}"))
        }
        _ => None,
    }
}

fn describe_diagnostic(heading: &str, diagnostic: &Diagnostic) -> String {
    let mut text = format!("\n{heading}\n");
    if let Some(address) = &diagnostic.address {
        _ = writeln!(text, "  with {address}");
    }
    if let Some(location) = diagnostic.location() {
        _ = writeln!(text, "  at {location}");
    }
    text + &diagnostic.detail
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn describe(line: &str) -> Option<String> {
        Progress::default().follow(line)
    }

    #[test]
    fn a_diagnostic_keeps_its_place_but_not_its_source_or_values() {
        let event = json!({"type": "diagnostic", "@message": "Error: Bad", "diagnostic": {
            "detail": "Why.",
            "address": "box.a",
            "range": {"filename": "main.tf", "start": {"line": 3}},
            "snippet": {"code": "a = \"canary\"", "values": [{"statement": "is \"canary\""}]},
        }});
        let text = describe(&event.to_string()).unwrap();
        assert_eq!(text, "\nError: Bad\n  with box.a\n  at main.tf:3\nWhy.");
    }

    #[test]
    fn progress_leaves_out_the_id() {
        let event = json!({
            "type": "refresh_start",
            "@message": "box.a[\"x [y\"]: Refreshing state... [id=canary]",
            "hook": {"resource": {"addr": "box.a[\"x [y\"]"}},
        });
        assert_eq!(describe(&event.to_string()).unwrap(), "box.a[\"x [y\"]: Refreshing state...");
    }

    #[test]
    fn changes_outputs_and_plain_text_are_dropped() {
        for kind in ["planned_change", "outputs", "resource_drift", "new"] {
            assert_eq!(describe(&json!({"type": kind, "@message": "canary"}).to_string()), None);
        }
        assert_eq!(describe("  + password = \"canary\""), None);
    }
}
