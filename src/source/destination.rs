//! Finds the place in the source where an edit goes, or says why there is none.

use std::path::Path;
use std::rc::Rc;

use super::edit::{EditDestination, Obstacle};
use super::module::{Definition, ModuleIndex};
use super::{File, Sources, Statement};
use crate::plan::{Address, Call};
use crate::value::Value;

/// Copies that the next `init` overwrites.
const CACHES: [&str; 2] = [".terraform", ".terragrunt-cache"];

impl Sources {
    /// `planned` is what the plan has for one instance of the resource.
    pub fn resource_destination(
        &self,
        address: &Address,
        planned: &Value,
    ) -> Result<EditDestination, Obstacle> {
        let module = self.own_module(&address.module)?;
        let resource = module.resources.get(&address.block()).ok_or(Obstacle::NoSource)?;
        let schema = self.schemas.clone().map(|schemas| (schemas, address.resource_type.clone()));
        Ok(EditDestination { planned: planned.clone(), schema, ..only(&resource.definitions)? })
    }

    /// `key` is a provider of the root module, as `name` or `name.alias`.
    pub fn provider_destination(&self, key: &str) -> Result<EditDestination, Obstacle> {
        only(self.own_module(&[])?.providers.get(key).ok_or(Obstacle::NoSource)?)
    }

    /// The end of the file in which a module keeps such statements, or of a new one.
    /// A second statement about `from` would be an error.
    pub fn statement_destination(
        &self,
        module: &[Call],
        statement: Statement,
        from: &str,
    ) -> Result<EditDestination, Obstacle> {
        let module = self.own_module(module)?;
        if module.moved_or_removed.contains(from) {
            return Err(Obstacle::Stale);
        }
        let first = module.files.first().ok_or(Obstacle::NoSource)?;
        let path = first.path.with_file_name(statement.keyword()).with_extension("tf");
        let named = module.files.iter().find(|file| file.path.file_stem() == path.file_stem());
        let existing = named.or(module.statement_files.get(&statement)).cloned();
        let is_new = existing.is_none();
        let file = existing.unwrap_or_else(|| Rc::new(File { path, text: String::new() }));
        let end = file.text.len();
        Ok(EditDestination { file, span: end..end, is_new, planned: Value::Null, schema: None })
    }

    /// A module that is the user's to edit.
    fn own_module(&self, calls: &[Call]) -> Result<Rc<ModuleIndex>, Obstacle> {
        let mut folder = self.root.clone();
        for (depth, call) in calls.iter().enumerate() {
            folder = match self.load(&folder).calls.get(&call.name) {
                Some(Some(local)) => super::join(&folder, local),
                Some(None) => return Err(downloaded(&calls[..=depth])),
                None => return Err(Obstacle::NoSource),
            };
        }
        if is_cache(&folder) { Err(downloaded(calls)) } else { Ok(self.load(&folder)) }
    }
}

fn only(definitions: &[Definition]) -> Result<EditDestination, Obstacle> {
    let [Definition { file, span }] = definitions else { return Err(Obstacle::Overridden) };
    let (file, span) = (file.clone(), span.clone());
    Ok(EditDestination { file, span, is_new: false, planned: Value::Null, schema: None })
}

fn is_cache(folder: &Path) -> bool {
    folder.iter().any(|name| CACHES.iter().any(|cache| name == *cache))
}

fn downloaded(calls: &[Call]) -> Obstacle {
    let names: Vec<_> = calls.iter().map(|call| format!("module.{}", call.name)).collect();
    Obstacle::Downloaded(if names.is_empty() { "the module".into() } else { names.join(".") })
}
