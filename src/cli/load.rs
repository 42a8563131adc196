//! From arguments to a review.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::args::{Format, Options};
use super::memory::History;
use crate::host::input::{Content, Origin, Showing};
use crate::host::{config, engine, environment, source};
use crate::noise::{Applied, Perpetual};
use crate::plan::{self, Draft, Plan};
use crate::report::markdown::Comment;
use crate::review::against::{Earlier, EarlierContent, Snapshot};
use crate::review::{Input, Review};
use crate::rules::Rules;

const DEMO: &str = include_str!("../../assets/demo.json");

/// A plan, what to call it, and the folder that its file is in.
pub struct Named<P> {
    pub name: String,
    pub plan: P,
    pub folder: Option<PathBuf>,
}

impl Named<Plan> {
    fn alone(self) -> Input {
        Input::alone(self.name, self.plan)
    }
}

impl Options {
    pub fn working_folder(&self) -> &Path {
        self.chdir.as_deref().unwrap_or(Path::new("."))
    }

    /// Whether some report outlives the log, and so must tell of a plan that failed.
    pub fn keeps_a_report(&self) -> bool {
        matches!(self.format, Some(Format::Json | Format::Markdown)) || self.json_report.is_some()
    }

    pub fn comment(&self) -> Comment<'_> {
        Comment { id: self.comment_id.as_ref(), max_size: self.max_size }
    }

    pub fn showing(&self) -> Showing<'_> {
        Showing {
            engine: self.engine.as_deref().filter(|engine| !engine.is_empty()),
            folder: self.chdir.as_deref(),
        }
    }
}

pub fn rules(options: &Options) -> Result<Rules> {
    let found = || config::find(options.working_folder()).filter(|_| !options.no_config);
    options.config.clone().or_else(found).map_or(Ok(Rules::default()), |file| config::load(&file))
}

pub fn demo(options: &Options) -> Result<Review> {
    let rules = if options.config.is_some() { rules(options)? } else { Rules::default() };
    let drafts = plan::parse(DEMO)?.into_iter();
    let named = drafts.map(|plan| Named { name: "demo".into(), plan, folder: None });
    let Plans { current, earlier, .. } = Plans::conceal(named.collect(), &[], options)?;
    compared(current.into_iter().map(Named::alone).collect(), earlier, rules, Vec::new())
}

pub fn files(arguments: &[PathBuf], rules: Rules, options: &Options) -> Result<Review> {
    let stdin = [PathBuf::from("-")];
    let plans = read(if arguments.is_empty() { &stdin } else { arguments }, options)?;
    review(Plans::conceal(plans, &[], options)?, rules, &History::here(options), options)
}

/// The plans to review, and those that `--since` and `--against` name.
pub struct Plans {
    pub current: Vec<Named<Plan>>,
    previous: Option<Vec<Named<Plan>>>,
    earlier: Option<(String, Against<Plan>)>,
}

enum Against<P> {
    Plans(Vec<Named<P>>),
    Report(Snapshot),
}

impl Plans {
    /// All at once, so that a secret that any of them marks is hidden in the others.
    pub fn conceal(
        mut drafts: Vec<Named<Draft>>,
        engine_args: &[String],
        options: &Options,
    ) -> Result<Self> {
        if drafts.iter().any(|named| named.plan.has_errored()) {
            let given =
                [environment::private_values(), engine::variable_values(engine_args)].concat();
            for named in drafts.iter_mut() {
                named.plan.hide_in_errors(&given);
            }
        }
        let previous_start = drafts.len();
        drafts.extend(read(options.since.as_slice(), options).context("--since")?);
        let earlier_start = drafts.len();
        let mut report = None;
        if let Some(argument) = &options.against {
            match read_earlier(argument, options).context("--against")? {
                Against::Plans(plans) => drafts.extend(plans),
                Against::Report(snapshot) => report = Some(Against::Report(snapshot)),
            }
        }
        let (labels, drafts): (Vec<_>, Vec<_>) =
            drafts.into_iter().map(|Named { name, plan, folder }| ((name, folder), plan)).unzip();
        let plans = labels.into_iter().zip(plan::conceal(drafts));
        let mut current: Vec<_> =
            plans.map(|((name, folder), plan)| Named { name, plan, folder }).collect();
        let earlier = options.against.as_ref().map(|argument| {
            let plans = Against::Plans(current.split_off(earlier_start));
            (Origin::of(argument).name, report.unwrap_or(plans))
        });
        let previous = options.since.is_some().then(|| current.split_off(previous_start));
        Ok(Self { current, previous, earlier })
    }
}

