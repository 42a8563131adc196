use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::name::{Meaning, Name};
use super::place::Place;
use super::screen::{self, Screen};
use super::shape::Shape;
use super::table::TABLE;
use super::text;
use crate::testing::seeded;
use crate::value::Value;
use crate::value::secret::PLACEHOLDER;

#[test]
fn each_syntax_hides_what_its_examples_mark_and_no_more() {
    let mut wrong = Vec::new();
    for example in TABLE.syntaxes.iter().flat_map(|syntax| &syntax.examples) {
        let parts = example.split(['«', '»']).enumerate();
        let expected: String =
            parts.map(|(at, part)| if at % 2 == 0 { part } else { PLACEHOLDER }).collect();
        let redacted = text::redact(&example.replace(['«', '»'], ""));
        wrong.extend((redacted != expected).then_some((example, redacted)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_syntax_has_an_example_that_it_matches() {
    for syntax in &TABLE.syntaxes {
        let example = syntax.examples[0].replace(['«', '»'], "");
        assert!(syntax.regex.anywhere().is_match(example.as_bytes()), "{example}");
    }
}

#[test]
fn each_credential_is_cited_and_hidden_unless_it_reads_as_a_name() {
    const BODY: &str = "Zq8vK2mXp4Lr9Tw7Zq8vK2mX";
    for credential in &TABLE.credentials {
        assert!(credential.source.starts_with("https://"));
        let starts = credential.starts.iter().map(|sign| format!("{sign}{BODY}"));
        for token in starts.chain(credential.holds.iter().map(|sign| format!("{BODY}{sign}abc"))) {
            assert_eq!(text::redact(&format!("run {token} && ls")), "run (sensitive) && ls");
        }
        for url in credential.url.iter() {
            let redacted = text::redact(&format!("post {url}{BODY} && ls"));
            assert_eq!(redacted, format!("post {url}(sensitive) && ls"));
        }
        for name in credential.starts.iter().map(|sign| format!("{sign}cluster-production-eu")) {
            assert_eq!(text::redact(&name), name);
        }
    }
}

#[test]
fn keys_as_people_spell_them() {
    for (meaning, keys) in [
        (
            Meaning::Secret,
            "password ApiKey APIToken clientsecret PGPASSWORD PROXY_PASSWORD token_b64",
        ),
        (
            Meaning::Secret,
            "SECRET_KEY_BASE DB_PASSWORD_PROD smtp/password secret_string bindpw password2",
        ),
        (
            Meaning::Doubtful,
            "service_key authorization api_keys http_tokens tlsSecret PASSWORD_FOR_CI",
        ),
        (Meaning::Secret, "NEXTAUTH_SECRET existing_db_password"),
        (
            Meaning::Faint,
            "key fs.account.key.example.net API_KEY_SERVICE token.actions.example.com:sub",
        ),
        (Meaning::Reference, "existingSecret secretKeyRef secret_name existingSecretPasswordKey"),
        (Meaning::Label, "token_ttl kms_key public_key secret_id secret_arn PASSWORD_FILE"),
        (Meaning::Value, "value header_value ParameterValue"),
        (Meaning::Nothing, "proxy_pass bypass creation_token user_count_limit"),
    ] {
        for key in keys.split(' ') {
            assert_eq!(Name::of(key).meaning, meaning, "{key}");
        }
    }
}

#[test]
fn values_by_their_shape() {
    for (shape, values) in [
        (Shape::Placeholder, "${PW} $(cat) {{.pw}} $PASSWORD var.token <password>"),
        (Shape::Setting, "true NONE 443 30d 1h30m 512Mi hours"),
        (
            Shape::Reference,
            "arn:aws:kms:eu:1:key/a 0.0.0.0/0 ::/0 vpc-0a1b2c3d4e5f60718 /run/secrets/db",
        ),
        (
            Shape::Reference,
            "10.0.0.0/8,10.1.0.0/16 https://example.com/health projects/a/secrets/b",
        ),
        (
            Shape::Locator,
            "db.example.com registry.example.com/web:3f2a9c1d 1.9.0 us-east-1 app/3f2a9c1d8e.zip",
        ),
        (Shape::Id, "4be17c09a3d2485f9c60e7b1d8a2f354 123456789012 Z0123456789ABCDEFGHIJ"),
        (Shape::Word, "orders Standard COGNITO 5432 argon2id"),
        (Shape::Name, "orders-prod AWS_IAM loadBalancer correct-horse-battery-staple"),
        (
            Shape::Other,
            "hunter2 Summer2024! Zq8vK2mXp4Lr9Tw7 $Zq8vK2mXp4 /Zq8vK2m4/Xp4Lr9Tw7 xkqzvbnwt",
        ),
    ] {
        for value in values.split(' ') {
            assert_eq!(Shape::of(value), shape, "{value}");
        }
    }
}

/// Values over few keys and texts, so that one often repeats a part of the one before.
fn object() -> impl Strategy<Value = Value> {
    let keys =
        select(vec![vec!["name", "value"], vec!["kind", "data"], vec!["password"], vec!["args"]]);
    let texts =
        ["Secret", "password", "plain", "plain", "Zq8vK2mXp4", "****", "--token", "TOKEN=a"];
    let text = select(texts.to_vec()).prop_map(Value::from);
    let map_of = move |child: BoxedStrategy<Value>| {
        (keys.clone(), vec(child, 2))
            .prop_map(|(keys, values)| Value::map(keys.iter().map(|key| (*key).into()).zip(values)))
    };
    let nest = map_of.clone();
    map_of(
        text.prop_recursive(2, 6, 2, move |child| {
            let as_json = |map: Value| Value::string(&crate::value::json::write(&map).unwrap());
            prop_oneof![
                vec(child.clone(), 0..3).prop_map(Value::from_iter),
                nest(child.clone()),
                nest(child).prop_map(as_json),
            ]
        })
        .boxed(),
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_was_screened_before_changes_no_answer(objects in vec(object(), 2..24), resource_type in select(&["box", "token"][..])) {
        let place = Place::of_object(resource_type, "a");
        for earlier in objects.iter().filter(|object| screen::is_clean(object, place)) {
            for object in &objects {
                let mut screen = Screen::default();
                prop_assert!(screen.is_clean(earlier, place));
                prop_assert_eq!(screen.is_clean(object, place), screen::is_clean(object, place));
            }
        }
    }

    #[test]
    fn any_scraps_of_syntax_give_spans_that_can_be_cut_out(
        text in r#"(password|token|--|=|:| |\n|"|'|\\|\[|\{|\}|;|&|é|\|\n|->|://|@|\$6\$|ghp_|Zq8vK2mX|kind: Secret\ndata:|mysql -p|</|>){0,14}"#,
    ) {
        prop_assert!(text::secrets(&text).into_iter().all(|span| text.get(span).is_some()));
    }
}
