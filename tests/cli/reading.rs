//! What the rows of a report say of recorded plans with many real changes.

use crate::support::{Sandbox, case, fixtures, succeed};

fn path(name: &str) -> String {
    fixtures().join("reading").join(name).display().to_string()
}

fn report(name: &str) -> String {
    succeed(&mut Sandbox::new().command(&[&path(name)]))
}

fn first_line_with<'a>(report: &'a str, text: &str) -> &'a str {
    report.lines().find(|line| line.contains(text)).unwrap()
}

#[test]
fn a_tag_on_thirty_resources_is_one_row_and_their_groups_stay() {
    let plan = case("risk-tag-rollout/plan.json");
    let report = succeed(&mut Sandbox::new().command(&[&plan]));
    let rows = report.split("\n\n").nth(1).unwrap();
    assert_eq!((rows.lines().count(), rows.matches("CostCenter").count()), (8, 1), "{rows}");
    let json = Sandbox::new().json(&[&plan]);
    assert_eq!(json["resources"].as_array().unwrap().last().unwrap()["group"], 19);
}

#[test]
fn a_policy_behind_a_deferred_document_is_shown_as_its_diff() {
    let report = report("iam-widening-reads-as-tag.json");
    assert!(first_line_with(&report, "aws_iam_policy.this").contains("s3:*"));
    assert!(first_line_with(&report, ".Action[0]").ends_with(r#""s3:PutObject" -> "s3:*""#));

    // A narrower policy is no risk, so only its diff can say what happens.
    let plan = std::fs::read_to_string(path("iam-widening-reads-as-tag.json")).unwrap();
    let plan = serde_json::from_str::<serde_json::Value>(&plan).unwrap().to_string();
    let narrower = plan.replace(r#""dynamodb:PutItem","dynamodb:Query"]"#, r#""dynamodb:Query"]"#);
    let report = succeed(&mut Sandbox::new().write("plan.json", narrower).command(&["plan.json"]));
    let row = first_line_with(&report, "aws_iam_policy.this  x3");
    assert!(row.ends_with(r#"].Action loses "dynamodb:PutItem"  (rebuilt)"#), "{report}");
}

#[test]
fn the_odd_create_is_marked_and_tabled() {
    let report = report("create-outlier-open-to-world.json");
    assert!(first_line_with(&report, "0.0.0.0/0").ends_with("1 of 6 differs"));
    assert!(first_line_with(&report, "the other 5").contains(r#""10.0.0.0/16""#));
}

#[test]
fn drift_leads_with_the_edit_and_counts_the_ids() {
    let report = report("refresh-only-drift.json");
    assert!(first_line_with(&report, "~ ").contains("restapi_object.zone  data.ttl 300 -> 5"));
    assert!(report.ends_with("> 6 resources of noise (server-only): _id\n"), "{report}");
    let json = Sandbox::new().json(&[&path("refresh-only-drift.json")]);
    let drift = json["drift"].as_array().unwrap();
    assert_eq!(drift.iter().filter(|object| object["verdict"] == "noise").count(), 6);
}

#[test]
fn the_unit_that_missed_an_image_is_named_beside_it() {
    assert!(first_line_with(&report("units"), "api:1.5.0").ends_with("not in stage/app"));
}
