//! Fixes that change what the state says of an object: `moved`, `removed`, `untaint`, `state mv`.

use super::fix_group::{FixGroup, MAX_NAMED};
use super::moves::{Move, moved_block};
use super::{Applicability, Body, Cures, Fix, shell_word};
use crate::plan::{Action, Address, Key, Reason};
use crate::review::{Rename, Shift};
use crate::rules::Paste;
use crate::source::Statement;
use crate::source::edit::{Obstacle, Operation, SourceEdit};
use crate::value::hcl;

pub(super) fn fixes(group: &FixGroup) -> Vec<Fix> {
    let first = group.first;
    if let Some(shift) = &first.shift {
        return [keyed_by_name(group, shift), reindexed(group, shift)]
            .into_iter()
            .flatten()
            .collect();
    }
    let moves = moves(group);
    let all = [
        moved(group, &moves),
        moved_in_state(group, &moves),
        untainted(group),
        stop_managing(group),
    ];
    all.into_iter().flatten().collect()
}

/// The delete of a rename, from either side of it.
fn delete_of(group: &FixGroup, resource: usize) -> Option<usize> {
    match group.review.resources[resource].rename.as_ref()? {
        Rename::To { .. } => Some(resource),
        Rename::From { delete } => Some(*delete),
        Rename::Ambiguous(_) | Rename::TooManyToPair => None,
    }
}

/// The moves of the members, and of their block's other instances, so that one paste is enough.
fn moves<'a>(group: &FixGroup<'a>) -> Vec<&'a Move> {
    if delete_of(group, group.indexes[0]).is_none() {
        return Vec::new();
    }
    let siblings = Some(group.acting_siblings()).filter(|siblings| siblings.len() <= MAX_NAMED);
    let resources = group.indexes.iter().copied().chain(siblings.unwrap_or_default());
    group.moves().covering(resources.filter_map(|resource| delete_of(group, resource)))
}

fn moved_blocks(moves: &[(String, String)]) -> String {
    let blocks: Vec<_> = moves.iter().map(|(from, to)| moved_block(from, to)).collect();
    blocks.join("\n\n")
}

fn commands<'a>(
    group: &FixGroup,
    verb: &str,
    lines: impl IntoIterator<Item = Vec<&'a str>>,
) -> Option<Body> {
    let line = |arguments: Vec<&str>| {
        let words: Option<Vec<_>> = arguments.into_iter().map(shell_word).collect();
        Some(format!("{} {verb} {}", group.program(), words?.join(" ")))
    };
    Some(Body::Command(lines.into_iter().map(line).collect::<Option<Vec<_>>>()?.join("\n")))
}

/// `tofu VERB ADDRESS`, one line for each member.
fn command_for_each_member(group: &FixGroup, verb: &str) -> Option<Body> {
    let addresses = group.members().map(|member| member.entry.address.to_hcl());
    let addresses: Vec<String> = addresses.collect::<Option<_>>()?;
    commands(group, verb, addresses.iter().map(|address| vec![address.as_str()]))
}

fn state_mv(group: &FixGroup, moves: &[(String, String)]) -> Option<Body> {
    commands(group, "state mv", moves.iter().map(|(from, to)| vec![from.as_str(), to]))
}

fn moved(group: &FixGroup, moves: &[&Move]) -> Option<Fix> {
    let delete = &group.review.resources[delete_of(group, group.indexes[0])?];
    let is_sure = moves.iter().all(|statement| statement.is_sure);
    let caveat = match &delete.rename {
        Some(Rename::To { differs, .. }) if !differs.is_empty() => format!(
            "The two also differ in {}, so the next plan updates or replaces it for that.",
            differs.join(", ")
        ),
        _ if is_sure => String::new(),
        _ => String::from(
            "It takes along objects that differ from their new blocks. \
             The next plan updates or replaces those.",
        ),
    };
    let blocks: Vec<_> = moves.iter().map(|statement| statement.block()).collect();
    let body = Body::Paste(Paste::TopLevel, blocks.join("\n\n"));
    let applicability = if is_sure { Applicability::Safe } else { Applicability::Unsafe };
    let edits = moves.iter().map(|statement| write_move(group, statement)).collect();
    let fix = Fix::new("Tell the engine that this is the same object", body, caveat);
    (!moves.is_empty()).then(|| fix.with_edits(applicability, edits, Cures::Delete))
}

/// Appends a `moved` block to the module in which the name changed. For a downloaded module it goes
/// in the root module, which can move what is inside.
fn write_move(group: &FixGroup, statement: &Move) -> Result<SourceEdit, Obstacle> {
    let within = |declaring_module: &[_]| {
        let from = statement.from.within(declaring_module.len());
        let destination =
            group.unit.sources.statement_destination(declaring_module, Statement::Moved, &from)?;
        Ok(SourceEdit {
            destination,
            operation: Operation::Append(statement.block_within(declaring_module.len())),
        })
    };
    match within(statement.declaring_module()) {
        Err(Obstacle::Downloaded(_)) => within(&[]),
        in_declaring_module => in_declaring_module,
    }
}

