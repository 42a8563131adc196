//! A REST API that, like many real ones, does not give back quite what it was sent.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use serde_json::Value;
use tiny_http::{Method, Request, Response, Server};

/// The API answers with its members sorted.
pub const UNSORTED_TEAM: &str = r#"resource "restapi_object" "team" {
  path              = "/teams"
  ignore_changes_to = ["_id"]
  data              = jsonencode({ members = ["zoe", "abe"] })
}
"#;

/// Adds an `_id` to each object, sorts its `members`, masks its `secret` and omits its `notes`.
/// Under `/regional` it adds a `region` too.
pub struct MockApi(Arc<Server>);

impl MockApi {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let serving = Arc::clone(&server);
        thread::spawn(move || {
            let mut objects = HashMap::new();
            for mut request in serving.incoming_requests() {
                let response = match answer(&mut request, &mut objects) {
                    Some(object) => Response::from_string(object.to_string()),
                    None => Response::from_string("{}").with_status_code(404),
                };
                _ = request.respond(response);
            }
        });
        Self(server)
    }

    pub fn provider(&self) -> String {
        let uri = format!("uri = \"http://{}\"", self.0.server_addr());
        let settings = "id_attribute = \"_id\"\n  write_returns_object = true";
        format!(
            "{}provider \"restapi\" {{\n  {uri}\n  {settings}\n}}\n",
            super::requiring("restapi")
        )
    }
}

impl Drop for MockApi {
    fn drop(&mut self) {
        self.0.unblock();
    }
}

fn answer(request: &mut Request, objects: &mut HashMap<String, Value>) -> Option<Value> {
    let id = match request.method() {
        Method::Post => format!("{:024x}", 0x65f0_0000_0000 + objects.len()),
        _ => request.url().rsplit('/').next()?.to_owned(),
    };
    if matches!(request.method(), Method::Post | Method::Put) {
        let mut object: Value = serde_json::from_reader(request.as_reader()).ok()?;
        object["_id"] = id.as_str().into();
        if let Some(Value::Array(members)) = object.get_mut("members") {
            members.sort_by_key(Value::to_string);
        }
        if let Some(secret) = object.get_mut("secret") {
            *secret = "********".into();
        }
        if request.url().starts_with("/regional") {
            object["region"] = "north".into();
        }
        object.as_object_mut()?.remove("notes");
        objects.insert(id.clone(), object);
    }
    objects.get(&id).cloned()
}
