pub mod diff;
pub mod plan;
pub mod value;
