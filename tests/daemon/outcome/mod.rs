//! A change leaves the vault whole: what it would harm is mended, or the call is refused.

mod generated;
mod meaning;
mod references;
mod reshaping;
mod soundness;
mod unseen;

use crate::support::*;

/// `action` on a file as it is now, with its revision.
fn on(world: &World, action: &str, path: &str, fields: Value) -> Value {
    let revision = world
        .vault()
        .join(path)
        .is_file()
        .then(|| world.revision(path));
    with(
        &json!({"action": action, "path": path, "revision": revision}),
        fields,
    )
}

fn moving(world: &World, path: &str, destination: &str) -> Value {
    on(world, "move", path, json!({"destination": destination}))
}

fn replacing(world: &World, path: &str, find: &str, replace: &str) -> Value {
    on(
        world,
        "edit",
        path,
        json!({"edits": [{"find": find, "replace": replace, "all": true}]}),
    )
}

fn as_user(world: &World, request: Value) -> Reply {
    world.connect().control(request)
}

/// A connection of an assistant with this profile.
fn assistant(world: &World, profile: Value) -> Peer {
    as_user(
        world,
        with(
            &json!({"action": "set_assistant", "name": "helper"}),
            profile,
        ),
    )
    .unwrap();
    let peer = world.connect();
    peer.call(
        "Session.Identify",
        &json!({"assistant": "helper"}).to_string(),
    )
    .unwrap();
    peer
}

/// Sends the call, and lets the user say yes if it asks.
fn allowed(peer: &Peer, user: &Peer, call: &Value) -> Reply {
    let call = with(call, json!({"waitMs": 0}));
    let reply = peer.act(call.clone());
    let Some(request) = user.requests().pop() else {
        return reply;
    };
    user.answer(&request, "once").unwrap();
    peer.act(call)
}

/// Those of a reply or a request, a line each.
fn warnings(reply: &Value) -> String {
    Vec::from_iter(
        reply["warnings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str),
    )
    .join("\n")
}

/// Saves each file with `name` in place of its `@`.
fn put_all(world: &World, files: &[(&str, &str)], name: &str) {
    for (path, text) in files {
        world.put(path, text.replace('@', name));
    }
}

#[track_caller]
fn assert_all(world: &World, files: &[(&str, &str)], name: &str) {
    for (path, text) in files {
        assert_eq!(world.text(path), text.replace('@', name), "{path}");
    }
}
