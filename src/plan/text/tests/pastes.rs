//! Text as people paste it, and as logs that nobody listed hold it.

use super::{case, changes, loses_changes, only_plan};
use crate::diff::Diff;
use crate::plan::{self, Action, Completeness, Entry, Plan, Problem, Replacement};
use crate::testing::{cases, fixture};

fn paste(name: &str) -> Plan {
    only_plan(&fixture(&format!("pastes/{name}.txt")))
}

fn paths(entry: &Entry) -> Vec<String> {
    let changes = Diff::between(&entry.before, &entry.after).changes;
    changes.iter().map(|change| format!("{:#}", change.path)).collect()
}

/// All that a reading must get right.
fn outline(plans: &[Plan]) -> Vec<String> {
    let describe = |entry: &Entry| {
        let Entry { address, action, replace_paths, unread, completeness, .. } = entry;
        format!(
            "{address} {action:?} {replace_paths:?} {unread:?} {completeness:?} {:?}",
            changes(entry)
        )
    };
    let entries = plans.iter().flat_map(|plan| plan.entries.iter().chain(&plan.outputs));
    entries.map(describe).chain([loses_changes(plans).to_string()]).collect()
}

fn each_line(text: &str, damage: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(number, line)| damage(number, line) + "\n").collect()
}

/// `damage` must leave the reading of every text plan that `is_suited` as it was.
fn changes_no_reading(is_suited: fn(&str) -> bool, damage: impl Fn(usize, &str) -> String) {
    let texts = cases().into_iter().filter_map(|case| Some((case.name, case.text?)));
    let texts: Vec<_> = texts.filter(|(_, text)| is_suited(text)).collect();
    assert!(texts.len() > 10);
    for (name, text) in texts {
        let damaged = each_line(&text, &damage);
        let [clean, damaged] = [&text, &damaged].map(|text| outline(&plan::read(text).unwrap()));
        assert_eq!(damaged, clean, "{name}, as {:?}", damage(0, "~ a = {"));
    }
}

fn is_whole_plan(text: &str) -> bool {
    text.contains("Plan: ") && !text.contains('\x1b')
}

/// Only its indentation tells a heredoc's text from the rest.
fn has_no_heredoc(text: &str) -> bool {
    is_whole_plan(text) && !text.contains("<<")
}

#[test]
fn any_repeated_prefix_is_inferred() {
    let prefixes: [fn(usize, &str) -> String; 10] = [
        |n, line| format!("TestApp 2026-01-27T14:{:02}:50Z logger.go:67: {line}", n % 60),
        |_, line| format!("infra-1   | {line}").trim_end().into(),
        |n, line| format!("Sep 11 16:09:{:02} ops02 check[22817]: {line}", n % 60),
        |n, line| format!("{:>5}\t{line}", n + 1),
        |n, line| format!("{}.{n} INFO - {line}", 7 * n),
        |n, line| format!("{}{line}", n + 94),
        |n, line| format!("{n}{}{line}", if n % 3 == 0 { ':' } else { '-' }),
        |_, line| format!("  - '{line}'"),
        |_, line| format!("│ {line:400} │"),
        |_, line| format!("    {},", serde_json::json!(line)),
    ];
    for prefix in prefixes {
        changes_no_reading(is_whole_plan, prefix);
    }
}

#[test]
fn interleaved_jobs_come_apart_and_are_named() {
    let texts = ["rec-deposed", "rec-aws-secrets"].map(case);
    let [mut first, mut second] = [0, 1].map(|job| texts[job].lines());
    let mut log = String::new();
    for _ in 0..texts.iter().map(|text| text.lines().count()).max().unwrap() {
        log.extend(first.next().map(|line| format!("app-1 | {line}\n")));
        log += "db-1  | ready\n";
        log.extend(second.next().map(|line| format!("app-2 | {line}\n")));
    }
    let plans = plan::read(&log).unwrap();
    let names: Vec<_> = plans.iter().map(|plan| plan.info.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["app-1", "app-2"]);
    assert_eq!(outline(&plans), outline(&texts.map(|text| only_plan(&text))));
}