fn moved_in_state(group: &FixGroup, moves: &[&Move]) -> Option<Fix> {
    if moves.is_empty() {
        return None;
    }
    let caveat = "It changes the state at once, with no plan, and in this workspace only.";
    let ends: Vec<_> =
        moves.iter().map(|statement| (statement.from.within(0), statement.to.within(0))).collect();
    let body = state_mv(group, &ends)?;
    Some(Fix::new("Or move it in the state", body, caveat))
}

fn instance(address: &Address, key: Key) -> Option<String> {
    address.with_key(Some(key)).to_hcl()
}

/// For a shifted `count`: `for_each`, with a `moved` block for each instance.
fn keyed_by_name(group: &FixGroup, shift: &Shift) -> Option<Fix> {
    let title = "Key the instances by name: for_each in place of count, and these moves";
    if !shift.is_whole || shift.objects.len() > MAX_NAMED {
        let caveat = "One moved block is needed for each instance. They are written out from a plan's JSON, for up to 100.";
        return Some(Fix::new(title, Body::Advice, caveat));
    }
    let address = &group.first.entry.address;
    let kept = shift.objects.iter().filter(|(.., to)| to.is_some());
    let moves = kept.map(|(index, name, _)| {
        instance(address, Key::Index(*index)).zip(instance(address, Key::Name(name.clone())))
    });
    let names: Vec<_> = shift.planned.iter().map(|name| hcl::quote(name)).collect();
    let caveat = format!(
        "In the same edit, replace count with for_each = toset([{}]) and set {} from each.key. Without that edit the moves destroy every instance.",
        names.join(", "),
        shift.path
    );
    let moves: Vec<_> = moves.collect::<Option<_>>()?;
    Some(Fix::new(title, Body::Paste(Paste::TopLevel, moved_blocks(&moves)), caveat))
}

/// For a shifted `count`: `state mv` each object to a spare index past the end of the list, and
/// then to its new one. One that is dropped stays at the spare index.
fn reindexed(group: &FixGroup, shift: &Shift) -> Option<Fix> {
    let address = &group.first.entry.address;
    let last = shift.objects.iter().map(|(from, _, to)| to.unwrap_or(0).max(*from)).max()?;
    let end = last.saturating_add(1);
    let moving: Vec<_> = shift.objects.iter().filter(|(from, _, to)| *to != Some(*from)).collect();
    if moving.len() > MAX_NAMED {
        return None;
    }
    let spare = |from: usize| end.max(shift.planned.len()).saturating_add(from);
    let aside = moving.iter().map(|(from, ..)| (*from, spare(*from)));
    let back = moving.iter().filter_map(|(from, _, to)| Some((spare(*from), (*to)?)));
    let spell =
        |(from, to)| instance(address, Key::Index(from)).zip(instance(address, Key::Index(to)));
    let moves: Vec<_> = aside.chain(back).map(spell).collect::<Option<_>>()?;
    let caveat = "It changes the state at once, and the next edit of the list shifts it again.";
    Some(Fix::new(
        "Or keep count, and renumber the objects in the state",
        state_mv(group, &moves)?,
        caveat,
    ))
}

fn untainted(group: &FixGroup) -> Option<Fix> {
    if group.first.entry.reason != Some(Reason::Tainted) {
        return None;
    }
    let body = command_for_each_member(group, "untaint")?;
    let caveat = "Check first that it is healthy: a half-built object stays. If its creation timed out, raise the timeout too.";
    Some(Fix::new("If the object works, remove the taint", body, caveat))
}

/// For a destroy: a `removed` block if the resource's block is gone, and else `state rm`.
fn stop_managing(group: &FixGroup) -> Option<Fix> {
    let entry = &group.first.entry;
    if entry.action != Action::Delete
        || entry.deposed.is_some()
        || matches!(group.first.rename, Some(Rename::To { .. }))
    {
        return None;
    }
    // Neither fix can name an address that is not valid HCL.
    entry.address.to_hcl()?;
    let title = "If the object should stay, stop managing it instead";
    let is_gone = match &group.unit.plan.configuration {
        Some(configuration) => configuration.block(&entry.address).is_none(),
        None => entry.reason == Some(Reason::NoResource),
    };
    if is_gone {
        return Some(removed_block(group, title));
    }
    entry.reason.as_ref()?;
    let caveat = "It changes the state at once, and nothing manages the object afterwards.";
    Some(Fix::new(title, command_for_each_member(group, "state rm")?, caveat))
}

fn removed_block(group: &FixGroup, title: &str) -> Fix {
    let entry = &group.first.entry;
    // A `removed` block takes no instance keys.
    let modules: String =
        entry.address.module_names().map(|name| format!("module.{name}.")).collect();
    let from = modules + &entry.address.block();
    let text =
        format!("removed {{\n  from = {from}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}");
    let destination = group.unit.sources.statement_destination(&[], Statement::Removed, &from);
    let edits = destination.map(|destination| {
        vec![SourceEdit { destination, operation: Operation::Append(text.clone()) }]
    });
    let caveat = "Nothing manages it afterwards. It needs Terraform 1.7 or OpenTofu 1.10.";
    let fix = Fix::new(title, Body::Paste(Paste::TopLevel, text), caveat);
    fix.with_edits(Applicability::Manual, edits, Cures::Delete)
}
