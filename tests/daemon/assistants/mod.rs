//! Each assistant has its own view and permissions, in each of several vaults.

mod activity;
mod folder;
mod identity;
mod invisible;
mod model;
mod ownership;
mod profiles;
mod shares;
mod stopping;
mod tasks;
mod vaults;

use std::path::PathBuf;

use crate::support::*;

fn set(world: &World, name: &str, keys: Value) -> Reply {
    world.connect().control(with(
        &json!({"action": "set_assistant", "name": name}),
        keys,
    ))
}

fn identify(peer: &Peer, name: &str) -> Reply {
    peer.call("Session.Identify", &json!({"assistant": name}).to_string())
}

/// A new connection of an assistant that has a profile.
#[track_caller]
fn connect(world: &World, name: &str) -> Peer {
    let peer = world.connect();
    identify(&peer, name).unwrap();
    peer
}

#[track_caller]
fn assistant(world: &World, name: &str, keys: Value) -> Peer {
    set(world, name, keys).unwrap();
    connect(world, name)
}

#[track_caller]
fn add_vault(world: &World, name: &str) -> PathBuf {
    let path = world.home().join(name);
    world
        .connect()
        .control(json!({"action": "add_vault", "name": name, "path": path}))
        .unwrap();
    path
}

fn append(path: &str) -> Value {
    json!({"action": "append", "path": path, "content": "x", "waitMs": 0})
}

fn read(path: &str) -> Value {
    json!({"action": "read", "path": path})
}

fn grants(world: &World) -> Value {
    world
        .connect()
        .control(json!({"action": "grants"}))
        .unwrap()["grants"]
        .clone()
}
