//! The command line. Help, completions and the man page all come from here.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::report::markdown::{self, CommentId};
use crate::review::gate::Gate;

const EXAMPLES: &str = "\
Examples:
  tfsift --demo                             explore a sample plan
  tofu show -json plan.bin | tfsift         review a plan
  tfsift apply -- -var-file=prod.tfvars     plan, review, then apply
  tfsift plan --all                         review a Terragrunt tree, its units side by side
  tfsift job.log                            review the plan in a CI log
  tfsift plans/ --format markdown           many units as a pull-request comment
  tfsift plan.json --fail-on destroy,risk   exit 2 on a destroy or a risk
  tfsift plan.json --against comment.md     show only what differs from an approved plan
  tfsift fix --write --check                write the safe fixes, and see that they work
  tfsift accept plan.json --reason TEXT     fold these exact diffs for the whole team

Exit codes: 0 done, 1 bad input or usage or not approved, 2 a gate tripped. After an apply, the engine's.";

/// See what a Terraform or OpenTofu plan really changes, apart from its noise
#[derive(Parser)]
#[command(name = "tfsift", version, after_help = EXAMPLES)]
pub struct Cli {
    /// Plan JSON, a saved plan, a log with a plan in it, or a folder of units; - or none for stdin
    #[arg(value_name = "PLAN", value_hint = ValueHint::AnyPath)]
    pub plans: Vec<PathBuf>,

    /// Open a sample plan
    #[arg(long, conflicts_with = "plans")]
    pub demo: bool,

    #[command(flatten)]
    pub options: Options,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the engine's plan, then review it
    Plan {
        /// Have Terragrunt plan every unit below the folder, and review them side by side
        #[arg(long, conflicts_with = "out")]
        all: bool,

        #[command(flatten)]
        planning: PlanArgs,
    },
    /// Plan, review, and apply that very plan once you approve it
    Apply {
        /// Review and apply a private copy of this saved plan, instead of planning
        #[arg(value_name = "PLANFILE", value_hint = ValueHint::FilePath)]
        saved: Option<PathBuf>,

        /// After a successful apply, plan again at once and record what comes back as perpetual
        #[arg(long)]
        recheck: bool,

        /// Do not plan again, even if the project's settings ask for it
        #[arg(long, conflicts_with = "recheck")]
        no_recheck: bool,

        #[command(flatten)]
        planning: PlanArgs,
    },
    /// Print the fixes for a plan as one patch, or write them to the .tf files
    Fix(FixArgs),
    /// Record the exact updates that are left as harmless, in .tfsift.toml
    Accept(AcceptArgs),
    /// List the noise and risk rules in force, with their sources
    Rules {
        /// Only those for this resource type, pattern or provider
        #[arg(value_name = "TYPE")]
        resource_type: Option<String>,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct PlanArgs {
    /// Keep the saved plan in this file, readable by you alone
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub out: Option<PathBuf>,

    /// Passed to the engine's plan
    #[arg(last = true, value_name = "ENGINE_ARGS")]
    pub engine_args: Vec<String>,
}

#[derive(Args)]
pub struct FixArgs {
    /// As for a review [default: standard input if it is piped, else a new plan]
    #[arg(value_name = "PLAN", value_hint = ValueHint::AnyPath)]
    pub plans: Vec<PathBuf>,

    /// Beside the safe fixes, take the best fix of each other row
    #[arg(long)]
    pub all: bool,

    /// Write the fixes instead of printing them
    #[arg(long)]
    pub write: bool,

    /// Plan again with the fixes, and put the files back if that fails or destroys more
    #[arg(long)]
    pub check: bool,

    /// Passed to the engine's plan
    #[arg(last = true, value_name = "ENGINE_ARGS")]
    pub engine_args: Vec<String>,
}

#[derive(Args)]
pub struct AcceptArgs {
    /// As for a review [default: standard input if it is piped, else a new plan]
    #[arg(value_name = "PLAN", value_hint = ValueHint::AnyPath)]
    pub plans: Vec<PathBuf>,

    /// Why these diffs are harmless, for your teammates
    #[arg(long, value_name = "TEXT", required_unless_present = "prune")]
    pub reason: Option<String>,

    /// Only this resource, block or module; * and ? are wildcards, and it may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub address: Vec<String>,

    /// Remove the accepted diffs that this plan no longer has
    #[arg(long)]
    pub prune: bool,

    /// Passed to the engine's plan
    #[arg(last = true, value_name = "ENGINE_ARGS")]
    pub engine_args: Vec<String>,
}

#[derive(Args)]
pub struct Options {
    /// Print a report [default: the explorer on a terminal, else text]
    #[arg(long, global = true, value_enum, help_heading = "Output")]
    pub format: Option<Format>,

    /// The most characters that a Markdown report may have
    #[arg(long, global = true, value_name = "N", default_value_t = markdown::MAX_SIZE, help_heading = "Output",
        value_parser = RangedU64ValueParser::<usize>::new().range(markdown::MIN_SIZE as u64..))]
    pub max_size: usize,

    /// Name the Markdown report, so that each stack can keep one comment [default: default]
    #[arg(long, global = true, value_name = "ID", help_heading = "Output")]
    pub comment_id: Option<CommentId>,

    /// Also write the JSON report to this file
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub json_report: Option<PathBuf>,

    /// Print the report, and exit 2 if the plan has any of these (a comma list)
    #[arg(
        long,
        global = true,
        value_enum,
        value_delimiter = ',',
        value_name = "WHAT",
        help_heading = "Output"
    )]
    pub fail_on: Vec<Gate>,

    /// Let `s` in the explorer reveal one secret at a time
    #[arg(long, global = true, help_heading = "Output")]
    pub show_sensitive: bool,

    /// Lead with what is new, changed or gone since this plan, folder, or JSON or Markdown report
    #[arg(long, global = true, value_name = "EARLIER", value_hint = ValueHint::AnyPath, help_heading = "Output")]
    pub against: Option<PathBuf>,

    /// The plan that was applied last: a diff that came back is evidence of noise
    #[arg(long, global = true, value_name = "PREVIOUS", value_hint = ValueHint::AnyPath, help_heading = "Evidence")]
    pub since: Option<PathBuf>,

    /// Neither use nor record what earlier applies changed
    #[arg(long, global = true, help_heading = "Evidence")]
    pub no_history: bool,

    /// The project's rules [default: the nearest .tfsift.toml, from here upward]
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Evidence")]
    pub config: Option<PathBuf>,

    /// Use no project rules
    #[arg(long, global = true, conflicts_with = "config", help_heading = "Evidence")]
    pub no_config: bool,

    /// Where the .tf files are [default: the plan's folder, or the working one]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Evidence")]
    pub source: Option<PathBuf>,

    /// tofu, terraform, terragrunt or a path [default: worked out from the plan and the folder]
    #[arg(long, global = true, env = "TFSIFT_ENGINE", value_hint = ValueHint::CommandName, help_heading = "Engine")]
    pub engine: Option<String>,

    /// Run the engine in this folder
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Engine")]
    pub chdir: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
}
