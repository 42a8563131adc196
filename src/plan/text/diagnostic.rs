//! The first line of an engine's error or warning, boxed or, under `-no-color`, plain.

use super::line::PlanLines;

#[derive(Debug)]
pub struct Diagnostic<'a> {
    severity: Severity,
    pub summary: &'a str,
    pub is_boxed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    Error,
    Warning,
}

impl<'a> Diagnostic<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let boxed = text.strip_prefix("│ ");
        let (severity, summary) = match boxed.unwrap_or(text).split_once(": ")? {
            ("Error", summary) if is_exit_code_2(summary) => return None,
            ("Error", summary) => (Severity::Error, summary),
            ("Warning", summary) => (Severity::Warning, summary),
            _ => return None,
        };
        Some(Self { severity, summary, is_boxed: boxed.is_some() })
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is laid out as an engine's is. Other programs print "Error:" too.
    pub fn is_from_engine(&self, mut below: PlanLines) -> bool {
        self.is_boxed || below.next().is_some_and(|line| line.is_blank()) && below.next().is_some()
    }
}

/// A CI calls it an error, but under `-detailed-exitcode` it means a good plan with changes.
pub fn is_exit_code_2(summary: &str) -> bool {
    summary.trim_end().ends_with(" code 2.")
}
