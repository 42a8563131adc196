//! One value in two spellings. Both sides must parse fully in one grammar. Case and white space
//! in an arbitrary string always count, and two strings are never compared as numbers.

use std::net::IpAddr;

use crate::diff::Edit;
use crate::names::{Support, Veto, words};
use crate::noise::grammar::{names, number, time};
use crate::noise::site::Site;
use crate::noise::{Finding, Kind};
use crate::value::{Document, Side, Value};

const fn proved(evidence: &'static str) -> Finding {
    Finding::proved(Kind::Equivalent, evidence)
}

const fn likely(evidence: &'static str) -> Finding {
    let doubt =
        "Whatever reads the value may tell the two apart. Its documentation would settle it.";
    Finding::likely(Kind::Equivalent, evidence, doubt)
}

const LAYOUT: Finding =
    proved("Both texts parse to the same document, and only the layout differs.");
const OTHER_FORMAT: Finding =
    likely("One text is JSON and the other YAML, and both are the same document.");
const DURATION: Finding = proved("Both are the same duration, in other units.");
const INSTANT: Finding = proved("Both are the same instant.");
const IP_ADDRESS: Finding = proved("Both are the same IP address.");
const ONE_HOST: Finding =
    likely("Both are one IP address, with and without its full prefix length.");
const AZURE_ID: Finding =
    proved("Both are the same Azure resource id, in which case means nothing.");
const HEX_CASE: Finding = likely("Both are the same UUID or MAC address, in another case.");
const HOST: Finding = proved("Both are the same host name: case and the final dot mean nothing.");
const MAYBE_HOST: Finding =
    likely("Both look like the same host name, with and without its final dot.");
const NUMBER: Finding = proved("Both are the same number.");
const QUOTED: Finding = likely("The text is the same, with and without quotes.");
const TRIMMED: Finding =
    likely("The old value is the new one with the white space at its ends trimmed.");

pub fn detect(site: &Site) -> Option<Finding> {
    if let Edit::Respelled(Value::Document(old), Value::Document(new)) = site.edit {
        return layout(old, new);
    }
    let is_json = site.innermost_document().is_none_or(|(_, it)| it.format.has_sure_numbers());
    match site.plain_pair()? {
        (Value::String(old), Value::String(new)) => strings(site, old, new),
        // In YAML, `1.10` may be read as the text of a version.
        (Value::Number(old), Value::Number(new)) => {
            (is_json && same(number::decimal, old, new)).then_some(NUMBER)
        }
        // YAML often feeds a template, to which `"false"` is true.
        (Value::String(text), bare) | (bare, Value::String(text)) => {
            let is_plain =
                is_json && matches!(bare, Value::Bool(_)) || number::decimal(text).is_some();
            (is_plain && bare.as_scalar() == Some(text)).then_some(QUOTED)
        }
        _ => None,
    }
}

pub fn layout(old: &Document, new: &Document) -> Option<Finding> {
    let is_same = old.has_same_comments(new) && old.format.has_free_layout();
    is_same.then_some(if old.format == new.format { LAYOUT } else { OTHER_FORMAT })
}

pub fn same<T: PartialEq>(parse: impl Fn(&str) -> Option<T>, old: &str, new: &str) -> bool {
    parse(old).is_some_and(|old| Some(old) == parse(new))
}

fn strings(site: &Site, old: &str, new: &str) -> Option<Finding> {
    let one_host = |text: &str| {
        let (address, length) = names::ip(text)?;
        let full = if matches!(address, IpAddr::V4(_)) { 32 } else { 128 };
        length.is_none_or(|length| length == full).then_some(address)
    };
    let differs_in_case = old.eq_ignore_ascii_case(new);
    if differs_in_case && names::is_azure_id(old) {
        Some(AZURE_ID)
    } else if site.is_label() && !Support::HostLabel.is_in(site.path.name()) && differs_in_case {
        None
    } else if differs_in_case && (names::is_uuid(old) || names::is_mac(old)) {
        Some(HEX_CASE)
    } else if same(time::duration, old, new) {
        Some(DURATION)
    } else if same(time::instant, old, new) {
        Some(INSTANT)
    } else if same(names::ip, old, new) {
        Some(IP_ADDRESS)
    } else if same(one_host, old, new) {
        Some(ONE_HOST)
    } else {
        hosts(site, old, new).or_else(|| is_trimmed(site, old, new).then_some(TRIMMED))
    }
}

