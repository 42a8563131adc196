//! Names that may raise the alarm. A false risk costs a glance, so here a name is enough.

mod downgrade;
mod level;
mod network;
mod strength;
mod switch;
mod thing;

pub use downgrade::Downgrade;
pub use level::Level;
pub use network::Network;
pub use strength::{Decision, Strength};
pub use switch::{Switch, Topic};
pub use thing::Thing;

use super::Phrase;

/// Words that say nothing without the name of the block around them.
const BARE: &str = "enable, enabled, disable, disabled, is, use, active, status, state, mode, \
    value, type, on, enforce, enforced, enforcement, required, days, count, size, name, id, kind, \
    default, setting, add, drop";

/// What an attribute's name says of its value.
#[derive(Clone, Copy)]
pub enum Alarm {
    /// Its words only qualify the name of its block: `enabled`, `status`.
    Bare,
    /// A map that describes or selects things, and does nothing itself.
    Labels,
    /// What says which setting a `value` is.
    SettingName,
    /// How long, or how many of something, are kept.
    Retention,
    /// Of a retention: what is kept is a way back, and not the data itself.
    Backup,
    /// A place that says what becomes of data as it ages.
    Lifecycle,
    /// A number that protects more as it grows.
    Minimum,
    /// One that protects less.
    RotationPeriod,
    TlsVersion,
    /// A list in which each element protects something.
    Checks,
    /// How many of something run.
    Capacity,
    /// Whether something runs, and the reverse.
    Running,
    Stopped,
    MachineSize,
    /// The same, for a database that is bought by the size.
    ServiceClass,
    /// What a machine is started from.
    BootData,
    Image,
    /// A machine's processors or memory.
    Hardware,
    EngineVersion,
    Version,
    /// An amount that can usually only grow.
    Storage,
    /// Says who may see or use something.
    Audience,
    /// The sites that a request may come from, or be sent back to.
    Callers,
    Authentication,
    /// What happens to a request.
    Action,
    DefaultAction,
    /// Names one level of access.
    Role,
    /// Names who gets it.
    Grantee,
    /// Names what it applies to.
    Target,
    /// Limits a grant that would otherwise apply everywhere, or for ever.
    Bound,
    /// A list in which each element is somebody or something that is allowed.
    Grants,
    /// The same, but only in a place that is about access.
    GrantsInContext,
    AccessContext,
    /// A place in which what is named is kept out.
    Exclusion,
    /// A list of who or what a safeguard does not apply to.
    Exemption,
    DeletionProtection,
    /// A switch that leaves the object in place when it is destroyed.
    KeepOnDestroy,
    /// What a name has to be unique within.
    Scope,
}