#[test]
fn a_line_behind_another_prefix_is_missed_aloud() {
    let level = |line: &str| if line.contains("- size") { "WARN" } else { "INFO" };
    let text = "  # a.b will be updated in-place\n  ~ resource \"a\" \"b\" {\n      + tag = 1\n      \
                - size = 2\n    }\nPlan: 0 to add, 1 to change, 0 to destroy.";
    let log = each_line(text, |_, line| format!("job {} {line}", level(line)));
    assert!(loses_changes(&plan::read(&log).unwrap()));
}

#[test]
fn a_script_that_echoes_a_plans_words_is_no_plan() {
    let script = "+ echo No changes. Your infrastructure matches the configuration.\n".repeat(3);
    assert!(plan::read(&script).is_err());
    assert!(
        plan::read("diff --git a/a.tf b/a.tf\n+resource \"a\" \"b\" {\n+  c = 1\n+}\n").is_err()
    );
}

#[test]
fn masked_brackets_are_brackets() {
    let outside_strings = |line: &str, brackets: &[char]| match line.rsplit_once('"') {
        Some((start, end)) => format!("{start}\"{}", end.replace(brackets, "***")),
        None => line.replace(brackets, "***"),
    };
    changes_no_reading(has_no_heredoc, |_, line| outside_strings(line, &['{', '}']));
    let plan = paste("braces-masked-two-resources");
    assert_eq!(plan.info.problems, []);
    assert_eq!(plan.entries[0].replace_paths[0].to_string(), "zone");
}

#[test]
fn a_masked_value_is_a_secret_and_opens_nothing() {
    let plan =
        only_plan("  ~ resource \"a\" \"b\" ***\n      + pin = ***\n      + c = 1\n    ***\n");
    assert_eq!(paths(&plan.entries[0]), ["c", "pin"]);
    assert!(plan.entries[0].after.get("pin").unwrap().is_secret());
}

#[test]
fn signs_may_be_glued_to_their_words() {
    changes_no_reading(has_no_heredoc, |_, line| {
        let line = line.trim_start();
        let glue = |sign: &&str| Some(format!("{sign}{}", line.strip_prefix(&format!("{sign} "))?));
        ["+", "-", "~", "-/+", "+/-"].iter().find_map(glue).unwrap_or(line.into())
    });
    let entry = &paste("signs-glued-no-indent").entries[0];
    assert_eq!(paths(entry), ["settings[0].placement[0].standby_zone"]);
}

#[test]
fn a_header_may_have_lost_its_hash() {
    changes_no_reading(has_no_heredoc, |_, line| line.replacen("# ", "", 1));
    let addresses: Vec<_> =
        paste("header-hash-eaten").entries.iter().map(|entry| entry.address.to_string()).collect();
    assert_eq!(addresses, ["module.batch.aws_instance.node", "module.web.aws_instance.node"]);
}

#[test]
fn rendered_markdown_may_have_made_bullets_of_signs_or_lost_them() {
    let plan = only_plan(
        "a.b[1] will be destroyed\n* resource \"a\" \"b\" {\n* c = 1 -> null\n}\n\
         a.c will be updated in-place\n~ resource \"a\" \"c\" {\n~ d = 1 -> 2\ne = 3\n}\n\
         a.d will be updated in-place\n~ resource \"a\" \"d\" {\n• e = 3\n}\n\
         Plan: 0 to add, 2 to change, 1 to destroy.\n",
    );
    assert_eq!(plan.info.problems, []);
    assert_eq!(
        Vec::from_iter(plan.entries.iter().map(Entry::may_hide_changes)),
        [false, true, true]
    );
}

#[test]
fn only_a_messages_first_line_may_have_the_prefix() {
    let plan = only_plan(
        "web  Terraform will perform the following actions:\n\
         web    # a.b (its/name) will be updated in-place\n       ~ resource \"a\" \"b\" {\n\
         web        ~ c = 1 -> 2\n         }\n\n     Plan: 0 to add, 1 to change, 0 to destroy.\n",
    );
    assert_eq!((paths(&plan.entries[0]), plan.info.problems), (vec!["c".into()], Vec::new()));
}

