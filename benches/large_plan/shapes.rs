//! Plans with very many changes in one place: one module, one block, one list or one string.

use serde_json::{Map, Value, json};

pub struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes that are timed.
    pub size: usize,
    pub make: fn(usize) -> Value,
}

pub const ALL: &[Shape] = &[
    Shape { name: "A module is renamed", size: 300, make: renamed_module },
    Shape { name: "A `count` shifts", size: 1000, make: shifted_count },
    Shape { name: "Shuffled pairs undo their drift", size: 1000, make: drifted_pairs },
    Shape { name: "Each pair forces a replacement", size: 1000, make: forcing_pairs },
    Shape { name: "Each pair turns unknown and forces one", size: 1000, make: unknown_pairs },
    Shape { name: "Pairs are reordered", size: 3000, make: reordered_pairs },
    Shape { name: "Each block gets an empty value", size: 1000, make: emptied_blocks },
    Shape { name: "Each key of a map changes", size: 2000, make: edited_map },
    Shape { name: "Each member of a set changes", size: 2000, make: edited_set },
    Shape { name: "Each secret has an unmarked copy", size: 2000, make: copied_secrets },
    Shape { name: "Each statement of a policy widens", size: 300, make: widened_policy },
    Shape { name: "Each firewall rule opens", size: 300, make: opened_firewall },
    Shape { name: "Every resource gets one tag", size: 1000, make: common_tag },
    Shape { name: "Each key of a YAML text changes", size: 1000, make: edited_yaml },
];

pub const OWN_EDITS: Shape =
    Shape { name: "Each resource has its own edit", size: 1000, make: own_edits };
/// These two are plans of [`source`].
pub const RENAMED_BLOCKS: Shape =
    Shape { name: "Each block of a file is renamed", size: 300, make: renamed_blocks };
pub const RESPELT_ARGUMENTS: Shape =
    Shape { name: "The server respells each block", size: 300, make: respelt_arguments };

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Old,
    New,
}

/// Text that looks generated, and differs between the sides.
fn token(serial: usize, side: Side) -> String {
    let mut random = fastrand::Rng::with_seed(2 * serial as u64 + side as u64);
    format!("{:032x}", random.u128(..))
}

fn resource(address: &str, actions: &[&str], before: Value, after: Value) -> Value {
    json!({"address": address, "change": {"actions": actions, "before": before, "after": after}})
}

fn update(address: &str, object: impl Fn(Side) -> Value) -> Value {
    resource(address, &["update"], object(Side::Old), object(Side::New))
}

fn replacement(address: &str, object: impl Fn(Side) -> Value, paths: Value) -> Value {
    let mut entry = resource(address, &["delete", "create"], object(Side::Old), object(Side::New));
    entry["change"]["replace_paths"] = paths;
    entry
}

fn rename(from: &str, to: &str, serial: usize) -> [Value; 2] {
    let (name, id) = (format!("shop-{serial}"), token(serial, Side::Old));
    let mut create = resource(to, &["create"], Value::Null, json!({"name": name}));
    create["change"]["after_unknown"] = json!({"id": true});
    [resource(from, &["delete"], json!({"id": id, "name": name}), Value::Null), create]
}

fn plan(changes: impl IntoIterator<Item = Value>) -> Value {
    json!({"format_version": "1.2", "resource_changes": Value::from_iter(changes)})
}

fn pairs(count: usize, side: Side) -> Vec<Value> {
    let pair = |serial| json!({"name": format!("VAR_{serial}"), "value": token(serial, side)});
    (0..count).map(pair).collect()
}

fn shuffled(mut items: Vec<Value>, seed: u64) -> Vec<Value> {
    fastrand::Rng::with_seed(seed).shuffle(&mut items);
    items
}

fn renamed_module(count: usize) -> Value {
    plan((0..count).flat_map(|serial| {
        let block = format!("shop_kind{}.part{serial}", serial % 150);
        rename(&format!("module.old.{block}"), &format!("module.new.{block}"), serial)
    }))
}

fn shifted_count(count: usize) -> Value {
    let user = |serial: usize| json!({"name": format!("user-{serial}")});
    let address = |index| format!("shop_user.all[{index}]");
    let shifted = (0..count).map(|index| {
        replacement(&address(index), |side| user(index + side as usize), json!([["name"]]))
    });
    plan(shifted.chain([resource(&address(count), &["delete"], user(count), Value::Null)]))
}

fn drifted_pairs(count: usize) -> Value {
    let task = |side, seed| json!({"env": shuffled(pairs(count, side), seed)});
    let change = |before, after| resource("shop_task.main", &["update"], before, after);
    let mut plan = plan([change(task(Side::Old, 1), task(Side::New, 2))]);
    plan["resource_drift"] = json!([change(task(Side::New, 3), task(Side::Old, 1))]);
    plan
}