/// `Ledger.py` has the shape of a host name, so the key or the record's type must say that it is one.
fn hosts(site: &Site, old: &str, new: &str) -> Option<Finding> {
    let record_type = (0..site.path.len()).rev().find_map(|depth| {
        let record = site.ancestor(depth, Side::After)?;
        record.get("type").or(record.get("record_type"))?.as_str()
    });
    let is_type = |types| record_type.is_some_and(|found| words::is_one_of(found, types));
    let points_at_host = is_type("CNAME NS MX PTR SRV ALIAS DNAME");
    // An MX or SRV record has numbers before its host.
    let parse = |text: &str| {
        let (numbers, name) =
            text.rsplit_once(' ').filter(|_| points_at_host).unwrap_or(("", text));
        Some((numbers.to_owned(), names::host(name)?))
    };
    if !same(parse, old, new) {
        return None;
    }
    let name = site.path.name();
    let is_of_dns = is_type("A AAAA TXT CAA")
        || Support::DnsType.is_in(&site.subject.entry.address.resource_type);
    if points_at_host || Support::Host.is_in(name) || is_of_dns && name == "name" {
        return Some(HOST);
    }
    let only_the_dot = old.trim_end_matches('.') == new.trim_end_matches('.');
    let is_host_key = Support::Endpoint.is_in(name);
    let is_prefix = Veto::Affix.is_in(name) || is_type("TXT SPF");
    (!is_prefix
        && (is_host_key || only_the_dot)
        && old.trim_end_matches('.').matches('.').count() >= 2)
        .then_some(MAYBE_HOST)
}

/// Servers trim prose and final newlines. A space that is added to a prefix is an edit.
fn is_trimmed(site: &Site, old: &str, new: &str) -> bool {
    let is_script = site.is_in_payload()
        || new.trim_start().starts_with("#!")
        || Veto::Command.is_in(site.path.name());
    let is_final_newline = old == new.trim_end() && new.ends_with('\n');
    let is_prose =
        Support::Prose.is_in(site.path.name()) && (old == new.trim() || old == new.trim_end());
    !old.is_empty() && !is_script && (is_final_newline || is_prose)
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{document, update};

    fn verdict(key: &str, old: &str, new: &str) -> String {
        let verdicts = update(&document(key, old), &document(key, new)).verdicts();
        verdicts.concat().split(' ').next().unwrap().to_owned()
    }

    #[test]
    fn each_spelling_has_a_real_twin() {
        let id = "/subscriptions/a48e1b29-2b85-450c-ade1-67e878481009/resourceGroups/";
        let (upper, lower, other) = (format!("{id}Hub"), format!("{id}hub"), format!("{id}hub2"));
        for (key, old, same, different) in [
            ("body", "{\"a\":1,\"b\":2}", "{ \"b\": 2, \"a\": 1 }", "{\"a\":1,\"b\":3}"),
            ("body", "a:\n  - x\n", "\"a\":\n- \"x\"\n", "# on\na:\n  - x\n"),
            ("body", "{\"a\":1}", "{\"a\":1.0}", "{\"a\":1.01}"),
            ("wait", "1h", "60m", "60s"),
            (
                "at",
                "2026-01-02T03:00:00Z",
                "2026-01-02T04:00:00+01:00",
                "2026-01-02T03:00:00+01:00",
            ),
            ("net", "2001:db8::1/64", "2001:0DB8:0:0::1/64", "2001:db8::1/48"),
            ("peer", &lower, &upper, &other),
            ("hostname", "a.example.com", "A.example.com.", "b.example.com"),
        ] {
            assert_eq!(verdict(key, old, same), "noise", "{same}");
            assert_eq!(verdict(key, old, different), "real", "{different}");
        }
    }

    #[test]
    fn quotes_are_noise_only_around_the_same_text() {
        assert_eq!(verdict("body", r#"{"a":"1"}"#, r#"{"a":1}"#), "likely");
        assert_eq!(verdict("body", r#"{"a":"01"}"#, r#"{"a":1}"#), "real");
        assert_eq!(verdict("body", "a: \"yes\"\n", "a: yes\n"), "real");
        assert_eq!(verdict("body", "a: \"false\"\n", "a: false\n"), "real");
        assert_eq!(verdict("code", "010", "10"), "real");
    }

    #[test]
    fn a_file_name_is_not_a_host_name() {
        assert_eq!(verdict("handler", "jobs.main.Run", "jobs.main.run"), "real");
    }

    #[test]
    fn the_bytes_of_a_payload_count() {
        assert_eq!(verdict("user_data", "{\"a\":1}", "{ \"a\": 1 }"), "real");
        assert_eq!(verdict("message", "down", " down\n"), "likely");
        assert_eq!(verdict("script", "run", "run\n"), "real");
        assert_eq!(verdict("prefix", "[prod]", "[prod] "), "real");
    }

    #[test]
    fn works_inside_base64() {
        // {"wait":"1h"}, {"wait":"60m"} and {"wait":"6m"}
        assert_eq!(verdict("config", "eyJ3YWl0IjoiMWgifQ==", "eyJ3YWl0IjoiNjBtIn0="), "noise");
        assert_eq!(verdict("config", "eyJ3YWl0IjoiMWgifQ==", "eyJ3YWl0IjoiNm0ifQ=="), "real");
    }
}
