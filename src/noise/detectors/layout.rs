//! One document in two texts. It would be wrong for a reader that hashes or signs the bytes, and
//! for text that only happens to parse, which nearly any text does as YAML.

use super::spelling::UNKNOWN_READER;
use crate::diff::{Edit, Respelling};
use crate::names::{FileKind, Support, Veto};
use crate::noise::author::LastWrite;
use crate::noise::context::ChangeContext;
use crate::noise::likeness::Likeness;
use crate::noise::{Finding, Kind, reader};
use crate::value::{Document, Format, Side, Value, are_sort_fields};

const SAME_TREE: &str = "Both texts parse to the same document, and only the layout differs.";
const LAYOUT: Finding = Finding::proved(Kind::Equivalent, SAME_TREE);
const OTHER_FORMAT: &str = "One text is JSON and the other YAML, and both are the same document.";
const FIRST_VALUE_ONLY: &str = "The engine prints only the first JSON value in a string, so a later one may differ. The plan's JSON would settle it.";

pub fn detect(context: &ChangeContext) -> Option<Finding> {
    let Edit::Respelled(respelling, old, new) = context.edit else { return None };
    match (respelling, old, new) {
        (Respelling::Layout, Value::Document(old), Value::Document(new)) => {
            as_far_as_shown(layout(context, old, new)?, old)
        }
        (Respelling::KeyOrder, ..) => is_no_index(context).then_some(LAYOUT),
        (Respelling::KeyQuotes, ..) => {
            Some(LastWrite::of(context)?.finding(Kind::Equivalent, Likeness::Quotes.sentence()))
        }
        // A comment can be a directive, so only a rule can say that it is dropped.
        (Respelling::Comments | Respelling::Layout, ..) => None,
    }
}

/// A text plan prints a JSON string as its first value, with the keys sorted.
pub fn as_far_as_shown(finding: Finding, document: &Document) -> Option<Finding> {
    if !document.is_elided() {
        return Some(finding);
    }
    let may_be_ordered =
        |value: &Value| value.as_map().is_some_and(|map| are_sort_fields(map.values()));
    (!document.tree().any(&may_be_ordered)).then(|| finding.doubted(FIRST_VALUE_ONLY))
}

fn layout(context: &ChangeContext, old: &Document, new: &Document) -> Option<Finding> {
    let declared = reader::declared_kind(context, context.path.len());
    let is_named = Support::Document.is_in(context.path.name());
    let sentence = if old.format == new.format { SAME_TREE } else { OTHER_FORMAT };
    let likely = || Some(Finding::likely(Kind::Equivalent, sentence, UNKNOWN_READER));
    let on_record = || Some(LastWrite::of(context)?.finding(Kind::Equivalent, sentence));
    if old.format != new.format {
        return match declared {
            Some(FileKind::Yaml) => likely(),
            Some(FileKind::Json | FileKind::Hcl | FileKind::Other) => None,
            None if is_named => likely(),
            None => on_record(),
        };
    }
    // Lines of `key: value` are a properties file, or headers, as often as they are YAML.
    let is_nested = old.tree().children().any(Value::is_container);
    match (old.format, declared) {
        (Format::Base64, _) => None,

        (Format::Json, Some(FileKind::Json | FileKind::Yaml)) => Some(LAYOUT),
        (Format::Json, _) if is_named => Some(LAYOUT),
        (Format::Json, _) => likely(),

        (Format::Yaml | Format::YamlStream, Some(FileKind::Yaml)) => Some(LAYOUT),
        (Format::Yaml | Format::YamlStream, _) if is_named || is_nested => likely(),
        (Format::Yaml | Format::YamlStream, _) => on_record(),

        (Format::Hcl, Some(FileKind::Hcl)) => Some(LAYOUT),
        (Format::Hcl, _) if is_named => likely(),
        (Format::Hcl, _) => on_record(),
    }
}

/// `{"min": 1, "max": 1}` has the shape of an index, and only its name could make it one.
fn is_no_index(context: &ChangeContext) -> bool {
    let is_json_or_yaml =
        context.innermost_document().is_some_and(|enclosing| match enclosing.document.format {
            Format::Json | Format::Yaml | Format::YamlStream => true,
            Format::Hcl | Format::Base64 => false,
        });
    let fields = context.ancestor(context.path.len(), Side::After);
    let is_one = |field: &Value| field.as_scalar() == Some("1");
    is_json_or_yaml
        && !context.path.keys().rev().take(2).any(|key| Veto::Index.is_in(key))
        && fields.is_some_and(|fields| fields.children().all(is_one))
}

#[cfg(test)]
mod tests {
    use crate::noise::testing::{edit, update};

