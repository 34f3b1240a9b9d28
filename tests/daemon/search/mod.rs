//! `search`, and all else that the index answers.

mod agreement;
mod bad_input;
mod freshness;
mod gardening;
mod hidden;
mod large_notes;
mod links;
mod lists;
mod operators;
mod overview;
mod profiles;
mod queries;
mod regexes;
mod saved;
mod sorting;
mod spellings;

use std::fs::{self, File};
use std::path::PathBuf;

use crate::support::{Peer, Value, World, column, eventually, json};

/// A running daemon that has indexed these notes. Memory is on, and nothing asks.
fn indexed(notes: &[(&str, &str)]) -> (World, Peer) {
    let mut world = World::bare();
    for (path, text) in notes {
        world.put(path, text);
    }
    let peer = open(&mut world);
    (world, peer)
}

fn open(world: &mut World) -> Peer {
    let effects = ["note_edit", "vault_change"];
    world.open(json!({
        "obsidianMemoryEnabled": true,
        "obsidianAutoApprove": true,
        "obsidianAutoApproveEffects": effects
    }));
    let peer = world.connect();
    wait_for_index(&peer);
    peer
}

fn progress(peer: &Peer) -> Value {
    peer.call("Session.GetRuntimeStatus", &()).unwrap()["index"].clone()
}

fn wait_for_index(peer: &Peer) {
    eventually("the index", || {
        Some(progress(peer))
            .filter(|index| index["ready"] == true && index["done"] == index["total"])
    });
}

fn warnings(peer: &Peer) -> String {
    peer.act(json!({"action": "status"})).unwrap()["warnings"].to_string()
}

fn index_folder(world: &World) -> PathBuf {
    fs::read_dir(world.cache().join("index"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}

/// Until the result is dropped, nothing more gets into the saved index.
fn stall_indexing(world: &World) -> File {
    let lock = File::create(index_folder(world).join(".tantivy-writer.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

fn search(query: &str) -> Value {
    json!({"action": "search", "query": query})
}

/// The paths of every page, best first.
#[track_caller]
fn ranked(peer: &Peer, query: &str) -> Vec<String> {
    column(&peer.all_pages(search(query), "matches"), "path")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// The same, by name.
#[track_caller]
fn found(peer: &Peer, query: &str) -> Vec<String> {
    let mut paths = ranked(peer, query);
    paths.sort();
    paths
}

/// Runs `check` on the index, and again on notes that aren't in it.
fn indexed_or_not(notes: &[(&str, &str)], check: impl Fn(&Peer)) {
    let (world, peer) = indexed(notes);
    check(&peer);
    let _stalled = stall_indexing(&world);
    for (path, text) in notes {
        world.put(path, text);
    }
    check(&peer);
    assert_eq!(progress(&peer)["done"], 0);
}

#[track_caller]
fn assert_finds(peer: &Peer, cases: &[(&str, &[&str])]) {
    for (query, expected) in cases {
        assert_eq!(found(peer, query), *expected, "{query}");
    }
}

/// Saving a note again changes its time, and nothing else.
fn untimed(mut matches: Value) -> Value {
    matches
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|found| found["modified"] = Value::Null);
    matches
}

const NOTHING: [&str; 0] = [];
