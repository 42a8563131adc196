//! Files as people save them, and files that are no plan.

use std::fs::{self, File};

use serde_json::Value;

use crate::support::{DEMO, Sandbox, case, refusal, succeed};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn encodings(clean: &str) -> Vec<Vec<u8>> {
    let crlf = clean.replace('\n', "\r\n");
    let logged =
        format!("$ tofu show\n12:00:01.250 INFO   Downloading {{modules}}\n{clean}\nDone.\n");
    let (little, big) = (utf16(&crlf, u16::to_le_bytes), utf16(clean, u16::to_be_bytes));
    vec![format!("\u{feff}{clean}").into(), little, big, crlf.into(), logged.into()]
}

#[test]
fn a_file_as_it_was_saved_gives_the_clean_result() {
    let sandbox = Sandbox::new();
    let json: Value = serde_json::from_str(&fs::read_to_string(DEMO).unwrap()).unwrap();
    let text = fs::read_to_string(case("rec-aws-secrets/plan.txt")).unwrap();
    for forms in [vec![json.to_string(), format!("{json:#}")], vec![text]] {
        let expected = sandbox.write("input", &forms[0]).json(&["input"]);
        for (index, bytes) in forms.iter().flat_map(|form| encodings(form)).enumerate() {
            assert_eq!(sandbox.write("input", bytes).json(&["input"]), expected, "variant {index}");
        }
    }
}

#[test]
fn stdin_is_read_like_a_file() {
    let sandbox = Sandbox::new();
    let piped = succeed(sandbox.command(&["--format", "json"]).stdin(File::open(DEMO).unwrap()));
    assert_eq!(serde_json::from_str::<Value>(&piped).unwrap(), sandbox.json(&[DEMO]));
}

#[test]
fn what_is_no_plan_gets_one_line_that_names_the_cause() {
    let demo = fs::read(DEMO).unwrap();
    let deep = format!("{}1{}", "[".repeat(200), "]".repeat(200));
    let deep = format!(
        r#"{{"resource_changes":[{{"change":{{"actions":["create"],"after":{{"a":{deep}}}}}}}]}}"#
    );
    let inputs: [(&[u8], &str); 12] = [
        (b"", "empty"),
        (b"hello\nworld\n", "holds no plan"),
        (&demo[..demo.len() / 2], "cut short"),
        (br#"{"format_version":"1.0"}"#, "a state"),
        (br#"{"version":4,"serial":1,"lineage":"x"}"#, "a state"),
        (b"{\"@level\":\"info\",\"type\":\"version\"}\n{\"@level\":\"info\"}", "plan -json"),
        (br#"{"format_version":"2.0","resource_changes":[]}"#, "newer"),
        (br#"{"format_version":"1.2","resource_changes":"canary"}"#, "not shaped like a plan"),
        (br#"{"tfplan":{"resource_changes":[]}}"#, "jq .tfplan"),
        (b"{\"resource_changes\":[],\"a\":\"\xff\"}", "UTF-8"),
        (deep.as_bytes(), "128 levels"),
        (
            b"Terraform will perform the following actions:\n\n  + big_box.a\n      id: <computed>\n",
            "0.11",
        ),
    ];
    let sandbox = Sandbox::new();
    for (bytes, cause) in inputs {
        let message =
            refusal(&mut sandbox.write("input", bytes).command(&["input", "--fail-on", "any"]));
        assert!(message.contains(cause) && !message.contains("canary"), "{cause}: {message}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path().join("sparse")).unwrap().set_len((1 << 30) + 1).unwrap();
    assert!(refusal(&mut sandbox.command(&["sparse"])).contains("1 GiB"));
}

#[test]
fn a_usage_error_exits_1_since_2_is_for_gates() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        (&["missing.json"][..], "missing.json"),
        (&["."], "tfplan.json"),
        (&["--demo", "--fail-on", "destory"], "destroy"),
        (&["--demo", "--format", "yaml"], "markdown"),
        (&["--frobnicate"], "--frobnicate"),
        (&[DEMO, "--source", "nowhere"], "--source"),
        (&["plan", "--engine", "no-such-engine"], "cannot find no-such-engine"),
        (&["apply"], "needs a terminal"),
    ] {
        let message = refusal(&mut sandbox.command(arguments));
        assert!(message.contains(cause), "{arguments:?}: {message}");
    }
}

#[test]
fn files_a_folder_and_lines_open_as_one_review() {
    let noisy = fs::read_to_string(case("pub-grafana-duration/plan.json")).unwrap();
    let noisy = serde_json::from_str::<Value>(&noisy).unwrap().to_string();
    let quiet = r#"{"format_version":"1.2","planned_values":{}}"#;
    let sandbox = Sandbox::new();
    let files = ["plans/eu/app/tfplan.json", "plans/net/tfplan.json", "plans/us/app/tfplan.json"];
    sandbox.write(files[0], &noisy).write(files[1], quiet).write(files[2], &noisy);
    sandbox.write("lines", format!("{noisy}\n{quiet}\n{noisy}\n"));
    for arguments in [&files[..], &["plans"], &["lines"]] {
        let report = sandbox.json(arguments);
        let [first, .., last] = &report["resources"].as_array().unwrap()[..] else { panic!() };
        assert_eq!(report["units"].as_array().unwrap().len(), 3);
        assert!(first["unit"] != last["unit"] && first["group"] == last["group"], "{report:#}");
    }
    assert_eq!(sandbox.json(&["plans"])["units"], serde_json::json!(["eu/app", "net", "us/app"]));

    sandbox.write("stack/.terragrunt-stack/db/tfplan.json", &noisy);
    sandbox.write("stack/.terragrunt-cache/x/tfplan.json", &noisy);
    assert_eq!(sandbox.json(&["stack"])["summary"]["change"], 1);

    sandbox.write(files[1], &quiet[..20]);
    assert!(refusal(&mut sandbox.command(&["plans", "--fail-on", "real"])).contains("net"));
}
