//! Edits that have been made in memory, over the files as they were read.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::patch::{self, Line, Patch};
use super::{Edit, Obstacle, Operation, Site, exposure, syntax};
use crate::value::Text;

#[derive(Clone, Default)]
pub struct Draft {
    /// By file, and by where they start.
    files: BTreeMap<PathBuf, BTreeMap<usize, Block>>,
    /// Rows share a `moved` block, and it must be written once.
    appended: BTreeSet<(PathBuf, String)>,
}

#[derive(Clone)]
struct Block {
    site: Site,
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

impl Draft {
    /// Makes all of `edits`, or none.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<(), Obstacle> {
        let mut staged = Self::default();
        for edit in edits {
            let Site { file, span, .. } = &edit.site;
            if let Operation::Append(text) = &edit.operation {
                let key = (file.path.clone(), text.clone());
                if self.appended.contains(&key) || !staged.appended.insert(key) {
                    continue;
                }
            }
            let blocks = staged.files.entry(file.path.clone()).or_default();
            let block = blocks.entry(span.start).or_insert_with(|| self.block_at(&edit.site));
            block.text = edit.apply(&block.text)?;
            block.names.extend(edit.names());
        }
        self.appended.extend(staged.appended);
        for (path, blocks) in staged.files {
            self.files.entry(path).or_default().extend(blocks);
        }
        Ok(())
    }

    fn edited(&self, site: &Site) -> Option<&Block> {
        self.files.get(&site.file.path)?.get(&site.span.start)
    }

    fn block_at(&self, site: &Site) -> Block {
        let unedited = || Block { site: site.clone(), text: site.text().into(), names: Vec::new() };
        self.edited(site).cloned().unwrap_or_else(unedited)
    }

    /// Each edited block by itself, which takes no look at the rest of its file.
    pub fn changes_of_blocks(&self) -> impl Iterator<Item = Option<Patch>> {
        let blocks = self.files.values().flat_map(BTreeMap::values);
        blocks.map(|block| {
            let old = block.site.text();
            Patch::of(patch::compared(old, &block.text, &block.hidden_in(old)))
        })
    }

    /// What turns the files of `earlier` into these. This draft is that one with further edits.
    pub fn changes_since(&self, earlier: &Self) -> Vec<FileChange> {
        let changes = self.files.iter().map(|(path, blocks)| file_change(path, blocks, earlier));
        changes.flatten().collect()
    }
}

impl Block {
    /// `old` is an earlier text of it. What is appended to a file holds only addresses.
    fn hidden_in(&self, old: &str) -> Vec<Range<usize>> {
        if self.site.span.is_empty() {
            Vec::new()
        } else {
            exposure::hidden_spans(old, &self.site.planned, &self.names)
        }
    }
}

fn file_change(
    path: &Path,
    blocks: &BTreeMap<usize, Block>,
    earlier: &Draft,
) -> Option<FileChange> {
    let Site { file, is_new, .. } = &blocks.values().next()?.site;
    let text = file.text.as_str();
    let (mut lines, mut end): (Vec<Line>, _) = (Vec::new(), 0);
    for block @ Block { site, text: new, .. } in blocks.values() {
        // A block may share its first line with a byte order mark, and its last with a comment.
        let start = syntax::line_start(text, site.span.start).max(end);
        lines.extend(patch::unchanged(&text[end..start]));
        end = syntax::line_end(text, site.span.end);
        let (before, after) = (&text[start..site.span.start], &text[site.span.end..end]);
        let old = earlier.edited(site).map_or(site.text(), |block| &block.text);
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
