//! The pictures in `screenshots/` are real frames, written as SVG.
//!
//! `UPDATE_SCREENSHOTS=1 cargo test --test cli screenshots` makes them anew.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use vt100::{Cell, Color, Screen};

use crate::support::Sandbox;
use crate::support::pty::Pty;

const COLUMNS: u16 = 120;
const ROWS: u16 = 32;
const CELL: (u16, u16) = (9, 19);
const MARGIN: u16 = 14;
const BACKGROUND: &str = "#16181d";
const FOREGROUND: &str = "#d7dae0";
const PALETTE: [&str; 7] =
    [BACKGROUND, "#f47067", "#6bc46d", "#daaa3f", "#6cb6ff", "#dcbdfb", "#56d4dd"];

#[test]
fn the_screenshots_are_current() {
    for (name, keys) in [("first-screen", ""), ("noise", "3"), ("search", "/hpinsvc41\r")] {
        let sandbox = Sandbox::new();
        let mut pty = Pty::spawn(&sandbox.command(&["--demo"]), COLUMNS, ROWS);
        // A frame can arrive in pieces, footer last. It is whole once the footer that the help
        // replaced is back.
        pty.wait_for("q quit").send(keys).send("?").wait_for("Signs").wait_for_no("q quit");
        pty.send("?").wait_for("q quit");
        let picture = svg(pty.parser.screen());
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("screenshots/{name}.svg"));
        if env::var_os("UPDATE_SCREENSHOTS").is_some() {
            fs::write(&file, &picture).unwrap();
        }
        assert!(
            fs::read_to_string(&file).unwrap() == picture,
            "{name}.svg is stale; see the top of this file"
        );
    }
}

fn svg(screen: &Screen) -> String {
    let (width, height) = (COLUMNS * CELL.0 + 2 * MARGIN, ROWS * CELL.1 + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" font-size=\"15\" fill=\"{FOREGROUND}\">\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{BACKGROUND}\"/>\n"
    );
    for row in 0..ROWS {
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
