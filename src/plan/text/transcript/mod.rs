//! Walks the lines of one unit, and gives each to the plan that it belongs to, or to the leftovers.

mod boundaries;
mod legacy;

use std::mem;

use anyhow::{Result, bail};

use super::fragment;
use super::header::{Header, PlanSection};
use super::heredoc::{self, Heredoc};
use super::landmark::Landmark;
use super::leftover::{Leftover, LeftoverKind};
use super::line::{PlanLine, PlanLines};
use super::printed_plan::{PrintedPlan, Stage};
use super::resource::{self, Parsed};
use super::stream::Stream;
use super::token::{self, Comment, MemberName};
use crate::plan::{Action, Completeness, Entry};
use legacy::is_legacy;

/// What becomes of lines that seem to be from inside a resource, and have none around them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fragments {
    #[default]
    Leave,
    Read,
}

/// The plans and the leftover lines of one [`Stream`].
#[derive(Default)]
pub struct Transcript<'a> {
    pub printed_plans: Vec<PrintedPlan>,
    /// The units and projects that the log says it will plan.
    pub announced: Vec<String>,
    pub leftovers: Vec<Leftover<'a>>,
    name: Option<String>,
    current: Option<PrintedPlan>,
    /// Under "Changes to Outputs:", the warnings above the next output.
    outputs: Option<Vec<Comment>>,
}

impl<'a> Transcript<'a> {
    pub fn read(stream: &'a Stream, fragments: Fragments) -> Result<Self> {
        let mut transcript = Self { name: stream.unit.clone(), ..Self::default() };
        let mut lines = PlanLines::of(stream.text());
        while let Some(line) = lines.peek_filled() {
            if fragments == Fragments::Read && transcript.is_at_fragment(&lines) {
                transcript.fragment(line, &mut lines)?;
                continue;
            }
            lines.next();
            match Landmark::of(&line) {
                Some(landmark) => {
                    let is_failure = stream.has_failure && landmark.is_error();
                    let kind =
                        if is_failure { LeftoverKind::Failure } else { LeftoverKind::Landmark };
                    transcript.add_leftover(line.body, kind, &lines);
                    transcript.read_landmark(landmark, line, &mut lines)?;
                }
                None => transcript.read_other_line(line, &mut lines)?,
            }
        }
        transcript.finish();
        Ok(transcript)
    }

    fn read_landmark(
        &mut self,
        landmark: Landmark<'a>,
        line: PlanLine<'a>,
        lines: &mut PlanLines<'a>,
    ) -> Result<()> {
        if !matches!(landmark, Landmark::Diagnostic(_)) {
            self.end_outputs();
        }
        match landmark {
            Landmark::Start(stage, engine) => {
                let plan = &mut self.enter(stage).plan;
                plan.info.engine = plan.info.engine.or(engine);
            }
            Landmark::Refreshing(address) => {
                self.enter(Stage::Refreshing).plan.info.unchanged.addresses.insert(address.into());
            }
            Landmark::Reading(address) => {
                if !self.current.as_ref().is_some_and(|printed| printed.reads_on_apply(address)) {
                    self.enter(Stage::Refreshing);
                }
            }
            Landmark::Header(header) => _ = self.resource(&header, lines)?,
            Landmark::Opener(opener) => {
                self.add(resource::without_header(opener, line, lines)?, PlanSection::Planned);
            }
            Landmark::Summary(totals) => self.summary(totals),
            Landmark::Outputs => self.start_outputs(),
            Landmark::NoChanges => self.no_changes(lines),
            Landmark::Closing(mode) => {
                if let Some(printed) =
                    self.current.as_mut().filter(|printed| printed.stage < Stage::Legend)
                {
                    (printed.stage, printed.plan.info.mode) = (Stage::Ended, mode);
                }
            }
            Landmark::Failure => self.failure(line),
            Landmark::Diagnostic(diagnostic) => self.diagnostic(&diagnostic, lines),
            Landmark::Applying => {
                self.current.take_if(|printed| {
                    printed.stage < Stage::Drift
                        && !printed.is_surely_a_plan()
                        && !printed.has_failed()
                });
            }
            Landmark::Project(name) => {
                self.finish();
                self.announced.push(name.clone());
                self.name = Some(name);
            }
            Landmark::Unit(name) => self.announced.push(name.into()),
            Landmark::Fence | Landmark::Rule => {}
        }
        Ok(())
    }

