//! The one owner of signals. What a signal does depends on what tfsift is waiting for:
//!
//! | waiting for | a signal |
//! |---|---|
//! | Nothing | Removes the temporary folders, and ends the process |
//! | The engine | Is passed on if the engine did not get it. tfsift outlives the engine |
//! | The explorer | Is left for the explorer, which restores the terminal first |

#[cfg(unix)]
mod witness;

use std::path::{self, Path, PathBuf};
use std::process::{self, Child, Command, ExitStatus};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::{fmt, io, panic, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempDir;

use super::private;

#[cfg(unix)]
const HANDLED: [i32; 4] =
    [SIGINT, SIGTERM, signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT];
#[cfg(not(unix))]
const HANDLED: [i32; 2] = [SIGINT, SIGTERM];

/// The last signal, or 0. The handler itself sets it, so it is there before a child is seen to end.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

static STATE: Mutex<SignalState> =
    Mutex::new(SignalState { is_watching: false, awaited: Awaited::Nothing, folders: Vec::new() });

struct SignalState {
    is_watching: bool,
    awaited: Awaited,
    folders: Vec<(PathBuf, TempDir)>,
}

enum Awaited {
    Nothing,
    /// With the means to pass a signal on, until that has been done.
    Engine(#[cfg(unix)] Option<witness::Witness>),
    Explorer,
}

/// The error of a command that a signal stopped. It holds the signal's number.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted(pub u8);

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// While this lives, a signal does not end tfsift.
pub struct Deferral(());

impl Deferral {
    pub fn for_explorer() -> io::Result<Self> {
        watched()?.awaited = Awaited::Explorer;
        Ok(Self(()))
    }

    /// The signal that has come since this was last asked.
    pub fn take(&self) -> Option<u8> {
        u8::try_from(CAUGHT.swap(0, Ordering::Relaxed)).ok().filter(|number| *number != 0)
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        state().awaited = Awaited::Nothing;
    }
}

pub struct Ended<T> {
    pub status: ExitStatus,
    pub output: T,
    pub interrupted: Option<Interrupted>,
}

/// Runs an engine to its end, while `read` takes its output.
pub fn run_engine<T>(
    command: &mut Command,
    read: impl FnOnce(&mut Child) -> T,
) -> io::Result<Ended<T>> {
    let mut state = watched()?;
    let mut child = command.spawn()?;
    state.awaited = Awaited::Engine(
        #[cfg(unix)]
        witness::Witness::beside(&child),
    );
    drop(state);
    let deferral = Deferral(());
    let output = read(&mut child);
    let status = child.wait()?;
    Ok(Ended { status, output, interrupted: deferral.take().map(Interrupted) })
}

/// A private folder that is removed when this is dropped, or when a signal ends the process.
#[derive(Debug)]
pub struct TempFolder(PathBuf);

impl TempFolder {
    pub fn new() -> io::Result<Self> {
        let mut state = watched()?;
        let folder = private::temporary_folder()?;
        let path = path::absolute(folder.path())?;
        state.folders.push((path.clone(), folder));
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        state().folders.retain(|(path, _)| *path != self.0);
    }
}

fn state() -> MutexGuard<'static, SignalState> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A handler cannot be taken back, so one watcher serves until the process ends.
fn watched() -> io::Result<MutexGuard<'static, SignalState>> {
    let mut state = state();
    if !state.is_watching {
        for signal in HANDLED {
            let number = signal.unsigned_abs() as usize;
            signal_hook::flag::register_usize(signal, Arc::clone(&CAUGHT), number)?;
        }
        watch()?;
        state.is_watching = true;
    }
    Ok(state)
}

/// A release build does not unwind, so nothing would remove the temporary folders. And its abort
/// could dump a core, with a plan's secrets in it.
pub fn exit_on_panic() {
    const PANICKED: i32 = 101;
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        report(info);
        if let Ok(mut state) = STATE.try_lock() {
            state.folders.clear();
        }
        process::exit(PANICKED);
    }));
}

/// Ends the process as `signal` would have.
fn die(mut state: MutexGuard<SignalState>, signal: i32) {
    state.folders.clear();
    _ = signal_hook::low_level::emulate_default_handler(signal);
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(HANDLED)?;
    let watcher = move || {
        for signal in signals.forever() {
            react(signal);
        }
    };
    thread::Builder::new().spawn(watcher).map(drop)
}

#[cfg(unix)]
fn react(signal: i32) {
    /// Once its terminal is gone, crossterm never returns, and there is nothing to restore.
    const TIME_TO_RESTORE: std::time::Duration = std::time::Duration::from_secs(2);

    let mut locked = state();
    match &mut locked.awaited {
        Awaited::Nothing => die(locked, signal),
        Awaited::Engine(witness) if matches!(signal, SIGINT | SIGTERM) => {
            if let Some(witness) = witness.take() {
                witness.pass_on(signal);
            }
        }
        Awaited::Explorer if signal == signal_hook::consts::SIGHUP => {
            drop(locked);
            thread::sleep(TIME_TO_RESTORE);
            die(state(), signal);
        }
        Awaited::Engine(_) | Awaited::Explorer => {}
    }
}

/// Here signal-hook can only set a flag, and the console sends Ctrl-C to the engine too.
#[cfg(not(unix))]
fn watch() -> io::Result<()> {
    let watcher = || {
        loop {
            thread::sleep(std::time::Duration::from_millis(20));
            let state = state();
            if CAUGHT.load(Ordering::Relaxed) != 0 && matches!(state.awaited, Awaited::Nothing) {
                die(state, SIGINT);
            }
        }
    };
    thread::Builder::new().spawn(watcher).map(drop)
}
