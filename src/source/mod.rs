//! Finds blocks and attributes in `.tf` text, and edits them. It gives out text only as a patch or
//! a snippet, from which whatever may be secret is left out.

pub mod declaration;
mod destination;
pub mod edit;
mod json_syntax;
pub mod literal;
mod module;
mod references;
mod schema;
mod statement;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use serde::Deserialize;

pub use schema::{Schema, Schemas};
pub use statement::Statement;

use crate::plan::{Address, Call, Source};
use crate::value::Text;
use module::{ModuleIndex, ResourceBlock};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: PathBuf,
    pub line: usize,
}

pub struct File {
    /// As a [`Location`] should show it.
    pub path: PathBuf,
    pub text: String,
}

/// Fetches the `.tf` and `.tofu` files of one folder.
pub type ReadFolder = fn(&Path) -> Vec<File>;

/// The files of one configuration. A module is read when it is first asked about.
pub struct Sources {
    root: PathBuf,
    read: ReadFolder,
    /// Where `init` put each module, by the names of the calls that lead to it: `a.b`.
    installed: HashMap<String, PathBuf>,
    parsed: RefCell<HashMap<PathBuf, Rc<ModuleIndex>>>,
    /// The same modules, by the names of the calls that lead to each.
    by_calls: RefCell<HashMap<Vec<Text>, Option<Rc<ModuleIndex>>>>,
    schemas: Option<Rc<Schemas>>,
}

/// `.terraform/modules/modules.json`
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Installed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Installed {
    key: String,
    dir: PathBuf,
}

impl Sources {
    pub fn new(root: PathBuf, read: ReadFolder) -> Self {
        Self {
            root,
            read,
            installed: HashMap::default(),
            parsed: RefCell::default(),
            by_calls: RefCell::default(),
            schemas: None,
        }
    }

    /// Also follows calls to the downloaded modules that `manifest` lists.
    pub fn with_manifest(mut self, manifest: &str) -> Self {
        let modules =
            serde_json::from_str(manifest).map_or(Vec::new(), |parsed: Manifest| parsed.modules);
        self.installed =
            modules.into_iter().map(|module| (module.key, join(&self.root, &module.dir))).collect();
        self
    }

    pub fn set_schemas(&mut self, schemas: Schemas) {
        self.schemas = Some(schemas.into());
    }

    pub fn schema(&self, resource_type: &str) -> Option<&Schema> {
        self.schemas.as_ref()?.of(resource_type)
    }

    /// The root module's folder. `None` where no source was found.
    pub fn root(&self) -> Option<&Path> {
        Some(self.root.as_path()).filter(|root| !root.as_os_str().is_empty())
    }

    /// Reads a module now, and the modules that lead to it.
    pub fn preload(&self, module: &[Call]) {
        self.module(module);
    }

    /// Whether the resource's block has that argument or block. `None` where it is not found.
    pub fn sets(&self, address: &Address, attribute: &str) -> Option<bool> {
        self.ask(address, |resource| Some(resource.attributes.contains_key(attribute)))
    }

    /// Whether the innermost of `calls` is written anywhere.
    pub fn has_call(&self, calls: &[Call]) -> bool {
        calls.split_last().is_some_and(|(last, outer)| {
            self.module(outer).is_some_and(|module| module.calls.contains_key(&last.name))
        })
    }

    /// Where the attribute or its first block is written, or else the resource.
    pub fn locate(&self, address: &Address, attribute: Option<&str>) -> Option<Location> {
        self.ask(address, |resource| {
            let written = attribute.and_then(|name| resource.attributes.get(name));
            Some(written.unwrap_or(&resource.location).clone())
        })
    }

    pub fn replace_triggered_by(&self, address: &Address) -> Vec<Text> {
        self.ask(address, |resource| resource.replace_triggered_by.clone()).unwrap_or_default()
    }

    /// Whether the root module declares the resource, or the call that leads to it.
    pub fn declares(&self, address: &Address) -> bool {
        let root = self.load(&self.root);
        match address.module.first() {
            Some(call) => root.calls.contains_key(&call.name),
            None => root.resources.contains_key(&address.block()),
        }
    }

    /// Reads something from a resource's block. `None` where the block is not found.
    fn ask<T>(
        &self,
        address: &Address,
        question: impl Fn(&ResourceBlock) -> Option<T>,
    ) -> Option<T> {
        question(self.module(&address.module)?.resources.get(&address.block())?)
    }

    fn module(&self, calls: &[Call]) -> Option<Rc<ModuleIndex>> {
        let names: Vec<Text> = calls.iter().map(|call| call.name.clone()).collect();
        let mut known = self.by_calls.borrow_mut();
        known.entry(names).or_insert_with(|| self.follow(calls)).clone()
    }

    fn follow(&self, calls: &[Call]) -> Option<Rc<ModuleIndex>> {
        let mut folder = self.root.clone();
        let mut names = Vec::new();
        for call in calls {
            names.push(call.name.as_str());
            folder = match self.load(&folder).calls.get(&call.name) {
                Some(Some(local)) => join(&folder, local),
                _ => self.installed.get(&names.join("."))?.clone(),
            };
        }
        Some(self.load(&folder))
    }

    fn load(&self, folder: &Path) -> Rc<ModuleIndex> {
        let mut parsed = self.parsed.borrow_mut();
        let parse = || Rc::new(ModuleIndex::parse((self.read)(folder)));
        Rc::clone(parsed.entry(folder.to_owned()).or_insert_with(parse))
    }
}

impl Default for Sources {
    fn default() -> Self {
        Self::new(PathBuf::new(), |_| Vec::new())
    }
}

impl Source for Sources {
    fn local(&self, module: &[Call], name: &str) -> Option<Vec<Text>> {
        self.module(module)?.locals.get(name).cloned()
    }

    fn dynamic(&self, address: &Address, attribute: &str) -> Option<Vec<Text>> {
        self.ask(address, |resource| resource.dynamic.get(attribute).cloned())
    }
}

/// Whether a root module made of `files` has a variable whose value a saved plan leaves out.
pub fn has_ephemeral_variable(files: Vec<File>) -> bool {
    let in_json = |file: &File| json_syntax::has_ephemeral_variable(&file.text);
    files.iter().any(in_json) || ModuleIndex::parse(files).has_ephemeral_variable
}

/// Resolves `.` and `..`, so that a module that is called from two places is read once.
fn join(absolute: &Path, relative: &Path) -> PathBuf {
    let mut path = absolute.to_owned();
    for component in relative.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            other => path.push(other),
        }
    }
    path
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}
