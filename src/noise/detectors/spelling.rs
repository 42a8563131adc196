//! One scalar in two spellings. A shape is likely noise where its key's last word agrees, and any
//! likeness is where the server made it. It would be wrong for a reader that takes the text as it is.

use crate::grammar::{address, number};
use crate::names::{Support, Veto, words};
use crate::noise::author::LastWrite;
use crate::noise::context::{ChangeContext, MAX_SIBLINGS};
use crate::noise::likeness::Likeness;
use crate::noise::{Finding, Kind, reader};
use crate::value::{Side, Value, is_text_to_every_reader};

pub const UNKNOWN_READER: &str =
    "Whatever reads the value may tell the two apart. Its documentation would settle it.";

const NEEDLESS_QUOTES: Finding =
    Finding::proved(Kind::Equivalent, "In YAML this is the same string with or without quotes.");

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    let likeness = Likeness::of(context)?;
    let (old, new) = context.texts()?;
    if likeness == Likeness::IpAddress {
        return Some(Finding::proved(Kind::Equivalent, likeness.sentence()));
    }
    if likeness == Likeness::Quotes && is_text_to_every_reader(new) {
        return Some(NEEDLESS_QUOTES);
    }
    if key_agrees(context, likeness, old, new) {
        return Some(Finding::likely(Kind::Equivalent, likeness.sentence(), UNKNOWN_READER));
    }
    let record = LastWrite::of(context)?;
    let is_sound = match likeness {
        Likeness::WhiteSpace => {
            keeps_its_lines(old, new) && !reader::is_payload(context, context.path.len())
        }
        Likeness::LooseDuration => !Veto::OtherUnit.is_in(context.path.name()),
        // The case of a path is just what someone would correct by hand.
        Likeness::Case if record == LastWrite::Drift => {
            !new.contains('/') || address::azure_id(new).is_some()
        }
        _ => true,
    };
    is_sound.then(|| record.finding(Kind::Equivalent, likeness.sentence()))
}

/// Line breaks and indentation are syntax to many readers. Servers trim the ends of lines and texts.
fn keeps_its_lines(old: &str, new: &str) -> bool {
    let lines = |text| str::trim(text).lines().map(str::trim_end);
    lines(old).eq(lines(new)) || lines(old).count() == 1 && lines(new).count() == 1
}

fn key_agrees(context: &ChangeContext, likeness: Likeness, old: &str, new: &str) -> bool {
    let key = context.path.name();
    match likeness {
        Likeness::IpAddress | Likeness::OneHost | Likeness::Number => true,
        Likeness::Duration => Support::Duration.is_in(key),
        Likeness::Instant => Support::Instant.is_in(key),
        Likeness::AzureId => Support::Reference.is_in(key),
        Likeness::HexGroups => Support::HexGroups.is_in(key),
        Likeness::Quantity => [old, new].iter().all(|amount| has_sure_unit(key, amount)),
        Likeness::HostName => is_host(context, old, new),
        Likeness::LooseDuration
        | Likeness::Midnight
        | Likeness::Quotes
        | Likeness::Case
        | Likeness::WhiteSpace => false,
    }
}

/// Readers differ on whether `1M` is a million or a mebibyte, and on what `m` is outside of CPUs.
fn has_sure_unit(key: &str, amount: &str) -> bool {
    let (_, unit) = number::leading(amount);
    if Support::Cores.is_in(key) {
        matches!(unit, "" | "m")
    } else {
        Support::Size.is_in(key) && (unit.is_empty() || unit.ends_with('i'))
    }
}

/// `Ledger.py` has the shape of a host name, so the key or the record's type must say that it is one.
fn is_host(context: &ChangeContext, old: &str, new: &str) -> bool {
    let key = context.path.name();
    let is_only_the_dot = old.trim_end_matches('.') == new.trim_end_matches('.');
    match record_type(context) {
        Some(kind) if Support::RecordData.is_in(key) => {
            words::is_one_of(kind, "CNAME NS MX PTR SRV ALIAS DNAME")
        }
        _ if new.contains(' ') => false,
        _ => Support::Host.is_in(key) || Support::Endpoint.is_in(key) && is_only_the_dot,
    }
}

