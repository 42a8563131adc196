//! Reads a running engine's two streams at once, so that it never waits on a full pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Child;
use std::thread;

use super::progress::Progress;
use super::stderr;

/// How many of stderr's last lines are searched for why a plan failed.
const KEPT_LINES: usize = 200;

pub struct Captured {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub fn capture(child: &mut Child) -> Captured {
    let (out, err) = (child.stdout.take(), child.stderr.take());
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    thread::scope(|scope| {
        scope.spawn(|| err.map(|mut err| err.read_to_end(&mut stderr)));
        if let Some(mut out) = out {
            _ = out.read_to_end(&mut stdout);
        }
    });
    Captured { stdout, stderr: String::from_utf8_lossy(&stderr).into_owned() }
}

/// Shows a running plan's progress on stderr, and gathers what it says of the run.
pub fn relay_progress(child: &mut Child) -> Progress {
    let (out, err) = (child.stdout.take(), child.stderr.take());
    let (mut progress, mut filter) = (Progress::default(), stderr::Filter::default());
    let mut last_said = VecDeque::new();
    let keep = |line: &str| {
        let line = filter.pass(line)?;
        if last_said.len() == KEPT_LINES {
            last_said.pop_front();
        }
        last_said.push_back(line.clone());
        Some(line)
    };
    thread::scope(|scope| {
        scope.spawn(|| err.map(|err| relay(err, keep)));
        if let Some(out) = out {
            relay(out, |line| progress.follow(line));
        }
    });
    progress.stderr_reason = stderr::reason(&Vec::from(last_said).join("\n"));
    progress
}

/// Reads to the end even where stderr is closed, so that the engine never meets a broken pipe.
fn relay(from: impl Read, mut describe: impl FnMut(&str) -> Option<String>) {
    for line in BufReader::new(from).split(b'\n').map_while(Result::ok) {
        if let Some(text) = describe(&String::from_utf8_lossy(&line)) {
            _ = writeln!(io::stderr(), "{}", stderr::printable(&text));
        }
    }
}