fn read(arguments: &[PathBuf], options: &Options) -> Result<Vec<Named<Draft>>> {
    let mut named = Vec::new();
    for argument in arguments {
        let (origins, is_folder) = (Origin::expand(argument)?, argument.is_dir());
        for mut origin in origins {
            if is_folder && arguments.len() > 1 && Path::new(&origin.name) != argument {
                origin.name = argument.join(&origin.name).display().to_string();
            }
            for mut plan in name(origin.read(&options.showing())?, &origin, arguments.len()) {
                if is_folder {
                    plan.plan.set_name(&plan.name);
                }
                named.push(plan);
            }
        }
    }
    Ok(named)
}

fn read_earlier(argument: &Path, options: &Options) -> Result<Against<Draft>> {
    if argument.is_dir() {
        return read(&[argument.into()], options).map(Against::Plans);
    }
    let origin = Origin::of(argument);
    Ok(match origin.read_plans_or_report(&options.showing())? {
        Content::Plans(plans) => Against::Plans(name(plans, &origin, 1)),
        Content::Report(snapshot) => Against::Report(snapshot),
    })
}

/// Names the plans of one origin, so that they differ from those of the other arguments.
fn name(plans: Vec<Draft>, origin: &Origin, argument_count: usize) -> Vec<Named<Draft>> {
    let is_alone = plans.len() == 1;
    let named = plans.into_iter().enumerate().map(|(position, mut plan)| {
        let name = match plan.take_name() {
            Some(name) if argument_count == 1 => name,
            Some(name) => format!("{} {name}", origin.name),
            None if is_alone => origin.name.clone(),
            None => format!("{} #{}", origin.name, position + 1),
        };
        Named { name, plan, folder: origin.folder().map(Path::to_path_buf) }
    });
    named.collect()
}

fn compared(
    inputs: Vec<Input>,
    earlier: Option<(String, Against<Plan>)>,
    rules: Rules,
    notices: Vec<String>,
) -> Result<Review> {
    let Some((name, earlier)) = earlier else { return Ok(Review::new(inputs, rules, notices)) };
    let content = match earlier {
        Against::Plans(plans) => {
            let inputs = plans.into_iter().map(Named::alone).collect();
            EarlierContent::Plans(Box::new(Review::new(inputs, rules.clone(), Vec::new())))
        }
        Against::Report(snapshot) => EarlierContent::Report(snapshot),
    };
    let context = format!("--against: {name}");
    Review::against(Earlier { name, content }, inputs, rules, notices).context(context)
}

pub fn review(
    Plans { current: plans, previous, earlier }: Plans,
    rules: Rules,
    history: &History,
    options: &Options,
) -> Result<Review> {
    if let Some(folder) = &options.source {
        ensure!(folder.is_dir(), "--source: {} is not a folder", folder.display());
    }
    let (mut notices, is_alone) = (Vec::new(), plans.len() == 1);
    let mut inputs = Vec::new();
    for Named { name, plan, folder } in plans {
        let applied = match previous.as_deref() {
            Some([only]) if is_alone => {
                Some(Applied::from_plan(&only.plan, &plan).context("--since")?)
            }
            Some([_]) => {
                bail!("--since: several units need a folder of previous plans, one for each")
            }
            Some(several) => {
                let previous = several.iter().find(|previous| previous.name == name);
                ensure!(
                    previous.is_some() || !is_alone,
                    "--since: it holds several plans; pass the one that was applied last"
                );
                previous
                    .map(|previous| Applied::from_plan(&previous.plan, &plan))
                    .transpose()
                    .with_context(|| format!("--since: {name}"))?
            }
            None if is_alone => history.recall(&plan).unwrap_or_else(|error| {
                notices.push(format!("History is not used: {error:#}"));
                None
            }),
            None => None,
        };
        let perpetual = match is_alone.then(|| history.perpetual()) {
            Some(Ok(perpetual)) => perpetual,
            Some(Err(error)) => {
                notices.push(format!("The last recheck is not used: {error:#}"));
                Perpetual::default()
            }
            None => Perpetual::default(),
        };
        let unit_folder = options.source.as_deref().unwrap_or(options.working_folder()).join(&name);
        let folders: Vec<&Path> = match (&options.source, is_alone) {
            (Some(source), true) => vec![source],
            (Some(source), false) => vec![&unit_folder, source],
            (None, true) => {
                folder.as_deref().into_iter().chain([options.working_folder()]).collect()
            }
            (None, false) => folder.as_deref().into_iter().chain([unit_folder.as_path()]).collect(),
        };
        inputs.push(Input {
            sources: source::find(&folders, &plan),
            name,
            plan,
            applied,
            perpetual,
        });
    }
    compared(inputs, earlier, rules, notices)
}