impl Alarm {
    pub fn is_in(self, name: &Phrase) -> bool {
        match self {
            Self::Bare => name.has_only(BARE),
            Self::Labels => name.ends_in(
                "tag, tags, tags all, labels, selector, selectors, triggers, triggers replace, \
                keepers, description, comment",
            ),
            Self::SettingName => name.is(
                "name, key, setting, setting id, parameter, parameter name, parameter key, \
                option, option name, flag, property",
            ),
            Self::Retention => {
                name.has(
                    "retention, retain*, keep, recovery window, deletion window, delete after, \
                    max versions, backup count, snapshot count, backups, snapshots",
                ) && !name.has("alive, warm, hour of, minute of, start, interval")
            }
            Self::Backup => name.has(
                "backup*, snapshot*, recovery, restore, deletion window, soft delete, version*, \
                pitr, audit, daily, weekly, monthly, yearly",
            ),
            Self::Lifecycle => name.has("lifecycle*, cleanup") && !name.has("hook, hooks"),
            Self::Minimum => {
                name.has(
                    "approv*, reviewers, review count, replication factor, insync, in sync, \
                    reuse prevention, history count",
                ) && !name.ends_in("id, timeout")
                    || name.has("min*") && name.has("length")
            }
            Self::RotationPeriod => name.has("rotat*") && name.has("period, interval, days, after"),
            Self::TlsVersion => {
                name.has("tls*, ssl*, minimum protocol") && !name.has("max*, cert*, cipher*")
            }
            Self::Checks => {
                name.has("log, logs, audit, required") && !name.has("group*, stream*, path*")
            }
            Self::Capacity => {
                let is_count = name.ends_in(
                    "replicas, replica count, desired, desired count, desired size, capacity, \
                    instances, instance count, nodes, node count, workers, worker count, \
                    target size, quantity, concurrent executions, max size, max count, \
                    max scale, pool size, pool count, group count, groups count, \
                    group size, machines, scale",
                );
                is_count
                    && !name.has(
                        "min*, read, write, idle, warm, spot, demand, surge, unavailable, base, \
                        provisioned, initial, standby, burst, storage, disk, extra, additional",
                    )
            }
            Self::Running => name.ends_in(
                "power state, desired state, desired status, running, started, booted, \
                powered on, admin state up",
            ),
            Self::Stopped => name.is("paused, is paused, suspend, suspended, stopped, maintenance"),
            Self::MachineSize => name.ends_in(
                "instance type, instance class, instance size, machine type, server type, \
                node type, vm size, machine size, commercial type, flavor, flavor id, flavor name, shape, \
                offering, offering id",
            ),
            Self::ServiceClass => name.without("name, id, slug").is("class, tier, sku, plan, size"),
            Self::BootData => name.is("user data, user data base64"),
            Self::Image => name.without("id, name").is("image"),
            Self::Hardware => {
                name.has("cpu*, vcpu*, cores, memory, ram")
                    && !name.has("limit*, alert*, alarm*, threshold*, autoscal*, monitor*")
            }
            Self::EngineVersion => {
                name.ends_in("version") && (name.has("engine") || Thing::Replicated.is_in(name))
            }
            Self::Version => name.has("version, versions"),
            Self::Storage => {
                let is_size = name.has("disk*, storage, volume, persistence")
                    && name.ends_in("size, gb, gbs, gib, mb, tb, capacity, storage, space");
                let is_bulk = name.has("size, capacity")
                    && name.ends_in("gb, gbs, gib, tb, tib")
                    && !name.has("memory, ram");
                (is_size || is_bulk || name.is("partitions, partition count, partitions count"))
                    && !name.has("max*, min*, limit*, quota, ephemeral, cache, auto*, hard")
            }
            Self::Audience => name.has(
                "visibility, acl, access, scheme, member*, principal*, entity, privacy, audience, \
                grantee, subject*, sharing, exposure, invoker*",
            ),
            Self::Callers => name.ends_in(
                "origins, allow origin, allowed origin, redirect uris, redirect urls, callbacks, src",
            ),
            Self::Authentication => name.has("auth, authn, authentication, authorization"),
            Self::Action => {
                name.ends_in("action, decision, effect, policy, access, mode, rule, verdict")
                    && !name.has("egress, outbound, output")
            }
            Self::DefaultAction => name.has("default, inbound, input, ingress"),
            Self::Role => name.has(
                "role, roles, permission, permissions, privilege, privileges, access, \
                policy arn, policy name, rights, entitlement*",
            ),
            Self::Grantee => {
                let who = name.without("id, arn, name, email, object");
                who.ends_in("member, principal, subject, grantee, collaborator")
            }
            Self::Target => name.without("id, name, arn, pattern").ends_in(
                "scope, resource, source, target, path, topic, database, schema, table, host, subject",
            ),
            Self::Bound => name.is(
                "condition, conditions, source arn, source account, principal org id, expires at, \
                expiration date, expiration, expiry, end date, valid until",
            ),
            Self::Grants => name.without("id, ids, arn, arns, name, names, list").ends_in(
                "permission, permissions, privilege, privileges, principal, principals, subject, \
                subjects, roles, role, entitlements, grant, grants, admins, owners, collaborators, \
                bypass actors, bypassers, allowances, managed policy, token policies, \
                oauth scopes, capabilities add, cap add, role entity, allowed to push, \
                allowed to merge, bindings, readers, writers",
            ),
            Self::GrantsInContext => name.without("id, ids, name, names, allowed, bound").ends_in(
                "member, members, user, users, group, groups, team, teams, actions, scopes, \
                policies, policy, statements, account, accounts, capabilities, emails, \
                operations, namespaces, audiences, src, dst",
            ) && !name.has("security group*, target group*, resource group*"),
            Self::AccessContext => {
                name.has(
                    "iam, identity, role*, access, permission*, grant*, acl, binding*, auth*, \
                    oauth*, token, admin*, membership*, members, team, user, bypass*, share, \
                    service account, api key",
                ) && !name.has("alert*, alarm*, notification*, schedule, escalation, backend pool")
            }
            Self::Exclusion => name.has(
                "deny, denied, denylist, exclud*, except, not, blocked, blocklist, blacklist, \
                disallowed, forbidden",
            ),
            Self::Exemption => name.has("bypass*, exempt*, allowance*, exclu*, skip*, ignore*"),
            Self::DeletionProtection => {
                let is_guard = name.has("protect*, prevent*")
                    && name.has("delet*, terminat*, destroy, removal");
                (is_guard || name.has("disable") && name.ends_in("termination"))
                    && !name.has("soft, branch")
            }
            Self::KeepOnDestroy => name.is(
                "skip destroy, skip delete, keep on destroy, archive on destroy, retain on delete",
            ),
            Self::Scope => {
                let place = name.without("id, name, arn");
                let is_parent = name.ends_in("id, name") && name.len() > 1;
                place.ends_in(
                    "namespace, project, region, zone, parent, cluster, scope, owner, organization, \
                    path, database, schema, bucket, repository",
                ) || is_parent && !place.has("image, ami, key, snapshot, subnet, type, sku")
            }
        }
    }
}
