//! The pictures in `screenshots/` are real frames, written as SVG.
//!
//! `UPDATE_SCREENSHOTS=1 cargo test --test cli screenshots` makes them anew.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use vt100::{Cell, Color, Screen};

use crate::support::Sandbox;
use crate::support::pty::Pty;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const COLUMNS: u16 = 120;
const CELL: (u16, u16) = (9, 19);
const MARGIN: u16 = 14;
const BACKGROUND: &str = "#16181d";
const FOREGROUND: &str = "#d7dae0";
const PALETTE: [&str; 7] =
    [BACKGROUND, "#f47067", "#6bc46d", "#daaa3f", "#6cb6ff", "#dcbdfb", "#56d4dd"];

#[test]
fn the_demos_screenshots_are_current() {
    let sandbox = Sandbox::new();
    check("first-screen", &sandbox.command(&["--demo"]), 32, "");
    check("search", &sandbox.command(&["--demo"]), 32, "/hpinsvc41\r");
}

#[test]
fn the_readmes_screenshots_are_current() {
    let noisy = undated_copy("examples/perpetual");
    check("noisy-plan", &noisy.command(&["plan.json"]), 23, "3");
    let risky = undated_copy("tests/fixtures/cases/risk-tag-rollout");
    check("risky-plan", &risky.command(&["plan.json"]), 15, "");
}

/// A folder's `plan.json` without its timestamp, since the header would tell the plan's age.
fn undated_copy(folder: &str) -> Sandbox {
    let original = fs::read(Path::new(ROOT).join(folder).join("plan.json")).unwrap();
    let mut plan: Value = serde_json::from_slice(&original).unwrap();
    plan.as_object_mut().unwrap().remove("timestamp");
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    sandbox
}

fn check(name: &str, command: &Command, rows: u16, keys: &str) {
    let mut pty = Pty::spawn(command, COLUMNS, rows);
    // A frame can arrive in pieces, footer last. It is whole once the footer that the help
    // replaced is back.
    pty.wait_for("q quit").send(keys).send("?").wait_for("KEYS").wait_for_no("q quit");
    pty.send("?").wait_for("q quit");
    let picture = svg(pty.parser.screen(), rows);
    let file = Path::new(ROOT).join(format!("screenshots/{name}.svg"));
    if env::var_os("UPDATE_SCREENSHOTS").is_some() {
        fs::write(&file, &picture).unwrap();
    }
    assert!(
        fs::read_to_string(&file).unwrap() == picture,
        "{name}.svg is stale; see the top of this file"
    );
}

fn svg(screen: &Screen, rows: u16) -> String {
    let (width, height) = (COLUMNS * CELL.0 + 2 * MARGIN, rows * CELL.1 + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" font-size=\"15\" fill=\"{FOREGROUND}\">\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{BACKGROUND}\"/>\n"
    );
    for row in 0..rows {
        let cells: Vec<(u16, &Cell)> =
            (0..COLUMNS).map(|column| (column, screen.cell(row, column).unwrap())).collect();
        let y = MARGIN + row * CELL.1;
        if cells.iter().any(|(_, cell)| cell.inverse()) {
            writeln!(
                svg,
                "<rect x=\"{MARGIN}\" y=\"{y}\" width=\"{}\" height=\"{}\"/>",
                COLUMNS * CELL.0,
                CELL.1
            )
            .unwrap();
        }
        // One element for each word, at its own place, so that no font can shift a column.
        let is_blank = |cell: &Cell| cell.contents().trim().is_empty();
        for word in
            cells.chunk_by(|(_, a), (_, b)| (style(a), is_blank(a)) == (style(b), is_blank(b)))
        {
            let (column, first) = word[0];
            let text: String = word.iter().map(|(_, cell)| cell.contents()).collect();
            let (x, length) = (MARGIN + column * CELL.0, word.len() * usize::from(CELL.0));
            if text.starts_with('─') {
                writeln!(
                    svg,
                    "<rect x=\"{x}\" y=\"{}\" width=\"{length}\" height=\"1\" opacity=\".5\"/>",
                    y + CELL.1 / 2
                )
                .unwrap();
            } else if !is_blank(first) {
                let text = text.replace('&', "&amp;").replace('<', "&lt;");
                writeln!(svg, "<text x=\"{x}\" y=\"{}\"{}>{text}</text>", y + 14, style(first))
                    .unwrap();
            }
        }
    }
    svg + "</svg>\n"
}

fn style(cell: &Cell) -> String {
    let fill = match cell.fgcolor() {
        _ if cell.inverse() => format!(" fill=\"{BACKGROUND}\""),
        Color::Idx(index) => format!(" fill=\"{}\"", PALETTE[usize::from(index)]),
        _ => String::new(),
    };
    let bold = if cell.bold() { " font-weight=\"bold\"" } else { "" };
    format!("{fill}{bold}{}", if cell.underline() { " text-decoration=\"underline\"" } else { "" })
}
