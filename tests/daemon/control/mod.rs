//! The user stays in control: grants, modes, hidden notes and undo.

mod active_content;
mod answers;
mod checkpoints;
mod config_folders;
mod copies;
mod grants;
mod here;
mod history;
pub mod invisible;
mod mistakes;
mod modes;
mod names;
mod outside;
mod restricting;
mod rules;
mod spelled_out;
mod summaries;
mod trash;
mod undo;
mod undo_moves;

use crate::support::*;

fn append(path: &str) -> Value {
    json!({"action": "append", "path": path, "content": "x"})
}

fn moving(world: &World, from: &str, to: &str) -> Value {
    json!({
        "action": "move",
        "path": from,
        "destination": to,
        "revision": world.revision(from),
        "updateLinks": true
    })
}

fn undo(run: &Value) -> Value {
    json!({"action": "undo", "run": run["run"]})
}

fn listed(peer: &Peer) -> Vec<String> {
    column(
        &peer.act(json!({"action": "list"})).unwrap()["entries"],
        "path",
    )
    .into_iter()
    .map(Into::into)
    .collect()
}

/// Whether a call that can succeed asks first. Leaves no request behind.
#[track_caller]
fn asks(peer: &Peer, request: Value) -> bool {
    let send = |request| {
        if request_is_outside(&request) {
            peer.authorize(request)
        } else {
            peer.act(request)
        }
    };
    let request = with(&request, json!({"waitMs": 0}));
    let reply = send(request.clone());
    if reply.is_err() {
        reply.clone().refused("Pending");
        peer.act(json!({"action": "cancel", "run": request["run"]}))
            .unwrap();
        send(request).refused("Denied");
    }
    reply.is_err()
}

fn request_is_outside(request: &Value) -> bool {
    request.get("effect").is_some()
}

fn begin_run(peer: &Peer, fields: Value) -> Value {
    json!({"run": peer.act(with(&json!({"action": "begin_run"}), fields)).unwrap()["run"]})
}

fn grants(user: &Peer) -> Value {
    user.control(json!({"action": "grants"})).unwrap()["grants"].clone()
}