#[test]
fn a_fragment_is_one_unnamed_resource() {
    for (name, action, path) in [
        ("fragment-nested-block", Action::Update, "backup.schedule[0].keep_days"),
        (
            "fragment-forces-replacement",
            Action::Replace(Replacement::InSomeOrder),
            "placement.zone_ids",
        ),
    ] {
        let plan = paste(name);
        let [entry] = plan.entries.as_slice() else { panic!("{plan:?}") };
        assert_eq!((&entry.action, entry.completeness), (&action, Completeness::Fragment));
        assert_eq!((paths(entry), plan.info.problems), (vec![path.into()], vec![Problem::Excerpt]));
    }
}

#[test]
fn a_fragment_keeps_the_name_that_marks_its_secret() {
    let plan =
        only_plan("Why?\n  name = \"DB_PASSWORD\"\n~ value = \"hunter2x\" -> \"hunter3x\"\n}\n");
    assert!(plan.entries[0].after.get("value").unwrap().is_secret());
}

#[test]
fn a_fragment_above_a_whole_resource_is_read_too() {
    let plan = only_plan("~ c = 1 -> 2\n}\n# a.b will be created\n+ resource \"a\" \"b\" {}\n");
    let extents: Vec<_> = plan.entries.iter().map(|entry| entry.completeness).collect();
    assert!(extents.len() == 2 && extents.contains(&Completeness::Fragment), "{extents:?}");
}

#[test]
fn a_fragment_may_start_inside_a_list() {
    let plan = only_plan("      + \"10.0.0.0/8\",\n    ]\n  ~ port = 1 -> 2\n");
    assert_eq!(paths(&plan.entries[0]), [r#"["(a list)"][*]"#, "port"]);
}

#[test]
fn dots_and_stand_ins_abridge_a_resource() {
    for body in ["...", "# (3 changes omitted)", "c = <redacted>", "c = { ... }", "<snip>"] {
        let text = format!("~ resource \"a\" \"b\" {{\n{body}\n~ d = 1 -> 2 <-- why?\n}}\n");
        let entry = &only_plan(&text).entries[0];
        assert_eq!(
            (entry.completeness, &entry.unread),
            (Completeness::Abridged, &Vec::new()),
            "{body}"
        );
        assert_eq!(paths(entry), ["d"]);
    }
}

#[test]
fn an_index_is_given_only_where_the_text_has_it() {
    let block = |n| {
        format!(
            "~ rule {{\nkind = \"x\"\n~ port = {n} -> 9{n}\n# (2 unchanged attributes hidden)\n}}\n"
        )
    };
    let hidden = "# (4 unchanged blocks hidden)\n";
    let list = "~ l = [\n# (3 unchanged elements hidden)\n+ 1,\n]\n";
    for (body, expected) in [
        (block(1) + &block(2), &["rule[0].port", "rule[1].port"][..]),
        (block(1) + &block(2) + hidden, &["rule[*].port", "rule[*].port"]),
        (block(1) + hidden + list, &["l[3]", "rule.port"]),
        ("~ l = [\n...\n+ 1,\n]\n".into(), &["l[*]"]),
    ] {
        let plan = only_plan(&format!("~ resource \"a\" \"b\" {{\n{body}}}\n"));
        assert_eq!(paths(&plan.entries[0]), expected);
    }
}

#[test]
fn a_write_only_argument_is_no_change_but_can_force_a_replacement() {
    let entry = &paste("write-only-argument").entries[0];
    assert!(paths(entry).iter().all(|path| path != "set_wo") && entry.unread.is_empty());
    let text =
        "-/+ resource \"a\" \"b\" {\n~ c_wo = (write-only attribute) # forces replacement\n}";
    let entry = &only_plan(text).entries[0];
    assert_eq!((paths(entry).len(), entry.replace_paths[0].to_string()), (0, "c_wo".into()));
}
