use fastrand::Rng;
use serde::de::IgnoredAny;

use super::*;

const SAMPLE: &str = r#"{"a":[1,-0.5e+3,20E-1,0,true,false,null,[],{}], "b\u00e9\n" : {"c":"x\"y\\z\/é and a text of more than eight bytes"},"d":"{\"k\":1,\"é\":[\"a\",\"bc\",\"def\"],\"longer than eight\":\"\"}"}"#;

/// The sample with a few characters put in, taken out or cut off.
fn damaged(random: &mut Rng) -> String {
    let alphabet: Vec<char> = "{}[]\",:\\ \n\t\u{1}\u{7f}0123-+.eEutfnrlsaé".chars().collect();
    let mut text: Vec<char> = SAMPLE.chars().collect();
    for _ in 0..random.usize(..3) {
        let at = random.usize(..text.len());
        match random.usize(..7) {
            0 => text.truncate(at + 1),
            1 | 2 if text.len() > 1 => _ = text.remove(at),
            3 | 4 => text[at] = alphabet[random.usize(..alphabet.len())],
            _ => text.insert(at, alphabet[random.usize(..alphabet.len())]),
        }
    }
    text.into_iter().collect()
}

fn raw(text: &str) -> Raw<'_> {
    read_first(text).0.unwrap()
}

#[test]
fn accepts_and_reads_just_what_serde_json_does() {
    let mut random = Rng::with_seed(1);
    let mut valid = 0;
    for _ in 0..20_000 {
        let text = damaged(&mut random);
        let (skipped, length) = read_first::<IgnoredAny>(&text);
        let is_skipped = skipped.is_ok() && text[length..].trim_ascii().is_empty();
        assert_eq!(is_skipped, serde_json::from_str::<IgnoredAny>(&text).is_ok(), "{text}");

        match (parse(&text), serde_json::from_str::<serde_json::Value>(&text)) {
            (Ok(ours), Ok(theirs)) => {
                let written = write(&ours).unwrap();
                assert_eq!(serde_json::from_str::<serde_json::Value>(&written).unwrap(), theirs);
                valid += 1;
            }
            (Ok(_), Err(error)) => assert!(error.to_string().contains("out of range"), "{text}"),
            (Err(_), theirs) => assert!(theirs.is_err(), "{text}"),
        }
    }
    assert!((5_000..15_000).contains(&valid), "{valid}");
}

#[test]
fn each_start_of_a_value_is_cut_short() {
    for (end, _) in SAMPLE.char_indices() {
        let (outcome, length) = read_first::<IgnoredAny>(&SAMPLE[..end]);
        assert_eq!((outcome.err(), length), (Some(Error::CutShort), end));
    }
}

#[test]
fn keeps_every_digit() {
    assert_ne!(parse("18446744073709551616"), parse("18446744073709551617"));
}

#[test]
fn refuses_to_build_deep_nesting_and_skips_any() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(parse(&nested(128)).is_ok());
    assert_eq!(parse(&nested(129)), Err(Error::TooDeep));
    assert_eq!(raw(&nested(100_000)).text().len(), 200_000);
}

/// Few keys and values, so that members repeat. Now and then they are out of order, or doubled.
fn small_object(random: &mut Rng) -> String {
    const VALUES: [&str; 8] =
        ["2", "23", r#""x""#, "[1]", "{}", r#"{"a":2}"#, " 2", r#""{\"a\":2}""#];
    let mut keys: Vec<_> = ["a", "b", "c", "d"].into_iter().filter(|_| random.bool()).collect();
    if random.usize(..4) == 0 {
        keys.push("b");
        random.shuffle(&mut keys);
    }
    let member = |key: &&str| format!(r#""{key}":{}"#, VALUES[random.usize(..VALUES.len())]);
    format!("{{{}}}", keys.iter().map(member).collect::<Vec<_>>().join(","))
}

#[test]
fn sharing_changes_no_object() {
    let mut random = Rng::with_seed(1);
    let texts: Vec<String> = (0..20_000).map(|_| small_object(&mut random)).collect();
    let mut series = Series::default();
    for text in &texts {
        assert_eq!(series.parse(raw(text)), parse(text), "{text}");
    }
}

#[test]
fn a_raw_value_that_repeats_an_earlier_one_has_its_own_text() {
    let mut random = Rng::with_seed(1);
    let texts: Vec<String> = (0..5_000).map(|_| small_object(&mut random)).collect();
    let members = texts.iter().enumerate().map(|(index, text)| format!(r#""{index:04}":{text}"#));
    let object = format!("{{{}}}", members.collect::<Vec<_>>().join(","));
    let read: std::collections::BTreeMap<String, Raw> = raw(&object).read().unwrap();
    assert!(read.values().map(|raw| raw.text()).eq(&texts));
}

#[test]
fn an_object_under_a_known_heading_is_its_own_text_and_is_checked() {
    let object = |last: &str| format!(r#"{{"pad":"{}","last":{last}}}"#, "x".repeat(300));
    let sections = |later: &str| {
        format!(
            r#"[{{"at":"a","v":{}}},{{"at":"b","v":{{"v":2}}}},{{"at":"b","v":{{"v":3}}}},{{"at":"a","v":{later}}}]"#,
            object("1")
        )
    };
    #[derive(serde::Deserialize)]
    struct Section<'a> {
        #[serde(borrow, rename = "at")]
        _at: Heading<'a>,
        v: Raw<'a>,
    }
    for later in [object("1"), object("12"), object("1,\"more\":1")] {
        let text = sections(&later);
        assert_eq!(raw(&text).read::<Vec<Section>>().unwrap()[3].v.text(), later);
    }
    assert!(read_first::<Vec<Section>>(&sections(&object("1x"))).0.is_err());
}

#[test]
fn only_the_wanted_attributes_are_parsed() {
    let some = raw(r#"{"a":{"b":1},"b":[2],"c":null}"#).parse_some(|key| key != "a");
    assert_eq!(some, parse(r#"{"b":[2],"c":null}"#));
}
