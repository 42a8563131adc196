//! Follows a change that another resource causes back to where it starts.

use foldhash::HashMap;

use super::Resource;
use crate::diff::Edit;
use crate::plan::{Action, Address, Form, PlanInfo, Reason, Target};
use crate::source::Sources;
use crate::value::{Path, Text, Value};

/// Instances looked at for one reference that names no key.
const MAX_CANDIDATES: usize = 256;

/// What feeds a resource's trigger, or an argument of it that is not known yet.
#[derive(Debug)]
pub enum Chain {
    /// Indexes are into the review's resources.
    From {
        upstream: usize,
        origin: usize,
    },
    Ends {
        path: Path,
        end: TrailEnd,
        same_id: Option<usize>,
    },
}

#[derive(Debug)]
pub enum TrailEnd {
    NoConfiguration,
    /// At a reference that the plan cannot follow, such as a local value.
    At(Text),
    /// The plan shows no reference to anything that changes.
    Unexplained,
}

impl Resource {
    pub fn origin(&self) -> Option<usize> {
        match self.chain {
            Some(Chain::From { origin, .. }) => Some(origin),
            _ => None,
        }
    }
}

/// `resources` are one plan's, sorted by address, and start at index `first` of the review.
pub fn link(resources: &mut [Resource], first: usize, plan: &PlanInfo, sources: &Sources) {
    let linker = Linker { resources, plan, sources };
    let feeds: Vec<Vec<Feed>> = resources.iter().map(|resource| linker.feeds(resource)).collect();
    // A resource with a cause of its own is where the chains below it start.
    let parent = |feeds: &Vec<Feed>| {
        feeds
            .iter()
            .all(|feed| feed.upstream.is_ok())
            .then(|| feeds.first()?.upstream.as_ref().ok().copied())?
    };
    let roots = roots(&feeds.iter().map(parent).collect::<Vec<_>>());
    let replaced =
        resources.iter().enumerate().filter(|(_, resource)| resource.entry.action.is_replace());
    let by_id: HashMap<Value, usize> =
        replaced.filter_map(|(at, resource)| Some((resource.entry.id()?.clone(), at))).collect();

    for (index, (resource, feeds)) in resources.iter_mut().zip(feeds).enumerate() {
        let origin_of = |feed: &Feed| {
            roots[*feed.upstream.as_ref().ok()?]
                .filter(|&root| root != index)
                .map(|root| first + root)
        };
        for (trigger, feed) in resource.triggers.iter_mut().zip(&feeds) {
            trigger.origin = origin_of(feed);
        }
        let linked = feeds.iter().find_map(|feed| {
            let upstream = first + *feed.upstream.as_ref().ok()?;
            Some(Chain::From { upstream, origin: origin_of(feed)? })
        });
        resource.chain = linked.or_else(|| {
            let Feed { path, old, upstream, .. } =
                feeds.into_iter().find(|feed| feed.is_unknown)?;
            let same_id =
                old.and_then(|old| by_id.get(&old)).filter(|&&at| at != index).map(|at| first + at);
            let end = upstream.err().unwrap_or(TrailEnd::Unexplained);
            (resource.entry.action.is_replace() || same_id.is_some()).then_some(Chain::Ends {
                path,
                end,
                same_id,
            })
        });
    }
}

/// The top of each index's line of parents. `None` in and below a cycle.
fn roots(parents: &[Option<usize>]) -> Vec<Option<usize>> {
    let (mut roots, mut is_seen) = (vec![None; parents.len()], vec![false; parents.len()]);
    for start in 0..parents.len() {
        let (mut walked, mut at) = (Vec::new(), start);
        while !is_seen[at] {
            is_seen[at] = true;
            walked.push(at);
            match parents[at] {
                Some(parent) => at = parent,
                None => roots[at] = Some(at),
            }
        }
        let root = roots[at];
        for index in walked {
            roots[index] = root;
        }
    }
    roots
}

struct Feed {
    path: Path,
    old: Option<Value>,
    is_unknown: bool,
    upstream: Result<usize, TrailEnd>,
}

struct Linker<'a> {
    resources: &'a [Resource],
    plan: &'a PlanInfo,
    sources: &'a Sources,
}

