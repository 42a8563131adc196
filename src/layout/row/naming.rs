//! What a row says of new objects: which they are, and which of them stands out.

use super::brief::{Brief, MAX_VALUE};
use super::gist::{gist, rank};
use super::label::keys;
use super::summary::Summary;
use crate::layout::{Line, some_of};
use crate::names::{Role, words};
use crate::review::{Resource, Review};
use crate::value::{Path, Text, Value};

const MAX_KEYS: usize = 6;
const MAX_VARYING: usize = 3;

/// A leaf of a new object.
struct NewField {
    path: Path,
    value: Value,
}

pub fn describe(review: &Review, members: &[usize], summary: &mut Summary) {
    let first = &review.resources[members[0]];
    if members.len() == 1 {
        return summary.list(identifying_fields(review, first));
    }
    summary.say(Line::plain(some_of(keys(review, members), MAX_KEYS)));
    let columns =
        review.outline().variation_of(members[0]).map_or(&[][..], |variation| &variation.columns);
    let varying = columns.iter().filter(|column| column.varies_among(members));
    let mut names: Vec<&str> = varying.map(|column| column.path.name()).collect();
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() {
        let verb = if names.len() == 1 { "varies" } else { "vary" };
        summary.note(Line::plain(format!("({} {verb})", some_of(names, MAX_VARYING))));
    }
}

/// The values in which these instances break a rule that most of the others keep.
pub fn odd_values(review: &Review, members: &[usize]) -> Vec<Brief> {
    let Some(variation) = review.outline().variation_of(members[0]) else { return Vec::new() };
    let said =
        |value: &Value| if value.is_null() { "not set".into() } else { gist(value, MAX_VALUE) };
    let odd =
        variation.columns.iter().filter(|column| members.iter().all(|&one| column.is_odd_in(one)));
    odd.filter_map(|column| {
        let own = column.common_to(members.iter().copied())?;
        let rest = variation.members.iter().copied().filter(|&other| !column.is_odd_in(other));
        let usual = column.common_to(rest).map(|usual| format!("others {}", said(usual)));
        Some(Brief::at(&column.path, said(own)).noting(usual))
    })
    .collect()
}

/// Its name, or else the arguments that say most of it.
fn identifying_fields(review: &Review, resource: &Resource) -> Vec<Brief> {
    let block = review.block(resource);
    let mut fields = Vec::new();
    resource.entry.after.for_each_leaf(&mut |steps, value| {
        if !value.is_empty() && !value.is_partial() && value.as_str() != Some("/") {
            fields.push(NewField { path: steps.into(), value: value.clone() });
        }
    });
    fields.retain(|field| !field.path.keys().any(|key| Role::Surroundings.is_in(key)));
    // What the configuration leaves out is a default, unless a `dynamic` block sets it.
    prefer(&mut fields, |field| block.is_none_or(|block| block.sets(&field.path[..1])));
    prefer(&mut fields, |field| !field.value.has_unknown() && !field.value.has_secret());
    let noun = &resource.entry.address.resource_type;
    let named = fields.iter().filter_map(|field| Some((name_rank(field, noun)?, field)));
    if let Some((_, NewField { path, value })) = named.min_by_key(|(rank, _)| *rank) {
        return vec![Brief::at(path, gist(value, 2 * MAX_VALUE))];
    }
    fields.sort_by_cached_key(|field| rank(&Text::from(field.path.name()), &field.value));
    fields.dedup_by(|next, kept| next.value == kept.value);
    fields.iter().map(|field| Brief::at(&field.path, gist(&field.value, MAX_VALUE))).collect()
}

/// Keeps only those that pass `test`, unless none does.
fn prefer(fields: &mut Vec<NewField>, test: impl Fn(&NewField) -> bool) {
    if fields.iter().any(&test) {
        fields.retain(test);
    }
}

/// How surely a field is the object's own name: the lowest is the surest.
fn name_rank(NewField { path, value }: &NewField, noun: &str) -> Option<(u8, usize)> {
    let (key, depth) = (path.name(), path.keys().count());
    let last_word = words::split(noun).last().unwrap_or_default();
    let is_own =
        words::split(key).all(|word| words::has_any(noun, word) || Role::OwnName.is_in(word));
    let rank = match depth {
        1 if key == "name" => 0,
        1 if is_own && (Role::OwnName.is_in(key) || key == last_word) => 1,
        2 if key == "name" || key == "id" => 2,
        1 if words::has_any(key, last_word) && Role::Name.is_in(key) => 3,
        3 if key == "name" && path.keys().any(|key| key == "metadata") => 2,
        _ => return None,
    };
    value.as_str().map(|_| (rank, key.len()))
}
