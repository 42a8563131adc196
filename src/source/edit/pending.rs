//! Edits that have been made in memory, and not yet written to the files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::patch::{self, ComparedLine, Patch};
use super::{EditDestination, Obstacle, Operation, SourceEdit, exposure, syntax};
use crate::value::Text;

#[derive(Clone, Default)]
pub struct PendingEdits {
    /// By file, and by where they start.
    files: BTreeMap<PathBuf, BTreeMap<usize, EditedBlock>>,
    /// Rows share a `moved` block, and it must be written once.
    appended: BTreeSet<(PathBuf, String)>,
}

#[derive(Clone)]
struct EditedBlock {
    destination: EditDestination,
    text: String,
    /// The top-level items that have been edited.
    names: Vec<Text>,
}

pub struct FileChange {
    pub path: PathBuf,
    /// `None` for a file that is new.
    pub old: Option<String>,
    pub new: String,
    /// `None` where every patch would print a secret.
    pub patch: Option<Patch>,
}

impl PendingEdits {
    /// Makes all of `edits`, or none.
    pub fn apply(&mut self, edits: &[SourceEdit]) -> Result<(), Obstacle> {
        let mut staged = Self::default();
        for edit in edits {
            let EditDestination { file, span, .. } = &edit.destination;
            if let Operation::Append(text) = &edit.operation {
                let key = (file.path.clone(), text.clone());
                if self.appended.contains(&key) || !staged.appended.insert(key) {
                    continue;
                }
            }
            let blocks = staged.files.entry(file.path.clone()).or_default();
            let block =
                blocks.entry(span.start).or_insert_with(|| self.block_at(&edit.destination));
            block.text = edit.apply(&block.text)?;
            block.names.extend(edit.names());
        }
        self.appended.extend(staged.appended);
        for (path, blocks) in staged.files {
            self.files.entry(path).or_default().extend(blocks);
        }
        Ok(())
    }

    fn edited(&self, destination: &EditDestination) -> Option<&EditedBlock> {
        self.files.get(&destination.file.path)?.get(&destination.span.start)
    }

    fn block_at(&self, destination: &EditDestination) -> EditedBlock {
        let unedited = || EditedBlock {
            destination: destination.clone(),
            text: destination.text().into(),
            names: Vec::new(),
        };
        self.edited(destination).cloned().unwrap_or_else(unedited)
    }

    /// A patch for each edited block by itself, which is quicker than one for its whole file.
    pub fn changes_of_blocks(&self) -> impl Iterator<Item = Option<Patch>> {
        let blocks = self.files.values().flat_map(BTreeMap::values);
        blocks.map(|block| {
            let old = block.destination.text();
            Patch::of(patch::compared(old, &block.text, &block.hidden_in(old)))
        })
    }

    /// What turns the files of `earlier` into these. `self` must be `earlier` with further edits.
    pub fn changes_since(&self, earlier: &Self) -> Vec<FileChange> {
        let changes = self.files.iter().map(|(path, blocks)| file_change(path, blocks, earlier));
        changes.flatten().collect()
    }
}

impl EditedBlock {
    /// `old` is an earlier text of it. What is appended to a file holds only addresses.
    fn hidden_in(&self, old: &str) -> Vec<Range<usize>> {
        if self.destination.span.is_empty() {
            Vec::new()
        } else {
            exposure::hidden_spans(old, &self.destination.planned, &self.names)
        }
    }
}

fn file_change(
    path: &Path,
    blocks: &BTreeMap<usize, EditedBlock>,
    earlier: &PendingEdits,
) -> Option<FileChange> {
    let EditDestination { file, is_new, .. } = &blocks.values().next()?.destination;
    let text = file.text.as_str();
    let (mut lines, mut end): (Vec<ComparedLine>, _) = (Vec::new(), 0);
    for block @ EditedBlock { destination, text: new, .. } in blocks.values() {
        // A block may share its first line with a byte order mark, and its last with a comment.
        let start = syntax::line_start(text, destination.span.start).max(end);
        lines.extend(patch::unchanged(&text[end..start]));
        end = syntax::line_end(text, destination.span.end);
        let (before, after) =
            (&text[start..destination.span.start], &text[destination.span.end..end]);
        let old = earlier.edited(destination).map_or(destination.text(), |block| &block.text);
        let mut hidden = block.hidden_in(old);
        for span in &mut hidden {
            *span = span.start + before.len()..span.end + before.len();
        }
        let (old, new) = ([before, old, after].concat(), [before, new, after].concat());
        let is_edge_plain = exposure::is_plain(before) && exposure::is_plain(after);
        if !is_edge_plain {
            hidden.extend([0..before.len(), old.len() - after.len()..old.len()]);
        }
        lines.extend(patch::compared(&old, &new, &hidden));
    }
    lines.extend(patch::unchanged(&text[end..]));

    let (old, new) = patch::sides(&lines);
    let exists = !is_new || !old.is_empty();
    (old != new).then(|| FileChange {
        path: path.into(),
        old: exists.then_some(old),
        new,
        patch: Patch::of(lines),
    })
}
