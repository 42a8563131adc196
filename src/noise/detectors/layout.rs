//! One document in two texts. It would be wrong for a reader that hashes or signs the bytes, and
//! for text that only happens to parse, which nearly any text does as YAML.

use super::spelling::UNKNOWN_READER;
use crate::diff::{Edit, Respelling};
use crate::names::{FileKind, Role, Support, Veto};
use crate::noise::author::Record;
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
            Some(Record::of(context)?.finding(Kind::Equivalent, Likeness::Quotes.sentence()))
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
        |value: &Value| value.as_map().is_some_and(|it| are_sort_fields(it.values()));
    (!document.tree().any(&may_be_ordered)).then(|| finding.doubted(FIRST_VALUE_ONLY))
}

fn layout(context: &ChangeContext, old: &Document, new: &Document) -> Option<Finding> {
    let key = context.path.name();
    let declared = reader::declared_kind(context, context.path.len());
    let is_yaml =
        |document: &Document| matches!(document.format, Format::Yaml | Format::YamlStream);
    let sentence = if old.format == new.format { SAME_TREE } else { OTHER_FORMAT };
    let likely = Finding::likely(Kind::Equivalent, sentence, UNKNOWN_READER);
    if !old.format.has_free_layout() {
        return None;
    }
    if !is_yaml(old) && !is_yaml(new) {
        // A store keeps the bytes of a bare `value`, for readers that the plan does not show.
        return Some(if Role::PairValue.is_in(key) { likely } else { LAYOUT });
    }
    // Lines of `key: value` are a properties file, or headers, as often as they are YAML.
    let is_nested = old.tree().children().any(Value::is_container);
    match declared {
        Some(FileKind::Yaml) if old.format == new.format => Some(LAYOUT),
        Some(FileKind::Yaml) => Some(likely),
        Some(FileKind::Json | FileKind::Hcl | FileKind::Other) => None,
        None if old.format == new.format && is_nested || Support::Document.is_in(key) => {
            Some(likely)
        }
        None => Some(Record::of(context)?.finding(Kind::Equivalent, sentence)),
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
    use crate::noise::testing::{Case, document, update};

    fn edit(key: &str, old: &str, new: &str) -> Case {
        update(&document(key, old), &document(key, new))
    }

    #[test]
    fn layout_is_noise_and_an_edit_or_a_comment_is_not() {
        for (key, old, same, different) in [
            ("body", "{\"a\":1,\"b\":2}", "{ \"b\": 2, \"a\": 1 }", "{\"a\":1,\"b\":3}"),
            ("yaml", "a:\n  - x\n", "\"a\":\n- \"x\"\n", "# on\na:\n  - x\n"),
            ("rules", "a \"b\" { c = 1 }", "a \"b\" {\n  c=1\n}\n", "# on\na \"b\" { c = 1 }"),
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
        assert_eq!(swapped("other", r#"{"order":"asc"}"#).verdict(), "real");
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
