//! What the unit tests share.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

use crate::plan;
use crate::review::{Input, Review};
use crate::rules::Rules;

/// The same few cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make it a fuzzer.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn fixture(path: &str) -> String {
    fs::read_to_string(fixtures().join(path)).unwrap()
}

fn fixtures() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures"].iter().collect()
}

/// A folder of `tests/fixtures/cases`.
#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub json: String,
    /// The same plan as the engine prints it.
    pub text: Option<String>,
    pub labels: serde_json::Value,
}

impl std::fmt::Debug for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

pub fn cases() -> Vec<Case> {
    let case = |folder: fs::DirEntry| {
        let read = |name| fs::read_to_string(folder.path().join(name));
        Case {
            name: folder.file_name().into_string().unwrap(),
            json: read("plan.json").unwrap(),
            text: read("plan.txt").ok(),
            labels: serde_json::from_str(&read("expect.json").unwrap()).unwrap(),
        }
    };
    let folders = fs::read_dir(fixtures().join("cases")).unwrap();
    let mut cases: Vec<_> = folders.map(Result::unwrap).map(case).collect();
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    assert!(!cases.is_empty());
    cases
}

pub fn review(inputs: &[&str]) -> Review {
    let drafts = inputs.iter().flat_map(|input| plan::parse(input).unwrap());
    review_of(plan::conceal(drafts.collect()), Rules::default())
}

pub fn review_of(plans: impl IntoIterator<Item = plan::Plan>, rules: Rules) -> Review {
    let input = |(index, plan)| Input::alone(format!("unit{index}"), plan);
    Review::new(plans.into_iter().enumerate().map(input).collect(), rules, Vec::new())
}

/// A folder with these files in it.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Of a plan whose source is in `folder`.
pub fn review_in(folder: &Path, plan: &str) -> Review {
    let plan = plan::read(plan).unwrap().remove(0);
    let sources = crate::host::source::find(&[folder], &plan);
    let input = Input { sources, ..Input::alone("unit".into(), plan) };
    Review::new(vec![input], Rules::default(), Vec::new())
}
