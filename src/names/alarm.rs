//! Names that are enough to hide a value. A false alarm costs a glance.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::words;

#[derive(Clone, Copy)]
pub enum Alarm {
    Secret,
    /// A command's flag that takes a secret: `password`, but not the switch `no-password`.
    SecretFlag,
    /// In a URL's query.
    Signature,
}

impl Alarm {
    pub fn is_in(self, name: &str) -> bool {
        match self {
            Self::Secret => names_secret(name),
            Self::SecretFlag => {
                names_secret(name)
                    && !words::has_any(name, "no ask use with without skip show generate")
            }
            Self::Signature => words::ends_in(name, "sig signature"),
        }
    }
}

/// `password` and `service_account_token` name a secret; `secret_name` and `token_ttl` do not.
fn names_secret(key: &str) -> bool {
    const ALONE: &str = "password passwords passwd pass pwd passphrase secret token apikey psk credential \
        credentials authorization secretkey privatekey accesskey";
    const BEFORE_KEY: &str = "api private secret access account shared preshared license licence \
        master auth encryption signing client app application integration routing admin primary \
        secondary instrumentation subscription";
    const ENCODINGS: &str = "wo b64 base64 pem hash plain plaintext json";
    // This runs for every key of a plan, and nearly all of them fail the quick test.
    static FRAGMENTS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let fragments =
            ["pass", "pwd", "secret", "token", "key", "psk", "cred", "authoriz", "string"];
        AhoCorasick::builder().ascii_case_insensitive(true).build(fragments).ok()
    });
    if FRAGMENTS.as_ref().is_some_and(|fragments| !fragments.is_match(key)) {
        return false;
    }
    let (mut previous, mut last) = ("", "");
    for word in words::split(key) {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
        if !word.is_empty() && !words::is_one_of(word, ENCODINGS) && !matches!(word, "b" | "base") {
            (previous, last) = (last, word);
        }
    }
    let is = |word, list| words::is_one_of(word, list);
    is(last, ALONE) && !(is(last, "pass") && is(previous, "proxy by"))
        || is(last, "key") && is(previous, BEFORE_KEY)
        || is(last, "string value") && is(previous, "secret connection password token")
        || last.len() > 8 && last.to_ascii_lowercase().ends_with("password")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_name_a_secret() {
        for key in [
            "password",
            "api_key",
            "ApiKey",
            "clientSecret",
            "PGPASSWORD",
            "token_b64",
            "proxy.password",
        ] {
            assert!(names_secret(key), "{key}");
        }
        for key in ["secret_name", "token_ttl", "kms_key", "key", "http_tokens", "proxy_pass"] {
            assert!(!names_secret(key), "{key}");
        }
    }
}
