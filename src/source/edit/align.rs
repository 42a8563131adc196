//! The two columns that the engine's `fmt` keeps: the `=` of arguments on consecutive lines, and
//! the comments at the ends of consecutive lines.

use std::ops::Range;

use super::syntax::{self, ItemForm, Node, NodeKind};
use crate::value::hcl;

/// The spaces before something that is to line up with its neighbours.
struct Gap {
    spaces: Range<usize>,
    /// Where the line of a neighbour below would start. `None` for one that has no neighbours.
    next_line: Option<usize>,
}

/// `text` is one block, and `body` is its parsed body.
pub fn aligned(text: &str, body: &Node) -> String {
    let mut gaps = Vec::new();
    before_equals_signs(text, body, &mut gaps);
    gaps.sort_by_key(|gap| gap.spaces.start);
    let text = padded(text, &gaps);
    padded(&text, &before_comments(&text))
}

fn padded(text: &str, gaps: &[Gap]) -> String {
    let line = |gap: &Gap| syntax::line_start(text, gap.spaces.start);
    let width = |gap: &Gap| text[line(gap)..gap.spaces.start].chars().count();
    let are_neighbours = |above: &Gap, below: &Gap| {
        above.next_line == Some(line(below)) && below.next_line.is_some()
    };
    let mut replacements = Vec::new();
    for neighbours in gaps.chunk_by(are_neighbours) {
        let column = 1 + neighbours.iter().map(width).max().unwrap_or(0);
        let pad = |gap: &Gap| (gap.spaces.clone(), " ".repeat(column - width(gap)));
        replacements.extend(neighbours.iter().map(pad));
    }
    syntax::spliced(text, replacements)
}

fn before_equals_signs(text: &str, node: &Node, gaps: &mut Vec<Gap>) {
    if let NodeKind::Array(nodes) | NodeKind::Call(_, nodes) = &node.kind {
        for inner in nodes {
            before_equals_signs(text, inner, gaps);
        }
    }
    for item in node.items() {
        before_equals_signs(text, &item.value, gaps);
        let after_key = text[item.key.end..].trim_start_matches(' ');
        let starts_line = syntax::starts_line(text, item.key.start);
        if item.form != ItemForm::Argument || !after_key.starts_with('=') || !starts_line {
            continue;
        }
        let value = item.value.text(text);
        let first_line = value.lines().next().unwrap_or_default();
        let spaces = item.key.end..text.len() - after_key.len();
        let leaves_bracket_open = value != first_line && !value.starts_with("<<");
        let next_line = (!leaves_bracket_open).then(|| syntax::line_end(text, item.value.span.end));
        gaps.push(Gap { spaces, next_line });
    }
}

fn before_comments(text: &str) -> Vec<Gap> {
    let at_end_of_code = |comment: Range<usize>| {
        let is_block_comment = text[comment.clone()].starts_with("/*");
        if is_block_comment || syntax::starts_line(text, comment.start) {
            return None;
        }
        let code_end = text[..comment.start].trim_end_matches(' ').len();
        let next_line = Some(syntax::line_end(text, comment.start));
        Some(Gap { spaces: code_end..comment.start, next_line })
    };
    hcl::comment_spans(text).into_iter().filter_map(at_end_of_code).collect()
}
