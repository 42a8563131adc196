pub mod diff;
pub mod noise;
pub mod plan;
pub mod value;
