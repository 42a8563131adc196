//! The lines that the text reader gives back, so that `plan::input` can account for each.

/// A line that is no part of any value, and so could belong to a plan that is not read.
#[derive(Clone, Copy)]
pub struct Leftover<'a> {
    pub text: &'a str,
    pub kind: LeftoverKind,
    /// The next line.
    pub below: Option<&'a str>,
}

/// What the reader made of a leftover line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LeftoverKind {
    /// It was understood by how it starts.
    Landmark,
    /// Terragrunt itself reports an error in it.
    Failure,
    /// A resource shows it, as a line that was not understood.
    InResource,
    /// It is outside every resource, and was not understood.
    Outside,
}
