//! What a switch is about, and which of its positions is the risky one.

use super::BARE;
use crate::names::Phrase;

const OPENINGS: &str = "public, publicly, anonymous*, unauthenticated, internet, everyone, anyone, \
    guest, guests, all users, any ip, external ip, open access";
/// A new object has these only where its author asks for them.
const DELIBERATE_OPENINGS: &str = "publicly, anonymous*, unauthenticated, everyone, anyone";
const HAZARDS: &str = "force destroy, force delet*, empty on delete, privileged, \
    privilege escalation, insecure, unsafe, unencrypted, plaintext, cleartext, non ssl, non tls, \
    allow http, force push*, deletion, deletions, termination, host network, host pid, host ipc, \
    exportable, fail open, weak, basic auth*, password auth*, local auth*, local account*, \
    shared access key, self approv*, self review, author approval, bypass, remote debugging, \
    run as root, cross origin, delete automated, delete backup*, \
    delete snapshot*, registration allowed, signup, sign up";
const PRIVILEGES: &str = "admin, admins, administrator, superuser, super user, sudo, root access, \
    is owner, grant option, admin option, create role*, create database*, create db, createdb, \
    createrole, write access, full access, can push, can write";
const SAFEGUARDS: &str = "protect*, encrypt*, tls*, ssl*, https*, hsts, mtls, secure, security, \
    backup*, snapshot*, versioning, versioned, audit*, logging, log, logs, rotat*, multi az, \
    multi region, multi zone, zone aware*, redundan*, high availability, ha, failover, mfa, \
    multi factor, two factor, 2fa, otp, soft delete, point in time, pitr, waf, firewall, web acl, \
    scan*, signed, signing, signature*, require, requires, required, enforce*, verif*, immutab*, \
    lock, locked, locking, auth, authentication, authorization, authorizer, rbac, network policy, \
    dnssec, kms, cmk, cmek, shielded, confidential, isolation, read only, readonly, non root, \
    boundary, approval*, review*, detection, retain, persistence, durable, recovery, replication, \
    integrity, vulnerability, captcha, brute force, pkce, sso, csrf, masked, sensitive, \
    disruption budget, prevent*, restrict*";
/// These have a safeguard's word in their name, and protect nothing.
const LOOKALIKES: &str = "debug, verbose, slow, tags, color, colour, notif*, temporary, reset, \
    restore, source, identifier, snapshot id, public key*, security group*, admin state, \
    egress, outbound, grace, session";

const NEGATIONS: &str = "disable, disabled, no, not, without";
/// Before a hazard, these make a safeguard of it.
const BARS: &str = "block, restrict*, prevent*, prohibit*, deny, disallow*, ignore, protect*, \
    enforce*, require*, reject";
/// Before a safeguard, these make a hazard of it.
const EVASIONS: &str = "skip, ignore, exclude, exempt, optional";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Being reachable by anyone.
    Opening,
    /// Being allowed more.
    Privilege,
    Safeguard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    pub topic: Topic,
    pub is_risky_when_on: bool,
}

impl Switch {
    pub fn named(name: &Phrase) -> Option<Self> {
        if name.has(LOOKALIKES) {
            return None;
        }
        let subject = name.without(BARE);
        let (topic, is_risky_when_on) = match hazard(name) {
            Some(_) if name.has(BARS) => (Topic::Safeguard, false),
            Some(topic) => (topic, true),
            None if subject.ends_in("private, internal, private endpoint, private nodes") => {
                (Topic::Opening, false)
            }
            None if subject.is("read only, readonly") => (Topic::Privilege, false),
            None if name.has(SAFEGUARDS) => (Topic::Safeguard, name.has(EVASIONS)),
            None => return None,
        };
        Some(Self { topic, is_risky_when_on: is_risky_when_on != name.has(NEGATIONS) })
    }

    /// Whether turning it on says something of a new object too, unlike a provider's default.
    pub fn is_deliberate(name: &Phrase) -> bool {
        name.has(DELIBERATE_OPENINGS)
            || name.without(BARE).is("public, privileged, superuser, admin, administrator")
    }

    /// Whether the value that it names is the safeguard itself, as a key or a policy is, and not a
    /// detail of it, such as a backup's hour.
    pub fn is_whole_safeguard(name: &Phrase) -> bool {
        let ending = "id, ids, arn, key, key name, link, period, policy, schedule, config, \
            configuration, settings, options, context, specification, checks, attachment";
        (name.ends_in(SAFEGUARDS) || name.ends_in(ending)) && !name.has("cert*, ca")
    }
}

fn hazard(name: &Phrase) -> Option<Topic> {
    if name.has(OPENINGS) {
        Some(Topic::Opening)
    } else if name.has(HAZARDS) && !name.has("soft, window, delete on, timeout") {
        Some(Topic::Safeguard)
    } else if name.has(PRIVILEGES) && !name.has(SAFEGUARDS) {
        Some(Topic::Privilege)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_negation_turns_a_switch_around() {
        for (name, expected) in [
            ("publicly_accessible", Some((Topic::Opening, true))),
            ("public_access_disabled", Some((Topic::Opening, false))),
            ("block_public_acls", Some((Topic::Safeguard, false))),
            ("storage_encrypted", Some((Topic::Safeguard, false))),
            ("skip_final_snapshot", Some((Topic::Safeguard, true))),
            ("insecureSkipVerify", Some((Topic::Safeguard, true))),
            ("disable_api_termination", Some((Topic::Safeguard, false))),
            ("enforce_admins", Some((Topic::Safeguard, false))),
            ("is_admin", Some((Topic::Privilege, true))),
            ("copy_tags_to_snapshot", None),
            ("has_wiki", None),
        ] {
            let switch = Switch::named(&Phrase::of(name));
            assert_eq!(
                switch.map(|switch| (switch.topic, switch.is_risky_when_on)),
                expected,
                "{name}"
            );
        }
    }
}
