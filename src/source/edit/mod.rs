//! Edits `.tf` text in place. An edit is to one top-level block, and changes only the text that it
//! must: the rest keeps its bytes. Made a second time, it changes nothing or is refused.

mod align;
mod container;
mod exposure;
mod function;
mod matching;
mod merge;
mod patch;
mod pending;
mod reversal;
mod rewrite;
mod syntax;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

pub use function::Function;
pub use patch::{PatchLine, PatchSign};
pub use pending::{FileChange, PendingEdits};
pub use reversal::Reversal;
pub use rewrite::AllowedEdits;

use super::{File, Schemas};
use crate::value::{Format, Text, Value};
use syntax::Node;

/// One operation on one place in the source.
#[derive(Clone, Debug)]
pub struct SourceEdit {
    pub destination: EditDestination,
    pub operation: Operation,
}

/// Where an edit goes: a top-level block, or the end of a file.
#[derive(Clone)]
pub struct EditDestination {
    pub(super) file: Rc<File>,
    pub(super) span: Range<usize>,
    /// Whether the file has yet to be made.
    pub(super) is_new: bool,
    /// What the plan has for the block, which tells its secret lines from the others.
    pub(super) planned: Value,
    /// The providers' schemas and the resource's type.
    pub(super) schema: Option<(Rc<Schemas>, Text)>,
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// Gives some leaves their old values. One text must do that for each of the instances.
    Reverse(Rc<[Reversal]>, AllowedEdits),
    /// Adds arguments and blocks whose names the block does not have.
    Declare(String),
    /// Adds arguments and blocks, joining each to a list or a block of its name.
    Merge(String),
    RenameArgument {
        from: Text,
        to: Text,
    },
    /// Adds one top-level block.
    Append(String),
}

/// Why an edit cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NoSource,
    /// With the address of the module's call.
    Downloaded(String),
    Overridden,
    Stale,
    Expression,
    Dynamic,
    Ambiguous,
    Varies,
    ProvidersOwn,
    Secret,
    Hidden,
    Layout,
}

impl EditDestination {
    fn text(&self) -> &str {
        &self.file.text[self.span.clone()]
    }
}

impl SourceEdit {
    /// The block's text after the edit, given its text before.
    fn apply(&self, text: &str) -> Result<String, Obstacle> {
        let first_line =
            self.destination.file.text.split_inclusive('\n').next().unwrap_or_default();
        if !first_line.ends_with("\r\n") {
            return self.apply_to_lines(text);
        }
        let edited = self.apply_to_lines(&text.replace("\r\n", "\n"))?;
        // A new heredoc would take the carriage returns into its value.
        let has_new_heredoc = edited.matches("<<-EOT\n").count() > text.matches("<<-EOT").count();
        let has_mixed_ends = text.matches('\n').count() > text.matches("\r\n").count();
        if has_new_heredoc || has_mixed_ends {
            return Err(Obstacle::Layout);
        }
        Ok(edited.replace('\n', "\r\n"))
    }

    fn apply_to_lines(&self, text: &str) -> Result<String, Obstacle> {
        let schema = self.destination.schema.as_ref().and_then(|(schemas, name)| schemas.of(name));
        match &self.operation {
            Operation::Append(block) => Ok(self.append(text, block)),
            Operation::Declare(hcl) => edit_body(text, |body| merge::declare(text, body, hcl)),
            Operation::Merge(hcl) => edit_body(text, |body| merge::merge(text, body, hcl)),
            Operation::RenameArgument { from, to } => {
                edit_body(text, |body| merge::rename(text, body, from, to))
            }
            Operation::Reverse(instances, allowed) => {
                edit_body(text, |body| rewrite::reverse(text, body, instances, *allowed, schema))
            }
        }
    }

    /// `appended` is what has been added to the end of the file so far.
    fn append(&self, appended: &str, block: &str) -> String {
        let before = if appended.is_empty() { &self.destination.file.text } else { appended };
        let last_line = before.lines().next_back().unwrap_or_default();
        let gap = match (last_line.is_empty(), before.ends_with('\n')) {
            (true, _) => "",
            (false, true) => "\n",
            (false, false) => "\n\n",
        };
        format!("{appended}{gap}{block}\n")
    }

