//! What the environment gives the engine.

use std::env;

use crate::secrets;

/// The values of its input variables and of its secrets. A CI masks these in a log, but not in a comment.
pub fn private_values() -> Vec<String> {
    let variables = env::vars_os().filter_map(|(name, value)| {
        let name = name.to_str()?;
        let is_private = name.starts_with("TF_VAR_") || secrets::names_a_secret(name);
        if is_private { value.into_string().ok() } else { None }
    });
    variables.collect()
}
