//! One file for each way of showing that a change is noise. None knows any provider's name.

mod cited;
mod computed;
mod equivalent;
mod marking;
mod null_empty;
mod policy;
mod reorder;
mod secret_round_trip;
mod server_only;

pub use cited::detect as by_rule;

use super::Finding;
use super::site::Site;

type Detector = fn(&Site) -> Option<Finding>;

/// These show that no byte changes, or that the user set none.
const OF_ANY_VALUE: [Detector; 3] = [marking::detect, secret_round_trip::detect, computed::detect];

/// These show that the meaning stays, which is not enough where the bytes are the payload.
const OF_MEANING: [Detector; 5] =
    [policy::detect, reorder::detect, server_only::detect, equivalent::detect, null_empty::detect];

pub fn detect(site: &Site) -> Option<Finding> {
    let is_payload = site.innermost_document().is_some() && site.is_in_payload();
    let of_meaning = if is_payload { &[][..] } else { &OF_MEANING };
    Finding::strongest(OF_ANY_VALUE.iter().chain(of_meaning).filter_map(|detector| detector(site)))
}
