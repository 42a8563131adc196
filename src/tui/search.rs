//! `/`: searches addresses, paths and values. It is built from what the screen may show, so it
//! cannot match inside a secret.

use std::fmt::Write;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::tree::{Hit, Node};
use crate::diff::Change;
use crate::layout::{row, value};
use crate::noise::{Judged, Verdict};
use crate::plan::Action;
use crate::review::against::{Gone, Novelty};
use crate::review::{Observed, Resource, Review};
use crate::value::Path;

/// Nearly any letters can be found in order in a longer text, so it is searched only exactly.
const MAX_FUZZY_TEXT: usize = 48;
/// Hits that are scored to choose where the cursor goes.
const MAX_SCORED: usize = 100;

/// The text of each resource, then of each output, each drifted object and each that is gone.
pub struct Index(Vec<Texts>);

/// The name, and then each path and value on a line of its own.
struct Texts {
    exact: String,
    folded: String,
}

#[derive(Default)]
pub struct Found {
    hits: Vec<bool>,
    /// The words of the query, and whether each was found whole or only letter by letter.
    terms: Vec<(String, Matching)>,
    pub best: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Matching {
    Whole,
    Fuzzy,
}

impl Index {
    pub fn of(review: &Review) -> Self {
        let judged = |it: &'_ Resource| {
            Texts::of(row::name(review, it.unit, &it.entry), it.changes.iter().map(|it| &it.change))
        };
        let observed =
            |it: &'_ Observed| Texts::of(row::name(review, it.unit, &it.entry), it.changes.iter());
        let gone = |it: &'_ Gone| Texts::of(row::Row::gone(it).label, it.changes.iter());
        let mut texts: Vec<Texts> = review.resources.iter().map(judged).collect();
        texts.extend(review.outputs.iter().chain(&review.drift).map(observed));
        texts.extend(review.gone().iter().map(gone));
        Self(texts)
    }

    /// Every word must match. One that is nowhere whole is matched fuzzily instead.
    pub fn find(&self, review: &Review, query: &str) -> Found {
        let mut found = Found { hits: vec![true; self.0.len()], ..Found::default() };
        let (facets, words): (Vec<_>, Vec<_>) =
            query.split_whitespace().partition(|word| word.starts_with("is:"));
        for facet in facets {
            found.keep(|index| {
                review.resources.get(index).is_some_and(|it| has_facet(it, &facet[3..]))
            });
        }
        for word in words {
            let is_whole = |index: usize| self.0[index].text(word).contains(word);
            if found.indexes().any(is_whole) {
                found.keep(is_whole);
                found.terms.push((word.into(), Matching::Whole));
            } else {
                let by_name = |index: usize| {
                    self.0[index].text(word).lines().take(1).any(|name| has_in_order(name, word))
                };
                let by_value = |index: usize| {
                    self.0[index]
                        .text(word)
                        .lines()
                        .any(|text| text.len() <= MAX_FUZZY_TEXT && has_in_order(text, word))
                };
                if found.indexes().any(by_name) {
                    found.keep(by_name)
                } else {
                    found.keep(by_value)
                }
                found.terms.push((word.into(), Matching::Fuzzy));
            }
        }
        let matcher = SkimMatcherV2::default();
        let score = |index: &usize| -> i64 {
            let name = self.0[*index].exact.lines().next().unwrap_or_default();
            let fuzzy = found.terms.iter().filter(|(_, matching)| *matching == Matching::Fuzzy);
            fuzzy.filter_map(|(word, _)| matcher.fuzzy_match(name, word)).sum()
        };
        let resources =
            found.indexes().take_while(|index| *index < review.resources.len()).take(MAX_SCORED);
        found.best = resources.min_by_key(|index| (-score(index), review.resources[*index].group));
        found
    }
}

