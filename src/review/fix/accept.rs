//! The command that folds a diff which is harmless and cannot be cured.

use super::fix_group::FixGroup;
use super::{Aim, Body, Fix, shell_word};
use crate::noise::{Judged, Kind, Verdict};
use crate::plan::Call;

/// The command accepts every change of a resource, so it is not offered if one is an ordinary edit.
pub(super) fn fix(group: &FixGroup) -> Option<Fix> {
    let resource = group.first;
    let is_cause = |judged: &&Judged| {
        judged.verdict() != Verdict::Noise && judged.kind() != Some(Kind::Computed)
    };
    let resembles_noise = |judged: &Judged| judged.hint.is_some() || !judged.is_real();
    if !resource.changes.iter().filter(is_cause).all(resembles_noise)
        || !group.review.is_acceptable(resource)
    {
        return None;
    }
    let mut command = String::from("tfsift accept");
    for address in addresses(group) {
        command += &format!(" --address {}", shell_word(&address)?);
    }
    let fix = Fix::new(
        "If it is in every plan and harmless, accept it for the team",
        Body::Command(command + " --reason ''"),
        "Give the reason. The update is still applied, and any other value is real again.",
    );
    Some(Fix { aim: Aim::Fold, ..fix })
}

/// The block's own address, where that names just these instances.
fn addresses(group: &FixGroup) -> Vec<String> {
    let address = &group.first.entry.address;
    if group.indexes.len() > 1 && group.acting_siblings().eq(group.indexes.iter().copied()) {
        let module = Call::path(&address.module);
        return vec![format!("{module}.{}", address.block()).trim_start_matches('.').into()];
    }
    group.members().map(|member| member.entry.address.to_string()).collect()
}
