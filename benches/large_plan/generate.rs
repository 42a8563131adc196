//! A seeded plan of any size, in the layout of `show -json`. Each resource takes about 6 kB.

use std::io::{self, Write};

use fastrand::Rng;
use serde_json::{Map, Value, json};

const MODULE_SIZE: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Unchanged,
    Created,
    Deleted,
    Replaced,
    /// The same edit as many others.
    Retagged,
    /// An edit of its own.
    Edited,
    Reordered,
    LosesServerKeys,
}

/// What happens to the resources that change, in twentieths. Half of it is noise.
const MIX: [(Fate, usize); 7] = [
    (Fate::Created, 2),
    (Fate::Deleted, 1),
    (Fate::Replaced, 2),
    (Fate::Retagged, 3),
    (Fate::Edited, 2),
    (Fate::Reordered, 5),
    (Fate::LosesServerKeys, 5),
];

#[derive(Clone, Copy)]
enum Kind {
    Server,
    Firewall,
    Policy,
    Record,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Server, Self::Firewall, Self::Policy, Self::Record];

    fn resource_type(self) -> &'static str {
        ["aws_instance", "aws_security_group", "aws_iam_policy", "restapi_object"][self as usize]
    }
}

#[derive(Clone, Copy)]
struct Resource {
    serial: usize,
    id: u64,
    kind: Kind,
    fate: Fate,
}

impl Resource {
    fn new(serial: usize, changed: f64, rng: &mut Rng) -> Self {
        let fates: Vec<_> = MIX.iter().flat_map(|&(fate, share)| vec![fate; share]).collect();
        let fate =
            if rng.f64() < changed { fates[rng.usize(..fates.len())] } else { Fate::Unchanged };
        let kind = match fate {
            Fate::Replaced => Kind::Server,
            Fate::Reordered => Kind::Policy,
            Fate::LosesServerKeys => Kind::Record,
            _ => Kind::ALL[rng.usize(..Kind::ALL.len())],
        };
        Self { serial, id: rng.u64(..), kind, fate }
    }

    /// As the configuration would have it.
    fn object(self) -> Value {
        let (id, name) = (format!("{:016x}", self.id), format!("shop-{:06}", self.serial));
        let tags = json!({"Name": name, "Owner": "payments", "Stage": "production", "Build": "41"});
        let mut object = match self.kind {
            Kind::Server => server(&id),
            Kind::Firewall => {
                let ingress = [22, 80, 443, 6379, 8443].map(firewall_rule);
                json!({"ingress": ingress, "egress": [firewall_rule(443)], "vpc_id": "vpc-07d1c9b2"})
            }
            Kind::Policy => json!({"path": "/shop/", "policy": policy(&id, <[_]>::sort)}),
            Kind::Record => json!({"path": "/routes", "data": route(&name).to_string()}),
        };
        let arn = format!("arn:aws:shop:eu-north-1:210987654321:object/{id}");
        for (key, value) in [
            ("id", json!(id)),
            ("arn", json!(arn)),
            ("name", json!(name)),
            ("tags_all", tags.clone()),
            ("tags", tags),
        ] {
            object[key] = value;
        }
        object
    }

    fn sides(self) -> (Value, Value) {
        let (mut before, mut after) = (self.object(), self.object());
        match self.fate {
            Fate::Unchanged => {}
            Fate::Created => before = Value::Null,
            Fate::Deleted => after = Value::Null,
            Fate::Replaced => after["ami"] = json!("ami-0e51b7a4c90d2f368"),
            Fate::Retagged => {
                ["tags", "tags_all"].iter().for_each(|map| after[map]["Build"] = json!("42"))
            }
            Fate::Edited => after["description"] = json!(format!("Order {}", self.serial)),
            Fate::Reordered => {
                before["policy"] = policy(&format!("{:016x}", self.id), <[_]>::reverse).into()
            }
            Fate::LosesServerKeys => {
                let mut data = route(before["name"].as_str().unwrap_or_default());
                data["_id"] = before["id"].clone();
                before["data"] = data.to_string().into();
            }
        }
        if let (true, Some(planned)) = (self.is_new(), after.as_object_mut()) {
            planned.retain(|key, _| key != "id" && key != "arn");
        }
        (before, after)
    }

    fn is_new(self) -> bool {
        matches!(self.fate, Fate::Created | Fate::Replaced)
    }

    fn heading(self) -> Value {
        let (module, key) =
            (format!("module.shop_{}", self.serial / MODULE_SIZE), self.serial.to_string());
        let resource_type = self.kind.resource_type();
        json!({
            "address": format!("{module}.{resource_type}.main[\"{key}\"]"),
            "module_address": module, "mode": "managed", "type": resource_type, "name": "main",
            "index": key, "provider_name": "registry.opentofu.org/hashicorp/aws",
        })
    }

    fn in_state(self, values: Value) -> Option<Value> {
        let mut entry = self.heading();
        entry["sensitive_values"] = mask(&values);
        entry["values"] = values;
        (!entry["values"].is_null()).then_some(entry)
    }

    fn change(self, (before, after): (Value, Value)) -> Value {
        let actions: &[&str] = match self.fate {
            Fate::Unchanged => &["no-op"],
            Fate::Created => &["create"],
            Fate::Deleted => &["delete"],
            Fate::Replaced => &["delete", "create"],
            _ => &["update"],
        };
        let mut entry = self.heading();
        entry["change"] = json!({
            "actions": actions, "before_sensitive": mask(&before), "after_sensitive": mask(&after),
            "after_unknown": if self.is_new() { json!({"id": true, "arn": true}) } else { json!({}) },
            "before": before, "after": after,
        });
        if self.fate == Fate::Replaced {
            entry["change"]["replace_paths"] = json!([["ami"]]);
        }
        entry
    }

