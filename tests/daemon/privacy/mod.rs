//! What is private stays private: through marks, renames, copies and attachments.

mod adoption;
mod inherited;
mod marks;
mod model;
mod record;
mod renames;
mod syncthing;

use std::fs;

use crate::support::*;

/// Each hidden note in these tests holds it, and no visible one.
const SECRET: &str = "quokka";

/// A vault with these files, in which edits and moves don't ask.
fn vault_with(files: &[(&str, &str)]) -> World {
    let mut world = World::bare();
    for (path, text) in files {
        world.put(path, text);
    }
    world.open(json!({
        "obsidianAutoApprove": true,
        "obsidianAutoApproveEffects": ["note_edit", "vault_change"]
    }));
    world
}

fn secret_text(topic: &str) -> String {
    format!(
        "The {SECRET} knows all about {topic}.\nA second line on {topic}, long enough to tell.\n"
    )
}

/// Renames as another program would, and makes the folders on the way.
fn rename(world: &World, from: &str, to: &str) {
    let to = world.vault().join(to);
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::rename(world.vault().join(from), to).unwrap();
}

fn named(world: &World, name: &str, profile: Value) -> Peer {
    world
        .connect()
        .control(with(
            &json!({"action": "set_assistant", "name": name}),
            profile,
        ))
        .unwrap();
    identified(world, name)
}

fn identified(world: &World, name: &str) -> Peer {
    let peer = world.connect();
    peer.call("Session.Identify", &json!({"assistant": name}).to_string())
        .unwrap();
    peer
}

/// The files in which the peer finds the secret, by path.
#[track_caller]
fn found(peer: &Peer) -> Vec<String> {
    let reply = peer
        .act(json!({"action": "search", "query": SECRET, "limit": 500}))
        .unwrap();
    let mut paths: Vec<String> = column(&reply["matches"], "path")
        .into_iter()
        .map(str::to_owned)
        .collect();
    paths.sort();
    paths
}

#[track_caller]
fn assert_hidden(peer: &Peer, path: &str) {
    peer.act(json!({"action": "read", "path": path, "encoding": "base64"}))
        .refused("NotFound");
    assert!(!found(peer).contains(&path.to_owned()), "{path} is found");
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    if let Ok(listing) = peer.act(json!({"action": "list", "path": folder, "limit": 500})) {
        assert!(
            !column(&listing["entries"], "path").contains(&path),
            "{path} is listed"
        );
    }
}

#[track_caller]
fn assert_visible(peer: &Peer, path: &str) {
    peer.act(json!({"action": "read", "path": path, "encoding": "base64"}))
        .unwrap();
}

/// Each restricted path with its cause, like `Diary: renamed`.
fn causes(world: &World) -> Vec<String> {
    let rules = world
        .connect()
        .control(json!({"action": "rules", "limit": 500}))
        .unwrap();
    let entries = column(&rules["entries"], "path")
        .into_iter()
        .zip(column(&rules["entries"], "cause"));
    entries
        .map(|(path, cause)| format!("{path}: {cause}"))
        .collect()
}

#[track_caller]
fn set_hidden(world: &World, path: &str, hidden: bool) -> Value {
    world
        .connect()
        .control(json!({"action": "set_rule", "path": path, "hidden": hidden}))
        .unwrap()
}

#[track_caller]
fn undo_last(world: &World) {
    let undone = world
        .connect()
        .control(json!({"action": "undo", "last": true}))
        .unwrap();
    assert_eq!(undone["conflicts"], json!([]));
}
