//! The arguments that a user gives for `plan`: which are refused, and which `show` and `apply`
//! need too.

use std::env;

use anyhow::{Result, bail};

use super::ProgramKind;

/// Which of the engine's commands must be given a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NeededBy {
    /// Only `plan`.
    Plan,
    /// `apply` as well.
    Apply,
    /// A variable. `show` and `apply` need it only for values that the saved plan lacks.
    Variable,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FlagForm {
    /// `-name` or `-name=false`
    Switch,
    /// `-name=value` or `-name value`
    Valued,
}

struct Flag<'a> {
    name: &'a str,
    needed_by: Option<NeededBy>,
    words: &'a [String],
}

fn known(name: &str) -> Option<(NeededBy, FlagForm)> {
    Some(match name {
        "var" | "var-file" => (NeededBy::Variable, FlagForm::Valued),
        "parallelism" | "lock-timeout" | "state" | "state-out" | "backup" | "deprecation" => {
            (NeededBy::Apply, FlagForm::Valued)
        }
        "lock"
        | "input"
        | "no-color"
        | "concise"
        | "compact-warnings"
        | "consolidate-warnings"
        | "consolidate-errors" => (NeededBy::Apply, FlagForm::Switch),
        "target"
        | "target-file"
        | "exclude"
        | "exclude-file"
        | "replace"
        | "invoke"
        | "generate-config-out" => (NeededBy::Plan, FlagForm::Valued),
        "destroy" | "refresh" | "refresh-only" | "detailed-exitcode" | "show-sensitive" => {
            (NeededBy::Plan, FlagForm::Switch)
        }
        _ => return None,
    })
}

/// Splits as Go's `flag` package does, which takes one dash or two.
fn flags(mut rest: &[String]) -> Vec<Flag<'_>> {
    let mut flags = Vec::new();
    while let Some(word) = rest.first() {
        let bare = word.trim_start_matches('-');
        let (name, value) = bare.split_once('=').map_or((bare, None), |(a, b)| (a, Some(b)));
        let (needed_by, form) = known(name).unzip();
        let length = if form == Some(FlagForm::Valued) && value.is_none() { 2 } else { 1 };
        let words;
        (words, rest) = rest.split_at(length.min(rest.len()));
        if word.starts_with('-') {
            flags.push(Flag { name, needed_by, words });
        }
    }
    flags
}

/// Any other mistake is left to the engine, whose flags change from version to version.
pub fn check(arguments: &[String], kind: ProgramKind) -> Result<()> {
    for Flag { name, needed_by, .. } in flags(arguments) {
        match name {
            "out" => {
                bail!("tfsift sets -out itself; to keep the plan, put `--out FILE` before `--`")
            }
            "chdir" => bail!("-chdir cannot follow a subcommand; put `--chdir DIR` before `--`"),
            "json" | "json-into" => bail!("tfsift reads the engine's output itself; drop -{name}"),
            "h" | "help" | "v" | "version" => bail!("-{name} makes no plan; ask the engine itself"),
            "auto-approve" => bail!("tfsift applies only after a review; drop -auto-approve"),
            _ if needed_by.is_none() && kind == ProgramKind::Terragrunt => bail!(
                "only the engine's planning flags can follow `--`; set Terragrunt's own with TG_ \
                 variables, so that they hold for the apply too"
            ),
            _ => {}
        }
    }
    Ok(())
}

/// The `-var` and `-var-file` flags, with those from `TF_CLI_ARGS`, in the order in which the
/// engine reads them.
pub fn variables(arguments: &[String]) -> Vec<String> {
    let settings = ["TF_CLI_ARGS_plan", "TF_CLI_ARGS"].map(|name| env::var(name).ok());
    let inherited = settings.iter().flatten().filter_map(|line| shlex::split(line)).flatten();
    let all: Vec<String> = inherited.chain(arguments.iter().cloned()).collect();
    flags_needed_by(&all, NeededBy::Variable)
}

/// What follows the name in each `-var`.
pub fn variable_values(arguments: &[String]) -> Vec<String> {
    let value = |word: &String| {
        let assignment = word.split_once("-var=").map_or(word.as_str(), |(_, rest)| rest);
        if assignment.starts_with('-') {
            return None;
        }
        let (_, value) = assignment.split_once('=')?;
        Some(value.to_owned())
    };
    variables(arguments).iter().filter_map(value).collect()
}

pub fn for_apply(arguments: &[String]) -> Vec<String> {
    flags_needed_by(arguments, NeededBy::Apply)
}

/// The arguments without those that would force a change again, or skip the refresh.
pub fn for_recheck(arguments: &[String]) -> Vec<String> {
    let is_kept = |flag: &Flag| {
        !matches!(flag.name, "replace" | "invoke" | "refresh" | "generate-config-out")
    };
    flags(arguments).into_iter().filter(is_kept).flat_map(|flag| flag.words).cloned().collect()
}

fn flags_needed_by(arguments: &[String], needed_by: NeededBy) -> Vec<String> {
    let wanted = flags(arguments).into_iter().filter(|flag| flag.needed_by == Some(needed_by));
    wanted.flat_map(|flag| flag.words).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn out_is_refused_in_every_spelling() {
        for line in
            ["-out=p", "--out=p", "-out p", "-destroy --out p", "-var a=1 -out", "-new x -out=p"]
        {
            let error = check(&words(line), ProgramKind::Direct).unwrap_err();
            assert!(error.to_string().contains("--out FILE"), "{line}");
        }
        assert!(
            check(&words("-var out=1 -generate-config-out=g.tf -state -out"), ProgramKind::Direct)
                .is_ok()
        );
    }

    #[test]
    fn what_would_change_the_output_or_the_unit_is_refused() {
        assert!(check(&words("-json=false"), ProgramKind::Direct).is_err());
        assert!(check(&words("--working-dir x"), ProgramKind::Terragrunt).is_err());
        assert!(check(&words("-target a.b --lock=false"), ProgramKind::Terragrunt).is_ok());
        assert!(check(&words("-new"), ProgramKind::Direct).is_ok());
    }

    #[test]
    fn a_recheck_refreshes_and_replaces_nothing() {
        let given = words("-replace a.b -refresh=false -var a=1 -target=a.b");
        assert_eq!(for_recheck(&given), words("-var a=1 -target=a.b"));
    }

    #[test]
    fn apply_gets_only_what_it_takes_with_a_saved_plan() {
        let given = words("-target a.b --parallelism 2 -var a=1 -destroy -lock=false -var-file=f");
        assert_eq!(for_apply(&given), words("--parallelism 2 -lock=false"));
        assert_eq!(flags_needed_by(&given, NeededBy::Variable), words("-var a=1 -var-file=f"));
    }
}
