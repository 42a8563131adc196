//! An index of one module's files.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body, Structure};

use super::{File, Location, Statement, references};
use crate::plan::Mode;
use crate::value::Text;

#[derive(Default)]
pub struct ModuleIndex {
    /// In loading order, those that do not parse too.
    pub files: Vec<Rc<File>>,
    /// By [`Address::block`](crate::plan::Address::block).
    pub resources: HashMap<String, ResourceBlock>,
    /// Each module call, with its source where that is a local path.
    pub calls: HashMap<Text, Option<PathBuf>>,
    pub locals: HashMap<Text, Vec<Text>>,
    /// By `name` or `name.alias`.
    pub providers: HashMap<String, Vec<Definition>>,
    /// The `from` of each `moved` and `removed` block.
    pub moved_or_removed: HashSet<String>,
    /// The last file that has a block of each kind.
    pub statement_files: HashMap<Statement, Rc<File>>,
    pub has_ephemeral_variable: bool,
}

/// One top-level block. An override file gives a second.
pub struct Definition {
    pub file: Rc<File>,
    pub span: Range<usize>,
}

pub struct ResourceBlock {
    pub location: Location,
    pub definitions: Vec<Definition>,
    /// Arguments and nested blocks alike.
    pub attributes: HashMap<Text, Location>,
    /// The references of the `dynamic` blocks at or below each attribute.
    pub dynamic: HashMap<Text, Vec<Text>>,
    pub replace_triggered_by: Option<Vec<Text>>,
}

/// Turns the parser's offsets in one file into spans and line numbers.
struct LineIndex<'a> {
    file: &'a Rc<File>,
    /// Where the parsed text starts, which is after any byte order mark.
    start: usize,
    breaks: Vec<usize>,
}

impl ModuleIndex {
    /// Leaves out a file that does not parse. The parser limits nesting to protect its stack.
    pub fn parse(files: Vec<File>) -> Self {
        let mut module = Self::default();
        for file in in_loading_order(files).into_iter().map(Rc::new) {
            module.files.push(file.clone());
            let text = file.text.trim_start_matches('\u{feff}');
            let Ok(body) = hcl_edit::parser::parse_body(text) else { continue };
            let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
            let lines = LineIndex { file: &file, start: file.text.len() - text.len(), breaks };
            for block in body.blocks() {
                module.add(block, &lines);
            }
        }
        module
    }

    fn add_resource(&mut self, mode: Mode, labels: &[&str], block: &Block, lines: &LineIndex) {
        let address = format!("{}{}", mode.prefix(), labels.join("."));
        let new = || ResourceBlock::at(lines.locate(&block.ident));
        let resource = self.resources.entry(address).or_insert_with(new);
        resource.definitions.push(lines.define(block));
        resource.merge(&block.body, lines);
    }

    fn add(&mut self, block: &Block, lines: &LineIndex) {
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        match (block.ident.as_str(), labels.as_slice()) {
            ("resource", [_, _]) => self.add_resource(Mode::Managed, &labels, block, lines),
            ("data", [_, _]) => self.add_resource(Mode::Data, &labels, block, lines),
            ("ephemeral", [_, _]) => self.add_resource(Mode::Ephemeral, &labels, block, lines),
            ("action", [_, _]) => self.add_resource(Mode::Action, &labels, block, lines),
            ("check", [_]) => {
                for data in block.body.get_blocks("data") {
                    self.add(data, lines);
                }
            }
            ("module", [name]) => {
                if let Some(source) = argument(&block.body, "source") {
                    self.calls.insert((*name).into(), local_path(source));
                }
            }
            ("locals", []) => {
                for local in block.body.attributes() {
                    let references = references::in_expression(&local.value);
                    self.locals.insert(local.key.as_str().into(), references);
                }
            }
            ("variable", [_]) => {
                let ephemeral = argument(&block.body, "ephemeral");
                self.has_ephemeral_variable |=
                    ephemeral.is_some_and(|value| value.as_bool() != Some(false));
            }
            ("provider", [name]) => {
                let alias = argument(&block.body, "alias").and_then(Expression::as_str);
                let key = alias.map_or(name.to_string(), |alias| format!("{name}.{alias}"));
                self.providers.entry(key).or_default().push(lines.define(block));
            }
            (keyword, []) => {
                if let Some(statement) = Statement::from_keyword(keyword) {
                    self.statement_files.insert(statement, lines.file.clone());
                    self.moved_or_removed
                        .extend(argument(&block.body, "from").map(|from| lines.text(from).into()));
                }
            }
            _ => {}
        }
    }
}

impl ResourceBlock {
    fn at(location: Location) -> Self {
        let (definitions, attributes, dynamic) = Default::default();
        Self { location, definitions, attributes, dynamic, replace_triggered_by: None }
    }

    /// What `body` sets replaces what an earlier file set, as in an override file.
    fn merge(&mut self, body: &Body, lines: &LineIndex) {
        let mut seen = HashSet::default();
        for structure in body {
            let (name, start) = match structure {
                Structure::Attribute(attribute) => (attribute.key.as_str(), &attribute.key),
                Structure::Block(block) => {
                    (references::dynamic_name(block).unwrap_or(block.ident.as_str()), &block.ident)
                }
            };
            if seen.insert(name) {
                self.attributes.insert(name.into(), lines.locate(start));
                self.dynamic.remove(name);
            }
            if let Some(found) = structure.as_block().and_then(references::in_dynamic_blocks) {
                self.dynamic.entry(name.into()).or_default().extend(found);
            }
        }
        let mut lifecycles = body.get_blocks("lifecycle");
        if let Some(list) =
            lifecycles.find_map(|lifecycle| argument(&lifecycle.body, "replace_triggered_by"))
        {
            let mut triggers = references::in_expression(list);
            // These only choose the instance.
            triggers.retain(|reference| !matches!(reference.as_str(), "each.key" | "count.index"));
            self.replace_triggered_by = Some(triggers);
        }
    }
}

impl LineIndex<'_> {
    fn span(&self, item: &impl Span) -> Range<usize> {
        let span = item.span().unwrap_or_default();
        self.start + span.start..self.start + span.end
    }

    fn text(&self, item: &impl Span) -> &str {
        &self.file.text[self.span(item)]
    }

    fn define(&self, block: &Block) -> Definition {
        let span = self.span(&block.ident).start..self.span(block).end;
        Definition { file: self.file.clone(), span }
    }

    fn locate(&self, item: &impl Span) -> Location {
        let offset = item.span().map_or(0, |span| span.start);
        Location {
            file: self.file.path.clone(),
            line: 1 + self.breaks.partition_point(|&at| at < offset),
        }
    }
}

/// `x.tofu` stands in for `x.tf`, and override files come last.
fn in_loading_order(mut files: Vec<File>) -> Vec<File> {
    let is_tofu = |file: &File| file.path.extension().is_some_and(|extension| extension == "tofu");
    files.sort_by_cached_key(|file| {
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        (stem == "override" || stem.ends_with("_override"), stem, !is_tofu(file))
    });
    files.dedup_by(|a, b| a.path.file_stem() == b.path.file_stem());
    files
}

fn argument<'a>(body: &'a Body, name: &str) -> Option<&'a Expression> {
    body.get_attribute(name).map(|attribute| &attribute.value)
}

fn local_path(source: &Expression) -> Option<PathBuf> {
    let path = source.as_str()?.replace('\\', "/");
    (path.starts_with("./") || path.starts_with("../")).then(|| path.into())
}