impl Texts {
    fn of<'a>(name: String, changes: impl Iterator<Item = &'a Change>) -> Self {
        let mut exact = name.replace('\n', " ");
        for Change { path, edit } in changes {
            _ = write!(exact, "\n{path:#}");
            for side in edit.values().filter(|_| !edit.turns_unknown()) {
                side.for_each_leaf(&Path::default(), &mut |path, leaf| {
                    for part in leaf.as_list().unwrap_or(std::slice::from_ref(leaf)) {
                        let text = value::text(part).or(part.as_scalar()).unwrap_or_default();
                        _ = write!(exact, "\n{path}\n{text}");
                    }
                });
            }
        }
        Self { folded: exact.to_lowercase(), exact }
    }

    /// Smart case: a word with no capital matches in any case.
    fn text(&self, word: &str) -> &str {
        if word.contains(char::is_uppercase) { &self.exact } else { &self.folded }
    }
}

fn has_in_order(text: &str, word: &str) -> bool {
    let mut rest = text.chars();
    word.chars().all(|wanted| rest.any(|c| c == wanted))
}

/// A facet that is still being typed matches all that it could become.
fn has_facet(resource: &Resource, wanted: &str) -> bool {
    let action = &resource.entry.action;
    let verdict = match resource.verdict() {
        Verdict::LikelyNoise => "likely-noise",
        other => other.name(),
    };
    let novelty = resource.compared.as_ref().map(|compared| compared.novelty);
    let flags = [
        ("destroy", action.is_destructive()),
        ("import", resource.entry.import.is_some()),
        ("move", resource.entry.moved_from.is_some()),
        ("add", *action == Action::Create),
        ("new", novelty.map_or(resource.is_new, |novelty| novelty == Novelty::New)),
        ("changed", novelty == Some(Novelty::Changed)),
        ("same", novelty == Some(Novelty::Same)),
        ("needless", resource.is_needless()),
        ("data", resource.assessment.holds().is_some()),
        ("risk", !resource.risks().is_empty()),
    ];
    let kinds = resource.changes.iter().filter_map(Judged::kind).map(|kind| kind.name());
    let flags = flags.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name);
    [action.name(), verdict]
        .into_iter()
        .chain(flags)
        .chain(kinds)
        .chain(resource.risks().iter().map(|risk| risk.kind.name()))
        .any(|name| name.starts_with(wanted))
}

impl Found {
    fn keep(&mut self, test: impl Fn(usize) -> bool) {
        self.hits.iter_mut().enumerate().for_each(|(index, hit)| *hit = *hit && test(index));
    }

    fn indexes(&self) -> impl Iterator<Item = usize> {
        self.hits.iter().enumerate().filter(|(_, hit)| **hit).map(|(index, _)| index)
    }

    pub fn count(&self, review: &Review) -> usize {
        self.hits[..review.resources.len()].iter().filter(|hit| **hit).count()
    }

    pub fn hit(&self, review: &Review, node: &Node) -> Hit {
        let outputs = review.resources.len();
        let drift = outputs + review.outputs.len();
        let gone = drift + review.drift.len();
        let (found, all) = match node {
            Node::Output(index) => (usize::from(self.hits[outputs + index]), 1),
            Node::Drift(index) => (usize::from(self.hits[drift + index]), 1),
            Node::Gone(index) => (usize::from(self.hits[gone + index]), 1),
            _ => (
                node.resources().iter().filter(|&&it| self.hits[it]).count(),
                node.resources().len(),
            ),
        };
        match found {
            0 => Hit::None,
            _ if found == all => Hit::All,
            _ => Hit::Some,
        }
    }

    /// The characters of `text` to highlight. Scattered letters are worth it only in a name.
    pub fn positions(&self, text: &str, is_name: bool) -> Vec<usize> {
        let mut positions = Vec::new();
        for (word, matching) in &self.terms {
            if *matching == Matching::Whole {
                let text = if word.contains(char::is_uppercase) {
                    text.into()
                } else {
                    text.to_ascii_lowercase()
                };
                for (at, _) in text.match_indices(word.as_str()) {
                    let start = text[..at].chars().count();
                    positions.extend(start..start + word.chars().count());
                }
            } else if is_name {
                positions.extend(
                    SkimMatcherV2::default()
                        .fuzzy_indices(text, word)
                        .into_iter()
                        .flat_map(|(_, at)| at),
                );
            }
        }
        positions
    }
}
