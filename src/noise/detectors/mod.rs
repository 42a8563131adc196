//! One file for each way of showing that a change is noise. None names a provider or a resource
//! type; the public grammars that they use are in `grammar`.

mod alias;
mod cited;
mod computed;
mod layout;
mod marking;
mod null_empty;
mod policy;
mod reorder;
mod secret_round_trip;
mod server_only;
mod spelling;

pub use cited::detect as by_rule;
pub use null_empty::is_zero_against_nothing;
pub use reorder::moves_partial_blocks;
pub use server_only::is_bookkeeping;

use super::Finding;
use super::context::ChangeContext;
use super::reader::Reader;

type Detector = fn(&ChangeContext) -> Option<Finding>;

/// These show that no byte changes, or that the user set none, so any reader will do.
const OF_BYTES: &[Detector] = &[marking::detect, secret_round_trip::detect, computed::detect];

/// These are about what is there and in which order, and leave each scalar as it is written.
const OF_STRUCTURE: &[Detector] = &[reorder::detect, null_empty::detect, server_only::detect];

/// These take two texts for one.
const OF_SPELLING: &[Detector] = &[spelling::detect, layout::detect, alias::detect];

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    let run = |detectors: &[&[Detector]]| {
        let detectors = detectors.iter().copied().flatten();
        Finding::strongest(detectors.filter_map(|detector| detector(context)))
    };
    // An unknown has no reader, and most changes of a large plan are unknowns.
    if context.edit.turns_unknown() {
        return run(&[OF_BYTES]);
    }
    match Reader::of(context) {
        Reader::Bytes => run(&[OF_BYTES]),
        Reader::Policy => run(&[OF_BYTES, &[policy::detect]]),
        Reader::Verbatim => run(&[OF_BYTES, OF_STRUCTURE]),
        Reader::Unknown => run(&[OF_BYTES, OF_STRUCTURE, OF_SPELLING]),
    }
}
