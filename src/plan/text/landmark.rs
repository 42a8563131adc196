//! Recognises the lines that give a log its structure: where a plan starts and ends, each
//! resource's header, errors, and the names of units.

use super::diagnostic::Diagnostic;
use super::header::{Header, Opener, split_address};
use super::line::{PlanLine, PlanSign};
use super::log::unit_name;
use super::printed_plan::Stage;
use crate::plan::{Engine, Mode, PlanningMode, Totals};

#[derive(Debug)]
pub enum Landmark<'a> {
    Start(Stage, Option<Engine>),
    /// A data source is read, which happens both in a plan and in an apply.
    Reading(&'a str),
    Refreshing(&'a str),
    Header(Header<'a>),
    Opener(Opener<'a>),
    Summary(Totals),
    Outputs,
    NoChanges,
    /// The last words of a plan that has no "Plan:" line.
    Closing(PlanningMode),
    /// The engine says that it failed, and gives the error elsewhere.
    Failure,
    Diagnostic(Diagnostic<'a>),
    /// An apply or an import is under way, so what led up to it was no plan.
    Applying,
    /// Atlantis names the project that follows.
    Project(String),
    /// Terragrunt lists a unit that it will run.
    Unit(&'a str),
    Fence,
    Rule,
}

impl<'a> Landmark<'a> {
    pub fn of(line: &PlanLine<'a>) -> Option<Self> {
        if line.comment().is_some() {
            let header = Header::parse(line).filter(|header| header.section().is_some());
            return header.map(Self::Header).or_else(|| project(line.body));
        }
        // Of the signs that have lost their space, `+` and `-` may be those of a `git diff`.
        let is_of_patch = line.body.starts_with(['+', '-']) && !line.body[1..].starts_with('/');
        let opening = if is_of_patch { *line } else { line.unglued() };
        // Without a sign it is configuration or state, unless it is an action.
        if let Some(opener) = Opener::parse(&opening) {
            let acts = opening.sign.is_some() || opener.address.mode == Mode::Action;
            return acts.then_some(Self::Opener(opener));
        }
        match line.sign {
            Some(PlanSign::Add) => command(line.body),
            Some(PlanSign::Remove) => unit(line.body),
            Some(_) => None,
            None => sentence(line.body)
                .or_else(|| narration(line.body))
                .or_else(|| summary(line.body).map(Self::Summary))
                .or_else(|| Diagnostic::parse(line.body).map(Self::Diagnostic))
                .or_else(|| progress(line.body))
                .or_else(|| project(line.body))
                .or_else(|| {
                    command(line.body.strip_prefix("$ ").or(line.body.strip_prefix("Run "))?)
                }),
        }
    }

    pub fn is_error(&self) -> bool {
        matches!(self, Self::Diagnostic(diagnostic) if diagnostic.is_error())
    }

    /// Whether it cannot stand inside a resource, which must then have been cut off.
    pub fn interrupts(&self) -> bool {
        match self {
            Self::Diagnostic(diagnostic) => diagnostic.is_error(),
            other => !matches!(other, Self::Rule),
        }
    }
}

fn sentence(text: &str) -> Option<Landmark<'static>> {
    let starts = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    Some(if starts(&["Initializing the backend...", "Running plan in "]) {
        Landmark::Start(Stage::Preparing, None)
    } else if starts(&["Refreshing Terraform state in-memory"]) {
        Landmark::Start(Stage::Refreshing, Some(Engine::Terraform))
    } else if starts(&["Note: Objects have changed outside of "]) {
        Landmark::Start(Stage::Drift, text.rsplit(' ').next().and_then(engine))
    } else if starts(&["An execution plan has been generated"]) {
        Landmark::Start(Stage::Legend, Some(Engine::Terraform))
    } else if text == "Changes to Outputs:" {
        Landmark::Outputs
    } else if starts(&["No changes. Your infra", "No changes. Infra", "No changes. No objects"]) {
        Landmark::NoChanges
    } else if starts(&["You can apply this plan to save"]) {
        Landmark::Closing(PlanningMode::Normal)
    } else if starts(&["This is a refresh-only plan"]) {
        Landmark::Closing(PlanningMode::RefreshOnly)
    } else if starts(&[
        "Planning failed.",
        "**Plan Error**",
        "**Plan Failed**",
        "Plan Error",
        "Plan Failed:",
    ]) {
        Landmark::Failure
    } else if starts(&["Apply complete!", "Destroy complete!", "Import successful!"]) {
        Landmark::Applying
    } else if starts(&["```"]) {
        Landmark::Fence
    } else if starts(&["────────", "--------"]) {
        Landmark::Rule
    } else {
        return None;
    })
}

/// A sentence in which the engine names itself.
fn narration(text: &str) -> Option<Landmark<'static>> {
    let (name, rest) = text.split_once(' ')?;
    let engine = Some(engine(name)?);
    if rest.starts_with("used the selected providers") {
        Some(Landmark::Start(Stage::Legend, engine))
    } else if rest.starts_with("will perform the following actions") {
        Some(Landmark::Start(Stage::Actions, engine))
    } else {
        rest.starts_with("planned the following actions, but").then_some(Landmark::Failure)
    }
}

pub fn engine(name: &str) -> Option<Engine> {
    [Engine::Terraform, Engine::OpenTofu].into_iter().find(|engine| engine.name() == name)
}

/// `Plan: 1 to add, 0 to change, 0 to destroy. Actions: 1 to invoke.`
pub fn summary(text: &str) -> Option<Totals> {
    let text = text.strip_prefix("Plan: ").filter(|text| text.contains(" to destroy"))?;
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let count = |verb| words.windows(3).find(|phrase| phrase[1..] == ["to", verb])?[0].parse().ok();
    Some(Totals {
        import: count("import").unwrap_or(0),
        add: count("add")?,
        change: count("change")?,
        destroy: count("destroy")?,
        forget: count("forget").unwrap_or(0),
        invoke: count("invoke").unwrap_or(0),
    })
}

/// `ADDRESS: Refreshing state... [id=…]`
fn progress(text: &str) -> Option<Landmark<'_>> {
    let (address, rest) = split_address(text)?;
    let address = address.strip_suffix(':')?;
    match rest.split_once("...")?.0 {
        "Refreshing state" => Some(Landmark::Refreshing(address)),
        "Preparing import" => Some(Landmark::Start(Stage::Refreshing, None)),
        "Reading" => Some(Landmark::Reading(address)),
        "Creating" | "Modifying" | "Destroying" => Some(Landmark::Applying),
        _ => None,
    }
}

/// `tofu -chdir=app plan`, as a shell or a CI system echoes it.
fn command(text: &str) -> Option<Landmark<'static>> {
    let mut words = text.split(' ').filter(|word| !word.starts_with('-'));
    let plans = matches!(words.next()?, "terraform" | "tofu") && words.next()? == "plan";
    plans.then_some(Landmark::Start(Stage::Preparing, None))
}

fn unit(text: &str) -> Option<Landmark<'_>> {
    let path = text.strip_prefix("Unit ").or(text.strip_prefix("Module "))?;
    (!path.contains([' ', '{'])).then(|| Landmark::Unit(unit_name(path)))
}

