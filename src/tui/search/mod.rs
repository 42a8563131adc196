//! `/`: searches addresses, paths and values. It is built from what the screen may show, so it
//! cannot match inside a secret.

mod facet;

use std::fmt::Write;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::marks::Marks;
use super::tree::{Hit, Node};
use crate::diff::Change;
use crate::layout::{row, value};
use crate::review::outline::Scope;
use crate::review::{Observed, Review};
use crate::value::Path;

/// Nearly any letters can be found in order in a longer text, so it is searched only exactly.
const MAX_FUZZY_TEXT: usize = 48;
/// Hits that are scored to choose where the cursor goes.
const MAX_SCORED: usize = 100;

/// The text of all that can be found, sorted by [`Searchable`].
pub struct SearchIndex(Vec<(Searchable, SearchText)>);

/// One thing that a search can find.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Searchable {
    /// A resource, and one of the items that it is in. So `-tags` hides a shared edit, and not the
    /// rest.
    Part(usize, usize),
    Output(usize),
    Drift(usize),
    Gone(usize),
}

/// The name, and then each path and value on a line of its own.
struct SearchText {
    exact: String,
    lowercase: String,
}

pub struct SearchResults {
    /// Sorted.
    hits: Vec<Searchable>,
    /// The words of the query, and whether each was found whole or only letter by letter.
    terms: Vec<(String, Matching)>,
    /// A resource, and the row to show it in.
    pub best: Option<(usize, Scope)>,
}

