//! What the catalogue's and a project's risk rules do.

use std::sync::Arc;

use super::context::RiskContext;
use super::testing::{Case, case, delete, set};
use super::{Assessor, Risk, cited};
use crate::diff::Diff;
use crate::plan::{Action, Plan, Replacement};
use crate::rules::Rules;
use crate::rules::risk::{Operation, RiskEffect, RiskExample, RiskRule};

/// The rule's example, with what `own` says in place of its parts.
fn built(rule: &RiskRule, own: Option<&RiskExample>) -> Case {
    let example = rule.example.as_ref().filter(|_| own.is_some());
    let parts: Vec<_> = own.into_iter().chain(example).collect();
    assert!(!parts.is_empty(), "{} lacks an example or a twin", rule.place);
    let side = |of: fn(&RiskExample) -> &Option<String>| {
        let json = parts.iter().find_map(|part| of(part).as_ref())?;
        Some(json.replace("(known after apply)", "?"))
    };
    let before = side(|part| &part.before).unwrap_or("{}".into());
    let after = side(|part| &part.after).unwrap_or(before.clone());
    let stated = parts.iter().find_map(|part| part.action);
    let built = match stated.or(rule.operations.first().copied()).unwrap_or(Operation::Update) {
        Operation::Create => case(Action::Create, "null", &after),
        Operation::Update => case(Action::Update, &before, &after),
        Operation::Delete => case(Action::Delete, &before, "null"),
        Operation::Replace => case(Action::Replace(Replacement::DestroyFirst), &before, &after),
        Operation::CreateBeforeDestroy => {
            case(Action::Replace(Replacement::CreateFirst), &before, &after)
        }
    };
    let resource_type = parts.iter().find_map(|part| part.resource_type.clone());
    built.of_type(&resource_type.unwrap_or_else(|| rule.types[0].to_string()))
}

fn flagging_rules() -> impl Iterator<Item = &'static Arc<RiskRule>> {
    Rules::all_built_in_risks().filter(|rule| matches!(rule.effect, RiskEffect::Flags(..)))
}

/// Whether this very rule applies, whatever else does too.
fn applies(rule: &Arc<RiskRule>, case: &Case, find: fn(&RiskContext) -> Vec<Risk>) -> bool {
    let (plan, rules) = (Plan::default(), Rules::default());
    let assessor = Assessor::new(&plan, &rules);
    let diff = Diff::between(&case.entry.before, &case.entry.after);
    let changes = Vec::from_iter(&diff.changes);
    let mut resource = RiskContext::new(&assessor, &case.entry, &changes);
    resource.rules.retain(|other| Arc::ptr_eq(other, rule));
    !find(&resource).is_empty()
}

fn assert_none(faults: impl Iterator<Item = String>) {
    assert_eq!(faults.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn every_built_in_rule_flags_its_example() {
    let fails =
        |rule: &&Arc<RiskRule>| !applies(rule, &built(rule, rule.example.as_ref()), cited::find);
    assert_none(flagging_rules().filter(fails).map(|rule| rule.place.to_string()));
}

#[test]
fn nothing_flags_a_rules_twin() {
    assert_none(flagging_rules().filter_map(|rule| {
        let risks = built(rule, rule.twin.as_ref()).risks();
        (!risks.is_empty()).then(|| format!("{}: {risks}", rule.place))
    }));
}

#[test]
fn every_harmless_rule_keeps_its_kinds_from_its_example() {
    assert_none(Rules::all_built_in_risks().filter_map(|rule| {
        let RiskEffect::Harmless(kinds) = &rule.effect else { return None };
        let example = built(rule, rule.example.as_ref());
        let is_flagged = example.assess().risks.iter().any(|risk| kinds.contains(&risk.kind));
        (is_flagged || !applies(rule, &example, cited::harmless)).then(|| rule.place.to_string())
    }));
}

#[test]
fn every_built_in_rule_cites_a_source() {
    let is_cited =
        |rule: &RiskRule| rule.source("a_b").is_some_and(|url| url.starts_with("https://"));
    let uncited = Rules::all_built_in_risks().filter(|rule| !is_cited(rule));
    assert_none(uncited.map(|rule| rule.place.to_string()));
}

#[test]
fn a_store_holds_data_and_its_schedule_does_not() {
    let holds =
        |resource_type| delete(r#"{"id":"a"}"#).of_type(resource_type).assess().holds().is_some();
    assert!(holds("aws_dsql_cluster"));
    assert!(holds("google_redis_cluster"));
    assert!(holds("azurerm_mssql_managed_instance"));
    assert!(!holds("azurerm_mssql_managed_instance_start_stop_schedule"));
}

#[test]
fn a_project_adds_a_risk() {
    let rule = r#"
        [[risk]]
        kind = "interrupts"
        type = "acme_*"
        path = "colour"
        to = "red"
        reason = "Repainting stops the line."
    "#;
    let paint = |new| set("colour", r#""blue""#, new).with_rules(rule).risks();
    assert_eq!(paint(r#""red""#), "interrupts colour blue -> red");
    assert_eq!(paint(r#""green""#), "");
}

#[test]
fn a_waiver_is_for_its_address_and_kind_only() {
    let counts = |address: &str, kind: &str| {
        let waiver =
            format!("[[risk]]\nwaive = true\naddress = '{address}'\nkind = '{kind}'\nreason = 'x'");
        let assessment = set("encrypted", "true", "false").with_rules(&waiver).assess();
        (assessment.risks.len(), assessment.waived.len())
    };
    assert_eq!(counts("acme_thing.a", "unprotects"), (0, 1));
    assert_eq!(counts("acme_thing.b", "unprotects"), (1, 0));
    assert_eq!(counts("acme_thing.a", "exposes"), (1, 0));
}
