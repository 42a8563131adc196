//! Shows on a terminal that a slow load is still going.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, and counts the seconds on stderr once it has taken longer than [`PATIENCE`].
pub fn during<T>(work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (done, waiting) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let (start, mut shown) = (Instant::now(), String::new());
            while waiting.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if start.elapsed() >= PATIENCE {
                    shown =
                        format!("tfsift: reading the plan, {:.1} s", start.elapsed().as_secs_f32());
                    // The cursor goes back, so that whatever feeds the pipe writes over this.
                    _ = write!(io::stderr(), "{shown}\r");
                }
            }
            if !shown.is_empty() {
                _ = write!(io::stderr(), "{:1$}\r", "", shown.len());
            }
        });
        let result = work();
        drop(done);
        result
    })
}
