//! Names that agree with a value's shape. The two together give likely noise at best.

use super::words::{self, ends_in, has_any, is_one_of};

#[derive(Clone, Copy)]
pub enum Support {
    Host,
    HostLabel,
    /// Often a host name, and often not.
    Endpoint,
    /// A resource type that belongs to DNS.
    DnsType,
    Prose,
    /// An element's own place in its list.
    Rank,
    /// A list that only says what a resource belongs to.
    Membership,
    /// An argument that says which key holds the id.
    IdArgument,
    /// An id with no more to its name.
    BareId,
    Id,
    /// When the object was made or changed.
    EventTime,
    VersionTag,
    /// A number that goes up with each write.
    Counter,
}

impl Support {
    pub fn is_in(self, name: &str) -> bool {
        match self {
            Self::Host => has_any(
                name,
                "host hosts hostname hostnames domain domains fqdn fqdns dns cname nameserver \
                nameservers nsdname zone exchange",
            ),
            Self::HostLabel => has_any(name, "host hostname domain"),
            Self::Endpoint => has_any(name, "server servers endpoint target address"),
            Self::DnsType => has_any(name, "dns zone record domain"),
            Self::Prose => has_any(
                name,
                "description message comment text title summary note notes query body",
            ),
            Self::Rank => is_one_of(
                name,
                "priority order rank precedence sequence seq position ordinal rule_no rule_number \
                sequence_number seq_num rule_sequence evaluation_order sort_order",
            ),
            Self::Membership => {
                has_any(name, "subnet subnets")
                    || has_any(name, "security") && has_any(name, "group groups")
            }
            Self::IdArgument => has_any(name, "id"),
            Self::BareId => words::split(name).count() == 1 && has_any(name, "id uuid uid guid"),
            Self::Id => ends_in(name, "id uuid uid guid oid ref self"),
            Self::EventTime => is_event_time(name),
            Self::VersionTag => ends_in(name, "etag") || matches!(name, "_rev" | "resourceVersion"),
            // Stored history depends on this list.
            Self::Counter => has_any(
                name,
                "rev revision version generation serial sequence seq count counter writes updates \
                etag updated modified timestamp",
            ),
        }
    }
}

fn is_event_time(name: &str) -> bool {
    const EVENTS: &str =
        "created creation create updated update modified modification changed edited";
    const TIMES: &str = "at on time timestamp date datetime ts utc last";
    has_any(name, EVENTS)
        && words::split(name).all(|word| is_one_of(word, EVENTS) || is_one_of(word, TIMES))
}
