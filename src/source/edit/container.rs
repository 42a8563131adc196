//! Adds, removes and moves the items of an array, an object or a body, in the layout that it has.
//! An item on lines of its own takes its comments along.

use std::ops::Range;

use super::syntax::{self, Item, ItemForm, Node, NodeKind};

pub struct Container<'a> {
    text: &'a str,
    node: &'a Node,
    spans: Vec<Range<usize>>,
    /// For each position: the item that is there now, and its text. `None` where it is removed.
    kept: Vec<Option<(usize, String)>>,
    /// What is new before each position, and after the last. It starts at the left margin.
    added: Vec<Vec<String>>,
}

/// What surrounds an item that has lines of its own.
struct ItemLayout<'a> {
    /// Blank lines, and the comments above those.
    gap: &'a str,
    comments: &'a str,
    margin: &'a str,
    has_comma: bool,
    /// A comment, and the line break.
    tail: &'a str,
}

impl<'a> Container<'a> {
    pub fn new(text: &'a str, node: &'a Node) -> Self {
        let spans: Vec<_> = match &node.kind {
            NodeKind::Array(elements) => {
                elements.iter().map(|element| element.span.clone()).collect()
            }
            _ => node.items().iter().map(Item::span).collect(),
        };
        let kept = spans.iter().map(|span| text[span.clone()].to_owned()).enumerate();
        let kept = kept.map(Some).collect();
        Self { text, node, added: vec![Vec::new(); spans.len() + 1], spans, kept }
    }

    /// Puts the item from `origin` at `position`, with `text` as its text.
    pub fn put(&mut self, position: usize, origin: usize, text: String) {
        self.kept[position] = Some((origin, text));
    }

    pub fn set_value(&mut self, position: usize, value: &str) {
        self.put(position, position, self.node.items()[position].with_value(self.text, value));
    }

    pub fn remove(&mut self, position: usize) {
        self.kept[position] = None;
    }

    pub fn insert(&mut self, before: usize, new: String) {
        self.added[before].push(new);
    }

    pub fn push(&mut self, new: String) {
        self.insert(self.spans.len(), new);
    }

    /// Adds an argument or blocks to a body, where a person would. An argument that would push
    /// its neighbours' `=` aside comes after a blank line, so that their lines stay as they are.
    pub fn add_to_body(&mut self, new: String) {
        let items = self.node.items();
        let first_line = new.lines().next().unwrap_or_default();
        let Some((name, _)) = first_line.split_once(" = ") else {
            let is_first = items.is_empty() && self.added[0].is_empty();
            return self.push(if is_first { new } else { format!("\n{new}") });
        };
        let is_argument = |item: &&Item| {
            item.form == ItemForm::Argument && item.name.as_deref() != Some("depends_on")
        };
        let position = items.iter().take_while(is_argument).count();
        let is_too_long = items[..position].last().is_some_and(|above| {
            let name_width = self.text[above.span()].find(" =").unwrap_or(0);
            name.len() > name_width
        });
        let needs_gap = is_too_long && self.added[position].is_empty();
        self.insert(position, if needs_gap { format!("\n{new}") } else { new });
    }

    /// The container's new text, with its brackets.
    pub fn finish(self) -> String {
        if let Some(layouts) = self.layouts() {
            return self.on_own_lines(&layouts);
        }
        let is_one_line = !self.node.text(self.text).contains('\n');
        let mut added = self.added.iter().flatten();
        let needs_lines = match self.node.kind {
            NodeKind::Body(_) => added.next().is_some(),
            _ => added.any(|new| new.contains('\n')),
        };
        if is_one_line && needs_lines { self.expanded() } else { self.inline() }
    }

