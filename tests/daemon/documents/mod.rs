//! PDFs, canvases, images and other attachments.

mod archives;
mod attachments;
mod canvases;
mod containment;
pub mod generated;
mod highlights;
mod images;
mod layout;
mod pdf_reading;
mod pdf_search;

use crate::support::{Peer, Value, World, column, eventually, json, with};

fn wait_for_index(peer: &Peer) {
    eventually("the index", || {
        (peer.act(json!({"action": "status"})).unwrap()["indexReady"] == true).then_some(())
    });
}

/// With memory on, and these files there before the daemon starts.
fn world_with(files: &[(&str, &[u8])]) -> (World, Peer) {
    let mut world = World::bare();
    files
        .iter()
        .for_each(|(path, content)| drop(world.put(path, content)));
    let trusted = ["note_edit", "vault_change"];
    world.open(json!({
        "obsidianMemoryEnabled": true,
        "obsidianAutoApprove": true,
        "obsidianAutoApproveEffects": trusted
    }));
    let peer = world.connect();
    (world, peer)
}

fn read(path: &str, more: Value) -> Value {
    with(&json!({"action": "read", "path": path}), more)
}

#[track_caller]
fn found(peer: &Peer, action: &str, query: &str) -> Vec<String> {
    let reply = peer.act(json!({"action": action, "query": query})).unwrap();
    column(&reply["matches"], "path")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// Each as `path: detail`.
#[track_caller]
fn findings(peer: &Peer, kind: &str, more: Value) -> Vec<String> {
    let all = peer.all_pages(with(&json!({"action": "check"}), more), "findings");
    let own = all
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["kind"] == kind);
    own.map(|finding| {
        format!(
            "{}: {}",
            finding["path"].as_str().unwrap(),
            finding["detail"].as_str().unwrap()
        )
    })
    .collect()
}
