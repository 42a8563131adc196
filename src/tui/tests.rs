//! The explorer with no terminal: keys go into `update`, and frames come out of `view`.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use proptest::prelude::*;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::layout::Rect;

use super::keys::{BINDINGS, Key};
use super::state::State;
use super::theme::Theme;
use super::update::{Effect, start, update};
use super::view::view;
use super::{Ending, PlanOrigin, Purpose, Setup};
use crate::review::Review;
use crate::testing::{fixture, folder, review, review_in, seeded};
use crate::value::secret::Reveal;

const DEMO: &str = include_str!("../../assets/demo.json");
const DEMO_SECRETS: [&str; 3] =
    ["demo-old-password-1", "demo-new-password-2", "demo-hook-secret-3"];
const ERRORED: &str = include_str!("../../tests/fixtures/cases/rec-errored/plan.json");
const OUTPUTS: &str =
    include_str!("../../tests/fixtures/cases/rec-outputs-and-failed-check/plan.json");
const DRIFT: &str = include_str!("../../tests/fixtures/cases/rec-aws-manual-drift/plan.json");
const ROLLOUT: &str = include_str!("../../tests/fixtures/cases/risk-tag-rollout/plan.json");
const EMPTY: &str = r#"{"format_version":"1.2","planned_values":{}}"#;

fn setup() -> Setup {
    let now = jiff::Timestamp::UNIX_EPOCH;
    Setup {
        purpose: Purpose::Review,
        origin: PlanOrigin::Given,
        reveal: None,
        marks: Vec::new(),
        notice: None,
        now,
    }
}

fn open(review: &Review, setup: Setup, width: u16, height: u16) -> State<'_> {
    start(review, setup, Rect::new(0, 0, width, height))
}

/// `\n` is Enter, and `\x1b` is Esc. Gives the last effect.
fn press(state: &mut State, keys: &str) -> Option<Effect> {
    let code = |c| match c {
        '\n' => KeyCode::Enter,
        '\x1b' => KeyCode::Esc,
        c => KeyCode::Char(c),
    };
    keys.chars()
        .map(|c| update(state, &Event::Key(code(c).into())))
        .fold(None, |last, effect| effect.or(last))
}

fn mouse(kind: MouseEventKind, column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
}

fn frame(state: &State) -> String {
    let mut terminal =
        Terminal::new(TestBackend::new(state.screen.width, state.screen.height)).unwrap();
    terminal.draw(|frame| view(state, Theme::Colour, frame)).unwrap();
    let cells = terminal.backend().buffer().content.chunks(usize::from(state.screen.width).max(1));
    cells
        .map(|row| {
            row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n"
        })
        .collect()
}

/// The frame of every row, and all that can be copied from it.
pub fn walk(review: &Review) -> String {
    let mut state = open(review, setup(), 100, 24);
    let mut seen = String::new();
    press(&mut state, "Lg");
    for _ in 0..state.tree.visible.len() {
        let copies = ["sy", "fy", "Ya\x1b", "Yt\x1b", "Yr\x1b", "Ym\x1b"]
            .map(|keys| press(&mut state, keys));
        seen += &format!("{}{copies:?}\n", frame(&state));
        press(&mut state, "j");
    }
    seen
}

fn address(state: &State) -> String {
    state.review.resources[state.resource().unwrap()].entry.address.to_string()
}

#[test]
fn a_fix_is_written_after_its_patch_and_then_the_plan_cannot_be_approved() {
    let root = folder(&[("main.tf", "resource \"aws_s3_bucket\" \"audit_trail\" {}\n")]);
    let review = review_in(root.path(), &fixture("cases/replace-rename-without-moved/plan.json"));
    for (origin, on_enter) in
        [(PlanOrigin::Made, Some(Effect::End(Ending::PlanAgain))), (PlanOrigin::Given, None)]
    {
        let mut state =
            open(&review, Setup { purpose: Purpose::Approve, origin, ..setup() }, 100, 24);
        let Some(Effect::Copy { text, .. }) = press(&mut state, "b") else {
            panic!("nothing is copied")
        };
        assert!(text.contains("to   = aws_s3_bucket.audit_trail"));
        assert_eq!(press(&mut state, "w\x1bw"), None);
        assert!(frame(&state).contains("+  from = aws_s3_bucket.audit-trail"), "{}", frame(&state));

        let Some(Effect::Write(proposal)) = press(&mut state, "\n") else {
            panic!("nothing is written")
        };
        state.show_written(&proposal);
        assert_eq!(press(&mut state, "\x1bw"), None);
        assert!(frame(&state).contains("written already"));
        assert_eq!(press(&mut state, "a\n"), on_enter);
        assert_eq!(press(&mut state, "\x1bPP"), on_enter);
        assert_ne!(press(&mut state, "\x1ba1\n"), Some(Effect::End(Ending::Approved)));
    }
}

