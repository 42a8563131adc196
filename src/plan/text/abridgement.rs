//! The dots and words with which people shorten or censor a plan that they paste.

use super::line::PlanLine;

const DOTS: [&str; 3] = ["..", "…", ". ."];
/// The starts of the words that say that something was left out.
const WORDS: [&str; 12] = [
    "snip", "omit", "redact", "truncat", "trim", "skip", "remov", "elid", "cut", "more", "etc",
    "same",
];

/// A line such as `...`, `[…]`, `<snip>` or `# 40 lines omitted`, which stands for any number of others.
pub fn is_gap(line: &PlanLine) -> bool {
    let has_dots = |text: &str| DOTS.iter().any(|dots| text.starts_with(dots));
    let inside = line.body.trim_start_matches(['#', '/', '(', '[', '<', '{', '-', '*', ' ']);
    let is_annotation = inside.len() < line.body.len() && !inside.contains(['"', '=']);
    let says_so = |word: &str| WORDS.iter().any(|start| word.to_lowercase().starts_with(start));
    has_dots(line.text.trim_start())
        || has_dots(inside)
        || is_annotation && inside.split(' ').any(says_so)
}

/// What follows a stand-in for one value, such as `...`, `{ ... }`, `<redacted>` or `REDACTED`.
pub fn after_stand_in(text: &str) -> Option<&str> {
    let is_word = |c: char| c.is_ascii_uppercase() || "x_.…".contains(c);
    let closer = match text.chars().next()? {
        '<' if !text.starts_with("<<") => '>',
        '[' => ']',
        '{' => '}',
        '(' => ')',
        _ => {
            let rest = text.trim_start_matches(is_word);
            let is_whole_word = rest.is_empty() || rest.starts_with([' ', ',']);
            return (is_whole_word && rest.len() + 2 <= text.len()).then_some(rest);
        }
    };
    let (_, rest) = text.split_once(closer)?;
    let stand_in = &text[..text.len() - rest.len()];
    (closer == '>' || is_gap(&PlanLine::of(stand_in))).then_some(rest)
}

/// An author's pointer at the end of a line, such as `<-- this one`.
pub fn is_pointer(text: &str) -> bool {
    ["<-", "<=", "<<<", "←", "//", "# <"].iter().any(|start| text.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_told_from_a_value() {
        for gap in ["...", "  ~ ....", "[…]", ". . .", "# ...", "<snip>", "(40 lines omitted)"] {
            assert!(is_gap(&PlanLine::of(gap)), "{gap}");
        }
        for text in [r#""...","#, r#"["more"]"#, "+ skip = true", "more {", "# why is this here?"] {
            assert!(!is_gap(&PlanLine::of(text)), "{text}");
        }
    }

    #[test]
    fn a_stand_in_is_told_from_a_value() {
        for stand_in in
            ["...", "{ ... }", "[...]", "<my account>", "REDACTED", "[redacted]", "xxxx"]
        {
            assert_eq!(after_stand_in(&format!("{stand_in} -> null")), Some(" -> null"));
        }
        for text in ["<<-EOT", "[1, 2]", "{", "var.name", "Xavier"] {
            assert_eq!(after_stand_in(text), None, "{text}");
        }
    }
}
