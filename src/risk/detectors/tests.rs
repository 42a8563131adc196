use crate::risk::testing::{create, edit, replace, set, update};

/// Each step is flagged so, and its reverse is not flagged at all.
fn assert_one_way(steps: &[(&str, &str, &str, &str)]) {
    for (key, old, new, expected) in steps {
        assert_eq!(set(key, old, new).risks(), *expected);
        assert_eq!(set(key, old, new).reversed().risks(), "", "{key} {new} -> {old}");
    }
}

#[test]
fn a_safeguard_goes_off_or_a_hazard_comes_on() {
    assert_one_way(&[
        ("deletion_protection", "true", "false", "unprotects deletion_protection off"),
        ("skip_final_snapshot", "false", "true", "unprotects skip_final_snapshot on"),
        ("publicly_reachable", "false", "true", "exposes publicly_reachable on"),
        ("is_admin", "false", "true", "grants is_admin on"),
        ("kms_key_id", r#""key-1""#, "null", "unprotects kms_key_id removed"),
        (
            "waf_mode",
            r#""Prevention""#,
            r#""Detection""#,
            "unprotects waf_mode Prevention -> Detection",
        ),
        (
            "versioning",
            r#"[{"enabled":true}]"#,
            r#"[{"enabled":false}]"#,
            "unprotects versioning.enabled off",
        ),
    ]);
}

#[test]
fn an_amount_goes_the_wrong_way() {
    assert_one_way(&[
        ("backup_retention", "14", "3", "unprotects backup_retention 14 -> 3"),
        ("retention", r#""2h""#, r#""90m""#, "loses-data retention 2h -> 90m"),
        ("retention_ms", "-1", "86400000", "loses-data retention_ms -1 -> 86400000"),
        ("min_tls", r#""TLS1_2""#, r#""TLS1_0""#, "unprotects min_tls TLS1_2 -> TLS1_0"),
        ("replicas", "3", "0", "interrupts replicas 3 -> 0"),
        ("disk_size_gb", "100", "50", "will-fail disk_size_gb 100 -> 50"),
        ("capacity_gb", "100", "50", "will-fail capacity_gb 100 -> 50"),
    ]);
}

#[test]
fn a_lifecycle_deletes_more() {
    let rule = |key: &str, value: &str| format!(r#"[{{"{key}":{value}}}]"#);
    let step = |key, old, new| set("lifecycle_rule", &rule(key, old), &rule(key, new));
    let action = || step("action", r#""ARCHIVE""#, r#""DELETE""#);
    assert_eq!(action().risks(), "loses-data action ARCHIVE -> DELETE");
    assert_eq!(action().reversed().risks(), "");
    assert_eq!(step("expire_days", "90", "7").risks(), "loses-data expire_days 90 -> 7");
    assert_eq!(step("expire_days", "7", "90").risks(), "");
    let filter = |prefix| format!(r#"[{{"id":"a","expire_days":7,"prefix":"{prefix}"}}]"#);
    let wider = || set("lifecycle_rule", &filter("logs/tmp/"), &filter("logs/"));
    assert_eq!(wider().risks(), "loses-data prefix logs/tmp/ -> logs/");
    assert_eq!(wider().reversed().risks(), "");
    assert_eq!(step("abort_incomplete_expire_days", "7", "1").risks(), "");
}

#[test]
fn a_machine_or_a_database_restarts() {
    let of = |resource_type, key, old, new| set(key, old, new).of_type(resource_type).risks();
    assert_eq!(of("acme_server", "cpus", "2", "4"), "interrupts cpus 2 -> 4");
    assert_eq!(of("acme_server", "alerts", r#"{"cpu":2}"#, r#"{"cpu":4}"#), "");
    assert_eq!(
        of("acme_server", "state", r#""started""#, r#""standby""#),
        "interrupts state started -> standby"
    );
    assert_eq!(of("acme_pg", "pg_version", "14", "16"), "interrupts pg_version 14 -> 16");
    assert_eq!(of("acme_pg", "pg_version", "16", "14"), "will-fail pg_version 16 -> 14");
    assert_eq!(of("acme_pg", "tier", r#""s1""#, r#""s2""#), "interrupts tier s1 -> s2");
}

#[test]
fn a_value_steps_down_by_its_own_words() {
    assert_one_way(&[
        ("protocol", r#""HTTPS""#, r#""HTTP""#, "unprotects protocol HTTPS -> HTTP"),
        ("url", r#""https://a""#, r#""http://a""#, "unprotects url https://a -> http://a"),
        ("layout", r#""REGIONAL""#, r#""ZONAL""#, "unprotects layout REGIONAL -> ZONAL"),
        ("zones", r#"["a","b"]"#, r#"["a"]"#, "unprotects zones a, b -> a"),
        ("origins", r#"["https://a"]"#, r#"["*"]"#, "exposes origins https://a -> *"),
    ]);
    assert_eq!(edit("health_check_protocol", "HTTPS", "HTTP").risks(), "");
}

#[test]
fn a_table_drops_or_expires_data_in_place() {
    let table = |key, old, new| set(key, old, new).of_type("acme_table");
    let column = || table("column", r#"[{"name":"a"},{"name":"b"}]"#, r#"[{"name":"a"}]"#);
    assert_eq!(column().risks(), "loses-data column - b");
    assert_eq!(column().reversed().risks(), "");
    assert_eq!(table("default_ttl", "0", "60").risks(), "loses-data default_ttl 0 -> 60");
    assert_eq!(table("default_ttl", "60", "0").risks(), "");
}

#[test]
fn access_rises_or_widens() {
    assert_one_way(&[
        ("permission", r#""read""#, r#""admin""#, "grants permission read -> admin"),
        ("privileges", r#"["SELECT"]"#, r#"["SELECT","DELETE"]"#, "grants privileges + DELETE"),
        ("principals", r#"["ci-a"]"#, r#"["ci-*"]"#, "grants principals + ci-*"),
        ("visibility", r#""private""#, r#""public""#, "exposes visibility private -> public"),
        ("allowed_ips", r#"["10.0.0.0/8"]"#, "[]", "exposes allowed_ips emptied"),
        ("default_action", r#""Deny""#, r#""Allow""#, "exposes default_action Deny -> Allow"),
    ]);
}

#[test]
fn a_grant_applies_to_more() {
    let scoped = |old, new| edit("scope", old, new).of_type("acme_role_assignment").risks();
    assert_eq!(scoped("/orgs/a/shops/b", "/orgs/a"), "grants scope /orgs/a/shops/b -> /orgs/a");
    assert_eq!(scoped("/orgs/a", "/orgs/a/shops/b"), "");
    assert_eq!(scoped("/orgs/ab", "/orgs/a"), "");
}

#[test]
fn naming_somebody_in_place_of_anyone_grants_nothing() {
    let members = |old, new| set("members", old, new).of_type("acme_iam_binding").risks();
    assert_eq!(members(r#"["allUsers"]"#, r#"["user:a"]"#), "");
    assert_eq!(members(r#"["user:b"]"#, r#"["user:a"]"#), "grants members + user:a");
}

#[test]
fn looks_inside_documents_and_pairs() {
    for (old, new) in [
        (r#"{"db":{"encrypted":true}}"#, r#"{"db":{"encrypted":false}}"#),
        ("db:\n  encrypted: true\n", "db:\n  encrypted: false\n"),
        ("db {\n  encrypted = true\n}\n", "db {\n  encrypted = false\n}\n"),
    ] {
        assert_eq!(edit("body", old, new).risks(), "unprotects encrypted off", "{old}");
    }
    let pair = |value| format!(r#"[{{"name":"force_ssl","value":"{value}"}}]"#);
    assert_eq!(set("parameter", &pair(1), &pair(0)).risks(), "unprotects force_ssl 1 -> 0");
}

#[test]
fn a_tag_is_only_a_label() {
    assert_eq!(set("tags", r#"{"backup":"true"}"#, r#"{"backup":"false"}"#).risks(), "");
}

#[test]
fn a_create_is_flagged_only_for_what_no_provider_does_by_default() {
    assert_eq!(create(r#"{"encrypted":false,"backup_retention":0,"replicas":0}"#).risks(), "");
    let open = create(r#"{"publicly_accessible":true}"#);
    assert_eq!(open.risks(), "exposes publicly_accessible on");
    let member = |role| create(&format!(r#"{{"role":"{role}"}}"#)).of_type("acme_member").risks();
    assert_eq!((member("owner").as_str(), member("editor").as_str()), ("grants role owner", ""));
}

#[test]
fn a_replacement_is_compared_with_the_old_object_and_restarts_nothing() {
    let (old, new) =
        (r#"{"public":true,"instance_type":"s"}"#, r#"{"public":true,"instance_type":"m"}"#);
    assert_eq!(update(old, new).risks(), "interrupts instance_type s -> m");
    assert_eq!(replace(old, new).risks(), "");
}
