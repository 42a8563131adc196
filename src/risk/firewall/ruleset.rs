//! All the inbound rules of one object.

use std::cell::OnceCell;

use super::rule::{self, Rule};
use super::source::Reach;
use crate::grammar::ports::Ports;
use crate::names::alarm::Decision;
use crate::value::Value;

pub struct Ruleset<'a> {
    object: &'a Value,
    pub to_world: Vec<Rule>,
    pub denies: Vec<Rule>,
    to_some: OnceCell<Vec<Rule>>,
}

impl<'a> Ruleset<'a> {
    pub fn of(object: &'a Value) -> Self {
        let rules = rule::all(object, |decision, reach| {
            decision == Decision::Deny || reach == Reach::World
        });
        let (denies, to_world) =
            rules.into_iter().partition(|rule| rule.decision == Decision::Deny);
        Self { object, to_world, denies, to_some: OnceCell::new() }
    }

    /// Those that allow a limited range of addresses. They are the most, and seldom matter.
    pub fn to_some(&self) -> &[Rule] {
        let is_limited = |decision, reach| decision == Decision::Allow && reach == Reach::Limited;
        self.to_some.get_or_init(|| rule::all(self.object, is_limited))
    }

    /// The rule's ports, but for those that an earlier rule refuses to everyone.
    pub fn open_ports(&self, rule: &Rule) -> Ports {
        let shadows = |deny: &&Rule| {
            deny.source.reach == Reach::World
                && deny.includes_traffic_of(rule)
                && deny.priority.zip(rule.priority).is_some_and(|(other, own)| other < own)
        };
        let denies = self.denies.iter().filter(shadows);
        denies.fold(rule.ports.clone(), |open, deny| open.without(&deny.ports))
    }

    /// What is open to the world, with one rule standing for all that are about the same traffic.
    pub fn open_ports_by_traffic(&self) -> Vec<(&Rule, Ports)> {
        let mut groups: Vec<(&Rule, Vec<Ports>)> = Vec::new();
        for rule in &self.to_world {
            let is_alike =
                |first: &Rule| first.includes_traffic_of(rule) && rule.includes_traffic_of(first);
            match groups.iter_mut().find(|(first, _)| is_alike(first)) {
                Some((_, ports)) => ports.push(self.open_ports(rule)),
                None => groups.push((rule, vec![self.open_ports(rule)])),
            }
        }
        groups.into_iter().map(|(rule, ports)| (rule, Ports::union(ports))).collect()
    }
}
