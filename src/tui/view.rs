//! Draws the state. Only the rows and lines that are on the screen are touched.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::widgets::{Block, Clear, Padding};
use tui_input::Input;

use super::panes::Focus;
use super::state::{Overlay, State};
use super::theme::Theme;
use super::{approval, content};
use crate::layout::{Line, Role, counted};

const RULE: &str = "─";

struct Painter<'f, 'b> {
    frame: &'f mut Frame<'b>,
    theme: Theme,
}

pub fn view(state: &State, theme: Theme, frame: &mut Frame) {
    let mut painter = Painter { frame, theme };
    let (header, footer) = (state.panes.header, state.panes.footer);
    let header_lines = content::header(state);
    for (row, line) in header.rows().zip(header_lines) {
        painter.line(row, &line.indented(1));
    }
    match state.overlay.as_ref().and_then(content::page_title_and_top) {
        Some((title, top)) => painter.page(state, title, &content::page_lines(state), top),
        None => painter.panes(state),
    }
    if let Some(row) = footer.rows().nth(1) {
        painter.footer(state, row);
    }
    match state.overlay {
        Some(Overlay::CopyMenu) => painter.menu(state.panes.body, "Copy", &content::copy_menu()),
        Some(Overlay::PlanAgain) => {
            painter.menu(state.panes.body, "Plan again?", &content::plan_again(state))
        }
        _ => {}
    }
}

/// Whatever the panes' edges hide is counted.
fn below(state: &State) -> String {
    let lines =
        state.detail.lines.len().saturating_sub(state.detail.top + state.panes.detail_height());
    match (state.panes.detail.is_empty(), state.focus) {
        (true, _) => more_rows(state),
        (false, _) if lines == 0 => String::new(),
        (false, Focus::Tree) => format!("{}: Enter or Tab", counted(lines, "more line")),
        (false, _) => counted(lines, "more line"),
    }
}

fn more_rows(state: &State) -> String {
    match state.tree.visible.len().saturating_sub(state.top + state.window().len()) {
        count if count == 0 || state.panes.tree.is_empty() => String::new(),
        count => counted(count, "more row"),
    }
}

impl Painter<'_, '_> {
    fn line(&mut self, row: Rect, line: &Line) {
        self.frame.render_widget(self.theme.paint(line), row);
    }

    /// `>` and reverse video, so that the cursor shows with no colour too.
    fn cursor_line(&mut self, row: Rect, line: Line, cursor: Option<&str>, is_focused: bool) {
        let line = Line::of(Role::Heading, cursor.unwrap_or(" ")).then(line);
        match cursor {
            Some(_) if is_focused => {
                self.frame.render_widget(Theme::Monochrome.paint(&line).reversed(), row)
            }
            _ => self.line(row, &line),
        }
    }

    fn rule(&mut self, row: Rect, left: Line, right: Line) {
        let width = usize::from(row.width);
        let spaced = |line: Line| if line.is_empty() { line } else { line.indented(1).and(" ") };
        let right = spaced(right).and(RULE.repeat(2));
        let left = Line::plain(RULE.repeat(2))
            .then(spaced(left.shortened(width.saturating_sub(right.width() + 4))));
        let gap = RULE.repeat(width.saturating_sub(left.width() + right.width()));
        self.line(row, &left.and(gap).then(right));
    }

    /// The tree and the detail, between their two rules.
    fn panes(&mut self, state: &State) {
        if let Some(row) = state.panes.header.rows().next_back() {
            let progress =
                if state.is_narrow() { content::progress(state) } else { Line::default() };
            self.rule(row, Line::default(), progress);
        }
        self.tree(state);
        self.detail(state);
        if let Some(row) = state.panes.footer.rows().next() {
            self.rule(row, Line::default(), Line::plain(below(state)));
        }
    }

    fn tree(&mut self, state: &State) {
        let (area, window) = (state.panes.tree, state.window());
        let width = usize::from(area.width).saturating_sub(2);
        let rows: Vec<_> = window.iter().map(|(row, _)| content::tree_row(state, *row)).collect();
        let column = content::summary_column(&rows, width);
        for ((index, first), row) in window.into_iter().zip(rows) {
            let lines = row.lines(state, column, width, state.row_height(index));
            for (nth, (area, line)) in area.rows().skip(first).zip(lines).enumerate() {
                let cursor = (index == state.cursor).then_some(if nth == 0 { ">" } else { " " });
                self.cursor_line(area, line, cursor, state.focus == Focus::Tree);
            }
        }
        if state.tree.visible.is_empty()
            && let Some(row) = area.rows().next()
        {
            self.line(row, &Line::plain(" Nothing matches."));
        }
    }

