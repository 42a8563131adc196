//! Tells a signal that reached only tfsift from one that reached the engine too.
//!
//! The engine must get exactly one: with none it goes on, and a second makes it exit at once, which
//! can lose state. A signal does not say whom else it was sent to. So a `cat` runs beside the
//! engine, in the same process group, and dies of whatever the group gets.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

/// `timeout` and systemd signal the main process first, and then the others.
const TIME_TO_REACH_ALL: Duration = Duration::from_millis(200);

pub struct Witness {
    cat: Child,
    engine: Pid,
}

impl Witness {
    pub fn beside(engine: &Child) -> Option<Self> {
        let cat = Command::new("cat").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        Some(Self { cat, engine: Pid::from_child(engine) })
    }

    pub fn pass_on(mut self, signal: i32) {
        thread::sleep(TIME_TO_REACH_ALL);
        if let Some(signal) = Signal::from_named_raw(signal)
            && self.answers()
        {
            _ = kill_process(self.engine, signal);
        }
    }

    /// On a busy machine it may not have died yet, but it cannot answer with a signal pending.
    fn answers(&mut self) -> bool {
        let (Some(input), Some(output)) = (&mut self.cat.stdin, &mut self.cat.stdout) else {
            return false;
        };
        input.write_all(b"\n").and_then(|()| output.read_exact(&mut [0])).is_ok()
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.cat.wait();
    }
}