    fn drift(self) -> Option<Value> {
        let has_drifted = matches!(self.fate, Fate::Reordered | Fate::LosesServerKeys);
        has_drifted.then(|| self.change((self.object(), self.sides().0)))
    }
}

fn server(id: &str) -> Value {
    let disk = |name: &str| {
        json!({"device_name": name, "encrypted": true, "iops": 3000, "kms_key_id": "", "tags": {},
            "throughput": 125, "volume_id": format!("vol-{id}"), "volume_size": 80, "volume_type": "gp3"})
    };
    json!({
        "ami": "ami-03c8f2d6e1a97b450", "availability_zone": "eu-north-1b", "ebs_optimized": true,
        "ebs_block_device": [disk("/dev/sdf")], "root_block_device": [disk("/dev/xvda")],
        "instance_type": "m7g.large", "key_name": "", "monitoring": false, "placement_group": "",
        "metadata_options": [{"http_endpoint": "enabled", "http_put_response_hop_limit": 2, "http_tokens": "required"}],
        "private_ip": "10.8.4.17", "secondary_private_ips": [], "source_dest_check": true,
        "subnet_id": "subnet-0b7e44c1d9", "timeouts": null, "user_data": null,
        "vpc_security_group_ids": ["sg-01f3a6c8d2", "sg-09be57d104"],
    })
}

fn firewall_rule(port: u16) -> Value {
    json!({"cidr_blocks": ["10.8.0.0/16", "10.9.0.0/16"], "description": format!("Inbound on {port}"),
        "from_port": port, "to_port": port, "protocol": "tcp", "self": false,
        "ipv6_cidr_blocks": [], "prefix_list_ids": [], "security_groups": []})
}

fn policy(id: &str, arrange: fn(&mut [&'static str])) -> String {
    let mut actions = [
        "sqs:ChangeMessageVisibility",
        "sqs:DeleteMessage",
        "sqs:GetQueueAttributes",
        "sqs:GetQueueUrl",
        "sqs:ReceiveMessage",
        "sqs:SendMessage",
    ];
    arrange(&mut actions);
    let statement = |queue: &str| {
        let resource = format!("arn:aws:sqs:eu-north-1:210987654321:{id}-{queue}");
        json!({"Sid": queue, "Effect": "Allow", "Action": actions, "Resource": [resource]})
    };
    let statements = ["Orders", "Refunds", "Receipts"].map(statement);
    json!({"Version": "2012-10-17", "Statement": statements}).to_string()
}

fn route(name: &str) -> Value {
    let upstream =
        |n| json!({"host": format!("{name}-{n}.internal.example.com"), "port": 8443, "weight": n});
    json!({"name": name, "enabled": true, "retries": 3, "upstreams": ([1, 2, 3, 4].map(upstream))})
}

/// The engines repeat each container in a mask, even where nothing is marked.
fn mask(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(mask).collect(),
        Value::Object(members) => {
            let containers =
                members.iter().filter(|(_, member)| member.is_array() || member.is_object());
            containers
                .map(|(key, member)| (key.clone(), mask(member)))
                .collect::<Map<_, _>>()
                .into()
        }
        _ => false.into(),
    }
}

fn module_call() -> Value {
    let block = |kind: Kind| {
        let object = Resource { serial: 0, id: 0, kind, fate: Fate::Unchanged }.object();
        let names = object.as_object().into_iter().flat_map(Map::keys);
        let arguments = names.filter(|name| !["id", "arn", "tags_all"].contains(&name.as_str()));
        let expressions: Map<_, _> = arguments
            .map(|name| {
                (name.clone(), json!({"references": [format!("each.value.{name}"), "each.value"]}))
            })
            .collect();
        json!({"address": format!("{}.main", kind.resource_type()), "expressions": expressions})
    };
    json!({"source": "./shop", "module": {"resources": (Kind::ALL.map(block))}})
}

/// Writes as it goes: a child process starts with the peak memory of its parent.
pub fn write(out: &mut impl Write, count: usize, changed: f64) -> io::Result<()> {
    let mut rng = Rng::with_seed(1);
    let all: Vec<_> = (0..count).map(|serial| Resource::new(serial, changed, &mut rng)).collect();
    let mut section = |opening: &str, entry: &dyn Fn(Resource) -> Option<Value>| {
        write!(out, "{opening}")?;
        let mut entries = all.iter().copied().filter_map(entry).enumerate();
        entries.try_for_each(|(at, entry)| write!(out, "{}{entry}", if at > 0 { "," } else { "" }))
    };
    let start = r#"{"format_version":"1.2","planned_values":{"root_module":{"resources":["#;
    section(start, &|resource| resource.in_state(resource.sides().1))?;
    section(r#"]}},"resource_drift":["#, &Resource::drift)?;
    section(r#"],"resource_changes":["#, &|resource| Some(resource.change(resource.sides())))?;
    section(r#"],"prior_state":{"values":{"root_module":{"resources":["#, &|resource| {
        resource.in_state(resource.sides().0)
    })?;
    out.write_all(br#"]}}},"configuration":{"root_module":{"module_calls":{"#)?;
    let call = module_call();
    for module in 0..count.div_ceil(MODULE_SIZE) {
        write!(out, "{}\"shop_{module}\":{call}", if module > 0 { "," } else { "" })?;
    }
    out.write_all(b"}}}}\n")
}