fn forcing_pairs(count: usize) -> Value {
    let paths = (0..count).map(|index| json!(["env", index, "value"])).collect();
    plan([replacement("shop_task.main", |side| json!({"env": pairs(count, side)}), paths)])
}

fn unknown_pairs(count: usize) -> Value {
    let mut plan = forcing_pairs(count);
    let unknown = json!({"env": vec![json!({"value": true}); count]});
    plan["resource_changes"][0]["change"]["after_unknown"] = unknown;
    plan["configuration"] = json!({"root_module": {"resources": [{"address": "shop_task.main"}]}});
    plan
}

fn reordered_pairs(count: usize) -> Value {
    let task = |side| json!({"env": shuffled(pairs(count, Side::Old), side as u64)});
    plan([update("shop_task.main", task)])
}

fn emptied_blocks(count: usize) -> Value {
    plan([update("shop_router.main", |side| {
        let note = (side == Side::New).then_some("");
        let routes = (0..count).map(|serial| json!({"name": format!("r{serial}"), "note": note}));
        json!({"route": Value::from_iter(routes)})
    })])
}

fn edited_map(count: usize) -> Value {
    plan([update("shop_store.main", |side| {
        let entry = |serial| (format!("entry{serial}"), token(serial, side).into());
        json!({"entries": (0..count).map(entry).collect::<Map<_, _>>()})
    })])
}

fn edited_set(count: usize) -> Value {
    plan([update("shop_team.main", |side| {
        let mut members: Vec<_> = (0..count).map(|serial| token(serial, side)).collect();
        members.sort();
        json!({"members": members})
    })])
}

fn copied_secrets(count: usize) -> Value {
    plan((0..count).map(|serial| {
        let hook = |side| {
            json!({"signer": token(serial, side), "note": format!("after {}", token(serial + 1, side))})
        };
        let mut entry = update(&format!("shop_hook.all[{serial}]"), hook);
        for mask in ["before_sensitive", "after_sensitive"] {
            entry["change"][mask] = json!({"signer": true});
        }
        entry
    }))
}

fn widened_policy(count: usize) -> Value {
    plan([update("aws_iam_policy.main", |side| {
        let action = ["sqs:SendMessage", "sqs:*"][side as usize];
        let statements = (0..count).map(|serial| {
            let queue = token(serial, Side::Old);
            json!({"Sid": format!("Q{serial}"), "Effect": "Allow", "Action": action, "Resource": queue})
        });
        json!({"policy": json!({"Statement": Value::from_iter(statements)}).to_string()})
    })])
}

fn opened_firewall(count: usize) -> Value {
    plan([update("aws_security_group.main", |side| {
        let range = ["10.8.0.0/16", "0.0.0.0/0"][side as usize];
        let rules = (2000..2000 + count).map(|port| {
            json!({"from_port": port, "to_port": port, "protocol": "tcp", "cidr_blocks": [range]})
        });
        json!({"ingress": Value::from_iter(rules)})
    })])
}

fn common_tag(count: usize) -> Value {
    plan((0..count).map(|serial| {
        update(&format!("shop_kind{}.part{serial}", serial % 250), |side| match side {
            Side::Old => json!({"workers": serial, "tags": {}}),
            Side::New => json!({"workers": serial + serial % 2, "tags": {"owner": "payments"}}),
        })
    }))
}

fn edited_yaml(count: usize) -> Value {
    plan([update("shop_release.main", |side| {
        let service = |serial| format!("app{serial}:\n  tag: x{} # pinned\n", token(serial, side));
        json!({"values": (0..count).map(service).collect::<String>()})
    })])
}

fn own_edits(count: usize) -> Value {
    let edit = |serial| {
        update(&format!("shop_page.page{serial}"), |side| json!({"note": token(serial, side)}))
    };
    plan((0..count).map(edit))
}

pub fn source(count: usize) -> String {
    let block = |serial| {
        format!("resource \"shop_page\" \"page{serial}\" {{\n  name = \"shop-{serial}\"\n}}\n\n")
    };
    (0..count).map(block).collect()
}

fn renamed_blocks(count: usize) -> Value {
    plan((0..count).flat_map(|serial| {
        rename(&format!("shop_page.old{serial}"), &format!("shop_page.page{serial}"), serial)
    }))
}

fn respelt_arguments(count: usize) -> Value {
    plan((0..count).map(|serial| {
        let name = |side: Side| format!("{}-{serial}", ["SHOP", "shop"][side as usize]);
        update(&format!("shop_page.page{serial}"), |side| json!({"name": name(side)}))
    }))
}
