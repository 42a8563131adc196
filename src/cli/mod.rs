//! Wires the commands, and chooses the exit code.

mod accept;
mod args;
mod fix;
mod load;
mod memory;
mod present;
mod progress;
mod recheck;
mod replan;
mod schemas;
mod tree;
mod wrapper;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::layout::Line;
use crate::report;
use crate::tui::Purpose;
use args::{Cli, Command};
use wrapper::Applying;

const FAILED: u8 = 1;
const TRIPPED: u8 = 2;

/// The exit code that a shell gives to a program that a signal ended.
fn signalled(number: u8) -> u8 {
    128 + number
}

/// Runs tfsift with the process's own arguments.
pub fn run() -> ExitCode {
    crate::host::signals::exit_on_panic();
    let outcome = match Cli::try_parse() {
        Ok(cli) => execute(&cli),
        Err(error) => usage(&error),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        complain(&format!("{error:#}"));
        FAILED
    }))
}

fn execute(cli: &Cli) -> Result<u8> {
    check_usage(cli)?;
    let outcome = dispatch(cli);
    if let (Err(error), None | Some(Command::Plan { .. })) = (&outcome, &cli.command) {
        present::explain_refusal(error, &cli.options);
    }
    outcome
}

fn check_usage(Cli { plans, demo, options, command }: &Cli) -> Result<()> {
    ensure!(
        command.is_none() || plans.is_empty() && !demo,
        "a plan cannot come before a command; see `tfsift --help`"
    );
    if let Some(gate) = options.fail_on.iter().find(|gate| gate.needs_comparison()) {
        ensure!(options.against.is_some(), "--fail-on {} needs --against EARLIER", gate.name());
    }
    let least = options.comment().min_size();
    ensure!(options.max_size >= least, "this --comment-id needs a --max-size of {least} at least");
    Ok(())
}

fn dispatch(Cli { plans, demo, options, command }: &Cli) -> Result<u8> {
    match command {
        None if *demo => present::show_for(Purpose::Demo, load::demo(options)?, options),
        None if plans.is_empty() && io::stdin().is_terminal() => {
            bail!(
                "no plan given; run `tfsift PLAN`, `tofu show -json PLANFILE | tfsift`, `tfsift plan` or `tfsift --demo`"
            )
        }
        None => {
            let rules = load::rules(options)?;
            present::show(progress::during(|| load::files(plans, rules, options))?, options)
        }
        Some(Command::Plan { all: true, planning }) => tree::plan(&planning.engine_args, options),
        Some(Command::Plan { all: false, planning }) => wrapper::plan(planning, options),
        Some(Command::Apply { saved, recheck, no_recheck, planning }) => {
            let recheck = (*recheck || *no_recheck).then_some(*recheck);
            wrapper::apply(&Applying { saved: saved.as_deref(), recheck, planning }, options)
        }
        Some(Command::Fix(fixing)) => fix::run(fixing, options),
        Some(Command::Accept(accepting)) => accept::run(accepting, options),
        Some(Command::Rules { resource_type }) => {
            let rules = load::rules(options)?;
            present::print_styled(|out| report::rules::write(&rules, resource_type.as_deref(), out))
                .map(|()| 0)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "tfsift", &mut script);
            present::print(|out| out.write_all(&script)).map(|()| 0)
        }
        Some(Command::Man) => {
            present::print(|out| clap_mangen::Man::new(Cli::command()).render(out)).map(|()| 0)
        }
    }
}

/// clap would exit 2, which is kept for a tripped gate, and write several lines.
fn usage(error: &clap::Error) -> Result<u8> {
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        return present::print_styled(|out| write!(out, "{}", error.render().ansi())).map(|()| 0);
    }
    let text = error.render().to_string();
    let lines = text
        .lines()
        .map(str::trim)
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let message = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    bail!("{}; see `tfsift --help`", message.trim_start_matches("error: "))
}

/// One line on stderr, whatever is in the message.
fn complain(message: &str) {
    _ = writeln!(io::stderr(), "tfsift: {}", Line::plain(message));
}
