//! Copies text both ways: the desktop's clipboard may be out of reach, as over SSH, and a
//! terminal never says whether it took an OSC 52 request.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use crossterm::clipboard::CopyToClipboard;
use crossterm::execute;

/// On Linux the process itself serves the text, so the handle is kept to the end.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Returns what to tell the user.
    pub fn copy(&mut self, text: &str, what: &str) -> io::Result<String> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?;
        if env::var_os("TMUX").is_some() {
            _ = through_tmux(text);
        }
        if self.0.is_none() {
            self.0 = arboard::Clipboard::new().ok();
        }
        let is_on_desktop = self.0.as_mut().is_some_and(|desktop| desktop.set_text(text).is_ok());
        Ok(if is_on_desktop {
            format!("Copied {what}.")
        } else {
            format!("Sent {what} to the terminal's clipboard (OSC 52).")
        })
    }
}

/// By default tmux drops a program's own OSC 52, but sends one for a buffer loaded with `-w`.
fn through_tmux(text: &str) -> io::Result<()> {
    let mut tmux = Command::new("tmux");
    tmux.args(["load-buffer", "-w", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = tmux.spawn()?;
    let written = child.stdin.take().map(|mut stdin| stdin.write_all(text.as_bytes()));
    child.wait()?;
    written.unwrap_or(Ok(()))
}
