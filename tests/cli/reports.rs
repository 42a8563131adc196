//! A snapshot of each fixture's report. Read a diff of these as a reviewer would read the report.

use crate::support::{Sandbox, case_folders, fixtures, succeed};

fn report(case: &str, arguments: &[&str]) -> String {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(arguments);
    succeed(command.arg("--no-config").current_dir(fixtures().join("cases").join(case)))
}

#[test]
fn the_text_report_of_every_case() {
    for (case, _) in case_folders() {
        insta::assert_snapshot!(case.as_str(), report(&case, &["plan.json"]), "");
    }
}

#[test]
fn some_reports_of_a_text_plan() {
    for case in ["pub-ibm-cbr-reorder", "pub-proxmox-replace", "rec-errored"] {
        insta::assert_snapshot!(format!("{case}.from-text"), report(case, &["plan.txt"]), "");
    }
}

#[test]
fn some_reports_in_markdown_and_json() {
    for case in ["rec-replace-reasons", "trap-rotation-behind-mask", "pub-cloudflare-cname-dot"] {
        let markdown = report(case, &["plan.json", "--format=markdown"]);
        // The packed fingerprints are nothing to read, and the JSON has them too.
        let (markdown, _) = markdown.split_once("<!-- tfsift-fingerprints").unwrap();
        insta::assert_snapshot!(format!("{case}.markdown"), markdown, "");
        let json = report(case, &["plan.json", "--format=json"]);
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        insta::assert_snapshot!(format!("{case}.json"), format!("{json:#}"), "");
    }
}