    #[test]
    fn layout_is_noise_and_an_edit_or_a_comment_is_not() {
        for (key, old, same, different) in [
            ("event_pattern", "{\"a\":1,\"b\":2}", "{ \"b\": 2, \"a\": 1 }", "{\"a\":1,\"b\":3}"),
            ("yaml", "a:\n  - x\n", "\"a\":\n- \"x\"\n", "# on\na:\n  - x\n"),
            ("rules_hcl", "a \"b\" { c = 1 }", "a \"b\" {\n  c=1\n}\n", "# on\na \"b\" { c = 1 }"),
        ] {
            assert_eq!(edit(key, old, same).verdict(), "noise", "{same}");
            assert_eq!(edit(key, old, different).verdict(), "real", "{different}");
        }
    }

    #[test]
    fn yaml_needs_a_name_or_some_nesting() {
        let quoted = |key| edit(key, "a: x\nb: z\n", "a: \"x\"\nb: z\n");
        assert_eq!(quoted("app.yaml").verdict(), "noise");
        assert_eq!(quoted("settings").verdict(), "real");
        assert_eq!(quoted("settings").again().verdict(), "likely");
        assert_eq!(quoted("app.properties").again().verdict(), "real");
        assert_eq!(edit("settings", "a:\n  b: x\n", "a: {b: x}\n").verdict(), "likely");
        assert_eq!(edit("app.json", "{\"a\":{\"b\":1}}", "a:\n  b: 1\n").verdict(), "real");
        assert_eq!(edit("hook", "echo a: b\n  c\n", "echo a: b c\n").again().verdict(), "real");
    }

    #[test]
    fn json_and_hcl_are_proved_only_where_the_key_names_their_reader() {
        assert_eq!(edit("insecure_value", "{\"a\":1}", "{ \"a\": 1 }").verdict(), "likely");
        let swapped = |key| edit(key, "ext {\n a = 1\n b = 2\n}", "ext {\n b = 2\n a = 1\n}");
        assert_eq!(swapped("policy").verdict(), "likely");
        assert_eq!(swapped("settings").verdict(), "real");
        assert_eq!(swapped("build.gradle").again().verdict(), "real");
    }

    #[test]
    fn a_file_inside_hcl_is_a_payload_and_nothing_inside_hcl_comes_back() {
        let job = |data: &str| format!("template {{\n  data = <<EOT\n{data}\nEOT\n}}\n");
        assert_eq!(edit("hcl", &job("{\"a\":1}"), &job("{ \"a\": 1 }")).verdict(), "real");
        let kept = "path \"kv\" { can = [1] }\n";
        let removed = edit("hcl", &format!("{kept}path \"sys\" {{ can = [2] }}\n"), kept);
        assert_eq!(removed.again().verdict(), "real");
    }

    #[test]
    fn a_comment_that_moves_is_no_layout() {
        assert_eq!(edit("yaml", "a: x # pin\nb: z\n", "a: x\nb: z # pin\n").verdict(), "real");
        assert_eq!(edit("yaml", "a: x # pin\nb: z\n", "b: z\na: 'x' # pin\n").verdict(), "noise");
    }

    #[test]
    fn a_name_beside_a_value_says_what_file_it_is() {
        let entry =
            |name: &str, text: &str| serde_json::json!({"path": name, "value": text}).to_string();
        let nested = |name| update(&entry(name, "a:\n  b: x\n"), &entry(name, "a: {b: x}\n"));
        assert_eq!(nested("app/settings.yml").verdict(), "noise");
        assert_eq!(nested("app/start.sh").verdict(), "real");
    }

    #[test]
    fn the_bytes_of_a_payload_count() {
        assert_eq!(edit("user_data", "{\"a\":1}", "{ \"a\": 1 }").verdict(), "real");
        assert_eq!(edit("yaml", "run: '{\"a\":1}'\n", "run: '{ \"a\": 1 }'\n").verdict(), "real");
    }

    #[test]
    fn key_order_counts_in_an_index_or_a_sort() {
        let swapped = |name: &str, direction: &str| {
            let old = format!(r#"{{"{name}":{{"a":1,"b":{direction}}}}}"#);
            edit("body", &old, &format!(r#"{{"{name}":{{"b":{direction},"a":1}}}}"#))
        };
        assert_eq!(swapped("key", "1").again().verdict(), "real");
        assert_eq!(swapped("other", "-1").verdict(), "real");
        for direction in [r#"{"order":"asc"}"#, r#"{"$meta":"score"}"#, "{}", r#""ASC NULLS LAST""#]
        {
            assert_eq!(swapped("other", direction).verdict(), "real", "{direction}");
        }
        assert_eq!(swapped("scale", "1").verdict(), "noise");
    }

    #[test]
    fn the_order_of_hcl_blocks_counts() {
        assert_eq!(edit("rules", "a { n = 1 }\nb {}\n", "b {}\na { n = 1 }\n").verdict(), "real");
    }

    #[test]
    fn quotes_on_a_typed_key_are_a_weak_likeness() {
        let (bare, quoted) = ("on: push\n", "\"on\": push\n");
        assert_eq!(edit("yaml", bare, quoted).verdict(), "real");
        assert_eq!(edit("yaml", bare, quoted).again().verdict(), "likely");
        assert_eq!(edit("yaml", bare, quoted).since(edit("yaml", quoted, bare)).verdict(), "real");
    }
}