impl Linker<'_> {
    /// One for each trigger of a replacement, and otherwise for each unknown argument.
    fn feeds(&self, resource: &Resource) -> Vec<Feed> {
        let entry = &resource.entry;
        let feed = |path: &Path, edit: &Edit| Feed {
            path: path.clone(),
            old: edit.before().cloned(),
            is_unknown: edit.turns_unknown(),
            upstream: self.upstream(&entry.address, path, edit),
        };
        match entry.action {
            Action::Replace(_) => {
                resource.triggers.iter().map(|trigger| feed(&trigger.path, &trigger.edit)).collect()
            }
            // A read that only waits for a pending change is where its own chain starts.
            Action::Read if entry.reason == Some(Reason::DependencyPending) => Vec::new(),
            Action::Update | Action::Read => {
                let real = resource
                    .changes
                    .iter()
                    .filter(|judged| judged.is_real())
                    .map(|judged| &judged.change);
                let unknown =
                    real.filter(|change| change.edit.after().is_some_and(Value::has_unknown));
                let feeds =
                    unknown.take(MAX_CANDIDATES).map(|change| feed(&change.path, &change.edit));
                feeds.filter(|feed| feed.upstream.is_ok() || self.plan.form != Form::Json).collect()
            }
            _ => Vec::new(),
        }
    }

    fn upstream(&self, address: &Address, path: &Path, edit: &Edit) -> Result<usize, TrailEnd> {
        let configuration = self.plan.configuration.as_ref().ok_or(TrailEnd::NoConfiguration)?;
        let trace = configuration.trace(address, path, self.sources);
        let mut feeders = Vec::new();
        for target in &trace.targets {
            let candidates = self.candidates(target, address);
            feeders.extend(candidates.filter(|&at| passes_on(&self.resources[at], target, edit)));
        }
        // The old value often says which instance is meant, and a key in common nearly always.
        let was_linked = |other: &Resource| {
            edit.before().is_some_and(|old| {
                !old.is_empty() && other.entry.before.children().any(|value| value == old)
            })
        };
        let likeness = |&at: &usize| {
            let other = &self.resources[at];
            (
                !was_linked(other),
                other.entry.address.key != address.key,
                !other.entry.action.is_replace(),
            )
        };
        let dead_end =
            || trace.dead_ends.first().cloned().map_or(TrailEnd::Unexplained, TrailEnd::At);
        feeders.into_iter().min_by_key(likeness).ok_or_else(dead_end)
    }

    /// The resources that a reference may name. They are sorted, so those of a block are adjacent.
    fn candidates<'t>(
        &'t self,
        target: &'t Target,
        from: &'t Address,
    ) -> impl Iterator<Item = usize> + 't {
        let address = |at: usize| &self.resources[at].entry.address;
        let start_at = |key| {
            let wanted = (&target.module, target.mode, &target.resource_type, &target.name, key);
            self.resources.partition_point(|resource| {
                let Address { module, mode, resource_type, name, key, .. } =
                    &resource.entry.address;
                (module, *mode, resource_type, name, key) < wanted
            })
        };
        let same_key = start_at(if target.key.is_some() { &target.key } else { &from.key });
        let nearby = (start_at(&None)..).take(MAX_CANDIDATES);
        std::iter::once(same_key).chain(nearby).filter(move |&at| {
            at < self.resources.len() && target.names(address(at)) && address(at) != from
        })
    }
}

/// Whether what `target` reads from `resource` changes in the way that `edit` does.
fn passes_on(resource: &Resource, target: &Target, edit: &Edit) -> bool {
    let entry = &resource.entry;
    let (old, new) = match &target.attribute {
        Some(attribute) => (entry.before.get(attribute), entry.after.get(attribute)),
        None => (Some(&entry.before), Some(&entry.after)),
    };
    let Some(planned) = edit.after().filter(|_| entry.deposed.is_none()) else { return false };
    if planned.has_unknown() {
        return new.map_or(entry.action == Action::Read, Value::has_unknown);
    }
    let texts = new.and_then(Value::as_scalar).zip(planned.as_scalar());
    resource.is_edited() && old != new && texts.is_some_and(|(new, planned)| planned.contains(new))
}

#[cfg(test)]
mod tests {
    use super::roots;

    #[test]
    fn a_cycle_has_no_root_and_a_long_chain_has_one() {
        assert_eq!(roots(&[Some(1), Some(0), Some(1), None]), [None, None, None, Some(3)]);
        let chain: Vec<_> = (1..100_000).map(Some).chain([None]).collect();
        assert!(roots(&chain).iter().all(|root| *root == Some(99_999)));
    }
}