/// ``### 1. project: `a` dir: `b` workspace: `c` ``, or the same as a browser shows it.
fn project(text: &str) -> Option<Landmark<'static>> {
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || "#. ".contains(c));
    let text = text.strip_prefix("Ran Plan for ").unwrap_or(text);
    let named = text.strip_prefix("project: ").and_then(|rest| rest.split_once(" dir: "));
    let rest = named.map(|(_, rest)| rest).or(text.strip_prefix("dir: "))?;
    let (dir, workspace) = rest.split_once(" workspace: ")?;
    let [dir, workspace] = [dir, workspace].map(|name| name.trim_matches('`'));
    Some(Landmark::Project(match named {
        Some((name, _)) => name.trim_matches('`').into(),
        None if workspace == "default" => dir.into(),
        None => format!("{dir} ({workspace})"),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_needs_its_three_counts() {
        let text = "Plan: 1 to import, 2 to add, 3 to change, 4 to destroy. Actions: 5 to invoke.";
        let totals = Totals { import: 1, add: 2, change: 3, destroy: 4, forget: 0, invoke: 5 };
        assert_eq!(summary(text), Some(totals));
        assert_eq!(summary("Plan: 2 to add, 3 to change, 4 to"), None);
    }

    #[test]
    fn a_value_is_never_a_landmark() {
        for text in [
            r#"  "Plan: 0 to add, 0 to change, 0 to destroy.","#,
            r#"  "a.b: Refreshing state... [id=1]","#,
            r#"+ terraform = "plan""#,
            r#"- Unit = "Count""#,
            r#"~ data "key" {"#,
            r##"  a = "# a.b will be destroyed""##,
        ] {
            assert!(Landmark::of(&PlanLine::of(text)).is_none(), "{text}");
        }
    }
}
