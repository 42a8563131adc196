//! Reports, and the places that they go to.

use serde_json::json;

use crate::support::{Sandbox, succeed};

/// Updates with long values, and as many destroys, each in a row of its own.
fn large_plan(count: usize, value: &str) -> String {
    let pair = |n: usize| {
        let after = json!({"text": format!("{n} {}", value.repeat(20))});
        let update = json!({"actions": ["update"], "before": {"text": "old"}, "after": after});
        let delete = json!({"actions": ["delete"], "before": {"id": n}});
        [
            json!({"address": format!("box.edited_{n}"), "change": update}),
            json!({"address": format!("disk.doomed_{n}_x"), "change": delete}),
        ]
    };
    json!({"resource_changes": (0..count).flat_map(pair).collect::<Vec<_>>()}).to_string()
}

#[test]
fn markdown_fits_and_gives_up_destroys_last() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", large_plan(400, "some long text "));
    let comment = |size: &str| {
        succeed(&mut sandbox.command(&["plan.json", "--format=markdown", "--max-size", size]))
    };
    for size in [65_536, 20_000, 600] {
        let comment = comment(&size.to_string());
        let named = (0..400).filter(|n| comment.contains(&format!("disk.doomed_{n}_x"))).count();
        assert!(comment.chars().count() <= size && comment.contains("Left out"), "{comment}");
        assert_eq!(named == 400, size > 600, "{named} destroys are named in {size}");
    }
}

#[test]
fn plan_text_stays_inside_its_code_block() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", large_plan(1, "\n````\n</details> @everyone <img src=x>"));
    let comment = succeed(&mut sandbox.command(&["plan.json", "--format=markdown"]));
    let mut fence = None;
    for line in comment.lines() {
        let ticks = line.trim_start().chars().take_while(|c| *c == '`').count();
        match fence {
            None if ticks >= 3 => fence = Some(ticks),
            None => assert!(!line.contains("@everyone") && !line.contains("<img"), "{comment}"),
            Some(open) if ticks >= open => fence = None,
            Some(_) => {}
        }
    }
    assert!(fence.is_none() && comment.contains("@everyone"));
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let sandbox = Sandbox::new();
    for (gate, code) in [("forget", 0), ("destroy", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            sandbox.command(&["--demo", "--fail-on", gate]).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(code), 0));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_no_success() {
    for format in ["text", "json", "markdown"] {
        let sandbox = Sandbox::new();
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let message =
            crate::support::refusal(sandbox.command(&["--demo", "--format", format]).stdout(full));
        assert!(message.contains("cannot write the report"), "{message}");
    }
}

#[test]
fn help_completions_and_the_man_page_know_the_flags() {
    let sandbox = Sandbox::new();
    for arguments in [&["--help"][..], &["completions", "bash"], &["man"]] {
        let text = succeed(&mut sandbox.command(arguments)).replace('\\', "");
        assert!(text.contains("--fail-on") && !text.contains('\x1b'), "{arguments:?}");
    }
    assert!(succeed(&mut sandbox.command(&["--version"])).contains(env!("CARGO_PKG_VERSION")));
}