/// One word of a query.
enum Term<'a> {
    /// One that is still being typed matches all that it could become.
    Facet(&'a str),
    Word(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
enum Matching {
    Whole,
    Fuzzy,
}

impl SearchIndex {
    pub fn of(review: &Review) -> Self {
        let mut all = Vec::new();
        for index in 0..review.resources.len() {
            for &item in review.outline().items_of(index) {
                let changes =
                    review.changes_in(Scope::Item(item), index).map(|(_, judged)| &judged.change);
                all.push((
                    Searchable::Part(index, item),
                    SearchText::of(row::name_of(review, index), changes),
                ));
            }
        }
        let observed = |observed: &Observed| {
            SearchText::of(
                row::name(review, observed.unit, &observed.entry),
                observed.changes.iter().map(|judged| &judged.change),
            )
        };
        all.extend((0..).map(Searchable::Output).zip(review.outputs.iter().map(observed)));
        all.extend((0..).map(Searchable::Drift).zip(review.drift.iter().map(observed)));
        for (index, gone) in review.gone().iter().enumerate() {
            let name = row::Row::gone(gone).label.full().into();
            all.push((Searchable::Gone(index), SearchText::of(name, gone.changes.iter())));
        }
        Self(all)
    }

    /// Every term must match, and none that starts with `-`. A word that is nowhere whole is
    /// matched fuzzily instead, but never to exclude.
    pub fn find(&self, review: &Review, marks: &Marks, query: &str) -> SearchResults {
        let mut hits: Vec<&(Searchable, SearchText)> = self.0.iter().collect();
        let mut words = Vec::new();
        for typed in query.split_whitespace() {
            let excluded = typed.strip_prefix('-');
            match (Term::of(excluded.unwrap_or(typed)), excluded.is_some()) {
                // It is still being typed, and would exclude nearly all.
                (Term::Word("" | "i" | "is") | Term::Facet(""), true) => {}
                (Term::Word(word), true) => hits.retain(|(_, texts)| !texts.has(word)),
                (Term::Word(word), false) => words.push(word),
                (Term::Facet(name), is_excluded) => {
                    hits.retain(|(searchable, _)| {
                        searchable.has_facet(review, marks, name) != is_excluded
                    });
                }
            }
        }
        let terms: Vec<_> =
            words.into_iter().map(|word| (word.into(), narrow(&mut hits, word))).collect();
        let best = best_hit(&hits, &terms);
        SearchResults {
            hits: hits.iter().map(|(searchable, _)| *searchable).collect(),
            terms,
            best,
        }
    }
}

impl Searchable {
    /// Whether `is:` names it by a word that starts with `typed`.
    fn has_facet(self, review: &Review, marks: &Marks, typed: &str) -> bool {
        let names = match self {
            Self::Part(index, item) => facet::of_part(review, marks, index, Scope::Item(item)),
            Self::Drift(index) => facet::of_drift(&review.drift[index]),
            Self::Output(_) | Self::Gone(_) => Vec::new(),
        };
        names.iter().any(|name| name.starts_with(typed))
    }
}

/// The resource whose name best fits the fuzzy words, and among equals the first in reading order.
fn best_hit(
    hits: &[&(Searchable, SearchText)],
    terms: &[(String, Matching)],
) -> Option<(usize, Scope)> {
    let matcher = SkimMatcherV2::default();
    let score = |texts: &SearchText| -> i64 {
        let name = texts.exact.lines().next().unwrap_or_default();
        let fuzzy = terms.iter().filter(|(_, matching)| *matching == Matching::Fuzzy);
        fuzzy.filter_map(|(word, _)| matcher.fuzzy_match(name, word)).sum()
    };
    let parts = hits.iter().take(MAX_SCORED).filter_map(|(searchable, texts)| match *searchable {
        Searchable::Part(resource, item) => Some((-score(texts), item, resource)),
        _ => None,
    });
    parts.min().map(|(_, item, resource)| (resource, Scope::Item(item)))
}

impl<'a> Term<'a> {
    fn of(typed: &'a str) -> Self {
        // `\-x` looks for `-x`.
        let escaped = typed.strip_prefix('\\').filter(|rest| rest.starts_with('-'));
        typed.strip_prefix("is:").map_or(Self::Word(escaped.unwrap_or(typed)), Self::Facet)
    }
}

/// Keeps those that have the word: whole if any has, or else in its name, or else in a value.
fn narrow(hits: &mut Vec<&(Searchable, SearchText)>, word: &str) -> Matching {
    let is_whole = |texts: &SearchText| texts.has(word);
    let by_name =
        |texts: &SearchText| texts.text(word).lines().take(1).any(|name| has_in_order(name, word));
    let by_value = |texts: &SearchText| {
        texts
            .text(word)
            .lines()
            .any(|line| line.len() <= MAX_FUZZY_TEXT && has_in_order(line, word))
    };
    let is_somewhere =
        |test: &dyn Fn(&SearchText) -> bool| hits.iter().any(|(_, texts)| test(texts));
    let (test, matching): (&dyn Fn(&SearchText) -> bool, _) = if is_somewhere(&is_whole) {
        (&is_whole, Matching::Whole)
    } else if is_somewhere(&by_name) {
        (&by_name, Matching::Fuzzy)
    } else {
        (&by_value, Matching::Fuzzy)
    };
    hits.retain(|(_, texts)| test(texts));
    matching
}

impl SearchText {
    fn of<'a>(name: String, changes: impl Iterator<Item = &'a Change>) -> Self {
        let mut exact = name.replace('\n', " ");
        for Change { path, edit } in changes {
            _ = write!(exact, "\n{path:#}");
            if edit.turns_unknown() {
                continue;
            }
            for side in edit.values() {
                side.for_each_leaf(&mut |steps, leaf| {
                    let path = Path::from(steps);
                    for part in leaf.as_list().unwrap_or(std::slice::from_ref(leaf)) {
                        let text = value::text(part).or(part.as_scalar()).unwrap_or_default();
                        _ = write!(exact, "\n{path}\n{text}");
                    }
                });
            }
        }
        Self { lowercase: exact.to_lowercase(), exact }
    }

    fn has(&self, word: &str) -> bool {
        self.text(word).contains(word)
    }

    /// Smart case: a word with no capital matches in any case.
    fn text(&self, word: &str) -> &str {
        if word.contains(char::is_uppercase) { &self.exact } else { &self.lowercase }
    }
}

fn has_in_order(text: &str, word: &str) -> bool {
    let mut rest = text.chars();
    word.chars().all(|wanted| rest.any(|c| c == wanted))
}

impl SearchResults {
    /// How many resources were found.
    pub fn count(&self) -> usize {
        let mut resources: Vec<usize> = Vec::new();
        for searchable in &self.hits {
            if let Searchable::Part(resource, _) = searchable {
                resources.push(*resource);
            }
        }
        resources.dedup();
        resources.len()
    }

    pub fn hit(&self, review: &Review, node: &Node) -> Hit {
        let has = |searchable: Searchable| self.hits.binary_search(&searchable).is_ok();
        let (found, all) = match node {
            Node::Output(index) => (usize::from(has(Searchable::Output(*index))), 1),
            Node::Gone(index) => (usize::from(has(Searchable::Gone(*index))), 1),
            Node::Drift(members) => (
                members.iter().filter(|&&member| has(Searchable::Drift(member))).count(),
                members.len(),
            ),
            _ => {
                let is_hit = |resource: &&usize| {
                    let resource = std::slice::from_ref(*resource);
                    let mut parts = review.outline().parts(resource, node.scope());
                    parts.any(|(resource, item)| has(Searchable::Part(resource, item)))
                };
                (node.resources().iter().filter(is_hit).count(), node.resources().len())
            }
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
                let found = SkimMatcherV2::default().fuzzy_indices(text, word);
                positions.extend(found.into_iter().flat_map(|(_, at)| at));
            }
        }
        positions
    }
}