    /// A line that is no landmark: an output, a header in new words, a leftover, or just log.
    fn read_other_line(&mut self, line: PlanLine<'a>, lines: &mut PlanLines<'a>) -> Result<()> {
        let header = Header::parse(&line).or_else(|| Header::without_hash(&line, lines.clone()));
        if let Some(header) = header {
            let is_header = self.resource(&header, lines)?;
            self.add_leftover(
                line.body,
                if is_header { LeftoverKind::Landmark } else { LeftoverKind::Outside },
                lines,
            );
            return Ok(());
        }
        if is_legacy(&line, lines, self.stage()) {
            bail!(
                "this plan is in the format of Terraform 0.11 or earlier; \
                 tfsift reads the plans of Terraform 0.12 and later, and of OpenTofu"
            );
        }
        let line = if self.outputs.is_some() { line.unglued() } else { line };
        let member = token::name(line.body);
        if let Some(warnings) = &mut self.outputs {
            warnings.extend(line.comment().and_then(Comment::parse));
            if let Some((MemberName::Attribute(name) | MemberName::Key(name), text)) = &member
                && line.is_edit()
            {
                let parsed = resource::output((name, text), mem::take(warnings), line, lines)?;
                let entry = self.keep_unread(parsed);
                self.current_plan().plan.outputs.push(entry);
                return Ok(());
            }
        }
        let kind = if self.add_to_resource_above(line) {
            LeftoverKind::InResource
        } else {
            LeftoverKind::Outside
        };
        // The outputs of an apply, or a printed state, can hold any text.
        let value = member.as_ref().map_or(line.body, |(_, text)| text);
        let is_string = token::quoted(value).is_some_and(|(_, rest)| rest.is_empty());
        if !(member.is_some() && line.sign.is_none() && is_string) {
            self.add_leftover(line.text, kind, lines);
        }
        if let Some((tag, _)) = heredoc::opening(value)
            && Heredoc::read(lines, tag, line.column).rest.is_none()
        {
            self.current_plan().is_cut = true;
        }
        Ok(())
    }

    /// Whether a fragment starts here. Right below a named resource, such lines belong to it
    /// instead.
    fn is_at_fragment(&self, lines: &PlanLines) -> bool {
        let planning = self.current.as_ref().filter(|printed| printed.stage == Stage::Actions);
        let above = planning.and_then(|printed| printed.plan.entries.last());
        self.outputs.is_none()
            && above.is_none_or(|entry| entry.completeness == Completeness::Fragment)
            && fragment::starts(lines.clone())
    }

    fn fragment(&mut self, line: PlanLine<'a>, lines: &mut PlanLines<'a>) -> Result<()> {
        let is_drift = self.stage() == Some(Stage::Drift);
        let section = if is_drift { PlanSection::Drift } else { PlanSection::Planned };
        self.add(resource::fragment(line, lines)?, section);
        Ok(())
    }

    /// A change between resources means that the one above was closed too early.
    fn add_to_resource_above(&mut self, line: PlanLine) -> bool {
        let is_among_outputs = self.outputs.is_some() && line.text.starts_with("  ");
        let Some(PrintedPlan { plan, stage, .. }) = &mut self.current else { return false };
        let entries = match stage {
            _ if is_among_outputs => &mut plan.outputs,
            Stage::Actions => &mut plan.entries,
            _ => return false,
        };
        match entries.last_mut() {
            Some(entry) if line.is_edit() => {
                entry.unread.push(line.text.trim().into());
                true
            }
            _ => false,
        }
    }

    fn add_leftover(&mut self, text: &'a str, kind: LeftoverKind, lines: &PlanLines<'a>) {
        let below = lines.clone().next().map(|line| line.text);
        self.leftovers.push(Leftover { text, kind, below });
    }

    /// False where the header was some other comment.
    fn resource(&mut self, header: &Header, lines: &mut PlanLines<'a>) -> Result<bool> {
        let Some(parsed) = resource::below_header(header, lines)? else { return Ok(false) };
        self.add(parsed, header.section().unwrap_or(PlanSection::Planned));
        Ok(true)
    }

    /// Adds a resource's unread lines to the leftovers, and gives its entry.
    fn keep_unread(&mut self, Parsed { entry, unread }: Parsed<'a>) -> Entry {
        let kind = LeftoverKind::InResource;
        self.leftovers.extend(unread.into_iter().map(|text| Leftover { text, kind, below: None }));
        self.current_plan().is_cut |= entry.completeness >= Completeness::Cut;
        entry
    }

    fn add(&mut self, parsed: Parsed<'a>, section: PlanSection) {
        let action = &parsed.entry.action;
        // A refresh-only plan lists its moves among the drift.
        let is_drift = *action == Action::Move && self.stage() == Some(Stage::Drift);
        let section = if is_drift { PlanSection::Drift } else { section };
        let stage = if section == PlanSection::Planned { Stage::Actions } else { Stage::Drift };
        // Actions invoked from the command line come after the "Plan:" line.
        let follows = *action == Action::Invoke && self.stage() == Some(Stage::Ended);
        if self.stage() != Some(stage) && !follows {
            self.enter(stage);
        }
        let entry = self.keep_unread(parsed);
        let printed = self.current_plan();
        match section {
            PlanSection::Planned => printed.add_entry(entry),
            PlanSection::Drift => printed.plan.drift.push(entry),
            PlanSection::Deferred => printed.deferred += 1,
        }
    }
}
