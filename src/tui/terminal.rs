//! Reads events, performs effects, and restores the terminal on every way out.

use std::io::{self, Write};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, panic};

use anyhow::{Context, Result};
use crossterm::cursor::Show;
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, MouseEventKind};
use crossterm::execute;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use signal_hook::consts::SIGINT;

use super::clipboard::Clipboard;
use super::state::State;
use super::theme::Theme;
use super::update::{Effect, start, update};
use super::view::view;
use super::{Ending, Host, Purpose, Setup};
use crate::review::Review;
use crate::source::Location;

/// How long a signal may wait to be noticed.
const IDLE: Duration = Duration::from_millis(200);
/// With `use-dev-tty`, crossterm misses waiting keys if asked not to wait at all.
const BURST: Duration = Duration::from_millis(1);

type Terminal = ratatui::Terminal<CrosstermBackend<io::BufWriter<io::Stdout>>>;

/// Returns how it ended, and the fix that the user asked to have printed.
pub fn explore(review: &Review, setup: Setup, host: &dyn Host) -> Result<(Ending, Option<String>)> {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        restore();
        previous_hook(info);
    }));
    let (width, height) = terminal::size()?;
    let mut state = start(review, setup, Rect::new(0, 0, width, height));
    let ending = run(&mut state, host);
    restore();
    Ok((ending?, state.to_print))
}

fn run(state: &mut State, host: &dyn Host) -> Result<Ending> {
    let has_colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let theme = if has_colour { Theme::Colour } else { Theme::Monochrome };
    let (mut terminal, mut clipboard) = (enter(state)?, Clipboard::default());
    // What was typed while the engine planned could approve a plan that nobody has seen.
    while event::poll(BURST)? {
        event::read()?;
    }
    let mut is_stale = true;
    loop {
        if let Some(number) = host.take_signal() {
            return Ok(Ending::Signal(number));
        }
        // Keys that are already waiting come before the next frame.
        if !event::poll(if is_stale { BURST } else { IDLE })? {
            if std::mem::take(&mut is_stale) {
                terminal.draw(|frame| {
                    if frame.area() != state.screen {
                        update(state, &Event::Resize(frame.area().width, frame.area().height));
                    }
                    view(state, theme, frame);
                })?;
            }
            continue;
        }
        let event = event::read()?;
        if matches!(event, Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved) {
            continue;
        }
        is_stale = true;
        if let Some(effect) = update(state, &event)
            && let Some(ending) = perform(effect, state, host, &mut terminal, &mut clipboard)?
        {
            return Ok(ending);
        }
    }
}

/// Gives an ending where the effect ends the explorer.
fn perform(
    effect: Effect,
    state: &mut State,
    host: &dyn Host,
    terminal: &mut Terminal,
    clipboard: &mut Clipboard,
) -> Result<Option<Ending>> {
    match effect {
        Effect::End(ending) => return Ok(Some(ending)),
        Effect::Copy { text, what } => state.say(clipboard.copy(&text, &what)?),
        Effect::CaptureMouse(true) => execute!(io::stdout(), EnableMouseCapture)?,
        Effect::CaptureMouse(false) => execute!(io::stdout(), DisableMouseCapture)?,
        Effect::Accept { .. } | Effect::Write(_) if state.purpose == Purpose::Demo => {
            state.say("This is only a sample, so nothing is written.");
        }
        Effect::Accept { acceptance, reason } => {
            match host.accept(state.review, &acceptance, &reason) {
                Ok(file) => state.show_accepted(&acceptance, &file),
                Err(error) => state.say(format!("Nothing is accepted: {error:#}")),
            }
        }
        Effect::Write(proposal) => match host.write(&proposal.changes) {
            Ok(()) => state.show_written(&proposal),
            Err(error) => state.say(format!("Nothing is written: {error:#}")),
        },
        Effect::SaveMarks => {
            if let Err(error) = host.save_marks(state.marks.stored()) {
                state.say(format!("Marks are not saved: {error:#}"));
            }
        }
        Effect::Edit(_) | Effect::Suspend => {
            restore();
            let outcome =
                if let Effect::Edit(location) = effect { edit(&location) } else { suspend() };
            state.status = outcome.err().map(|error| format!("{error:#}"));
            // A Ctrl-C in the editor was meant for the editor.
            if let Some(number) = host.take_signal()
                && i32::from(number) != SIGINT
            {
                return Ok(Some(Ending::Signal(number)));
            }
            *terminal = enter(state)?;
        }
    }
    Ok(None)
}

static IS_ENTERED: AtomicBool = AtomicBool::new(false);

fn enter(state: &State) -> io::Result<Terminal> {
    terminal::enable_raw_mode()?;
    IS_ENTERED.store(true, Ordering::Relaxed);
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
    if state.has_mouse {
        execute!(io::stdout(), EnableMouseCapture)?;
    }
    Terminal::new(CrosstermBackend::new(io::BufWriter::with_capacity(1 << 16, io::stdout())))
}

fn restore() {
    if IS_ENTERED.swap(false, Ordering::Relaxed) {
        _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, Show);
        _ = terminal::disable_raw_mode();
        _ = io::stdout().flush();
    }
}

fn edit(Location { file, line }: &Location) -> Result<()> {
    let named = ["VISUAL", "EDITOR"]
        .iter()
        .find_map(|name| env::var(name).ok().filter(|value| !value.trim().is_empty()));
    let words =
        shlex::split(&named.context("Set $EDITOR to open the source.")?).unwrap_or_default();
    let (program, arguments) = words.split_first().context("$EDITOR is not a command.")?;
    let file = std::path::absolute(file)?;
    let place = format!("{}:{line}", file.display());
    let mut command = Command::new(program);
    match std::path::Path::new(program).file_stem().and_then(|name| name.to_str()) {
        Some("code" | "codium" | "cursor") => command.args(arguments).args(["--goto", &place]),
        Some("subl" | "zed" | "hx") => command.args(arguments).arg(place),
        _ => command.args(arguments).arg(format!("+{line}")).arg(file),
    };
    // The plan may have come through standard input.
    #[cfg(unix)]
    command.stdin(std::fs::File::options().read(true).write(true).open("/dev/tty")?);
    command.status().with_context(|| format!("Cannot run {program}")).map(drop)
}

fn suspend() -> Result<()> {
    #[cfg(unix)]
    signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
    Ok(())
}
