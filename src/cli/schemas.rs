//! Gives a review the providers' schemas, where its fixes need them and the engine is at hand.

use anyhow::Result;

use super::args::Options;
use super::complain;
use crate::host::engine::Runner;
use crate::host::schemas::Cache;
use crate::host::signals::Interrupted;
use crate::review::Review;

/// Fails only where it is interrupted. Without schemas, a fix says what it guesses.
pub fn add(review: Review, options: &Options) -> Result<Review> {
    let [unit] = review.units.as_slice() else { return Ok(review) };
    let Some(folder) = unit.folder() else { return Ok(review) };
    if !review.wants_schemas() {
        return Ok(review);
    }
    let Some(cache) = Cache::of(folder) else { return Ok(review) };
    if let Some(schemas) = cache.load() {
        return Ok(review.with_schemas(schemas));
    }
    let Ok(runner) = Runner::choose(options.showing().engine, folder, None) else {
        return Ok(review);
    };
    complain("reading the providers' schemas, once for this lock file");
    match cache.fill(&runner) {
        Ok(schemas) => Ok(review.with_schemas(schemas)),
        Err(error) if error.is::<Interrupted>() => Err(error),
        Err(error) => {
            complain(&format!("warning: fixes go without the providers' schemas: {error:#}"));
            Ok(review)
        }
    }
}