    /// The top-level arguments and blocks that it is about.
    fn names(&self) -> Vec<Text> {
        match &self.operation {
            Operation::Reverse(instances, _) => {
                instances.first().map(Reversal::attributes).unwrap_or_default()
            }
            Operation::Declare(hcl) | Operation::Merge(hcl) => {
                let items = syntax::parse_items(hcl).unwrap_or_default();
                items.into_iter().filter_map(|item| item.name).collect()
            }
            Operation::RenameArgument { from, to } => vec![from.clone(), to.clone()],
            Operation::Append(_) => Vec::new(),
        }
    }

    /// Tries an operation on the source as it was read. Gives the edit, and a snippet to paste:
    /// each argument or block that it touches, as that would then read. There is no snippet where a
    /// secret may be in it.
    pub fn tried(
        destination: Result<EditDestination, Obstacle>,
        operation: Operation,
    ) -> (Result<Self, Obstacle>, Option<String>) {
        let edit = destination.map(|destination| Self { destination, operation });
        match edit.as_ref().map(Self::snippet) {
            Ok(Ok(snippet)) => (edit, snippet),
            Ok(Err(obstacle)) => (Err(obstacle), None),
            Err(_) => (edit, None),
        }
    }

    /// The new text of the arguments and blocks that it touches. `None` where a secret may be in
    /// it.
    fn snippet(&self) -> Result<Option<String>, Obstacle> {
        let (old, names) = (self.destination.text(), self.names());
        let new = self.apply(old)?;
        if new == old {
            return Err(Obstacle::Stale);
        }
        let is_about =
            |item: &&syntax::Item| item.name.as_ref().is_some_and(|name| names.contains(name));
        let (Some(old_body), Some(new_body)) =
            (syntax::parse_block(old), syntax::parse_block(&new))
        else {
            return Ok(None);
        };
        let hidden = exposure::hidden_spans(old, &self.destination.planned, &names);
        let is_hidden = |item: &syntax::Item| {
            let span = item.span();
            hidden.iter().any(|hidden| hidden.start < span.end && span.start < hidden.end)
        };
        if old_body.items().iter().filter(is_about).any(is_hidden) {
            return Ok(None);
        }
        let items = new_body.items().iter().filter(is_about);
        let texts: Vec<String> = items.map(|item| item.standalone(&new)).collect();
        Ok((!texts.is_empty()).then(|| texts.join("\n")))
    }
}

/// Replaces the body of the block that `text` is. What comes of it must parse, and keep every
/// comment. A block that was aligned as the engine's `fmt` would have it stays so.
fn edit_body(
    text: &str,
    edit: impl FnOnce(&Node) -> Result<String, Obstacle>,
) -> Result<String, Obstacle> {
    let body = syntax::parse_block(text).ok_or(Obstacle::Layout)?;
    let edited = syntax::spliced(text, vec![(body.span.clone(), edit(&body)?)]);
    let edited_body = syntax::parse_block(&edited).ok_or(Obstacle::Layout)?;
    if sorted_comments(text) != sorted_comments(&edited) {
        return Err(Obstacle::Layout);
    }
    let was_aligned = align::aligned(text, &body) == text;
    Ok(if was_aligned { align::aligned(&edited, &edited_body) } else { edited })
}

fn sorted_comments(text: &str) -> Vec<&str> {
    let mut comments = Format::Hcl.comments(text);
    comments.sort_unstable();
    comments
}

/// Not the text, which can hold secrets.
impl fmt::Debug for EditDestination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{:?}", self.file.path.display(), self.span)
    }
}

/// As the end of a sentence.
impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NoSource => "its .tf file was not found; --source DIR says where it is",
            Self::Downloaded(call) => {
                return write!(f, "{call} is downloaded, so make this change upstream");
            }
            Self::Overridden => "an override file sets part of the block",
            Self::Stale => "the source does not read as the plan has it, or has this already",
            Self::Expression => "an expression gives the value, and a literal would freeze it",
            Self::Dynamic => "a dynamic block gives the value",
            Self::Ambiguous => "the plan does not show which element is which",
            Self::Varies => "each instance needs its own value",
            Self::ProvidersOwn => "the provider gives the value",
            Self::Secret => "it holds a secret",
            Self::Hidden => "the plan hides parts of it",
            Self::Layout => "the edit would disturb a comment or the file's layout",
        })
    }
}