#[test]
fn frames() {
    for (name, plans, width, height, keys) in [
        ("first_screen", &[DEMO][..], 120, 32, ""),
        ("noise", &[DEMO], 120, 32, "3"),
        ("small", &[DEMO], 80, 24, ""),
        ("small_short_tree", &[DRIFT], 80, 24, ""),
        ("small_detail", &[DEMO], 80, 24, "j\n"),
        ("side_by_side", &[DEMO], 190, 24, "2u"),
        ("help", &[DEMO], 120, 32, "?"),
        ("errored", &[ERRORED], 100, 24, ""),
        ("outputs", &[OUTPUTS], 100, 24, ""),
        ("no_changes", &[EMPTY], 80, 12, ""),
        ("units_by_module", &[DRIFT, EMPTY, DRIFT], 120, 32, "m"),
    ] {
        let review = review(plans);
        let mut state = open(&review, setup(), width, height);
        press(&mut state, keys);
        insta::assert_snapshot!(name, frame(&state));
    }
}

#[test]
fn a_fuzzy_search_reaches_into_a_folded_row_and_esc_keeps_the_cursor() {
    let review = review(&[DEMO]);
    let mut state = open(&review, setup(), 120, 32);
    press(&mut state, "/hpinsvc41\n");
    assert!(frame(&state).contains("showing 1 of 66"));
    assert_eq!(address(&state), r#"restapi_object.hairpin["svc41"]"#);
    press(&mut state, "\x1b");
    assert!(state.found.is_none());
    assert_eq!(address(&state), r#"restapi_object.hairpin["svc41"]"#);
}

#[test]
fn a_search_finds_values_and_facets_but_never_a_secret() {
    let review = review(&[DEMO]);
    for (query, count) in [
        ("8073", 1),
        ("is:replace", 2),
        ("is:noise _id", 59),
        ("Hairpin", 0),
        ("demo-new", 0),
        ("hook-secret-3", 0),
    ] {
        let mut state = open(&review, setup(), 120, 32);
        press(&mut state, &format!("/{query}"));
        assert_eq!(state.found.unwrap().count(), count, "{query}");
    }
}

#[test]
fn jumps_go_to_destroys_origins_and_members() {
    let review = review(&[DEMO]);
    let mut state = open(&review, setup(), 120, 32);
    for (keys, expected) in [
        ("!", "aws_volume_attachment.orders"),
        ("o", "aws_ebs_volume.orders"),
        ("3]]", r#"restapi_object.hairpin["svc02"]"#),
        ("[[[", r#"restapi_object.hairpin["svc59"]"#),
        ("m", r#"restapi_object.hairpin["svc59"]"#),
        ("H!", "aws_ebs_volume.orders"),
    ] {
        press(&mut state, keys);
        assert_eq!(address(&state), expected, "{keys}");
    }
}

#[test]
fn copies_the_chosen_fix_or_something_else() {
    let review = review(&[DEMO]);
    for (keys, expected) in [
        ("3y", r#"ignore_changes_to = ["_id"]"#),
        ("fy", "lifecycle {\n  ignore_changes = [encrypted]\n}"),
        ("/svc37\nYt", r#"-target='restapi_object.hairpin["svc37"]'"#),
    ] {
        let effect = press(&mut open(&review, setup(), 120, 32), keys);
        assert!(
            matches!(&effect, Some(Effect::Copy { text, .. }) if text == expected),
            "{effect:?}"
        );
    }
    assert_eq!(press(&mut open(&review, setup(), 120, 32), "/svc37\nYr"), None);
}

#[test]
fn a_secret_shows_only_with_leave_and_until_the_cursor_moves() {
    let review = review(&[DEMO]);
    let shows = |reveal, keys| {
        let mut state =
            open(&review, Setup { reveal: Reveal::from_flag(reveal), ..setup() }, 120, 32);
        press(&mut state, keys);
        frame(&state).contains(DEMO_SECRETS[1])
    };
    assert_eq!(
        [shows(false, "jjs"), shows(true, "jj"), shows(true, "jjs"), shows(true, "jjsk")],
        [false, false, true, false]
    );
}

#[test]
fn a_tick_survives_only_the_same_diff_with_no_destroy_and_no_secret() {
    let first = review(&[DEMO]);
    let mut state = open(&first, setup(), 120, 32);
    press(&mut state, "      ");
    assert!(frame(&state).contains("reviewed 6 of 6"));
    let reopened = |plan: &str| {
        let marks = state.marks.stored().to_vec();
        frame(&open(&review(&[plan]), Setup { marks, ..setup() }, 120, 32))
    };
    assert!(reopened(DEMO).contains("reviewed 2 of 6"));
    assert!(reopened(&DEMO.replace("8073", "8074")).contains("reviewed 1 of 6"));
}

#[test]
fn approval_takes_the_count_where_anything_is_destroyed() {
    let approves = |plan, purpose, keys| {
        let review = review(&[plan]);
        press(&mut open(&review, Setup { purpose, ..setup() }, 120, 32), keys)
            == Some(Effect::End(Ending::Approved))
    };
    assert!(approves(DEMO, Purpose::Approve, "a2\n"));
    assert!(approves(DRIFT, Purpose::Approve, "ayes\n"));
    assert!(!approves(DEMO, Purpose::Approve, "ayes\n"));
    assert!(!approves(DRIFT, Purpose::Approve, "a\n"));
    assert!(!approves(DRIFT, Purpose::Review, "ayes\n"));
}

#[test]
fn approval_sums_up_the_whole_plan_whatever_the_search() {
    let review = review(&[DEMO]);
    let mut state = open(&review, Setup { purpose: Purpose::Approve, ..setup() }, 100, 24);
    press(&mut state, "/svc41\na");
    insta::assert_snapshot!("approval", frame(&state));
}

#[test]
fn a_click_selects_and_a_second_one_unfolds() {
    let review = review(&[DEMO]);
    let mut state = open(&review, setup(), 120, 32);
    let row = frame(&state).lines().position(|line| line.contains("hairpin[*]")).unwrap();
    let click = mouse(MouseEventKind::Down(MouseButton::Left), 20, row.try_into().unwrap());
    update(&mut state, &click);
    assert_eq!((state.members().len(), state.tree.is_open(state.cursor)), (59, false));
    update(&mut state, &click);
    assert!(state.tree.is_open(state.cursor));
}

fn events() -> impl Strategy<Value = Event> {
    let keys = BINDINGS.iter().flat_map(|binding| binding.keys).map(|(key, _)| match *key {
        Key::Plain(code) => KeyEvent::from(code),
        Key::Control(c) => KeyEvent::new(KeyCode::Char(c), KeyModifiers::CONTROL),
    });
    let text =
        "t日\u{301}".chars().map(KeyCode::Char).chain([KeyCode::Backspace]).map(KeyEvent::from);
    let kinds = [
        MouseEventKind::Down(MouseButton::Left),
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollUp,
    ];
    prop_oneof![
        12 => prop::sample::select(keys.chain(text).collect::<Vec<_>>()).prop_map(Event::Key),
        2 => (prop::sample::select(kinds.to_vec()), 0..120_u16, 0..32_u16).prop_map(|(kind, x, y)| mouse(kind, x, y)),
        1 => (0..250_u16, 0..45_u16).prop_map(|(width, height)| Event::Resize(width, height)),
        1 => (0..12_u16, 0..8_u16).prop_map(|(width, height)| Event::Resize(width, height)),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_keys_or_sizes_panic_lose_the_cursor_or_show_a_secret(
        plans in prop::sample::select(vec![&[DEMO][..], &[EMPTY], &[DEMO, ERRORED, OUTPUTS, DRIFT, EMPTY]]),
        events in prop::collection::vec(events(), 60),
    ) {
        let review = review(plans);
        let mut state = open(&review, Setup { purpose: Purpose::Approve, ..setup() }, 120, 32);
        for event in &events {
            let effect = update(&mut state, event);
            let shown = format!("{}{effect:?}", frame(&state));
            prop_assert!(!DEMO_SECRETS.iter().any(|secret| shown.contains(secret)));
            prop_assert!(state.node().is_none() || state.tree.visible.contains(&state.cursor));
            let is_on_screen = state.window().iter().any(|(row, _)| *row == state.cursor);
            prop_assert!(is_on_screen || state.node().is_none() || state.panes.tree.is_empty());
        }
    }
}

#[test]
fn risks_lead_the_first_screen() {
    let review = review(&[ROLLOUT]);
    let wide = frame(&open(&review, setup(), 120, 32));
    let kinds = ["EXPOSES", "GRANTS", "UNPROTECTS", "INTERRUPTS"];
    let rows = wide.lines().filter(|line| line.contains(" ~ "));
    let marks: Vec<_> =
        rows.map_while(|row| kinds.into_iter().find(|kind| row.contains(kind))).collect();
    assert_eq!(marks, ["EXPOSES", "GRANTS", "UNPROTECTS", "UNPROTECTS", "INTERRUPTS"]);
    assert!(frame(&open(&review, setup(), 80, 24)).contains("EXPOSES tcp 8080 to 0.0.0.0/0"));
}

#[test]
fn risks_are_visited_and_found() {
    let review = review(&[ROLLOUT]);
    let after = |keys| {
        let mut state = open(&review, setup(), 120, 32);
        press(&mut state, keys);
        frame(&state)
    };
    assert!(after("!").contains("The new policy allows this"));
    assert!(after("/is:risk").contains("showing 5 of 33"));
    assert!(after("/is:unprotects").contains("showing 2 of 33"));
}

#[test]
fn a_resource_is_reviewed_once_its_shared_edit_and_its_own_row_are_ticked() {
    let review = review(&[ROLLOUT]);
    let mut state = open(&review, setup(), 120, 32);
    press(&mut state, "jjjjj");
    assert!(frame(&state).contains("the same in 31 resources"));
    press(&mut state, " /is:unreviewed\n");
    assert!(frame(&state).contains("showing 7 of 33"));
    assert!(!frame(&state).contains("31 resources of"));

    let marks = state.marks.stored().to_vec();
    let mut state = open(&review, Setup { marks, ..setup() }, 120, 32);
    assert!(frame(&state).contains("[x]   ~ 31 resources of 13 types"));
    press(&mut state, " m/is:reviewed pricing security\n");
    assert!(frame(&state).lines().any(|line| line.contains("[x]") && line.contains("EXPOSES")));
    press(&mut state, "\x1b/invoices\n");
    assert!(frame(&state).lines().any(|line| line.contains("[ ]") && line.contains("UNPROTECTS")));
}

#[test]
fn a_search_excludes_a_shared_edit_and_leaves_the_rest() {
    let review = review(&[ROLLOUT]);
    let rows = |query: &str| {
        let mut state = open(&review, setup(), 120, 32);
        press(&mut state, &format!("/{query}\n"));
        frame(&state).lines().filter(|line| line.contains("[ ]")).count()
    };
    assert_eq!(["-", "-is:", "-nowhere"].map(rows), [7; 3]);
    assert_eq!(["-costcenter", "-is:risk", "-costcenter -is:read -kms"].map(rows), [6, 2, 4]);
}

#[test]
fn a_narrow_row_gives_up_its_address_and_path_before_its_value() {
    let side = |tag: &str| {
        let container = serde_json::json!([{"image": format!("registry.example.org/web:{tag}")}]);
        serde_json::json!({"specification": [{"job_template": [{"container": container}]}]})
    };
    let plan = serde_json::json!({"format_version": "1.2", "resource_changes": [{
        "address": r#"module.platform.module.service["web"].acme_scheduled_job.this"#,
        "change": {"actions": ["update"], "before": side("1.8.2"), "after": side("1.9.0")},
    }]});
    let review = review(&[&plan.to_string()]);
    for width in [80, 120] {
        let screen = frame(&open(&review, setup(), width, 24));
        let rows = screen.lines().skip(4).take(2).collect::<String>();
        assert!(rows.contains("image") && rows.contains(r#"1.9.0""#), "{screen}");
        assert!(rows.contains(r#"["web"]"#), "{screen}");
    }
}

#[test]
fn t_shows_the_changes_against_the_units() {
    let review = review(&[ROLLOUT, &ROLLOUT.replace("t3.xlarge", "t3.large")]);
    let mut state = open(&review, setup(), 80, 24);
    press(&mut state, "t");
    assert!(frame(&state).contains("yes    diff   ~ aws_instance.worker[1]"), "{}", frame(&state));
}
