//! The one key table. Dispatch, the footer and the help all read it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::noise::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Move(Motion),
    Unfold,
    Fold,
    UnfoldAll,
    FoldAll,
    Open,
    Back,
    OtherPane,
    Section(Verdict),
    NextAtStake,
    Member(Direction),
    Origin,
    Search,
    Hit(Direction),
    ByModule,
    ByUnit,
    Context,
    Raw,
    Reveal,
    Edit,
    Tick,
    NextFix,
    CopyFix,
    PrintFix,
    WriteFix,
    CopyMoves,
    PlanAgain,
    CopyMenu,
    Accept,
    Approve,
    Mouse,
    Help,
    Suspend,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Line(Direction),
    HalfPage(Direction),
    Page(Direction),
    End(Direction),
}

impl Motion {
    /// Where it leads from `position`, among `count` lines of which `page` are on the screen.
    pub fn from(self, position: usize, count: usize, page: usize) -> usize {
        let (direction, distance) = match self {
            Self::Line(direction) => (direction, 1),
            Self::HalfPage(direction) => (direction, (page / 2).max(1)),
            Self::Page(direction) => (direction, page.max(1)),
            Self::End(direction) => (direction, count),
        };
        let target = if direction == Direction::Back {
            position.saturating_sub(distance)
        } else {
            position + distance
        };
        target.min(count.saturating_sub(1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Plain(KeyCode),
    Control(char),
}

const fn key(c: char) -> Key {
    Key::Plain(KeyCode::Char(c))
}

/// Keys that belong together, and so share a line of the help.
pub struct Binding {
    pub keys: &'static [(Key, Command)],
    pub help: &'static str,
    /// Its word in the footer, and its rank there: the lowest stays longest as room runs out.
    pub footer: Option<(&'static str, u8)>,
}

use Command::*;
use Direction::{Back as Up, Forward as Down};
use Key::{Control, Plain};

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    Binding { help: "move", footer: Some(("move", 3)), keys: &[
        (key('j'), Move(Motion::Line(Down))), (key('k'), Move(Motion::Line(Up))),
        (Plain(KeyCode::Down), Move(Motion::Line(Down))), (Plain(KeyCode::Up), Move(Motion::Line(Up)))] },
    Binding { help: "first, last", footer: None, keys: &[
        (key('g'), Move(Motion::End(Up))), (key('G'), Move(Motion::End(Down))),
        (Plain(KeyCode::Home), Move(Motion::End(Up))), (Plain(KeyCode::End), Move(Motion::End(Down)))] },
    Binding { help: "half a page", footer: None, keys: &[
        (Control('d'), Move(Motion::HalfPage(Down))), (Control('u'), Move(Motion::HalfPage(Up)))] },
    Binding { help: "a page", footer: None, keys: &[
        (Control('f'), Move(Motion::Page(Down))), (Control('b'), Move(Motion::Page(Up))),
        (Plain(KeyCode::PageDown), Move(Motion::Page(Down))), (Plain(KeyCode::PageUp), Move(Motion::Page(Up)))] },
    Binding { help: "unfold, fold", footer: Some(("fold", 10)), keys: &[
        (key('l'), Unfold), (key('h'), Fold), (Plain(KeyCode::Right), Unfold), (Plain(KeyCode::Left), Fold)] },
    Binding { help: "unfold, fold everything", footer: None, keys: &[(key('L'), UnfoldAll), (key('H'), FoldAll)] },
    Binding { help: "the detail, full screen", footer: Some(("open", 4)), keys: &[(Plain(KeyCode::Enter), Open)] },
    Binding { help: "back; clear the search", footer: Some(("back", 2)), keys: &[(Plain(KeyCode::Esc), Command::Back)] },
    Binding { help: "the other pane", footer: None, keys: &[(Plain(KeyCode::Tab), OtherPane)] },
    Binding { help: "real, likely noise, noise", footer: None, keys: &[
        (key('1'), Section(Verdict::Real)), (key('2'), Section(Verdict::LikelyNoise)), (key('3'), Section(Verdict::Noise))] },
    Binding { help: "next risk, destroy or replace", footer: Some(("next danger", 7)), keys: &[(key('!'), NextAtStake)] },
    Binding { help: "next, previous member of a row", footer: Some(("member", 9)), keys: &[(key(']'), Member(Down)), (key('['), Member(Up))] },
    Binding { help: "where the chain starts", footer: Some(("origin", 9)), keys: &[(key('o'), Origin)] },
    Binding { help: "search; is:risk, -word, -is:add", footer: Some(("search", 5)), keys: &[(key('/'), Search)] },
    Binding { help: "next, previous match", footer: Some(("match", 5)), keys: &[(key('n'), Hit(Down)), (key('N'), Hit(Up))] },
    Binding { help: "by module, or by verdict", footer: None, keys: &[(key('m'), ByModule)] },
    Binding { help: "changes against units", footer: Some(("by unit", 5)), keys: &[(key('t'), ByUnit)] },
    Binding { help: "unchanged and folded values", footer: Some(("unchanged", 11)), keys: &[(key('u'), Context)] },
    Binding { help: "raw before and after", footer: None, keys: &[(key('r'), Raw)] },
    Binding { help: "reveal (--show-sensitive)", footer: None, keys: &[(key('s'), Reveal)] },
    Binding { help: "open the source in $EDITOR", footer: None, keys: &[(key('e'), Edit)] },
    Binding { help: "mark reviewed, and go on", footer: Some(("reviewed", 8)), keys: &[(key(' '), Tick)] },
    Binding { help: "next fix", footer: Some(("fix", 6)), keys: &[(key('f'), NextFix)] },
    Binding { help: "copy the fix", footer: Some(("copy", 6)), keys: &[(key('y'), CopyFix)] },
    Binding { help: "write the fix, after its patch", footer: Some(("write", 6)), keys: &[(key('w'), WriteFix)] },
    Binding { help: "copy all moved blocks", footer: None, keys: &[(key('b'), CopyMoves)] },
    Binding { help: "plan again (plan, apply)", footer: Some(("plan again", 1)), keys: &[(key('P'), PlanAgain)] },
    Binding { help: "print the fix on exit", footer: None, keys: &[(key('p'), PrintFix)] },
    Binding { help: "copy something else", footer: None, keys: &[(key('Y'), CopyMenu)] },
    Binding { help: "accept this diff for the team", footer: None, keys: &[(key('A'), Accept)] },
    Binding { help: "approve (tfsift apply)", footer: Some(("approve", 1)), keys: &[(key('a'), Approve)] },
    Binding { help: "free the mouse to select text", footer: None, keys: &[(key('M'), Mouse)] },
    Binding { help: "suspend", footer: None, keys: &[(Control('z'), Suspend)] },
    Binding { help: "this help", footer: Some(("help", 0)), keys: &[(key('?'), Help)] },
    Binding { help: "quit, applying nothing", footer: Some(("quit", 0)), keys: &[(key('q'), Quit), (Control('c'), Quit)] },
];

pub fn command(event: KeyEvent) -> Option<Command> {
    let pressed = match event.code {
        KeyCode::Char(c) if event.modifiers == KeyModifiers::CONTROL => Control(c),
        code => Plain(code),
    };
    BINDINGS
        .iter()
        .flat_map(|binding| binding.keys)
        .find(|(key, _)| *key == pressed)
        .map(|(_, command)| *command)
}

impl Binding {
    pub fn all_keys(&self) -> String {
        self.keys.iter().map(|(key, _)| name(*key)).collect::<Vec<_>>().join(" ")
    }

    /// One key for each of its commands.
    pub fn main_keys(&self) -> String {
        let is_first =
            |at: &usize| self.keys[..*at].iter().all(|(_, command)| *command != self.keys[*at].1);
        (0..self.keys.len())
            .filter(is_first)
            .map(|at| name(self.keys[at].0))
            .collect::<Vec<_>>()
            .join("/")
    }
}

fn name(key: Key) -> String {
    match key {
        Control(c) => format!("^{c}"),
        Plain(KeyCode::PageDown) => "PgDn".into(),
        Plain(KeyCode::PageUp) => "PgUp".into(),
        // crossterm calls it Return on macOS.
        Plain(KeyCode::Enter) => "Enter".into(),
        Plain(code) => code.to_string(),
    }
}
