//! Finds the lines of a diagnostic that quote the configuration, since they may hold a secret.

/// Tells the lines in which a diagnostic quotes the configuration or its values.
#[derive(Default)]
pub struct SourceQuotes {
    /// Within a list that began `with local.a as "x",`.
    is_listing: bool,
}

impl SourceQuotes {
    /// Takes each line in turn, without its box or indentation.
    pub fn include(&mut self, text: &str) -> bool {
        let words: Vec<&str> = text.splitn(4, ' ').collect();
        self.is_listing = match words[..] {
            ["with", _, "as" | "set", _] => true,
            [_, "as" | "set", ..] => self.is_listing,
            _ => false,
        };
        let is_numbered = words[0].strip_suffix(':').is_some_and(is_number);
        is_numbered || self.is_listing || text.starts_with(['├', '│', '|'])
    }
}

pub(super) fn is_number(text: &str) -> bool {
    text.parse::<usize>().is_ok()
}
