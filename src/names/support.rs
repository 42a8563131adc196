//! Names that agree with a value's shape. The two together give likely noise at best.

use super::memo::Answers;
use super::words::{self, ends_in, has_any, is_one_of};

#[derive(Clone, Copy)]
pub enum Support {
    Duration,
    Instant,
    /// An amount of memory or storage, which is written in powers of two.
    Size,
    /// An amount that is written in thousandths.
    Cores,
    Host,
    /// Often a host name, and often not.
    Endpoint,
    /// The field that holds a DNS record's type, and the one that holds what it points at.
    RecordType,
    RecordData,
    /// A UUID or a MAC address, as a grammar and not as somebody's id.
    HexGroups,
    /// A reference to another resource.
    Reference,
    /// A string that is nearly always a document.
    Document,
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
    /// One that can be nothing else, unlike a `version` or a `count`.
    WriteCounter,
}

impl Support {
    pub fn is_in(self, name: &str) -> bool {
        thread_local!(static ANSWERS: Answers = Answers::default());
        ANSWERS.with(|answers| answers[self as usize].get_or(name, || self.fits(name)))
    }

    fn fits(self, name: &str) -> bool {
        match self {
            Self::Duration => {
                ends_in(
                    name,
                    "ttl timeout interval period duration delay age window lifetime lifespan \
                    retention wait frequency backoff cooldown expiry expiration deadline time",
                ) && !has_any(name, "calendar")
            }
            Self::Instant => ends_in(
                name,
                "at time date datetime timestamp until expires expiry expiration start end since \
                after before from deadline",
            ),
            Self::Size => ends_in(name, "memory mem ram storage size capacity quota limit request"),
            Self::Cores => has_any(name, "cpu cpus"),
            Self::Host => {
                let stem = name.trim_end_matches('s').trim_end_matches("_name");
                ends_in(stem, "host hostname domain fqdn cname nameserver nsdname dns")
                    || ends_in(name, "dns")
                    || has_any(name, "name") && ends_in(name, "server servers")
            }
            Self::Endpoint => ends_in(name, "server servers endpoint target address zone"),
            Self::RecordType => is_one_of(name, "type record_type rr_type"),
            Self::RecordData => ends_in(
                name,
                "record records value values content data rdata rrdatas target answer answers \
                destination exchange",
            ),
            Self::HexGroups => has_any(name, "mac macaddr uuid guid"),
            Self::Reference => ends_in(name, "id ids scope scopes"),
            Self::Document => ends_in(
                name,
                "values manifest spec jobspec definition definitions document policy rules pattern",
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
            Self::WriteCounter => is_one_of(
                name,
                "generation observed_generation observedGeneration resource_version resourceVersion serial",
            ),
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

/// The names that refer to the same thing in another way: `target_key_arn` for `target_key_id`.
pub fn same_stem(name: &str) -> impl Iterator<Item = String> {
    const WAYS: [&str; 7] = ["_id", "_arn", "_name", "_uri", "_url", "_self_link", "_uuid"];
    let stem = WAYS.iter().find_map(|way| name.strip_suffix(way)).unwrap_or(name);
    [""].into_iter().chain(WAYS).map(move |way| [stem, way].concat())
}
