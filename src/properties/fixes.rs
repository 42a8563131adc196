//! Whatever tfsift writes for a person to paste can be read back.

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body as Hcl;
use proptest::prelude::*;

use super::generate;
use crate::plan::{Address, Key};
use crate::review::Review;
use crate::review::fix::Body;
use crate::rules::{Paste, Rules};
use crate::testing::{cases, review, seeded};
use crate::value::{Pattern, hcl};

/// How many fixes there are to copy.
fn check_fixes(review: &Review) -> usize {
    let fixes = (0..review.resources.len()).flat_map(|index| review.fixes(index));
    let parses = |body: &Body| match body {
        Body::Advice => true,
        Body::Paste(Paste::Settings, text) => Rules::parse("fix", text).is_ok(),
        Body::Paste(_, text) => text.parse::<Hcl>().is_ok(),
        Body::Command(text) => text.lines().all(|line| shlex::split(line).is_some()),
    };
    fixes.inspect(|fix| assert!(parses(&fix.body), "{fix:#?}")).filter_map(|fix| fix.text()).count()
}

#[test]
fn every_fix_of_every_fixture_parses() {
    let cases = cases();
    let inputs = cases.iter().flat_map(|case| case.text.iter().chain([&case.json]));
    assert!(inputs.map(|input| check_fixes(&review(&[input]))).sum::<usize>() > cases.len());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_fix_and_path_of_any_plan_parses(plan in generate::plan()) {
        let review = review(&[&plan.to_string()]);
        check_fixes(&review);
        for judged in review.resources.iter().flat_map(|resource| &resource.changes) {
            let path = &judged.change.path;
            prop_assert!(path.to_string().parse::<Pattern>().is_ok_and(|pattern| pattern.matches(path)), "{path}");
        }
    }

    #[test]
    fn a_quoted_string_means_the_same_to_hcl(text in generate::text()) {
        let quoted = hcl::quote(&text);
        let parsed: Expression = quoted.parse().unwrap();
        prop_assert_eq!(parsed.as_str(), Some(text.as_str()));
        prop_assert_eq!(hcl::unquote(&quoted), Some((text, "")));
    }

    #[test]
    fn an_address_keeps_its_keys(outer in generate::text(), inner in generate::text()) {
        let text = format!("module.m[{}].box.a[{}]", hcl::quote(&outer), hcl::quote(&inner));
        let Address { module, key, .. } = Address::parse(&text).unwrap();
        let name = |text: &str| Some(Key::Name(text.into()));
        prop_assert_eq!((&module[0].key, key), (&name(&outer), name(&inner)));
    }
}
