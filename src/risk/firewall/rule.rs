//! Reads the inbound rules out of an object, whatever its provider calls their parts.

use super::source::{self, Reach, Source};
use crate::grammar::ports::Ports;
use crate::names::Phrase;
use crate::names::alarm::{Alarm, Decision, Network, Strength};
use crate::value::{Map, Path, PerKey, Step, Value};

/// How many blocks above its source a rule's ports may be.
const MAX_ASCENT: usize = 2;

pub struct Rule {
    /// The block that holds all of it.
    pub scope: Path,
    pub source: Source,
    pub decision: Decision,
    /// `None` for every protocol.
    protocol: Option<String>,
    pub ports: Ports,
    pub priority: Option<i64>,
}

impl Rule {
    /// Whether it is in the same part of the object, and about the other's protocol too.
    pub fn includes_traffic_of(&self, other: &Self) -> bool {
        self.scope.keys().eq(other.scope.keys())
            && (self.protocol.is_none() || self.protocol == other.protocol)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.decision, &self.protocol, &self.ports, &self.source.text)
            == (other.decision, &other.protocol, &other.ports, &other.source.text)
    }

    /// `tcp 5432 to 0.0.0.0/0`.
    pub fn describe(&self, ports: &Ports) -> String {
        let traffic = match (&self.protocol, self.ports == Ports::all()) {
            (None, true) if self.source.path.len() > 1 => self.source.path.to_string(),
            (None, true) => self.source.path.name().to_owned(),
            (None, false) => format!("port {ports}"),
            (Some(protocol), true) => format!("every {protocol} port"),
            (Some(protocol), false) => format!("{protocol} {ports}"),
        };
        format!("{traffic} to {}", self.source.text)
    }
}

/// The rules whose decision and reach are wanted. The ports of the others are never read.
pub fn all(object: &Value, is_wanted: fn(Decision, Reach) -> bool) -> Vec<Rule> {
    let mut reader =
        RuleReader { is_wanted, steps: Vec::new(), blocks: Vec::new(), rules: Vec::new() };
    reader.visit(object);
    reader.rules
}

struct RuleReader<'a> {
    is_wanted: fn(Decision, Reach) -> bool,
    steps: Vec<Step>,
    /// The blocks on the way down, each with the length of its path.
    blocks: Vec<(&'a Map, usize)>,
    rules: Vec<Rule>,
}

impl<'a> RuleReader<'a> {
    fn visit(&mut self, value: &'a Value) {
        match value.opened() {
            Value::Map(block) => {
                self.blocks.push((block, self.steps.len()));
                self.read(block);
                for (key, child) in block.iter().filter(|(_, child)| holds_blocks(child)) {
                    self.below(Step::Key(key.clone()), child);
                }
                self.blocks.pop();
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.below(Step::index(index), item);
                }
            }
            _ => {}
        }
    }

    fn below(&mut self, step: Step, value: &'a Value) {
        self.steps.push(step);
        self.visit(value);
        self.steps.pop();
    }

    fn read(&mut self, block: &Map) {
        let Some(source) = source::widest(block, &self.steps) else { return };
        let Some(decision) = self.decision() else { return };
        if !(self.is_wanted)(decision, source.reach) {
            return;
        }
        let (scope, services) = self.services();
        let priority = self.blocks.iter().rev().find_map(|(block, _)| {
            fields(block, Network::Priority).find_map(|(_, value)| value.as_scalar()?.parse().ok())
        });
        let is_ping = |protocol: &String| protocol.contains("icmp");
        for Service { protocol, ports } in services {
            if !protocol.as_ref().is_some_and(is_ping) {
                let (scope, source) = (scope.clone(), source.clone());
                self.rules.push(Rule { scope, source, decision, protocol, ports, priority });
            }
        }
    }

    /// `None` where the rule faces outward, is disabled or only watches, or is no firewall's.
    fn decision(&self) -> Option<Decision> {
        let mut decision = Decision::Allow;
        for key in self.steps.iter().filter_map(Step::key).map(|key| Phrase::of(key)) {
            if Network::Outward.is_in(&key)
                || Alarm::Labels.is_in(&key)
                || key.is("statement, condition")
            {
                return None;
            }
            if Alarm::Exclusion.is_in(&key) {
                decision = Decision::Deny;
            }
        }
        for (block, _) in &self.blocks {
            for (key, value) in deciding_fields(block) {
                decision = decision_after(&key, value, decision)?;
            }
        }
        (decision != Decision::Observe).then_some(decision)
    }

    /// From the nearest block that names any. The ports of the object itself are not a nested rule's.
    fn services(&self) -> (Path, Vec<Service>) {
        let own_depth = self.steps.len();
        let nearest = self.blocks.iter().rev().take(MAX_ASCENT + 1);
        for &(block, depth) in nearest.filter(|(_, depth)| *depth > 0 || own_depth == 0) {
            let services = Service::all_in(block);
            if !services.is_empty() {
                return (self.steps[..depth].into(), services);
            }
        }
        (self.steps.as_slice().into(), vec![Service { protocol: None, ports: Ports::all() }])
    }
}