    fn margin(&self) -> &'a str {
        syntax::indentation(self.text, self.node.span.start)
    }

    fn is_array(&self) -> bool {
        matches!(self.node.kind, NodeKind::Array(_))
    }

    /// Each item in its new order: where it comes from, if it is not new, and its text.
    fn items(&self) -> impl Iterator<Item = (Option<usize>, &str)> {
        self.added.iter().enumerate().flat_map(|(position, added)| {
            let kept = self.kept.get(position).and_then(Option::as_ref);
            let added = added.iter().map(|new| (None, new.as_str()));
            added.chain(kept.map(|(origin, text)| (Some(*origin), text.as_str())))
        })
    }

    /// `None` unless each item, and the closing bracket, starts a line.
    fn layouts(&self) -> Option<Vec<ItemLayout<'a>>> {
        let text = self.text;
        if !syntax::starts_line(text, self.node.span.end - 1) {
            return None;
        }
        let mut end = syntax::line_end(text, self.node.span.start);
        let layout = |span: &Range<usize>| {
            if !syntax::starts_line(text, span.start) {
                return None;
            }
            let start = syntax::line_start(text, span.start);
            let above = text.get(end..start)?;
            let is_comment = |line: &&str| !line.trim().is_empty();
            let comments: usize =
                above.split_inclusive('\n').rev().take_while(is_comment).map(str::len).sum();
            let (gap, comments) = above.split_at(above.len() - comments);
            end = syntax::line_end(text, span.end);
            let rest = &text[span.end..end];
            let after_comma = rest.trim_start_matches(' ').strip_prefix(',');
            let (has_comma, tail) = (after_comma.is_some(), after_comma.unwrap_or(rest));
            Some(ItemLayout { gap, comments, margin: &text[start..span.start], has_comma, tail })
        };
        self.spans.iter().map(layout).collect()
    }

    fn on_own_lines(&self, layouts: &[ItemLayout]) -> String {
        let (text, span) = (self.text, &self.node.span);
        let deeper = format!("{}  ", self.margin());
        let margin = layouts.first().map_or(deeper.as_str(), |layout| layout.margin);
        let ends_in_comma = layouts.last().map_or(self.is_array(), |layout| layout.has_comma);
        let mut remaining = self.items().count();
        let mut comma = |own: bool| {
            remaining -= 1;
            let is_needed = if self.is_array() { remaining > 0 || ends_in_comma } else { own };
            if is_needed { "," } else { "" }
        };

        let head_end = syntax::line_end(text, span.start);
        let mut result = text[span.start..head_end].to_owned();
        for (position, added) in self.added.iter().enumerate() {
            for new in added {
                let lines = syntax::indented(&format!("\n{new}"), margin);
                result.extend([&lines[1..], comma(ends_in_comma), "\n"]);
            }
            let Some(here) = layouts.get(position) else { break };
            match &self.kept[position] {
                Some((origin, item)) => {
                    let ItemLayout { comments, margin, has_comma, tail, .. } = layouts[*origin];
                    result.extend([here.gap, comments, margin, item, comma(has_comma), tail]);
                }
                None => result += &here.remains(),
            }
        }
        let foot = self.spans.last().map_or(head_end, |last| syntax::line_end(text, last.end));
        result + &text[foot..span.end]
    }

    /// For items that share lines. The text between two positions stays as it was.
    fn inline(&self) -> String {
        let (text, span) = (self.text, &self.node.span);
        let items: Vec<_> = self.items().collect();
        let (open, close) = match (self.spans.first().zip(self.spans.last()), self.is_array()) {
            (Some((first, last)), _) if !items.is_empty() => {
                (&text[span.start..first.start], &text[last.end..span.end])
            }
            (None, _) if items.is_empty() => return self.node.text(text).into(),
            (_, true) => ("[", "]"),
            (_, false) if items.is_empty() => ("{", "}"),
            (_, false) => ("{ ", " }"),
        };
        let mut separators = self.spans.windows(2).map(|pair| &text[pair[0].end..pair[1].start]);
        let mut result = open.to_owned();
        for (index, (origin, item)) in items.into_iter().enumerate() {
            if index > 0 {
                result += separators.next().unwrap_or(", ");
            }
            match origin {
                Some(_) => result += item,
                None => result += &syntax::indented(item, self.margin()),
            }
        }
        result + close
    }

    /// For a container on one line that must now take several.
    fn expanded(&self) -> String {
        let (open, comma, close) = if self.is_array() { ("[", ",", "]") } else { ("{", "", "}") };
        let lines: String = self.items().map(|(_, item)| format!("\n{item}{comma}")).collect();
        let margin = self.margin();
        format!("{open}{}\n{margin}{close}", syntax::indented(&lines, &format!("{margin}  ")))
    }
}

impl ItemLayout<'_> {
    /// The comments of an item that is removed.
    fn remains(&self) -> String {
        let own = match self.tail.trim() {
            "" => String::new(),
            comment => format!("{}{comment}\n", self.margin),
        };
        let all = [self.gap, self.comments, &own].concat();
        if all.trim().is_empty() { String::new() } else { all }
    }
}
