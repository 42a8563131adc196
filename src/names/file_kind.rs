//! The kind of file that a name says its text is.

use super::Memo;
use super::words::{ends_in, has_any, is_one_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Json,
    Yaml,
    Hcl,
    /// A script, a properties file or prose: whatever it parses as, its reader takes it otherwise.
    Other,
}

impl FileKind {
    /// By its extension, or else by its words: `app.properties`, `yaml_body`.
    pub fn of(name: &str) -> Option<Self> {
        thread_local!(static KINDS: Memo<Option<FileKind>> = Memo::default());
        KINDS.with(|kinds| kinds.get_or(name, || Self::named_by(name)))
    }

    fn named_by(name: &str) -> Option<Self> {
        const OTHERS: &str = "sh bash zsh ps1 bat cmd py rb pl lua js ts groovy gradle kts sql mk properties \
            ini toml env txt md csv xml html rego vcl service cron";
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let kinds = [("json", Self::Json), ("yaml yml", Self::Yaml), ("hcl tf nomad", Self::Hcl)];
        if let Some((_, kind)) = kinds.iter().find(|(known, _)| is_one_of(extension, known)) {
            return Some(*kind);
        }
        if is_one_of(extension, OTHERS)
            || ends_in(name, "makefile dockerfile procfile jenkinsfile corefile caddyfile crontab")
        {
            return Some(Self::Other);
        }
        let words = [("yaml yml", Self::Yaml), ("json", Self::Json), ("hcl", Self::Hcl)];
        words.iter().find(|(known, _)| has_any(name, known)).map(|(_, kind)| *kind)
    }
}
