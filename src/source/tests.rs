use super::*;

const MAIN: &str = r#"# The root module.
resource "box" "a" {
  name = "x"

  rule { port = 1 }
  rule { port = 2 }
  dynamic "disk" {
    for_each = local.disks
    iterator = each_disk
    content {
      size = each_disk.value.size
      dynamic "tag" {
        for_each = each_disk.value.tags
        content { id = "${tag.key}-${box.b.id}" }
      }
    }
  }
  network {
    name = var.fixed
    dynamic "port" {
      for_each = port.all.numbers
      content { number = port.value }
    }
  }
  lifecycle {
    replace_triggered_by = [box.b.id, box.c[each.key]]
  }
}
data "box" "a" {}
module "near" { source = "./modules/../near" }
module "far" { source = "example/far/any" }
"#;

fn file(path: impl AsRef<Path>, text: &str) -> File {
    File { path: path.as_ref().into(), text: text.into() }
}

fn sources() -> Sources {
    let manifest = r#"{"Modules":[{"Key":"far","Source":"x","Dir":".terraform/modules/far"}]}"#;
    Sources::new("/root".into(), |folder| {
        if folder == Path::new("/root") {
            vec![file("main.tf", MAIN), file("broken.tf", "resource {{")]
        } else if folder == Path::new("/root/near") {
            vec![file("near.tf", "\u{feff}\r\n\r\nresource box b {\r\n  name = 1\r\n}\r\n")]
        } else if folder == Path::new("/root/.terraform/modules/far") {
            vec![file("far.tf", "module \"in\" { source = \"../../../near\" }")]
        } else {
            Vec::new()
        }
    })
    .with_manifest(manifest)
}

fn address(text: &str) -> Address {
    Address::parse(text).unwrap()
}

fn place(sources: &Sources, resource: &str, attribute: Option<&str>) -> Option<String> {
    sources.locate(&address(resource), attribute).map(|location| location.to_string())
}

fn references(expression: &str) -> Option<Vec<Text>> {
    let text = format!("locals {{\n  a = {expression}\n}}\n");
    ModuleIndex::parse(vec![file("main.tf", &text)]).locals.remove("a")
}

#[test]
fn locates_attributes_and_blocks_through_modules() {
    let sources = sources();
    for (resource, attribute, expected) in [
        ("box.a[0]", None, Some("main.tf:2")),
        ("box.a", Some("name"), Some("main.tf:3")),
        ("box.a", Some("rule"), Some("main.tf:5")),
        ("box.a", Some("disk"), Some("main.tf:7")),
        ("box.a", Some("unset"), Some("main.tf:2")),
        ("data.box.a", None, Some("main.tf:29")),
        ("module.near[\"k\"].box.b", Some("name"), Some("near.tf:4")),
        ("module.far.module.in.box.b", None, Some("near.tf:3")),
        ("module.gone.box.a", None, None),
        ("box.b", None, None),
    ] {
        assert_eq!(place(&sources, resource, attribute).as_deref(), expected, "{resource}");
    }
    assert_eq!(place(&Sources::default(), "box.a", None), None);
}

#[test]
fn reads_a_module_only_when_asked() {
    let sources = sources();
    assert!(sources.parsed.borrow().is_empty());
    assert!(sources.declares(&address("module.near.box.b")));
    assert_eq!(sources.parsed.borrow().len(), 1);
}

#[test]
fn dynamic_blocks_leave_out_their_iterators() {
    let (sources, resource) = (sources(), address("box.a"));
    assert_eq!(sources.dynamic(&resource, "disk").unwrap(), ["local.disks", "box.b.id"]);
    assert_eq!(sources.dynamic(&resource, "network").unwrap(), ["port.all.numbers"]);
    assert_eq!(sources.dynamic(&resource, "rule"), None);
}

#[test]
fn lists_what_triggers_a_replacement() {
    assert_eq!(sources().replace_triggered_by(&address("box.a")), ["box.b.id", "box.c"]);
}

#[test]
fn references_are_spelt_as_the_engine_spells_them() {
    for (expression, expected) in [
        (r#"box.y["k"].id"#, &[r#"box.y["k"].id"#][..]),
        ("[box.y.0.id, box.y[0].id]", &["box.y[0].id"]),
        ("box.y[var.i].id", &["box.y", "var.i"]),
        ("f(box.y[*].id, { k = module.m.out })", &["box.y", "module.m.out"]),
        ("[{ for k, box in box.y : k => box.id if var.on }, box.z]", &["box.y", "var.on", "box.z"]),
        (
            "<<-E\n%{ for s in local.all }${s.id}${each.value}%{ endfor }\nE",
            &["local.all", "each.value"],
        ),
        ("\"var.text\"", &[]),
    ] {
        assert_eq!(references(expression).unwrap(), expected, "{expression}");
    }
}

#[test]
fn tofu_and_override_files_win() {
    let sources = Sources::new("/root".into(), |_| {
        vec![
            file("a_override.tf", "resource box a {\n name = 2\n}"),
            file("main.tf", "resource box old {}"),
            file("main.tofu", "resource box a {\n name = 1\n size = 1\n}"),
        ]
    });
    assert_eq!(place(&sources, "box.a", Some("name")).unwrap(), "a_override.tf:2");
    assert_eq!(place(&sources, "box.a", Some("size")).unwrap(), "main.tofu:3");
    assert_eq!(place(&sources, "box.old", None), None);
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    for opener in ["(", "[", "{a=", "\"${", "!", "-", "f(", "a[", "a?b:", "1+", "[for a in "] {
        assert_eq!(references(&(opener.repeat(50_000) + "1")), None, "{opener}");
    }
    let blocks = "resource box a {\n".repeat(50_000) + &"}\n".repeat(50_000);
    assert!(ModuleIndex::parse(vec![file("main.tf", &blocks)]).resources.is_empty());
}

#[test]
fn only_a_variable_can_make_a_module_need_its_values_again() {
    let check = |text| has_ephemeral_variable(vec![file("main.tf", text)]);
    assert!(check("variable \"a\" { ephemeral = true }"));
    assert!(!check("variable \"a\" { ephemeral = false }\nresource box a { ephemeral = true }"));
    assert!(check(r#"{"variable": {"a": {"ephemeral": true}}}"#));
    assert!(check(r#"{"variable": [{"a": {}}, {"b": [{"ephemeral": true}]}]}"#));
    assert!(!check(
        r#"{"variable": {"a": {"ephemeral": false}}, "output": {"a": {"ephemeral": true}}}"#
    ));
}