/// The type that the nearest block around it gives, if that has the form of a DNS record's.
fn record_type<'a>(context: &ChangeContext<'a>) -> Option<&'a str> {
    let type_of = |block: &'a Value| {
        let mut fields = block.opened().as_map()?.iter().take(MAX_SIBLINGS);
        fields.find(|(key, _)| Support::RecordType.is_in(key))?.1.as_str()
    };
    let blocks =
        (0..context.path.len()).rev().filter_map(|depth| context.ancestor(depth, Side::After));
    let nearest = blocks.filter_map(type_of).next();
    nearest.filter(|kind| kind.len() <= 5 && kind.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{document, edit, update};

    const AZURE: &str = "/subscriptions/a48e1b29-2b85-450c-ade1-67e878481009/resourceGroups/";

    #[test]
    fn a_shape_needs_a_key_that_agrees() {
        let (upper, lower) = (format!("{AZURE}Hub"), format!("{AZURE}hub"));
        for (key, old, new) in [
            ("max_ttl", "1h", "60m"),
            ("expires_at", "2026-01-02T03:00:00Z", "2026-01-02T04:00:00+01:00"),
            ("memory", "1Gi", "1024Mi"),
            ("cpu", "500m", "0.5"),
            ("peer_id", &lower, &upper),
            ("hostname", "a.example.com", "A.example.com."),
            ("domain_name", "a.example.com", "a.example.com."),
            ("mac_address", "02:00:5e:10:00:41", "02:00:5E:10:00:41"),
        ] {
            assert_eq!(edit(key, old, new).verdict(), "likely", "{key}");
            assert_eq!(edit("other", old, new).verdict(), "real", "{key}");
            assert_eq!(edit("other", old, new).again().verdict(), "likely", "{key}");
        }
    }

    #[test]
    fn an_ip_address_needs_no_key() {
        assert_eq!(edit("other", "2001:db8::1/64", "2001:0DB8:0:0::1/64").verdict(), "noise");
        assert_eq!(edit("other", "2001:db8::1/64", "2001:db8::1/48").verdict(), "real");
    }

    #[test]
    fn a_weak_likeness_needs_a_record_that_the_server_made_it() {
        for (key, old, new) in [
            ("ttl", "24h", "1d"),
            ("until", "2030-06-30 00:00:00+00", "2030-06-30"),
            ("memory", "1G", "1000M"),
            ("tier", "STANDARD", "Standard"),
            ("message", "down", " down\n"),
            ("body", r#"{"port":"80"}"#, r#"{"port":80}"#),
            ("body", "image:\n  release: \"2.10\"\n", "image:\n  release: 2.10\n"),
        ] {
            let case = || edit(key, old, new);
            assert_eq!(case().verdict(), "real", "{new}");
            assert_eq!(case().again().verdict(), "likely", "{new}");
            assert_eq!(case().since(edit(key, "x", new)).verdict(), "likely", "{new}");
            assert_eq!(case().drifted_from(&document(key, new)).verdict(), "likely", "{new}");
            // The user has just edited it: what was last written is the old form.
            assert_eq!(case().since(edit(key, "x", old)).verdict(), "real", "{new}");
            assert_eq!(case().drifted_from(&document(key, "x")).verdict(), "real", "{new}");
        }
    }

    #[test]
    fn a_value_that_the_server_once_held_as_planned_was_changed_by_someone() {
        let previous = update(r#"{"tier":"Gold","n":1}"#, r#"{"tier":"Gold","n":2}"#);
        assert_eq!(edit("tier", "GOLD", "Gold").since(previous).verdict(), "real");
    }

    #[test]
    fn white_space_in_a_script_and_the_case_of_a_path_stay_real() {
        assert_eq!(edit("script", "run", "run\n").again().verdict(), "real");
        assert_eq!(
            edit("body", "for r in rows:\n  save(r)", "for r in rows:\nsave(r)").again().verdict(),
            "real"
        );
        assert_eq!(edit("rules", "allow a\ndeny b", "allow a deny b").again().verdict(), "real");
        let corrected = edit("location", "s3://a/Job.py", "s3://a/job.py");
        assert_eq!(
            corrected.drifted_from(&document("location", "s3://a/job.py")).verdict(),
            "real"
        );
    }

    #[test]
    fn case_counts_below_the_top_level_of_an_azure_id() {
        let id = |name| {
            format!("{AZURE}rg/providers/Microsoft.DocumentDB/databaseAccounts/a/dbs/{name}")
        };
        assert_eq!(edit("scope", &id("Shop"), &id("shop")).verdict(), "real");
    }

    #[test]
    fn a_records_type_says_whether_its_data_is_a_host() {
        let record =
            |kind: &str, data: &str| format!(r#"{{"type":"{kind}","records":["{data}"]}}"#);
        let dotted =
            |kind, data: &str| update(&record(kind, data), &record(kind, &format!("{data}.")));
        assert_eq!(dotted("CNAME", "a.example.com").verdict(), "likely");
        assert_eq!(dotted("MX", "10 a.example.com").verdict(), "likely");
        assert_eq!(dotted("TXT", "a.example.com").verdict(), "real");
    }

    #[test]
    fn quotes_that_change_no_type_are_layout() {
        assert_eq!(edit("yaml", "keep: 30d\n", "keep: \"30d\"\n").verdict(), "noise");
    }

    #[test]
    fn works_inside_base64() {
        // {"wait":"1h"}, {"wait":"60m"} and {"wait":"6m"}
        assert_eq!(
            edit("config", "eyJ3YWl0IjoiMWgifQ==", "eyJ3YWl0IjoiNjBtIn0=").verdict(),
            "likely"
        );
        assert_eq!(
            edit("config", "eyJ3YWl0IjoiMWgifQ==", "eyJ3YWl0IjoiNm0ifQ==").verdict(),
            "real"
        );
    }
}
