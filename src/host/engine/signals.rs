//! Lets tfsift outlive a running engine, and remove its temporary folders before a signal ends it.
//!
//! No signal is passed on. The engine shares tfsift's process group, so it already has whatever
//! the terminal sent, and a second interrupt makes it exit at once, which can lose state.

use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::host::private;

static STATE: Mutex<State> =
    Mutex::new(State { watching: false, engines: 0, interrupted: false, folders: Vec::new() });

struct State {
    watching: bool,
    engines: usize,
    interrupted: bool,
    folders: Vec<(PathBuf, TempDir)>,
}

/// While this lives, signals are only noted.
pub struct Running(());

/// A private folder that is removed when this is dropped, or when a signal ends the process.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Running {
    pub fn start() -> io::Result<Self> {
        let mut state = watched()?;
        state.engines += 1;
        state.interrupted = false;
        Ok(Self(()))
    }

    pub fn finish(self) -> Result<()> {
        if state().interrupted {
            bail!("interrupted");
        }
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        state().engines -= 1;
    }
}

impl Scratch {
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

impl Drop for Scratch {
    fn drop(&mut self) {
        state().folders.retain(|(path, _)| *path != self.0);
    }
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A handler cannot be taken back, so one watcher serves until the process ends.
fn watched() -> io::Result<MutexGuard<'static, State>> {
    let mut state = state();
    if !state.watching {
        watch()?;
        state.watching = true;
    }
    Ok(state)
}

/// Ends the process as `signal` would have, unless an engine is running.
fn react(signal: i32) {
    let mut state = state();
    state.interrupted = true;
    if state.engines == 0 {
        state.folders.clear();
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT])?;
    // Raw mode means that the explorer is open. It answers these, to restore the terminal.
    let is_for_explorer = |signal: &i32| {
        *signal != SIGHUP && crossterm::terminal::is_raw_mode_enabled().unwrap_or(false)
    };
    let watcher = move || signals.forever().filter(|it| !is_for_explorer(it)).for_each(react);
    std::thread::Builder::new().spawn(watcher).map(drop)
}

/// Here signal-hook can only set a flag.
#[cfg(not(unix))]
fn watch() -> io::Result<()> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use signal_hook::consts::SIGINT;

    let raised = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, Arc::clone(&raised))?;
    let watcher = move || {
        loop {
            std::thread::sleep(std::time::Duration::from_millis(20));
            if raised.swap(false, Ordering::Relaxed) {
                react(SIGINT);
            }
        }
    };
    std::thread::Builder::new().spawn(watcher).map(drop)
}
