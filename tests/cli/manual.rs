//! The manual's examples print what it shows, and its links lead somewhere.
//!
//! `TRYCMD=overwrite cargo test --test cli manual` renews the output in its `console` blocks.
//! Read the diff: a `...` that stood for lines left out may need to be put back.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(Path::new(ROOT).join(folder)).sort_by_file_name();
    entries.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}

fn pages() -> Vec<PathBuf> {
    let docs = files_in("docs").filter(|file| file.extension() == Some("md".as_ref()));
    docs.chain([Path::new(ROOT).join("README.md")]).collect()
}

#[test]
fn every_relative_link_resolves() {
    let mut checked = 0;
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&page).iter().filter(|link| !link.contains("://")) {
            checked += 1;
            if !resolves(&page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(checked > 0, "the manual has no links");
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

fn links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let targets = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    targets.map(|target| target.into_string()).collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|name| name == anchor))
}

/// The names that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading.push_str(&words),
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

/// The examples are written for a POSIX shell, and print its paths.
#[cfg(unix)]
mod examples {
    use std::os::unix::fs::symlink;
    use std::path::Path;
    use std::{env, fs};

    use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

    use super::{ROOT, files_in, pages};
    use crate::support::{Sandbox, TFSIFT};

    #[test]
    fn print_what_the_manual_shows() {
        let mut pages_run = 0;
        for page in pages() {
            let text = fs::read_to_string(&page).unwrap();
            let commands = commands(&text);
            if !commands.is_empty() {
                run(&page, &commands);
                pages_run += 1;
            }
        }
        assert!(pages_run > 0, "the manual has no examples");
    }

    /// What follows each `$` in the page's `console` blocks.
    fn commands(text: &str) -> Vec<&str> {
        let blocks = Parser::new(text).into_offset_iter().filter_map(|(event, span)| match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                (&*language == "console").then(|| &text[span])
            }
            _ => None,
        });
        blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("$ ")).collect()
    }

    /// Runs a page's examples in order, in a clone of their own, since some of them write files.
    fn run(page: &Path, commands: &[&str]) {
        // trycmd has no `cd`, so one may open a page, and then holds for all of it.
        let (folder, commands) = match commands[0].strip_prefix("cd ") {
            Some(folder) => (folder, &commands[1..]),
            None => (".", commands),
        };
        // trycmd would skip any other program, and pass.
        for command in commands {
            let is_known = command.starts_with("tfsift ") || command.starts_with("cat ");
            assert!(is_known, "{}: cannot run `{command}`", page.display());
        }

        let sandbox = fresh_clone();
        let copy = sandbox.path().join(page.file_name().unwrap());
        fs::copy(page, &copy).unwrap();
        // trycmd runs NAME.md in the folder NAME.in.
        symlink(sandbox.path().join(folder), copy.with_extension("in")).unwrap();
        // trycmd can add to the environment, but cannot clear it.
        let isolated = sandbox.script("tfsift", r#"exec env -i HOME="$HOME" "$BINARY" "$@""#);

        trycmd::TestCases::new()
            .register_bin("tfsift", Path::new(&isolated))
            .register_bin("cat", which::which("cat").unwrap())
            .env("BINARY", TFSIFT)
            .env("HOME", sandbox.state().display().to_string())
            .case(&copy)
            .run();

        if env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
            fs::copy(&copy, page).unwrap();
        }
    }

    fn fresh_clone() -> Sandbox {
        let sandbox = Sandbox::new();
        for file in files_in("examples").chain(files_in("tests/fixtures")) {
            let name = file.strip_prefix(ROOT).unwrap().to_str().unwrap();
            sandbox.write(name, fs::read(&file).unwrap());
        }
        // A patch names its files from the top of the repository.
        fs::create_dir(sandbox.path().join(".git")).unwrap();
        // The search for settings must not go on into the caller's folders.
        sandbox.write(".tfsift.toml", "version = 1\n");
        sandbox
    }
}
