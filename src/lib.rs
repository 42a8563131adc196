pub mod value;
pub mod diff;
pub mod plan;
pub mod noise;
pub mod source;
pub mod host;
pub mod review;
