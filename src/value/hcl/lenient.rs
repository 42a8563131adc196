//! Vault, Consul and Nomad read HCL 1, which is freer with line breaks and commas than the HCL 2
//! that hcl-edit parses.

use std::ops::Range;

enum Piece<'a> {
    /// A string or a heredoc.
    Literal(&'a str),
    Comment(&'a str),
    Other(char),
}

fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let (piece, length) = match (literal_length(rest), comment_length(rest)) {
            (Some(length), _) => (Piece::Literal(&rest[..length]), length),
            (_, Some(length)) => (Piece::Comment(&rest[..length]), length),
            _ => (Piece::Other(first), first.len_utf8()),
        };
        rest = &rest[length..];
        Some(piece)
    })
}

/// One that is never closed runs to the end, where the parser refuses it.
fn literal_length(text: &str) -> Option<usize> {
    if text.starts_with('"') {
        return Some(text.len() - super::unquote(text).map_or(0, |(_, rest)| rest.len()));
    }
    let mut lines = text.strip_prefix("<<")?.split_inclusive('\n');
    let opening = lines.next()?;
    let tag = opening.trim_start_matches('-').trim_end();
    let mut length = "<<".len() + opening.len();
    for line in lines {
        length += line.len();
        if line.trim() == tag {
            break;
        }
    }
    Some(length)
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with('#') || text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let inside = text.strip_prefix("/*")?;
    Some(inside.find("*/").map_or(text.len(), |end| end + "/**/".len()))
}

pub fn comments(text: &str) -> Vec<&str> {
    comment_spans(text).into_iter().map(|span| text[span].trim_end()).collect()
}

pub fn comment_spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for piece in pieces(text) {
        let length = match piece {
            Piece::Literal(text) | Piece::Comment(text) => text.len(),
            Piece::Other(other) => other.len_utf8(),
        };
        if matches!(piece, Piece::Comment(_)) {
            spans.push(start..start + length);
        }
        start += length;
    }
    spans
}

/// The same text with each `{` on the line of its header, and one member to a line between braces.
/// Every edit adds a line break, so one that fell inside a string would make the text invalid.
pub fn as_hcl_2(text: &str) -> String {
    let mut strict = String::with_capacity(text.len() + text.len() / 8);
    let mut open_brackets = Vec::new();
    let mut end_of_code = 0;
    for piece in pieces(text) {
        match piece {
            Piece::Literal(text) | Piece::Comment(text) => strict.push_str(text),
            Piece::Other('{') => {
                if strict[end_of_code..].trim().is_empty() {
                    strict.truncate(end_of_code);
                }
                strict.push_str(" {\n");
            }
            Piece::Other('}') => strict.push_str("\n}"),
            Piece::Other(',') if open_brackets.last() == Some(&'{') => strict.push('\n'),
            Piece::Other(other) => strict.push(other),
        }
        match piece {
            Piece::Other(bracket @ ('{' | '[' | '(')) => open_brackets.push(bracket),
            Piece::Other('}' | ']' | ')') => _ = open_brackets.pop(),
            _ => {}
        }
        let is_code = match piece {
            Piece::Literal(_) => true,
            Piece::Comment(_) => false,
            Piece::Other(other) => !other.is_whitespace(),
        };
        if is_code {
            end_of_code = strict.len();
        }
    }
    strict
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_comments_but_not_globs_addresses_or_heredocs() {
        let text = "# one\npath \"a/*\" { /* two\n*/ url = \"https://b#c\" // three\n d = <<EOT\n# e\nEOT\n}";
        assert_eq!(comments(text), ["# one", "/* two\n*/", "// three"]);
    }
}
