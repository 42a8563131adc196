//! Texts in which white space only separates tokens. Each function gives `None` where it is not
//! sure where a token ends.

/// The tokens of SQL. A comment is one of them, since it may be a hint or hide the rest of its line.
pub fn sql(text: &str) -> Option<Vec<&str>> {
    let mut tokens: Vec<&str> = Vec::new();
    let mut rest = text.trim_ascii_start();
    while let Some(first) = rest.chars().next() {
        let (token, tail) = rest.split_at(sql_token_length(rest, first)?);
        // Escapes and dollar quotes differ between dialects.
        let is_quoted = token.starts_with(['\'', '"']);
        if token.contains('\\') || is_word(first) && token.matches('$').count() > 1 {
            return None;
        }
        tokens.push(token);
        rest = tail.trim_ascii_start();
        // `E'a'` is one literal, and so are two that only a line break or nothing separates.
        let gap = &tail[..tail.len() - rest.len()];
        if rest.starts_with(['\'', '"']) && (is_quoted || is_word(first) && token.len() == 1) {
            tokens.push(if gap.contains('\n') { "\n" } else { &gap[..gap.len().min(1)] });
        }
    }
    Some(tokens)
}

/// The length of the token that `rest` starts with. `first` is its first character.
fn sql_token_length(rest: &str, first: char) -> Option<usize> {
    let length = if rest.starts_with("--") {
        rest.lines().next()?.trim_end().len()
    } else if rest.starts_with("/*") {
        let end = rest.find("*/")? + 2;
        // Dialects differ on whether comments nest.
        if rest[1..end].contains("/*") {
            return None;
        }
        end
    } else if first == '\'' || first == '"' {
        rest[1..].find(first)? + 2
    } else if is_word(first) {
        run_length(rest, is_word)
    } else if is_operator(first) {
        let operators = &rest[..run_length(rest, is_operator)];
        let comment_starts = [operators.find("--"), operators.find("/*")];
        comment_starts.into_iter().flatten().min().unwrap_or(operators.len())
    } else {
        first.len_utf8()
    };
    Some(length)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || "_$.".contains(c)
}

fn is_operator(c: char) -> bool {
    "+-*/<>=~!@#%^&|`?:".contains(c)
}

/// The tokens of JSON in which a `{{placeholder}}` may stand for any value.
pub fn json_template(text: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_ascii_start();
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("{{") {
            rest.find("}}")? + 2
        } else if first == '"' {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            strings.next()?.ok()?;
            strings.byte_offset()
        } else if "{}[]:,".contains(first) {
            1
        } else {
            run_length(rest, |c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        if length == 0 {
            return None;
        }
        let (token, tail) = rest.split_at(length);
        tokens.push(token);
        rest = tail.trim_ascii_start();
    }
    Some(tokens)
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sql_layout_is_only_what_lies_between_tokens() {
        assert_eq!(
            sql("IF a>1 THEN RETURN 'x'; END"),
            sql("IF a > 1 THEN\n  RETURN\n'x' ;\nEND\n")
        );
        for (one, other) in [
            ("'a b'", "'a  b'"),
            ("a >= 1", "a > = 1"),
            ("a -- b\nc", "a -- b c"),
            ("a +-- b\nc", "a +-- b c"),
            ("'a'\n'b'", "'a' 'b'"),
            ("'a''b'", "'a' 'b'"),
            ("E'a'", "E 'a'"),
        ] {
            assert_ne!(sql(one).unwrap(), sql(other).unwrap(), "{one}");
        }
        for unsure in ["$$a  b$$", "$x$ a $x$", r"E'a\' b'", "'open", "/* a /* b */ c */"] {
            assert_eq!(sql(unsure), None, "{unsure}");
        }
    }

    #[test]
    fn a_placeholder_or_a_string_is_one_token() {
        assert_eq!(json_template("{\"a\":{{b.c}}}"), json_template("{\n  \"a\": {{b.c}}\n}\n"));
        assert_ne!(json_template("{\"a b\":{{c}}}"), json_template("{\"a  b\":{{c}}}"));
        assert_eq!(json_template("{\"a\": %b%}"), None);
    }
}