    fn detail(&mut self, state: &State) {
        let (area, detail) = (state.panes.detail, &state.detail);
        let Some(title) = area.rows().next() else { return };
        let mut notes = Vec::new();
        if state.members().len() > 1 && state.resource().is_some() {
            notes.push(format!("{} of {} alike", detail.member + 1, state.members().len()));
        }
        let rows = more_rows(state);
        if !rows.is_empty() {
            notes.push(format!("{rows} in the tree"));
        }
        self.rule(title, content::detail_title(state), Line::plain(notes.join("   ")));
        let lines = detail.lines.iter().enumerate().skip(detail.top);
        for (row, (index, line)) in area.rows().skip(1).zip(lines) {
            let cursor = (state.focus != Focus::Tree && index == detail.cursor).then_some(">");
            self.cursor_line(row, content::highlighted(state, line.clone()), cursor, false);
        }
        let tree = state.panes.tree;
        if !tree.is_empty() && tree.y == area.y {
            let divider = Rect { x: tree.right(), width: 1, ..tree };
            for row in divider.rows() {
                self.line(row, &Line::plain("│"));
            }
        }
    }

    fn page(&mut self, state: &State, title: &str, lines: &[Line], top: usize) {
        let (header, body, footer) = (state.panes.header, state.panes.body, state.panes.footer);
        if let Some(row) = header.rows().next_back() {
            self.rule(row, Line::of(Role::Heading, title), Line::default());
        }
        for (row, line) in body.rows().zip(lines.iter().skip(top)) {
            self.line(row, &line.clone().indented(1));
        }
        let more = lines.len().saturating_sub(top + usize::from(body.height));
        let more = if more > 0 {
            Line::of(Role::Heading, format!("{}: Down, PgDn", counted(more, "more line")))
        } else {
            Line::default()
        };
        if let Some(row) = footer.rows().next() {
            self.rule(row, Line::default(), more);
        }
    }

    fn footer(&mut self, state: &State, row: Rect) {
        let width = usize::from(row.width).saturating_sub(2);
        let note = |usual: &str| Line::plain(state.status.as_deref().unwrap_or(usual));
        match (&state.overlay, &state.status) {
            (Some(Overlay::Search), _) => {
                self.input(row, "/", &state.query, note("Enter keep   Esc clear"))
            }
            (Some(Overlay::Approval { typed, .. }), _) => {
                self.input(row, approval::prompt(state.review), typed, note("Esc back"))
            }
            (Some(Overlay::Accept { reason, .. }), _) => {
                self.input(row, "Why is this harmless? ", reason, note("Enter write   Esc back"))
            }
            (Some(Overlay::Write { .. }), _) => {
                let write = Line::of(Role::Heading, " Enter").and(" write   ");
                self.line(row, &write.with(Role::Heading, "Esc").and(" back"))
            }
            (Some(Overlay::PlanAgain) | None, Some(status)) => {
                self.line(row, &Line::of(Role::Heading, status).clipped(width).indented(1))
            }
            (Some(_), _) => self.line(row, &Line::of(Role::Heading, " Esc").and(" back")),
            (None, None) => {
                let query = Line::plain(if state.found.is_some() {
                    format!("/{}   ", state.query.value())
                } else {
                    String::new()
                });
                let query = query.clipped(width / 2);
                let keys = content::footer(state, width - query.width());
                self.line(row, &query.then(keys).indented(1));
            }
        }
    }

    fn input(&mut self, row: Rect, prompt: &str, input: &Input, note: Line) {
        let width = usize::from(row.width).saturating_sub(2);
        let scroll = input.visual_scroll(width.saturating_sub(prompt.len() + 1));
        let typed: String = input.value().chars().skip(scroll).collect();
        self.line(
            row,
            &content::spread(Line::of(Role::Heading, prompt).and(typed), note, width).indented(1),
        );
        let column = 1 + prompt.len() + input.visual_cursor().saturating_sub(scroll);
        let column = u16::try_from(column).unwrap_or(u16::MAX).min(row.width.saturating_sub(1));
        self.frame.set_cursor_position((row.x + column, row.y));
    }

    fn menu(&mut self, body: Rect, title: &str, lines: &[Line]) {
        use ratatui::layout::Constraint::Length;
        let size = |count: usize| Length(u16::try_from(count).unwrap_or(u16::MAX));
        let area = body.centered(
            size(lines.iter().map(Line::width).max().unwrap_or(0) + 4),
            size(lines.len() + 2),
        );
        let block = Block::bordered().title(format!(" {title} ")).padding(Padding::horizontal(1));
        let inner = block.inner(area);
        self.frame.render_widget(Clear, area);
        self.frame.render_widget(block, area);
        for (row, line) in inner.rows().zip(lines) {
            self.line(row, line);
        }
    }
}
