//! Shows a review: in the explorer, or as a report with its gate.

use std::env;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anstream::AutoStream;
use anyhow::{Context, Result};

use super::args::{Format, Options};
use super::{FAILED, TRIPPED, complain, memory, signalled};
use crate::host::edits;
use crate::host::signals::Deferral;
use crate::host::state::Store;
use crate::layout::{Line, against, summary};
use crate::report;
use crate::review::Review;
use crate::review::accept::Acceptance;
use crate::review::gate::{self, Outcome};
use crate::secrets;
use crate::source::edit::FileChange;
use crate::tui::{self, Ending, PlanOrigin, Purpose};
use crate::value::secret::Reveal;

pub fn has_terminal() -> bool {
    io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn opens_explorer(options: &Options) -> bool {
    let asks_for_report =
        options.format.is_some() || !options.fail_on.is_empty() || options.json_report.is_some();
    !asks_for_report && has_terminal()
}

/// The exit code of an explorer that applies nothing.
pub fn exit_code(ending: Ending) -> u8 {
    match ending {
        Ending::Signal(number) => signalled(number),
        Ending::Quit | Ending::Cancelled | Ending::Approved | Ending::PlanAgain => 0,
    }
}

pub fn show(review: Review, options: &Options) -> Result<u8> {
    show_for(Purpose::Review, review, options)
}

pub fn show_for(purpose: Purpose, review: Review, options: &Options) -> Result<u8> {
    // Freeing a large review value by value would only delay the exit.
    let review = std::mem::ManuallyDrop::new(review);
    if opens_explorer(options) {
        return explore(&review, purpose, PlanOrigin::Given, options).map(exit_code);
    }
    let outcome = (!options.fail_on.is_empty()).then(|| gate::check(&review, &options.fail_on));
    let (gate, format) = (outcome.as_ref(), options.format.unwrap_or(Format::Text));
    if let Some(path) = &options.json_report {
        write_json_report(&review, gate, path)
            .with_context(|| format!("--json-report: {}", path.display()))?;
    }
    match format {
        Format::Text => print_styled(|out| report::text::write(&review, gate, out)),
        Format::Json => print(|out| report::json::write(&review, gate, out)),
        Format::Markdown => {
            print(|out| report::markdown::write(&review, gate, options.comment(), out))
        }
    }?;
    let Some(outcome) = outcome else { return Ok(0) };
    // Where the report goes to a file, the log should still say why the job failed.
    if format != Format::Text || matches!(outcome, Outcome::Undecided(_)) {
        for line in summary::gate(&review, &outcome) {
            complain(&line.to_string());
        }
    }
    Ok(match outcome {
        Outcome::Passed { .. } => 0,
        Outcome::Tripped(_) => TRIPPED,
        Outcome::Undecided(_) => FAILED,
    })
}

fn write_json_report(review: &Review, gate: Option<&Outcome>, path: &Path) -> Result<()> {
    finish(BufWriter::new(File::create(path)?), |out| report::json::write(review, gate, out))
}

/// Under `--format markdown`, prints why there is no review, so that the pull request still gets a
/// comment.
pub fn explain_refusal(error: &anyhow::Error, options: &Options) {
    if options.format == Some(Format::Markdown) {
        let reason = secrets::redact(&format!("{error:#}"));
        _ = print(|out| report::markdown::write_refusal(&reason, options.comment(), out));
    }
}

/// Every way out of the explorer leaves the counts on the screen.
pub fn explore(
    review: &Review,
    purpose: Purpose,
    origin: PlanOrigin,
    options: &Options,
) -> Result<Ending> {
    review.preload_sources();
    let store = memory::marks(options);
    let (marks, problem) = match store.as_ref().map(|store| store.load()) {
        Some(Err(error)) => {
            (Vec::new(), Some(format!("Earlier review marks are not used: {error:#}")))
        }
        Some(Ok(marks)) => (marks, None),
        None => (Vec::new(), None),
    };
    let setup = tui::Setup {
        purpose,
        origin,
        reveal: Reveal::from_flag(options.show_sensitive),
        marks,
        notice: problem,
        now: jiff::Timestamp::now(),
    };
    let host = ExplorerHost { store, options, signals: Deferral::for_explorer()? };
    let (ending, fix_to_print) =
        tui::explore(review, setup, &host).context("cannot use the terminal; try --format text")?;
    let mut lines: Vec<Line> =
        fix_to_print.iter().flat_map(|text| text.lines().chain([""])).map(Line::plain).collect();
    lines.extend([summary::totals(review), summary::headline(review)]);
    lines.extend(against::headline(review));
    print_styled(|out| report::text::paint(&lines, out))?;
    Ok(ending)
}

struct ExplorerHost<'a> {
    store: Option<Store>,
    options: &'a Options,
    signals: Deferral,
}

impl tui::Host for ExplorerHost<'_> {
    fn accept(&self, review: &Review, acceptance: &Acceptance, reason: &str) -> Result<String> {
        let settings = memory::settings(self.options)?;
        settings.accept(review, acceptance, reason)?;
        Ok(settings.name())
    }

    fn write(&self, changes: &[FileChange]) -> Result<()> {
        edits::write(changes)
    }

    fn save_marks(&self, marks: &[String]) -> Result<()> {
        self.store.as_ref().context("there is no state folder")?.save(marks)
    }

    fn take_signal(&self) -> Option<u8> {
        self.signals.take()
    }
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    finish(BufWriter::new(io::stdout().lock()), write)
}

/// Keeps ANSI styles only for a terminal that wants them.
pub fn print_styled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let buffered: Box<dyn Write> = Box::new(BufWriter::new(io::stdout()));
    finish(AutoStream::new(buffered, AutoStream::choice(&io::stdout())), write)
}

/// A reader that has seen enough is no error, and changes no exit code. A full disk is one.
fn finish(mut out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the report"),
    }
}