/// The fields that are set, and may say what a rule does or whether it is in force.
fn deciding_fields(block: &Map) -> impl Iterator<Item = (Phrase, &Value)> {
    thread_local!(static ARE_DECIDING: PerKey<bool> = PerKey::default());
    let is_deciding = |key: &str| {
        let key = Phrase::of(key);
        Network::Mode.is_in(&key) || key.is("egress, disabled, preview, enabled, status, deny")
    };
    let are_deciding = ARE_DECIDING.with(|known| known.get_or(block.shared_keys(), is_deciding));
    let deciding = block
        .iter()
        .enumerate()
        .filter(move |(index, (_, value))| are_deciding[*index] && !value.is_empty());
    deciding.map(|(_, (key, value))| (Phrase::of(key), value))
}

/// `None` where the field puts the rule out of force, or turns it outward.
fn decision_after(key: &Phrase, value: &Value, so_far: Decision) -> Option<Decision> {
    let is_mode = Network::Mode.is_in(key);
    let words = value.as_scalar().map(Phrase::of).unwrap_or_default();
    let is_idle = match Strength::of(&words) {
        Some(Strength::On) => key.is("egress, disabled, preview"),
        Some(Strength::Off) => key.is("enabled, status"),
        _ => false,
    };
    if is_idle || is_mode && words.is("egress, outbound, out") {
        return None;
    }
    Some(match Decision::of(&words) {
        // A firewall's default is not the decision of its rules.
        Some(stated) if is_mode && !Alarm::DefaultAction.is_in(key) => stated,
        _ if key.is("deny") && value.is_blocks() => Decision::Deny,
        _ => so_far,
    })
}

fn holds_blocks(value: &Value) -> bool {
    match value.opened() {
        Value::Map(_) => true,
        Value::List(items) => items.iter().any(holds_blocks),
        _ => false,
    }
}

fn fields(block: &Map, part: Network) -> impl Iterator<Item = (Phrase, &Value)> {
    let set = block.iter().filter(|(_, value)| !value.is_empty());
    set.map(|(key, value)| (Phrase::of(key), value)).filter(move |(name, _)| part.is_in(name))
}

struct Service {
    protocol: Option<String>,
    ports: Ports,
}

impl Service {
    /// The block's own, or else those of the blocks inside it that list ports.
    fn all_in(block: &Map) -> Vec<Self> {
        let protocol = fields(block, Network::Protocol).find_map(|(_, value)| value.as_scalar());
        let own = match (protocol.map(protocol_name), ports(block)) {
            (Some(None), _) if protocol != Some("*") => {
                Some(Self { protocol: None, ports: Ports::all() })
            }
            (protocol, Some(ports)) => Some(Self { protocol: protocol.flatten(), ports }),
            (_, None) => None,
        };
        if let Some(own) = own {
            return vec![own];
        }
        let protocol = protocol.map(protocol_name);
        let lists_ports = |key: &str| {
            let name = Phrase::of(key);
            name.is("allow, deny") || Network::Port.is_in(&name) || name.has("layer4*")
        };
        let inner = block.iter().filter(|(key, _)| lists_ports(key));
        let inner =
            inner.flat_map(|(_, value)| value.as_list().unwrap_or(std::slice::from_ref(value)));
        let mut services: Vec<Self> =
            inner.filter_map(Value::as_map).flat_map(Self::all_in).collect();
        for service in services.iter_mut().filter(|service| service.protocol.is_none()) {
            service.protocol = protocol.clone().flatten();
        }
        match protocol {
            Some(protocol) if services.is_empty() => vec![Self { protocol, ports: Ports::all() }],
            _ => services,
        }
    }
}

/// `None` for all of them.
fn protocol_name(text: &str) -> Option<String> {
    let name = text.to_ascii_lowercase();
    match name.as_str() {
        "-1" | "*" | "all" | "any" => None,
        "1" | "58" => Some("icmp".into()),
        "6" => Some("tcp".into()),
        "17" => Some("udp".into()),
        _ => Some(name),
    }
}

/// `None` where it names none. A port that is not known could be any.
fn ports(block: &Map) -> Option<Ports> {
    let (mut low, mut high, mut listed) = (None, None, None::<Ports>);
    for (key, value) in block.iter().filter(|(_, value)| !value.is_empty() && !value.is_blocks()) {
        let name = Phrase::of(key);
        if !Network::Port.is_in(&name) && !name.is("min, max") || value.as_map().is_some() {
            continue;
        }
        let number = || value.as_scalar().and_then(|text| text.parse::<u16>().ok());
        if Network::Low.is_in(&name) {
            low = number();
        } else if Network::High.is_in(&name) {
            high = number();
        } else {
            let parse =
                |port: &Value| port.as_scalar().and_then(Ports::parse).unwrap_or_else(Ports::all);
            let each = value.as_list().unwrap_or(std::slice::from_ref(value)).iter().map(parse);
            listed = Some(Ports::union(each.chain(listed)));
        }
    }
    match (low.or(high), high.or(low)) {
        (Some(low), Some(high)) if high > 0 => Some(Ports::between(low, high)),
        _ => listed,
    }
}
