//! Reads a plan as the engine prints it.

pub(super) fn read(_input: &str) -> anyhow::Result<Vec<super::Draft>> {
    Ok(Vec::new())
}
