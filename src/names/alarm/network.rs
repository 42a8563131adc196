//! The parts of a firewall rule, as providers spell them.

use super::Alarm;
use crate::names::Phrase;

#[derive(Clone, Copy)]
pub enum Network {
    /// A type or a block whose ranges say where traffic goes, not who may come in.
    Outward,
    /// A field of addresses that a rule admits, where `*` or `any` can only mean every address.
    NamedSource,
    /// A list that is the only thing to keep other addresses out.
    AllowList,
    /// The ends of a range, of addresses or of ports.
    Low,
    High,
    /// The length of a prefix, beside its address.
    PrefixLength,
    Port,
    Protocol,
    /// A field, or a block, that says which way a rule faces or what it does.
    Mode,
    /// A rule's place in the order in which they are tried.
    Priority,
}

impl Network {
    pub fn is_in(self, name: &Phrase) -> bool {
        match self {
            Self::Outward => name.has(
                "egress, outbound, outgoing, out, destination*, dest, dst, route, routes, routing, \
                nat, snat, vpn, tunnel, peering, bgp, advertis*, prefix list, ip set, ipset, proxy, \
                proxies, geo*",
            ),
            Self::NamedSource => {
                let is_address = name.has("address*, prefix*, ip, ips, range*") && !name.has("port*");
                name.has("source, src, remote") && is_address
                    || name.has("cidr*, ip address*, ip range*")
            }
            Self::AllowList => {
                let restricts = "allow, allowed, allowlist, whitelist, white list, authorized, \
                    bound, source ranges, restrict*, ip filter";
                name.has(restricts) && !name.has("bypass*") && !Alarm::Exclusion.is_in(name)
            }
            Self::Low => name.has("from, min, start, first, low, begin"),
            Self::High => name.has("to, max, end, last, high"),
            Self::PrefixLength => name.is("subnet size, prefix length, mask, netmask"),
            Self::Port => {
                name.has("port, ports, dport, tcp, udp")
                    && !name.has("source, src, sport, target, node, health, id")
            }
            Self::Protocol => name.ends_in("protocol, proto"),
            Self::Mode => name.ends_in(
                "direction, type, flow, action, access, policy, effect, mode, decision, target",
            ),
            Self::Priority => name.is("priority, rule no, rule number"),
        }
    }

    /// Of a value under [`Self::NamedSource`].
    pub fn is_anywhere(text: &str) -> bool {
        let word = text.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        let words = ["any", "all", "internet", "anywhere"];
        text == "*" || words.iter().any(|known| word.eq_ignore_ascii_case(known))
    }
}

#[cfg(test)]
mod tests {
    use super::Network;

    #[test]
    fn a_word_for_anywhere_may_have_punctuation_around_it() {
        for text in ["*", "Internet", " any ", "<any>", "[ALL]"] {
            assert!(Network::is_anywhere(text), "{text}");
        }
        for text in ["", "all-hosts", "company"] {
            assert!(!Network::is_anywhere(text), "{text}");
        }
    }
}
