//! Public grammars in which one value has several spellings. Each parses fully or not at all.

pub mod names;
pub mod number;
pub mod policy;
pub mod time;
